//! The parts of a line that do not count as its prose.

use std::cell::LazyCell;
use std::ops::Range;

use crate::language::{self, Language};

/// Tells whether a byte of a line lies outside its code spans, comments and struck-out text.
pub(super) fn is_prose(text: &str) -> impl Fn(usize) -> bool {
    let (is_outside_code, is_meant) = (is_outside_code(text), is_meant(text));
    move |at| is_outside_code(at) && is_meant(at)
}

pub(super) fn is_outside_code(text: &str) -> impl Fn(usize) -> bool {
    let unquoted =
        LazyCell::new(|| text.contains('`').then(|| language::unquoted(Language::Markdown, "", text)));
    move |at| unquoted.as_ref().is_none_or(|parts| holds(parts, at))
}

/// Tells whether a byte lies outside the line's comments and struck-out text.
pub(super) fn is_meant(text: &str) -> impl Fn(usize) -> bool {
    let hidden = LazyCell::new(|| [["<!--", "-->"], ["~~", "~~"]].map(|marks| between(text, marks)));
    move |at| !hidden.iter().any(|parts| holds(parts, at))
}

fn between(text: &str, [open, close]: [&str; 2]) -> Vec<Range<usize>> {
    let next = |from: usize| {
        let start = from + text[from..].find(open)? + open.len();
        Some(start..start + text[start..].find(close)? + close.len())
    };
    std::iter::successors(next(0), |last| next(last.end)).collect()
}

fn holds(parts: &[Range<usize>], at: usize) -> bool {
    parts.get(parts.partition_point(|bytes| bytes.end <= at)).is_some_and(|bytes| bytes.contains(&at))
}
