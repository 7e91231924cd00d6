//! The lines of each paragraph that tidy may change, and the lists next to it.

use super::document::Document;
use super::inline::backticks;
use crate::fences::margin;
use crate::markdown::tree::{Element, Shape};
use crate::source::text::{MARGIN, strip_margin};
use crate::source::{Line, Splice};

/// A line of a paragraph, without the indent and the markers of enclosing lists and quotes.
pub(super) struct ProseLine<'a> {
    pub(super) number: Line,
    pub(super) start: usize,
    pub(super) text: &'a str,
    /// The line starts at the paragraph's margin, and not inside a code span or link from the line above. Only such a
    /// line may become a list item.
    pub(super) is_standalone: bool,
}

pub(super) struct Paragraph<'a> {
    pub(super) at: usize,
    pub(super) lines: Vec<ProseLine<'a>>,
    pub(super) margin: String,
}

pub(super) fn paragraphs<'a>(document: &'a Document) -> impl Iterator<Item = Paragraph<'a>> {
    let source = document.source;
    document.prose(|shape| shape == Shape::Paragraph).map(move |(at, element)| {
        let (lines, first) = (element.lines(source), element.bytes().start);
        let prefix = &source.text[source.start(lines.start)..first];
        let margin = margin(prefix);
        let spans = if lines.len() > 1 { backticks(document, at) } else { Vec::new() };
        let mut spans: Vec<_> = spans
            .into_iter()
            .map(|backticks| backticks.bytes)
            .chain(document.inside(at).iter().map(Element::bytes))
            .collect();
        spans.sort_by_key(|span| span.start);
        let (mut spans, mut spans_end) = (spans.into_iter().peekable(), 0);
        let line = |number| {
            if number == lines.start {
                // A list item's own first line is not turned into another item.
                let is_standalone = prefix.trim_matches(MARGIN).is_empty();
                return ProseLine {
                    number,
                    start: first,
                    text: &source.text[first..source.end(number)],
                    is_standalone,
                };
            }
            let after_margin = strip_margin(source.line(number), &margin);
            let text = after_margin.trim_start_matches([' ', '\t']);
            let start = source.end(number) - text.len();
            while let Some(span) = spans.next_if(|span| span.start < start) {
                spans_end = spans_end.max(span.end);
            }
            let is_at_margin = source.line(number).len() - after_margin.len() == margin.len()
                && after_margin.len() - text.len() < 4;
            ProseLine { number, start, text, is_standalone: is_at_margin && spans_end <= start }
        };
        Paragraph { at, lines: lines.iter().map(line).collect(), margin }
    })
}

pub(super) fn blank_after(document: &Document, paragraph: &Paragraph, line: Line) -> Splice {
    Splice::insert(
        document.source.end(line),
        format!("{}{}", document.source.newline(line), paragraph.margin.trim_end()),
    )
}

/// The list that comes next after the paragraph, in the same container.
pub(super) fn list_after<'a>(document: &'a Document, paragraph: &Paragraph) -> Option<&'a Element> {
    let next = document.elements.get(document.after(paragraph.at))?;
    (matches!(next.shape, Shape::List { .. }) && next.depth == document.elements[paragraph.at].depth)
        .then_some(next)
}

/// The list after the paragraph, if no blank line separates them.
pub(super) fn list_below<'a>(document: &'a Document, paragraph: &Paragraph) -> Option<&'a Element> {
    let end = document.elements[paragraph.at].lines(document.source).end;
    list_after(document, paragraph).filter(|list| list.lines(document.source).start == end)
}

/// The list that comes last before the paragraph, in the same container.
pub(super) fn list_before(document: &Document, paragraph: &Paragraph) -> Option<usize> {
    let depth = document.elements[paragraph.at].depth;
    let at = document.elements[..paragraph.at].iter().rposition(|element| element.depth <= depth)?;
    (matches!(document.elements[at].shape, Shape::List { .. }) && document.elements[at].depth == depth)
        .then_some(at)
}

/// Adds a blank line before a table that directly follows the paragraph. Once the paragraph is a list, the table would
/// otherwise become part of the last item.
pub(super) fn blank_before_table(document: &Document, paragraph: &Paragraph) -> Option<Splice> {
    let (last, next) = (paragraph.lines.last()?.number, document.after(paragraph.at));
    let is_below = document.elements.get(next)?.lines(document.source).start == last + 1;
    let is_table = document.elements[next].shape == Shape::Other && !document.inside(next).is_empty();
    (is_below && is_table).then(|| blank_after(document, paragraph, last))
}
