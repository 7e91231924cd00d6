//! The native half of the Python package. The GIL is released while Rust works.

mod convert;
mod errors;
mod keywords;
mod records;
mod report;
mod span;
mod validator;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

use self::convert::ToPython;
use self::errors::{open, value_error};
use self::keywords::{Call, Keywords, call};
use self::report::invalid;
use crate::cli::setup::Choices;
use crate::{Fixed, Report, Safety, job, lesson};

/// Judges a plan. With `fix`, repairs it in memory first.
#[pyfunction]
#[pyo3(signature = (text, root=None, schema=None, fix=false, *, unsafe_fixes=false, **options))]
fn check(
    py: Python,
    text: &str,
    root: Option<PathBuf>,
    schema: Option<PathBuf>,
    fix: bool,
    unsafe_fixes: bool,
    options: Option<&Keywords>,
) -> PyResult<Py<PyAny>> {
    judge(py, text, call(root, schema, options)?, fix, unsafe_fixes)?.to_python(py)
}

/// Returns the plan or the document, or raises InvalidPlanError.
#[pyfunction]
#[pyo3(signature = (text, root=None, schema=None, **options))]
fn parse(
    py: Python,
    text: &str,
    root: Option<PathBuf>,
    schema: Option<PathBuf>,
    options: Option<&Keywords>,
) -> PyResult<Py<PyAny>> {
    let report = judge(py, text, call(root, schema, options)?, false, false)?;
    match (&report.plan, &report.document) {
        (Some(plan), _) => plan.to_python(py),
        (_, Some(document)) => document.to_python(py),
        _ => Err(invalid(py, &report)),
    }
}

/// Returns the repaired text, and the report on it.
#[pyfunction]
#[pyo3(signature = (text, root=None, schema=None, *, unsafe_fixes=false, **options))]
fn fix(
    py: Python,
    text: &str,
    root: Option<PathBuf>,
    schema: Option<PathBuf>,
    unsafe_fixes: bool,
    options: Option<&Keywords>,
) -> PyResult<Py<PyAny>> {
    let report = judge(py, text, call(root, schema, options)?, true, unsafe_fixes)?;
    Fixed::new(text, report).to_python(py)
}

/// Returns format instructions for a system prompt.
#[pyfunction]
#[pyo3(signature = (schema=None, *, format=None, config=None, require_end=false))]
fn prompt(
    py: Python,
    schema: Option<PathBuf>,
    format: Option<String>,
    config: Option<PathBuf>,
    require_end: bool,
) -> PyResult<String> {
    let choices = Choices { schema, format, config, require_end, ..Choices::default() };
    py.detach(|| open(&choices).map(|setup| setup.validator.prompt()))
}

/// Repairs model-written Markdown without touching code.
#[pyfunction]
#[pyo3(signature = (text, *, enable=Vec::new(), disable=Vec::new(), unsafe_fixes=false, schema=None, config=None))]
fn tidy(
    py: Python,
    text: &str,
    enable: Vec<String>,
    disable: Vec<String>,
    unsafe_fixes: bool,
    schema: Option<PathBuf>,
    config: Option<PathBuf>,
) -> PyResult<Py<PyAny>> {
    let schema = open(&Choices { schema, config, ..Choices::default() })?.schema();
    let options = crate::tidy::Options::default().with_schema(schema).allow(Safety::allowing(unsafe_fixes));
    let options = options.switch(&enable, &disable).map_err(value_error)?;
    py.detach(|| crate::tidy::tidy(text, &options)).to_python(py)
}

/// Parses a scripted lesson plan. It never fails.
#[pyfunction]
fn parse_lesson(py: Python, text: &str) -> PyResult<Py<PyAny>> {
    py.detach(|| lesson::parse(text)).to_python(py)
}

/// Runs the command, and returns its exit status.
#[pyfunction]
fn run(py: Python, args: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::run(args))
}

fn judge(py: Python, text: &str, call: Call, fix: bool, unsafe_fixes: bool) -> PyResult<Report> {
    let fixes = job::fixes(fix, unsafe_fixes, &call.choices.also_fixes).map_err(value_error)?;
    py.detach(|| {
        let setup = open(&call.choices)?;
        // With a root, the path counts from there, as those in a plan do.
        let path = call.path.map(|path| call.choices.root.clone().unwrap_or_default().join(path));
        let location = setup.locate(path.as_deref()).map_err(value_error)?;
        Ok(setup.validator.judge(setup.request(text, &location, fixes)))
    })
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(check, module)?)?;
    module.add_function(wrap_pyfunction!(parse, module)?)?;
    module.add_function(wrap_pyfunction!(fix, module)?)?;
    module.add_function(wrap_pyfunction!(prompt, module)?)?;
    module.add_function(wrap_pyfunction!(tidy, module)?)?;
    module.add_function(wrap_pyfunction!(parse_lesson, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_class::<validator::Validator>()?;
    module.add_class::<validator::Stream>()?;
    module.add_class::<report::Report>()?;
    module.add_class::<span::Span>()?;
    records::register(module)
}
