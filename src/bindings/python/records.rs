//! Results as read-only Python objects, with attributes named as in the JSON.

use std::ops::Deref;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};

use super::convert::{Object, ToPython};
use crate::Event;

/// The attributes that `repr` omits. A file's content may be secret, and a `repr` often ends up in logs.
const NOT_SHOWN: [&str; 2] = ["before", "after"];

/// Declares a Python class for each struct. The fields are converted when the object is made, so reading an attribute
/// needs no conversion.
macro_rules! records {
    ($($class:ident from $rust:ty { $($field:ident $(as $name:literal)?),* })*) => {
        $(
            #[pyclass(frozen, module = "plangate")]
            struct $class {
                $(#[pyo3(get $(, name = $name)?)] $field: Py<PyAny>,)*
            }

            #[pymethods]
            impl $class {
                /// The constructor for pickle, which passes the attributes in order.
                #[new]
                #[pyo3(signature = (*values))]
                fn new(values: &Bound<PyTuple>) -> PyResult<Self> {
                    let [$($field),*] = values.extract()?;
                    Ok(Self { $($field),* })
                }

                fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>)> {
                    Ok((py.get_type::<Self>(), PyTuple::new(py, [$(&self.$field),*])?))
                }

                /// Returns the attributes as a dict. Nested objects are not converted to dicts.
                fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
                    let dict = PyDict::new(py);
                    $(dict.set_item([$($name,)? stringify!($field)][0], &self.$field)?;)*
                    Ok(dict)
                }

                fn __repr__(&self, py: Python) -> PyResult<String> {
                    let mut fields = Vec::new();
                    for (name, value) in self.to_dict(py)? {
                        if !NOT_SHOWN.contains(&name.extract()?) {
                            fields.push(format!("{name}={}", value.repr()?));
                        }
                    }
                    Ok(format!("{}({})", stringify!($class), fields.join(", ")))
                }

                fn __eq__(&self, py: Python, other: &Self) -> PyResult<bool> {
                    Ok($(self.$field.bind(py).eq(&other.$field)?)&&*)
                }
            }

            impl ToPython for $rust {
                fn to_python(&self, py: Python) -> Object {
                    $class { $($field: self.$field.to_python(py)?),* }.into_py_any(py)
                }
            }
        )*

        pub(super) fn register(module: &Bound<PyModule>) -> PyResult<()> {
            $(module.add_class::<$class>()?;)*
            Ok(())
        }
    };
}

records! {
    Position from crate::Position { line, column, offset }
    Plan from crate::Plan { title, metadata, rationale, sections, memos, message, actions }
    Document from crate::Document { kind, nodes }
    Node from crate::Node { kind, id, title, checked, fields, blocks, span, children }
    Memo from crate::Memo { op, text, comment }
    Action from crate::Action { kind, effect, target, fields, blocks, edits, message, span }
    Block from crate::Block { language, text, span }
    Edit from crate::Edit { find, replace, position }
    EditPosition from crate::EditPosition { anchors, line, at_end }
    Diagnostic from crate::Diagnostic { code, severity, message, help, detail, path, span, related, fix, call }
    Call from crate::Call { index, id }
    Related from crate::Related { message, span }
    Fix from crate::Fix { safety, witness, edits }
    TextEdit from crate::TextEdit { span, replacement }
    AppliedFix from crate::AppliedFix { code, safety, witness, message, span, deleted }
    DiffRow from crate::DiffRow { status, index, line, node }
    Fixed from crate::Fixed { text, report }
    Change from crate::Change { path, kind, before, after, executable, moved_from, secret }
    Command from crate::Command { action, text, cwd, env, timeout, background, allow_failure, fields }
    Applied from AppliedRecord { report, changes, removed_folders, commands, next, recovered, undoable, feedback }
    Preview from PreviewRecord { report, changes, removed_folders, commands, diff, interim_diff, digest }
    Undone from crate::Undone { restored, removed, recovered }
    Outcome from crate::Outcome { status, message, changes, commands, reads, other_actions, report, undo_steps, turns }
    CommandRun from crate::CommandRun { command, status, output }
    FileRead from crate::FileRead { path, text, note }
    StreamEvent from EventRecord { event, number, action, diagnostic }
    Tidied from crate::tidy::Tidied { text, diagnostics }
    Lesson from crate::lesson::Lesson { title, days, notes, total_blocks as "totalBlocks", total_days as "totalDays", warnings, stats }
    Day from crate::lesson::Day { day_number as "dayNumber", title, blocks }
    LessonBlock from crate::lesson::Block { kind as "type", content, line_number as "lineNumber", section, remark, implicit }
    LessonNote from crate::lesson::Note { kind as "type", content, line_number as "lineNumber" }
    LessonStats from crate::lesson::Stats {
        say_count as "sayCount", ask_count as "askCount", write_on_board_count as "writeOnBoardCount",
        activity_count as "activityCount", section_heading_count as "sectionHeadingCount",
        implicit_say_count as "implicitSayCount", total_lines as "totalLines", parsed_lines as "parsedLines"
    }
}

/// A preview, with its diff as a field.
pub(super) struct PreviewRecord {
    diff: Vec<u8>,
    interim_diff: Vec<u8>,
    preview: crate::Preview,
}

impl From<crate::Preview> for PreviewRecord {
    fn from(preview: crate::Preview) -> Self {
        Self { diff: preview.diff(), interim_diff: preview.interim_diff(), preview }
    }
}

impl Deref for PreviewRecord {
    type Target = crate::Preview;

    fn deref(&self) -> &crate::Preview {
        &self.preview
    }
}

/// What an apply did, with its feedback as a field.
pub(super) struct AppliedRecord {
    feedback: String,
    applied: crate::Applied,
}

impl From<crate::Applied> for AppliedRecord {
    fn from(applied: crate::Applied) -> Self {
        Self { feedback: applied.feedback(), applied }
    }
}

impl Deref for AppliedRecord {
    type Target = crate::Applied;

    fn deref(&self) -> &crate::Applied {
        &self.applied
    }
}

pub(super) struct EventRecord {
    event: String,
    number: Option<usize>,
    action: Option<crate::Action>,
    diagnostic: Option<crate::Diagnostic>,
}

impl From<Event> for EventRecord {
    fn from(event: Event) -> Self {
        let (event, number, action, diagnostic) = match event {
            Event::Action { number, action } => ("action", Some(number), Some(action), None),
            Event::Doomed { diagnostic } => ("doomed", None, None, Some(diagnostic)),
        };
        Self { event: event.to_owned(), number, action, diagnostic }
    }
}
