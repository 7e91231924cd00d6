//! Strips bold and italics around a marker or a name, but not the `*` and `_` of arithmetic and code.

use std::borrow::Cow;

use super::line::is_space;

/// Splits `text` into its leading `*` and `_` characters, and the rest.
pub(super) fn split_opening(text: &str) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches(['*', '_']).len())
}

/// `text` without the emphasis that it opens with, and without the spaces around it.
pub(super) fn unwrap(text: &str) -> Cow<'_, str> {
    let (opening, rest) = split_opening(text.trim_matches(is_space));
    match without_closing(rest, opening) {
        Some(plain) => plain.into(),
        // A space may stand before the closing marks, as in "**Hook **".
        None => rest.strip_suffix(opening).unwrap_or(rest).trim_matches(is_space).into(),
    }
}

/// `text` without the delimiter that closes `opening`, the emphasis that was opened before `text`. `None` if nothing
/// closes it.
///
/// The stars in `2**3` and `3 * 4` close nothing. Neither do the delimiters of an emphasized word inside `text`.
pub(super) fn without_closing(text: &str, opening: &str) -> Option<String> {
    if opening.is_empty() {
        return None;
    }
    let closing: String = opening.chars().rev().collect();
    let text = text.trim_end_matches(is_space);
    let (mut found, mut inner_openings, mut start) = (None, 0_usize, 0);
    let is_mark =
        |byte: &u8| opening.as_bytes().starts_with(&[*byte]) || closing.as_bytes().starts_with(&[*byte]);
    for run in text.as_bytes().chunk_by(|a, b| is_mark(a) == is_mark(b)) {
        let (before, after) = (&text[..start], &text[start + run.len()..]);
        start += run.len();
        // At the end of the line, a longer run closes inner emphasis too, as in "**Say: it is *big***".
        if run != closing.as_bytes() && !(after.is_empty() && run.ends_with(closing.as_bytes())) {
            continue;
        }
        if before.is_empty() || before.ends_with(is_space) {
            inner_openings += usize::from(after.starts_with(|c| !is_space(c)));
        } else if !after.starts_with(|c: char| c.is_ascii_alphanumeric() || "(-".contains(c)) {
            if inner_openings == 0 || run.len() > closing.len() {
                found = Some(start);
            }
            inner_openings = inner_openings.saturating_sub(1);
        }
    }
    found.map(|end| [&text[..end - closing.len()], &text[end..]].concat())
}
