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
mod review;

use std::cell::Cell;

pub(crate) use loss::has_mask;
pub(crate) use placement::{Surroundings, partial_match};
pub(crate) use review::{hidden_by_html, may_be_cut_off};

use self::payload::{Hazard, OldFile, Payload, Purpose};
use self::repetition::History;
use super::context::Context;
use super::step::Step;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::language::Language;
use crate::schema::{Effect, Role};
use crate::source::{Line, count_breaks};

/// The bytes of old files that are read through for one plan.
const OLD_FILE_ALLOWANCE: usize = 64 << 20;

/// Of those with one rule, the first that finds something is reported.
const IN_A_BLOCK: [fn(&Payload) -> Option<Hazard>; 16] = [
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
    repetition::repeated_content,
    loss::masked_value,
    loss::lossy_text,
    loss::shrinking_overwrite,
];

/// Looks at a plan's steps, in order.
pub(crate) struct Hazards<'a> {
    cx: Context<'a>,
    history: History<'a>,
    allowance: Cell<Option<usize>>,
}

/// What is known of a step's target before the step.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Before<'a> {
    Unknown,
    Absent,
    Text(&'a str),
}

impl<'a> Hazards<'a> {
    pub(crate) fn new(cx: Context<'a>) -> Self {
        Self { cx, history: History::default(), allowance: Cell::new(Some(OLD_FILE_ALLOWANCE)) }
    }

    /// The hazards of the step's path, and of its place in the plan.
    pub(crate) fn check_action(
        &mut self,
        step: Step<'a>,
        around: Option<Surroundings>,
        findings: &mut Findings,
    ) {
        let cx = self.cx;
        let found = [
            placement::absolute_path(cx, &step, around),
            review::misleading_link(cx, &step),
            review::invisible_in_command(cx, &step),
        ];
        found.into_iter().flatten().for_each(|fault| findings.push(fault));
        self.history.check(cx, step, findings);
    }

    /// The hazards of what the step writes or runs.
    pub(crate) fn check_blocks(&self, step: Step, before: Before, findings: &mut Findings) {
        for (command, first_line) in step.commands() {
            self.check(
                &Payload::new(command, Purpose::Command, ("", Language::SHELL), None),
                first_line,
                findings,
            );
        }
        let Some((path, line)) = step.target().filter(|_| step.def.writes()) else { return };
        let was_within_limit = self.allowance.get().is_some();
        let old_file =
            if let Before::Text(text) = before { Some(OldFile::new(text, &self.allowance)) } else { None };
        let may_overwrite = matches!(before, Before::Unknown) && step.is_set(Role::Overwrite);
        let purpose = match step.def.effect {
            Some(Effect::Create) => Some(Purpose::File { may_overwrite }),
            // What is appended takes the place of nothing.
            Some(Effect::Append) => Some(Purpose::Replacement("")),
            _ => None,
        };
        let files = step.action.blocks.iter().filter_map(|block| Some((block, purpose?)));
        let replacements =
            step.action.edits.iter().map(|edit| (&edit.replace, Purpose::Replacement(&edit.find.text)));
        for (block, purpose) in files.chain(replacements) {
            let payload = Payload::new(&block.text, purpose, (path, step.language(block)), old_file.as_ref());
            self.check(&payload, block.span.first_line() + 1, findings);
        }
        if was_within_limit && self.allowance.get().is_none() {
            let message = format!(
                "the plan's changes cannot be checked for hazards, as that takes more than {} MiB of old text",
                OLD_FILE_ALLOWANCE >> 20
            );
            let fault = Diagnostic::new(Rule::LimitExceeded, self.cx.source.line_span(line), message);
            findings.push(fault.help("split the plan, or join the edits of one file into one action"));
        }
    }

    fn check(&self, payload: &Payload, first_line: Line, findings: &mut Findings) {
        let mut found: Vec<Hazard> = IN_A_BLOCK.iter().filter_map(|hazard| hazard(payload)).collect();
        found.dedup_by_key(|hazard| hazard.rule);
        found.extend(leftovers::quoted_action(payload, self.cx.definitions()));
        for Hazard { rule, at, message, help } in found {
            let breaks = count_breaks(&payload.text[..at]);
            findings.push(
                Diagnostic::new(rule, self.cx.source.line_span(first_line + breaks), message).help(help),
            );
        }
    }
}
