//! Runs the agent loop with the caller's Python functions.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString, PyTuple};

use super::convert::{Object, ToPython};
use super::keywords::{answer, bytes};
use crate::bindings::Failure;
use crate::driver::{Need, Session};
use crate::{Exit, StopReason};

pyo3::import_exception!(subprocess, TimeoutExpired);

pub(super) struct Callbacks<'a, 'py> {
    pub(super) model: &'a Bound<'py, PyAny>,
    pub(super) run: &'a Bound<'py, PyAny>,
    pub(super) ask: Option<&'a Bound<'py, PyAny>>,
    /// Whether the model may return tool-call objects instead of text.
    pub(super) takes_calls: bool,
}

impl Callbacks<'_, '_> {
    pub(super) fn drive(&self, py: Python, mut session: Session, mut need: Need) -> Object {
        loop {
            let next = match need {
                Need::Answer(prompt) => {
                    let stop_reason =
                        push_reply(py, &self.model.call1((prompt,))?, &mut session, self.takes_calls)?;
                    py.detach(|| session.answered(stop_reason))
                }
                Need::Approval(hazard) => {
                    // The result must be a real `bool`. A coroutine or the string "no" is truthy, and must not allow a
                    // hazard.
                    let decide = |ask: &Bound<PyAny>| ask.call1((hazard.to_python(py)?,))?.extract::<bool>();
                    let is_allowed = self.ask.map_or(Ok(false), decide)?;
                    py.detach(|| session.decided(is_allowed))
                }
                Need::Exit(command) => {
                    let exit = match self.run.call1((command.to_python(py)?,)) {
                        Err(error) if error.is_instance_of::<TimeoutExpired>(py) => {
                            Exit { status: -1, output: "The command timed out.".to_owned() }
                        }
                        ended => read_exit(&ended?)?,
                    };
                    py.detach(|| session.exited(exit))
                }
                Need::Nothing(outcome) => return outcome.to_python(py),
            };
            need = next.map_err(Failure::from)?;
        }
    }
}

/// Pushes the model's reply into the session, and returns its stop reason. The reply is one `(text, stop_reason)` pair,
/// or an iterable of such pairs.
fn push_reply(
    py: Python,
    reply: &Bound<PyAny>,
    session: &mut Session,
    takes_calls: bool,
) -> PyResult<Option<StopReason>> {
    let type_error =
        || PyTypeError::new_err("the model must return (text, stop_reason), or an iterable of such pairs");
    let is_pair = reply.is_instance_of::<PyTuple>() && !reply.get_item(0)?.is_instance_of::<PyTuple>();
    let chunks = match (is_pair, reply.is_instance_of::<PyString>()) {
        (true, _) => PyTuple::new(py, [reply])?.try_iter()?,
        (_, true) => return Err(type_error()),
        _ => reply.try_iter().map_err(|_| type_error())?,
    };
    let mut stop_reason = None;
    for chunk in chunks {
        let (text, word): (Option<Bound<PyAny>>, Option<String>) =
            chunk?.extract().map_err(|_| type_error())?;
        stop_reason = word.as_deref().map(StopReason::from).or(stop_reason);
        let text = match &text {
            Some(calls) if takes_calls && !calls.is_instance_of::<PyBytes>() => {
                answer(calls, true)?.as_bytes().to_vec()
            }
            _ => text.as_ref().map(bytes).transpose()?.unwrap_or_default(),
        };
        if !py.detach(|| session.push(&text)) {
            if !is_pair && reply.hasattr("close")? {
                reply.call_method0("close")?;
            }
            break;
        }
    }
    Ok(stop_reason)
}

/// Reads a pair of status and output, or a `subprocess.CompletedProcess`.
fn read_exit(ended: &Bound<PyAny>) -> PyResult<Exit> {
    let (status, streams) = if let Ok((status, output)) = ended.extract::<(i32, Bound<PyAny>)>() {
        (status, vec![output])
    } else if ended.hasattr("returncode")? {
        (ended.getattr("returncode")?.extract()?, vec![ended.getattr("stdout")?, ended.getattr("stderr")?])
    } else {
        return Err(PyTypeError::new_err("the runner must return (status, output), or a CompletedProcess"));
    };
    let printed =
        streams.iter().filter(|stream| !stream.is_none()).map(bytes).collect::<PyResult<Vec<_>>>()?;
    Ok(Exit { status, output: String::from_utf8_lossy(&printed.concat()).into_owned() })
}
