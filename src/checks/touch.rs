//! The paths that a step reads and writes, which policy and the guards look at.

use crate::plan::{Operation, PathRef, Step};
use crate::source::Line;

/// A path that an action reads or writes. A folder's path ends with `/`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Touch {
    pub(super) path: String,
    pub(super) line: Line,
    pub(super) access: Access,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Access {
    /// Its text would be handed to the model.
    Read,
    /// It would be created, changed or deleted.
    Write,
    /// It would be moved to this path.
    MoveTo(String),
}

/// The paths of a step as they are written in the plan. Pre-flight adds the targets of links and the contents of
/// folders.
pub(super) fn as_written(step: &Step) -> Vec<Touch> {
    let touch = |path: PathRef, access| Touch { path: path.as_str().to_owned(), line: path.line, access };
    let mut touches: Vec<_> = step.written_paths().map(|path| touch(path, Access::Write)).collect();
    for operation in &step.operations {
        match *operation {
            Operation::Read(path) | Operation::Copy { from: path, .. } => {
                touches.push(touch(path, Access::Read))
            }
            Operation::Move { from, to, .. } => {
                touches.push(touch(from, Access::MoveTo(to.as_str().to_owned())))
            }
            _ => {}
        }
    }
    touches
}
