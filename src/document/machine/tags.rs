//! Reads a document as text with tags, like a tool that does not parse Markdown.
//!
//! A tag opens a node only at the start of a line or directly after another tag, so prose can mention tags. Tags in a
//! fenced block are ignored. A block that is never closed does not hide the closing tag of the element around it.

use super::STEPS_PER_LINE;
use super::inline::is_outside_code;
use super::state::{Extent, Machine};
use crate::diagnostic::{Diagnostic, Rule};
use crate::document::rows::Prose;
use crate::markdown::fence::Fence;
use crate::markdown::line::Tag;
use crate::markdown::tree::after_front_matter;
use crate::markdown::{Budget, TooComplex};
use crate::schema::documents::Shape;
use crate::source::{Line, Lines};

/// A tag's title is searched for within this many bytes, so that a line of many tags takes linear time.
const MAX_TEXT: usize = 1000;

/// The name of a tag, given the text after its `<`.
pub(super) fn name(text: &str) -> &str {
    text.split(|c: char| c.is_whitespace() || matches!(c, '/' | '>')).next().unwrap_or_default()
}

impl<'a> Machine<'a> {
    pub(super) fn read_tags(&mut self, budget: &Budget) -> Result<(), TooComplex> {
        let (source, mut line) = (self.source, after_front_matter(self.source));
        while line < source.all().end {
            budget.spend(STEPS_PER_LINE)?;
            line = match self.block_at(line, budget)? {
                Some(lines) => {
                    self.read_block(lines, true, &[]);
                    lines.end
                }
                None => self.read_tagged_line(line, budget).map(|()| line + 1)?,
            };
        }
        self.is_cut_short = self.close_unclosed(source.all().end, 0);
        self.finish_document();
        Ok(())
    }

    /// The lines of the fenced block that opens on `first`. `None` if an enclosing element closes before the block
    /// does.
    fn block_at(&self, first: Line, budget: &Budget) -> Result<Option<Lines>, TooComplex> {
        let Some(opener) = Fence::parse_nested(self.source.line(first)) else { return Ok(None) };
        let mut depths = vec![0_usize; self.open.len()];
        for line in first.up_to(self.source.all().end).after_first().iter() {
            let text = self.source.line(line);
            budget.spend(1 + text.len() / 64)?;
            let before_tag = text.split_once("</").map_or(text, |(before, _)| before);
            if Fence::parse_nested(before_tag).is_some_and(|fence| fence.closes(&opener)) {
                return Ok(Some(first.through(line)).filter(|_| before_tag.len() == text.len()));
            }
            for (_, tag) in Tag::all(text) {
                let Some(at) = self.depth_of(tag.name) else { continue };
                let Some(depth) = depths[at].checked_add_signed(if tag.closing { -1 } else { 1 }) else {
                    return Ok(None);
                };
                depths[at] = depth;
            }
        }
        Ok(None)
    }

    fn read_tagged_line(&mut self, line: Line, budget: &Budget) -> Result<(), TooComplex> {
        let text = self.source.line(line);
        let is_prose = is_outside_code(text);
        let mut unchecked = Some(Prose { shape: Some(Shape::Line), text: text.trim(), level: 0, item: None });
        self.out.ignores.read(line, text);
        self.check_leftovers(line);
        // A closing tag at the end of a line counts even after an unmatched backtick.
        let counts = |&(at, tag): &(usize, Tag)| is_prose(at) || (tag.closing && tag.rest.is_empty());
        for (at, tag) in Tag::all(text).filter(counts) {
            // Computing the span of a node or a fault scans the whole line, so a long line costs more.
            budget.spend(STEPS_PER_LINE + text.len() / 256)?;
            let before = text[..at].trim_end();
            if let Some(depth) = self.depth_of(tag.name).filter(|_| tag.closing) {
                if let Some(prose) = unchecked.take() {
                    self.check_line(line, prose);
                }
                self.close_unclosed(line + 1, depth + 1);
                self.close_until(line + 1, |machine| machine.open.len() > depth);
            } else if !tag.closing && (before.is_empty() || before.ends_with('>')) {
                let end_of_earlier = if before.is_empty() { line } else { line + 1 };
                self.open_tag(line, &text[at + 1..text.floor_char_boundary(at + MAX_TEXT)], end_of_earlier)?;
            }
        }
        if let Some(prose) = unchecked {
            self.check_line(line, prose);
        }
        Ok(())
    }

    /// `text` is the text after the tag's `<`. If an element of the same name is still open, that element is closed
    /// before the line `end_of_earlier`.
    fn open_tag(&mut self, line: Line, text: &'a str, end_of_earlier: Line) -> Result<(), TooComplex> {
        let tag = Prose { shape: Some(Shape::Tag), text, level: 0, item: None };
        let Some(found) = self.find_node(line, tag) else { return Ok(()) };
        if let Some(depth) = self.depth_of(name(text)) {
            self.close_unclosed(end_of_earlier, depth);
        }
        self.out.ignores.attach(line.alone());
        self.open_node(line, tag, found)?;
        if text.split_once('>').is_some_and(|(tag, _)| tag.ends_with('/')) {
            let keep = self.open.len() - 1;
            self.close_until(line + 1, |machine| machine.open.len() > keep);
        }
        Ok(())
    }

    /// The index in the stack of the innermost open element with this name.
    fn depth_of(&self, name: &str) -> Option<usize> {
        self.open.iter().rposition(|open| open.extent == Extent::Tag(name))
    }

    /// Closes all but the outermost `keep` nodes before the line `end`, although their closing tags are missing.
    /// Returns whether a fault was reported.
    fn close_unclosed(&mut self, end: Line, keep: usize) -> bool {
        let faults_before = self.out.findings.len();
        while let Some(open) = self.open.get(keep..).and_then(<[_]>::last) {
            let (entry, depth) = (&self.out.tree.entries[open.entry], self.open.len());
            let (level, start) = (entry.def.unclosed, entry.lines.start);
            if let Extent::Tag(name) = open.extent {
                let message = format!(
                    "this <{name}> is never closed, so the format's own tool would drop or misread it"
                );
                let fault = Diagnostic::new(Rule::MalformedItem, self.source.line_span(start), message);
                self.report(level, fault.help(format!("end it with </{name}>")));
            }
            self.close_until(end, |machine| machine.open.len() >= depth);
        }
        self.out.findings.len() > faults_before
    }
}
