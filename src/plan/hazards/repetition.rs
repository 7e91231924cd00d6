//! A file or a change that a model wrote twice.

use std::collections::{BTreeMap, HashSet};

use super::payload::{Hazard, Payload};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::plan::context::Context;
use crate::plan::model::Block;
use crate::plan::step::Step;
use crate::schema::Effect;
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

/// The changes so far, to tell when one comes again.
#[derive(Default)]
pub(super) struct History<'a> {
    /// By path: each block's line, under its FIND, if it has one, and its text.
    changes: BTreeMap<&'a str, BTreeMap<(&'a str, &'a str), Line>>,
    previous: Option<Step<'a>>,
}

impl<'a> History<'a> {
    pub(super) fn check(&mut self, cx: Context, step: Step<'a>, findings: &mut Findings) {
        let mut report = |line: Line, first: Line, what: &str| {
            let message = format!("{} would {what} a second time", step.place.label);
            let fault = Diagnostic::new(Rule::RepeatedAction, cx.source.line_span(line), message);
            findings
                .push(fault.related(cx.source.line_span(first), "first written here").help("write it once"));
        };
        let previous = self.previous.replace(step);
        if step.def.effect == Some(Effect::Run) {
            let texts = |step: &Step<'a>| step.commands().map(|(command, _)| command);
            let is_same = |before: &Step<'a>| {
                before.action.fields == step.action.fields && texts(before).eq(texts(&step))
            };
            if let Some(before) =
                previous.filter(|before| before.def.effect == step.def.effect).filter(is_same)
            {
                report(step.place.lines.start, before.place.lines.start, "run the same command");
            }
            // After a command, a file may need the same change again.
            return self.changes.clear();
        }
        let Some((path, _)) = step.target().filter(|_| step.def.writes()) else { return };
        let known = self.changes.entry(path).or_default();
        let whole = step.action.blocks.iter().map(|block: &'a Block| (("", &*block.text), block));
        let pairs =
            step.action.edits.iter().map(|edit| ((&*edit.find.text, &*edit.replace.text), &edit.find));
        for (change @ (find, text), block) in whole.chain(pairs) {
            let first = known.get(&change).copied();
            // A file that is written anew, or a change that is undone, leaves nothing to repeat.
            if find.is_empty() {
                known.clear();
            }
            known.remove(&(text, find));
            known.insert(change, block.span.first_line());
            first.inspect(|&first| report(block.span.first_line(), first, "make the same change"));
        }
        if matches!(step.def.effect, Some(Effect::Delete | Effect::Move)) {
            known.clear();
        }
    }
}
