//! Marks are the lines that may be structure, depending on where the blocks end: fences, and the format's headings.

use super::grammar::{FoundHeading, Grammar, Rank};
use crate::markdown::fence::Fence;
use crate::markdown::line::{Tag, is_rule};
use crate::source::index::index_type;
use crate::source::{Line, Lines, Source};

/// Bounds the search's memory.
const MAX_MARKS: usize = 600_000;

#[derive(Debug, Clone, Copy)]
pub(super) struct Mark<'a, H> {
    pub(super) line: Line,
    pub(super) kind: MarkKind<'a, H>,
    /// Whether there is prose between the previous mark and this one.
    pub(super) follows_text: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum MarkKind<'a, H> {
    Fence(Fence<'a>),
    /// A fence after a list marker. It can open a block but cannot close one. Its closer is an ordinary `Fence`.
    ItemFence(Fence<'a>),
    Heading(H, Rank),
    End,
}

index_type!(pub(super) MarkId for <'a, H> [Mark<'a, H>]);

impl MarkId {
    pub(super) fn next(self) -> Self {
        Self::new(self.index() + 1)
    }

    /// The marks after this one and before `end`.
    pub(super) fn until(self, end: Self) -> impl Iterator<Item = Self> + Clone {
        (self.index() + 1..end.index()).map(Self::new)
    }
}

impl<'a, H> Mark<'a, H> {
    pub(super) fn fence(&self) -> Option<Fence<'a>> {
        match self.kind {
            MarkKind::Fence(fence) | MarkKind::ItemFence(fence) => Some(fence),
            MarkKind::Heading(..) | MarkKind::End => None,
        }
    }
}

/// The marks among `lines`, then an end mark. `None` if there are too many.
pub(super) fn scan<'a, G: Grammar>(
    source: &Source<'a>,
    grammar: &G,
    lines: Lines,
) -> Option<Vec<Mark<'a, G::Heading>>> {
    let (mut marks, mut follows_text, mut line) = (Vec::new(), false, lines.start);
    while line < lines.end {
        let text = source.line(line);
        let heading = || {
            let FoundHeading { heading, rank, end } = grammar.heading(line)?;
            Some((MarkKind::Heading(heading, rank), end))
        };
        match fence(text).map(|kind| (kind, line + 1)).or_else(heading) {
            Some(_) if marks.len() == MAX_MARKS => return None,
            Some((kind, end)) => {
                marks.push(Mark { line, kind, follows_text });
                (line, follows_text) = (end, false);
            }
            None => (line, follows_text) = (line + 1, follows_text || is_text(text)),
        }
    }
    marks.push(Mark { line: lines.end, kind: MarkKind::End, follows_text });
    Some(marks)
}

fn fence<H>(text: &str) -> Option<MarkKind<'_, H>> {
    // If the fence is indented further, or is in a quote, its closer is not a mark, so the fence must not be one
    // either.
    let in_item = |fence: &Fence| fence.indent < 4 && !text[..fence.indent].contains(['>', '\t']);
    let item = || Fence::parse_nested(text).filter(in_item).map(MarkKind::ItemFence);
    Fence::parse(text).map(MarkKind::Fence).or_else(item)
}

/// Whether a line has content. Blank lines, rules and leftover closing tags have none.
pub(super) fn is_text(line: &str) -> bool {
    let is_closing_tag = || Tag::leading(line).is_some_and(|tag| tag.closing && tag.rest.is_empty());
    !(line.trim_start().is_empty() || is_rule(line) || is_closing_tag())
}
