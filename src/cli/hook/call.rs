//! Converts an agent's tool call to the `tool-calls` format.
//!
//! Agents name their tools in many ways, and add arguments of their own. A call is therefore recognised by its
//! arguments, and only the arguments that affect the file are kept.

use serde_json::{Value, json};

use super::agent::Phase;
use super::event::parse_json;
use super::project::Project;
use crate::cli::status::Failure;
use crate::markdown::Budget;
use crate::readers::{Input, Reader};
use crate::schema::ChatFormat;
use crate::source::Source;
use crate::source::text::{is_among, quote};
use crate::{Action, Effect};

const WRITING_TOOLS: &str = "Write Edit MultiEdit Delete write_file replace apply_patch create edit insert str_replace \
    str_replace_editor str_replace_based_edit_tool";

pub(super) struct Call {
    pub(super) json: String,
    pub(super) is_patch: bool,
    /// The path as the agent gives it, unless the call is a patch.
    path: Option<String>,
}

impl Call {
    /// `None` for a tool that writes no file.
    pub(super) fn new(tool: Option<&str>, input: Value, phase: Phase) -> Result<Option<Self>, Failure> {
        if tool.is_some_and(|tool| !is_among(tool, WRITING_TOOLS)) || input["command"] == "view" {
            return Ok(None);
        }
        let input = match input {
            Value::String(text) if text.trim_start().starts_with('{') => parse_json(&text)
                .map_err(|error| Failure::new(format!("the call's arguments are not JSON: {error}")))?,
            other => other,
        };
        let first = |keys: &[&str]| keys.iter().find_map(|&key| input[key].as_str());
        let path = first(&["file_path", "path"]);
        let patch = input.as_str().or(first(&["command", "input", "patch"])).filter(|_| path.is_none());
        let edit = |edit: &Value| json!({"old_string": edit["old_string"], "new_string": edit["new_string"], "replace_all": edit["replace_all"]});
        let (name, arguments) = if let Some(patch) = patch {
            ("apply_patch", json!(patch))
        } else if let Some(path) = path.filter(|_| tool == Some("Delete")) {
            ("apply_patch", json!(format!("*** Begin Patch\n*** Delete File: {path}\n*** End Patch\n")))
        } else if let Some(content) = first(&["content", "file_text"]) {
            (
                if tool == Some("write_file") { "write_file" } else { "Write" },
                json!({"file_path": path, "content": content}),
            )
        } else if let Some(edits) = input["edits"].as_array() {
            ("MultiEdit", json!({"file_path": path, "edits": Value::from_iter(edits.iter().map(edit))}))
        } else if tool == Some("replace") {
            let all = input["allow_multiple"] == true || input["expected_replacements"].as_u64() > Some(1);
            (
                "replace",
                json!({"file_path": path, "old_string": input["old_string"], "new_string": input["new_string"], "allow_multiple": all}),
            )
        } else if input["old_string"].is_string() {
            let mut arguments = edit(&input);
            arguments["file_path"] = json!(path);
            ("Edit", arguments)
        } else if input["insert_line"].is_u64() {
            (
                "insert",
                json!({"path": path, "insert_line": input["insert_line"], "insert_text": first(&["insert_text", "new_str"])}),
            )
        } else {
            ("str_replace", json!({"path": path, "old_str": input["old_str"], "new_str": input["new_str"]}))
        };
        // After a write, the path alone is enough to check a plan.
        let has_text = name != "str_replace" || input["old_str"].is_string() || phase == Phase::After;
        match tool {
            _ if patch.is_some() || (path.is_some() && has_text) => {
                let json = json!({"name": name, "input": arguments}).to_string();
                Ok(Some(Self { json, is_patch: patch.is_some(), path: path.map(str::to_owned) }))
            }
            Some(tool) => Err(Failure::new(format!(
                "cannot find the file path or the text in the arguments of the tool {}",
                quote(tool)
            ))),
            None => Ok(None),
        }
    }

    /// The call's actions that write files, with paths relative to the root of the file system. If a change cannot be
    /// parsed, its action has only the path.
    pub(super) fn actions(&self, project: &Project) -> Vec<Action> {
        let resolve = |written: &str| project.path_from(project.filesystem_root(), written);
        let (source, budget) = (&Source::new(&self.json), &Budget::default());
        let input = Input { source, roots: &[], resolve_path: Some(&resolve), budget, end: None };
        let mut actions =
            Reader::Chat(ChatFormat::ToolCalls).read(input).map(|it| it.plan.actions).unwrap_or_default();
        if let ([only], Some(path)) = (&mut actions[..], &self.path) {
            only.target.get_or_insert_with(|| resolve(path));
        }
        actions.retain(|action| action.target.is_some() && action.effect.is_some_and(Effect::writes));
        actions
    }
}
