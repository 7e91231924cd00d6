//! Fixes to the lines of one paragraph, which Markdown would run together.

use std::ops::Range;

use unicode_properties::UnicodeEmoji;

use super::document::Document;
use super::inline::ticks;
use super::options::{Fix, Options};
use crate::fences::margin;
use crate::markdown::line::strip_bullet;
use crate::markdown::tree::{Element, Shape};
use crate::source::text::{MARGIN, strip_margin};
use crate::source::{Line, Splice};

/// A line of a paragraph, behind its containers' marks.
struct ProseLine<'a> {
    number: Line,
    start: usize,
    text: &'a str,
    /// It stands at the paragraph's margin, and continues no span or link of the line above.
    is_free: bool,
}

struct Paragraph<'a> {
    at: usize,
    lines: Vec<ProseLine<'a>>,
    margin: String,
}

fn paragraphs<'a>(document: &'a Document) -> impl Iterator<Item = Paragraph<'a>> {
    let source = document.source;
    document.prose(|shape| shape == Shape::Paragraph).map(move |(at, element)| {
        let (lines, first) = (element.lines(source), element.bytes().start);
        let prefix = &source.text[source.start(lines.start)..first];
        let margin = margin(prefix);
        let spans = if lines.len() > 1 { ticks(document, at) } else { Vec::new() };
        let mut spans: Vec<_> = spans
            .into_iter()
            .map(|ticks| ticks.bytes)
            .chain(document.inside(at).iter().map(Element::bytes))
            .collect();
        spans.sort_by_key(|span| span.start);
        let (mut spans, mut reach) = (spans.into_iter().peekable(), 0);
        let line = |number| {
            if number == lines.start {
                // A list item's own first line is not turned into another item.
                let is_free = prefix.trim_matches(MARGIN).is_empty();
                return ProseLine {
                    number,
                    start: first,
                    text: &source.text[first..source.end(number)],
                    is_free,
                };
            }
            let behind = strip_margin(source.line(number), &margin);
            let text = behind.trim_start_matches([' ', '\t']);
            let start = source.end(number) - text.len();
            while let Some(span) = spans.next_if(|span| span.start < start) {
                reach = reach.max(span.end);
            }
            let is_at_margin =
                source.line(number).len() - behind.len() == margin.len() && behind.len() - text.len() < 4;
            ProseLine { number, start, text, is_free: is_at_margin && reach <= start }
        };
        Paragraph { at, lines: lines.iter().map(line).collect(), margin }
    })
}

/// The runs of two or more lines of one kind, as ranges of `paragraph.lines`.
fn runs(paragraph: &Paragraph, kind: impl Fn(&str) -> Option<u8>) -> Vec<Range<usize>> {
    let kinds: Vec<_> = paragraph.lines.iter().map(|line| kind(line.text).filter(|_| line.is_free)).collect();
    let (mut runs, mut start) = (Vec::new(), 0);
    for same in kinds.chunk_by(|a, b| a == b) {
        let run = start..start + same.len();
        // With hard breaks the lines already render apart.
        let is_broken = paragraph.lines[start..run.end - 1]
            .iter()
            .all(|line| ["  ", "\\", "<br>", "<br/>", "<br />"].iter().any(|end| line.text.ends_with(end)));
        let goes_on =
            paragraph.lines.get(run.end).is_some_and(|next| next.text.starts_with(char::is_lowercase));
        if same[0].is_some()
            && !is_broken
            && !(goes_on && start > 0 && !paragraph.lines[start - 1].text.ends_with(':'))
        {
            runs.push(run.clone());
        }
        start = run.end;
    }
    runs
}

/// Makes items of a run of lines, and sets a sentence after them apart, as it would join the last item.
/// `is_continued` says that another run follows at once.
fn itemize(
    document: &Document,
    paragraph: &Paragraph,
    run: Range<usize>,
    is_continued: bool,
    edits: &mut Vec<Splice>,
) {
    edits.extend(paragraph.lines[run.clone()].iter().map(|line| Splice::insert(line.start, "- ")));
    let starts_anew =
        |next: &&ProseLine| next.is_free && !next.text.starts_with(char::is_lowercase) && !is_continued;
    if paragraph.lines.get(run.end).filter(starts_anew).is_some() {
        edits.push(blank_after(document, paragraph, paragraph.lines[run.end - 1].number));
    }
}

fn blank_after(document: &Document, paragraph: &Paragraph, line: Line) -> Splice {
    Splice::insert(
        document.source.end(line),
        format!("{}{}", document.source.newline(line), paragraph.margin.trim_end()),
    )
}

/// The list that comes next after the paragraph, in the same container.
fn list_after<'a>(document: &'a Document, paragraph: &Paragraph) -> Option<&'a Element> {
    let next = document.elements.get(document.after(paragraph.at))?;
    (matches!(next.shape, Shape::List { .. }) && next.depth == document.elements[paragraph.at].depth)
        .then_some(next)
}

/// That list, if no blank line comes between.
fn list_below<'a>(document: &'a Document, paragraph: &Paragraph) -> Option<&'a Element> {
    let end = document.elements[paragraph.at].lines(document.source).end;
    list_after(document, paragraph).filter(|list| list.lines(document.source).start == end)
}

/// The edits that put a list under the item above it. `None` if that would move a protected line.
fn indent(document: &Document, paragraph: &Paragraph, list: &Element) -> Option<Vec<Splice>> {
    let (source, lines) = (document.source, list.lines(document.source));
    let start = |line| source.end(line) - strip_margin(source.line(line), &paragraph.margin).len();
    let has_tab = lines
        .iter()
        .any(|line| source.text[start(line)..source.end(line)].trim_start_matches(' ').starts_with('\t'));
    let is_indented = list.bytes().start >= start(lines.start) + 2;
    let filled = lines
        .iter()
        .filter(|&line| !is_indented && !source.text[start(line)..source.end(line)].trim().is_empty());
    (!document.touches_block(lines) && !has_tab)
        .then(|| filled.map(|line| Splice::insert(start(line), "  ")).collect())
}

/// The text after `**Label:**` or `**Label**:`.
fn after_label(text: &str) -> Option<&str> {
    let (label, rest) = text.strip_prefix("**")?.split_once("**")?;
    let value = if label.ends_with(':') { rest } else { rest.strip_prefix(':')? };
    (label.len() > 1 && !label.starts_with(' ')).then(|| value.trim())
}

fn metadata_runs(paragraph: &Paragraph) -> Vec<Range<usize>> {
    runs(paragraph, |text| after_label(text).map(|_| 0))
}

pub(super) fn metadata_blocks(document: &Document) -> Vec<Splice> {
    let mut edits = Vec::new();
    for paragraph in paragraphs(document).filter(|paragraph| paragraph.lines.len() > 1) {
        for run in metadata_runs(&paragraph) {
            let list = list_below(document, &paragraph).filter(|_| run.end == paragraph.lines.len());
            if let Some(indents) = list.map_or(Some(Vec::new()), |list| indent(document, &paragraph, list)) {
                itemize(document, &paragraph, run, false, &mut edits);
                edits.extend(indents);
            }
        }
    }
    edits
}

pub(super) fn warning_lines(document: &Document) -> Vec<Splice> {
    let mut edits = Vec::new();
    for paragraph in paragraphs(document).filter(|paragraph| paragraph.lines.len() > 1) {
        let mut runs = runs(&paragraph, warning_kind).into_iter().peekable();
        while let Some(run) = runs.next() {
            let is_continued = runs.peek().is_some_and(|next| next.start == run.end);
            itemize(document, &paragraph, run, is_continued, &mut edits);
        }
    }
    edits
}

fn warning_kind(text: &str) -> Option<u8> {
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c))
    };
    let is_capitals = |name: &str| name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
    let first = text.chars().next()?;
    if first > '\u{2122}' && (first.is_emoji_char() || matches!(first, '✓' | '✗' | '✘' | '☐' | '☒'))
    {
        Some(0)
    } else if let Some((tag, rest)) = text.strip_prefix('[').and_then(|text| text.split_once(']')) {
        (is_name(tag) && (is_capitals(tag) || !tag.contains(' ')) && rest.starts_with(' ')).then_some(1)
    } else {
        let (word, _) = text.split_once(": ")?;
        (is_name(word) && is_capitals(word) && !word.contains(' ')).then_some(2)
    }
}

pub(super) fn nested_lists(document: &Document) -> Vec<Splice> {
    let mut edits = Vec::new();
    // The items so far, and the index that the next paragraph must have to go on with them.
    let (mut items, mut next) = (Vec::<usize>::new(), 0);
    let mut flush = |items: &mut Vec<usize>| {
        let is_list = items.len() > 1;
        edits.extend(
            items
                .drain(..)
                .zip(1..)
                .filter(|_| is_list)
                .map(|(at, number)| Splice::replace(at..at + 1, number.to_string())),
        );
    };
    for paragraph in paragraphs(document) {
        // The paragraphs of a list under an item are no part of the lettered list, and do not end it.
        if paragraph.at < next {
            continue;
        }
        for (nth, line) in paragraph.lines.iter().enumerate() {
            let letter = match line.text.as_bytes() {
                [letter @ b'a'..=b'z', b'.' | b')', b' ', ..] if line.is_free => {
                    Some(usize::from(letter - b'a'))
                }
                _ => None,
            };
            if letter.is_some_and(|letter| letter != items.len())
                || (nth == 0 && (letter.is_none() || paragraph.at != next))
            {
                flush(&mut items);
            }
            items.extend((letter == Some(items.len())).then_some(line.start));
        }
        let bullets = list_below(document, &paragraph)
            .filter(|list| !items.is_empty() && list.shape == Shape::List { ordered: false });
        let is_indented = |list: &&Element| {
            list.bytes().start
                >= document.source.start(list.lines(document.source).start) + paragraph.margin.len() + 3
        };
        next = document.after(paragraph.at);
        next = bullets.filter(is_indented).map_or(next, |_| document.after(next));
    }
    flush(&mut items);
    edits
}

pub(super) fn numbered_list_spacing(document: &Document, options: &Options) -> Vec<Splice> {
    // In a list item, a blank line would loosen the list around it.
    let is_outside_lists = |paragraph: &Paragraph| {
        document.elements[paragraph.at].depth as usize <= paragraph.margin.matches('>').count()
    };
    let blank = |paragraph: Paragraph| {
        if let Some(above) = above_swallowed_list(&paragraph) {
            return Some(blank_after(document, &paragraph, above));
        }
        let list = list_below(document, &paragraph)?;
        let is_taken = (options.is_on(Fix::LabelLists) && is_lone_label(&paragraph))
            || (options.is_on(Fix::MetadataBlocks)
                && metadata_runs(&paragraph).last().is_some_and(|run| run.end == paragraph.lines.len()));
        let last = paragraph.lines.last().filter(|last| strip_bullet(last.text).is_none())?;
        (list.shape == Shape::List { ordered: true } && !is_taken)
            .then(|| blank_after(document, &paragraph, last.number))
    };
    paragraphs(document).filter(is_outside_lists).filter_map(blank).collect()
}

/// The line above a list that Markdown reads as more of the paragraph, as it does not start from 1.
fn above_swallowed_list(paragraph: &Paragraph) -> Option<Line> {
    let mut items = paragraph.lines.iter().enumerate().filter_map(|(nth, line)| {
        strip_bullet(line.text).filter(|rest| line.is_free && !rest.is_empty())?;
        Some((nth, line.text.split(['.', ')']).next()?.parse::<u32>().ok()?))
    });
    let (nth, first) = items.next()?;
    let above = &paragraph.lines[nth.checked_sub(1)?];
    // One number alone may be the end of a wrapped sentence.
    let is_announced = above.text.trim_end_matches(['*', ' ']).ends_with(':');
    items.next().map_or(is_announced, |(_, second)| second == first + 1).then_some(above.number)
}

pub(super) fn bullet_glyphs(document: &Document) -> Vec<Splice> {
    const GLYPH: &str = "•";
    let mut edits = Vec::new();
    for paragraph in paragraphs(document) {
        let is_item = |line: &&ProseLine| {
            line.is_free && line.text.strip_prefix(GLYPH).is_some_and(|rest| rest.starts_with(' '))
        };
        let first = paragraph.lines.iter().position(|line| is_item(&line)).unwrap_or_default();
        // Prose after the items would join the last one, and one glyph in a paragraph may be a wrapped separator.
        let items = &paragraph.lines[first..];
        if items.iter().all(|line| is_item(&line)) && (first == 0 || items.len() > 1) {
            edits.extend(items.iter().map(|line| Splice::replace(line.start..line.start + GLYPH.len(), "-")));
        }
    }
    edits
}

fn is_lone_label(paragraph: &Paragraph) -> bool {
    matches!(&paragraph.lines[..], [line] if line.is_free && after_label(line.text) == Some(""))
}

pub(super) fn label_lists(document: &Document) -> Vec<Splice> {
    let adopt = |paragraph: Paragraph| {
        let indents = indent(document, &paragraph, list_after(document, &paragraph)?)?;
        Some(indents.into_iter().chain([Splice::insert(paragraph.lines[0].start, "- ")]))
    };
    paragraphs(document).filter(is_lone_label).filter_map(adopt).flatten().collect()
}
