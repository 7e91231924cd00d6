//! The lines that are structure under some reading: fences, and the format's headings.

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
    /// Whether prose stands between the previous mark and this one.
    pub(super) follows_text: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum MarkKind<'a, H> {
    Fence(Fence<'a>),
    /// A fence behind a list marker. It opens a block but can close none, and its closer is a plain fence.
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
    // Further in, or in a quote, the closer would not be a fence line either.
    let in_item = |fence: &Fence| fence.indent < 4 && !text[..fence.indent].contains(['>', '\t']);
    let item = || Fence::parse_nested(text).filter(in_item).map(MarkKind::ItemFence);
    Fence::parse(text).map(MarkKind::Fence).or_else(item)
}

/// Whether a line says something. Rules and leftover closing tags do not.
pub(super) fn is_text(line: &str) -> bool {
    let is_closing_tag = || Tag::leading(line).is_some_and(|tag| tag.closing && tag.rest.is_empty());
    !(line.trim_start().is_empty() || is_rule(line) || is_closing_tag())
}
