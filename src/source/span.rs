//! Places in a text, as reports give them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::line::{Line, Lines};

/// A place in the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct Position {
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// The offset in bytes from the start of the UTF-8 text. A byte-order mark is counted.
    pub offset: usize,
}

/// A range of the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct Span {
    /// The first character.
    pub start: Position,
    /// The place just past the last character.
    pub end: Position,
}

/// An empty span at the start of the text. Actions and blocks that are built in code have this span.
impl Default for Span {
    fn default() -> Self {
        Self::START
    }
}

impl Span {
    pub(crate) const START: Self = {
        let start = Position { line: 1, column: 1, offset: 0 };
        Self { start, end: start }
    };

    pub(crate) fn bytes(&self) -> Range<usize> {
        self.start.offset..self.end.offset
    }

    pub(crate) fn first_line(&self) -> Line {
        Line::numbered(self.start.line)
    }

    pub(crate) fn lines(&self) -> Lines {
        self.first_line().through(Line::numbered(self.end.line))
    }
}
