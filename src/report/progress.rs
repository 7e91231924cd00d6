//! Reports for the model on a plan that has been carried out, wholly or in part.

use std::fmt::Write;

use super::Report;
use crate::markdown::fence::enclose;
use crate::plan::Command;
use crate::plan::Effect;
use crate::source::text::{clip, count, escape};
use crate::workspace::{Change, ChangeKind};

const MAX_LINES: usize = 40;
const MAX_COMMAND_CHARS: usize = 1500;

/// `action 1` or `actions 1 to 3`.
pub(crate) fn actions(first: usize, last: usize) -> String {
    if first == last { format!("action {first}") } else { format!("actions {first} to {last}") }
}

/// One line for each change. A move gets a single line, although it is two changes.
pub(crate) fn change_lines(changes: &[Change]) -> Vec<String> {
    let sources: std::collections::HashSet<_> =
        changes.iter().filter_map(|change| change.moved_from.as_ref()).collect();
    let line = |change: &Change| match &change.moved_from {
        Some(from) => Some(format!("rename {} -> {}", escape(from), escape(&change.path))),
        None if change.kind == ChangeKind::Delete && sources.contains(&change.path) => None,
        None => Some(format!("{} {}", change.kind, escape(&change.path))),
    };
    changes.iter().filter_map(line).collect()
}

pub(crate) fn applied(
    report: &Report,
    changes: &[Change],
    commands: &[Command],
    next: Option<usize>,
) -> String {
    let mut out = match next {
        None => format!("The {} is valid, and all of its file changes are made.\n", report.noun()),
        Some(next) => format!("The plan is valid, and its file changes before action {next} are made.\n"),
    };
    let mut lines = change_lines(changes);
    if lines.len() > MAX_LINES {
        let more = lines.split_off(MAX_LINES).len();
        lines.push(format!("… and {more} more"));
    }
    if !lines.is_empty() {
        let _ = write!(out, "\n{}", enclose("text", &lines.join("\n")));
    }
    if !commands.is_empty() {
        let listed = commands.iter().map(Command::to_string).collect::<Vec<_>>().join("\n");
        let due = count(commands.len(), "command");
        let _ = write!(
            out,
            "\nDue now, and not yet run: {due}.\n\n{}",
            enclose("text", &clip(&listed, MAX_COMMAND_CHARS))
        );
    }
    let numbered = (1..).zip(report.plan.iter().flat_map(|plan| &plan.actions)).skip(report.done);
    let due = numbered.take_while(|&(number, _)| next.is_none_or(|next| number < next));
    let reads = due.filter(|(_, action)| action.effect == Some(Effect::Read)).count();
    if reads > 0 {
        let _ = writeln!(out, "\nDue now, and not yet served: {}.", count(reads, "read"));
    }
    if let Some((next, plan)) = next.zip(report.plan.as_ref()) {
        let rest = actions(next, plan.actions.len());
        let _ = writeln!(out, "\nStill to do after that: {rest}. Do not send the earlier actions again.");
    }
    out
}
