//! Tracks where a model's thinking starts and ends. Changes drafted there are not meant to be applied.

use crate::markdown::line::Tag;
use crate::source::{Line, Lines};

/// Opening and closing delimiters of the models and servers that do not use an ordinary tag.
const OTHER_DELIMITERS: [[&str; 2]; 3] = [
    ["◁think▷", "◁/think▷"],
    ["<|channel|>analysis", "<|channel|>final"],
    ["Thinking...", "...done thinking."],
];

#[derive(Default)]
pub(super) struct Thinking {
    /// The line where the current thinking started. `None` outside thinking.
    pub(super) open: Option<Line>,
    /// The lines of each finished piece of thinking, in order.
    pub(super) ranges: Vec<Lines>,
}

impl Thinking {
    /// Updates the state with the next line of prose.
    pub(super) fn read(&mut self, line: Line, text: &str) {
        let text = text.trim();
        for [opener, closer] in OTHER_DELIMITERS {
            // Ollama's "Thinking..." is an ordinary word, so it counts only when it is alone on the first line.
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
            // A sentence may only mention the tag, as in "remove the <think> tag".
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

    /// Some servers omit the opening tag. The thinking then starts after the previous thinking, or on the first line.
    fn close(&mut self, line: Line) {
        let start = self.open.take().unwrap_or(self.ranges.last().map_or(Line::FIRST, |last| last.end));
        if start <= line {
            self.ranges.push(start.through(line));
        }
    }

    pub(super) fn contains(&self, line: Line) -> bool {
        let range = self.ranges.get(self.ranges.partition_point(|range| range.end <= line));
        range.is_some_and(|range| range.contains(line))
    }
}
