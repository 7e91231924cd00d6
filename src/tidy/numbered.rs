//! Lists with letters or numbers that Markdown would not show as lists.

use super::document::Document;
use super::items::{is_lone_label, metadata_runs};
use super::letters;
use super::options::{Fix, Options};
use super::paragraph::{
    Paragraph, ProseLine, blank_after, blank_before_table, list_after, list_before, list_below, paragraphs,
};
use crate::markdown::line::strip_bullet;
use crate::markdown::tree::{Element, Shape};
use crate::source::{Line, Splice};

/// Lines that open with `a.`, `b.` and so on.
struct Lettered {
    /// Where each letter is.
    letters: Vec<usize>,
    gap: Option<Splice>,
    /// With numbers it would be half a list, or part of the list next to it.
    must_stay: bool,
}

pub(super) fn nested_lists(document: &Document) -> Vec<Splice> {
    let mut edits = Vec::new();
    for list in lettered_lists(document) {
        if list.must_stay || is_referred_to(document, list.letters.len()) {
            continue;
        }
        for (at, number) in list.letters.into_iter().zip(1..) {
            edits.push(Splice::replace(at..at + 1, number.to_string()));
        }
        edits.extend(list.gap);
    }
    edits
}

/// Whether this document, or one around it, refers to one of the first `length` letters.
fn is_referred_to(document: &Document, length: usize) -> bool {
    let first = document.first_letter_referred_to.get_or_init(|| {
        let markers = lettered_lists(document).into_iter().flat_map(|list| list.letters).collect();
        letters::first_referred_to(document, &markers)
    });
    first.is_some_and(|place| place < length)
        || document.parent().is_some_and(|parent| is_referred_to(parent, length))
}

fn lettered_lists(document: &Document) -> Vec<Lettered> {
    // With the index that the next paragraph must have to go on with the last list, if that is still open.
    let (mut lists, mut next, mut is_open) = (Vec::<Lettered>::new(), 0, false);
    let is_numbered = |list: &Element| list.shape == Shape::List { ordered: true };
    for paragraph in paragraphs(document) {
        // The paragraphs of a list under an item are no part of the lettered list, and do not end it.
        if paragraph.at < next {
            continue;
        }
        is_open &= paragraph.at == next && letter(&paragraph.lines[0]).is_some();
        for (nth, line) in paragraph.lines.iter().enumerate() {
            match (letter(line), lists.last_mut()) {
                (Some(0), _) => {
                    let before = list_before(document, &paragraph)
                        .filter(|_| nth == 0)
                        .map(|at| &document.elements[at]);
                    lists.push(Lettered {
                        letters: vec![line.start],
                        gap: None,
                        must_stay: before.is_some_and(is_numbered),
                    });
                    is_open = true;
                }
                (Some(place), Some(list)) if place == list.letters.len() => {
                    list.letters.push(line.start);
                    list.must_stay |= !is_open;
                }
                (Some(_), _) => is_open = false,
                (None, _) => {}
            }
            if let Some(list) = lists.last_mut().filter(|_| is_open) {
                list.must_stay |= has_joined_item(line.text, list.letters.len());
            }
        }
        if let Some(list) = lists.last_mut().filter(|_| is_open) {
            list.must_stay |= list_after(document, &paragraph).is_some_and(is_numbered);
            list.gap = blank_before_table(document, &paragraph);
        }
        let is_indented = |list: &&Element| {
            list.bytes().start
                >= document.source.start(list.lines(document.source).start) + paragraph.margin.len() + 3
        };
        let bullets =
            list_below(document, &paragraph).filter(|list| is_open && !is_numbered(list)).filter(is_indented);
        next = document.after(paragraph.at);
        next = bullets.map_or(next, |_| document.after(next));
    }
    lists.retain(|list| list.letters.len() > 1);
    lists
}

/// The place in the alphabet, counted from 0, of the letter that a line is numbered with.
fn letter(line: &ProseLine) -> Option<usize> {
    match line.text.as_bytes() {
        [letter @ b'a'..=b'z', b'.' | b')', b' ', ..] if line.is_free => Some(usize::from(letter - b'a')),
        _ => None,
    }
}

/// Whether a formatter has joined the item with the letter of this place to the line.
fn has_joined_item(line: &str, place: usize) -> bool {
    line.as_bytes().windows(5).any(|five| {
        matches!(*five, [b'.' | b';' | b':', b' ', letter @ b'a'..=b'z', b'.' | b')', b' '] if usize::from(letter - b'a') == place)
    })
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
