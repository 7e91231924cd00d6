//! The JSON forms in which providers wrap a tool call, and the other items of a model's output, such as text.

use serde_json::value::RawValue;

use super::json::{Fault, Object, Origin, Text, missing};
use super::tools::{self, APPLY_PATCH, ToolRequest};
use crate::diagnostic::Rule;
use crate::readers::apply_patch;
use crate::source::text::quote;

/// One item of the answer's JSON array.
pub(super) struct Item {
    pub(super) id: Option<String>,
    pub(super) content: Result<Content, Fault>,
}

pub(super) enum Content {
    /// The tool's name, and what the call asks for.
    Call(&'static str, ToolRequest),
    /// Text that the model writes next to its calls. The list is empty for a thinking item.
    Prose(Vec<Text>),
}

impl Item {
    pub(super) fn read(json: &str, answer: &str) -> Self {
        match Object::parse(json, Origin::Answer(answer), "the call") {
            Ok(mut item) => {
                let id = ["call_id", "id"].into_iter().find_map(|key| item.value(key, "a string").ok()?);
                Self { id, content: content(item) }
            }
            Err(fault) => Self { id: None, content: Err(fault) },
        }
    }
}

fn content(mut item: Object) -> Result<Content, Fault> {
    let origin = item.origin;
    if let Some(status @ ("\"incomplete\"" | "\"in_progress\"")) = item.raw("status") {
        let message = format!("the call has the status {status}, so it may be cut off");
        return Err(Fault::new(Rule::CutOff, message, "send the call again, in full"));
    }
    match item.optional_text("type")?.as_ref().map(|kind| kind.text.as_str()) {
        Some("thinking" | "redacted_thinking" | "reasoning") => return Ok(Content::Prose(Vec::new())),
        // The provider has run these tools itself.
        Some("server_tool_use" | "web_search_call" | "web_search_tool_result" | "file_search_call") => {
            return Ok(Content::Prose(Vec::new()));
        }
        None if item.raw("thought") == Some("true") => return Ok(Content::Prose(Vec::new())),
        None if item.has("text") && !item.has("name") => return Ok(Content::Prose(vec![item.text("text")?])),
        Some("text") => return Ok(Content::Prose(vec![item.text("text")?])),
        // A message with `tool_calls` or `model` is a whole API response with the calls inside it. It is not prose, and
        // is rejected below.
        Some("message") if !item.has("tool_calls") && !item.has("model") => {
            let parts: Vec<&RawValue> = item.value("content", "a list")?.unwrap_or_default();
            let text = |part: &&RawValue| Object::parse(part.get(), origin, "the message")?.text("text");
            return parts.iter().map(text).collect::<Result<_, _>>().map(Content::Prose);
        }
        Some("apply_patch_call") => {
            return file_operation(item).map(|request| Content::Call(APPLY_PATCH, request));
        }
        _ => {}
    }
    if let Some(inner) =
        ["function", "custom", "functionCall", "function_call"].into_iter().find_map(|key| item.raw(key))
    {
        item = Object::parse(inner, origin, "the call")?;
    }
    let help = "send only the list of calls, without the message around it; give each call a name, and its input or arguments";
    let name = item.optional_text("name")?.ok_or(Fault::new(
        Rule::MalformedChange,
        "this item is not a tool call: it has no name",
        help,
    ))?;
    let tool = tools::find_by_name(&name.text)?;
    let found = ["input", "arguments", "args"].into_iter().find_map(|key| Some((key, item.raw(key)?)));
    let (key, json) =
        found.ok_or(Fault::new(Rule::MissingField, "the call has no input or arguments", help))?;
    let request = if json.starts_with('"') {
        let text = origin.text(key, json)?;
        if tool == APPLY_PATCH && !text.text.trim_start().starts_with('{') {
            ToolRequest::Patch(text)
        } else {
            tools::read(
                tool,
                Object::parse(&text.text, Origin::String(text.bytes.start, text.bytes.end), key)?,
            )?
        }
    } else {
        tools::read(tool, Object::parse(json, origin, key)?)?
    };
    Ok(Content::Call(tool, request))
}

/// Converts a call of OpenAI's built-in patch tool into a patch. The call has one path, and the lines that would follow
/// that file's header.
fn file_operation(mut item: Object) -> Result<ToolRequest, Fault> {
    let json = item.raw("operation").ok_or_else(|| missing("operation"))?;
    let mut operation = Object::parse(json, item.origin, "operation")?;
    let (kind, path) = (operation.text("type")?.text, operation.text("path")?.text);
    let (marker, lines) = match kind.as_str() {
        "create_file" => (apply_patch::ADD, operation.text("diff")?.text),
        "update_file" => (apply_patch::UPDATE, operation.text("diff")?.text),
        "delete_file" => (apply_patch::DELETE, String::new()),
        _ => {
            let help = "use create_file, update_file or delete_file";
            return Err(Fault::new(
                Rule::UnknownAction,
                format!("there is no operation {}", quote(&kind)),
                help,
            ));
        }
    };
    if path.contains(['\n', '\r']) {
        return Err(Fault::new(Rule::UnsafePath, "the path has a line break", "write the path of one file"));
    }
    operation.finish()?;
    let [begin, end] = [apply_patch::BEGIN, apply_patch::END];
    let lines =
        lines.trim_end_matches('\n').strip_suffix(end).filter(|it| it.ends_with('\n')).unwrap_or(&lines);
    let text = format!("{begin}\n{marker} {path}\n{lines}\n{end}\n");
    Ok(ToolRequest::Patch(Text { key: "operation", text, bytes: item.origin.byte_range(json) }))
}
