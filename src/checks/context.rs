//! What a check needs to write a diagnostic.

use crate::diagnostic::{Diagnostic, Rule};
use crate::plan::Wording;
use crate::source::{Line, Source};

/// The answer's text, and the terms that messages use for its format.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) source: &'a Source<'a>,
    pub(crate) wording: &'a dyn Wording,
}

impl Context<'_> {
    /// A diagnostic that points at one line of the answer.
    pub(super) fn fault(&self, rule: Rule, line: Line, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(rule, self.source.line_span(line), message)
    }
}
