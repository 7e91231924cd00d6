//! Building a plan from the changes that a reader finds, and checking that the prose hides no other change.

use super::foreign::{XML_TAGS, format_at, is_like_a_marker};
use super::path_line::PathLine;
use super::thinking::Thinking;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::language::Language;
use crate::markdown::TooComplex;
use crate::markdown::line::strip_bullet;
use crate::paths::{self, Usage};
use crate::plan::{Action, Block, Edit, Effect, Place, Plan, Structure};
use crate::readers::ending::{END_MARKER, LastBlock};
use crate::readers::{Input, Layouts, Reading};
use crate::schema::ChatFormat;
use crate::source::text::{clip, escape, is_invisible, quote};
use crate::source::{Line, Lines, Span, split_ending, split_lines};

/// The keys of an action's fields. They are those of the format `coding`, so that a plan can be printed in either.
pub(super) const PATH: &str = "file_path";
pub(super) const OVERWRITE: &str = "overwrite";
/// Each change costs this much of the budget, which bounds an answer to some 200,000 of them.
const STEPS_PER_CHANGE: usize = 50;

/// A change to one file, as a reader has found it.
pub(in crate::readers) struct Change<'a> {
    /// The path as it is written, and the line to point at for it. `None` if the reader has reported it missing.
    pub(in crate::readers) path: Option<(&'a str, Line)>,
    pub(in crate::readers) lines: Lines,
    /// `None` if the reader has reported it unreadable.
    pub(in crate::readers) content: Option<Content>,
}

pub(in crate::readers) enum Content {
    NewFile(Block),
    /// The whole text of a file, which may exist.
    WholeFile(Block),
    Edit(Edit),
}

pub(in crate::readers) struct Builder<'a> {
    input: Input<'a>,
    format: ChatFormat,
    plan: Plan,
    places: Vec<Place>,
    path_lines: Vec<Line>,
    pub(in crate::readers) findings: Findings,
    thinking: Thinking,
    end_marker: Option<Line>,
    /// A change in another format has been reported. The first one is enough.
    has_foreign_change: bool,
}

impl<'a> Builder<'a> {
    pub(in crate::readers) fn new(input: Input<'a>, format: ChatFormat) -> Self {
        let (plan, places, path_lines, findings, thinking) = Default::default();
        Self {
            input,
            format,
            plan,
            places,
            path_lines,
            findings,
            thinking,
            end_marker: None,
            has_foreign_change: false,
        }
    }

    pub(in crate::readers) fn report(
        &mut self,
        rule: Rule,
        line: Line,
        message: impl Into<String>,
        help: &str,
    ) {
        self.findings.push(Diagnostic::new(rule, self.input.source.line_span(line), message).help(help));
    }

    /// Reports the block that starts on `line`, and quotes the line above it, which is no path.
    pub(in crate::readers) fn report_missing_path(&mut self, line: Line, help: &str) {
        let source = self.input.source;
        let fault =
            Diagnostic::new(Rule::MissingPath, source.line_span(line), "this block has no path above it")
                .help(help);
        let above = source.filled(Line::FIRST.up_to(line)).next_back();
        self.findings.push(
            above
                .into_iter()
                .fold(fault, |fault, above| fault.related(source.line_span(above), "not a path alone")),
        );
    }

    pub(in crate::readers) fn is_thinking(&self) -> bool {
        self.thinking.open.is_some()
    }

    pub(in crate::readers) fn add(
        &mut self,
        Change { path, lines, content }: Change,
    ) -> Result<(), TooComplex> {
        self.input.budget.spend(STEPS_PER_CHANGE)?;
        let mut action = Action { span: self.input.source.lines_span(lines), ..Action::new("CREATE") };
        if let Some((written, line)) = path {
            match paths::normalize_full(written, Usage::Write, self.input.roots) {
                Ok(path) => {
                    action.fields.insert(PATH, &*path);
                    action.target = Some(path);
                }
                Err(fault) => self.report(
                    fault.rule,
                    line,
                    format!("the path {} {}", quote(written), fault.why),
                    fault.help,
                ),
            }
        }
        let is_sound = action.target.is_some() && content.is_some() && !self.is_thinking();
        action.effect = Some(Effect::Create);
        match content {
            Some(Content::NewFile(block)) => action.blocks.push(block),
            Some(Content::WholeFile(block)) => {
                action.fields.insert(OVERWRITE, true);
                action.blocks.push(block);
            }
            Some(Content::Edit(edit)) => {
                (action.kind, action.effect, action.edits) =
                    ("EDIT".to_owned(), Some(Effect::Edit), vec![edit])
            }
            None => {}
        }
        let label =
            path.map_or("a block".into(), |(path, _)| format!("the block for {}", escape(&clip(path, 80))));
        self.places.push(Place { label, lines, is_sound });
        self.path_lines.push(path.map_or(lines.start, |(_, line)| line));
        self.plan.actions.push(action);
        Ok(())
    }

    /// The path of the last change, from the root.
    pub(in crate::readers) fn last_path(&self) -> Option<&str> {
        self.plan.actions.last()?.target.as_deref()
    }

    /// Makes the last change reach to `last`, which closes the fence around it.
    pub(in crate::readers) fn extend_change_to(&mut self, last: Line) {
        if let Some((place, action)) = self.places.last_mut().zip(self.plan.actions.last_mut()) {
            place.lines.end = last + 1;
            action.span = self.input.source.lines_span(place.lines);
        }
    }

    /// Takes a block that is no change. A shell block may hold a diff, as a command's input.
    pub(in crate::readers) fn example(&mut self, lines: Lines, is_shell: bool) {
        let source = self.input.source;
        let mut foreign = lines.iter().filter_map(|line| Some((line, format_at(source, line)?)));
        if let Some((line, format)) = foreign.find(|&(_, format)| !is_shell || format == "apply-patch") {
            self.foreign_change(line, format);
        }
    }

    /// Takes a line that is outside every block.
    pub(in crate::readers) fn prose(&mut self, line: Line) {
        let source = self.input.source;
        let text = source.line(line);
        if text.trim_end() == END_MARKER {
            self.end_marker.get_or_insert(line);
        } else if let Some(format) = format_at(source, line) {
            self.foreign_change(line, format);
        } else if self.format != ChatFormat::SearchReplace && is_like_a_marker(text) {
            self.foreign_change(line, ChatFormat::SearchReplace.name());
        } else if PathLine::read(text) == PathLine::Path(text.trim())
            && starts_as_code(
                source.line(if source.is_blank(line + 1) { line + 2 } else { line + 1 }).trim_start(),
            )
            && !self.is_thinking()
        {
            let message =
                format!("the text under {} looks like its content, but is in no block", quote(text));
            self.report(
                Rule::MalformedChange,
                line,
                message,
                "put the change in a fenced block, directly under its path",
            );
        }
        self.thinking.read(line, text);
    }

    pub(in crate::readers) fn foreign_change(&mut self, line: Line, format: &str) {
        if std::mem::replace(&mut self.has_foreign_change, true) {
            return;
        }
        let found = if format == XML_TAGS { format.to_owned() } else { format!("the format {format}") };
        let message = format!("this change is in {found}, and the answer must be in {}", self.format.name());
        let help = match self.format {
            ChatFormat::SearchReplace => "write each change as a path and a SEARCH/REPLACE block",
            ChatFormat::WholeFile => {
                "write each file's path, and under it a fenced block with the file's whole new text"
            }
        };
        self.report(Rule::WrongFormat, line, message, help);
    }

    pub(in crate::readers) fn finish(mut self, structure: Structure) -> Reading {
        let source = self.input.source;
        if source.text.chars().all(|c| c.is_whitespace() || is_invisible(c)) {
            let fault = Diagnostic::new(Rule::EmptyPlan, Span::START, "the answer is empty");
            self.findings.push(fault.help("write the changes, or say in prose why there are none"));
        }
        if let Some(start) = self.thinking.open {
            self.thinking.stretches.push(start.up_to(source.all().end));
            self.report(
                Rule::CutOff,
                start,
                "the thinking that starts here never ends, so the answer may be cut off",
                "close the tag, and write the answer after it",
            );
        }
        self.refuse_changes_in_thinking();
        if let Some(line) =
            self.end_marker.and_then(|marker| source.filled((marker + 1).up_to(source.all().end)).next())
        {
            let message = format!("{} follows the end of the answer", quote(source.line(line)));
            self.report(
                Rule::StrayContent,
                line,
                message,
                &format!("write {} once, as the last line", quote(END_MARKER)),
            );
        }
        let prose = Some(self.prose_text()).filter(|prose| !prose.is_empty());
        *if self.places.is_empty() { &mut self.plan.message } else { &mut self.plan.rationale } = prose;
        let overall = Vec::from_iter(self.fault_of_the_end());
        let Self { plan, places, findings, path_lines, .. } = self;
        Reading {
            plan,
            places,
            findings,
            overall,
            ast_diff: Vec::new(),
            structure,
            is_plan: true,
            layouts: Layouts::Chat(path_lines),
        }
    }

    fn refuse_changes_in_thinking(&mut self) {
        for nth in 0..self.places.len() {
            let start = self.places[nth].lines.start;
            if self.thinking.holds(start) {
                self.places[nth].is_sound = false;
                let message = format!(
                    "{} is inside the model's thinking, so it may be only a draft",
                    self.places[nth].label
                );
                self.report(
                    Rule::StrayContent,
                    start,
                    message,
                    "write each change once, after the thinking has ended",
                );
            }
        }
    }

    fn fault_of_the_end(&self) -> Option<Diagnostic> {
        let (source, end) = (self.input.source, self.input.end?);
        // A REPLACE marker cannot be taken for an opener, as a closing fence can.
        let last =
            self.plan.actions.last().zip(self.places.last()).filter(|_| self.format == ChatFormat::WholeFile);
        let last = last.and_then(|(action, place)| {
            let block = action.blocks.last()?;
            let language = Language::of_path(action.target.as_deref()?).or_tag(block.language.as_deref());
            Some(LastBlock { action, label: &place.label, block, language })
        });
        end.fault(source, self.end_marker, last).or_else(|| {
            let is_at_the_end =
                |last: &LastBlock| last.block.span.lines().end == source.trim_end(source.all()).end;
            last.filter(|last| !end.is_finished() && is_at_the_end(last))?.may_be_cut_off(source)
        })
    }

    /// The text between the changes, without the thinking and the end marker.
    fn prose_text(&self) -> String {
        let source = self.input.source;
        let mut others: Vec<Lines> = self
            .places
            .iter()
            .map(|place| place.lines)
            .chain(self.thinking.stretches.iter().copied())
            .collect();
        others.push(self.end_marker.unwrap_or(source.all().end).up_to(source.all().end));
        others.sort_by_key(|lines| lines.start);
        let (mut prose, mut next) = (String::new(), Line::FIRST);
        for lines in others {
            let between = source.lines(next.up_to(lines.start.max(next))).trim();
            if !between.is_empty() {
                prose += if prose.is_empty() { "" } else { "\n\n" };
                for (text, ending) in split_lines(between).map(split_ending) {
                    prose.extend([text, if ending.is_empty() { "" } else { "\n" }]);
                }
            }
            next = next.max(lines.end);
        }
        prose
    }
}

/// Whether a line starts a program, and is no sentence or list item about one.
fn starts_as_code(line: &str) -> bool {
    const STARTS: [&str; 9] =
        ["#!", "#include", "import ", "from ", "def ", "class ", "package ", "use ", "<?"];
    let is_statement = line.trim_end().ends_with([';', '{']) || line.split(' ').nth(1) == Some("=");
    strip_bullet(line).is_none() && (is_statement || STARTS.iter().any(|start| line.starts_with(start)))
}
