//! The exception that each failure becomes in Python.

use pyo3::exceptions::{PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::convert::ToPython;
use crate::bindings::Failure;

pyo3::import_exception!(plangate, InvalidPlanError);
pyo3::import_exception!(plangate, UndoError);

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let message = failure.to_string();
        Python::attach(|py| match failure {
            Failure::Type(_) => PyTypeError::new_err(message),
            Failure::Value(_) => PyValueError::new_err(message),
            // Given an errno, Python picks the subclass, such as PermissionError.
            Failure::System { source, path, .. } => match errno(py, &source) {
                Ok(number) => PyOSError::new_err((number, message, path.into_os_string())),
                Err(error) => error,
            },
            Failure::Refused(error) => match error.report().to_python(py) {
                Ok(report) => InvalidPlanError::new_err((message, report)),
                Err(error) => error,
            },
            Failure::NotUndone(crate::UndoError::Changed { paths, .. }) => {
                UndoError::new_err((message, paths))
            }
            Failure::NotUndone(_) => UndoError::new_err((message, Vec::<String>::new())),
        })
    }
}

/// The `errno` of an error. For an error that plangate itself raised, this is the closest match.
fn errno(py: Python, error: &std::io::Error) -> PyResult<i32> {
    use std::io::ErrorKind;
    // Windows error codes are not `errno` values.
    if let Some(number) = error.raw_os_error().filter(|_| cfg!(unix)) {
        return Ok(number);
    }
    let name = match error.kind() {
        ErrorKind::NotFound => "ENOENT",
        ErrorKind::NotADirectory => "ENOTDIR",
        ErrorKind::PermissionDenied => "EACCES",
        ErrorKind::ResourceBusy => "EBUSY",
        ErrorKind::StorageFull => "ENOSPC",
        _ => "EIO",
    };
    py.import("errno")?.getattr(name)?.extract()
}

pub(super) fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}
