//! A file or a change that a model wrote twice.

use std::collections::{BTreeMap, HashSet};

use super::neighbours::starts_with_a_copy;
use super::payload::{Hazard, Payload};
use crate::checks::Context;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::plan::{Hunk, Operation, Placement, Script, Search, Step};
use crate::source::Line;

/// The repeated text needs this many distinct lines if the file ends after the second copy.
const MIN_LINES_OF_WHOLE_COPY: usize = 3;
/// The repeated text needs this many distinct lines if the file continues after the second copy. `old_then_new`
/// requires this many lines of the old file.
const MIN_LINES_OF_LEADING_COPY: usize = 8;

pub(super) fn repeated_content(payload: &Payload) -> Option<Hazard> {
    if !payload.is_whole_file() {
        return None;
    }
    let text = payload.text.trim();
    let first_line = text.lines().next()?;
    let first_half = &text[..text.floor_char_boundary(text.len() / 2 + first_line.len() + 8)];
    // Most files never repeat the start of their first line, and this cheap search rules them out.
    if !first_half[first_line.len()..].contains(&first_line[..first_line.floor_char_boundary(32)]) {
        return None;
    }
    let (at, rest) = second_copy(text, first_half, first_line)?;
    let first = text[..at].trim_end();
    let different_lines = first.lines().filter(|line| !line.trim().is_empty()).collect::<HashSet<_>>().len();
    // Text that occurs a third time is data that is repeated on purpose.
    if different_lines < if rest.is_empty() { MIN_LINES_OF_WHOLE_COPY } else { MIN_LINES_OF_LEADING_COPY }
        || rest.trim_start().starts_with(first)
    {
        return None;
    }
    let was_repeated =
        payload.replaced().is_some_and(|old| old.trim().starts_with(&text[..at + first_line.len()]));
    (!was_repeated).then(|| Hazard {
        rule: Rule::RepeatedContent,
        at: payload.text.len() - payload.text.trim_start().len() + at,
        message: format!("the text starts again here, so {} would hold it twice", payload.place()),
        help: "write the file once",
    })
}

/// An overwrite that has the old file, and then the file again with its changes.
pub(super) fn old_then_new(payload: &Payload) -> Option<Hazard> {
    let old = payload.replaced().filter(|_| payload.is_whole_file())?.trim_end();
    let rest = payload.text.strip_prefix(old)?.trim_start();
    (old.lines().count() >= MIN_LINES_OF_LEADING_COPY && starts_with_a_copy(rest, old)).then(|| Hazard {
        rule: Rule::RepeatedContent,
        at: payload.text.len() - rest.len(),
        message: format!(
            "the text starts again here, so {} would hold its old and its new text",
            payload.place()
        ),
        help: "write only the new text",
    })
}

/// Finds the offset in `first_half` at which all the text before it is repeated. Returns that offset, and the text
/// after the second copy.
fn second_copy<'a>(text: &'a str, first_half: &str, first_line: &str) -> Option<(usize, &'a str)> {
    let (mut at, mut start) = (0, first_line);
    loop {
        // A later copy must start with all the text before `at`. The search text grows, so each search skips further
        // ahead.
        at += 1 + memchr::memmem::find(&text.as_bytes()[at + 1..], start.as_bytes())?;
        if at >= first_half.len() {
            return None;
        }
        start = text[..at].trim_end();
        if let Some(rest) = text[at..].strip_prefix(start) {
            return Some((at, rest));
        }
    }
}

pub(super) fn no_op(cx: Context, step: &Step, hunk: &Hunk) -> Option<Diagnostic> {
    if hunk.old.text != hunk.new.text {
        return None;
    }
    let [old, new] = cx.wording.halves(step.name);
    let fault = cx.fault(Rule::NoOpEdit, hunk.new.span.first_line(), format!("{new} is the same as {old}"));
    Some(fault.help(format!("make the change that was meant, or remove the {}", cx.wording.hunk())))
}

/// The changes of the earlier steps, kept to detect a repeated change.
pub(super) struct History<'a> {
    knows_files: bool,
    /// By path, and then by old and new text: the line of each change. A whole file has no old text.
    changes: BTreeMap<&'a str, BTreeMap<(&'a str, &'a str), Line>>,
    /// The line and the commands of the previous step.
    previous: (Line, Vec<Script<'a>>),
}

impl<'a> History<'a> {
    pub(super) fn new(knows_files: bool) -> Self {
        Self { knows_files, changes: BTreeMap::new(), previous: Default::default() }
    }

    pub(super) fn check(&mut self, cx: Context, step: &Step<'a>, findings: &mut Findings) {
        let mut report = |line: Line, first: Line, what: &str| {
            let fault = cx.fault(
                Rule::RepeatedAction,
                line,
                format!("{} would {what} a second time", step.place.label),
            );
            findings
                .push(fault.related(cx.source.line_span(first), "first written here").help("write it once"));
        };
        let here = (step.place.lines.start, step.scripts().cloned().collect());
        let (line_before, scripts_before) = std::mem::replace(&mut self.previous, here);
        let what_runs = |script: &Script<'a>| (script.text, script.cwd, script.fields.clone());
        if !scripts_before.is_empty()
            && !step.writes()
            && scripts_before.iter().map(what_runs).eq(step.scripts().map(what_runs))
        {
            report(step.place.lines.start, line_before, "run the same command");
        }
        for operation in &step.operations {
            let mut note = |path: &'a str, change @ (old, new): (&'a str, &'a str), line| {
                let known = self.changes.entry(path).or_default();
                if let Some(&first) = known.get(&change) {
                    report(line, first, "make the same change");
                }
                // Once a file is rewritten or a change is undone, making the earlier change again is not a repeat.
                if old.is_empty() {
                    known.clear();
                }
                known.remove(&(new, old));
                known.insert(change, line);
            };
            match operation {
                Operation::Create { path, text, .. } | Operation::Append { path, text } => {
                    note(path.as_str(), ("", text.text), text.span.first_line());
                }
                Operation::Edit { path, hunks, placement } => {
                    // A model may write the same hunk twice to change two places. A hunk that matches whole lines must
                    // match in only one place, so it can apply twice there only if its new text contains its old text.
                    // Even then, only the file can show that both copies apply, so this needs a workspace.
                    let may_apply_twice = |Hunk { old, new, .. }: &&Hunk| match *placement {
                        Placement::Search(search) if search != Search::WHOLE_LINES => true,
                        _ => self.knows_files && new.text != old.text && new.text.contains(old.text),
                    };
                    // The hunks of one patch never match the same place. Only a repeated patch can repeat a hunk, so
                    // the first hunk is enough to compare.
                    let compared = if let Placement::Search(_) = placement { hunks.len() } else { 1 };
                    let with_context =
                        hunks.iter().filter(|hunk| hunk.position.is_none() || !hunk.old.text.is_empty());
                    for Hunk { old, new, .. } in with_context.take(compared).filter(may_apply_twice) {
                        note(path.as_str(), (old.text, new.text), old.span.first_line());
                    }
                }
                Operation::Delete { path, .. } | Operation::Move { from: path, .. } => {
                    _ = self.changes.remove(path.as_str())
                }
                // After a command, a file may need the same change again.
                Operation::Run(_) => self.changes.clear(),
                _ => {}
            }
        }
    }
}
