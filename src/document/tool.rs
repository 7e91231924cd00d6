//! Where a format's own tool, which reads lines, would see something else than a reader does.

use super::rows::{Prose, Row};
use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::markdown::fence::Fence;
use crate::schema::documents::{Pattern, Shape};
use crate::source::text::{indent, quote};
use crate::source::{Line, Source, Splice};

/// Follows a document as such a tool does: a fence at any indent counts, and no list, quote or comment does.
pub(super) struct Tool<'a> {
    source: &'a Source<'a>,
    acts_on: &'a Pattern,
    open: Option<(Line, u8, usize)>,
}

impl<'a> Tool<'a> {
    pub(super) fn new(source: &'a Source<'a>, acts_on: &'a Pattern) -> Self {
        Self { source, acts_on, open: None }
    }

    /// Reads the next line, and reports it if the tool and a reader differ on it.
    pub(super) fn compare(&mut self, line: Line, row: Row) -> Option<Diagnostic> {
        let (source, text) = (self.source, self.source.line(line));
        let fence_above = self.pass_fence(line, text);
        if !text.contains('#') || !(self.acts_on.is_match(text) || self.acts_on.is_match(text.trim_start())) {
            return None;
        }
        let fault = |rule, wrong: &str, help: &str| {
            let fault =
                Diagnostic::new(rule, source.line_span(line), format!("{} {wrong}", quote(text))).help(help);
            Diagnostic { severity: Severity::Error, ..fault }
        };
        let is_read = fence_above.is_none() && self.acts_on.is_match(text);
        let is_meant_as_heading = text.trim_start().starts_with('#');
        match row {
            Row::Raw if is_read => Some(fault(
                Rule::HiddenContent,
                "is inside a comment or HTML, but the format's own tool would act on it",
                "remove it, or take it out of the comment; to only show it, put it in a fenced block",
            )),
            Row::Code if is_read => Some(fault(
                Rule::HiddenContent,
                "is code to a reader, but the format's own tool would act on it",
                "put it in a fenced block whose two fences start at the left margin",
            )),
            Row::Prose(_) if fence_above.is_some() => {
                let fault = fault(
                    Rule::HiddenContent,
                    "would be dropped by the format's own tool, which takes it for part of a block",
                    "close that block, with both of its fences on lines of their own",
                );
                fence_above
                    .map(|opener| fault.related(source.line_span(opener), "opens a block for that tool"))
            }
            Row::Prose(Prose { shape, .. }) if !is_read && is_meant_as_heading => {
                let fault = fault(
                    Rule::MalformedHeading,
                    "is indented, so the format's own tool would drop it",
                    "start it at the left margin",
                );
                let edit = Splice::delete(source.start(line)..source.start(line) + indent(text));
                Some(match shape {
                    Some(Shape::Heading) => fault.safe_fix(
                        "Markdown reads it as the same heading without the indent",
                        source,
                        [edit],
                    ),
                    _ => fault,
                })
            }
            Row::Prose(Prose { shape, .. }) if is_meant_as_heading && shape != Some(Shape::Heading) => {
                Some(fault(
                    Rule::MalformedHeading,
                    "is no heading to a reader, but the format's own tool would take it for one",
                    "write one space after the # marks",
                ))
            }
            _ => None,
        }
    }

    /// The line that opened the block which the tool takes this line to be in.
    fn pass_fence(&mut self, line: Line, text: &str) -> Option<Line> {
        let (text, before) = (text.trim(), self.open.map(|(opener, ..)| opener));
        let mark = text.bytes().next().filter(|mark| matches!(mark, b'`' | b'~'));
        let run = mark.map(|mark| (mark, text.bytes().take_while(|&byte| byte == mark).count()));
        match (self.open, run.filter(|&(_, length)| length >= Fence::SHORTEST)) {
            (None, Some((mark, length))) => self.open = Some((line, mark, length)),
            (Some((_, open, least)), Some((mark, length)))
                if mark == open && length >= least && length == text.len() =>
            {
                self.open = None
            }
            _ => {}
        }
        before
    }
}
