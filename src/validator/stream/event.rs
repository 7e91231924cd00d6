//! What a stream has to say before its report.

use serde::Serialize;

use crate::{Action, Diagnostic};

/// News of a [`Stream`](crate::Stream).
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(tag = "event", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Event {
    /// An action is complete. This is for display: only the final report accepts a plan.
    #[non_exhaustive]
    Action {
        /// Its number, from 1.
        number: usize,
        /// What it says.
        action: Action,
    },
    /// No continuation can be valid, so the caller can stop the model. No event follows this one.
    #[non_exhaustive]
    Doomed {
        /// The first error.
        diagnostic: Diagnostic,
    },
}
