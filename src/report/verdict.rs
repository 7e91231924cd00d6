//! The result of validating one text.

use serde::{Deserialize, Serialize};

use crate::diagnostic::{AppliedFix, Diagnostic, Rule};
use crate::document::Document;
use crate::markdown::DiffRow;
use crate::plan::{Place, Plan};
use crate::schema::ChatFormat;
use crate::source::Span;
use crate::source::text::escape;

/// The version of every JSON document that plangate prints.
pub(crate) const JSON_VERSION: u32 = 1;

/// The result of validating one plan.
///
/// It displays as a report for people. It serializes to the JSON that `plangate parse` prints, without the feedback. A
/// deserialized report does not have the plan's text, so it cannot quote any lines.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS), ts(rename = "Verdict"))]
#[non_exhaustive]
pub struct Report {
    /// The version of this JSON format.
    pub(super) version: u32,
    /// Whether the text is valid, which means that no diagnostic is an error.
    pub valid: bool,
    /// The name of the format that the text was validated in. `None` if it could not be read at all.
    pub format: Option<String>,
    /// The plan, if it is valid. An invalid plan is left out, so that no caller can act on a part of it.
    pub plan: Option<Plan>,
    /// The parsed document, if the format describes documents. If there are errors, this is the most likely
    /// interpretation of the text.
    pub document: Option<Document>,
    /// Errors and warnings, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// The top-level Markdown nodes around each structural error, compared with what the format expected.
    #[cfg_attr(test, ts(rename = "astDiff"))]
    pub ast_diff: Vec<DiffRow>,
    /// The numbers, from 1, of the actions that pre-flight could not simulate. Empty without a workspace.
    #[serde(default)]
    pub unchecked: Vec<usize>,
    /// The fixes that were applied before the check.
    pub fixes: Vec<AppliedFix>,
    /// The text after the fixes. `None` if no fix was applied.
    pub text: Option<String>,
    /// The text that was checked. It is kept only if there are diagnostics that need to quote it.
    #[serde(skip)]
    pub(crate) source: String,
    #[serde(skip)]
    pub(crate) places: Vec<Place>,
    /// The text is a document. The feedback then asks for edits to the file, and not for a new answer.
    #[serde(skip)]
    pub(crate) is_document: bool,
    /// How many actions had been carried out before the plan was resumed.
    #[serde(skip)]
    pub(crate) done: usize,
    /// The report on the text up to the early rejection, if the caller stopped a stream there. The feedback is made
    /// from this report.
    #[serde(skip)]
    pub(crate) before_stop: Option<Box<Report>>,
}

impl Eq for Report {}

/// Two reports are equal if their JSON is.
impl PartialEq for Report {
    fn eq(&self, other: &Self) -> bool {
        (self.valid, &self.format, &self.plan, &self.document, &self.diagnostics)
            == (other.valid, &other.format, &other.plan, &other.document, &other.diagnostics)
            && (&self.ast_diff, &self.unchecked, &self.fixes, &self.text)
                == (&other.ast_diff, &other.unchecked, &other.fixes, &other.text)
    }
}

impl Report {
    pub(crate) fn new(
        text: &str,
        plan: Option<Plan>,
        diagnostics: Vec<Diagnostic>,
        ast_diff: Vec<DiffRow>,
        places: Vec<Place>,
    ) -> Self {
        let valid = !diagnostics.iter().any(Diagnostic::is_error);
        let source = if diagnostics.is_empty() { String::new() } else { text.to_owned() };
        Self {
            version: JSON_VERSION,
            valid,
            format: None,
            document: None,
            is_document: false,
            done: 0,
            before_stop: None,
            plan: plan.filter(|_| valid),
            diagnostics,
            ast_diff,
            unchecked: Vec::new(),
            fixes: Vec::new(),
            text: None,
            source,
            places,
        }
    }

    /// The report on input that could not be parsed at all.
    pub(crate) fn of_unreadable_input(fault: impl Into<Diagnostic>) -> Self {
        Self::new("", None, vec![fault.into()], Vec::new(), Vec::new())
    }

    /// Adds `faults` to this report, and marks it invalid. `original` is the text before any fixes.
    pub(crate) fn reject_with(mut self, original: &str, faults: Vec<Diagnostic>) -> Self {
        self.diagnostics.extend(faults);
        self.diagnostics.sort_by_key(|found| found.span.start.offset);
        Self { valid: false, plan: None, source: self.text.as_deref().unwrap_or(original).to_owned(), ..self }
    }

    /// Keeps only the diagnostics for which `is_kept` is true. It is called with each diagnostic and its index.
    #[cfg(feature = "cli")]
    pub(crate) fn keep(&mut self, mut is_kept: impl FnMut(usize, &Diagnostic) -> bool) {
        let all = std::mem::take(&mut self.diagnostics);
        let count = all.len();
        self.diagnostics =
            (0..).zip(all).filter(|(at, found)| is_kept(*at, found)).map(|(_, found)| found).collect();
        if self.diagnostics.len() < count {
            self.ast_diff.clear();
        }
        self.valid = !self.diagnostics.iter().any(Diagnostic::is_error);
    }

    /// The report for a request that is wrong in itself, whatever its plan says.
    pub(crate) fn of_invalid_request(why: impl ToString) -> Self {
        Self::of_unreadable_input(Diagnostic::new(
            Rule::InvalidRequest,
            Span::START,
            escape(&why.to_string()),
        ))
    }

    /// The error message, if the mistake is in the caller's request and not in the plan.
    pub(crate) fn mistake_in_request(&self) -> Option<&str> {
        self.diagnostics
            .first()
            .filter(|found| found.code == Rule::InvalidRequest)
            .map(|found| &*found.message)
    }

    /// The number and the label of each unchecked action.
    #[cfg(feature = "cli")]
    pub(crate) fn unchecked_labels(&self) -> impl Iterator<Item = (usize, &str)> {
        self.unchecked
            .iter()
            .filter_map(|&number| Some((number, self.places.get(number - 1)?.label.as_str())))
    }

    /// The chat format, if the text is a chat answer (prose with changes in it) and not an action plan.
    pub(crate) fn chat_format(&self) -> Option<ChatFormat> {
        self.format.as_deref().and_then(ChatFormat::named)
    }

    pub(crate) fn is_chat_answer(&self) -> bool {
        self.chat_format().is_some()
    }

    /// The word for the text in messages.
    pub(crate) fn noun(&self) -> &'static str {
        match (self.is_document, self.is_chat_answer()) {
            (true, _) => "document",
            (false, true) => "answer",
            (false, false) => "plan",
        }
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
    }
}
