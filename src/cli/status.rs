//! The exit status, and the error for a run that could not be completed.

use std::fmt::Display;
use std::io;
use std::path::Path;

/// The exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Clean,
    Invalid,
    Failed,
    /// `apply` has stopped at a command.
    Paused,
}

/// Why the tool could not do its job.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub(super) struct Failure {
    message: String,
}

impl Failure {
    pub(super) fn new(message: impl Display) -> Self {
        Self { message: message.to_string() }
    }

    pub(super) fn at(path: &Path, doing: &str, cause: impl Display) -> Self {
        Self::new(format!("cannot {doing} {}: {cause}", path.display()))
    }

    pub(super) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::at(path, "read", error)
    }
}
