//! The list letters that a document's prose refers to, as in "We chose option b".

use std::collections::HashSet;

use super::document::Document;
use crate::markdown::tree::Shape;

/// After one of these words, even `a` refers to an item, as in "option a".
#[rustfmt::skip]
const LABELS: &[&str] = &[
    "alternative", "answer", "approach", "bullet", "case", "choice", "clause", "condition", "criterion", "item",
    "letter", "method", "option", "paragraph", "part", "path", "phase", "plan", "point", "question", "rule",
    "scenario", "section", "solution", "step", "task", "variant",
];
/// The article "a" never comes before one of these words, so "a is faster" refers to an item.
#[rustfmt::skip]
const NOT_AFTER_AN_ARTICLE: &[&str] = &[
    "above", "and", "applies", "as", "because", "before", "but", "does", "fails", "for", "has", "if", "in", "instead",
    "is", "keeps", "or", "over", "seems", "should", "since", "then", "to", "unless", "vs", "was", "when", "wins",
    "with", "works", "would",
];
const ABBREVIATIONS: [&str; 9] = ["e.g", "i.e", "a.m", "p.m", "a.k.a", "n/a", "i/o", "w/o", "n.b"];

/// The lowest letter that the prose refers to, with 0 for `a`. `markers` holds the offsets of the lists' own letters.
///
/// A doubtful letter counts as a reference. Keeping a list's letters is harmless, but a dangling reference is not.
pub(super) fn first_referred_to(document: &Document, markers: &HashSet<usize>) -> Option<usize> {
    let (text, mut first) = (document.source.text, None);
    for element in &document.elements {
        if !matches!(
            element.shape,
            Shape::Paragraph | Shape::Heading | Shape::Cell | Shape::Verbatim { is_code: false }
        ) {
            continue;
        }
        let (mut at, mut previous, mut is_in_item) = (element.bytes().start, "", false);
        for piece in text[element.bytes()].split_inclusive(|c| !is_in_word(c)) {
            let word = piece.trim_end_matches(|c| !is_in_word(c));
            if markers.contains(&at) {
                is_in_item = true;
            } else if !word.is_empty() {
                let after = &text[at + word.len()..element.bytes().end];
                let index = reference(previous, word, after, is_in_item);
                first = first.into_iter().chain(index).min();
            }
            if !word.is_empty() {
                previous = word;
            }
            is_in_item &= !piece.ends_with(['\n', '\r']);
            at += piece.len();
        }
    }
    first
}

/// Paths, flags and tags count as one word. Chinese and Japanese characters end a word, because those languages put no
/// space around a Latin letter.
fn is_in_word(c: char) -> bool {
    (c.is_alphanumeric() && c < '\u{2e80}') || "._-/\\'’<+$&".contains(c)
}

/// The index of the lowest letter that a word such as `b`, `2b`, `a-c` or `b's` refers to.
fn reference(previous: &str, word: &str, after: &str, is_in_item: bool) -> Option<usize> {
    let bare = word.trim_matches(['.', '_', '\'', '’']);
    let bare = bare.strip_suffix("'s").or_else(|| bare.strip_suffix("’s")).unwrap_or(bare);
    if ABBREVIATIONS.iter().any(|known| known.eq_ignore_ascii_case(bare)) {
        return None;
    }
    let mut letters = Vec::new();
    for part in bare.split(['.', '-', '/', '+', '&']) {
        match part.trim_start_matches(|c: char| c.is_ascii_digit()).as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => letters.push(*letter),
            [] if !part.is_empty() => {}
            _ if is_label(part) => {}
            _ => return None,
        }
    }
    let letter = letters.into_iter().min_by_key(u8::to_ascii_lowercase)?;
    let is_reference = match letter {
        // In an item's own text, a capital is more often a name, as in "b. Call B".
        b'A'..=b'Z' if is_in_item => is_label(previous),
        b'a' | b'A' => word.len() > 1 || is_label(previous) || !may_follow_an_article(after),
        _ => true,
    };
    is_reference.then_some(usize::from(letter.to_ascii_lowercase() - b'a'))
}

fn is_label(word: &str) -> bool {
    let word = word.strip_suffix('s').unwrap_or(word);
    LABELS.iter().any(|label| label.eq_ignore_ascii_case(word))
}

fn may_follow_an_article(after: &str) -> bool {
    let next = after.trim_start();
    let word = next.split(|c: char| !c.is_alphanumeric() && c != '-').next().unwrap_or_default();
    after.starts_with(char::is_whitespace)
        && !next.is_empty()
        && !next.starts_with(|c: char| c.is_alphabetic() && c >= '\u{2e80}')
        && !NOT_AFTER_AN_ARTICLE.contains(&word)
}
