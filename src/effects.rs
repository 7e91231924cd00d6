//! What a plan would do, gathered while pre-flight plays it.

use serde::Serialize;

use crate::plan::Step;
use crate::request::Request;
use crate::workspace::{Change, Preflight};

/// A command that a plan asks for. plangate never runs it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Command {
    /// The number of its action, from 1. That action's fields say how to run it.
    pub action: usize,
    /// The command.
    pub text: String,
}

/// What a plan would do.
#[derive(Debug)]
pub(crate) struct Effects {
    pub(crate) wanted: Wanted,
    pub(crate) changes: Vec<Change>,
    pub(crate) commands: Vec<Command>,
    /// For each action, the files that it writes.
    pub(crate) paths: Vec<Vec<String>>,
    /// The first action that writes and is left out of `changes`, as a command comes before it.
    pub(crate) next: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    ToShow,
    ToApply,
}

impl Effects {
    pub(crate) fn new(wanted: Wanted) -> Self {
        Self { wanted, changes: Vec::new(), commands: Vec::new(), paths: Vec::new(), next: None }
    }

    /// Notes a step that `preflight` is about to play.
    pub(crate) fn add(&mut self, (number, step): (usize, Step), preflight: &Preflight, request: Request) {
        let stops = self.wanted == Wanted::ToApply && !request.skips_commands;
        if stops && step.def.writes() && !self.commands.is_empty() && self.next.is_none() {
            (self.changes, self.next) = (preflight.changes(), Some(number));
        }
        self.commands
            .extend(step.commands().map(|(text, _)| Command { action: number, text: text.to_owned() }));
    }
}
