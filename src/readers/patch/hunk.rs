//! Parses a hunk's lines into its old and new text, and prints such texts as a hunk.

use super::rows::Row;
use crate::plan::{Block, Edit, EditPosition, Placement};
use crate::readers::chat::Content;
use crate::source::text::shared_ends;
use crate::source::{Line, Lines, Source};

/// The first character of a line of context, of a removed line and of an added line.
pub(in crate::readers) const PREFIXES: [char; 3] = [' ', '-', '+'];
const NO_LINE_BREAK: &str = "\n\\ No newline at end of file\n";

pub(in crate::readers) struct HunkText {
    /// From the hunk's header to its last line so far.
    pub(in crate::readers) lines: Lines,
    pub(in crate::readers) position: EditPosition,
    /// The old text and the new text.
    texts: [String; 2],
    /// For each text, the answer's lines that it comes from.
    origins: [Vec<Line>; 2],
    /// The number of rows in each text.
    pub(in crate::readers) counts: [usize; 2],
    pub(in crate::readers) last_prefix: Option<char>,
}

impl HunkText {
    pub(in crate::readers) fn new(header: Lines) -> Self {
        let (position, texts, origins) = Default::default();
        Self { lines: header, position, texts, origins, counts: [0; 2], last_prefix: None }
    }

    /// Adds a row, which must be empty or start with one of the [`PREFIXES`].
    pub(in crate::readers) fn push(&mut self, row: Row) {
        let prefix = row.text.chars().next().filter(|first| PREFIXES.contains(first));
        let text = &row.text[usize::from(prefix.is_some())..];
        (self.lines.end, self.last_prefix) = (row.lines.end, prefix.or(Some(' ')));
        for side in self.last_sides() {
            self.texts[side].extend([text, "\n"]);
            self.origins[side].extend(row.lines.iter());
            self.counts[side] += 1;
        }
    }

    /// The indexes of the texts that the last row was added to: 0 for the old text, 1 for the new.
    fn last_sides(&self) -> std::ops::Range<usize> {
        match self.last_prefix {
            Some('-') => 0..1,
            Some('+') => 1..2,
            Some(_) => 0..2,
            None => 0..0,
        }
    }

    /// Removes the last row's line break. `marker` is the row `\ No newline at end of file`.
    pub(in crate::readers) fn drop_line_break(&mut self, marker: Row) {
        self.lines.end = marker.lines.end;
        for side in self.last_sides() {
            let text = &mut self.texts[side];
            text.truncate(text.strip_suffix('\n').unwrap_or(text).len());
        }
    }

    /// Whether `row` would add to a text that `\ No newline at end of file` has already ended.
    pub(in crate::readers) fn has_ended_before(&self, row: Row) -> bool {
        let [old, new] = self.texts.each_ref().map(|text| !text.is_empty() && !text.ends_with('\n'));
        (old && !row.text.starts_with('+')) || (new && !row.text.starts_with('-'))
    }

    /// The old and the new text, each with the answer's lines.
    pub(in crate::readers) fn into_blocks(self, source: &Source) -> [(Block, Vec<Line>); 2] {
        let (span, [old, new], [old_lines, new_lines]) =
            (source.lines_span(self.lines), self.texts, self.origins);
        [(old, old_lines), (new, new_lines)]
            .map(|(text, lines)| (Block { language: None, text, span }, lines))
    }
}

/// The change that a file's hunks make.
pub(in crate::readers) fn edits(source: &Source, hunks: Vec<HunkText>, placement: Placement) -> Content {
    let edit = |mut hunk: HunkText| {
        let position = Some(std::mem::take(&mut hunk.position)).filter(|it| *it != EditPosition::default());
        let [(find, old_lines), (replace, new_lines)] = hunk.into_blocks(source);
        (Edit { find, replace, position }, [old_lines, new_lines])
    };
    let (edits, lines) = hunks.into_iter().map(edit).unzip();
    Content::Edits { edits, placement, lines }
}

/// Prints an edit as the lines of a hunk. Leading and trailing lines that both texts share become context.
pub(in crate::readers) fn print_hunk(edit: &Edit) -> String {
    let [old, new] =
        [&edit.find, &edit.replace].map(|block| block.text.split_inclusive('\n').collect::<Vec<_>>());
    let (before, after) = shared_ends(&old, &new);
    let [old_end, new_end] = [old.len() - after, new.len() - after];
    let parts = [
        (' ', &old[..before]),
        ('-', &old[before..old_end]),
        ('+', &new[before..new_end]),
        (' ', &old[old_end..]),
    ];
    parts.into_iter().map(|(prefix, lines)| with_prefix(prefix, &lines.concat())).collect()
}

/// `text` with a prefix on each of its lines.
pub(in crate::readers) fn with_prefix(prefix: char, text: &str) -> String {
    let line =
        |line: &str| format!("{prefix}{line}{}", if line.ends_with('\n') { "" } else { NO_LINE_BREAK });
    text.split_inclusive('\n').map(line).collect()
}
