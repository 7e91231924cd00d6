//! The verdict as a Python object.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyType;

use super::convert::{Object, ToPython};
use super::errors::value_error;
use crate::plan::Place;
use crate::report::FEEDBACK_BYTES;
use crate::source::Line;

/// What a report's feedback needs beside its JSON: the text, whether that is a document, how many actions were
/// done, each action's label, lines and soundness, and each diagnostic's label.
type Quotable = (String, bool, usize, Vec<(String, usize, usize, bool)>, Vec<Option<String>>);

/// The arguments that make a report again. The last is the report from before a stream was stopped.
type Pickled = (String, Quotable, Option<Py<PyAny>>);

/// The verdict on one plan.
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
    whole: crate::Report,
}

#[pymethods]
impl Report {
    /// For pickle.
    #[new]
    fn new(py: Python, json: &str, quotable: Quotable, before_stop: Option<&Self>) -> PyResult<Self> {
        let (mut report, (source, is_document, done, places, labels)): (crate::Report, _) =
            (serde_json::from_str(json).map_err(value_error)?, quotable);
        let place = |(label, start, end, is_sound)| {
            let lines = Line::numbered(start).up_to(Line::numbered(end));
            Place { label, lines, is_sound }
        };
        (report.source, report.is_document, report.places) =
            (source, is_document, places.into_iter().map(place).collect());
        (report.done, report.before_stop) = (done, before_stop.map(|it| it.whole.clone().into()));
        report.diagnostics.iter_mut().zip(labels).for_each(|(found, label)| found.label = label);
        Self::of(py, &report)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, Pickled)> {
        let report = &self.whole;
        let place = |place: &Place| {
            (place.label.clone(), place.lines.start.number(), place.lines.end.number(), place.is_sound)
        };
        let labels = report.diagnostics.iter().map(|found| found.label.clone()).collect();
        let quotable = (
            report.source.clone(),
            report.is_document,
            report.done,
            report.places.iter().map(place).collect(),
            labels,
        );
        let before_stop = report.before_stop.as_deref().map(|it| it.to_python(py)).transpose()?;
        Ok((py.get_type::<Self>(), (self.to_json()?, quotable, before_stop)))
    }

    /// The report as Markdown for the model that wrote the plan.
    #[pyo3(signature = (max_bytes=FEEDBACK_BYTES))]
    fn feedback(&self, py: Python, max_bytes: usize) -> String {
        py.detach(|| self.whole.feedback_within(max_bytes))
    }

    /// The report as `plangate parse` prints it.
    fn to_json(&self) -> PyResult<String> {
        Ok(serde_json::to_string(&self.whole.printed(FEEDBACK_BYTES)).map_err(std::io::Error::from)?)
    }

    /// So that `if plangate.check(text):` cannot pass an invalid plan.
    fn __bool__(&self) -> bool {
        self.valid
    }

    fn __str__(&self) -> String {
        self.whole.to_string()
    }

    fn __repr__(&self) -> String {
        format!(
            "<Report: {}, {} diagnostics>",
            if self.valid { "valid" } else { "invalid" },
            self.whole.diagnostics.len()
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
            whole: report.clone(),
        })
    }
}

impl ToPython for crate::Report {
    fn to_python(&self, py: Python) -> Object {
        Report::of(py, self)?.into_py_any(py)
    }
}
