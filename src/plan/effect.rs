//! The kinds of things that an action can do.

use serde::{Deserialize, Serialize};

/// What an action does. This determines how pre-flight simulates the action, and which policy applies to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Effect {
    /// Writes the block to the target.
    Create,
    /// Applies the FIND and REPLACE pairs to the target.
    Edit,
    /// Reads the target, which must exist.
    Read,
    /// Removes the target.
    Delete,
    /// Runs the blocks as commands, which may make any file.
    Run,
    /// Renames the target to the destination.
    Move,
    /// Adds the block to the end of the target, on a new line.
    Append,
    /// Sets whether the target is executable.
    SetMode,
}

impl Effect {
    /// Whether the effect changes a file directly. This is false for `Read` and `Run`.
    pub fn writes(self) -> bool {
        !matches!(self, Self::Read | Self::Run)
    }
}
