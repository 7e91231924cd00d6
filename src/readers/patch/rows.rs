//! The lines of a patch, called rows. A lone carriage return does not end a row, because it may be part of the file's
//! text. The exception is a patch whose first line ends that way.

use crate::readers::chat::Opener;
use crate::source::text::{indent, is_blank, strip_margin};
use crate::source::{Line, Lines, Source, split_ending};

#[derive(Debug, Clone, Copy)]
pub(in crate::readers) struct Row<'a> {
    /// The row without the patch's indent and line ending.
    pub(in crate::readers) text: &'a str,
    /// The row's lines in the answer. There are several if the row contains a lone carriage return.
    pub(in crate::readers) lines: Lines,
}

/// A cursor over the rows of a patch. Clone it to look ahead.
#[derive(Clone)]
pub(in crate::readers) struct Rows<'a> {
    pub(in crate::readers) source: &'a Source<'a>,
    /// The lines that are still to be read.
    pub(in crate::readers) rest: Lines,
    /// The fence around the patch.
    pub(in crate::readers) fence: Option<Opener<'a>>,
    margin: &'a str,
    /// The patch's line ending, taken from its first line.
    ending: &'a str,
}

impl<'a> Rows<'a> {
    /// The rows of a patch that starts on the first of `lines`. The whole patch may be indented.
    pub(in crate::readers) fn new(source: &'a Source<'a>, lines: Lines, fence: Option<Opener<'a>>) -> Self {
        let (first, second) = (source.line(lines.start), source.line(lines.start + 1));
        let margin = &first[..indent(first).min(indent(second))];
        Self { source, rest: lines, fence, margin, ending: source.ending(lines.start) }
    }

    pub(in crate::readers) fn peek(&self) -> Option<Row<'a>> {
        self.clone().next()
    }

    /// The text of the row `nth` rows ahead, without white space at its end. Empty past the last row.
    pub(in crate::readers) fn ahead(&self, nth: usize) -> &'a str {
        self.clone().nth(nth).map_or("", |row| row.text.trim_end())
    }

    /// Consumes the next row if `is_wanted` accepts its text.
    pub(in crate::readers) fn next_if(&mut self, is_wanted: impl FnOnce(&str) -> bool) -> Option<Row<'a>> {
        let row = self.peek().filter(|row| is_wanted(row.text))?;
        self.rest.start = row.lines.end;
        Some(row)
    }

    /// A copy of this cursor, moved past any blank rows.
    pub(in crate::readers) fn after_blanks(&self) -> Self {
        let mut rows = self.clone();
        while rows.next_if(|text| is_blank(text.trim_end_matches('\r'))).is_some() {}
        rows
    }

    /// Whether no row is left, or the next one closes the fence. A fence with a space before it is a line of context.
    pub(in crate::readers) fn is_at_end(&self) -> bool {
        self.peek().is_none_or(|row| {
            !row.text.starts_with(' ')
                && self.fence.is_some_and(|fence| fence.is_closed_by(row.text.trim_end()))
        })
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        let ends_row = |&line: &Line| self.ending == "\r" || self.source.ending(line) != "\r";
        let last = self.rest.iter().find(ends_row).or(self.rest.iter().next_back())?;
        let lines = self.rest.start.through(last);
        let text = self.source.lines(lines);
        let text =
            if self.ending == "\n" { text.strip_suffix('\n').unwrap_or(text) } else { split_ending(text).0 };
        self.rest.start = lines.end;
        Some(Row { text: strip_margin(text, self.margin), lines })
    }
}

impl Row<'_> {
    pub(in crate::readers) fn line(self) -> Line {
        self.lines.start
    }

    /// Whether the row has no text and no prefix. Editors and models often drop the space from an empty context line.
    pub(in crate::readers) fn is_empty(self) -> bool {
        matches!(self.text, "" | "\r")
    }
}
