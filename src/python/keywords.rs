//! The keyword arguments of the functions on a plan, and of a validator's methods. An unknown one is an error.

use std::collections::HashMap;
use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use super::errors::value_error;
use crate::cli::setup::Choices;
use crate::job::{self, Job};
use crate::{DiskWorkspace, MemoryWorkspace, Rule, StopReason, Workspace};

pub(super) type Keywords<'py> = Bound<'py, PyDict>;

/// What a function is given: settings and a request in one.
pub(super) struct Call {
    pub(super) choices: Choices,
    /// Where the text lies, or would lie.
    pub(super) path: Option<PathBuf>,
}

pub(super) fn call(
    root: Option<PathBuf>,
    schema: Option<PathBuf>,
    options: Option<&Keywords>,
) -> PyResult<Call> {
    let (mut choices, mut path) = (Choices { root, schema, ..Choices::default() }, None);
    for (name, value) in options.into_iter().flatten() {
        match name.extract::<&str>()? {
            "config" => choices.config = value.extract()?,
            "deny_hazards" => choices.deny_hazards = value.extract()?,
            "extend_safe_fixes" => choices.also_fixes = rules(&value)?,
            "format" => choices.format = value.extract()?,
            "path" => path = value.extract()?,
            "require_end" => choices.require_end = value.extract()?,
            "stop_reason" => choices.stop_reason = stop_reason(value.extract()?)?,
            other => return Err(unexpected(other)),
        }
    }
    Ok(Call { choices, path })
}

/// What a validator's method is given.
pub(super) fn job(root: Option<&Bound<PyAny>>, options: Option<&Keywords>) -> PyResult<Job> {
    let mut job = Job { root: root.map(workspace).transpose()?, ..Job::default() };
    let (mut fix, mut unsafe_fixes) = (false, false);
    for (name, value) in options.into_iter().flatten() {
        match name.extract::<&str>()? {
            "extend_safe_fixes" => job.also_fixes = rules(&value)?,
            "fix" => fix = value.extract()?,
            "path" => job.path = value.extract()?,
            "resume_from" => job.from = value.extract()?,
            "stop_reason" => job.stop_reason = stop_reason(value.extract()?)?,
            "unsafe_fixes" => unsafe_fixes = value.extract()?,
            other => return Err(unexpected(other)),
        }
    }
    Ok(Job { fixes: job::fixes(fix, unsafe_fixes, &job.also_fixes).map_err(value_error)?, ..job })
}

fn workspace(root: &Bound<PyAny>) -> PyResult<Box<dyn Workspace + Send + Sync>> {
    if !root.is_instance_of::<PyDict>() {
        return Ok(Box::new(DiskWorkspace::open(root.extract::<PathBuf>()?)?));
    }
    let files = root.extract::<HashMap<String, Bound<PyAny>>>()?.into_iter();
    Ok(Box::new(files.map(|(path, text)| Ok((path, bytes(&text)?))).collect::<PyResult<MemoryWorkspace>>()?))
}

pub(super) fn bytes(value: &Bound<PyAny>) -> PyResult<Vec<u8>> {
    match value.is_instance_of::<PyString>() {
        true => value.extract::<String>().map(String::into_bytes),
        false => value.extract(),
    }
}

fn rules(codes: &Bound<PyAny>) -> PyResult<Vec<Rule>> {
    codes.extract::<Vec<String>>()?.iter().map(|code| code.parse().map_err(value_error)).collect()
}

pub(super) fn stop_reason(word: Option<&str>) -> PyResult<Option<StopReason>> {
    word.map(str::parse).transpose().map_err(value_error)
}

fn unexpected(name: &str) -> PyErr {
    PyTypeError::new_err(format!("unexpected keyword argument '{name}'"))
}
