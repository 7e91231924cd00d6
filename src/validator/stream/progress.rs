//! The state of a stream between chunks, and the work that it does at the end of each line.

use super::first_look::FirstLook;
use super::{Event, rejection};
use crate::readers::{Boundary, Splitter};
use crate::source::{self, BOM, MAX_INPUT, Position};
use crate::{Report, Request, StopReason, Validator};

/// Confirming an error validates all the text so far again. In total, confirmations may validate twice the text's
/// length plus this many bytes, which keeps the cost linear.
const SPARE_BYTES: usize = 256 << 10;
/// A stream is not rejected early after this much text, because confirming an error would take too long.
const MAX_CONFIRMED_BYTES: usize = 2 << 20;

#[derive(Default)]
pub(crate) struct Progress {
    bytes: Vec<u8>,
    /// How many of `bytes` have been searched for line breaks.
    searched: usize,
    /// Where the unfinished line starts, and how many lines are before it.
    line_start: usize,
    lines: usize,
    splitter: Splitter,
    /// Where the unfinished part starts. `None` before the first boundary.
    part_start: Option<Position>,
    first_look: FirstLook,
    /// The number of the last action for which an event was emitted.
    announced: usize,
    /// The preliminary check has found a possible error, which has not been confirmed yet.
    has_unconfirmed_error: bool,
    confirmed_bytes: usize,
    is_rejected: bool,
    /// The report on the text up to where it was rejected.
    rejection_report: Option<Box<Report>>,
    /// The caller has pushed more chunks after the rejection.
    continued_after_rejection: bool,
}

impl Progress {
    pub(crate) fn new(start: &str) -> Self {
        Self { bytes: start.into(), ..Self::default() }
    }

    pub(crate) fn push(&mut self, chunk: &[u8], validator: &Validator, request: &Request) -> Vec<Event> {
        self.continued_after_rejection = self.is_rejected;
        let room = (MAX_INPUT + 1).saturating_sub(self.bytes.len());
        self.bytes.extend_from_slice(&chunk[..chunk.len().min(room)]);
        let mut events = Vec::new();
        if self.bytes.len() > MAX_INPUT && !self.is_rejected {
            self.reject(Some(source::DecodeError::TooLarge.into()), &mut events);
        }
        while let Some(found) =
            memchr::memchr(b'\n', &self.bytes[self.searched..]).filter(|_| !self.is_rejected)
        {
            self.searched += found + 1;
            self.read_line(validator, request, &mut events);
            (self.line_start, self.lines) = (self.searched, self.lines + 1);
        }
        self.searched = self.bytes.len();
        events
    }

    pub(crate) fn finish(mut self, validator: &Validator, request: Request) -> (Vec<Event>, Report) {
        // Free the preliminary check's copy of the files, because the final validation makes its own copy.
        self.first_look = FirstLook::default();
        let check =
            |(text, _): (std::borrow::Cow<str>, _)| validator.check(Request { text: &text, ..request });
        let (mut report, mut events) =
            (source::decode(&self.bytes).map_or_else(Report::of_unreadable_input, check), Vec::new());
        if !self.is_rejected {
            let actions = (1..).zip(report.plan.iter().flat_map(|plan| &plan.actions)).skip(self.announced);
            events.extend(actions.map(|(number, action)| Event::Action { number, action: action.clone() }));
            self.reject(report.errors().next().cloned(), &mut events);
        }
        let was_stopped = request
            .stop_reason
            .map_or(!self.continued_after_rejection, |reason| reason != StopReason::Finished);
        let faults =
            |report: &Report| report.errors().map(|found| (found.code, found.span)).collect::<Vec<_>>();
        report.before_stop = self
            .rejection_report
            .filter(|rejection_report| was_stopped && faults(rejection_report) != faults(&report));
        (events, report)
    }

    fn read_line(&mut self, validator: &Validator, request: &Request, events: &mut Vec<Event>) {
        let line = &self.bytes[self.line_start..self.searched];
        let line = line
            .strip_prefix(BOM.encode_utf8(&mut [0; 3]).as_bytes())
            .filter(|_| self.lines == 0)
            .unwrap_or(line);
        // If the text may be a document, its format can depend on its end, so nothing is checked before then.
        let Some(line) = str::from_utf8(line).ok().filter(|_| validator.formats.treats_all_as_answers())
        else {
            return;
        };
        let Some(boundary) = self.splitter.read(validator.formats.reader(), source::split_ending(line).0)
        else {
            return;
        };
        let (line, offset) = match boundary {
            Boundary::After => (self.lines + 2, self.searched),
            Boundary::Title | Boundary::Before => (self.lines + 1, self.line_start),
        };
        let here = Position { line, column: 1, offset };
        match (boundary, self.part_start) {
            (Boundary::Title, _) => self.has_unconfirmed_error = self.lines > 0,
            (Boundary::Before, None) => {
                let header = str::from_utf8(&self.bytes[..self.searched]).unwrap_or_default();
                self.first_look.read_header(header, here, validator, request);
                (self.part_start, self.has_unconfirmed_error) = (Some(here), true);
            }
            (_, start) => {
                let start = start.unwrap_or(crate::Span::START.start);
                let text = str::from_utf8(&self.bytes[start.offset..here.offset]).unwrap_or_default();
                let (actions, has_error) = self.first_look.read_part(text, start, validator, request);
                (self.part_start, self.has_unconfirmed_error) =
                    (Some(here), self.has_unconfirmed_error || has_error);
                for action in actions {
                    self.announced += 1;
                    events.push(Event::Action { number: self.announced, action });
                }
            }
        }
        self.confirm(boundary, validator, request, events);
    }

    fn confirm(
        &mut self,
        boundary: Boundary,
        validator: &Validator,
        request: &Request,
        events: &mut Vec<Event>,
    ) {
        let is_affordable =
            self.confirmed_bytes <= self.searched + SPARE_BYTES && self.searched <= MAX_CONFIRMED_BYTES;
        if self.has_unconfirmed_error && is_affordable {
            self.has_unconfirmed_error = false;
            self.confirmed_bytes += self.searched + self.first_look.replay_cost();
            let text = str::from_utf8(&self.bytes[..self.searched]).ok();
            let report = text.and_then(|text| {
                rejection::permanent_errors(validator, Request { text, ..*request }, boundary)
            });
            self.reject(report.as_ref().and_then(|report| report.errors().next().cloned()), events);
            self.rejection_report = report.map(Box::new);
        }
    }

    fn reject(&mut self, fault: Option<crate::Diagnostic>, events: &mut Vec<Event>) {
        self.is_rejected = fault.is_some();
        events.extend(fault.map(|diagnostic| Event::Doomed { diagnostic }));
    }
}
