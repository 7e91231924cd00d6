//! A file or a change that a model wrote twice.

use std::collections::{BTreeMap, HashSet};

use super::neighbours::starts_with_a_copy;
use super::payload::{Hazard, Payload};
use crate::checks::Context;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::plan::{Hunk, Operation, Placement, Script, Search, Step};
use crate::source::Line;

/// The different lines that a copy must have: if it is all of the file, and if the file goes on after it.
const LEAST_WHOLE: usize = 3;
const LEAST_START: usize = 8;

pub(super) fn repeated_content(payload: &Payload) -> Option<Hazard> {
    let text = Some(payload.text.trim()).filter(|_| payload.is_whole_file())?;
    let first_line = text.lines().next()?;
    let first_half = &text[..text.floor_char_boundary(text.len() / 2 + first_line.len() + 8)];
    // A search for a few bytes costs nothing to set up, and mostly fails.
    first_half[first_line.len()..]
        .contains(&first_line[..first_line.floor_char_boundary(32)])
        .then_some(())?;
    let (at, rest) = second_copy(text, first_half, first_line)?;
    let first = text[..at].trim_end();
    let different_lines = first.lines().filter(|line| !line.trim().is_empty()).collect::<HashSet<_>>().len();
    // Data that goes round a third time is meant to.
    if different_lines < if rest.is_empty() { LEAST_WHOLE } else { LEAST_START }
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
    (old.lines().count() >= LEAST_START && starts_with_a_copy(rest, old)).then(|| Hazard {
        rule: Rule::RepeatedContent,
        at: payload.text.len() - rest.len(),
        message: format!(
            "the text starts again here, so {} would hold its old and its new text",
            payload.place()
        ),
        help: "write only the new text",
    })
}

/// Where, in `first_half`, all the text so far starts again, and what follows that second copy.
fn second_copy<'a>(text: &'a str, first_half: &str, first_line: &str) -> Option<(usize, &'a str)> {
    let (mut at, mut start) = (0, first_line);
    loop {
        // A later copy must begin with all that stands before this place, so each search skips further ahead.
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

/// The changes so far, to tell when one comes again.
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
                // A file that is written anew, or a change that is undone, leaves nothing to repeat.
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
                    // Models also write one hunk twice for two places. As whole lines must match in one place, only the
                    // file can show that both would apply there, and only if the first leaves its old lines standing.
                    let may_apply_twice = |Hunk { old, new, .. }: &&Hunk| match *placement {
                        Placement::Search(search) if search != Search::WHOLE_LINES => true,
                        _ => self.knows_files && new.text != old.text && new.text.contains(old.text),
                    };
                    // The hunks of a patch never share a place, so only a patch that comes again can repeat one.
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
