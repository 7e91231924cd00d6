//! A preliminary check of each part of a streamed answer. It uses the same reader and checks as a whole answer does.

use super::rejection::may_move_fences;
use crate::checks::{Checked, Checks, Context};
use crate::diagnostic::{Diagnostic, Findings};
use crate::markdown::Budget;
use crate::plan::{Action, Structure};
use crate::readers::{Input, Reading};
use crate::source::{Line, Position, Source, Span, count_breaks};
use crate::validator::{Request, Validator};

/// The fixed cost of each part, in addition to the parser's own steps. The budget then covers about 50,000 actions.
/// Later actions are only reported when the answer ends.
const STEPS_PER_PART: usize = 200;
/// Pre-flight searches about this many bytes of files in the time that one byte of a plan takes to validate.
const SEARCHED_PER_VALIDATED: u64 = 256;

#[derive(Default)]
pub(super) struct FirstLook {
    /// One budget for all parts, as for a whole answer.
    budget: Budget,
    /// A short stand-in for the answer's header. It is put before each part, so that the part can be parsed alone.
    header: String,
    /// An error in the header hides where the actions start, so no part is checked.
    is_header_broken: bool,
    checked: Checked,
    /// A repair may still change the text so far. The content or the position of every later action could then change
    /// too.
    is_in_doubt: bool,
}

impl FirstLook {
    /// Reads an answer's header. `text` ends with the heading of the first action, which starts at `heading`.
    pub(super) fn read_header(
        &mut self,
        text: &str,
        heading: Position,
        validator: &Validator,
        request: &Request,
    ) {
        let (reader, source) = (validator.formats.reader(), &Source::new(text));
        self.is_header_broken = true;
        let Ok(mut reading) = reader.read(unfinished(source, &request.roots(), &self.budget)) else {
            return;
        };
        if matches!(&reading.places[..], [only] if only.lines.start.number() == heading.line) {
            // The first line's ending decides whether the carriage returns in blocks and messages are text.
            self.header = reader.stand_in_header(source.ending(Line::FIRST)).unwrap_or_default();
            reading.findings.retain(|found| found.span.start.offset < heading.offset);
            (self.is_header_broken, self.is_in_doubt) =
                (false, may_change(source, &reading, validator, request));
        }
    }

    /// Parses and checks the part `text`, which starts at `start`. Returns the part's actions, and whether it may have
    /// an error. No actions are returned if a repair could still change them.
    pub(super) fn read_part(
        &mut self,
        text: &str,
        start: Position,
        validator: &Validator,
        request: &Request,
    ) -> (Vec<Action>, bool) {
        if self.is_header_broken || self.budget.spend(STEPS_PER_PART + text.len() / 8).is_err() {
            return (Vec::new(), true);
        }
        let (reader, text) = (validator.formats.reader(), [&self.header, text].concat());
        let source = &Source::new(&text);
        let Ok(mut reading) = reader.read(unfinished(source, &request.roots(), &self.budget)) else {
            self.is_in_doubt = true;
            return (Vec::new(), true);
        };
        let checks = Checks {
            cx: Context { source, wording: reader.wording() },
            remarks: None,
            guards: &validator.guards(request.workspace),
            workspace: request.workspace,
            seen: request.seen,
            versions: None,
            from: request.from,
            structure: Structure::Sure,
            is_last_part: false,
        };
        let mut findings = Findings::default();
        checks.run(reader.steps(source, &reading), &mut self.checked, &mut findings, None);
        let mut found = findings.into_sorted();
        validator.levels(request).grade_plan(&mut found);

        // The stand-in header may lack sections. Drop its diagnostics, because they are not about this part.
        reading.findings.retain(|found| found.span.start.offset >= self.header.len());
        let will_be_repaired = request.fixes.is_some() && found.iter().any(|found| found.fix.is_some());
        self.is_in_doubt |= will_be_repaired || may_change(source, &reading, validator, request);
        let has_error = reading.findings.errors() > 0 || found.iter().any(Diagnostic::is_error);
        let mut actions = if self.is_in_doubt { Vec::new() } else { reading.plan.actions };
        actions.iter_mut().for_each(|action| self.relocate(action, start));
        (actions, has_error)
    }

    /// The cost of simulating the actions so far again, as the number of plan bytes that take equally long to validate.
    pub(super) fn replay_cost(&self) -> usize {
        usize::try_from(self.checked.searched() / SEARCHED_PER_VALIDATED).unwrap_or(usize::MAX / 2)
    }

    /// Converts an action's spans from positions after the stand-in header to positions in the answer.
    fn relocate(&self, action: &mut Action, start: Position) {
        let first_line = count_breaks(&self.header) + 1;
        let moved = |at: Position| Position {
            line: at.line + start.line - first_line,
            offset: at.offset + start.offset - self.header.len(),
            ..at
        };
        action.map_spans(|span| Span { start: moved(span.start), end: moved(span.end) });
    }
}

/// Whether the final report may parse this part of the answer differently, or give its lines different numbers.
fn may_change(source: &Source, reading: &Reading, validator: &Validator, request: &Request) -> bool {
    // A stream counts only line feeds, and Markdown also ends a line at a lone carriage return.
    let has_lone_return =
        count_breaks(source.text) != memchr::memchr_iter(b'\n', source.text.as_bytes()).count();
    reading.findings.errors() > 0
        || has_lone_return
        || may_move_fences(request)
        || (request.fixes.is_some() && !validator.formats.reader().blocks_have_ended(source, reading))
}

/// A part of an answer, as a reader's input. Whether the answer is complete is checked only at its end.
fn unfinished<'a>(source: &'a Source<'a>, roots: &'a [&'a std::path::Path], budget: &'a Budget) -> Input<'a> {
    Input { source, roots, resolve_path: None, budget, end: None }
}
