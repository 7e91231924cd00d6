//! New text that repeats the lines which already stand next to it.
//!
//! A model writes it when it copies too little into FIND, or appends where it meant to overwrite.

use std::collections::HashSet;
use std::ops::Range;

use crate::diagnostic::{Diagnostic, Rule};
use crate::plan::Text;
use crate::source::Span;
use crate::source::text::count;

/// This many lines are compared on each side of a change, which keeps the time linear.
const MAX_LINES: usize = 400;
/// A line with fewer letters and digits, such as `}` or `end`, repeats by chance.
const LEAST_LETTERS: usize = 4;
/// A single repeated line counts only with this many letters and digits.
const LEAST_LETTERS_ALONE: usize = 8;
/// A repeat that other new lines follow counts only with this many lines.
const LEAST_INNER_LINES: usize = 3;

/// The hazard of replacing `bytes` of `text` with `replacement`, which stands at `span`.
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
    (breaks > find.matches('\n').count()).then_some(())?;
    let forwards = |text| lines(text).take(MAX_LINES.min(breaks + 1)).collect::<Vec<_>>();
    let backwards = |text| lines(text).rev().take(MAX_LINES.min(breaks + 1)).collect::<Vec<_>>();
    let (lines, side) = repeated(text, &backwards(find), &backwards(replacement), &forwards(after))
        .or_else(|| repeated_inside(find, replacement, &forwards(after)))
        .map(|lines| (lines, "after"))
        .or_else(|| {
            Some((repeated(text, &forwards(find), &forwards(replacement), &backwards(before))?, "before"))
        })?;
    let message =
        format!("{replace_name} repeats {} that the file already has {side} the match", count(lines, "line"));
    let help = format!(
        "put every line that is replaced into {find_name}, or leave the repeated lines out of {replace_name}"
    );
    Some(Diagnostic::new(Rule::RepeatedContent, span, message).help(help))
}

/// The hazard of appending `added` to a file that holds `text`.
pub(in crate::checks) fn repeats_file(text: &str, added: &Text) -> Option<Diagnostic> {
    let first: Vec<_> = lines(added.text).take(MAX_LINES).collect();
    let last: Vec<_> = lines(text).rev().take(MAX_LINES).collect();
    (starts_with_a_copy(added.text, text) || repeated(text, &[], &first, &last).is_some()).then(|| {
        Diagnostic::new(
            Rule::RepeatedContent,
            added.span,
            "the file already has the lines that this block starts with",
        )
        .help("append only the new lines")
    })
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
    let old: HashSet<_> = lines(original).take(MAX_LINES).filter(has_substance).collect();
    let new: HashSet<_> = lines(text).take(MAX_LINES).collect();
    old.len() >= 2 && 3 * old.intersection(&new).count() >= 2 * old.len()
}

/// How many lines at one edge of the new text repeat those beyond that edge. All lists lead away from the edge.
fn repeated(text: &str, old: &[&str], new: &[&str], beyond: &[&str]) -> Option<usize> {
    // If the new text keeps the old edge, the lines there were not added.
    if old.first().is_some_and(|edge| has_substance(edge) && new.first() == Some(edge)) {
        return None;
    }
    let is_mirrored = |&length: &usize| {
        new[..length].iter().rev().eq(&beyond[..length]) && !old.starts_with(&new[..length])
    };
    let length = (1..=new.len().min(beyond.len())).rev().find(is_mirrored)?;
    let solid: Vec<&str> = beyond[..length].iter().copied().filter(has_substance).collect();
    // Data may well have the same row many times.
    let is_unique = |line: &str| memchr::memmem::find_iter(text.as_bytes(), line).nth(1).is_none();
    let is_telling = match solid[..] {
        [line] => letters(line) >= LEAST_LETTERS_ALONE && is_unique(line),
        _ => solid.iter().take(8).any(|line| is_unique(line)),
    };
    is_telling.then_some(length)
}

/// How many of the lines `after` a match the replacement repeats directly under FIND's last line, before it goes on.
fn repeated_inside(find: &str, replacement: &str, after: &[&str]) -> Option<usize> {
    let (last_found, last_new) = (lines(find).next_back()?, lines(replacement).next_back()?);
    // A new last line such as `def other():` gives the old lines a new head, and so splits a block on purpose.
    if last_found == last_new || last_new.ends_with([':', '{', '(', '[']) {
        return None;
    }
    let below = lines(replacement).skip(lines(find).count());
    let same: Vec<&str> = below.zip(after).take_while(|(new, old)| new == *old).map(|(new, _)| new).collect();
    (same.iter().filter(|line| has_substance(line)).collect::<HashSet<_>>().len() >= LEAST_INNER_LINES)
        .then_some(same.len())
}

fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.lines().map(str::trim_end).filter(|line| !line.is_empty())
}

fn has_substance(line: &&str) -> bool {
    letters(line) >= LEAST_LETTERS
}

fn letters(line: &str) -> usize {
    line.chars().filter(|c| c.is_alphanumeric()).take(LEAST_LETTERS_ALONE).count()
}
