//! A short stand-in for a document, with the same block structure, for comrak to parse.
//!
//! Most of a plan is the inside of its blocks, which has no structure. Cutting that out makes the
//! parse fast, and lets repair ask how the document reads if a block ends elsewhere.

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

/// The unindented fenced blocks, if no HTML block or list hides a fence line. The tree confirms that.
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

/// One piece of the skeleton. Pieces keep the tree of a large plan small.
#[derive(Debug)]
pub(super) struct Piece<'c> {
    pub(super) text: String,
    /// The source line of each line of `text`.
    pub(super) origins: Vec<Line>,
    pub(super) cuts: &'c [Cut],
    /// The heading that starts the next piece. It ends this one too, to confirm that it is top-level.
    pub(super) next: Option<Line>,
}

impl<'c> Piece<'c> {
    /// Builds the piece that starts at line `first`, up to a heading after `size` bytes.
    pub(super) fn build(source: &Source, first: Line, cuts: &'c [Cut], size: usize) -> Self {
        let cuts = &cuts[cuts.partition_point(|cut| cut.lines.start < first)..];
        let mut piece =
            Self { text: String::with_capacity(512), origins: Vec::with_capacity(64), cuts, next: None };
        let (mut line, mut used) = (first, 0);
        while line < source.all().end && piece.next.is_none() {
            if let Some(cut) = cuts.get(used).filter(|cut| cut.lines.start == line) {
                piece.stand_in(source, cut);
                (line, used) = (cut.lines.end, used + 1);
                continue;
            }
            let text = source.line(line);
            if piece.text.len() >= size && line > first && is_outer_heading(text) {
                piece.next = Some(line);
            }
            piece.push(line, abridge(source, line));
            line += 1;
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
            // A real tag would swallow the lines after it, or end a comment that is open.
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

/// Drops the inlines of headings and fields, which are read from the source instead.
fn abridge<'a>(source: &Source<'a>, line: Line) -> &'a str {
    let text = source.line(line);
    let is_field =
        |text: &str| text.starts_with("- **") && text.as_bytes().get(4).is_some_and(u8::is_ascii_alphabetic);
    let is_opener = |text| Fence::starting_at(text, 0).is_some();
    let shorter = if is_field(text) {
        // An empty item costs comrak far less, but cannot interrupt a paragraph or take more lines.
        let (above, below) = (source.line(line - 1), source.line(line + 1));
        let is_alone = is_field(below)
            || is_opener(below)
            || is_outer_heading(if below.is_empty() { source.line(line + 2) } else { below });
        if is_alone && (is_outer_heading(above) || is_field(above)) { "-" } else { "- x" }
    } else if is_outer_heading(text) {
        "#"
    } else {
        return text;
    };
    // Only a line with `>` can end an HTML block.
    if text.as_bytes().contains(&b'>') { text } else { shorter }
}
