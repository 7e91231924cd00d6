//! The tools, and the arguments of each.

use serde_json::value::RawValue;

use super::json::{Fault, Object, Text, missing};
use crate::diagnostic::Rule;
use crate::plan::IfExists;
use crate::source::text::quote;

pub(super) const APPLY_PATCH: &str = "apply_patch";
/// The two names that Anthropic's text editor tool has had, then its commands. Some hosts offer each command as a
/// separate tool.
pub(super) const TEXT_EDITOR: [&str; 6] =
    ["str_replace_based_edit_tool", "str_replace_editor", "create", "str_replace", "insert", "view"];
/// The tools that name their file with the argument `file_path`.
pub(in crate::readers) const FILE_PATH_TOOLS: [&str; 5] =
    ["Write", "Edit", "MultiEdit", "write_file", "replace"];

/// What a call asks for.
pub(super) enum ToolRequest {
    /// Changes to the file at this path, in order.
    OnFile(String, Vec<FileAction>),
    Patch(Text),
}

pub(super) enum FileAction {
    Write(Text, IfExists),
    Replace {
        old: Text,
        new: Text,
        replaces_all: bool,
    },
    /// Inserts the text after the line with this number.
    Insert(Text, usize),
    /// Reads the file, or only a range of lines such as `2-25`.
    View(Option<String>),
}

pub(super) fn find_by_name(name: &str) -> Result<&'static str, Fault> {
    FILE_PATH_TOOLS
        .into_iter()
        .chain([APPLY_PATCH])
        .chain(TEXT_EDITOR)
        .find(|&known| known == name)
        .ok_or_else(|| unknown("tool", name))
}

fn unknown(kind: &str, name: &str) -> Fault {
    let help = "call only the tools that you were given for changing files";
    Fault::new(Rule::UnknownAction, format!("there is no {kind} {}", quote(name)), help)
}

pub(super) fn read(tool: &str, mut arguments: Object) -> Result<ToolRequest, Fault> {
    // These arguments only describe the call to a person, so they are accepted and ignored.
    for key in ["instruction", "description"] {
        arguments.raw(key);
    }
    let request = if tool == APPLY_PATCH {
        ToolRequest::Patch(patch(&mut arguments)?)
    } else if TEXT_EDITOR.contains(&tool) {
        ToolRequest::OnFile(arguments.text("path")?.text, vec![editor_command(tool, &mut arguments)?])
    } else {
        let path = arguments.text("file_path")?.text;
        let file_actions = match tool {
            "Edit" => vec![replacement(&mut arguments, "replace_all")?],
            "replace" => vec![replacement(&mut arguments, "allow_multiple")?],
            "MultiEdit" => replacements(&mut arguments)?,
            _ => vec![FileAction::Write(arguments.text("content")?, IfExists::Overwrite)],
        };
        ToolRequest::OnFile(path, file_actions)
    };
    arguments.finish().map(|()| request)
}

/// The text of the patch. Codex may also send it as a command line: `["apply_patch", PATCH]`.
fn patch(arguments: &mut Object) -> Result<Text, Fault> {
    let key = ["command", "patch"].into_iter().find(|key| arguments.has(key)).unwrap_or("input");
    let mut json = arguments.raw(key).ok_or_else(|| missing(key))?;
    if let Ok((APPLY_PATCH, patch)) = serde_json::from_str::<(&str, &RawValue)>(json) {
        json = patch.get();
    }
    arguments.origin.text(key, json)
}

/// `replace_all_key` is this tool's name for the flag that replaces every match.
fn replacement(arguments: &mut Object, replace_all_key: &str) -> Result<FileAction, Fault> {
    let (old, new) = (arguments.text("old_string")?, arguments.text("new_string")?);
    let replaces_all = arguments.value(replace_all_key, "true or false")?.unwrap_or(false);
    if arguments.value::<u64>("expected_replacements", "a number")?.is_some_and(|number| number != 1) {
        let message = "expected_replacements can only be 1";
        return Err(Fault::new(
            Rule::InvalidValue,
            message,
            format!("to replace every match, set {replace_all_key} to true"),
        ));
    }
    Ok(if old.text.is_empty() {
        FileAction::Write(new, IfExists::FillIfBlank)
    } else {
        FileAction::Replace { old, new, replaces_all }
    })
}

fn replacements(arguments: &mut Object) -> Result<Vec<FileAction>, Fault> {
    let edits: Vec<&RawValue> = arguments.value("edits", "a list")?.unwrap_or_default();
    let read = |edit: &&RawValue| {
        let mut edit = Object::parse(edit.get(), arguments.origin, "an item of edits")?;
        let file_action = replacement(&mut edit, "replace_all")?;
        edit.finish().map(|()| file_action)
    };
    if edits.is_empty() { Err(missing("edits")) } else { edits.iter().map(read).collect() }
}

fn editor_command(tool: &str, arguments: &mut Object) -> Result<FileAction, Fault> {
    let is_command = !TEXT_EDITOR[..2].contains(&tool);
    let command = arguments.optional_text("command")?.map(|command| command.text);
    match command.as_deref().or(is_command.then_some(tool)).ok_or_else(|| missing("command"))? {
        other if is_command && other != tool => Err(unknown("command", other)),
        "create" => Ok(FileAction::Write(arguments.text("file_text")?, IfExists::Fail)),
        "str_replace" => {
            let old = arguments.text("old_str")?;
            if old.text.is_empty() {
                let help = "copy the text to replace into old_str; for a new file, use create";
                return Err(Fault::new(Rule::InvalidValue, "old_str is empty", help));
            }
            let empty_text = || Text { key: "new_str", text: String::new(), bytes: old.bytes.clone() };
            Ok(FileAction::Replace {
                new: arguments.optional_text("new_str")?.unwrap_or_else(empty_text),
                old,
                replaces_all: false,
            })
        }
        "insert" => {
            let line = arguments
                .value("insert_line", "a number from 0 up")?
                .ok_or_else(|| missing("insert_line"))?;
            Ok(FileAction::Insert(
                arguments.text(if arguments.has("new_str") { "new_str" } else { "insert_text" })?,
                line,
            ))
        }
        "view" => match arguments.value::<[i64; 2]>("view_range", "a list of two numbers")? {
            None => Ok(FileAction::View(None)),
            Some([first, -1]) if first > 0 => Ok(FileAction::View(Some(format!("{first}-")))),
            Some([first, last]) if (1..=last).contains(&first) => {
                Ok(FileAction::View(Some(format!("{first}-{last}"))))
            }
            Some(_) => {
                let help = "give the first and the last line, counted from 1, or -1 for the last";
                Err(Fault::new(Rule::InvalidValue, "view_range is not a valid range of lines", help))
            }
        },
        other => Err(unknown("command", other)),
    }
}
