//! How a run ends.

use std::fmt::Display;
use std::io;
use std::path::Path;

/// The exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Clean,
    Faulty,
    Failed,
    /// `apply` has stopped at a command.
    Paused,
}

/// Why the tool could not do its job.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Failure {
    message: String,
    /// The system's number for the error, if it is the system that refused. Python raises `OSError` for these.
    pub(crate) os_error: Option<i32>,
}

impl Failure {
    pub(super) fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), os_error: None }
    }

    pub(super) fn at(path: &Path, doing: &str, cause: impl Display) -> Self {
        Self::new(format!("cannot {doing} {}: {cause}", path.display()))
    }

    pub(super) fn io(path: &Path, doing: &str, error: &io::Error) -> Self {
        Self { os_error: error.raw_os_error(), ..Self::at(path, doing, error) }
    }

    pub(super) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::io(path, "read", &error)
    }
}
