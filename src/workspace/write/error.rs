//! Why the workspace could not be written.

use std::io;
use std::path::{Path, PathBuf};

/// The workspace could not be written. The message says what state the files are left in.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {source}; {}{}", path.display(), if *has_recovered { RECOVERED } else { "" }, state.describe())]
#[non_exhaustive]
pub struct WriteError {
    /// The file or folder that could not be written.
    pub path: PathBuf,
    /// The underlying error.
    pub source: io::Error,
    pub(super) state: State,
    pub(super) has_recovered: bool,
}

const RECOVERED: &str = "an interrupted apply was rolled back first, and apart from that ";

impl WriteError {
    pub(crate) fn after_recovery(self) -> Self {
        Self { has_recovered: true, ..self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Unchanged,
    /// Nothing was changed, because the undo record could not be written.
    NoUndoRecord,
    PartlyApplied,
}

impl State {
    fn describe(self) -> &'static str {
        match self {
            Self::Unchanged => "nothing is changed",
            Self::NoUndoRecord => {
                "nothing is changed, as no undo record could be saved; pass --no-undo, or if the state folder is the \
                 problem, set XDG_STATE_HOME to a writable folder outside the root"
            }
            Self::PartlyApplied => {
                "the change is only partly applied: the old files are in .plangate-apply, and the next apply or undo \
                 tries to put them back"
            }
        }
    }
}

pub(super) type WriteResult<T = ()> = Result<T, WriteError>;

/// Attaches `path` to the error of an I/O result.
pub(super) fn with_path<T>(path: &Path, result: io::Result<T>) -> WriteResult<T> {
    result.map_err(|source| WriteError {
        path: path.to_owned(),
        source,
        state: State::Unchanged,
        has_recovered: false,
    })
}

pub(super) fn refuse<T>(path: &Path, why: impl Into<String>) -> WriteResult<T> {
    with_path(path, Err(io::Error::other(why.into())))
}
