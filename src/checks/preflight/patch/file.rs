//! A file split into lines for patching. Each line ends at a line feed, and keeps its own line ending.

use std::collections::HashMap;
use std::ops::Range;

use crate::plan::{Hunk, Placement};
use crate::source::BOM;

pub(super) struct PatchedFile<'a> {
    /// The byte-order mark, unless the patch has it in one of its lines.
    bom: &'a str,
    body: &'a str,
    /// The text with a line feed at its start, and with LF as every line ending. A search for `\nline\n` then matches
    /// only whole lines.
    pub(super) plain: String,
    /// For each line and for the end: where it starts in `body`, and where the line feed before it is in `plain`.
    starts: Vec<(u32, u32)>,
    /// The character that ends a line. It is a carriage return only in a file that has no line feed.
    separator: char,
}

impl<'a> PatchedFile<'a> {
    /// `is_verified` means that git made the hunks from this exact file, so they match it byte for byte.
    pub(super) fn new(stored: &'a str, hunks: &[Hunk], is_verified: bool) -> Self {
        let in_patch = |test: fn(&str) -> bool| is_verified || hunks.iter().any(|hunk| test(hunk.old.text));
        let body =
            stored.strip_prefix(BOM).filter(|_| !in_patch(|old| old.starts_with(BOM))).unwrap_or(stored);
        let has_only_returns =
            !body.contains('\n') && body.contains('\r') && !in_patch(|old| old.contains('\r'));
        let separator = if has_only_returns { '\r' } else { '\n' };
        let (mut plain, mut starts, mut start) = (String::from("\n"), vec![(0, 0)], 0);
        for line in body.split_inclusive(separator) {
            plain.extend([split(line, separator).0, "\n"]);
            start += line.len();
            // A file has at most 16 MiB, so these fit.
            starts.push((start as u32, plain.len() as u32 - 1));
        }
        Self { bom: &stored[..stored.len() - body.len()], body, plain, starts, separator }
    }

    /// The number of lines.
    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where in `plain` the line feed before a line is.
    pub(super) fn offset(&self, line: usize) -> usize {
        self.starts[line].1 as usize
    }

    /// The line after the line feed at `offset` in `plain`.
    pub(super) fn line_after(&self, offset: usize) -> usize {
        self.starts.partition_point(|&(_, at)| (at as usize) < offset)
    }

    /// The bytes of some lines in `plain`, without the last line feed.
    pub(super) fn bytes(&self, lines: Range<usize>) -> Range<usize> {
        self.offset(lines.start) + 1..self.offset(lines.end)
    }

    fn stored(&self, lines: Range<usize>) -> &'a str {
        &self.body[self.starts[lines.start].0 as usize..self.starts[lines.end].0 as usize]
    }

    /// The ending of a line, or else of the last line that has one.
    fn ending_near(&self, line: usize) -> &'a str {
        let endings = (0..self.len().min(line + 1))
            .rev()
            .map(|line| split(self.stored(line..line + 1), self.separator).1);
        endings.take(2).find(|ending| !ending.is_empty()).unwrap_or("\n")
    }

    /// The file with each hunk in place of its lines.
    pub(super) fn patch(
        &self,
        mut hunks: Vec<(&Hunk, Range<usize>)>,
        is_verified: bool,
        placement: Placement,
    ) -> String {
        hunks.sort_by_key(|(_, lines)| (lines.start, lines.end));
        let lacked_final_break = !self.body.is_empty() && !self.body.ends_with(self.separator);
        let (mut text, mut copied, mut lacks_final_break) =
            (String::with_capacity(self.body.len()), 0, lacked_final_break);
        for (hunk, lines) in hunks {
            let (old, new, real) = (hunk.old.text, hunk.new.text, self.stored(lines.clone()));
            let ending = self.ending_near(lines.start);
            text += self.stored(copied..lines.start);
            if lacked_final_break && copied < self.len() && lines.start == self.len() {
                text += ending;
            }
            // If the old lines have exactly the file's line endings, the new lines keep their own endings. Otherwise
            // the new lines get the file's endings.
            if is_verified || (old == real && old.contains('\n')) {
                text += new;
            } else {
                let real = real.split_inclusive(self.separator).map(|line| split(line, self.separator));
                let endings: HashMap<_, _> = real.filter(|(_, ending)| !ending.is_empty()).collect();
                for line in new.split_inclusive('\n').map(|line| split(line, '\n').0) {
                    text.extend([line, endings.get(line).unwrap_or(&ending)]);
                }
            }
            if lines.end == self.len() {
                lacks_final_break = match (lacks_line_break(old), lacks_line_break(new)) {
                    (_, new_lacks_break) if placement == Placement::Insert => new_lacks_break,
                    (true, new_lacks_break) => lacked_final_break && new_lacks_break,
                    (false, new_lacks_break) => lacked_final_break || new_lacks_break,
                };
            }
            copied = lines.end;
        }
        text += self.stored(copied..self.len());
        if lacks_final_break && copied == self.len() {
            text.truncate(split(&text, self.separator).0.len());
        }
        if self.bom.is_empty() { text } else { [self.bom, text.strip_prefix(BOM).unwrap_or(&text)].concat() }
    }
}

pub(super) fn lacks_line_break(text: &str) -> bool {
    !text.is_empty() && !text.ends_with('\n')
}

/// A line's text and its ending.
pub(super) fn split(line: &str, separator: char) -> (&str, &str) {
    let text = line.strip_suffix(separator).map_or(line, |text| text.strip_suffix('\r').unwrap_or(text));
    line.split_at(text.len())
}
