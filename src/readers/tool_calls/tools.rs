//! The tools, and the arguments of each.

use serde_json::value::RawValue;

use super::json::{Fault, Object, Text, missing};
use crate::diagnostic::Rule;
use crate::plan::IfExists;
use crate::source::text::quote;

pub(super) const APPLY_PATCH: &str = "apply_patch";
/// Anthropic's text editor has had two names. Some hosts offer its commands as tools of their own.
pub(super) const TEXT_EDITOR: [&str; 6] =
    ["str_replace_based_edit_tool", "str_replace_editor", "create", "str_replace", "insert", "view"];
const OTHERS: [&str; 6] = ["Write", "Edit", "MultiEdit", "write_file", "replace", APPLY_PATCH];

/// What a call asks for.
pub(super) enum Work {
    /// Changes to the file at this path, in order.
    OnFile(String, Vec<Step>),
    Patch(Text),
}

pub(super) enum Step {
    Write(Text, IfExists),
    Replace {
        old: Text,
        new: Text,
        takes_all: bool,
    },
    /// After the line with this number.
    Insert(Text, usize),
    /// With a range such as `2-25`.
    View(Option<String>),
}

pub(super) fn named(name: &str) -> Result<&'static str, Fault> {
    OTHERS.into_iter().chain(TEXT_EDITOR).find(|&known| known == name).ok_or_else(|| unknown("tool", name))
}

fn unknown(kind: &str, name: &str) -> Fault {
    let help = "call only the tools that you were given for changing files";
    Fault::new(Rule::UnknownAction, format!("there is no {kind} {}", quote(name)), help)
}

pub(super) fn read(tool: &str, mut arguments: Object) -> Result<Work, Fault> {
    // These only explain the call to a person.
    for key in ["instruction", "description"] {
        arguments.raw(key);
    }
    let work = if tool == APPLY_PATCH {
        Work::Patch(patch(&mut arguments)?)
    } else if TEXT_EDITOR.contains(&tool) {
        Work::OnFile(arguments.text("path")?.text, vec![editor_command(tool, &mut arguments)?])
    } else {
        let path = arguments.text("file_path")?.text;
        let steps = match tool {
            "Edit" => vec![replacement(&mut arguments, "replace_all")?],
            "replace" => vec![replacement(&mut arguments, "allow_multiple")?],
            "MultiEdit" => replacements(&mut arguments)?,
            _ => vec![Step::Write(arguments.text("content")?, IfExists::Overwrite)],
        };
        Work::OnFile(path, steps)
    };
    arguments.finish().map(|()| work)
}

/// Codex also gives the patch as the second word of a command.
fn patch(arguments: &mut Object) -> Result<Text, Fault> {
    let key = ["command", "patch"].into_iter().find(|key| arguments.has(key)).unwrap_or("input");
    let mut json = arguments.raw(key).ok_or_else(|| missing(key))?;
    if let Ok((APPLY_PATCH, patch)) = serde_json::from_str::<(&str, &RawValue)>(json) {
        json = patch.get();
    }
    arguments.origin.text(key, json)
}

/// `all` is the key of the flag that asks for every match.
fn replacement(arguments: &mut Object, all: &str) -> Result<Step, Fault> {
    let (old, new) = (arguments.text("old_string")?, arguments.text("new_string")?);
    let takes_all = arguments.value(all, "true or false")?.unwrap_or(false);
    if arguments.value::<u64>("expected_replacements", "a number")?.is_some_and(|number| number != 1) {
        let message = "expected_replacements can only be 1";
        return Err(Fault::new(
            Rule::InvalidValue,
            message,
            format!("to replace every match, set {all} to true"),
        ));
    }
    Ok(if old.text.is_empty() {
        Step::Write(new, IfExists::FillIfBlank)
    } else {
        Step::Replace { old, new, takes_all }
    })
}

fn replacements(arguments: &mut Object) -> Result<Vec<Step>, Fault> {
    let edits: Vec<&RawValue> = arguments.value("edits", "a list")?.unwrap_or_default();
    let read = |edit: &&RawValue| {
        let mut edit = Object::parse(edit.get(), arguments.origin, "an item of edits")?;
        let step = replacement(&mut edit, "replace_all")?;
        edit.finish().map(|()| step)
    };
    if edits.is_empty() { Err(missing("edits")) } else { edits.iter().map(read).collect() }
}

fn editor_command(tool: &str, arguments: &mut Object) -> Result<Step, Fault> {
    let is_command = !TEXT_EDITOR[..2].contains(&tool);
    let command = arguments.optional_text("command")?.map(|command| command.text);
    match command.as_deref().or(is_command.then_some(tool)).ok_or_else(|| missing("command"))? {
        other if is_command && other != tool => Err(unknown("command", other)),
        "create" => Ok(Step::Write(arguments.text("file_text")?, IfExists::Fail)),
        "str_replace" => {
            let old = arguments.text("old_str")?;
            if old.text.is_empty() {
                let help = "copy the text to replace into old_str; for a new file, use create";
                return Err(Fault::new(Rule::InvalidValue, "old_str is empty", help));
            }
            let nothing = || Text { key: "new_str", text: String::new(), bytes: old.bytes.clone() };
            Ok(Step::Replace {
                new: arguments.optional_text("new_str")?.unwrap_or_else(nothing),
                old,
                takes_all: false,
            })
        }
        "insert" => {
            let line = arguments
                .value("insert_line", "a number from 0 up")?
                .ok_or_else(|| missing("insert_line"))?;
            Ok(Step::Insert(
                arguments.text(if arguments.has("new_str") { "new_str" } else { "insert_text" })?,
                line,
            ))
        }
        "view" => match arguments.value::<[i64; 2]>("view_range", "a list of two numbers")? {
            None => Ok(Step::View(None)),
            Some([first, -1]) if first > 0 => Ok(Step::View(Some(format!("{first}-")))),
            Some([first, last]) if (1..=last).contains(&first) => {
                Ok(Step::View(Some(format!("{first}-{last}"))))
            }
            Some(_) => {
                let help = "give the first and the last line, counted from 1, or -1 for the last";
                Err(Fault::new(Rule::InvalidValue, "view_range is no range of lines", help))
            }
        },
        other => Err(unknown("command", other)),
    }
}
