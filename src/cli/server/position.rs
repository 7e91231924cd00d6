//! The one place where byte offsets become the protocol's positions, which count UTF-16 code units, and back.

use lsp_types::{Position, Range};

use crate::source::{self, Line, Source, Span};

pub(super) struct Positions<'a> {
    source: Source<'a>,
    /// The offsets of the characters that take two code units, such as emoji.
    surrogate_pairs: Vec<usize>,
}

impl<'a> Positions<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        // In UTF-8 these are the characters of four bytes, and only their first byte is this high.
        let pairs = text.bytes().enumerate().filter(|&(_, byte)| byte >= 0xf0).map(|(offset, _)| offset);
        Self { source: Source::new(text), surrogate_pairs: pairs.collect() }
    }

    pub(super) fn source(&self) -> &Source<'a> {
        &self.source
    }

    pub(super) fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// It does not scan the line, as one long line may have thousands of faults.
    fn position(&self, position: source::Position) -> Position {
        let line = Line::numbered(position.line);
        let pairs_before = |offset| self.surrogate_pairs.partition_point(|&pair| pair < offset);
        let start = self.source.start(line).min(position.offset);
        let pairs = pairs_before(position.offset) - pairs_before(start);
        // A column does not count a byte-order mark, but to an editor that sends one it is a character.
        let marks = self.source.text[self.start_with_mark(line).min(start)..start].chars().count();
        Position::new(line.index() as u32, (marks + position.column - 1 + pairs) as u32)
    }

    /// The byte offset of a position. One that lies past the end of its line means that end, as the protocol says.
    pub(super) fn offset(&self, position: Position) -> usize {
        let line = Line::FIRST + self.source.all().len().min(position.line as usize);
        let (start, end) = (self.start_with_mark(line), self.source.end(line));
        let mut units = 0;
        for (offset, c) in self.source.text[start..end].char_indices() {
            units += c.len_utf16();
            if units > position.character as usize {
                return start + offset;
            }
        }
        end
    }

    fn start_with_mark(&self, line: Line) -> usize {
        if line == Line::FIRST { 0 } else { self.source.start(line) }
    }
}

/// The empty range at the start of a line, which is the same in any text.
pub(super) fn start_of(line: Line) -> Range {
    let start = Position::new(line.index() as u32, 0);
    Range::new(start, start)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::ascii("ab|c", (0, 2))]
    #[case::two_and_three_bytes("é語|x", (0, 2))]
    #[case::an_emoji("a😀|b😀", (0, 3))]
    #[case::an_emoji_on_an_earlier_line("😀\na|b", (1, 1))]
    #[case::joined_emoji("👩\u{200d}💻|", (0, 5))]
    #[case::crlf("a\r\n😀|\r\n", (1, 2))]
    #[case::cr("a\rb|", (1, 1))]
    #[case::no_line_break("a\u{2028}b|", (0, 3))]
    #[case::a_byte_order_mark("\u{feff}a|", (0, 2))]
    #[case::before_a_byte_order_mark("|\u{feff}a", (0, 0))]
    #[case::below_a_byte_order_mark("\u{feff}a\nb|", (1, 1))]
    #[case::after_the_last_line("a\n|", (1, 0))]
    #[case::empty("|", (0, 0))]
    fn positions_count_utf16(#[case] marked: &str, #[case] (line, character): (u32, u32)) {
        let (offset, text) = (marked.find('|').unwrap(), marked.replace('|', ""));
        let (positions, expected) = (Positions::new(&text), Position::new(line, character));
        assert_eq!(positions.range(positions.source().span(offset..offset)).start, expected);
        assert_eq!(positions.offset(expected), offset);
    }

    #[rstest]
    #[case::past_the_line((0, 99), 5)]
    #[case::past_the_text((99, 1), 8)]
    #[case::the_largest((u32::MAX, u32::MAX), 8)]
    #[case::inside_an_emoji((0, 2), 1)]
    fn a_position_outside_the_text_is_moved_into_it(#[case] position: (u32, u32), #[case] expected: usize) {
        assert_eq!(Positions::new("a😀\r\nb").offset(Position::new(position.0, position.1)), expected);
    }
}
