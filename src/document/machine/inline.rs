//! Finds the parts of a line that are not prose: code spans, comments and struck-out text.

use std::cell::LazyCell;
use std::ops::Range;

use crate::language::{self, Language};

/// Tells whether a byte of a line lies outside its code spans, comments and struck-out text.
pub(super) fn is_prose(text: &str) -> impl Fn(usize) -> bool {
    let (is_outside_code, is_not_hidden) = (is_outside_code(text), is_not_hidden(text));
    move |at| is_outside_code(at) && is_not_hidden(at)
}

pub(super) fn is_outside_code(text: &str) -> impl Fn(usize) -> bool {
    let unquoted =
        LazyCell::new(|| text.contains('`').then(|| language::unquoted(Language::Markdown, "", text)));
    move |at| unquoted.as_ref().is_none_or(|parts| any_contains(parts, at))
}

/// Tells whether a byte lies outside the line's comments and struck-out text.
pub(super) fn is_not_hidden(text: &str) -> impl Fn(usize) -> bool {
    let hidden = LazyCell::new(|| [["<!--", "-->"], ["~~", "~~"]].map(|marks| between(text, marks)));
    move |at| !hidden.iter().any(|parts| any_contains(parts, at))
}

fn between(text: &str, [open, close]: [&str; 2]) -> Vec<Range<usize>> {
    let next = |from: usize| {
        let start = from + text[from..].find(open)? + open.len();
        Some(start..start + text[start..].find(close)? + close.len())
    };
    std::iter::successors(next(0), |last| next(last.end)).collect()
}

fn any_contains(parts: &[Range<usize>], at: usize) -> bool {
    parts.get(parts.partition_point(|bytes| bytes.end <= at)).is_some_and(|bytes| bytes.contains(&at))
}
