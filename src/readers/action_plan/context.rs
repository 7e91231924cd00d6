//! A plan's text together with its format, and the helpers that need both.

use crate::markdown::fence::Fence;
use crate::markdown::line::split_hashes;
use crate::markdown::{Kind, Node};
use crate::schema::{Definitions, Heading, PlanFormat, Transitions};
use crate::source::text::MARGIN;
use crate::source::{Line, Lines, Source, Splice};

#[derive(Debug, Clone, Copy)]
pub(in crate::readers) struct Context<'a> {
    pub(in crate::readers) source: &'a Source<'a>,
    pub(in crate::readers) format: &'a PlanFormat,
}

impl<'a> Context<'a> {
    pub(super) fn definitions(&self) -> &'a Definitions {
        &self.format.definitions
    }

    pub(super) fn transitions(&self) -> &'a Transitions {
        &self.format.transitions
    }

    pub(super) fn heading(&self, line: Line) -> Option<Heading<'a>> {
        self.definitions().heading(self.source, line)
    }

    pub(super) fn node_heading(&self, node: &Node) -> Option<Heading<'a>> {
        let is_line = node.kind == Kind::Heading || (node.kind == Kind::Paragraph && node.lines.len() == 1);
        if is_line { self.heading(node.lines.start) } else { None }
    }

    pub(super) fn first_line(&self, node: &Node) -> &'a str {
        self.source.line(node.lines.start)
    }

    /// Whether a line is only prose: no fence, no field and nothing like an action.
    pub(super) fn is_remark(&self, line: Line) -> bool {
        let text = self.source.line(line).trim_start_matches(MARGIN);
        let is_structure =
            split_hashes(text).0 >= 3 || self.heading(line).is_some() || self.definitions().is_field(text);
        // A line of only `#`, backticks or tildes is the start of a heading or a fence that was cut off.
        let is_only_marks = !text.is_empty() && text.trim_end().trim_matches(['#', '`', '~']).is_empty();
        !(is_structure || is_only_marks || text.starts_with("```")) && Fence::parse_nested(text).is_none()
    }

    /// Whether the text from `line` on may be code in an inner block that was cut off. Such code starts directly under
    /// the fence above `line`, and does not end as a sentence does.
    pub(super) fn may_be_cut_off_code(&self, line: Line) -> bool {
        let last = self.source.text.trim_end().chars().next_back();
        !self.source.is_blank(line) && last.is_some_and(|last| last.is_ascii() && !".!?>".contains(last))
    }

    /// The edit that deletes `lines`. If a blank line precedes them, the edit also deletes the blank lines after them.
    pub(super) fn deletion(&self, lines: Lines) -> Splice {
        let source = self.source;
        let has_gap_before = source.above(lines.start).trim().is_empty();
        let after_gap =
            source.non_blank(lines.end.up_to(source.all().end)).next().unwrap_or(source.all().end);
        Splice::delete(source.bytes(lines.start.up_to(if has_gap_before { after_gap } else { lines.end })))
    }
}
