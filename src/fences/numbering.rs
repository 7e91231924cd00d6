//! A document's numbered headings. If `### Task 3` continues the document's own numbering, that heading belongs to the
//! document and is not quoted inside a block.

use std::collections::HashMap;

use crate::markdown::line::is_heading;
use crate::source::{Line, Lines, Source};

/// The text before a heading's last number, such as `### Task ` or `## 2.`, and that number.
type HeadingNumber<'a> = (&'a str, u32);

pub(super) struct Numbering<'a> {
    headings: Vec<(Line, HeadingNumber<'a>)>,
    /// The first and the last line on which each heading number occurs.
    places: HashMap<HeadingNumber<'a>, [Line; 2]>,
}

impl<'a> Numbering<'a> {
    pub(super) fn of(source: &Source<'a>) -> Self {
        let headings: Vec<_> =
            source.all().iter().filter_map(|line| Some((line, heading_number(source.line(line))?))).collect();
        let mut places = HashMap::new();
        for &(line, count) in &headings {
            places.entry(count).or_insert([line; 2])[1] = line;
        }
        Self { headings, places }
    }

    /// Whether a heading among `lines` continues the numbering above them, and no heading outside them has its number.
    pub(super) fn continues_in(&self, lines: Lines) -> bool {
        let from_start = &self.headings[self.headings.partition_point(|&(line, _)| line < lines.start)..];
        from_start.iter().take_while(|&&(line, _)| line < lines.end).any(|&(_, (prefix, number))| {
            let before = number.checked_sub(1).and_then(|number| self.places.get(&(prefix, number)));
            before.is_some_and(|&[_, last]| last < lines.start)
                && self.places[&(prefix, number)].iter().all(|&line| lines.contains(line))
        })
    }
}

fn heading_number(line: &str) -> Option<HeadingNumber<'_>> {
    let first = line.find(|c: char| c.is_ascii_digit()).filter(|_| is_heading(line))?;
    let rest = line[first..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let numbered = line[..line.len() - rest.len()].trim_end_matches('.');
    let prefix = numbered.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((prefix, numbered[prefix.len()..].parse().ok()?))
}
