//! The lines that can be structure under some reading: fences and the grammar's headings.

use std::ops::Range;

use crate::markdown::fence::Fence;
use crate::markdown::line::{Tag, is_rule};
use crate::plan::parser::Context;
use crate::plan::parser::landmark::Landmark;

/// Bounds the search's memory.
const MAX_MARKS: usize = 600_000;

#[derive(Debug, Clone, Copy)]
pub(super) struct Mark<'a> {
    pub(super) line: usize,
    pub(super) kind: MarkKind<'a>,
    /// What lies between the previous mark and this one.
    pub(super) gap: Gap,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum MarkKind<'a> {
    Fence(Fence<'a>),
    /// A fence that opens a block behind a list marker. Its closer looks like any other fence line.
    ItemFence(Fence<'a>),
    Heading(Landmark),
    End,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Blank,
    /// Rules and lone tags.
    Litter,
    Text,
}

/// The marks among `lines`, then an end mark. `None` if there are too many.
pub(super) fn scan<'a>(cx: Context<'a>, lines: Range<usize>) -> Option<Vec<Mark<'a>>> {
    let (mut marks, mut gap) = (Vec::new(), Gap::None);
    for line in lines.clone() {
        let text = cx.source.line(line);
        if let Some(kind) = classify(cx, line, text) {
            marks.push(Mark { line, kind, gap: std::mem::replace(&mut gap, Gap::None) });
            if marks.len() > MAX_MARKS {
                return None;
            }
        } else if gap < Gap::Text {
            gap = gap.max(weigh(text));
        }
    }
    marks.push(Mark { line: lines.end, kind: MarkKind::End, gap });
    Some(marks)
}

fn classify<'a>(cx: Context<'a>, line: usize, text: &'a str) -> Option<MarkKind<'a>> {
    let first = text.trim_start_matches(' ').bytes().next()?;
    if let Some(fence) = Fence::parse(text) {
        Some(MarkKind::Fence(fence))
    } else if let Some(fence) = Fence::parse_nested(text).filter(|fence| fence.indent < 4 && first != b'>') {
        Some(MarkKind::ItemFence(fence)).filter(|_| first != b'\t')
    } else {
        let may_be_heading =
            first == b'#' || (text.len() < 40 && (first.is_ascii_uppercase() || b"*_`".contains(&first)));
        let mark = may_be_heading.then(|| cx.landmark(line))??;
        (mark.firm || mark.level > 1).then_some(MarkKind::Heading(mark))
    }
}

pub(super) fn weigh(text: &str) -> Gap {
    if text.trim_start().is_empty() {
        Gap::Blank
    } else if is_rule(text) || Tag::leading(text).is_some_and(|tag| tag.closing && tag.rest.is_empty()) {
        Gap::Litter
    } else {
        Gap::Text
    }
}
