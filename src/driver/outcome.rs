//! The result of running a task with the driver.

use serde::Serialize;

use crate::{Action, Change, Command, Report};

/// Everything that happened while the driver ran a task.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// Why the loop ended.
    pub status: Status,
    /// What the model said to the user in its last plan, if anything.
    pub message: Option<String>,
    /// The changes of each apply, in order. A path that several applies changed is listed for each.
    pub changes: Vec<Change>,
    /// The commands that were run, in order.
    pub commands: Vec<CommandRun>,
    /// The files that the model asked to read, in order.
    pub reads: Vec<FileRead>,
    /// The last plan's actions that only the caller can carry out, such as a web search or a question to the user.
    pub other_actions: Vec<Action>,
    /// The report on the last answer.
    pub report: Option<Report>,
    /// How many times to call [`undo`](crate::DiskWorkspace::undo) to reverse all of the changes.
    pub undo_steps: usize,
    /// How many answers the model gave.
    pub turns: usize,
}

/// Why the driver's loop ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// The last plan was carried out, or was a message.
    #[default]
    Done,
    /// The last plan's file changes and commands were carried out, and its other actions are left to the caller.
    HandedOver,
    /// The model repeated an answer that had already been rejected.
    Repeated,
    /// Too many answers in a row were rejected.
    OutOfTries,
    /// The limit on the total number of answers was reached.
    OutOfTurns,
}

/// How a command ended. It converts from a [`std::process::Output`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exit {
    /// The exit status. Use a nonzero status for a command that timed out, or that the user declined.
    pub status: i32,
    /// What it printed.
    pub output: String,
}

/// A command that was run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct CommandRun {
    /// The command, as it was passed to the runner.
    pub command: Command,
    /// Its exit status.
    pub status: i32,
    /// What it printed.
    pub output: String,
}

/// A file that the model asked to read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct FileRead {
    /// The path, as written in the plan.
    pub path: String,
    /// The text that the model is given, with credentials masked. For a folder, this lists the names in it. `None` if
    /// the path cannot be read.
    pub text: Option<String>,
    /// Why the path cannot be read, or which part of the text is left out.
    pub note: Option<String>,
}

impl From<std::process::Output> for Exit {
    fn from(ended: std::process::Output) -> Self {
        let output = String::from_utf8_lossy(&[ended.stdout, ended.stderr].concat()).into_owned();
        // A process that was killed by a signal has no exit status.
        Self { status: ended.status.code().unwrap_or(-1), output }
    }
}
