//! What a stream holds between two chunks, and how it finds the place where an action ends.

use super::action::Actions;
use super::{Event, doom};
use crate::markdown::fence::{Fence, Tracker};
use crate::source::{self, BOM, MAX_INPUT, Position};
use crate::{Report, Request, Span, StopReason, Validator};

/// The bytes that may be judged to confirm faults, beyond twice the text. This keeps the whole cost linear.
const SPARE_BYTES: usize = 256 << 10;
/// Past this much text a doom waits for the end, which keeps a stream within the time limit.
const MAX_CONFIRMED_BYTES: usize = 2 << 20;

#[derive(Default)]
pub(crate) struct Progress {
    bytes: Vec<u8>,
    /// How many of them have been searched for line breaks.
    searched: usize,
    /// Where the unfinished line starts, and how many lines are before it.
    line_start: usize,
    lines: usize,
    blocks: Tracker,
    has_title: bool,
    /// The heading of the unfinished action.
    heading: Option<Position>,
    actions: Actions,
    /// The number of the last action that was announced.
    announced: usize,
    /// A fault has been seen, and is not confirmed yet.
    is_suspect: bool,
    judged_bytes: usize,
    is_doomed: bool,
    /// The report on the text up to where it was doomed.
    at_doom: Option<Box<Report>>,
    /// The caller has read on after the doom.
    has_gone_on: bool,
}

impl Progress {
    pub(crate) fn new(start: &str) -> Self {
        Self { bytes: start.into(), ..Self::default() }
    }

    pub(crate) fn push(&mut self, chunk: &[u8], validator: &Validator, request: &Request) -> Vec<Event> {
        self.has_gone_on = self.is_doomed;
        let room = (MAX_INPUT + 1).saturating_sub(self.bytes.len());
        self.bytes.extend_from_slice(&chunk[..chunk.len().min(room)]);
        let mut events = Vec::new();
        if self.bytes.len() > MAX_INPUT && !self.is_doomed {
            self.doom(Some(source::DecodeError::TooLarge.into()), &mut events);
        }
        while let Some(found) =
            memchr::memchr(b'\n', &self.bytes[self.searched..]).filter(|_| !self.is_doomed)
        {
            self.searched += found + 1;
            self.read_line(validator, request, &mut events);
            (self.line_start, self.lines) = (self.searched, self.lines + 1);
        }
        self.searched = self.bytes.len();
        events
    }

    pub(crate) fn finish(mut self, validator: &Validator, request: Request) -> (Vec<Event>, Report) {
        // Its copy of the files would stay in memory beside that of the last judgement.
        self.actions = Actions::default();
        let judge =
            |(text, _): (std::borrow::Cow<str>, _)| validator.judge(Request { text: &text, ..request });
        let (mut report, mut events) =
            (source::decode(&self.bytes).map_or_else(Report::refusal, judge), Vec::new());
        if !self.is_doomed {
            let actions = (1..).zip(report.plan.iter().flat_map(|plan| &plan.actions)).skip(self.announced);
            events.extend(actions.map(|(number, action)| Event::Action { number, action: action.clone() }));
            self.doom(report.errors().next().cloned(), &mut events);
        }
        let was_stopped =
            request.stop_reason.map_or(!self.has_gone_on, |reason| reason != StopReason::Finished);
        let faults =
            |report: &Report| report.errors().map(|found| (found.code, found.span)).collect::<Vec<_>>();
        report.before_stop = self.at_doom.filter(|at_doom| was_stopped && faults(at_doom) != faults(&report));
        (events, report)
    }

    fn read_line(&mut self, validator: &Validator, request: &Request, events: &mut Vec<Event>) {
        let line = &self.bytes[self.line_start..self.searched];
        let line = line
            .strip_prefix(BOM.encode_utf8(&mut [0; 3]).as_bytes())
            .filter(|_| self.lines == 0)
            .unwrap_or(line);
        let may_matter = matches!(line.trim_ascii_start().first(), Some(b'#' | b'`' | b'~'));
        let Some(line) = may_matter.then(|| str::from_utf8(line.trim_ascii_end()).ok()).flatten() else {
            return;
        };
        // Which format a text is in may depend on its end.
        if self.blocks.read(Fence::parse(line)) || !validator.formats.takes_all() {
            return;
        }
        if line.starts_with("# ") && !self.has_title {
            (self.has_title, self.is_suspect) = (true, self.lines > 0);
            self.confirm(validator, request, events);
        } else if line.starts_with("### `") && line.ends_with('`') {
            self.end_action(validator, request, events);
        }
    }

    /// At an action's heading, looks at what came before it.
    fn end_action(&mut self, validator: &Validator, request: &Request, events: &mut Vec<Event>) {
        let here = Position { line: self.lines + 1, column: 1, offset: self.line_start };
        match self.heading.replace(here) {
            Some(start) => {
                let text = str::from_utf8(&self.bytes[start.offset..here.offset]).unwrap_or_default();
                let (actions, has_fault) = self.actions.read(text, start, validator, request);
                self.is_suspect |= has_fault;
                for action in actions {
                    self.announced += 1;
                    events.push(Event::Action { number: self.announced, action });
                }
            }
            None => {
                let header = str::from_utf8(&self.bytes[..self.searched]).unwrap_or_default();
                self.actions.start(header, Span { start: here, end: here }, validator, request);
                self.is_suspect = true;
            }
        }
        self.confirm(validator, request, events);
    }

    fn confirm(&mut self, validator: &Validator, request: &Request, events: &mut Vec<Event>) {
        let is_affordable =
            self.judged_bytes <= self.searched + SPARE_BYTES && self.searched <= MAX_CONFIRMED_BYTES;
        if self.is_suspect && is_affordable {
            self.is_suspect = false;
            self.judged_bytes += self.searched + self.actions.replay_cost();
            let text = str::from_utf8(&self.bytes[..self.searched]).ok();
            let report = text.and_then(|text| doom::lasting_errors(validator, Request { text, ..*request }));
            self.doom(report.as_ref().and_then(|report| report.errors().next().cloned()), events);
            self.at_doom = report.map(Box::new);
        }
    }

    fn doom(&mut self, fault: Option<crate::Diagnostic>, events: &mut Vec<Event>) {
        self.is_doomed = fault.is_some();
        events.extend(fault.map(|diagnostic| Event::Doomed { diagnostic }));
    }
}
