//! The skeleton: a shortened copy of a document with the same block structure, which comrak parses in its place.
//!
//! Most of a plan is text inside fenced blocks, which has no structure. Cutting that text out makes the parse fast. It
//! also lets repair see how the document would parse if a block ended on another line.

use super::fence::{self, Fence};
use super::line::is_outer_heading;
use crate::source::{Line, Lines, Source};

/// Lines that the skeleton replaces with one short node.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Cut {
    pub(crate) lines: Lines,
    pub(crate) stand_in: StandIn,
}

/// What stands in for a [`Cut`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StandIn {
    Fenced { closed: bool },
    Heading,
    Html,
    Nothing,
}

/// A guess at the unindented fenced blocks, from the fence lines alone. The guess is wrong if an HTML block or a list
/// hides a fence line, so callers check it against comrak's tree.
pub(super) fn likely_blocks(source: &Source) -> Vec<Cut> {
    let mut cuts = Vec::new();
    let mut fences = fence::scan(source, source.all());
    while let Some((first, opener)) = fences.next() {
        let closer = fences.find(|(_, fence)| fence.closes(&opener));
        if opener.indent == 0 {
            let end = closer.map_or(source.all().end, |(last, _)| last + 1);
            cuts.push(Cut {
                lines: first.up_to(end),
                stand_in: StandIn::Fenced { closed: closer.is_some() },
            });
        }
    }
    cuts
}

/// Shortens a heading or a field, such as `- **Key:** value`, to a line that opens the same block.
///
/// comrak cannot be told to skip emphasis, links and code spans, and they take much of its time on a plan.
fn without_inline_markup(line: &str) -> &str {
    match line.as_bytes() {
        // The rest of the line matters if it can end an HTML block, as `-->` and `</pre>` do.
        bytes if bytes.contains(&b'>') => line,
        [b'-', b' ', b'*', b'*', letter, ..] if letter.is_ascii_alphabetic() => "- a",
        _ if is_outer_heading(line) => "#",
        _ => line,
    }
}

/// One piece of the skeleton. A large plan is parsed piece by piece, so that comrak's tree stays small.
#[derive(Debug)]
pub(super) struct Piece<'c> {
    pub(super) text: String,
    /// The source line of each line of `text`.
    pub(super) origins: Vec<Line>,
    pub(super) cuts: &'c [Cut],
    /// The heading that starts the next piece. The heading is also appended to this piece, so that the parse can
    /// confirm that it is top-level.
    pub(super) next: Option<Line>,
}

impl<'c> Piece<'c> {
    /// Builds the piece that starts at line `first`. The piece ends at the first unindented heading after `size` bytes.
    pub(super) fn build(source: &Source, first: Line, cuts: &'c [Cut], size: usize) -> Self {
        let cuts = &cuts[cuts.partition_point(|cut| cut.lines.start < first)..];
        let mut piece =
            Self { text: String::with_capacity(512), origins: Vec::with_capacity(64), cuts, next: None };
        let (mut line, mut used) = (first, 0);
        while line < source.all().end && piece.next.is_none() {
            let cut = cuts.get(used).filter(|cut| cut.lines.start == line);
            if piece.text.len() >= size
                && line > first
                && cut.is_none()
                && is_outer_heading(source.line(line))
            {
                piece.next = Some(line);
                piece.push(line, "#");
            } else if let Some(cut) = cut {
                piece.stand_in(source, cut);
                (line, used) = (cut.lines.end, used + 1);
            } else {
                piece.push(line, without_inline_markup(source.line(line)));
                line += 1;
            }
        }
        piece.cuts = &cuts[..used];
        piece
    }

    fn stand_in(&mut self, source: &Source, cut: &Cut) {
        let first = cut.lines.start;
        match cut.stand_in {
            StandIn::Fenced { closed } => {
                let line = source.line(first);
                let indent = Fence::parse_nested(line).map_or(0, |fence| fence.indent);
                self.text.push_str(&line[..indent]);
                self.push(first, "```");
                if closed {
                    self.text.extend(std::iter::repeat_n(' ', indent));
                    self.push(cut.lines.last(), "```");
                }
            }
            StandIn::Heading => self.push(first, "#"),
            // A real tag would swallow the lines after it, or end an open comment, so a rule stands in for it.
            StandIn::Html => self.push(first, "***"),
            StandIn::Nothing => self.push(first, ""),
        }
    }

    fn push(&mut self, origin: Line, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
        self.origins.push(origin);
    }
}
