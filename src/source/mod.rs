//! Text, its lines, and positions in it.

mod decode;
mod splice;
pub(crate) mod text;

use std::ops::Range;

use serde::Serialize;

pub(crate) use decode::{DecodeError, decode, require_text};
pub(crate) use splice::{Splice, apply};

/// The largest plan, document or workspace file that is read.
pub(crate) const MAX_INPUT: usize = 16 << 20;

pub(crate) const BOM: char = '\u{feff}';

/// A place in the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Position {
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// Bytes from the start of the text as UTF-8, a byte-order mark included.
    pub offset: usize,
}

/// A stretch of the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Span {
    /// The first character.
    pub start: Position,
    /// The place just past the last character.
    pub end: Position,
}

impl Span {
    pub(crate) const START: Self = {
        let start = Position { line: 1, column: 1, offset: 0 };
        Self { start, end: start }
    };

    pub(crate) fn bytes(&self) -> Range<usize> {
        self.start.offset..self.end.offset
    }
}

/// A text with its line table. Lines are indexed from 0, and end as in CommonMark: LF, CRLF or CR.
#[derive(Debug)]
pub(crate) struct Source<'a> {
    pub(crate) text: &'a str,
    /// Where each line starts, then the text's length. Callers enforce [`MAX_INPUT`], so these fit.
    starts: Vec<u32>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let first = text.len() - text.trim_start_matches(BOM).len();
        let mut starts = Vec::with_capacity(text.len() / 24 + 2);
        starts.push(first as u32);
        starts.extend(line_ends(text).map(|end| end as u32));
        if starts.last() != Some(&(text.len() as u32)) {
            starts.push(text.len() as u32);
        }
        Self { text, starts }
    }

    pub(crate) fn line_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where a line starts. One past the last line is the end of the text.
    pub(crate) fn start(&self, line: usize) -> usize {
        self.starts.get(line).map_or(self.text.len(), |&start| start as usize)
    }

    /// Where a line's text ends, before its line break.
    pub(crate) fn end(&self, line: usize) -> usize {
        self.start(line) + self.line(line).len()
    }

    /// A line without its line break; empty past the last one.
    pub(crate) fn line(&self, line: usize) -> &'a str {
        split_ending(self.lines(line..line + 1)).0
    }

    pub(crate) fn ending(&self, line: usize) -> &'a str {
        split_ending(self.lines(line..line + 1)).1
    }

    /// The line break to give text that is added next to `line`.
    pub(crate) fn newline(&self, line: usize) -> &'a str {
        [self.ending(line), self.ending(0)].into_iter().find(|ending| !ending.is_empty()).unwrap_or("\n")
    }

    /// Whole lines, with their line breaks.
    pub(crate) fn lines(&self, lines: Range<usize>) -> &'a str {
        &self.text[self.bytes(lines)]
    }

    pub(crate) fn bytes(&self, lines: Range<usize>) -> Range<usize> {
        self.start(lines.start)..self.start(lines.end)
    }

    /// Whether a marker is among a line's first four bytes. It lets a scan pass over most lines without a branch.
    #[inline]
    pub(crate) fn may_start_with(&self, line: usize, is_marker: impl Fn(u8) -> bool) -> bool {
        let head = self.text.as_bytes()[self.start(line)..].first_chunk::<4>();
        head.is_none_or(|head| head.iter().fold(false, |found, &byte| found | is_marker(byte)))
    }

    pub(crate) fn is_blank(&self, line: usize) -> bool {
        text::is_blank(self.line(line))
    }

    /// `lines` without the blank ones at its end.
    pub(crate) fn trim_end(&self, lines: Range<usize>) -> Range<usize> {
        lines.start..lines.clone().rfind(|&line| !self.is_blank(line)).map_or(lines.start, |last| last + 1)
    }

    pub(crate) fn line_at(&self, offset: usize) -> usize {
        let line = self.starts.partition_point(|&start| start as usize <= offset).saturating_sub(1);
        let last = self.line_count().saturating_sub(1);
        if line > last && self.ending(last).is_empty() { last } else { line }
    }

    pub(crate) fn span(&self, bytes: Range<usize>) -> Span {
        let at = |offset| self.position(self.line_at(offset), offset);
        Span { start: at(bytes.start), end: at(bytes.end) }
    }

    /// From the start of the first line to the end of the last one's text.
    pub(crate) fn lines_span(&self, lines: Range<usize>) -> Span {
        let last = lines.end.saturating_sub(1).max(lines.start);
        Span {
            start: self.position(lines.start, self.start(lines.start)),
            end: self.position(last, self.end(last)),
        }
    }

    pub(crate) fn line_span(&self, line: usize) -> Span {
        self.lines_span(line..line + 1)
    }

    fn position(&self, line: usize, offset: usize) -> Position {
        let before = self.text.get(self.start(line)..offset).unwrap_or_default();
        Position { line: line + 1, column: before.chars().count() + 1, offset }
    }
}

/// Each line of `text` with its line break.
pub(crate) fn split_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    line_ends(text)
        .chain([text.len()])
        .map(move |end| &text[std::mem::replace(&mut start, end)..end])
        .filter(|line| !line.is_empty())
}

/// Splits a line into its text and its line break.
pub(crate) fn split_ending(line: &str) -> (&str, &str) {
    let length = match line.as_bytes() {
        [.., b'\r', b'\n'] => 2,
        [.., b'\r' | b'\n'] => 1,
        _ => 0,
    };
    line.split_at(line.len() - length)
}

fn line_ends(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'\n', b'\r', bytes)
        .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'))
        .map(|at| at + 1)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("", &[])]
    #[case("a", &["a"])]
    #[case("a\r\nb\rc\n\n", &["a", "b", "c", ""])]
    #[case("\u{feff}a\u{2028}b\n", &["a\u{2028}b"])]
    fn lines_end_as_in_commonmark(#[case] text: &str, #[case] expected: &[&str]) {
        let source = Source::new(text);
        assert_eq!((0..source.line_count()).map(|line| source.line(line)).collect::<Vec<_>>(), expected);
    }

    #[rstest]
    #[case("\u{feff}é!", 5, (1, 2))]
    #[case("a\r\nb", 4, (2, 2))]
    #[case("a\n", 2, (2, 1))]
    #[case("", 0, (1, 1))]
    fn columns_count_characters(#[case] text: &str, #[case] offset: usize, #[case] expected: (usize, usize)) {
        let start = Source::new(text).span(offset..offset).start;
        assert_eq!((start.line, start.column), expected);
    }
}
