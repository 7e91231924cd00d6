//! New text that repeats the lines next to it in the file.
//!
//! This happens when a model copies too little into FIND, or appends where it meant to overwrite.

use std::collections::HashSet;
use std::ops::Range;

use crate::diagnostic::{Diagnostic, Rule};
use crate::plan::Text;
use crate::source::Span;
use crate::source::text::count;

/// This many lines are compared on each side of a change, which keeps the time linear.
const MAX_LINES: usize = 400;
/// A line with fewer letters and digits, such as `}` or `end`, repeats by chance.
const MIN_LETTERS: usize = 4;
/// A single repeated line counts only with this many letters and digits.
const MIN_LETTERS_ALONE: usize = 8;
/// If more new lines follow the repeated ones, at least this many lines must be repeated.
const MIN_INNER_LINES: usize = 3;

/// Reports a `replacement` for `bytes` of `text` that repeats the lines next to them. `span` is the replacement's place
/// in the answer.
pub(in crate::checks) fn repeats_neighbours(
    text: &str,
    bytes: Range<usize>,
    replacement: &str,
    [find_name, replace_name]: [&str; 2],
    span: Span,
) -> Option<Diagnostic> {
    let (before, find, after) = (&text[..bytes.start], &text[bytes.clone()], &text[bytes.end..]);
    // Only a block that grows can repeat something.
    let breaks = replacement.matches('\n').count();
    if breaks <= find.matches('\n').count() {
        return None;
    }
    let forwards = |text| lines(text).take(MAX_LINES.min(breaks + 1)).collect::<Vec<_>>();
    let backwards = |text| lines(text).rev().take(MAX_LINES.min(breaks + 1)).collect::<Vec<_>>();
    let (lines, side) = repeated_at_edge(text, &backwards(find), &backwards(replacement), &forwards(after))
        .or_else(|| repeated_inside(find, replacement, &forwards(after)))
        .map(|lines| (lines, "after"))
        .or_else(|| {
            Some((
                repeated_at_edge(text, &forwards(find), &forwards(replacement), &backwards(before))?,
                "before",
            ))
        })?;
    let message =
        format!("{replace_name} repeats {} that the file already has {side} the match", count(lines, "line"));
    let help = format!(
        "put every line that is replaced into {find_name}, or leave the repeated lines out of {replace_name}"
    );
    Some(Diagnostic::new(Rule::RepeatedContent, span, message).help(help))
}

/// Reports an appended block, `added`, that starts with lines which the file's `text` already has.
pub(in crate::checks) fn repeats_file(text: &str, added: &Text) -> Option<Diagnostic> {
    let first: Vec<_> = lines(added.text).take(MAX_LINES).collect();
    let last: Vec<_> = lines(text).rev().take(MAX_LINES).collect();
    (starts_with_a_copy(added.text, text) || repeated_at_edge(text, &[], &first, &last).is_some()).then(
        || {
            Diagnostic::new(
                Rule::RepeatedContent,
                added.span,
                "the file already has the lines that this block starts with",
            )
            .help("append only the new lines")
        },
    )
}

/// Whether `text` starts as `original` does, and has most of its lines.
pub(super) fn starts_with_a_copy(text: &str, original: &str) -> bool {
    let first = lines(original).next();
    // A YAML file may well hold several documents that are nearly the same.
    if first != lines(text).next()
        || first.is_none_or(|first| first == "---" || first.starts_with("apiVersion:"))
    {
        return false;
    }
    let old: HashSet<_> = lines(original).take(MAX_LINES).filter(is_significant).collect();
    let new: HashSet<_> = lines(text).take(MAX_LINES).collect();
    old.len() >= 2 && 3 * old.intersection(&new).count() >= 2 * old.len()
}

/// How many lines at one edge of the new text repeat the file's lines `beyond` that edge. Each list starts with the
/// line nearest to the edge.
fn repeated_at_edge(text: &str, old: &[&str], new: &[&str], beyond: &[&str]) -> Option<usize> {
    // If the old and the new text have the same line at this edge, no lines were added there.
    if old.first().is_some_and(|edge| is_significant(edge) && new.first() == Some(edge)) {
        return None;
    }
    let is_mirrored = |&length: &usize| {
        new[..length].iter().rev().eq(&beyond[..length]) && !old.starts_with(&new[..length])
    };
    let length = (1..=new.len().min(beyond.len())).rev().find(is_mirrored)?;
    let significant: Vec<&str> = beyond[..length].iter().copied().filter(is_significant).collect();
    // Data often has the same row many times, so a repeated line counts only if the file has it once.
    let is_unique = |line: &str| memchr::memmem::find_iter(text.as_bytes(), line).nth(1).is_none();
    let is_suspicious = match significant[..] {
        [line] => letters(line) >= MIN_LETTERS_ALONE && is_unique(line),
        _ => significant.iter().take(8).any(|line| is_unique(line)),
    };
    is_suspicious.then_some(length)
}

/// How many of the lines `after` the match are repeated in the middle of the replacement, directly below as many lines
/// as FIND has.
fn repeated_inside(find: &str, replacement: &str, after: &[&str]) -> Option<usize> {
    let (last_found, last_new) = (lines(find).next_back()?, lines(replacement).next_back()?);
    // A new last line such as `def other():` puts the following old lines into a new block, so the repeat is intended.
    if last_found == last_new || last_new.ends_with([':', '{', '(', '[']) {
        return None;
    }
    let below = lines(replacement).skip(lines(find).count());
    let same: Vec<&str> = below.zip(after).take_while(|(new, old)| new == *old).map(|(new, _)| new).collect();
    (same.iter().filter(|line| is_significant(line)).collect::<HashSet<_>>().len() >= MIN_INNER_LINES)
        .then_some(same.len())
}

fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.lines().map(str::trim_end).filter(|line| !line.is_empty())
}

fn is_significant(line: &&str) -> bool {
    letters(line) >= MIN_LETTERS
}

fn letters(line: &str) -> usize {
    line.chars().filter(|c| c.is_alphanumeric()).take(MIN_LETTERS_ALONE).count()
}
