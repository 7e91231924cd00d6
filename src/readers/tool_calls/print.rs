//! Prints a plan as tool calls in the form that Anthropic's API uses.

use serde_json::{Value as Json, json};

use super::tools::{APPLY_PATCH, TEXT_EDITOR};
use crate::plan::{Action, Plan, Value};
use crate::readers::apply_patch;
use crate::readers::chat::{field, key};

pub(in crate::readers) fn print(plan: &Plan) -> String {
    let prose = plan.rationale.iter().chain(&plan.message).map(|text| json!({"type": "text", "text": text}));
    let calls = plan
        .actions
        .iter()
        .map(call)
        .map(|(name, input)| json!({"type": "tool_use", "name": name, "input": input}));
    format!("{:#}\n", Json::from_iter(prose.chain(calls)))
}

fn call(action: &Action) -> (&str, Json) {
    let (path, is_set) = (field(action, key::PATH), |key| action.fields.get(key) == Some(&Value::Bool(true)));
    let is_plain = action.edits.iter().all(|edit| edit.position.is_none());
    let inserted_at = action.edits.first().and_then(|edit| edit.position.as_ref()?.line);
    match (action.kind.as_str(), &action.blocks[..], &action.edits[..], inserted_at) {
        ("CREATE", [block], ..) if is_set(key::OVERWRITE) => {
            ("Write", json!({"file_path": path, "content": block.text}))
        }
        ("CREATE", [block], ..) => {
            (TEXT_EDITOR[0], json!({"command": "create", "path": path, "file_text": block.text}))
        }
        ("EDIT", _, [edit], Some(line)) => {
            let (line, text) = (line.saturating_sub(1), &edit.replace.text);
            (
                TEXT_EDITOR[0],
                json!({"command": "insert", "path": path, "insert_line": line, "insert_text": text}),
            )
        }
        ("EDIT", _, edits, _) if is_plain => {
            let edits = edits.iter().map(|edit| {
                json!({"old_string": edit.find.text, "new_string": edit.replace.text, "replace_all": is_set(key::MATCH_ALL)})
            });
            ("MultiEdit", json!({"file_path": path, "edits": Json::from_iter(edits)}))
        }
        ("EDIT" | "DELETE" | "MOVE", ..) => {
            (APPLY_PATCH, json!({"input": apply_patch::print_patch(std::slice::from_ref(action))}))
        }
        ("READ", ..) => {
            let range = field(action, key::LINES)
                .split_once('-')
                .map(|(first, last)| [first, last].map(|it| it.parse().unwrap_or(-1)));
            (
                TEXT_EDITOR[0],
                json!({"command": "view", "path": field(action, key::RESOURCE), "view_range": range}),
            )
        }
        // No tool can express this action. Reading the printed text back reports the name as an unknown tool.
        (kind, ..) => (kind, json!({})),
    }
}
