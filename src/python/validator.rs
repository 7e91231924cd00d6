//! The reusable validator, with what needs one: preview, apply, streams and printing.

use std::path::PathBuf;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::convert::{Object, ToPython};
use super::errors::{open, value_error};
use super::keywords::{self, Keywords};
use super::records::{EventRecord, PreviewRecord};
use super::report::invalid;
use crate::cli::setup::Choices;
use crate::job::Job;
use crate::stream::Progress;
use crate::{ApplyError, DiskWorkspace, PrintError, Request, Schema};

/// A format and a configuration, read once, to judge many plans with.
#[pyclass(frozen, module = "plangate")]
pub(super) struct Validator(crate::Validator);

#[pymethods]
impl Validator {
    #[new]
    #[pyo3(signature = (*, format=None, schema=None, schema_text=None, config=None, require_end=false, deny_hazards=false))]
    fn new(
        format: Option<String>,
        schema: Option<PathBuf>,
        schema_text: Option<&str>,
        config: Option<PathBuf>,
        require_end: bool,
        deny_hazards: bool,
    ) -> PyResult<Self> {
        let read_schema = schema_text.map(Schema::from_toml).transpose().map_err(value_error)?;
        let choices =
            Choices { format, schema, read_schema, config, require_end, deny_hazards, ..Choices::default() };
        Ok(Self(open(&choices)?.validator))
    }

    /// Returns format instructions for a system prompt.
    fn prompt(&self) -> String {
        self.0.prompt()
    }

    /// Judges a plan or a document.
    #[pyo3(signature = (text, root=None, **options))]
    fn check(
        &self,
        py: Python,
        text: &str,
        root: Option<&Bound<PyAny>>,
        options: Option<&Keywords>,
    ) -> Object {
        let job = keywords::job(root, options)?;
        py.detach(|| self.0.judge(job.request(text))).to_python(py)
    }

    /// Returns what a plan would change, or raises InvalidPlanError.
    #[pyo3(signature = (text, root, **options))]
    fn preview(&self, py: Python, text: &str, root: &Bound<PyAny>, options: Option<&Keywords>) -> Object {
        let job = keywords::job(Some(root), options)?;
        let preview = py.detach(|| self.0.preview_request(job.request(text)).map(PreviewRecord::from));
        preview.map_err(|error| invalid(py, error.report()))?.to_python(py)
    }

    /// Makes a plan's file changes up to its first command, all or none.
    #[pyo3(signature = (text, root, *, skip_commands=false, allow_hazards=false, **options))]
    fn apply(
        &self,
        py: Python,
        text: &str,
        root: PathBuf,
        skip_commands: bool,
        allow_hazards: bool,
        options: Option<&Keywords>,
    ) -> Object {
        let (job, root) = (keywords::job(None, options)?, DiskWorkspace::open(root)?);
        let request =
            || Request { skips_commands: skip_commands, allows_hazards: allow_hazards, ..job.request(text) };
        match py.detach(|| self.0.apply(request(), &root)) {
            Ok(applied) => applied.to_python(py),
            Err(ApplyError::Invalid(error)) => Err(invalid(py, error.report())),
            Err(ApplyError::Write(error)) => Err(PyOSError::new_err(error.to_string())),
            Err(error) => Err(value_error(error)),
        }
    }

    /// Starts to judge an answer that arrives in chunks.
    #[pyo3(signature = (root=None, **options))]
    fn stream(this: Py<Self>, root: Option<&Bound<PyAny>>, options: Option<&Keywords>) -> PyResult<Stream> {
        Ok(Stream {
            validator: this,
            job: keywords::job(root, options)?,
            progress: Some(Progress::default()),
        })
    }

    /// Writes a plan, or a dict with the keys of its JSON, in this format.
    fn print(&self, py: Python, plan: &Bound<PyAny>) -> PyResult<String> {
        let options = PyDict::new(py);
        options.set_item("default", py.import("operator")?.call_method1("methodcaller", ("to_dict",))?)?;
        let json: String = py.import("json")?.call_method("dumps", (plan,), Some(&options))?.extract()?;
        let plan = serde_json::from_str(&json).map_err(value_error)?;
        py.detach(|| self.0.print(&plan)).map_err(|error| match error {
            PrintError::Invalid(error) => invalid(py, error.report()),
            error => value_error(error),
        })
    }
}

/// An answer that arrives in chunks.
#[pyclass(module = "plangate")]
pub(super) struct Stream {
    validator: Py<Validator>,
    job: Job,
    /// `None` once it is finished.
    progress: Option<Progress>,
}

#[pymethods]
impl Stream {
    /// Adds text or bytes, and returns the events that they bring.
    fn push(&mut self, py: Python, chunk: &Bound<PyAny>) -> Object {
        let (chunk, progress) = (keywords::bytes(chunk)?, self.progress.as_mut().ok_or_else(finished)?);
        let events = py.detach(|| progress.push(&chunk, &self.validator.get().0, &self.job.request("")));
        events.into_iter().map(EventRecord::from).collect::<Vec<_>>().to_python(py)
    }

    /// Ends the answer, and returns the last events and the report.
    #[pyo3(signature = (stop_reason=None))]
    fn finish(&mut self, py: Python, stop_reason: Option<&str>) -> PyResult<(Py<PyAny>, Py<PyAny>)> {
        self.job.stop_reason = keywords::stop_reason(stop_reason)?.or(self.job.stop_reason);
        let progress = self.progress.take().ok_or_else(finished)?;
        let (events, report) = py.detach(|| progress.finish(&self.validator.get().0, self.job.request("")));
        Ok((
            events.into_iter().map(EventRecord::from).collect::<Vec<_>>().to_python(py)?,
            report.to_python(py)?,
        ))
    }
}

fn finished() -> PyErr {
    PyValueError::new_err("the stream is finished")
}
