//! Byte edits to a text.

use std::ops::Range;

/// Replaces a range of bytes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Splice {
    pub(crate) bytes: Range<usize>,
    pub(crate) text: String,
}

impl Splice {
    pub(crate) fn replace(bytes: Range<usize>, text: impl Into<String>) -> Self {
        Self { bytes, text: text.into() }
    }

    pub(crate) fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub(crate) fn delete(bytes: Range<usize>) -> Self {
        Self::replace(bytes, "")
    }
}

/// Applies edits in order of position. An edit that overlaps an earlier edit is skipped.
pub(crate) fn apply(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| (splice.bytes.start, splice.bytes.end));
    let mut result = String::with_capacity(text.len() + 2 * splices.len());
    let mut copied = 0;
    for splice in splices {
        if let Some(kept) = text.get(copied..splice.bytes.start) {
            result.push_str(kept);
            result.push_str(&splice.text);
            copied = splice.bytes.end;
        }
    }
    result + &text[copied..]
}
