//! A file that parsed before the plan, or is new, and would not parse after it.

use std::borrow::Cow;

use super::{FileResult, Results, python};
use crate::diagnostic::{Diagnostic, Rule};
use crate::language::parse::{Grammar, Verdict};
use crate::secrets;
use crate::source::text::{clip, escape, is_among, offset_in, quote, words};

/// At most this many bytes are parsed for one plan, which bounds the time.
pub(super) const PARSER_ALLOWANCE: usize = 8 << 20;
/// Starting a parser takes about as long as parsing this many bytes.
const MIN_COST: usize = 800;
/// The lines of the result that a message shows on each side of the fault.
const SHOWN_LINES: usize = 2;

pub(super) fn check(results: &Results, file: &FileResult) -> Option<Diagnostic> {
    let (cx, has_extension) = (results.cx, crate::paths::file_name(file.path).contains('.'));
    let grammar = Grammar::of_path(file.path).or(Grammar::of_script(file.text).filter(|_| !has_extension))?;
    match check_for_new_fault(results, file, grammar) {
        Verdict::Valid => None,
        Verdict::NotChecked(why) => {
            let message = format!("{} was not checked for syntax, because {why}", file.name());
            Some(
                cx.fault(Rule::UncheckedSyntax, file.first_line(), message)
                    .help("check the file with a parser or compiler for its language"),
            )
        }
        Verdict::RepeatedKey { key, line } => {
            let key = if file.is_secret { "a key".to_owned() } else { format!("the key {}", quote(&key)) };
            let message = format!(
                "{} would have {key} twice in one object, again at its line {line}, and only one of the values would be used",
                file.name()
            );
            let fault =
                cx.fault(Rule::DuplicateDefinition, file.trace(line_start(file.text, line)).1, message);
            let fault = fault.help("change the existing entry instead of adding a second one");
            Some(Diagnostic { detail: excerpt(file, line), ..fault })
        }
        Verdict::BackslashInFString { .. } if python::is_at_least_3_12(results, file.path) => None,
        Verdict::BackslashInFString { line } => {
            let (action, written_on) = file.trace(line_start(file.text, line));
            let message = format!(
                "after {action}, the file would not be valid before Python 3.12, at its line {line}: an f-string has a backslash between its braces"
            );
            let fault = cx.fault(Rule::BrokenSyntax, written_on, message);
            Some(Diagnostic {
                detail: excerpt(file, line),
                ..fault.help("compute that value in a variable before the f-string")
            })
        }
        Verdict::Invalid { reason, line } => {
            let line = line.clamp(1, file.text.lines().count().max(1));
            let (action, written_on) = file.trace(line_start(file.text, line));
            // A parser's reason may quote the line, which may hold a secret.
            let text = file.text.lines().nth(line - 1).unwrap_or_default().trim_end();
            let is_hidden = file.is_secret || without_secrets(file, text) != text;
            let may_leak = is_hidden && words(&reason).any(|word| word.len() >= 6 && text.contains(word));
            let reason = if may_leak { String::new() } else { format!(": {}", escape(&clip(&reason, 200))) };
            let message =
                format!("after {action}, the file would {}, at its line {line}{reason}", grammar.failure());
            let fault = cx.fault(Rule::BrokenSyntax, written_on, message);
            let fault = fault.help(
                "correct the new text; if it is valid by itself, check how it fits the lines around it",
            );
            Some(Diagnostic { detail: excerpt(file, line), ..fault })
        }
    }
}

/// Parses the result. Returns `Valid` also for a fault that the plan did not cause. The old text is parsed only if
/// needed.
fn check_for_new_fault(results: &Results, file: &FileResult, grammar: Grammar) -> Verdict {
    let parse = |grammar: Grammar, text: &str| {
        let Some(left) = results.parser_allowance.get().checked_sub(text.len().max(MIN_COST)) else {
            return Verdict::NotChecked("only 8 MiB, or about 10,000 files, are parsed for one plan");
        };
        results.parser_allowance.set(left);
        grammar.parse(text)
    };
    // A file that was blank, or is renamed into another language, is checked as a new file.
    let has_same_grammar =
        file.original.is_some_and(|original| Grammar::of_path(original.path) == Grammar::of_path(file.path));
    let old = file.original_text().filter(|old| has_same_grammar && !old.trim().is_empty());
    let short =
        old.and_then(|old| grammar.shorten(old, file.text)).filter(|short| 2 * short.len() < file.text.len());
    if short.is_some_and(|short| parse(grammar, &short) == Verdict::Valid) {
        return Verdict::Valid;
    }
    let verdict = parse(grammar, file.text);
    if matches!(verdict, Verdict::Valid | Verdict::NotChecked(_)) {
        return verdict;
    }
    if grammar.is_template(file.path, file.text) {
        return Verdict::Valid;
    }
    let Some(old) = old else {
        return if grammar.is_exact(file.text) && !is_meant_to_fail(file.path) {
            verdict
        } else {
            Verdict::Valid
        };
    };
    match (parse(grammar, old), grammar.lenient()) {
        (Verdict::RepeatedKey { .. } | Verdict::BackslashInFString { .. }, _) if verdict.parses() => {
            Verdict::Valid
        }
        (Verdict::Invalid { .. }, Some(lenient)) => check_for_new_fault(results, file, lenient),
        (Verdict::Invalid { .. }, None) => Verdict::Valid,
        (unknown @ Verdict::NotChecked(_), _) => unknown,
        _ => verdict,
    }
}

/// Whether a path suggests a test input that is invalid on purpose, such as `tests/fixtures/broken.json`.
fn is_meant_to_fail(path: &str) -> bool {
    let (folder, name) = crate::paths::split(path);
    let has = |text: &str, list: &str| words(text).any(|word| is_among(&word.to_ascii_lowercase(), list));
    let is_test_input = has(folder, "fixture fixtures resources spec specs test testdata testing tests");
    is_test_input
        && has(path, "bad badsyntax broken corrupt corrupted err fail invalid malformed syntax truncated")
        && !has(name, "spec test")
}

fn line_start(text: &str, line: usize) -> usize {
    text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()
}

/// The lines of the result around `line`, with their numbers.
fn excerpt(file: &FileResult, line: usize) -> Option<String> {
    let first = line.saturating_sub(SHOWN_LINES).max(1);
    let rows = (first..=line + SHOWN_LINES).zip(file.text.lines().skip(first - 1)).map(|(number, text)| {
        let mark = if number == line { '>' } else { ' ' };
        format!("{mark} line {number:<5}| {}", escape(&clip(&without_secrets(file, text), 120)))
            .trim_end()
            .to_owned()
    });
    (!file.is_secret).then(|| rows.collect::<Vec<_>>().join("\n"))
}

/// A line of the result as a report may show it.
///
/// A change may separate a credential from the key that identifies it, so an old line is masked in the context of the
/// old file. A line that is partly old and partly new is not shown.
fn without_secrets<'a>(file: &'a FileResult, line: &'a str) -> Cow<'a, str> {
    let line = line.trim_end();
    if file.written.blocks.iter().any(|block| block.new.text.contains(line.trim_start())) {
        return line.into();
    }
    let old = file.original_text().unwrap_or_default();
    match old.lines().find(|old_line| old_line.trim_end() == line) {
        Some(old_line) => {
            let start = offset_in(old, old_line);
            secrets::masked(old, start..start + line.floor_char_boundary(400), file.path, "")
        }
        None => "(not shown: this line mixes old and new text)".into(),
    }
}
