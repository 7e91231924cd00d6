//! Why the workspace could not be written.

use std::io;
use std::path::{Path, PathBuf};

/// The workspace could not be written. Its message says what state that leaves the files in.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {source}; {}{}", path.display(), if *has_recovered { RECOVERED } else { "" }, state.describe())]
#[non_exhaustive]
pub struct WriteError {
    /// The file or folder at fault.
    pub path: PathBuf,
    /// What went wrong with it.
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
    /// It is the undo record that could not be written.
    Unrecorded,
    HalfMade,
}

impl State {
    fn describe(self) -> &'static str {
        match self {
            Self::Unchanged => "nothing is changed",
            Self::Unrecorded => {
                "nothing is changed, as it could not be undone; pass --no-undo, or if the state folder is at fault, set \
                 XDG_STATE_HOME to a writable folder outside the root"
            }
            Self::HalfMade => {
                "a change is half made: the old files are in .plangate-apply, and the next apply or undo tries to \
                 put them back"
            }
        }
    }
}

pub(super) type Outcome<T = ()> = Result<T, WriteError>;

/// Says which path a result is about.
pub(super) fn at<T>(path: &Path, result: io::Result<T>) -> Outcome<T> {
    result.map_err(|source| WriteError {
        path: path.to_owned(),
        source,
        state: State::Unchanged,
        has_recovered: false,
    })
}

pub(super) fn refuse<T>(path: &Path, why: impl Into<String>) -> Outcome<T> {
    at(path, Err(io::Error::other(why.into())))
}
