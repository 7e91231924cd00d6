//! The verdict on a plan, and its renderings. They decide nothing.

mod agent;
mod ast_diff;
pub(crate) mod document_prompt;
#[cfg(feature = "cli")]
pub(crate) mod github;
pub(crate) mod human;
#[cfg(feature = "cli")]
pub(crate) mod json;
#[cfg(any(feature = "cli", test))]
pub(crate) mod manual;
pub(crate) mod patch;
pub(crate) mod prompt;
#[cfg(feature = "cli")]
pub(crate) mod sarif;

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) use ast_diff::align;
pub use ast_diff::{DiffRow, DiffStatus};

use crate::diagnostic::{AppliedFix, Diagnostic, Severity};
use crate::document::Document;
use crate::plan::{Place, Plan};

/// The version of every JSON document that plangate prints.
pub(crate) const JSON_VERSION: u32 = 1;
/// What [`Report::feedback`] stays within.
pub(crate) const FEEDBACK_BYTES: usize = 4000;

/// The verdict on one plan. It displays as a report for people, and serializes as `plangate parse` prints it, less
/// the feedback. One that is deserialized lacks the plan's text, and so quotes no lines.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Report {
    /// The version of this document's format.
    version: u32,
    /// Whether no diagnostic is an error.
    pub valid: bool,
    /// The name of the format that the text was judged in. `None` if it could not be read at all.
    pub format: Option<String>,
    /// The plan, only if it is valid, so that nothing can act on half of one.
    pub plan: Option<Plan>,
    /// In a format of documents: the document, only if it is valid.
    pub document: Option<Document>,
    /// Errors and warnings, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// The top-level nodes around each structural fault, beside what the format expected.
    pub ast_diff: Vec<DiffRow>,
    /// The numbers, from 1, of the actions that pre-flight could not play. Empty without a workspace.
    #[serde(default)]
    pub unchecked: Vec<usize>,
    /// What was repaired before the check.
    pub fixes: Vec<AppliedFix>,
    /// The text after those repairs. `None` if there were none.
    pub text: Option<String>,
    /// The text that was checked, kept only if there are diagnostics to quote it for.
    #[serde(skip)]
    pub(crate) source: String,
    #[serde(skip)]
    pub(crate) places: Vec<Place>,
    /// The text is a file that its author edits, and not an answer to be given again.
    #[serde(skip)]
    pub(crate) is_document: bool,
}

/// The verdict on one plan, as the command prints it.
#[cfg(feature = "cli")]
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Printed<'a> {
    #[serde(flatten)]
    report: &'a Report,
    /// What to tell the model. Null if there is no diagnostic.
    feedback: Option<String>,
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
    pub(crate) fn refusal(fault: impl Into<Diagnostic>) -> Self {
        Self::new("", None, vec![fault.into()], Vec::new(), Vec::new())
    }

    /// This report on `original`, no longer valid because of `faults`.
    pub(crate) fn refuse(mut self, original: &str, faults: Vec<Diagnostic>) -> Self {
        self.diagnostics.extend(faults);
        self.diagnostics.sort_by_key(|found| found.span.start.offset);
        Self { valid: false, plan: None, source: self.text.as_deref().unwrap_or(original).to_owned(), ..self }
    }

    /// This report with each warning as an error.
    pub(crate) fn denying_warnings(mut self) -> Self {
        self.diagnostics.iter_mut().for_each(|found| found.severity = Severity::Error);
        if self.diagnostics.is_empty() {
            self
        } else {
            Self { valid: false, plan: None, document: None, ..self }
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn feedback_for_gate(&self, bytes: usize, denies_warnings: bool) -> String {
        if denies_warnings {
            self.clone().denying_warnings().feedback_within(bytes)
        } else {
            self.feedback_within(bytes)
        }
    }

    /// The feedback for a model that wrote the text as a file, and so can edit it.
    #[cfg(feature = "cli")]
    pub(crate) fn feedback_on_a_file(self) -> String {
        Self { is_document: true, ..self }.feedback()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn printed(&self, bytes: usize, denies_warnings: bool) -> Printed<'_> {
        Printed {
            report: self,
            feedback: (!self.diagnostics.is_empty()).then(|| self.feedback_for_gate(bytes, denies_warnings)),
        }
    }

    /// The report as Markdown for the model that wrote the plan, in under 4 KB.
    pub fn feedback(&self) -> String {
        self.feedback_within(FEEDBACK_BYTES)
    }

    /// As [`feedback`](Self::feedback), within `bytes`. The first error is shown even if it alone is longer.
    pub fn feedback_within(&self, bytes: usize) -> String {
        agent::render(self, bytes)
    }

    /// The plan, or this report as an error.
    ///
    /// # Errors
    /// If the plan is not valid, or is a [`document`](Self::document).
    pub fn into_plan(mut self) -> Result<Plan, InvalidPlanError> {
        self.plan.take().ok_or_else(|| InvalidPlanError::new(self))
    }

    /// The number and the label of each unchecked action.
    #[cfg(feature = "cli")]
    pub(crate) fn unchecked_labels(&self) -> impl Iterator<Item = (usize, &str)> {
        self.unchecked
            .iter()
            .filter_map(|&number| Some((number, self.places.get(number - 1)?.label.as_str())))
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match human::render(self, "plan", human::Look::LIBRARY).trim_end() {
            "" if self.is_document => f.write_str("the document is valid"),
            "" => f.write_str("the plan is valid"),
            rendered => f.write_str(rendered),
        }
    }
}

/// A plan was refused. It displays as the whole report, with the AST diff.
#[derive(Clone, thiserror::Error)]
#[error("{0}")]
pub struct InvalidPlanError(Box<Report>);

impl InvalidPlanError {
    pub(crate) fn new(report: Report) -> Self {
        Self(Box::new(report))
    }

    /// The diagnostics, the AST diff and the feedback.
    pub fn report(&self) -> &Report {
        &self.0
    }
}

/// `main` and `unwrap` print errors this way, and the report is what their reader needs.
impl fmt::Debug for InvalidPlanError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "InvalidPlanError:\n{self}")
    }
}
