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

use serde::Serialize;

pub(crate) use ast_diff::align;
pub use ast_diff::{DiffRow, DiffStatus};

use crate::diagnostic::{AppliedFix, Diagnostic};
use crate::document::Document;
use crate::plan::{Place, Plan};

/// The version of every JSON document that plangate prints.
pub(crate) const JSON_VERSION: u32 = 1;
/// What [`Report::feedback`] stays within.
pub(crate) const FEEDBACK_BYTES: usize = 4000;

/// The verdict on one plan. It displays as a report for people, and serializes as `plangate parse` prints it.
#[derive(Debug, Clone, Serialize)]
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
    pub unchecked: Vec<usize>,
    /// What was repaired before the check.
    pub fixes: Vec<AppliedFix>,
    /// The text after those repairs. `None` if there were none.
    pub text: Option<String>,
    /// The text that was checked, kept only if there are diagnostics to quote it for.
    #[serde(skip)]
    source: String,
    #[serde(skip)]
    places: Vec<Place>,
    /// The text is a file that its author edits, and not an answer to be given again.
    #[serde(skip)]
    pub(crate) is_document: bool,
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
