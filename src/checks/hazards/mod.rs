//! Hazards: what is well formed, and would still ruin a file.
//!
//! Each is a small function. Those on a block's text share one scan for [`hint`]s, and look closer only at the
//! lines that it finds. What FIND or the old file already holds is no hazard.

mod elision;
mod escapes;
mod hint;
mod leftovers;
mod loss;
mod payload;
mod placement;
mod repetition;

use std::cell::Cell;

pub(super) use loss::has_mask;
pub(super) use placement::{Surroundings, partial_match};

use self::payload::{Hazard, OldFile, Payload, Purpose};
use self::repetition::History;
use super::Context;
use crate::diagnostic::{Findings, Rule};
use crate::language::Language;
use crate::plan::{IfExists, Operation, PathRef, Step, Text};
use crate::source::{Line, count_breaks};

/// The bytes of old files that are read through for one plan.
const OLD_FILE_ALLOWANCE: usize = 64 << 20;

/// If several of these find a fault of the same rule, only the first is reported.
const IN_A_BLOCK: [fn(&Payload) -> Option<Hazard>; 17] = [
    elision::elided_content,
    leftovers::diff_as_content,
    leftovers::edit_markers,
    leftovers::numbered_lines,
    leftovers::leaked_token,
    leftovers::citation_mark,
    leftovers::wrapped_twice,
    leftovers::fence_in_code,
    leftovers::label_in_content,
    escapes::escaped_line_breaks,
    escapes::entities,
    escapes::hidden_fence,
    escapes::invisible_in_command,
    repetition::repeated_content,
    loss::masked_value,
    loss::lossy_text,
    loss::shrinking_overwrite,
];

/// Looks at a plan's steps, in order.
pub(super) struct Hazards<'a> {
    cx: Context<'a>,
    history: History<'a>,
    allowance: Cell<Option<usize>>,
}

/// What is known of a file before an operation on it.
#[derive(Debug, Clone, Copy)]
pub(super) enum Before<'a> {
    Unknown,
    Absent,
    Text(&'a str),
}

impl<'a> Hazards<'a> {
    pub(super) fn new(cx: Context<'a>, knows_files: bool) -> Self {
        Self { cx, history: History::new(knows_files), allowance: Cell::new(Some(OLD_FILE_ALLOWANCE)) }
    }

    /// Reports a step that repeats an earlier one.
    pub(super) fn check_repetition(&mut self, step: &Step<'a>, findings: &mut Findings) {
        self.history.check(self.cx, step, findings);
    }

    /// Reports the hazards of an operation's path, and of what it writes or runs. `around` is `None` without a workspace.
    pub(super) fn check(
        &self,
        step: &Step,
        operation: &Operation<'a>,
        around: Option<Surroundings>,
        before: Before,
        findings: &mut Findings,
    ) {
        if let Some(path) = operation.path().filter(|_| operation.writes()) {
            findings.extend(placement::absolute_path(self.cx, path, around));
        }
        let was_within_limit = self.allowance.get().is_some();
        let old_file =
            if let Before::Text(text) = before { Some(OldFile::new(text, &self.allowance)) } else { None };
        let check_text =
            |path: &PathRef<'a>, text: &Text<'a>, purpose: Purpose<'a>, findings: &mut Findings| {
                let language = Language::of_path(path.as_str()).or_tag(text.language);
                let payload = Payload::new(text.text, purpose, (path.as_str(), language), old_file.as_ref());
                self.check_payload(&payload, text.first_line, findings);
            };
        match operation {
            Operation::Create { path, text, if_exists, .. } => {
                let may_overwrite = matches!(before, Before::Unknown) && *if_exists == IfExists::Overwrite;
                check_text(path, text, Purpose::File { may_overwrite }, findings);
            }
            // What is appended takes the place of nothing.
            Operation::Append { path, text } => check_text(path, text, Purpose::Replacement(""), findings),
            Operation::Edit { path, hunks, .. } => {
                for hunk in hunks {
                    findings.extend(repetition::no_op(self.cx, step, hunk));
                    check_text(path, &hunk.new, Purpose::Replacement(hunk.old.text), findings);
                }
            }
            Operation::Run(Some(script)) => {
                let payload = Payload::new(script.text, Purpose::Command, ("", Language::SHELL), None);
                self.check_payload(&payload, script.first_line, findings);
            }
            _ => {}
        }
        if was_within_limit && self.allowance.get().is_none() {
            let message = format!(
                "the plan's changes cannot be checked for hazards, as that takes more than {} MiB of old text",
                OLD_FILE_ALLOWANCE >> 20
            );
            let fault = self.cx.fault(Rule::LimitExceeded, step.place.lines.start, message);
            findings.push(fault.help("split the plan, or join the edits of one file into one action"));
        }
    }

    fn check_payload(&self, payload: &Payload, first_line: Line, findings: &mut Findings) {
        let mut found: Vec<Hazard> = IN_A_BLOCK.iter().filter_map(|hazard| hazard(payload)).collect();
        found.dedup_by_key(|hazard| hazard.rule);
        found.extend(leftovers::quoted_action(payload, self.cx.wording));
        for Hazard { rule, at, message, help } in found {
            findings.push(
                self.cx.fault(rule, first_line + count_breaks(&payload.text[..at]), message).help(help),
            );
        }
    }
}
