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
struct LetteredList {
    /// The byte offset of each item's letter.
    letters: Vec<usize>,
    /// The edit that separates the list from a table directly under it.
    blank_line: Option<Splice>,
    /// With numbers, only part of the list would render as a list, or it would merge with a neighbouring list.
    keeps_letters: bool,
}

pub(super) fn nested_lists(document: &Document) -> Vec<Splice> {
    let mut edits = Vec::new();
    for list in lettered_lists(document) {
        if list.keeps_letters || is_referred_to(document, list.letters.len()) {
            continue;
        }
        for (at, number) in list.letters.into_iter().zip(1..) {
            edits.push(Splice::replace(at..at + 1, number.to_string()));
        }
        edits.extend(list.blank_line);
    }
    edits
}

/// Whether this document, or one around it, refers to one of the first `length` letters.
fn is_referred_to(document: &Document, length: usize) -> bool {
    let first = document.first_letter_referred_to.get_or_init(|| {
        let markers = lettered_lists(document).into_iter().flat_map(|list| list.letters).collect();
        letters::first_referred_to(document, &markers)
    });
    first.is_some_and(|index| index < length)
        || document.parent().is_some_and(|parent| is_referred_to(parent, length))
}

fn lettered_lists(document: &Document) -> Vec<LetteredList> {
    // While `is_open`, the last list may continue, but only in the paragraph whose element index is `next`.
    let (mut lists, mut next, mut is_open) = (Vec::<LetteredList>::new(), 0, false);
    let is_numbered = |list: &Element| list.shape == Shape::List { ordered: true };
    for paragraph in paragraphs(document) {
        // The paragraphs of a bullet list under an item are not part of the lettered list, and do not end it.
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
                    lists.push(LetteredList {
                        letters: vec![line.start],
                        blank_line: None,
                        keeps_letters: before.is_some_and(is_numbered),
                    });
                    is_open = true;
                }
                (Some(index), Some(list)) if index == list.letters.len() => {
                    list.letters.push(line.start);
                    list.keeps_letters |= !is_open;
                }
                (Some(_), _) => is_open = false,
                (None, _) => {}
            }
            if let Some(list) = lists.last_mut().filter(|_| is_open) {
                list.keeps_letters |= has_joined_item(line.text, list.letters.len());
            }
        }
        if let Some(list) = lists.last_mut().filter(|_| is_open) {
            list.keeps_letters |= list_after(document, &paragraph).is_some_and(is_numbered);
            list.blank_line = blank_before_table(document, &paragraph);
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

/// The index of the letter that a line is numbered with: 0 for `a.` or `a)`, 1 for `b.`, and so on.
fn letter(line: &ProseLine) -> Option<usize> {
    match line.text.as_bytes() {
        [letter @ b'a'..=b'z', b'.' | b')', b' ', ..] if line.is_standalone => {
            Some(usize::from(letter - b'a'))
        }
        _ => None,
    }
}

/// Whether a formatter has joined the item with letter `index` onto this line, as in "a. First. b. Second".
fn has_joined_item(line: &str, index: usize) -> bool {
    line.as_bytes().windows(5).any(|five| {
        matches!(*five, [b'.' | b';' | b':', b' ', letter @ b'a'..=b'z', b'.' | b')', b' '] if usize::from(letter - b'a') == index)
    })
}

pub(super) fn numbered_list_spacing(document: &Document, options: &Options) -> Vec<Splice> {
    // Inside a list item, a blank line would make the list loose, which changes the spacing of all its items.
    let is_outside_lists = |paragraph: &Paragraph| {
        document.elements[paragraph.at].depth as usize <= paragraph.margin.matches('>').count()
    };
    let blank = |paragraph: Paragraph| {
        if let Some(above) = line_above_unrecognized_list(&paragraph) {
            return Some(blank_after(document, &paragraph, above));
        }
        let list = list_below(document, &paragraph)?;
        let is_handled_by_other_fix = (options.is_on(Fix::LabelLists) && is_lone_label(&paragraph))
            || (options.is_on(Fix::MetadataBlocks)
                && metadata_runs(&paragraph).last().is_some_and(|run| run.end == paragraph.lines.len()));
        let last = paragraph.lines.last().filter(|last| strip_bullet(last.text).is_none())?;
        (list.shape == Shape::List { ordered: true } && !is_handled_by_other_fix)
            .then(|| blank_after(document, &paragraph, last.number))
    };
    paragraphs(document).filter(is_outside_lists).filter_map(blank).collect()
}

/// The line above a numbered list that Markdown reads as part of the paragraph, because the list does not start at 1.
fn line_above_unrecognized_list(paragraph: &Paragraph) -> Option<Line> {
    let mut items = paragraph.lines.iter().enumerate().filter_map(|(nth, line)| {
        strip_bullet(line.text).filter(|rest| line.is_standalone && !rest.is_empty())?;
        Some((nth, line.text.split(['.', ')']).next()?.parse::<u32>().ok()?))
    });
    let (nth, first) = items.next()?;
    let above = &paragraph.lines[nth.checked_sub(1)?];
    // A single numbered line may be the end of a wrapped sentence, so it counts only under a colon.
    let is_announced = above.text.trim_end_matches(['*', ' ']).ends_with(':');
    items.next().map_or(is_announced, |(_, second)| second == first + 1).then_some(above.number)
}
