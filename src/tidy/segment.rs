//! Splits a document into segments that a formatter may or may not change.

use super::document::{self, Context, Document};
use crate::markdown::Budget;
use crate::schema::Schema;
use crate::source::{Line, Lines, MAX_INPUT, Source};

/// Whole lines of a document.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segment<'a> {
    /// Whether a formatter may change the segment: it is prose, or lies in a `markdown` fence.
    pub processable: bool,
    /// The language of the fenced block that the segment is, or is part of.
    pub language: Option<String>,
    /// Its text, with the fence lines and line breaks.
    pub text: &'a str,
    /// Its first line, counted from 1.
    pub start_line: usize,
}

/// Splits a document into segments, which add up to the input. A document that exceeds a limit is one protected
/// segment.
///
/// `````
/// let segments = plangate::tidy::segments("Run:\n```sh\nmake\n```\n");
/// assert!(segments[0].processable);
/// assert_eq!(segments[1].language.as_deref(), Some("sh"));
/// assert!(!segments[1].processable);
/// `````
pub fn segments(text: &str) -> Vec<Segment<'_>> {
    let mut blocks: Vec<(Lines, bool, Option<String>)> = Vec::new();
    let mut collect = |document: &Document| {
        blocks.extend(document.blocks.iter().map(|block| {
            let lines = document.outer_line(block.lines.start).up_to(document.outer_line(block.lines.end));
            (
                lines,
                block.is_nested_document,
                block.opener.and_then(|opener| opener.language()).map(str::to_owned),
            )
        }));
    };
    let context = Context { schema: &Schema::default(), path: "" };
    if text.len() > MAX_INPUT || document::visit(text, &context, &Budget::default(), &mut collect).is_err() {
        return vec![Segment { processable: false, language: None, text, start_line: 1 }];
    }
    blocks.sort_by_key(|(lines, ..)| lines.start);
    let source = Source::new(text);
    let (mut segments, mut line, mut offset) = (Vec::new(), Line::FIRST, 0);
    let mut cut = |end: Line, processable: bool, language: &Option<String>| {
        if (end > line || end >= source.all().end) && source.start(end) > offset {
            segments.push(Segment {
                processable,
                language: language.clone(),
                text: &text[offset..source.start(end)],
                start_line: line.number(),
            });
            (line, offset) = (end, source.start(end));
        }
    };
    // The blocks that enclose the current line, outermost first. The first entry is the document itself.
    let mut enclosing = vec![(source.all().end, true, None)];
    for (lines, processable, language) in blocks {
        while let Some((end, processable, language)) = enclosing.pop_if(|(end, ..)| *end <= lines.start) {
            cut(end, processable, &language);
        }
        if let Some((_, processable, language)) = enclosing.last() {
            cut(lines.start, *processable, language);
        }
        enclosing.push((lines.end, processable, language));
    }
    enclosing.into_iter().rev().for_each(|(end, processable, language)| cut(end, processable, &language));
    segments
}
