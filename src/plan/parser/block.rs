//! The exact text of blocks, and the faults that show in one block alone.

use std::borrow::Cow;
use std::ops::Range;

use super::Parser;
use crate::diagnostic::{Diagnostic, Rule, Safety};
use crate::markdown::fence::{self, Fence};
use crate::markdown::line::is_heading;
use crate::markdown::{Kind, Node};
use crate::plan::Block;
use crate::source::text::{dedent, indent, strip_margin};
use crate::source::{Source, Splice, split_lines};

/// The lines of a block without its fences.
pub(super) fn inside(node: &Node) -> Range<usize> {
    match node.kind {
        Kind::Fenced { closed } => {
            node.lines.start + 1..(node.lines.end - usize::from(closed)).max(node.lines.start + 1)
        }
        _ => node.lines.clone(),
    }
}

pub(super) fn fenced(source: &Source, node: &Node) -> Block {
    let opener = Fence::parse(source.line(node.lines.start));
    let text = as_read(source, inside(node), node.lines.start);
    Block {
        language: opener.and_then(|opener| opener.language()).map(str::to_owned),
        text: match opener.map_or(0, |opener| opener.indent) {
            0 => text.into_owned(),
            width => split_lines(&text).map(|line| dedent(line, width)).collect(),
        },
        span: source.lines_span(node.lines.clone()),
    }
}

pub(super) fn indented(source: &Source, node: &Node) -> String {
    let text = as_read(source, node.lines.clone(), node.lines.start.saturating_sub(1));
    split_lines(&text).map(|line| dedent(line, 3).strip_prefix('\t').unwrap_or(dedent(line, 4))).collect()
}

/// The text of `lines`. Carriage returns are line endings only if the plan's own lines have them.
pub(super) fn as_read<'a>(source: &Source<'a>, lines: Range<usize>, structure: usize) -> Cow<'a, str> {
    let text = source.lines(lines);
    match [source.ending(structure), source.ending(0)] {
        ["\r", _] => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        ["\r\n", _] | [_, "\r\n"] => text.replace("\r\n", "\n").into(),
        _ => text.into(),
    }
}

impl Parser<'_> {
    /// Reports a block that never ends or holds an opening fence as long as its own, and says if it is sound.
    ///
    /// Repair usually finds the cause and replaces this report. This one is what keeps the plan out.
    pub(super) fn check_fence(&mut self, at: usize, owner: impl Fn() -> String) -> bool {
        let (source, node) = (self.cx.source, &self.nodes[at]);
        let Some(opener) = Fence::parse(self.head(at)) else { return true };
        let collision = fence::scan(source, inside(node)).find(|(_, inner)| inner.collides_with(&opener));
        let fault = match collision {
            _ if node.kind == (Kind::Fenced { closed: false }) => {
                self.expected(at + 1, format!("a closing fence of {opener}"));
                Diagnostic::new(
                    Rule::UnclosedFence,
                    self.head_span(at),
                    format!("the block of {} is never closed", owner()),
                )
                .help(format!("finish the block, and close it with a line of {opener}"))
            }
            Some((line, _)) => {
                self.expected(at, "a block with no fence as long as its own inside it");
                let message = format!("the block of {} holds a fence as long as its own", owner());
                Diagnostic::new(Rule::MisnestedFence, self.head_span(at), message)
                    .related(source.line_span(line), "opens a block inside it")
                    .help("close the block before this line, or give it a fence longer than every fence inside it")
            }
            // Repair ends a block without a closer where it has found, and reported, that one was lost.
            None => {
                return Fence::parse(source.line(node.lines.end - 1))
                    .is_some_and(|last| last.closes(&opener));
            }
        };
        self.unexpected(at);
        self.report(fault.label(format!("opened with {opener}")));
        false
    }

    /// Reports `lines`, the end of a field list, which start a body that was indented into it.
    pub(super) fn indented_body(&mut self, at: usize, lines: Range<usize>, owner: &str) {
        let source = self.cx.source;
        let width = indent(source.line(lines.start));
        let parts = || self.nodes[at].parts.iter().filter(|part| part.lines.start >= lines.start);
        let is_body = |part: &Node| {
            let line = source.line(part.lines.start);
            let is_label = || is_heading(line.trim_start()) && line.trim_start().starts_with("####");
            indent(line) == width && (part.kind == Kind::Fenced { closed: true } || is_label())
        };
        let margin = &source.line(lines.start)[..width];
        let is_uniform =
            lines.clone().all(|line| source.line(line).starts_with(margin) || source.is_blank(line));
        let message = format!("the block of {owner} is indented into the field list");
        let mut fault = Diagnostic::new(Rule::IndentedBlock, source.line_span(lines.start), message).help(
            "start both fences at the left margin, after the last field, and take that indent off the text",
        );
        if width > 0 && is_uniform && parts().all(is_body) {
            let unindent = lines.map(|line| {
                Splice::delete(
                    source.start(line)..source.end(line) - strip_margin(source.line(line), margin).len(),
                )
            });
            // One edit, as a block can have more lines than a report should have edits.
            let unindent: Vec<_> = unindent.collect();
            let whole = unindent[0].bytes.start..unindent[unindent.len() - 1].bytes.end;
            let kept: String = unindent
                .windows(2)
                .map(|pair| &source.text[pair[0].bytes.end..pair[1].bytes.start])
                .collect();
            fault = fault.fix(Safety::Safe, source, [Splice::replace(whole, kept)]);
        }
        self.report(fault);
        self.unexpected(at);
        self.expected(at + 1, "a fenced block at the left margin");
    }
}
