//! A document's numbered headings. One that continues their count is the document's own, and no part of a block.

use std::collections::HashMap;

use crate::markdown::line::is_heading;
use crate::source::{Line, Lines, Source};

/// What stands before a heading's number, such as `### Task ` or `## 2.`, and that number.
type Count<'a> = (&'a str, u32);

pub(super) struct Numbering<'a> {
    headings: Vec<(Line, Count<'a>)>,
    /// The first and the last line of each count.
    places: HashMap<Count<'a>, [Line; 2]>,
}

impl<'a> Numbering<'a> {
    pub(super) fn of(source: &Source<'a>) -> Self {
        let headings: Vec<_> =
            source.all().iter().filter_map(|line| Some((line, count(source.line(line))?))).collect();
        let mut places = HashMap::new();
        for &(line, count) in &headings {
            places.entry(count).or_insert([line; 2])[1] = line;
        }
        Self { headings, places }
    }

    /// Whether a heading among `lines` follows on from one above them, and nothing outside them has its number.
    pub(super) fn goes_on_in(&self, lines: Lines) -> bool {
        let from_start = &self.headings[self.headings.partition_point(|&(line, _)| line < lines.start)..];
        from_start.iter().take_while(|&&(line, _)| line < lines.end).any(|&(_, (word, number))| {
            let before = number.checked_sub(1).and_then(|number| self.places.get(&(word, number)));
            before.is_some_and(|&[_, last]| last < lines.start)
                && self.places[&(word, number)].iter().all(|&line| lines.contains(line))
        })
    }
}

fn count(line: &str) -> Option<Count<'_>> {
    let first = line.find(|c: char| c.is_ascii_digit()).filter(|_| is_heading(line))?;
    let rest = line[first..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let numbered = line[..line.len() - rest.len()].trim_end_matches('.');
    let word = numbered.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((word, numbered[word.len()..].parse().ok()?))
}
