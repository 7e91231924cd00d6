//! What the formats of chat answers share. Such an answer is prose with changes in it.
//!
//! A format's reader finds the changes, and hands each line to a [`Builder`] as a change, an example or prose.

mod announced;
mod builder;
mod enclosure;
mod foreign;
mod path_line;
mod thinking;

use std::fmt::Write;

pub(super) use self::announced::announcement;
pub(super) use self::builder::{Builder, Change, Content};
pub(super) use self::enclosure::Opener;
pub(super) use self::foreign::is_like_a_marker;
pub(crate) use self::foreign::likely_format;
pub(super) use self::path_line::{PathLine, path_above};
use super::{END_MARKER, policy_rules};
use crate::config::Policy;
use crate::paths::SafePath;
use crate::plan::{Action, Hunk, IfExists, Operation, PathRef, Place, Placement, Plan, Step, Value};
use crate::source::Line;

pub(super) fn steps<'a>(
    plan: &'a Plan,
    places: &'a [Place],
    path_lines: &'a [Line],
) -> impl ExactSizeIterator<Item = Step<'a>> {
    plan.actions.iter().zip(places).zip(path_lines).map(|((action, place), &line)| {
        let path = action.target.as_deref().and_then(|path| SafePath::new(path, true).ok());
        let path = path.map(|path| PathRef { path, line, had_leading_slash: false });
        let operation = match (path, &action.blocks[..], &action.edits[..]) {
            (Some(path), [block], _) => {
                let overwrites = action.fields.get(builder::OVERWRITE) == Some(&Value::Bool(true));
                let if_exists = if overwrites { IfExists::Overwrite } else { IfExists::FillIfBlank };
                Operation::Create { path, text: block.into(), if_exists, executable: None }
            }
            (Some(path), _, [edit]) => {
                Operation::Edit { path, hunks: vec![Hunk::from(edit)], placement: Placement::WHOLE_LINES }
            }
            _ => Operation::UnknownWrite(path),
        };
        Step { name: &action.kind, aliases: &[], place, operations: vec![operation] }
    })
}

/// A format's instructions, which end with the heading of its rules and some of those, and then its example.
pub(super) fn prompt([rules, example]: [&str; 2], policies: &[Policy]) -> String {
    let mut prompt = rules.to_owned();
    prompt += "- Write a path alone on its line, relative to the project root and without `..`. If its name has a space or \
               no extension, start it with `./`.\n\
               - Write every line out. Never stand in for text with a comment such as \"rest unchanged\".\n\
               - To ask a question, or if nothing has to change, write only prose.\n";
    for policy in policies {
        let limit = policy.max_actions.map(|limit| format!("Use at most {limit} blocks."));
        prompt.extend(
            policy_rules::never("write", &policy.protected)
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

/// The plan's prose, and then each action as its path and the block that `print_block` makes of it.
pub(super) fn print(plan: &Plan, print_block: fn(&Action) -> String) -> String {
    let prose = plan.rationale.iter().chain(&plan.message).map(|prose| format!("{prose}\n"));
    let changes = plan.actions.iter().map(|action| {
        let path = action.fields.get(builder::PATH).and_then(Value::as_str).unwrap_or_default();
        let is_plain = PathLine::read(path) == PathLine::Path(path);
        format!("{}{path}\n{}", if is_plain { "" } else { "./" }, print_block(action))
    });
    prose.chain(changes).collect::<Vec<_>>().join("\n")
}
