//! The events that a stream emits before its final report.

use serde::Serialize;

use crate::{Action, Diagnostic};

/// An event from a [`Stream`](crate::Stream).
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(tag = "event", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Event {
    /// An action has been received in full. Use this for display only: the plan is not accepted until the final report.
    #[non_exhaustive]
    Action {
        /// The action's number, counted from 1.
        number: usize,
        /// The parsed action.
        action: Action,
    },
    /// The answer will be invalid however it continues, so the caller can stop the model. This is the last event.
    #[non_exhaustive]
    Doomed {
        /// The first error.
        diagnostic: Diagnostic,
    },
}
