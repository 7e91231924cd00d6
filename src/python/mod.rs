//! The native half of the Python package. The GIL is released while Rust works.

mod records;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

use self::records::ToPython;
use crate::cli::setup::Setup;
use crate::{Safety, lesson};

pyo3::import_exception!(plangate, InvalidPlanError);

/// Judges a plan. With `fix`, repairs it in memory first.
#[pyfunction]
#[pyo3(signature = (text, root=None, schema=None, fix=false, *, unsafe_fixes=false, config=None))]
fn check(
    py: Python,
    text: &str,
    root: Option<PathBuf>,
    schema: Option<PathBuf>,
    fix: bool,
    unsafe_fixes: bool,
    config: Option<PathBuf>,
) -> PyResult<Py<PyAny>> {
    if unsafe_fixes && !fix {
        return Err(PyValueError::new_err("unsafe_fixes needs fix=True"));
    }
    let repair = fix.then_some(Safety::allowing(unsafe_fixes));
    py.detach(|| open(root, schema, config).map(|setup| setup.judge(text, repair)))?.to_python(py)
}

/// Returns the plan, or raises InvalidPlanError.
#[pyfunction]
#[pyo3(signature = (text, root=None, schema=None, *, config=None))]
fn parse(
    py: Python,
    text: &str,
    root: Option<PathBuf>,
    schema: Option<PathBuf>,
    config: Option<PathBuf>,
) -> PyResult<Py<PyAny>> {
    let report = py.detach(|| open(root, schema, config).map(|setup| setup.judge(text, None)))?;
    match &report.plan {
        Some(plan) => plan.to_python(py),
        None => Err(InvalidPlanError::new_err((report.to_string(), report.to_python(py)?))),
    }
}

/// Returns the repaired text, and the report on it.
#[pyfunction]
#[pyo3(signature = (text, root=None, schema=None, *, unsafe_fixes=false, config=None))]
fn fix(
    py: Python,
    text: &str,
    root: Option<PathBuf>,
    schema: Option<PathBuf>,
    unsafe_fixes: bool,
    config: Option<PathBuf>,
) -> PyResult<Py<PyAny>> {
    let repair =
        |setup: Setup| setup.validator.repair(text, Safety::allowing(unsafe_fixes), setup.workspace());
    py.detach(|| open(root, schema, config).map(repair))?.to_python(py)
}

/// Returns format instructions for a system prompt.
#[pyfunction]
#[pyo3(signature = (schema=None))]
fn prompt(py: Python, schema: Option<PathBuf>) -> PyResult<String> {
    py.detach(|| open(None, schema, None).map(|setup| setup.validator.prompt()))
}

/// Repairs model-written Markdown without touching code.
#[pyfunction]
#[pyo3(signature = (text, *, enable=Vec::new(), disable=Vec::new(), unsafe_fixes=false))]
fn tidy(
    py: Python,
    text: &str,
    enable: Vec<String>,
    disable: Vec<String>,
    unsafe_fixes: bool,
) -> PyResult<Py<PyAny>> {
    use crate::tidy::{Fix, Options};
    let named = |name: &String| name.parse::<Fix>().map_err(|error| PyValueError::new_err(error.to_string()));
    let options = Options::default().allow(Safety::allowing(unsafe_fixes));
    let options =
        enable.iter().try_fold(options, |options, name| named(name).map(|fix| options.enable(fix)))?;
    let options =
        disable.iter().try_fold(options, |options, name| named(name).map(|fix| options.disable(fix)))?;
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

fn open(root: Option<PathBuf>, schema: Option<PathBuf>, config: Option<PathBuf>) -> PyResult<Setup> {
    Setup::open(schema.as_deref(), config.as_deref(), root.as_deref()).map_err(|failure| {
        match root.iter().chain(&schema).chain(&config).find_map(|path| path.metadata().err()) {
            Some(error) => PyOSError::new_err((error.raw_os_error(), failure.to_string())),
            None => PyValueError::new_err(failure.to_string()),
        }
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
    records::register(module)
}
