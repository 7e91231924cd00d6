//! The report on a plan, and its output formats. This module only presents results, and never decides whether a plan is
//! valid.

mod agent;
mod ast_diff;
#[cfg(feature = "cli")]
pub(crate) mod concise;
pub(crate) mod document_prompt;
#[cfg(feature = "cli")]
pub(crate) mod github;
pub(crate) mod human;
#[cfg(feature = "cli")]
pub(crate) mod json;
#[cfg(any(feature = "cli", test))]
pub(crate) mod manual;
pub(crate) mod patch;
pub(crate) mod progress;
#[cfg(feature = "cli")]
pub(crate) mod sarif;
mod verdict;

use std::fmt;

#[cfg(feature = "cli")]
pub(crate) use verdict::JSON_VERSION;
pub use verdict::Report;

use crate::plan::Plan;

/// The size limit of [`Report::feedback`], in bytes.
pub(crate) const FEEDBACK_BYTES: usize = 4000;

/// The report on one plan, as the command line prints it.
#[cfg(feature = "cli")]
#[derive(serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS), ts(rename = "Report"))]
pub(crate) struct Printed<'a> {
    #[serde(flatten)]
    report: &'a Report,
    /// What to tell the model. Null if there is no diagnostic.
    feedback: Option<String>,
}

impl Report {
    /// The diagnostics as [`feedback`](Self::feedback) lists them, without the opening verdict and the closing request
    /// for a new answer.
    #[cfg(feature = "cli")]
    pub(crate) fn faults_for_a_model(&self) -> String {
        agent::render_faults(self, FEEDBACK_BYTES)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn printed(&self, bytes: usize) -> Printed<'_> {
        Printed {
            report: self,
            feedback: (!self.diagnostics.is_empty()).then(|| self.feedback_within(bytes)),
        }
    }

    /// The report as Markdown for the model that wrote the plan, in under 4 KB.
    pub fn feedback(&self) -> String {
        self.feedback_within(FEEDBACK_BYTES)
    }

    /// Like [`feedback`](Self::feedback), with a limit of `bytes`. The first error is always shown, even if it alone
    /// exceeds the limit.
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
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match human::render(self, "plan", human::RenderOptions::LIBRARY).trim_end() {
            "" => write!(f, "the {} is valid", self.noun()),
            rendered => f.write_str(rendered),
        }
    }
}

/// A plan was rejected. The error displays as the whole report, with the AST diff.
#[derive(Clone, thiserror::Error)]
#[error("{0}")]
pub struct InvalidPlanError(Box<Report>);

impl InvalidPlanError {
    pub(crate) fn new(report: Report) -> Self {
        Self(Box::new(report))
    }

    /// The report, which has the diagnostics, the AST diff and the feedback.
    pub fn report(&self) -> &Report {
        &self.0
    }
}

/// Shows the whole report, because `main` and `unwrap` print errors with `Debug`.
impl fmt::Debug for InvalidPlanError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "InvalidPlanError:\n{self}")
    }
}
