//! Where a model's thinking starts and ends. What it drafts there is not meant to be applied.

use crate::markdown::line::Tag;
use crate::source::{Line, Lines};

/// The marks of models and servers that use no ordinary tag: each opener with its closer.
const OTHER_MARKS: [[&str; 2]; 3] = [
    ["◁think▷", "◁/think▷"],
    ["<|channel|>analysis", "<|channel|>final"],
    ["Thinking...", "...done thinking."],
];

#[derive(Default)]
pub(super) struct Thinking {
    /// The line that opened the thinking, while that is open.
    pub(super) open: Option<Line>,
    /// Each stretch of thinking that has ended, in order.
    pub(super) stretches: Vec<Lines>,
}

impl Thinking {
    /// Takes a line of prose.
    pub(super) fn read(&mut self, line: Line, text: &str) {
        let text = text.trim();
        for [opener, closer] in OTHER_MARKS {
            // Ollama's mark is an ordinary word, so it counts only alone on the first line.
            if text.contains(opener) && (!opener.ends_with("...") || (line == Line::FIRST && text == opener))
            {
                self.open.get_or_insert(line);
            }
            if text.contains(closer) && self.open.is_some() {
                self.close(line);
            }
        }
        // aider stores thinking under a tag with a hash in its name.
        let is_thinking = |tag: &Tag| {
            tag.is_thinking() || tag.name.ends_with(":think") || tag.name.starts_with("thinking-content")
        };
        for (at, tag) in Tag::all(text).filter(|(_, tag)| is_thinking(tag)) {
            // A sentence may be about such a tag.
            let is_mentioned =
                text[..at].ends_with(['`', '"', '\'']) || (text[..at].ends_with(' ') && !tag.rest.is_empty());
            match tag.closing {
                false if !is_mentioned => _ = self.open.get_or_insert(line),
                true if !is_mentioned || (self.open.is_some() && !text[..at].ends_with('`')) => {
                    self.close(line)
                }
                _ => {}
            }
        }
    }

    /// Some servers leave the opening tag out, so a closer alone ends thinking too.
    fn close(&mut self, line: Line) {
        let start = self.open.take().unwrap_or(self.stretches.last().map_or(Line::FIRST, |last| last.end));
        if start <= line {
            self.stretches.push(start.through(line));
        }
    }

    pub(super) fn holds(&self, line: Line) -> bool {
        let stretch = self.stretches.get(self.stretches.partition_point(|stretch| stretch.end <= line));
        stretch.is_some_and(|stretch| stretch.contains(line))
    }
}
