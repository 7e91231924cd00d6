//! An ordinary Markdown document as a flat list of byte ranges: the nodes that tidy and the document machine need.

use std::ops::Range;

use comrak::nodes::{ListType, NodeValue};
use comrak::{Arena, Options};

use super::budget::{Budget, TooComplex};
use super::line::{has_key, is_heading, is_outer_heading};
use super::skeleton::likely_blocks;
use crate::source::{Line, Lines, Source};

const PIECE_SIZE: usize = 16 << 10;
const MAX_ELEMENTS: usize = 3_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Paragraph,
    Heading,
    Cell,
    List {
        ordered: bool,
    },
    Item,
    Quote,
    Fenced {
        closed: bool,
    },
    /// Front matter, indented code, HTML and math.
    Verbatim {
        is_code: bool,
    },
    /// A link, image, tag or formula in a line of prose.
    Inline,
    Other,
}

/// A node. Its descendants follow it, with a greater `depth`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Element {
    pub(crate) shape: Shape,
    pub(crate) depth: u32,
    start: u32,
    end: u32,
}

impl Element {
    pub(crate) fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn lines(&self, source: &Source) -> Lines {
        let last = self.end.saturating_sub(1).max(self.start);
        source.line_at(self.start as usize).through(source.line_at(last as usize))
    }
}

/// The document's elements in source order, with tables, front matter and math as GitHub reads them.
pub(crate) fn elements(source: &Source, budget: &Budget) -> Result<Vec<Element>, TooComplex> {
    let (mut elements, mut first) = (Vec::new(), after_front_matter(source));
    if first > Line::FIRST {
        elements.push(Element {
            shape: Shape::Verbatim { is_code: false },
            depth: 0,
            start: source.start(Line::FIRST) as u32,
            end: source.end(first - 1) as u32,
        });
    }
    let (blocks, mut size) = (likely_blocks(source), PIECE_SIZE);
    while first < source.all().end {
        // To keep each tree small, a piece ends at a heading. If the parse shows that the heading is not top-level, the
        // piece is parsed again at twice the size.
        let is_in_block = |line| {
            blocks
                .get(blocks.partition_point(|cut| cut.lines.end <= line))
                .is_some_and(|cut| cut.lines.contains(line))
        };
        let from = source.line_at(source.text.len().min(source.start(first) + size)) + 1;
        let next = from
            .up_to(source.all().end)
            .iter()
            .find(|&line| is_outer_heading(source.line(line)) && !is_in_block(line));
        let known = elements.len();
        let last = parse_piece(
            source,
            first.up_to(next.map_or(source.all().end, |next| next + 1)),
            budget,
            &mut elements,
        )?;
        let Some(next) = next else { break };
        let is_confirmed = elements
            .get(last)
            .is_some_and(|last| last.shape == Shape::Heading && last.bytes().start == source.start(next));
        elements.truncate(if is_confirmed { last } else { known });
        (first, size) = if is_confirmed {
            (next, PIECE_SIZE)
        } else {
            (first, 2 * (source.start(next) - source.start(first)))
        };
        if elements.len() > MAX_ELEMENTS {
            return Err(TooComplex);
        }
    }
    Ok(elements)
}

/// The first line after any YAML or TOML front matter.
pub(crate) fn after_front_matter(source: &Source) -> Line {
    let opener = source.line(Line::FIRST).trim_end();
    let closes = |line: &str| line == opener || (opener == "---" && line == "...");
    if !matches!(opener, "---" | "+++") {
        return Line::FIRST;
    }
    match source.all().after_first().iter().find(|&line| closes(source.line(line).trim_end())) {
        Some(closer) if !looks_like_markdown(source, Line::FIRST.through(closer).inner()) => closer + 1,
        _ => Line::FIRST,
    }
}

/// Whether the lines between two rules are Markdown rather than front matter. They are Markdown if they start with
/// prose, or with a heading that has a blank line under it.
fn looks_like_markdown(source: &Source, lines: Lines) -> bool {
    let is_comment = |&line: &Line| source.line(line).starts_with('#');
    let is_setting = |text: &str| has_key(text) || text.starts_with(['[', '{', '$', '@']);
    let mut comments = source.non_blank(lines).take_while(is_comment);
    let first = source.non_blank(lines).find(|line| !is_comment(line));
    let has_title = comments.any(|line| is_heading(source.line(line)) && source.is_blank(line + 1));
    // Front matter may start with `# comment` and a blank line too. But then it has only keys, lists and comments.
    let mut outer =
        source.non_blank(lines).map(|line| source.line(line)).filter(|text| !text.starts_with([' ', '\t']));
    let is_markup =
        |text: &str| text.starts_with("## ") || text.starts_with("###") || text.starts_with("- [");
    first.is_some_and(|line| !is_setting(source.line(line)))
        || (has_title
            && outer.any(|text| is_markup(text) || !(is_setting(text) || text.starts_with(['#', '-']))))
}

/// Adds the elements of `lines`, and returns the index of the last top-level one.
fn parse_piece(
    source: &Source,
    lines: Lines,
    budget: &Budget,
    elements: &mut Vec<Element>,
) -> Result<usize, TooComplex> {
    let mut options = Options::default();
    options.extension.table = true;
    options.extension.math_dollars = true;
    options.parse.leave_link_reference_definitions = true;
    let arena = Arena::new();
    let root = budget.parse(&arena, source.lines(lines), &options)?;
    let offset = |line: usize, column: usize| {
        let line = (lines.start + line.saturating_sub(1)).min(lines.last());
        source.text.floor_char_boundary(source.end(line).min(source.start(line) + column)) as u32
    };
    // Quotes nest without limit, so this walk must not recurse.
    let (mut last, mut pending) = (elements.len(), Vec::from_iter(root.first_child().map(|node| (node, 0))));
    while let Some((node, depth)) = pending.pop() {
        pending.extend(node.next_sibling().map(|sibling| (sibling, depth)));
        pending.extend(node.first_child().map(|child| (child, depth + 1)));
        let data = node.data();
        let (from, to) = (data.sourcepos.start, data.sourcepos.end);
        if let Some(shape) = shape(&data.value) {
            last = if depth == 0 { elements.len() } else { last };
            let start = offset(from.line, from.column.saturating_sub(1));
            elements.push(Element { shape, depth, start, end: offset(to.line, to.column).max(start) });
        }
    }
    Ok(last)
}

fn shape(value: &NodeValue) -> Option<Shape> {
    Some(match value {
        NodeValue::Paragraph => Shape::Paragraph,
        NodeValue::Heading(_) => Shape::Heading,
        NodeValue::TableCell => Shape::Cell,
        NodeValue::List(list) => Shape::List { ordered: list.list_type == ListType::Ordered },
        NodeValue::CodeBlock(code) if code.fenced => Shape::Fenced { closed: code.closed },
        NodeValue::CodeBlock(_) | NodeValue::MathBlock(_) => Shape::Verbatim { is_code: true },
        NodeValue::HtmlBlock(_) => Shape::Verbatim { is_code: false },
        NodeValue::Item(_) => Shape::Item,
        NodeValue::BlockQuote => Shape::Quote,
        NodeValue::Link(_) | NodeValue::Image(_) | NodeValue::HtmlInline(_) | NodeValue::Math(_) => {
            Shape::Inline
        }
        other if other.block() => Shape::Other,
        _ => return None,
    })
}
