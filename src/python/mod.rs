//! The native half of the Python package. The GIL is released while Rust works.

mod records;
mod validator;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::exceptions::{PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use self::records::ToPython;
use crate::cli::setup::{Choices, Setup};
use crate::{Fixed, Report, Safety, StopReason, lesson};

pyo3::import_exception!(plangate, InvalidPlanError);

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
    if unsafe_fixes && !fix {
        return Err(PyValueError::new_err("unsafe_fixes needs fix=True"));
    }
    judge(py, text, call(root, schema, options)?, fix.then_some(Safety::allowing(unsafe_fixes)))?
        .to_python(py)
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
    let report = judge(py, text, call(root, schema, options)?, None)?;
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
    let report = judge(py, text, call(root, schema, options)?, Some(Safety::allowing(unsafe_fixes)))?;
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
    use crate::tidy::{Fix, Options};
    let named = |name: &String| name.parse::<Fix>().map_err(value_error);
    let schema = open(&Choices { schema, config, ..Choices::default() })?.schema();
    let options = Options::default().with_schema(schema).allow(Safety::allowing(unsafe_fixes));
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

/// The keyword arguments that every function on a plan takes.
type Keywords<'py> = Bound<'py, PyDict>;

struct Call {
    choices: Choices,
    /// Where the text lies, or would lie.
    path: Option<PathBuf>,
}

fn call(root: Option<PathBuf>, schema: Option<PathBuf>, options: Option<&Keywords>) -> PyResult<Call> {
    let (mut choices, mut path) = (Choices { root, schema, ..Choices::default() }, None);
    for (name, value) in options.into_iter().flatten() {
        match name.extract::<&str>()? {
            "config" => choices.config = value.extract()?,
            "deny_hazards" => choices.deny_hazards = value.extract()?,
            "extend_safe_fixes" => {
                let codes: Vec<String> = value.extract()?;
                choices.also_fixes =
                    codes.iter().map(|code| code.parse()).collect::<Result<_, _>>().map_err(value_error)?;
            }
            "format" => choices.format = value.extract()?,
            "path" => path = value.extract()?,
            "require_end" => choices.require_end = value.extract()?,
            "stop_reason" => {
                let word: Option<&str> = value.extract()?;
                choices.stop_reason = word.map(str::parse::<StopReason>).transpose().map_err(value_error)?;
            }
            other => return Err(PyTypeError::new_err(format!("unexpected keyword argument '{other}'"))),
        }
    }
    Ok(Call { choices, path })
}

fn judge(py: Python, text: &str, call: Call, fixes: Option<Safety>) -> PyResult<Report> {
    py.detach(|| {
        let setup = open(&call.choices)?;
        // With a root, the path counts from there, as those in a plan do.
        let path = call.path.map(|path| call.choices.root.clone().unwrap_or_default().join(path));
        let location = setup.locate(path.as_deref()).map_err(value_error)?;
        Ok(setup.validator.judge(setup.request(text, &location, fixes)))
    })
}

fn open(choices: &Choices) -> PyResult<Setup> {
    Setup::open(choices).map_err(|failure| match failure.os_error {
        Some(number) => PyOSError::new_err((number, failure.to_string())),
        None => value_error(failure),
    })
}

fn invalid(py: Python, report: &Report) -> PyErr {
    report
        .to_python(py)
        .map_or_else(|error| error, |object| InvalidPlanError::new_err((report.to_string(), object)))
}

fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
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
    records::register(module)
}
