//! A first look at one action, with the parser, pre-flight and policy that judge a whole plan.

use super::doom::{blocks_have_ended, may_move_fences};
use crate::checks::{Checks, Guards};
use crate::diagnostic::Findings;
use crate::markdown::{self, Budget};
use crate::plan::{self, Context, Parsed};
use crate::schema::SectionBody;
use crate::source::{Line, Position, Source, count_breaks};
use crate::workspace::{Caller, Paused, Preflight};
use crate::{Action, Request, Span, Validator};

/// Beside the parser's own steps. With it, the budget lasts for some 50,000 actions, and later ones wait for the end.
const STEPS_PER_ACTION: usize = 200;
/// Pre-flight searches about this many bytes of files in the time that one byte of a plan takes to judge.
const SEARCHED_PER_JUDGED: u64 = 256;

#[derive(Default)]
pub(super) struct Actions {
    /// One for all, as for a whole plan.
    budget: Budget,
    /// What stands in for the plan's header, which may be long. Empty if the answer has no list of actions.
    header: String,
    preflight: Paused,
    count: usize,
    /// A repair may yet change the text so far, and with it the content or the place of every later action.
    is_in_doubt: bool,
}

impl Actions {
    /// Starts to read actions, if `header` ends with the heading of one at `heading`.
    pub(super) fn start(&mut self, header: &str, heading: Span, validator: &Validator, request: &Request) {
        let cx = Context { source: &Source::new(header), format: validator.formats.of_plans() };
        let Ok(mut parsed) = markdown::outline(cx.source, &self.budget).map(|nodes| plan::parse(cx, &nodes))
        else {
            return;
        };
        if matches!(&parsed.places[..], [only] if only.lines.start == heading.first_line()) {
            // The first line's ending decides whether the carriage returns in blocks and messages are text.
            let ending = cx.source.ending(Line::FIRST);
            let sections =
                cx.definitions().sections.iter().filter(|section| section.body == SectionBody::Actions);
            self.header =
                sections.map(|section| format!("# T{ending}{}{ending}", section.heading())).collect();
            parsed.findings.retain(|found| found.span.start.offset < heading.start.offset);
            self.is_in_doubt = may_change(cx, &parsed, request);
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
        let guards = Guards::new(validator, request.workspace);
        let caller = Caller { withholds: &|path| guards.withholds(path), seen: request.seen, versions: None };
        let paused = std::mem::take(&mut self.preflight);
        let preflight = request.workspace.map(|files| Preflight::new(cx, files, caller, paused));
        let mut checks = Checks::new(cx, &guards, preflight, request.from);
        for step in parsed.steps_and_unknown(cx) {
            self.count += 1;
            checks.step(self.count, step, &mut findings);
        }
        self.preflight = checks.preflight.map(Preflight::pause).unwrap_or_default();

        // The stand-in may lack sections, which are not this action's fault.
        parsed.findings.retain(|found| found.span.start.offset >= self.header.len());
        self.is_in_doubt |= may_change(cx, &parsed, request);
        let mut found = findings.into_sorted();
        validator.levels(request).grade_plan(&mut found);
        let has_fault = parsed.findings.errors() > 0
            || found.iter().any(|found| found.is_error())
            || validator
                .config
                .policies
                .iter()
                .any(|it| it.max_actions.is_some_and(|limit| self.count > limit));
        let mut actions = if self.is_in_doubt { Vec::new() } else { parsed.plan.actions };
        actions.iter_mut().for_each(|action| self.relocate(action, start));
        (actions, has_fault)
    }

    /// What it would cost to play the actions so far again, in bytes of a plan.
    pub(super) fn replay_cost(&self) -> usize {
        usize::try_from(self.preflight.searched() / SEARCHED_PER_JUDGED).unwrap_or(usize::MAX / 2)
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

/// Whether the final report may read this part of the answer otherwise, or number its lines otherwise.
fn may_change(cx: Context, parsed: &Parsed, request: &Request) -> bool {
    // A stream counts only line feeds, and Markdown also ends a line at a lone carriage return.
    let has_lone_return =
        count_breaks(cx.source.text) != memchr::memchr_iter(b'\n', cx.source.text.as_bytes()).count();
    parsed.findings.errors() > 0
        || has_lone_return
        || may_move_fences(request)
        || (request.fixes.is_some() && !blocks_have_ended(cx, parsed))
}
