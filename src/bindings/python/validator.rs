//! The `Validator` class. The package's top-level functions are wrappers around its methods.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;

use super::convert::{Object, ToPython};
use super::driver::Callbacks;
use super::errors::value_error;
use super::keywords::{self, Keywords, call, workspace};
use super::records::{AppliedRecord, EventRecord, PreviewRecord};
use crate::bindings::{self, Failure, Method, OwnedStream, Parsed, Root};
use crate::validator::settings::Choices;
use crate::{Event, Fixed, Safety, Schema};

type Given<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// Loads a format and a configuration once, and validates any number of plans with them.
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
        Ok(Self(choices.open(&[]).map_err(Failure::from)?))
    }

    /// Returns format instructions for a system prompt, with the policy that applies to the root.
    #[pyo3(signature = (root=None))]
    fn prompt(&self, root: Given) -> PyResult<String> {
        Ok(bindings::prompt(&self.0, root.map(workspace).transpose()?.as_ref())?)
    }

    /// Validates a plan or a document.
    #[pyo3(signature = (text, root=None, **options))]
    fn check(&self, py: Python, text: &Bound<PyAny>, root: Given, options: Option<&Keywords>) -> Object {
        let text = &*self.answer(text)?;
        let call = call(Method::Check, root, options)?;
        py.detach(|| call.check(&self.0, text))?.to_python(py)
    }

    /// Returns the plan or the document, or raises InvalidPlanError.
    #[pyo3(signature = (text, root=None, **options))]
    fn parse(&self, py: Python, text: &Bound<PyAny>, root: Given, options: Option<&Keywords>) -> Object {
        let text = &*self.answer(text)?;
        let call = call(Method::Check, root, options)?;
        match py.detach(|| call.parse(&self.0, text))? {
            Parsed::Plan(plan) => plan.to_python(py),
            Parsed::Document(document) => document.to_python(py),
        }
    }

    /// Returns the repaired text, and the report on it.
    #[pyo3(signature = (text, root=None, **options))]
    fn fix<'py>(
        &self,
        py: Python<'py>,
        text: &Bound<PyAny>,
        root: Given,
        options: Option<&Keywords<'py>>,
    ) -> Object {
        let text = &*self.answer(text)?;
        let options = options.cloned().unwrap_or_else(|| PyDict::new(py));
        if options.call_method1("setdefault", ("fix", true))?.is_truthy()? {
            let call = call(Method::Check, root, Some(&options))?;
            Fixed::new(text, py.detach(|| call.check(&self.0, text))?).to_python(py)
        } else {
            Err(value_error("fix always repairs; to validate without repairing, call check"))
        }
    }

    /// Returns what a plan would change, or raises InvalidPlanError.
    #[pyo3(signature = (text, root, **options))]
    fn preview(
        &self,
        py: Python,
        text: &Bound<PyAny>,
        root: &Bound<PyAny>,
        options: Option<&Keywords>,
    ) -> Object {
        let text = &*self.answer(text)?;
        let call = call(Method::Preview, Some(root), options)?;
        py.detach(|| call.preview(&self.0, text).map(PreviewRecord::from))?.to_python(py)
    }

    /// Makes a plan's file changes up to its first command. The changes are all or nothing.
    #[pyo3(signature = (text, root, **options))]
    fn apply(
        &self,
        py: Python,
        text: &Bound<PyAny>,
        root: &Bound<PyAny>,
        options: Option<&Keywords>,
    ) -> Object {
        let text = &*self.answer(text)?;
        let call = call(Method::Apply, Some(root), options)?;
        py.detach(|| call.apply(&self.0, text).map(AppliedRecord::from))?.to_python(py)
    }

    /// Undoes the last apply in the root. The undo is all or nothing.
    #[staticmethod]
    fn undo(py: Python, root: PathBuf) -> Object {
        py.detach(|| Ok::<_, Failure>(Root::disk(Some(&Root::open(&root)?))?.undo()?))?.to_python(py)
    }

    /// Carries out a task with a model and a command runner, and returns the outcome.
    #[pyo3(signature = (task, root, model, run, *, ask=None, **options))]
    fn drive<'py>(
        &self,
        task: &str,
        root: &Bound<'py, PyAny>,
        model: &Bound<'py, PyAny>,
        run: &Bound<'py, PyAny>,
        ask: Given<'_, 'py>,
        options: Option<&Keywords>,
    ) -> Object {
        let (session, need) =
            call(Method::Drive, Some(root), options)?.drive(&self.0, task, ask.is_some())?;
        Callbacks { model, run, ask, takes_calls: bindings::takes_calls(&self.0) }.drive(
            root.py(),
            session,
            need,
        )
    }

    /// Starts to validate an answer that arrives in chunks.
    #[pyo3(signature = (root=None, **options))]
    fn stream(&self, root: Given, options: Option<&Keywords>) -> PyResult<Stream> {
        Ok(Stream(call(Method::Check, root, options)?.stream(&self.0)?))
    }

    /// Writes a plan, or a dict with the keys of its JSON, in this format.
    fn print(&self, py: Python, plan: &Bound<PyAny>) -> PyResult<String> {
        let options = PyDict::new(py);
        options.set_item("default", py.import("operator")?.call_method1("methodcaller", ("to_dict",))?)?;
        let json: String = py.import("json")?.call_method("dumps", (plan,), Some(&options))?.extract()?;
        let plan = serde_json::from_str(&json).map_err(value_error)?;
        Ok(py.detach(|| self.0.print(&plan).map_err(Failure::from))?)
    }

    /// Repairs model-written Markdown without touching code.
    #[pyo3(signature = (text, *, enable=Vec::new(), disable=Vec::new(), unsafe_fixes=false))]
    fn tidy(
        &self,
        py: Python,
        text: &str,
        enable: Vec<String>,
        disable: Vec<String>,
        unsafe_fixes: bool,
    ) -> Object {
        let schema = self.0.formats.schema.clone().unwrap_or_default();
        let options =
            crate::tidy::Options::default().with_schema(schema).allow(Safety::allowing(unsafe_fixes));
        let options = options.switch(&enable, &disable).map_err(value_error)?;
        py.detach(|| crate::tidy::tidy(text, &options)).to_python(py)
    }

    /// Parses a scripted lesson plan. It never fails.
    #[staticmethod]
    fn parse_lesson(py: Python, text: &str) -> Object {
        py.detach(|| crate::lesson::parse(text)).to_python(py)
    }
}

impl Validator {
    fn answer(&self, value: &Bound<PyAny>) -> PyResult<PyBackedStr> {
        keywords::answer(value, bindings::takes_calls(&self.0))
    }
}

/// An answer that arrives in chunks.
#[pyclass(module = "plangate")]
pub(super) struct Stream(OwnedStream);

#[pymethods]
impl Stream {
    /// Adds a chunk of text or bytes, and returns the new events.
    fn push(&mut self, py: Python, chunk: &Bound<PyAny>) -> Object {
        let chunk = keywords::bytes(chunk)?;
        events(py, py.detach(|| self.0.push(&chunk))?)
    }

    /// Ends the answer, and returns the last events and the report.
    #[pyo3(signature = (stop_reason=None))]
    fn finish(&mut self, py: Python, stop_reason: Option<&str>) -> PyResult<(Py<PyAny>, Py<PyAny>)> {
        let (last, report) = py.detach(|| self.0.finish(stop_reason))?;
        Ok((events(py, last)?, report.to_python(py)?))
    }
}

fn events(py: Python, events: Vec<Event>) -> Object {
    events.into_iter().map(EventRecord::from).collect::<Vec<_>>().to_python(py)
}
