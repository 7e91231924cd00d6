//! One pass over an answer's lines, which finds each block with its fence and its path.

use super::block::{self, BLOCK_SYNTAX_HELP, Kind, Marker, USUAL_LENGTH};
use crate::diagnostic::Rule;
use crate::markdown::TooComplex;
use crate::plan::Structure;
use crate::readers::chat::{Builder, Change, Content, Opener, PathLine, is_like_a_marker, path_above};
use crate::readers::{END_MARKER, Input, Reading};
use crate::schema::ChatFormat;
use crate::source::text::quote;
use crate::source::{Line, Source};

const PATH_HELP: &str = "write the file's path alone on the line above the block's fence; if its name has a space or no extension, start it with ./";

pub(in crate::readers) fn read(input: Input) -> Result<Reading, TooComplex> {
    let builder = Builder::new(input, ChatFormat::SearchReplace);
    let mut scanner =
        Scanner { source: input.source, builder, fence: None, last_block: None, has_stray_marker: false };
    let mut line = Line::FIRST;
    while line < input.source.all().end {
        line = match Marker::parse(input.source.line(line)) {
            Some(Marker { kind: Kind::Search, length }) => scanner.block(line, length)?,
            marker => {
                scanner.other_line(line, marker)?;
                line + 1
            }
        };
    }
    scanner.close_fence(input.source.all().end, false)?;
    Ok(scanner.builder.finish(Structure::Sure))
}

struct Scanner<'a> {
    source: &'a Source<'a>,
    builder: Builder<'a>,
    fence: Option<OpenFence<'a>>,
    /// The last line of the previous block, and that block's path.
    last_block: Option<(Line, Option<&'a str>)>,
    /// A misplaced marker has been reported, so the other markers of the same broken block are not reported.
    has_stray_marker: bool,
}

struct OpenFence<'a> {
    line: Line,
    opener: Opener<'a>,
    has_block: bool,
    /// The first line of text outside the markers, since the opening fence or the previous block.
    loose_text: Option<Line>,
}

impl<'a> Scanner<'a> {
    /// Reads the block that starts at `start`, and returns the next line to read.
    fn block(&mut self, start: Line, length: usize) -> Result<Line, TooComplex> {
        let language = self.fence.as_ref().and_then(|fence| fence.opener.language());
        let (content, mut end) = block::read(self.source, start, length, language);
        let (first_line, path) = self.path_of(start, !matches!(content, Ok(Content::File(..))));
        if let Some(fence) = &mut self.fence {
            (fence.has_block, fence.loose_text) = (true, None);
        }
        // A block without a REPLACE marker has run into the next block's opening fence. Step back to read that fence
        // again.
        if content.is_err()
            && Marker::parse(self.source.line(end)).is_some()
            && Opener::parse(self.source.above(end)).is_some()
        {
            (end, self.fence) = (end - 1, None);
        }
        let content = content.map_err(|fault| self.builder.findings.push(*fault)).ok();
        (self.last_block, self.has_stray_marker) = (Some((end - 1, path.map(|(path, _)| path))), false);
        self.builder.add(Change { path, lines: first_line.up_to(end), content })?;
        Ok(end)
    }

    /// For the block whose SEARCH marker is on `marker`, returns the change's first line and its path. Reports a
    /// missing path.
    ///
    /// A plain word such as `configure` counts as a path only for an edit, whose file must exist and match. Otherwise a
    /// stray word could become a new file.
    fn path_of(&mut self, marker: Line, is_edit: bool) -> (Line, Option<(&'a str, Line)>) {
        let source = self.source;
        let above = source.previous_non_blank(marker);
        if let Some((_, path)) = self.last_block.filter(|&(end, _)| Some(end) == above) {
            return (marker, path.map(|path| (path, marker)));
        }
        let path_above_line = |line| match path_above(source, line)? {
            (line, Ok(PathLine::Path(path))) => Some((line, Ok(path))),
            (line, Ok(PathLine::Word(path))) if is_edit => Some((line, Ok(path))),
            (line, Err(doubt)) => Some((line, Err(doubt))),
            _ => None,
        };
        let (opener, loose_text) = self
            .fence
            .as_ref()
            .map_or((None, None), |fence| ((!fence.has_block).then_some(fence.line), fence.loose_text));
        let (outside, inside) = (opener.and_then(path_above_line), path_above_line(marker));
        let first_line = [outside.as_ref(), inside.as_ref()]
            .into_iter()
            .flatten()
            .map(|(line, _)| *line)
            .chain(opener)
            .fold(marker, Line::min);
        let found = match (outside, inside) {
            (Some((_, Ok(outer))), Some((line, Ok(inner)))) if outer != inner => {
                Err((line, format!("two paths are above it, {} and {}", quote(outer), quote(inner))))
            }
            (_, Some((line, found))) | (Some((line, found)), None) => {
                found.map(|path| (path, line)).map_err(|doubt| (line, doubt))
            }
            (None, None) => {
                self.builder.report_missing_path(
                    opener.filter(|_| loose_text.is_none()).unwrap_or(marker),
                    PATH_HELP,
                );
                return (first_line, None);
            }
        };
        match found {
            Ok((path, line)) => {
                if let Some(text) = loose_text.filter(|&text| text != line) {
                    self.report_loose_text(text);
                }
                (first_line, Some((path, line)))
            }
            Err((line, why)) => {
                self.builder.report(
                    Rule::MissingPath,
                    line,
                    format!("this block's file is unknown: {why}"),
                    PATH_HELP,
                );
                (first_line, None)
            }
        }
    }

    /// Handles a line that is outside every block.
    fn other_line(&mut self, line: Line, marker: Option<Marker>) -> Result<(), TooComplex> {
        let text = self.source.line(line);
        if text.trim_start().is_empty() {
            return Ok(());
        }
        // A row of `=` under the first line of a paragraph underlines a Markdown heading, and is not a divider.
        let is_underline = self.fence.is_none()
            && line > Line::FIRST
            && !self.source.is_blank(line - 1)
            && self.source.above(line - 1).trim().is_empty();
        let is_divider =
            marker == Some(Marker { kind: Kind::Divider, length: USUAL_LENGTH }) && !is_underline;
        if is_divider || is_like_a_marker(text) {
            self.report_stray_marker(line);
            self.has_stray_marker &= self.fence.is_some() || !text.contains("REPLACE");
            return Ok(());
        }
        let opener = Opener::parse(text);
        match &mut self.fence {
            Some(fence) if fence.opener.is_closed_by(text) => return self.close_fence(line, true),
            // The REPLACE marker has already ended the block, so nothing is lost if the model forgot the closing fence.
            Some(fence) if fence.has_block && (opener.is_some() || text.trim_end() == END_MARKER) => {
                fence
                    .loose_text
                    .take_if(|&mut text| path_above(self.source, line).is_some_and(|(path, _)| path == text));
                self.close_fence(line, false)?;
            }
            Some(fence) => {
                fence.loose_text.get_or_insert(line);
                return Ok(());
            }
            None => {}
        }
        match opener {
            Some(opener) => self.fence = Some(OpenFence { line, opener, has_block: false, loose_text: None }),
            None => self.builder.prose(line),
        }
        Ok(())
    }

    fn report_stray_marker(&mut self, line: Line) {
        if std::mem::replace(&mut self.has_stray_marker, true) {
            return;
        }
        let text = self.source.line(line);
        let wrong = match Marker::parse(text) {
            Some(_) => "has no SEARCH marker before it",
            None => "looks like a marker, but is not one",
        };
        self.builder.report(
            Rule::MalformedChange,
            line,
            format!("{} {wrong}", quote(text)),
            BLOCK_SYNTAX_HELP,
        );
    }

    fn report_loose_text(&mut self, line: Line) {
        let message = format!(
            "{} is inside the fence, but outside the markers, so it would be dropped",
            quote(self.source.line(line))
        );
        self.builder.report(
            Rule::StrayContent,
            line,
            message,
            "put it between the markers of a block, or outside the fence",
        );
    }

    /// Ends the open fence at line `end`. If `is_closed`, that line is the closing fence.
    fn close_fence(&mut self, end: Line, is_closed: bool) -> Result<(), TooComplex> {
        let Some(fence) = self.fence.take() else { return Ok(()) };
        if std::mem::take(&mut self.has_stray_marker) {
            return Ok(());
        }
        if fence.has_block {
            if let Some(text) = fence.loose_text {
                self.report_loose_text(text);
            }
            if is_closed {
                self.builder.extend_change_to(end);
            }
            return Ok(());
        }
        self.builder.plain_block(fence.line.up_to(end), fence.opener, is_closed);
        Ok(())
    }
}
