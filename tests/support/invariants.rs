//! What must hold for any text at all. The property tests and the fuzzer share these.

use comrak::nodes::NodeValue;
use plangate::lesson::{BlockKind, NoteKind};
use plangate::{Event, MemoryWorkspace, Node, Plan, Report, Request, Rule, Safety, Schema, Validator};

/// The verdict is consistent, its renderings are inert, and an accepted block is the source's own text.
pub fn check(text: &str) {
    let report = plangate::check(text);
    consistent(text, &report);
    for action in report.plan.iter().flat_map(|plan| &plan.actions) {
        let halves = action.edits.iter().flat_map(|edit| [&edit.find, &edit.replace]);
        for block in action.blocks.iter().chain(halves) {
            let source = &text[block.span.start.offset..block.span.end.offset];
            if !source.starts_with(' ') && !text.contains('\r') {
                let (first, last) = (source.find('\n'), source.rfind('\n'));
                assert_eq!(
                    first.zip(last).map(|(first, last)| &source[first + 1..last + 1]),
                    Some(&*block.text)
                );
            }
        }
    }
    if let Some(plan) = &report.plan {
        is_as_comrak_reads_it(text, plan);
        if let Ok(printed) = Validator::new().print(plan) {
            let again = plangate::parse(&printed).ok().and_then(|plan| Validator::new().print(&plan).ok());
            assert_eq!(again, Some(printed));
        }
        let workspace = files();
        consistent(text, &Validator::new().check_in(text, &workspace));
        if let Ok(preview) = Validator::new().preview(text, &workspace) {
            assert_eq!(preview.diff().is_empty(), preview.changes.is_empty());
        }
    }
}

fn files() -> MemoryWorkspace {
    MemoryWorkspace::from_iter([
        ("a", "x\r\ny\nx é"),
        ("a.py", "k = 'v'\n"),
        ("src/main.py", "name = \"world\"\n"),
    ])
}

/// plangate hands comrak only a part of the text. Given all of it, comrak has each action and block at the top level.
fn is_as_comrak_reads_it(text: &str, plan: &Plan) {
    let (arena, mut options) = (comrak::Arena::new(), comrak::Options::default());
    options.parse.ignore_setext = true;
    let tree = comrak::parse_document(&arena, text.trim_start_matches('\u{feff}'), &options);
    let (mut headings, mut blocks) = (Vec::new(), Vec::new());
    for node in tree.children().map(|node| node.data()) {
        match node.value {
            NodeValue::Heading(_) => headings.push(node.sourcepos.start.line),
            NodeValue::CodeBlock(_) => blocks.push((node.sourcepos.start.line, node.sourcepos.end.line)),
            _ => {}
        }
    }
    for action in &plan.actions {
        assert!(headings.contains(&action.span.start.line), "{action:?}");
        let halves = action.edits.iter().flat_map(|edit| [&edit.find, &edit.replace]);
        for block in action.blocks.iter().chain(halves) {
            assert!(blocks.contains(&(block.span.start.line, block.span.end.line)), "{block:?}");
        }
    }
}

/// A stream ends in the whole text's report, is doomed only if that is invalid, and else announces the plan's actions.
pub fn stream(text: &str) {
    stream_of(&Validator::new(), text);
}

fn stream_of(validator: &Validator, text: &str) {
    let files = files();
    for fixes in [None, Some(Safety::Safe), Some(Safety::Unsafe)] {
        let request = |text| fixes.into_iter().fold(Request::new(text).workspace(&files), Request::fix);
        let mut stream = validator.stream(request(""));
        let early: Vec<_> =
            text.as_bytes().chunks(1 + text.len() % 23).flat_map(|chunk| stream.push(chunk)).collect();
        let (late, report) = stream.finish(None);
        assert_eq!(report, validator.check(request(text)));
        let announced = early.into_iter().chain(late).map(|event| match event {
            Event::Action { action, .. } => Some(action),
            _ => None,
        });
        assert_eq!(announced.collect::<Option<Vec<_>>>(), report.plan.map(|plan| plan.actions), "{fixes:?}");
    }
}

/// In a format of chat answers, the verdict is consistent, a stream agrees with it, and no line is lost or invented.
pub fn chat_answer(format: &str, text: &str) {
    let files = files();
    let (validator, report) = consistent_answer(format, text, &files);
    for action in report.plan.iter().flat_map(|plan| &plan.actions) {
        let halves = action.edits.iter().flat_map(|edit| [&edit.find, &edit.replace]);
        for block in action.blocks.iter().chain(halves).filter(|_| !text.contains('\r')) {
            let written = &text[block.span.start.offset..block.span.end.offset];
            let inside = written
                .find('\n')
                .zip(written.rfind('\n'))
                .map(|(first, last)| &written[first + 1..last + 1]);
            assert!(written.starts_with(' ') || inside == Some(&*block.text), "{block:?}");
        }
    }
    if let Some(plan) = report.plan.as_ref().filter(|_| format == "search-replace") {
        let markers = text.lines().filter(|line| line.trim_end() == "<<<<<<< SEARCH").count();
        assert!(plan.actions.len() >= markers || text.contains("<<<<<<<<"), "a block was dropped");
    }
    let fix = |text| validator.fix(Request::new(text).workspace(&files), Safety::Safe);
    let fixed = fix(text);
    assert_eq!(letters(&fixed.text), letters(text));
    assert!(!fixed.report.valid || fix(&fixed.text).text == fixed.text);
}

/// Any change to any file gets a consistent verdict, and a file that is written as it was has no hazard of comparison.
///
/// The text is a file's name, its old text, a FIND and a new text, with NUL between them.
pub fn change(text: &str) {
    let mut parts = text.split('\0').map(|part| part.replace('~', "-"));
    let [path, old, find, new] = std::array::from_fn(|_| parts.next().unwrap_or_default());
    let (validator, old) =
        (Validator::new().with_schema(Schema::named("coding").expect("a format")), old + "\n");
    let files = MemoryWorkspace::from_iter([(path.as_str(), old.as_str())]);
    let check = |name: &str, rest: String| {
        let plan = format!("# T\n## Action Plan\n### `{name}`\n- File Path: `{path}`\n{rest}");
        let report = validator.check_in(&plan, &files);
        consistent(&plan, &report);
        report
    };
    check("CREATE", format!("- Overwrite: true\n~~~\n{new}\n~~~\n"));
    check("APPEND", format!("~~~\n{new}\n~~~\n"));
    check("EDIT", format!("#### `FIND:`\n~~~\n{find}\n~~~\n#### `REPLACE:`\n~~~\n{new}\n~~~\n"));
    check("READ", format!("### `EXECUTE`\n~~~\ncat > {path} <<E\n{new}\nE\n~~~\n"));
    let unchanged = check("CREATE", format!("- Overwrite: true\n~~~\n{old}~~~\n"));
    let compares = [
        Rule::BrokenSyntax,
        Rule::LostDefinition,
        Rule::DuplicateDefinition,
        Rule::MaskedValue,
        Rule::LossyText,
    ];
    let is_as_written = !old.contains(['\r', '\u{feff}'])
        && path.starts_with("a.")
        && path.bytes().skip(2).all(|byte| byte.is_ascii_alphabetic());
    assert!(
        !is_as_written || unchanged.diagnostics.iter().all(|found| !compares.contains(&found.code)),
        "{unchanged}"
    );
}

fn consistent(text: &str, report: &Report) {
    assert_eq!(report.plan.is_some(), report.valid && report.document.is_none());
    assert_eq!(
        report.valid,
        report.diagnostics.iter().all(|found| found.severity == plangate::Severity::Warning)
    );
    assert!(report.diagnostics.is_sorted_by_key(|found| found.span.start.offset));
    for found in &report.diagnostics {
        assert!(
            found.fix.iter().all(|fix| fix.witness.is_some() == (fix.safety == Safety::Safe)),
            "{found:?}"
        );
        assert!(text.get(found.span.start.offset..found.span.end.offset).is_some(), "{found:?}");
    }
    for rendered in [report.to_string(), report.feedback()] {
        assert!(!rendered.contains(|c: char| c.is_control() && c != '\n' && c != '\t'), "{rendered:?}");
        assert!(
            !rendered.contains("##[") && rendered.lines().all(|line| !line.trim_start().starts_with("::"))
        );
    }
}

/// Fixing is idempotent and leaves a valid plan alone. A safe fix loses no word.
pub fn fix(text: &str) {
    let is_valid = plangate::check(text).valid;
    for allowed in [Safety::Safe, Safety::Unsafe] {
        let fixed = plangate::fix(text, allowed);
        assert_eq!(plangate::fix(&fixed.text, allowed).text, fixed.text);
        assert_eq!(fixed.report.valid, plangate::check(&fixed.text).valid);
        assert_eq!(fixed.text == text, fixed.report.fixes.is_empty());
        assert!(!is_valid || fixed.text == text);
        // A heading may be respelt, and a wrapper takes its language with it.
        let respells = |code| matches!(code, Rule::MalformedHeading | Rule::WrappedPlan);
        if allowed == Safety::Safe && !fixed.report.fixes.iter().any(|made| respells(made.code)) {
            assert_eq!(letters(&fixed.text), letters(text));
        }
    }
}

/// As every kind of document, and as its own neighbour, a text has a consistent verdict and loses nothing to a fix.
pub fn document(text: &str) {
    for path in [
        "openspec/changes/c/specs/a/spec.md",
        "openspec/specs/a/spec.md",
        ".kiro/specs/a/tasks.md",
        "specs/001-a/tasks.md",
        "docs/superpowers/plans/a.md",
        "execplans/a.md",
        ".planning/phases/01-a/01-01-PLAN.md",
        "_bmad-output/implementation-artifacts/1-1-a.md",
    ] {
        document_in(&Validator::new().detect_format(), path, text);
    }
}

fn document_in(validator: &Validator, path: &str, text: &str) {
    let main = format!("## Purpose\nWhy.\n## Requirements\n{}", text.split_once('\n').unwrap_or_default().1);
    let workspace = MemoryWorkspace::from_iter([
        ("openspec/specs/a/spec.md", &*main),
        (".kiro/specs/a/requirements.md", text),
        ("specs/001-a/spec.md", text),
    ]);
    let request = |text| Request::new(text).path(path).workspace(&workspace);
    let report = validator.check(request(text));
    consistent(text, &report);
    let has_tags = report.format.as_deref() == Some("gsd");
    report.document.iter().for_each(|document| nested(&document.nodes, 0..text.len(), has_tags));
    let fixed = validator.check(request(text).fix(Safety::Safe));
    if let Some(after) = &fixed.text {
        assert_eq!(validator.check(request(after).fix(Safety::Safe)).text, None);
        let only_fences = fixed.fixes.iter().all(|made| made.code == Rule::MisnestedFence);
        assert!(!only_fences || letters(after) == letters(text));
    }
}

/// Nodes are in order, and lie within their parent. They do not overlap, but for tags that share a line.
fn nested(nodes: &[Node], mut room: std::ops::Range<usize>, has_tags: bool) {
    for node in nodes {
        let (start, end) = (node.span.start.offset, node.span.end.offset);
        assert!(room.start <= start && start <= end && end <= room.end, "{node:?}");
        nested(&node.children, start..end, has_tags);
        room.start = if has_tags { start } else { end };
    }
}

/// Segments join to the input, protected ones stay, no word is lost, and a second run changes nothing.
pub fn tidy(text: &str) {
    use plangate::tidy::{Fix, Options, segments, tidy};
    assert_eq!(segments(text).iter().map(|segment| segment.text).collect::<String>(), text);
    let protected =
        |text| segments(text).into_iter().filter(|segment| !segment.processable).map(|segment| segment.text);
    let optional = [Fix::LabelLists, Fix::BulletGlyphs, Fix::BoldPunctuation, Fix::GluedHeadings].into_iter();
    for options in
        [Options::default(), optional.fold(Options::default(), Options::enable).disable(Fix::NestedLists)]
    {
        let tidied = tidy(text, &options).text;
        assert_eq!(tidy(&tidied, &options).text, tidied);
        assert!(protected(text).all(|block| tidied.contains(block) || !is_settled(text)), "{tidied:?}");
    }
    assert_eq!(letters(&tidy(text, &Options::default().disable(Fix::NestedLists)).text), letters(text));
}

/// Whether no `markdown` fence needs lengthening. One that is nested too deeply is protected all the same.
fn is_settled(text: &str) -> bool {
    use plangate::tidy::{Fix, Options, tidy};
    tidy(text, &Options::default()).text == tidy(text, &Options::default().disable(Fix::NestedFences)).text
}

/// Every line with a word in it is in a block or a note, is a heading or a fence, or is named in a warning.
pub fn lesson(text: &str) {
    let lesson = plangate::lesson::parse(text);
    let blocks: Vec<_> = lesson.days.iter().flat_map(|day| &day.blocks).collect();
    assert_eq!(
        lesson.total_blocks,
        blocks.iter().filter(|block| block.kind != BlockKind::SectionHeading).count()
    );
    assert!(!lesson.days.is_empty() && lesson.warnings.len() <= 101);
    assert!(!lesson.to_string().contains('\x1b'));
    let plain = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    assert_eq!(lesson.stats.total_lines, plain.matches('\n').count() + 1);
    for (number, line) in
        (1..).zip(plain.split('\n')).filter(|(_, line)| line.contains(char::is_alphanumeric))
    {
        let block = blocks.iter().rev().find(|block| block.line_number <= number);
        let is_kept =
            block.is_some_and(|block| block.line_number == number || block.content.contains(line.trim()));
        let is_markup = line.trim_start_matches(|c: char| !c.is_ascii_graphic()).starts_with(['#', '`', '~']);
        let is_named = lesson.warnings.iter().any(|warning| warning.starts_with(&format!("Line {number}:")));
        let is_noted = lesson.notes.iter().any(|note| {
            // A comment splits the lines that it opens and closes on, so those are not found whole.
            note.line_number <= number
                && (note.content.contains(line.trim()) || note.kind == NoteKind::Comment)
        });
        assert!(
            is_kept || is_noted || is_markup || is_named || lesson.warnings.len() > 100,
            "line {number} is lost"
        );
    }
}

/// A schema is refused at a line of its text, or gives a prompt whose example has the structure that it declares.
pub fn schema(text: &str) {
    match Schema::from_toml(text) {
        Err(error) => assert!((1..=text.matches(['\n', '\r']).count() + 1).contains(&error.line)),
        Ok(schema) => {
            let validator = Validator::new().with_schema(schema);
            if validator.prompt().starts_with("# Document format") {
                // The schema's own text has every word that its patterns look for.
                let lines = text.replace(['\'', '"'], "\n").replace("\n^", "\n## ");
                return document_in(&validator, "docs/decisions/1.md", &lines);
            }
            let report = validator.check(&prompt_example(&validator.prompt()));
            // A schema can ask for values of which it gives no usable example.
            let is_about_values = |code| {
                matches!(
                    code,
                    Rule::InvalidValue
                        | Rule::UnsafePath
                        | Rule::PathMismatch
                        | Rule::MissingRecommendedField
                )
            };
            let has_free_text = ["pattern", "example", "values"].iter().any(|key| text.contains(key));
            assert!(
                report.valid
                    || (has_free_text
                        && report
                            .diagnostics
                            .iter()
                            .any(|found| is_about_values(found.code) || found.code == Rule::MissingSection)),
                "{report}"
            );
        }
    }
    drop(plangate::Config::from_toml(text));
}

/// The plan at the end of a prompt.
pub fn prompt_example(prompt: &str) -> String {
    let fenced = prompt.rsplit_once("\n## Example\n\n`").map_or("", |(_, fenced)| fenced);
    let lines: Vec<_> = fenced.lines().collect();
    lines[1..lines.len() - 1].join("\n")
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphabetic()).collect()
}

/// An answer in `apply-patch`, `unified-diff` or `tool-calls`.
pub fn patch(format: &str, text: &str) {
    let files = files();
    let (validator, report) = consistent_answer(format, text, &files);
    if let Some(plan) = &report.plan {
        for action in &plan.actions {
            assert!(text.get(action.span.start.offset..action.span.end.offset).is_some(), "{action:?}");
        }
        // A line that starts a file can be nothing else, so each one must have led to an action.
        let starts = ["*** Add File:", "*** Update File:", "*** Delete File:", "diff --git "];
        let files =
            text.lines().filter(|line| starts.iter().any(|start| line.trim_end().starts_with(start))).count();
        let is_example = format != "unified-diff" && text.contains("diff --git ");
        assert!(plan.actions.len() >= files || is_example, "a file was dropped");
    }
    let _ = validator.preview(Request::new(text).allow_hazards(), &files);
    let fix = |text| validator.fix(Request::new(text).workspace(&files), Safety::Safe);
    let fixed = fix(text);
    assert_eq!(letters(&fixed.text), letters(text));
    assert!(!fixed.report.valid || fix(&fixed.text).text == fixed.text);
}

/// The validator of a format and its report, once the verdict is consistent and a stream agrees with it.
fn consistent_answer(format: &str, text: &str, files: &MemoryWorkspace) -> (Validator, Report) {
    let validator = Validator::new().with_schema(Schema::named(format).expect("a format"));
    let report = validator.check(Request::new(text).allow_hazards());
    consistent(text, &report);
    consistent(text, &validator.check_in(text, files));
    stream_of(&validator, text);
    (validator, report)
}
