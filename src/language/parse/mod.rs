//! Checks whether a file's text is valid in its language. A language without a real parser is checked only for matching
//! brackets and quotes.

mod brackets;
#[cfg(feature = "syntax")]
mod code;
mod data;
mod grammar;
#[cfg(feature = "syntax")]
mod stack;
#[cfg(feature = "syntax")]
mod unchanged;

pub(crate) use brackets::curly_quote;
pub(crate) use grammar::Grammar;

use crate::source::text::line_of;

/// The result of parsing a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Verdict {
    Valid,
    /// The text parses, but one object has this key a second time on this line.
    RepeatedKey {
        key: String,
        line: usize,
    },
    /// The text needs Python 3.12 only because an f-string has a backslash between its braces, which is a common
    /// mistake.
    #[cfg_attr(not(feature = "syntax"), expect(dead_code, reason = "only the parser for Python finds it"))]
    BackslashInFString {
        line: usize,
    },
    /// The line counts from 1.
    Invalid {
        reason: String,
        line: usize,
    },
    /// The text was not parsed. The words complete "because …".
    NotChecked(&'static str),
}

impl Verdict {
    const TOO_DEEP: Self = Self::NotChecked("it nests too deeply");

    fn invalid_at(text: &str, offset: usize, reason: impl ToString) -> Self {
        Self::Invalid { reason: reason.to_string(), line: line_of(text, offset) }
    }

    pub(crate) fn parses(&self) -> bool {
        matches!(self, Self::Valid | Self::RepeatedKey { .. } | Self::BackslashInFString { .. })
    }
}
