//! One block, from its SEARCH marker to its REPLACE marker.

use crate::diagnostic::{Diagnostic, Rule};
use crate::plan::{Block, Edit, IfExists, Search};
use crate::readers::block_text::with_line_feeds;
use crate::readers::chat::{Content, is_like_a_marker};
use crate::source::{Line, Source};

pub(super) const USUAL_LENGTH: usize = 7;
const MIN_LENGTH: usize = 5;
pub(super) const BLOCK_SYNTAX_HELP: &str = "write each block as a line <<<<<<< SEARCH, the old lines, a line =======, the new lines, \
    and a line >>>>>>> REPLACE, with every marker alone on its line and at the left margin";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Marker {
    pub(super) kind: Kind,
    /// How many `<`, `=` or `>` characters the marker has.
    pub(super) length: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Search,
    Divider,
    Replace,
}

impl Marker {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let mark = line.chars().next().filter(|mark| matches!(mark, '<' | '=' | '>'))?;
        let rest = line.trim_start_matches(mark);
        let kind = match (mark, rest.trim()) {
            ('<', "SEARCH" | "SEARCH>") => Kind::Search,
            ('=', "") => Kind::Divider,
            ('>', "REPLACE") => Kind::Replace,
            _ => return None,
        };
        Some(Self { kind, length: line.len() - rest.len() }).filter(|marker| marker.length >= MIN_LENGTH)
    }
}

/// Reads the block whose SEARCH marker is on line `start` and has `length` characters. Also returns the line after the
/// block.
pub(super) fn read(
    source: &Source,
    start: Line,
    length: usize,
    language: Option<&str>,
) -> (Result<Content, Box<Diagnostic>>, Line) {
    let fault = |problem: &str, line, label: &str, help: &str| {
        let fault =
            Diagnostic::new(Rule::MalformedChange, source.line_span(start), format!("this block {problem}"));
        Box::new(fault.related(source.line_span(line), label).help(help))
    };
    let (mut divider, mut second_divider) = (None, None);
    for line in (start + 1).up_to(source.all().end).iter() {
        let Some(marker) = Marker::parse(source.line(line)) else { continue };
        // A block with longer markers may contain shorter markers as text. A row of `=` of any other length is text
        // too, such as the underline of a heading.
        let is_quoted = length > USUAL_LENGTH && marker.length < length;
        match marker.kind {
            Kind::Divider if marker.length != length => {}
            Kind::Divider if divider.is_none() => divider = Some(line),
            Kind::Divider => second_divider = second_divider.or(Some(line)),
            _ if is_quoted => {}
            Kind::Search => {
                return (
                    Err(fault(
                        "has no REPLACE marker",
                        line,
                        "the next block starts here",
                        BLOCK_SYNTAX_HELP,
                    )),
                    line,
                );
            }
            Kind::Replace => {
                let content = match (divider, second_divider) {
                    _ if marker.length != length => Err(fault(
                        "has markers of different lengths",
                        line,
                        "is not as long as the SEARCH marker",
                        BLOCK_SYNTAX_HELP,
                    )),
                    (None, _) => Err(fault(
                        &format!("has no divider, which is a line {}", "=".repeat(length)),
                        line,
                        "the block ends here",
                        BLOCK_SYNTAX_HELP,
                    )),
                    (Some(first), Some(second)) => {
                        let help = "write one divider; if the other line belongs to the file, make the markers of this block longer: <<<<<<<<< SEARCH, ========= and >>>>>>>>> REPLACE";
                        let fault = fault(
                            "has two dividers, so it is unknown where the old lines end",
                            first,
                            "this may be the divider",
                            help,
                        );
                        Err(Box::new(fault.related(source.line_span(second), "or this may be the divider")))
                    }
                    (Some(divider), None) if source.line(divider + 1).trim_end() == "REPLACE" => Err(fault(
                        "has the word REPLACE under its divider",
                        divider + 1,
                        "would be written to the file",
                        BLOCK_SYNTAX_HELP,
                    )),
                    (Some(divider), None) => Ok(content(source, [start, divider, line], language)),
                };
                return (content, line + 1);
            }
        }
    }
    if let Some(near_marker) =
        (start + 1).up_to(source.all().end).iter().find(|&line| is_like_a_marker(source.line(line)))
    {
        return (
            Err(fault(
                "has no REPLACE marker",
                near_marker,
                "looks like a marker, but is not one",
                BLOCK_SYNTAX_HELP,
            )),
            source.all().end,
        );
    }
    let last = source.trim_end(source.all()).last();
    (
        Err(fault(
            "has no REPLACE marker, so the answer may be cut off",
            last,
            "the answer ends here",
            BLOCK_SYNTAX_HELP,
        )),
        source.all().end,
    )
}

fn content(source: &Source, [search, divider, replace]: [Line; 3], language: Option<&str>) -> Content {
    let between = |above: Line, below: Line| Block {
        language: language.map(str::to_owned),
        text: with_line_feeds(source.lines((above + 1).up_to(below)), source.ending(above)).into_owned(),
        span: source.lines_span(above.through(below)),
    };
    match (between(search, divider), between(divider, replace)) {
        (find, text) if find.text.trim_ascii().is_empty() => Content::File(text, IfExists::FillIfBlank),
        (find, replace) => Content::edit(Edit { find, replace, position: None }, Search::WHOLE_LINES),
    }
}
