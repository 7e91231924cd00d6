//! The exact text of a block.

use std::borrow::Cow;

use crate::markdown::fence::Fence;
use crate::plan::Block;
use crate::source::text::dedent;
use crate::source::{Lines, Source, split_lines};

/// Builds the block on `lines` from its `text`. As in CommonMark, the opening fence's indent is removed from the text.
pub(super) fn fenced(source: &Source, lines: Lines, text: Cow<str>) -> Block {
    let opener = Fence::parse(source.line(lines.start));
    Block {
        language: opener.and_then(|opener| opener.language()).map(str::to_owned),
        text: match opener.map_or(0, |opener| opener.indent) {
            0 => text.into_owned(),
            width => split_lines(&text).map(|line| dedent(line, width)).collect(),
        },
        span: source.lines_span(lines),
    }
}

/// Converts the line endings of `text` to line feeds. A carriage return counts as a line ending only if the answer's
/// own lines end in one.
pub(super) fn with_line_feeds<'a>(text: &'a str, ending_in_answer: &str) -> Cow<'a, str> {
    match ending_in_answer {
        "\r" => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        "\r\n" => text.replace("\r\n", "\n").into(),
        _ => text.into(),
    }
}
