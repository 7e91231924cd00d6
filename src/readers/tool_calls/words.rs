//! The tool definitions that a model is given, and the wording of the feedback.

use serde_json::{Value, json};

use super::tools::{APPLY_PATCH, TEXT_EDITOR};
use crate::config::Policy;
use crate::diagnostic::Rule;
use crate::plan::Wording;
use crate::readers::{patch, policy_rules};

/// Defines `Write` and `Edit`, which are enough to write any file, in the form that Anthropic's API takes.
pub(in crate::readers) fn prompt(policies: &[Policy]) -> String {
    let rules: String = policies
        .iter()
        .flat_map(|policy| {
            let limit = policy.max_actions.map(|limit| format!("Make at most {limit} calls in one answer."));
            policy_rules::never_rule("write", &policy.protected).into_iter().chain(limit)
        })
        .map(|rule| format!(" {rule}"))
        .collect();
    let text = |description: &str| json!({"type": "string", "description": description});
    let path = text("The file's path, relative to the project root and without `..`.");
    let tool = |name: &str, description: &str, properties: Value, required: &[&str]| {
        let description = format!(
            "{description} Write every line out: never stand in for text with a comment such as \"rest unchanged\". \
             All calls of an answer are applied, or none.{rules}"
        );
        let schema = json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
        json!({"name": name, "description": description, "input_schema": schema})
    };
    let write = tool(
        "Write",
        "Creates a file, or replaces its whole text.",
        json!({"file_path": path, "content": text("The whole text of the file.")}),
        &["file_path", "content"],
    );
    let edit = tool(
        "Edit",
        "Replaces a string in a file.",
        json!({
            "file_path": path,
            "old_string": text("The text to replace, exactly as the file has it. It must occur once, unless replace_all is true."),
            "new_string": text("The text to put in its place."),
            "replace_all": {"type": "boolean", "description": "Replace every match."},
        }),
        &["file_path", "old_string", "new_string"],
    );
    format!("{:#}\n", json!([write, edit]))
}

/// In this format, a step is named after its tool.
pub(in crate::readers) struct Words;

impl Wording for Words {
    fn halves(&self, tool: &str) -> [&str; 2] {
        match tool {
            APPLY_PATCH => patch::BLOCK_NAMES,
            _ if TEXT_EDITOR.contains(&tool) => ["old_str", "new_str"],
            _ => ["old_string", "new_string"],
        }
    }

    fn hunk(&self) -> &'static str {
        "edit"
    }

    fn match_all_flag(&self, tool: &str) -> Option<String> {
        match tool {
            "Edit" | "MultiEdit" => Some("replace_all: true".to_owned()),
            "replace" => Some("allow_multiple: true".to_owned()),
            _ => None,
        }
    }

    fn help(&self, rule: Rule) -> Option<&'static str> {
        Some(match rule {
            Rule::ElidedContent => {
                "write every line out; to leave lines as they are, edit only the lines that change"
            }
            Rule::FileExists => "choose another path; to change this file, edit it",
            Rule::ShrinkingOverwrite => {
                "include every line that should stay, or edit only the lines that change"
            }
            Rule::LostDefinition => {
                "keep every definition that should stay; to remove one, take it out with an edit"
            }
            Rule::EscapedContent => "escape the text only once, as JSON requires",
            Rule::PartialMatch => {
                "match whole words; to rename, include the characters around the name, so that it cannot match inside a longer name"
            }
            Rule::FenceInCode => "write the code with no fence around it or in it",
            Rule::NotATextFile => {
                "only a text file in UTF-8 can be changed; choose such a file, or tell the user what to change"
            }
            Rule::LimitExceeded => "make fewer or smaller calls, and leave the rest for a later answer",
            Rule::DeniedAction => "tell the user what to change, and leave this call out",
            _ => return None,
        })
    }

    fn has_line_numbers(&self) -> bool {
        false
    }
}
