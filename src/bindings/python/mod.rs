//! The native module of the Python package. The GIL is released while Rust works.

mod convert;
mod driver;
mod errors;
mod keywords;
mod records;
mod report;
mod span;
mod validator;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command, and returns its exit status.
#[pyfunction]
fn run(py: Python, args: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::run(args))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_class::<validator::Validator>()?;
    module.add_class::<validator::Stream>()?;
    module.add_class::<report::Report>()?;
    module.add_class::<span::Span>()?;
    records::register(module)
}
