//! Finds the lines that a format's own line-based tool would interpret differently from rendered Markdown.

use super::rows::{Prose, Row};
use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::markdown::fence::Fence;
use crate::schema::documents::{Pattern, Shape};
use crate::source::text::{indent, quote};
use crate::source::{Line, Source, Splice};

/// Simulates a line-based tool. The tool recognises a fence at any indent, and knows nothing of lists, quotes or
/// comments.
pub(super) struct Tool<'a> {
    source: &'a Source<'a>,
    acts_on: &'a Pattern,
    /// The line, character and length of the fence that opened the current block.
    open: Option<(Line, u8, usize)>,
}

impl<'a> Tool<'a> {
    pub(super) fn new(source: &'a Source<'a>, acts_on: &'a Pattern) -> Self {
        Self { source, acts_on, open: None }
    }

    /// Reads the next line, and reports it if the tool and Markdown interpret it differently.
    pub(super) fn compare(&mut self, line: Line, row: Row) -> Option<Diagnostic> {
        let (source, text) = (self.source, self.source.line(line));
        let fence_above = self.track_fence(line, text);
        if !text.contains('#') || !(self.acts_on.is_match(text) || self.acts_on.is_match(text.trim_start())) {
            return None;
        }
        let fault = |rule, wrong: &str, help: &str| {
            let fault =
                Diagnostic::new(rule, source.line_span(line), format!("{} {wrong}", quote(text))).help(help);
            Diagnostic { severity: Severity::Error, ..fault }
        };
        let tool_acts_on_it = fence_above.is_none() && self.acts_on.is_match(text);
        let is_meant_as_heading = text.trim_start().starts_with('#');
        match row {
            Row::Raw if tool_acts_on_it => Some(fault(
                Rule::HiddenContent,
                "is inside a comment or HTML, but the format's own tool would act on it",
                "remove it, or take it out of the comment; to only show it, put it in a fenced block",
            )),
            Row::Code if tool_acts_on_it => Some(fault(
                Rule::HiddenContent,
                "renders as code, but the format's own tool would act on it",
                "put it in a fenced block whose two fences start at the left margin",
            )),
            Row::Prose(_) if fence_above.is_some() => {
                let fault = fault(
                    Rule::HiddenContent,
                    "would be dropped by the format's own tool, which treats it as part of a code block",
                    "close that block, with both of its fences on lines of their own",
                );
                fence_above
                    .map(|opener| fault.related(source.line_span(opener), "opens a block for that tool"))
            }
            Row::Prose(Prose { shape, .. }) if !tool_acts_on_it && is_meant_as_heading => {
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
                    "does not render as a heading, but the format's own tool would treat it as one",
                    "write one space after the # marks",
                ))
            }
            _ => None,
        }
    }

    /// Updates the open fence with this line. Returns the opening line of the block that was open before this line.
    fn track_fence(&mut self, line: Line, text: &str) -> Option<Line> {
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
