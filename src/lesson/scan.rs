//! Yields the lines that a reader of the lesson sees, and sets front matter and comments aside as notes.

use std::borrow::Cow;

use super::line::{Line, classify, is_space};
use super::{Note, NoteKind, front_matter};
use crate::fences::whole_wrapper;
use crate::markdown::fence::{Fence, Tracker};
use crate::source::{MAX_INPUT, Source, split_ending, split_lines};

const OPENER: &str = "<!--";
const CLOSER: &str = "-->";

/// A line without its comments.
pub(super) struct Visible<'a> {
    pub(super) number: usize,
    pub(super) text: Cow<'a, str>,
    /// Whether the line is a fence, or inside one.
    pub(super) is_fenced: bool,
}

#[derive(Clone, Default)]
pub(super) struct Scanner<'a> {
    pub(super) notes: Vec<Note>,
    /// The text that is still to be read.
    rest: &'a str,
    /// The number of the last line that was read.
    number: usize,
    fences: Tracker,
    /// The number of the line that opened the code block which is still open.
    open_fence: Option<usize>,
    open_comment: Option<Note>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut scanner = Self { rest: text, ..Self::default() };
        if text.len() <= MAX_INPUT {
            let source = Source::new(text);
            if let Some([opener, closer]) = whole_wrapper(&source) {
                scanner.rest = &text[source.start(opener + 1)..source.start(closer)];
                scanner.number = opener.number();
            }
        }
        // A generator may put a comment above the front matter.
        while scanner.rest.starts_with(OPENER) {
            let from_line = scanner.rest;
            let line = split_ending(split_lines(from_line).next().unwrap_or_default()).0;
            if line.find(CLOSER).is_none_or(|end| end + CLOSER.len() != line.trim_end().len()) {
                break;
            }
            scanner.next_line();
            scanner.strip_comments(line, from_line);
        }
        if let Some(found) = front_matter::find(scanner.rest) {
            let line_number = scanner.number + found.blank_lines + 1;
            scanner.notes.push(Note { kind: NoteKind::FrontMatter, content: found.content, line_number });
            for _ in 0..found.blank_lines + found.length {
                scanner.next_line();
            }
        }
        scanner
    }

    /// Call this after the last line. Returns a line number and a warning for an unclosed fence or comment, and ends
    /// the comment.
    pub(super) fn finish(&mut self) -> Vec<(usize, &'static str)> {
        let mut problems = Vec::new();
        if let Some(number) = self.open_fence {
            problems
                .push((number, "this code fence is never closed, so everything after it is read as text"));
        }
        if let Some(comment) = &self.open_comment {
            problems.push((
                comment.line_number,
                "this comment is never closed, so everything after it is read as a note",
            ));
        }
        self.close_comment();
        problems
    }

    fn next_line(&mut self) -> Option<&'a str> {
        let line = split_lines(self.rest).next().filter(|line| !line.is_empty())?;
        self.rest = &self.rest[line.len()..];
        self.number += 1;
        Some(split_ending(line).0)
    }

    fn close_comment(&mut self) {
        if let Some(mut comment) = self.open_comment.take() {
            comment.content = comment.content.trim().to_owned();
            self.notes.push(comment);
        }
    }

    /// The text of the line outside comments, or `None` if it has none. `from_line` is the input from that line on.
    fn strip_comments(&mut self, line: &'a str, from_line: &'a str) -> Option<Cow<'a, str>> {
        if self.open_comment.is_none() && is_link_comment(line) {
            let content = line.trim().to_owned();
            self.notes.push(Note { kind: NoteKind::Comment, content, line_number: self.number });
            return None;
        }
        if self.open_comment.is_none() && !line.contains(OPENER) {
            return Some(line.into());
        }
        let (mut visible, mut at, mut has_text) = (String::new(), 0, false);
        let last_backtick = line.rfind('`');
        loop {
            if let Some(comment) = &mut self.open_comment {
                let Some(length) = line[at..].find(CLOSER) else {
                    comment.content.extend([&line[at..], "\n"]);
                    break;
                };
                comment.content.push_str(&line[at..at + length]);
                self.close_comment();
                at += length + CLOSER.len();
                // Keeping the space after a comment would leave a double space, or an indent.
                if visible.is_empty() || visible.ends_with(is_space) {
                    at = line.len() - line[at..].trim_start_matches(is_space).len();
                }
            }
            let opener = find_opener(from_line, at..line.len(), has_text, last_backtick);
            let text = &line[at..opener.unwrap_or(line.len())];
            has_text |= !text.chars().all(is_space);
            visible.push_str(text);
            let Some(opener) = opener else { break };
            at = opener + OPENER.len();
            self.open_comment =
                Some(Note { kind: NoteKind::Comment, content: String::new(), line_number: self.number });
        }
        if has_text { Some(visible.trim_end().to_owned().into()) } else { None }
    }

    /// Whether the line is a fence, or inside one.
    fn read_fence(&mut self, line: &str) -> bool {
        let (fence, was_open) = (Fence::parse_nested(line), self.fences.is_open());
        // A fence may open right after a marker.
        let after_marker = || {
            Fence::parse(line.split_once(':')?.1.trim_start_matches(['*', ' ']))
                .filter(|_| !was_open && matches!(classify(line), Line::Marker { .. }))
        };
        self.fences.read(fence.or_else(after_marker));
        self.open_fence = self.open_fence.or(Some(self.number)).filter(|_| self.fences.is_open());
        was_open || fence.is_some()
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = Visible<'a>;

    fn next(&mut self) -> Option<Visible<'a>> {
        loop {
            let from_line = self.rest;
            let line = self.next_line()?;
            // A comment that opens on a fence's own line would hide the block, so that line is left whole.
            let is_code =
                self.fences.is_open() || (self.open_comment.is_none() && Fence::parse_nested(line).is_some());
            let text = if is_code { Some(line.into()) } else { self.strip_comments(line, from_line) };
            if let Some(text) = text {
                return Some(Visible { number: self.number, is_fenced: self.read_fence(&text), text });
            }
        }
    }
}

/// The offset of the next `<!--` in `text[bytes]`, which is the rest of a line. A `<!--` in a code span does not count.
fn find_opener(
    text: &str,
    bytes: std::ops::Range<usize>,
    mut has_text: bool,
    last_backtick: Option<usize>,
) -> Option<usize> {
    let (mut at, mut span_length) = (bytes.start, None);
    for run in text.as_bytes()[bytes].chunk_by(|a, b| *a == b'`' && *b == b'`') {
        if run[0] == b'`' {
            let may_close = last_backtick.is_some_and(|last| last >= at + run.len());
            span_length = match span_length {
                Some(length) if length != run.len() && may_close => Some(length),
                None if may_close => Some(run.len()),
                _ => None,
            };
        } else if run[0] == b'<' && span_length.is_none() && text[at..].starts_with(OPENER) {
            let after = &text[at + OPENER.len()..];
            // In the middle of a line, an opener with no closer of its own is text, as in "Type <!-- first".
            let is_closed = || after.split(OPENER).next().is_some_and(|inside| inside.contains(CLOSER));
            if !text[..at].ends_with('\\') && (!has_text || is_closed()) {
                return Some(at);
            }
        }
        has_text |= !run[0].is_ascii_whitespace();
        at += run.len();
    }
    None
}

/// Whether the line is a link definition that leads nowhere, such as `[//]: # (text)`, which serves as a comment.
fn is_link_comment(line: &str) -> bool {
    let target = line.trim_start().strip_prefix('[').and_then(|line| line.split_once("]:"));
    target.is_some_and(|(_, target)| matches!(target.split_whitespace().next(), Some("#" | "<>")))
}
