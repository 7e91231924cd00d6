//! A text with the table of its lines.

use std::collections::BTreeMap;
use std::ops::Range;

use super::line::{Line, Lines};
use super::span::{Position, Span};
use super::text;

pub(crate) const BOM: char = '\u{feff}';

/// A text with its line table. Lines end as in CommonMark: LF, CRLF or CR.
#[derive(Debug)]
pub(crate) struct Source<'a> {
    pub(crate) text: &'a str,
    /// The offset of each line, followed by the text's length. Callers limit the input to 16 MiB, so the offsets fit in
    /// a `u32`.
    starts: Vec<u32>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let first = text.len() - text.trim_start_matches(BOM).len();
        let mut starts = Vec::with_capacity(text.len() / 24 + 2);
        starts.push(first as u32);
        // Most texts have no carriage return, and the search for one byte is faster than that for two.
        match memchr::memchr(b'\r', text.as_bytes()) {
            None => starts.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1)),
            Some(_) => starts.extend(line_ends(text).map(|end| end as u32)),
        }
        if starts.last() != Some(&(text.len() as u32)) {
            starts.push(text.len() as u32);
        }
        Self { text, starts }
    }

    pub(crate) fn all(&self) -> Lines {
        Line::FIRST.up_to(Line::FIRST + (self.starts.len() - 1))
    }

    /// The offset at which a line starts. For a line past the last one, this is the end of the text.
    pub(crate) fn start(&self, line: Line) -> usize {
        self.starts.get(line.index()).map_or(self.text.len(), |&start| start as usize)
    }

    /// Where a line's text ends, before its line break.
    pub(crate) fn end(&self, line: Line) -> usize {
        self.start(line) + self.line(line).len()
    }

    /// A line without its line break; empty past the last one.
    #[inline]
    pub(crate) fn line(&self, line: Line) -> &'a str {
        let Some(&[start, end]) = self.starts.get(line.index()..line.index() + 2) else { return "" };
        split_ending(&self.text[start as usize..end as usize]).0
    }

    /// The line above `line`; empty above the first one.
    pub(crate) fn above(&self, line: Line) -> &'a str {
        if line == Line::FIRST { "" } else { self.line(line - 1) }
    }

    pub(crate) fn ending(&self, line: Line) -> &'a str {
        split_ending(self.lines(line.alone())).1
    }

    /// The line break to give text that is added next to `line`.
    pub(crate) fn newline(&self, line: Line) -> &'a str {
        let endings = [self.ending(line), self.ending(Line::FIRST)];
        endings.into_iter().find(|ending| !ending.is_empty()).unwrap_or("\n")
    }

    /// Whole lines, with their line breaks.
    pub(crate) fn lines(&self, lines: Lines) -> &'a str {
        &self.text[self.bytes(lines)]
    }

    pub(crate) fn bytes(&self, lines: Lines) -> Range<usize> {
        self.start(lines.start)..self.start(lines.end)
    }

    /// A quick filter: false if none of the four bytes at the start of `line` is a marker. It lets a scan skip most
    /// lines without a branch for each byte.
    #[inline]
    pub(crate) fn may_start_with(&self, line: Line, is_marker: impl Fn(u8) -> bool) -> bool {
        let head = self.text.as_bytes()[self.start(line)..].first_chunk::<4>();
        head.is_none_or(|head| head.iter().fold(false, |found, &byte| found | is_marker(byte)))
    }

    pub(crate) fn is_blank(&self, line: Line) -> bool {
        text::is_blank(self.line(line))
    }

    /// The lines in `lines` that are not blank.
    pub(crate) fn non_blank(&self, lines: Lines) -> impl DoubleEndedIterator<Item = Line> + Clone {
        lines.iter().filter(|&line| !self.is_blank(line))
    }

    pub(crate) fn previous_non_blank(&self, line: Line) -> Option<Line> {
        self.non_blank(Line::FIRST.up_to(line)).next_back()
    }

    pub(crate) fn next_non_blank(&self, line: Line) -> Option<Line> {
        self.non_blank((line + 1).up_to(self.all().end)).next()
    }

    /// `lines` without the blank ones at its end.
    pub(crate) fn trim_end(&self, lines: Lines) -> Lines {
        lines.start.up_to(self.non_blank(lines).next_back().map_or(lines.start, |last| last + 1))
    }

    pub(crate) fn line_at(&self, offset: usize) -> Line {
        let line = Line::numbered(self.starts.partition_point(|&start| start as usize <= offset));
        let last = self.all().last();
        if line > last && self.ending(last).is_empty() { last } else { line }
    }

    pub(crate) fn span(&self, bytes: Range<usize>) -> Span {
        let at = |offset| self.position(self.line_at(offset), offset);
        Span { start: at(bytes.start), end: at(bytes.end) }
    }

    /// The span of each range. This takes linear time even if many ranges are on one line, which repeated calls to
    /// [`span`](Self::span) do not.
    pub(crate) fn spans(&self, ranges: impl Iterator<Item = Range<usize>> + Clone) -> Vec<Span> {
        let mut positions: BTreeMap<_, _> = ranges
            .clone()
            .flat_map(|bytes| [bytes.start, bytes.end])
            .map(|at| (at, Span::START.start))
            .collect();
        let mut last = self.position(Line::FIRST, self.start(Line::FIRST));
        for (&offset, position) in &mut positions {
            let line = self.line_at(offset);
            last = match self.text.get(last.offset..offset).filter(|_| line.number() == last.line) {
                Some(between) => Position { column: last.column + between.chars().count(), offset, ..last },
                None => self.position(line, offset),
            };
            *position = last;
        }
        ranges.map(|bytes| Span { start: positions[&bytes.start], end: positions[&bytes.end] }).collect()
    }

    /// From the start of the first line to the end of the last one's text.
    pub(crate) fn lines_span(&self, lines: Lines) -> Span {
        Span {
            start: self.position(lines.start, self.start(lines.start)),
            end: self.position(lines.last(), self.end(lines.last())),
        }
    }

    pub(crate) fn line_span(&self, line: Line) -> Span {
        self.lines_span(line.alone())
    }

    fn position(&self, line: Line, offset: usize) -> Position {
        let before = self.text.get(self.start(line)..offset).unwrap_or_default();
        Position { line: line.number(), column: before.chars().count() + 1, offset }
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

pub(crate) fn count_breaks(text: &str) -> usize {
    line_ends(text).count()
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
    let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes);
    breaks.filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n')).map(|at| at + 1)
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
        assert_eq!(source.all().iter().map(|line| source.line(line)).collect::<Vec<_>>(), expected);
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
