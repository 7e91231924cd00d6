//! Lists with letters or numbers that Markdown would not show as lists.

use super::document::Document;
use super::items::{is_lone_label, metadata_runs};
use super::options::{Fix, Options};
use super::paragraph::{Paragraph, blank_after, list_below, paragraphs};
use crate::markdown::line::strip_bullet;
use crate::markdown::tree::{Element, Shape};
use crate::source::{Line, Splice};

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
            // A formatter has joined the next item to this line, and it would keep its letter.
            if items.len() > 1 && has_joined_item(line.text, items.len()) {
                items.clear();
            }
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

/// Whether the letter of this place in the alphabet, counted from 0, follows a sentence on the line.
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
