//! A command that a plan asks for, with the options for running it.

use std::fmt;

use serde::Serialize;

use super::map::Map;
use super::model::Value;
use super::operation::Script;
use crate::source::text::escape;
use crate::source::{split_ending, split_lines};

/// A command that a plan asks for. plangate never runs it. It displays with its options and with control characters
/// escaped, for a person to approve.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct Command {
    /// The number of its action, from 1.
    pub action: usize,
    /// The command.
    pub text: String,
    /// The folder to run the command in, relative to the root. The root itself is `.`.
    pub cwd: String,
    /// The variables to add to its environment.
    pub env: Map<String>,
    /// The time limit, in seconds.
    pub timeout: Option<u64>,
    /// Whether to continue without waiting for the command to end.
    pub background: bool,
    /// Whether the plan continues if the command fails.
    pub allow_failure: bool,
    /// The action's other fields, such as `tail`. `description` and `expected_outcome` are left out.
    pub fields: Map<Value>,
}

impl Command {
    pub(crate) fn new(action: usize, script: &Script) -> Self {
        let (text, cwd) = (script.text.to_owned(), script.cwd.unwrap_or(".").to_owned());
        let mut command = Self { action, text, cwd, ..Self::default() };
        for &field in &script.fields {
            match field {
                ("env", Value::Map(variables)) => command.env = variables.clone(),
                ("timeout", Value::Integer(seconds)) => command.timeout = Some(*seconds),
                ("background", Value::Bool(is_set)) => command.background = *is_set,
                ("allow_failure", Value::Bool(is_set)) => command.allow_failure = *is_set,
                ("description" | "expected_outcome", _) => {}
                (key, value) => _ = command.fields.insert(key, value.clone()),
            }
        }
        command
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
