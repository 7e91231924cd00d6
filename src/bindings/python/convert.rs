//! Converts plain values and collections to Python's built-in types.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList};

use crate::lesson::{BlockKind, NoteKind, Section};
use crate::{ChangeKind, DiffStatus, Effect, Map, MemoOp, Rule, Safety, Severity, Status, Value};

pub(super) type Object = PyResult<Py<PyAny>>;

pub(super) trait ToPython {
    fn to_python(&self, py: Python) -> Object;
}

impl ToPython for Vec<u8> {
    fn to_python(&self, py: Python) -> Object {
        PyBytes::new(py, self).into_py_any(py)
    }
}

macro_rules! scalars {
    (plain: $($plain:ty),*; named: $($named:ty),*) => {
        $(impl ToPython for $plain {
            fn to_python(&self, py: Python) -> Object {
                self.into_py_any(py)
            }
        })*
        $(impl ToPython for $named {
            fn to_python(&self, py: Python) -> Object {
                serde_json::to_value(self).map_err(std::io::Error::from)?.as_str().into_py_any(py)
            }
        })*
    };
}

scalars!(
    plain: bool, i32, u32, u64, usize, String;
    named: BlockKind, ChangeKind, DiffStatus, Effect, MemoOp, NoteKind, Rule, Safety, Section, Severity, Status
);

impl<T: ToPython> ToPython for Option<T> {
    fn to_python(&self, py: Python) -> Object {
        self.as_ref().map_or_else(|| Ok(py.None()), |value| value.to_python(py))
    }
}

impl<T: ToPython> ToPython for Vec<T> {
    fn to_python(&self, py: Python) -> Object {
        let list = PyList::empty(py);
        self.iter().try_for_each(|item| list.append(item.to_python(py)?))?;
        list.into_py_any(py)
    }
}

impl<T: ToPython> ToPython for Map<T> {
    fn to_python(&self, py: Python) -> Object {
        let dict = PyDict::new(py);
        self.iter().try_for_each(|(key, value)| dict.set_item(key, value.to_python(py)?))?;
        dict.into_py_any(py)
    }
}

impl ToPython for Value {
    fn to_python(&self, py: Python) -> Object {
        match self {
            Self::Text(text) => text.to_python(py),
            Self::Bool(value) => value.to_python(py),
            Self::Integer(value) => value.to_python(py),
            Self::List(paths) => paths.to_python(py),
            Self::Map(map) => map.to_python(py),
        }
    }
}
