//! The one type in which every fault is reported.

mod apply;
mod findings;
mod own_code;
mod rule;
mod severity;

use serde::{Deserialize, Serialize};

pub(crate) use apply::apply_fixes;
pub(crate) use findings::Findings;
pub use own_code::OwnCode;
pub(crate) use rule::Kind;
#[cfg(any(feature = "cli", test))]
pub(crate) use rule::Setting;
pub use rule::{Rule, UnknownRule};
pub(crate) use severity::Level;
pub use severity::Severity;

use crate::markdown::TooComplex;
use crate::source::{DecodeError, Source, Span, Splice};

/// One fault, located at its cause.
#[derive(Debug, Clone, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct Diagnostic {
    /// The rule that was broken.
    pub code: Rule,
    /// Whether the fault makes the plan invalid.
    pub severity: Severity,
    /// What is wrong, on one line.
    pub message: String,
    /// What to do about it, on one line.
    pub help: Option<String>,
    /// Evidence on several lines, such as the closest match for a FIND.
    pub detail: Option<String>,
    /// The file in the workspace that the fault is about, if there is one.
    pub path: Option<String>,
    /// Where the cause is.
    pub span: Span,
    /// Other places that explain it.
    pub related: Vec<Related>,
    /// The repair, if one is known.
    pub fix: Option<Fix>,
    /// In the format `tool-calls`, the call that has the fault.
    pub call: Option<Call>,
    /// A few words to show under the span.
    #[serde(skip)]
    pub(crate) label: Option<String>,
    /// The path of the neighbouring document that this was checked against. A change there may have caused the fault.
    #[serde(skip)]
    #[cfg_attr(
        not(feature = "cli"),
        allow(dead_code, reason = "only the command checks a file's neighbours")
    )]
    pub(crate) neighbour: Option<Box<str>>,
}

/// One of an answer's tool calls.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct Call {
    /// Its index in the list that was given, counted from 0.
    pub index: usize,
    /// Its `call_id` or `id`, if it has one.
    pub id: Option<String>,
}

/// Another location that is involved in a fault.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct Related {
    /// How this location is involved.
    pub message: String,
    /// Where it is.
    pub span: Span,
}

/// Edits that repair one fault.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct Fix {
    /// Whether the result is certain.
    pub safety: Safety,
    /// For a safe fix, the fact in the text that rules out every other reading.
    pub witness: Option<String>,
    /// The edits, in order. They do not overlap.
    pub edits: Vec<TextEdit>,
}

/// How certain a fix is. As an argument, this is the least certain kind of fix to apply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Safety {
    /// The fix loses no words, and a fact in the text (the witness) rules out every other interpretation.
    Safe,
    /// The fix is a guess. For example, it deletes prose or adds a closing fence.
    Unsafe,
}

/// Replaces a stretch of the text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct TextEdit {
    /// What to remove.
    pub span: Span,
    /// What to put there.
    pub replacement: String,
}

/// A fix that was made.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct AppliedFix {
    /// The rule that was broken.
    pub code: Rule,
    /// How sure the fix was.
    pub safety: Safety,
    /// For a safe fix, the fact in the text that ruled out every other reading.
    pub witness: Option<String>,
    /// What was wrong.
    pub message: String,
    /// Where the fault was, in the text as it was before the round of fixes that included this one.
    pub span: Span,
    /// The lines that the fix removed.
    pub deleted: Option<String>,
}

impl Diagnostic {
    pub(crate) fn new(code: Rule, span: Span, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: code.severity(),
            message: message.into(),
            help: None,
            detail: None,
            path: None,
            span,
            related: Vec::new(),
            fix: None,
            call: None,
            label: None,
            neighbour: None,
        }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn about(self, path: &str) -> Self {
        Self { path: Some(path.trim_end_matches('/').to_owned()), ..self }
    }

    pub(crate) fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    pub(crate) fn against(self, neighbour: Option<&str>) -> Self {
        Self { neighbour: neighbour.map(Into::into), ..self }
    }

    pub(crate) fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub(crate) fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push(Related { message: message.into(), span });
        self
    }

    /// Adds a repair that `witness` proves.
    pub(crate) fn safe_fix(
        self,
        witness: impl Into<String>,
        source: &Source,
        splices: impl IntoIterator<Item = Splice>,
    ) -> Self {
        let fix = Fix { safety: Safety::Safe, witness: Some(witness.into()), ..Fix::guess(source, splices) };
        Self { fix: Some(fix), ..self }
    }

    pub(crate) fn unsafe_fix(self, source: &Source, splices: impl IntoIterator<Item = Splice>) -> Self {
        Self { fix: Some(Fix::guess(source, splices)), ..self }
    }

    /// The message, the detail and the help together, for output formats that have a single text field.
    #[cfg(feature = "cli")]
    pub(crate) fn full_text(&self) -> String {
        let help = self.help.as_ref().map(|help| format!("help: {help}"));
        [Some(self.message.clone()), self.detail.clone(), help]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("\n")
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The label and the neighbour are not serialised, so equality ignores them.
impl PartialEq for Diagnostic {
    fn eq(&self, other: &Self) -> bool {
        let Self {
            code,
            severity,
            message,
            help,
            detail,
            path,
            span,
            related,
            fix,
            call,
            label: _,
            neighbour: _,
        } = self;
        (code, severity, message, help) == (&other.code, &other.severity, &other.message, &other.help)
            && (detail, path, span) == (&other.detail, &other.path, &other.span)
            && (related, fix, call) == (&other.related, &other.fix, &other.call)
    }
}

impl Fix {
    fn guess(source: &Source, splices: impl IntoIterator<Item = Splice>) -> Self {
        let edit = |splice: Splice| TextEdit { span: source.span(splice.bytes), replacement: splice.text };
        Self { safety: Safety::Unsafe, witness: None, edits: splices.into_iter().map(edit).collect() }
    }

    /// Marks an unsafe fix as safe, because the caller chose to apply this rule's fixes with the safe ones.
    pub(crate) fn take_as_safe(&mut self) {
        self.safety = Safety::Safe;
        self.witness.get_or_insert_with(|| "the caller counts this rule's fixes as safe".to_owned());
    }

    /// The same edits as an unsafe fix.
    pub(crate) fn into_unsafe(self) -> Self {
        Self { safety: Safety::Unsafe, witness: None, ..self }
    }
}

impl From<DecodeError> for Diagnostic {
    fn from(error: DecodeError) -> Self {
        match error {
            DecodeError::TooLarge => Self::new(Rule::LimitExceeded, Span::START, error.to_string())
                .help("split it into smaller parts"),
            DecodeError::NotText { span, .. } => {
                Self::new(Rule::InvalidEncoding, span, format!("the input is not readable text: {error}"))
                    .help("save it as UTF-8, or as UTF-16 with a byte-order mark")
            }
        }
    }
}

impl From<TooComplex> for Diagnostic {
    fn from(error: TooComplex) -> Self {
        Self::new(Rule::LimitExceeded, Span::START, error.to_string())
            .help("split the text, or put long passages in fenced blocks")
    }
}

#[cfg(feature = "cli")]
impl Safety {
    pub(crate) fn allowing(unsafe_fixes: bool) -> Self {
        if unsafe_fixes { Self::Unsafe } else { Self::Safe }
    }
}
