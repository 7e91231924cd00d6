//! A first look at one action, with the parser, pre-flight and policy that judge a whole plan.

use crate::diagnostic::Findings;
use crate::markdown::{self, Budget};
use crate::plan::hazards::{Before, Hazards};
use crate::plan::{self, Context};
use crate::schema::SectionBody;
use crate::source::{Position, Source};
use crate::workspace::{Paused, Preflight};
use crate::{Action, Request, Span, Validator};

/// Beside the parser's own steps. With it, the budget lasts for some 50,000 actions, and later ones wait for the end.
const STEPS_PER_ACTION: usize = 200;
/// Pre-flight searches about this many bytes of files in the time that one byte of a plan takes to judge.
const SEARCHED_PER_JUDGED: usize = 256;

#[derive(Default)]
pub(super) struct Actions {
    /// One for all, as for a whole plan.
    budget: Budget,
    /// What stands in for the plan's header, which may be long. Empty if the answer has no list of actions.
    header: String,
    preflight: Paused,
    count: usize,
    /// An action had a fault of its own, so a repair may yet change which actions follow it.
    is_in_doubt: bool,
}

impl Actions {
    /// Starts to read actions, if `header` ends with the heading of one at `heading`.
    pub(super) fn start(&mut self, header: &str, heading: Span, validator: &Validator) {
        let cx = Context { source: &Source::new(header), format: validator.formats.of_plans() };
        let places = markdown::outline(cx.source, &self.budget).map(|nodes| plan::parse(cx, &nodes).places);
        if places
            .is_ok_and(|places| matches!(&places[..], [only] if only.lines.start == heading.first_line()))
        {
            let sections =
                cx.definitions().sections.iter().filter(|section| section.body == SectionBody::Actions);
            self.header = sections.map(|section| format!("# T\n{}\n", section.heading())).collect();
        }
    }

    /// Reads `text`, which starts at `start`. Returns its actions if they are sure, and whether it may have an error.
    pub(super) fn read(
        &mut self,
        text: &str,
        start: Position,
        validator: &Validator,
        request: &Request,
    ) -> (Vec<Action>, bool) {
        if self.header.is_empty() || self.budget.spend(STEPS_PER_ACTION + text.len() / 8).is_err() {
            return (Vec::new(), true);
        }
        let text = [&self.header, text].concat();
        let cx = Context { source: &Source::new(&text), format: validator.formats.of_plans() };
        let Ok(nodes) = markdown::outline(cx.source, &self.budget) else {
            self.is_in_doubt = true;
            return (Vec::new(), true);
        };
        let (mut parsed, mut findings) = (plan::parse(cx, &nodes), Findings::default());
        let mut preflight =
            request.workspace.map(|files| Preflight::resume(cx, files, std::mem::take(&mut self.preflight)));
        let config = &validator.config;
        let mut hazards = (validator.deny_hazards || config.raises_a_hazard()).then(|| Hazards::new(cx));
        for step in parsed.steps_and_unknown(cx) {
            self.count += 1;
            let Some(step) = step.filter(|step| step.place.is_sound) else {
                self.is_in_doubt = true;
                preflight.iter_mut().for_each(|preflight| preflight.skip(step));
                continue;
            };
            match (&mut hazards, &mut preflight) {
                (Some(hazards), Some(preflight)) => preflight.check_hazards(step, hazards, &mut findings),
                (Some(hazards), None) => hazards.check_blocks(step, Before::Unknown, &mut findings),
                (None, _) => {}
            }
            let played = preflight.as_mut().map(|preflight| preflight.play(step, &mut findings));
            config.policy.check(cx, &step, &played.unwrap_or_default().real_paths, &mut findings);
        }
        self.preflight = preflight.map(Preflight::pause).unwrap_or_default();

        // The stand-in may lack sections, which are not this action's fault.
        parsed.findings.retain(|found| found.span.start.offset >= self.header.len());
        self.is_in_doubt |= parsed.findings.errors() > 0;
        let mut found = findings.into_sorted();
        config.grade(&mut found, validator.deny_hazards);
        let has_fault = parsed.findings.errors() > 0
            || found.iter().any(|found| found.is_error())
            || config.policy.max_actions.is_some_and(|limit| self.count > limit);
        let mut actions = if self.is_in_doubt { Vec::new() } else { parsed.plan.actions };
        actions.iter_mut().for_each(|action| self.relocate(action, start));
        (actions, has_fault)
    }

    /// What it would cost to play the actions so far again, in bytes of a plan.
    pub(super) fn replay_cost(&self) -> usize {
        self.preflight.searched() / SEARCHED_PER_JUDGED
    }

    /// Moves an action's spans from under the stand-in to their place in the answer.
    fn relocate(&self, action: &mut Action, start: Position) {
        const FIRST_LINE: usize = 3;
        let moved = |at: Position| Position {
            line: at.line + start.line - FIRST_LINE,
            offset: at.offset + start.offset - self.header.len(),
            ..at
        };
        action.map_spans(|span| Span { start: moved(span.start), end: moved(span.end) });
    }
}
