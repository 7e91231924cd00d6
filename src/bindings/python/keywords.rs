//! Converts a method's root and keyword arguments for the code that both bindings share.

use std::collections::HashMap;
use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{IntoPyDict, PyBool, PyDict, PyInt, PyList, PyMapping, PyString};
use serde_json::Value;

use crate::MemoryWorkspace;
use crate::bindings::{Call, Method, Root};

pub(super) type Keywords<'py> = Bound<'py, PyDict>;

pub(super) fn call(
    method: Method,
    root: Option<&Bound<PyAny>>,
    keywords: Option<&Keywords>,
) -> PyResult<Call> {
    let mut options = Vec::new();
    for (name, given) in keywords.into_iter().flatten() {
        let name: String = name.extract()?;
        let value =
            value(&given).map_err(|_| PyTypeError::new_err(format!("{name}: unexpected type of value")))?;
        options.push((name.clone(), name, value));
    }
    Ok(Call::new(method, root.map(workspace).transpose()?, options)?)
}

/// Converts an option's value, which is a scalar or a flat collection of strings.
fn value(given: &Bound<PyAny>) -> PyResult<Value> {
    Ok(if given.is_none() {
        Value::Null
    } else if given.is_instance_of::<PyBool>() {
        given.extract::<bool>()?.into()
    } else if given.is_instance_of::<PyInt>() {
        given.extract::<i64>()?.into()
    } else if let Ok(text) = text(given) {
        text.into()
    } else if let Ok(mapping) = given.cast::<PyMapping>() {
        let entry =
            |item: Bound<PyAny>| Ok((text(&item.get_item(0)?)?, Value::from(text(&item.get_item(1)?)?)));
        Value::Object(mapping.items()?.iter().map(entry).collect::<PyResult<_>>()?)
    } else {
        given.try_iter()?.map(|item| text(&item?)).collect::<PyResult<Vec<_>>>()?.into()
    })
}

/// Converts a `str` or a path-like object.
fn text(given: &Bound<PyAny>) -> PyResult<String> {
    given.extract().or_else(|_| Ok(given.extract::<PathBuf>()?.to_string_lossy().into_owned()))
}

pub(super) fn workspace(root: &Bound<PyAny>) -> PyResult<Root> {
    if !root.is_instance_of::<PyDict>() {
        return Ok(Root::open(&root.extract::<PathBuf>()?)?);
    }
    let files = root.extract::<HashMap<String, Bound<PyAny>>>()?.into_iter();
    Ok(Root::Memory(
        files.map(|(path, text)| Ok((path, bytes(&text)?))).collect::<PyResult<MemoryWorkspace>>()?,
    ))
}

pub(super) fn bytes(value: &Bound<PyAny>) -> PyResult<Vec<u8>> {
    match value.is_instance_of::<PyString>() {
        true => value.extract::<String>().map(String::into_bytes),
        false => value.extract(),
    }
}

/// The text of an answer. If `may_be_calls` is true, the answer may also be a list, a dict or an object from a
/// provider's SDK, and is serialized as JSON.
pub(super) fn answer(value: &Bound<PyAny>, may_be_calls: bool) -> PyResult<PyBackedStr> {
    let py = value.py();
    if value.is_instance_of::<PyString>() {
        return value.extract();
    }
    let is_calls = value.is_instance_of::<PyList>()
        || value.is_instance_of::<PyDict>()
        || value.hasattr("model_dump")?;
    if !is_calls || !may_be_calls {
        return Err(PyTypeError::new_err(
            "the answer must be a str, or tool calls with format=\"tool-calls\"",
        ));
    }
    let dump = py.import("operator")?.call_method(
        "methodcaller",
        ("model_dump",),
        Some(&[("mode", "json")].into_py_dict(py)?),
    )?;
    let json =
        py.import("json")?.call_method("dumps", (value,), Some(&[("default", dump)].into_py_dict(py)?))?;
    json.extract()
}
