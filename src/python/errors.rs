//! Python's own exceptions, for mistakes in a call.

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

use crate::cli::setup::{Choices, Setup};

pub(super) fn open(choices: &Choices) -> PyResult<Setup> {
    Setup::open(choices).map_err(|failure| match failure.os_error {
        Some(number) => PyOSError::new_err((number, failure.to_string())),
        None => value_error(failure),
    })
}

pub(super) fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}
