//! The exact text of blocks, and the errors that can be found by looking at one block alone.

use std::borrow::Cow;

use super::state::Parser;
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::fence::{self, Fence};
use crate::markdown::{Kind, Node};
use crate::plan::Block;
use crate::readers::block_text;
use crate::source::text::{dedent, quote};
use crate::source::{Line, Lines, Source, split_lines};

pub(super) fn fenced(source: &Source, node: &Node) -> Block {
    block_text::fenced(source, node.lines, normalized_text(source, node.inside(), node.lines.start))
}

pub(super) fn indented(source: &Source, node: &Node) -> String {
    let text = normalized_text(source, node.lines, node.lines.start - 1);
    split_lines(&text).map(|line| dedent(line, 3).strip_prefix('\t').unwrap_or(dedent(line, 4))).collect()
}

/// The text of `lines`, with line feeds as line endings. A carriage return counts as a line ending only if the plan
/// itself uses it: on its first line, or on `intro_line`, which introduces `lines`.
pub(super) fn normalized_text<'a>(source: &Source<'a>, lines: Lines, intro_line: Line) -> Cow<'a, str> {
    let (own, first) = (source.ending(intro_line), source.ending(Line::FIRST));
    block_text::with_line_feeds(source.lines(lines), if own != "\r" && first == "\r\n" { first } else { own })
}

/// Whether a line starts with a shell prompt: `$ make`, `me@host:~/shop$ make` or `PS C:\shop> make`.
fn has_prompt(line: &str) -> bool {
    let line = line.trim_start();
    let line = line
        .strip_prefix('(')
        .and_then(|rest| rest.split_once(") "))
        .map_or(line, |(_, after_venv)| after_venv);
    let Some((word, _)) = line.split_once(' ') else { return false };
    let is_host =
        word.contains('@') && word.contains(':') && word.ends_with(['$', '#', '%']) && !word.contains('=');
    let is_windows = (word == "PS" || word.get(1..3) == Some(":\\")) && line.contains('>');
    ["$", "%", "❯", "➜", ">>>"].contains(&word)
        || is_host
        || (is_windows && (word == "PS" || word.contains('>')))
}

impl Parser<'_> {
    /// Reports a command that is written as a terminal transcript. The shell would try to run the prompt and the
    /// output.
    pub(super) fn check_transcript(&mut self, block: &Block) {
        let mut commands = block
            .text
            .lines()
            .enumerate()
            .filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'));
        if let Some((nth, line)) = commands.next().filter(|(_, line)| has_prompt(line)) {
            let message = format!(
                "{} starts with a terminal's prompt, so the block is a transcript, not a command",
                quote(line)
            );
            let span = self.cx.source.line_span(block.span.first_line() + 1 + nth);
            self.report(
                Diagnostic::new(Rule::InvalidValue, span, message)
                    .help("write only the command, without the prompt and without its output"),
            );
        }
    }

    /// Reports a block that is never closed, or that contains an opening fence as long as its own. Returns whether the
    /// block's fences are valid.
    ///
    /// Repair usually finds the cause and replaces this diagnostic. But it is this diagnostic that rejects the plan.
    pub(super) fn check_fence(&mut self, node: &Node, owner: impl Fn() -> String) -> bool {
        let source = self.cx.source;
        let Some(opener) = Fence::parse(self.cx.first_line(node)) else { return true };
        let collision = fence::scan(source, node.inside()).find(|(_, inner)| inner.collides_with(&opener));
        let fault = match collision {
            _ if node.kind == (Kind::Fenced { closed: false }) => {
                self.expected(node.lines.end, format!("a closing fence of {opener}"));
                let message = format!("the block of {} is never closed", owner());
                Diagnostic::new(Rule::UnclosedFence, self.first_line_span(node), message)
                    .help(format!("finish the block, and close it with a line of {opener}"))
            }
            Some((line, _)) => {
                self.expected(node.lines.start, "a block with no fence as long as its own inside it");
                let message = format!("the block of {} holds a fence as long as its own", owner());
                Diagnostic::new(Rule::MisnestedFence, self.first_line_span(node), message)
                    .related(source.line_span(line), "opens a block inside it")
                    .help("close the block before this line, or give it a fence longer than every fence inside it")
            }
            // Repair may end a block at a line that is not a closer. Repair has then reported the missing closer.
            None => {
                return Fence::parse(source.line(node.lines.last())).is_some_and(|last| last.closes(&opener));
            }
        };
        self.unexpected(node);
        self.report(fault.label(format!("opened with {opener}")));
        false
    }
}
