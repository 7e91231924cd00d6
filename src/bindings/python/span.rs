//! A span as a Python object. A plan has many spans and callers read few of them, so the `Position` objects are made on
//! demand.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyType};

use super::convert::{Object, ToPython};

type Ends = (Py<PyAny>, Py<PyAny>);

#[pyclass(frozen, eq, module = "plangate")]
#[derive(PartialEq)]
pub(super) struct Span(crate::Span);

#[pymethods]
impl Span {
    /// The constructor for pickle.
    #[new]
    fn new(start: &Bound<PyAny>, end: &Bound<PyAny>) -> PyResult<Self> {
        let read = |position: &Bound<PyAny>| {
            let [line, column, offset] =
                ["line", "column", "offset"].map(|name| position.getattr(name)?.extract());
            PyResult::Ok(crate::Position { line: line?, column: column?, offset: offset? })
        };
        Ok(Self(crate::Span { start: read(start)?, end: read(end)? }))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, Ends)> {
        Ok((py.get_type::<Self>(), (self.start(py)?, self.end(py)?)))
    }

    #[getter]
    fn start(&self, py: Python) -> Object {
        self.0.start.to_python(py)
    }

    #[getter]
    fn end(&self, py: Python) -> Object {
        self.0.end.to_python(py)
    }

    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        [("start", self.start(py)?), ("end", self.end(py)?)].into_py_dict(py)
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("Span(start={}, end={})", self.start(py)?, self.end(py)?))
    }
}

impl ToPython for crate::Span {
    fn to_python(&self, py: Python) -> Object {
        Span(*self).into_py_any(py)
    }
}
