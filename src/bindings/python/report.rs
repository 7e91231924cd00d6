//! The report as a Python object.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyType;

use super::convert::{Object, ToPython};
use super::errors::value_error;
use crate::plan::Place;
use crate::report::FEEDBACK_BYTES;
use crate::source::Line;

/// The data that a report's feedback needs and its JSON lacks, in this order:
///
/// 1. The source text.
/// 2. Whether the text is a document.
/// 3. How many actions were done before this resume.
/// 4. For each action: its label, its start and end lines, and whether it was parsed without an error.
/// 5. The label of each diagnostic.
type FeedbackContext = (String, bool, usize, Vec<(String, usize, usize, bool)>, Vec<Option<String>>);

/// The arguments from which pickle rebuilds a report. If the caller stopped a stream at an error, the last is the
/// report on the text up to that error.
type Pickled = (String, FeedbackContext, Option<Py<PyAny>>);

/// The result of validating one plan.
#[pyclass(frozen, module = "plangate")]
pub(super) struct Report {
    #[pyo3(get)]
    valid: bool,
    #[pyo3(get)]
    format: Option<String>,
    #[pyo3(get)]
    plan: Py<PyAny>,
    #[pyo3(get)]
    document: Py<PyAny>,
    #[pyo3(get)]
    diagnostics: Py<PyAny>,
    #[pyo3(get)]
    ast_diff: Py<PyAny>,
    #[pyo3(get)]
    fixes: Py<PyAny>,
    #[pyo3(get)]
    unchecked: Vec<usize>,
    #[pyo3(get)]
    text: Option<String>,
    inner: crate::Report,
}

#[pymethods]
impl Report {
    /// The constructor for pickle.
    #[new]
    fn new(py: Python, json: &str, context: FeedbackContext, before_stop: Option<&Self>) -> PyResult<Self> {
        let (mut report, (source, is_document, done, places, labels)): (crate::Report, _) =
            (serde_json::from_str(json).map_err(value_error)?, context);
        let place = |(label, start, end, is_well_formed)| {
            let lines = Line::numbered(start).up_to(Line::numbered(end));
            Place { label, lines, is_well_formed }
        };
        (report.source, report.is_document, report.places) =
            (source, is_document, places.into_iter().map(place).collect());
        (report.done, report.before_stop) = (done, before_stop.map(|it| it.inner.clone().into()));
        report.diagnostics.iter_mut().zip(labels).for_each(|(found, label)| found.label = label);
        Self::of(py, &report)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, Pickled)> {
        let report = &self.inner;
        let place = |place: &Place| {
            (place.label.clone(), place.lines.start.number(), place.lines.end.number(), place.is_well_formed)
        };
        let labels = report.diagnostics.iter().map(|found| found.label.clone()).collect();
        let context = (
            report.source.clone(),
            report.is_document,
            report.done,
            report.places.iter().map(place).collect(),
            labels,
        );
        let before_stop = report.before_stop.as_deref().map(|it| it.to_python(py)).transpose()?;
        Ok((py.get_type::<Self>(), (self.to_json()?, context, before_stop)))
    }

    /// The report as Markdown for the model that wrote the plan.
    #[pyo3(signature = (max_bytes=FEEDBACK_BYTES))]
    fn feedback(&self, py: Python, max_bytes: usize) -> String {
        py.detach(|| self.inner.feedback_within(max_bytes))
    }

    /// The report as `plangate parse` prints it.
    fn to_json(&self) -> PyResult<String> {
        Ok(serde_json::to_string(&self.inner.printed(FEEDBACK_BYTES)).map_err(std::io::Error::from)?)
    }

    /// A report is true only if it is valid, so `if plangate.check(text):` cannot accept an invalid plan.
    fn __bool__(&self) -> bool {
        self.valid
    }

    fn __str__(&self) -> String {
        self.inner.to_string()
    }

    fn __repr__(&self) -> String {
        format!(
            "<Report: {}, {} diagnostics>",
            if self.valid { "valid" } else { "invalid" },
            self.inner.diagnostics.len()
        )
    }
}

impl Report {
    fn of(py: Python, report: &crate::Report) -> PyResult<Self> {
        Ok(Self {
            valid: report.valid,
            format: report.format.clone(),
            plan: report.plan.to_python(py)?,
            document: report.document.to_python(py)?,
            diagnostics: report.diagnostics.to_python(py)?,
            ast_diff: report.ast_diff.to_python(py)?,
            fixes: report.fixes.to_python(py)?,
            unchecked: report.unchecked.clone(),
            text: report.text.clone(),
            inner: report.clone(),
        })
    }
}

impl ToPython for crate::Report {
    fn to_python(&self, py: Python) -> Object {
        Report::of(py, self)?.into_py_any(py)
    }
}
