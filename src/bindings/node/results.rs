//! Results and failures as the values that JavaScript reads.

use serde_json::{Value, json};

use crate::bindings::Failure;
use crate::driver::Need;
use crate::report::FEEDBACK_BYTES;
use crate::{Applied, Change, Preview, Report, UndoError};

/// The placeholder for the text of a secret file.
const WITHHELD: &str = "(withheld, as this file holds secrets)";

impl From<Failure> for napi::Error {
    fn from(failure: Failure) -> Self {
        Self::from_reason(failure.to_string())
    }
}

/// Returns a rejected plan or a failed undo as a value. The TypeScript side then throws it as an `InvalidPlanError` or
/// an `UndoError` with the details.
pub(super) fn or_refusal(result: Result<Value, Failure>) -> napi::Result<Value> {
    match result {
        Ok(value) => Ok(value),
        Err(Failure::Refused(error)) => {
            Ok(json!({"refused": error.to_string(), "report": report(error.report())}))
        }
        Err(Failure::NotUndone(error)) => {
            let changed = if let UndoError::Changed { paths, .. } = &error { &paths[..] } else { &[] };
            Ok(json!({"notUndone": error.to_string(), "changed": changed}))
        }
        Err(failure) => Err(failure.into()),
    }
}

pub(super) fn report(report: &Report) -> Value {
    json!(report.printed(FEEDBACK_BYTES))
}

fn changes(changes: &[Change], shows_secrets: bool) -> Vec<Value> {
    let change = |it: &Change| {
        let text = |bytes: &[u8]| match it.secret && !shows_secrets {
            true => WITHHELD.to_owned(),
            false => String::from_utf8_lossy(bytes).into_owned(),
        };
        json!({
            "path": it.path,
            "kind": it.kind,
            "before": it.before.as_deref().map(text),
            "after": it.after.as_deref().map(text),
            "executable": it.executable,
            "moved_from": it.moved_from,
            "secret": it.secret,
        })
    };
    changes.iter().map(change).collect()
}

pub(super) fn preview(it: Preview) -> Value {
    json!({
        "report": report(&it.report),
        "changes": changes(&it.changes, it.shows_secrets),
        "removed_folders": it.removed_folders,
        "commands": it.commands,
        "diff": it.diff(),
        "interim_diff": it.interim_diff(),
        "digest": it.digest,
    })
}

pub(super) fn applied(it: Applied) -> Value {
    json!({
        "report": report(&it.report),
        "changes": changes(&it.changes, false),
        "removed_folders": it.removed_folders,
        "commands": it.commands,
        "next": it.next,
        "recovered": it.recovered,
        "undoable": it.undoable,
        "feedback": it.feedback(),
    })
}

pub(super) fn need(need: Need) -> Value {
    match need {
        Need::Answer(prompt) => json!({"prompt": prompt}),
        Need::Approval(hazard) => json!({"hazard": hazard}),
        Need::Exit(command) => json!({"command": command}),
        Need::Nothing(it) => json!({
            "status": it.status,
            "message": it.message,
            "changes": changes(&it.changes, false),
            "commands": it.commands,
            "reads": it.reads,
            "other_actions": it.other_actions,
            "report": it.report.as_ref().map(report),
            "undo_steps": it.undo_steps,
            "turns": it.turns,
        }),
    }
}
