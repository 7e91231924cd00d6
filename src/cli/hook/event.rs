//! The JSON that an agent sends to a hook.

use std::path::PathBuf;

use regex::{Captures, Regex};
use serde_json::Value;

use super::agent::{Agent, Phase};
use super::call::Call;
use crate::cli::status::Failure;
use crate::source::{self, BOM};

pub(super) struct Event {
    pub(super) agent: Agent,
    pub(super) phase: Phase,
    pub(super) call: Call,
    /// The folder that the call's paths are relative to.
    pub(super) cwd: PathBuf,
    /// The folders that the agent was started in, if the event lists them.
    pub(super) roots: Vec<PathBuf>,
    /// The files are on another machine.
    pub(super) is_remote: bool,
    /// The file's text before the write, if the agent sends it afterwards. `Some(None)` means that the file is new.
    pub(super) original: Option<Option<String>>,
}

impl Event {
    /// Returns `None` for an event that is not about a change to a file.
    pub(super) fn parse(bytes: &[u8]) -> Result<Option<Self>, Failure> {
        let not_an_event =
            |why: String| Failure::new(format!("standard input is not the JSON of a hook: {why}"));
        let (text, _) = source::decode(bytes).map_err(|error| not_an_event(error.to_string()))?;
        let mut json =
            parse_json(text.trim_start_matches(BOM)).map_err(|error| not_an_event(error.to_string()))?;
        let Some(keys) = json.as_object_mut() else {
            return Err(not_an_event("it is not an object".to_owned()));
        };
        let input =
            ["tool_input", "toolArgs"].into_iter().find_map(|key| keys.remove(key)).unwrap_or_default();
        let (has, text) = (|key: &str| json.get(key).is_some(), |key: &str| json[key].as_str());
        let tool = text("tool_name").or(text("toolName"));
        let phase = match text("hook_event_name") {
            Some("PreToolUse" | "preToolUse" | "BeforeTool") => Phase::Before,
            None if has("toolName") && !has("toolResult") => Phase::Before,
            Some("PostToolUse" | "postToolUse" | "AfterTool") | None => Phase::After,
            Some(_) => return Ok(None),
        };
        // The agent is detected from the event's keys. A flag in the settings would not work, because Copilot CLI and
        // Cursor also run the hooks in Claude Code's settings.
        let agent = match text("hook_event_name") {
            _ if has("workspace_roots") => Agent::Cursor,
            Some("BeforeTool" | "AfterTool") => Agent::Gemini,
            _ if has("turn_id") => Agent::Codex,
            _ if has("toolName") || has("timestamp") => Agent::Copilot,
            _ if tool == Some("apply_patch") => Agent::Codex,
            _ => Agent::Claude,
        };
        let (response, result) = (
            &json["tool_response"],
            [&json["toolResult"]["resultType"], &json["tool_result"]["result_type"]],
        );
        if !response["error"].is_null()
            || result.iter().any(|kind| kind.as_str().is_some_and(|kind| kind != "success"))
        {
            return Ok(None);
        }
        let Some(call) = Call::new(tool, input, phase)? else { return Ok(None) };
        let listed = json["workspace_roots"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let roots: Vec<PathBuf> = listed.chain(text("workspace_cwd")).map(PathBuf::from).collect();
        let cwd = text("cwd").filter(|cwd| !cwd.is_empty()).map(PathBuf::from).or(roots.first().cloned());
        let is_remote = json["tool_target_is_remote"] == true;
        Ok(Some(Self {
            agent,
            phase,
            call,
            cwd: cwd.unwrap_or(".".into()),
            roots,
            is_remote,
            original: original(response),
        }))
    }
}

/// The old text of a file, from the response of a tool in Claude Code or in Gemini CLI.
fn original(response: &Value) -> Option<Option<String>> {
    let display = &response["returnDisplay"];
    match response.get("originalFile").or(display.get("originalContent"))? {
        _ if display["isNewFile"] == true || response["type"] == "create" => Some(None),
        // A null does not prove that the file is new, because Claude Code also sends null for a file that is too large.
        text => text.as_str().map(|text| Some(text.to_owned())),
    }
}

/// Parses JSON from a JavaScript program, whose strings may contain a lone surrogate. JavaScript writes a lone
/// surrogate to a file as U+FFFD, so it is read as U+FFFD here.
pub(super) fn parse_json(text: &str) -> Result<Value, serde_json::Error> {
    serde_json::from_str(text).or_else(|error| {
        let escapes =
            Regex::new(r"(?i-u)\\(?:\\|ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(ud[89a-f][0-9a-f]{2}))")
                .or(Err(error))?;
        let replace_lone = |found: &Captures| {
            if found.get(1).is_some() { "\u{fffd}".to_owned() } else { found[0].to_owned() }
        };
        serde_json::from_str(&escapes.replace_all(text, replace_lone))
    })
}
