//! Code shared by the chat formats. A chat answer is prose with changes in it.
//!
//! A format's reader finds the changes, and hands each line to a [`Builder`] as a change, an example or prose.

mod announced;
mod builder;
mod change;
mod enclosure;
mod foreign;
mod path_line;
mod thinking;

use std::fmt::Write;

pub(super) use self::announced::announcement;
pub(super) use self::builder::Builder;
pub(super) use self::change::{Change, Content, Layout, key};
pub(super) use self::enclosure::Opener;
pub(super) use self::foreign::is_like_a_marker;
pub(crate) use self::foreign::likely_format;
pub(super) use self::path_line::{PathLine, path_above};
use super::{END_MARKER, policy_rules};
use crate::config::Policy;
use crate::plan::{Action, Plan, Value};
use crate::schema::ChatFormat;

/// Builds a format's prompt. `rules` must end inside its list of rules, because the shared rules and the policies are
/// appended to that list. The example comes last.
pub(super) fn prompt(format: ChatFormat, [rules, example]: [&str; 2], policies: &[Policy]) -> String {
    let mut prompt = rules.to_owned();
    prompt += match format {
        ChatFormat::SearchReplace | ChatFormat::WholeFile => {
            "- Write a path alone on its line, relative to the project root and without `..`. If its name has a space or \
             no extension, start it with `./`.\n"
        }
        _ => "- Write each path relative to the project root, and without `..`.\n",
    };
    prompt += "- Write every line out. Never stand in for text with a comment such as \"rest unchanged\".\n\
               - To ask a question, or if nothing has to change, write only prose.\n";
    for policy in policies {
        let limit = policy.max_actions.map(|limit| format!("Use at most {limit} {}s.", format.part()));
        prompt.extend(
            policy_rules::never_rule("write", &policy.protected)
                .into_iter()
                .chain(limit)
                .map(|rule| format!("- {rule}\n")),
        );
    }
    let example = crate::markdown::fence::enclose("markdown", &format!("{example}\n{END_MARKER}"));
    let _ = write!(
        prompt,
        "- End the answer with a blank line and then the line `{END_MARKER}`. Write nothing after it.\n\n## Example\n\n{example}"
    );
    prompt
}

/// Prints the plan's prose, then each action as a path followed by the output of `print_block`.
pub(super) fn print(plan: &Plan, print_block: fn(&Action) -> String) -> String {
    let changes = plan.actions.iter().map(|action| {
        let path = field(action, key::PATH);
        let is_plain = PathLine::read(path) == PathLine::Path(path);
        format!("{}{path}\n{}", if is_plain { "" } else { "./" }, print_block(action))
    });
    after_prose(plan, changes)
}

pub(super) fn after_prose(plan: &Plan, changes: impl IntoIterator<Item = String>) -> String {
    let prose = plan.rationale.iter().chain(&plan.message).map(|prose| format!("{prose}\n"));
    prose.chain(changes).collect::<Vec<_>>().join("\n")
}

/// The text of a field, or "" if the field is missing. Reading the printed plan back then reports the gap.
pub(super) fn field<'a>(action: &'a Action, key: &str) -> &'a str {
    action.fields.get(key).and_then(Value::as_str).unwrap_or_default()
}
