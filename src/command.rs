//! A command that a plan asks for, with all that says how to run it.

use std::fmt;

use serde::Serialize;

use crate::plan::{Map, Step, Value};
use crate::schema::{FieldType, Role};
use crate::source::text::escape;
use crate::source::{split_ending, split_lines};

/// A command that a plan asks for. plangate never runs it. It displays as an approver should see it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Command {
    /// The number of its action, from 1.
    pub action: usize,
    /// The command.
    pub text: String,
    /// The folder to run it in, from the root. It is `.` for the root itself.
    pub cwd: String,
    /// The variables to add to its environment.
    pub env: Map<String>,
    /// The seconds after which to stop it.
    pub timeout: Option<u64>,
    /// Whether to go on without waiting for it.
    pub background: bool,
    /// Whether the plan goes on if it fails.
    pub allow_failure: bool,
    /// Its action's other fields, such as `tail`, apart from those that only describe it.
    pub fields: Map<Value>,
}

impl Command {
    /// The commands of the action with this number.
    pub(crate) fn all_of(number: usize, step: &Step) -> Vec<Self> {
        if step.commands().next().is_none() {
            return Vec::new();
        }
        let mut common = Self { action: number, cwd: ".".to_owned(), ..Self::default() };
        for (field, value, _) in step.fields(|field| field.role != Some(Role::Command)) {
            let is_folder =
                field.role == Some(Role::Folder) || (&*field.key == "cwd" && field.kind == FieldType::Path);
            match (&*field.key, value) {
                (_, Value::Text(folder)) if is_folder => common.cwd.clone_from(folder),
                ("env", Value::Map(variables)) => common.env = variables.clone(),
                ("timeout", Value::Integer(seconds)) => common.timeout = Some(*seconds),
                ("background", Value::Bool(is_set)) => common.background = *is_set,
                ("allow_failure", Value::Bool(is_set)) => common.allow_failure = *is_set,
                ("description" | "expected_outcome", _) => {}
                (key, value) => _ = common.fields.insert(key, value.clone()),
            }
        }
        step.commands().map(|(text, _)| Self { text: text.to_owned(), ..common.clone() }).collect()
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines: Vec<String> = Vec::new();
        for line in split_lines(&self.text) {
            lines.push(format!("{} {}", if lines.is_empty() { '$' } else { '>' }, split_ending(line).0));
        }
        if self.cwd != "." {
            lines.push(format!("  cwd: {}", self.cwd));
        }
        lines.extend(self.env.iter().map(|(name, value)| format!("  env: {name}={value}")));
        lines.extend(self.timeout.map(|seconds| format!("  timeout: {seconds} s")));
        let flags = [("background", self.background), ("allow_failure", self.allow_failure)];
        lines.extend(flags.iter().filter(|(_, is_set)| *is_set).map(|(name, _)| format!("  {name}: true")));
        lines.extend(self.fields.iter().map(|(key, value)| format!("  {key}: {}", serde_json::json!(value))));
        f.write_str(&lines.iter().map(|line| escape(line)).collect::<Vec<_>>().join("\n"))
    }
}
