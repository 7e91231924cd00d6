//! The prompt for a task. Each answer and its results are appended to it.

use std::fmt::Write;

use super::outcome::{CommandRun, FileRead};
use crate::markdown::fence::enclose;
use crate::readers::Reader;
use crate::report::progress;
use crate::schema::ChatFormat;
use crate::secrets::{self, MASK};
use crate::source::text::{escape, quote};
use crate::{Change, Command, Validator, Value};

/// The model gets only this many bytes from the end of a command's output, because the result is usually printed last.
const MAX_OUTPUT: usize = 16 << 10;

const LOOP: &str = "\
## What happens next

Your plan is checked, and then carried out in order. You are asked again if it is rejected, if a command fails, or \
if it reads a file. Otherwise it ends the task. To see a file or a command's output before you finish, \
send a plan that reads a file.
";
/// A chat answer can neither read a file nor run a command.
const CHAT_LOOP: &str = "\
## What happens next

Your answer is checked, and then applied. You are asked again if it is rejected. Otherwise it ends the task.
";
const TOOL_LOOP: &str = "\
## What happens next

Those are your tools. Answer with calls to them. If you can only write text, write the calls as one JSON array of objects \
with the keys `name` and `input`, and nothing else. The calls are checked, and then applied. You are asked again if they \
are rejected, or if one reads a file. Otherwise they end the task.
";

pub(super) struct Transcript {
    prompt: String,
    /// The results of the latest answer so far.
    results: String,
}

impl Transcript {
    pub(super) fn new(validator: &Validator, task: &str) -> Self {
        let next = match validator.formats.reader() {
            Reader::ActionPlan(_) => LOOP,
            Reader::Chat(ChatFormat::ToolCalls) => TOOL_LOOP,
            Reader::Chat(_) => CHAT_LOOP,
        };
        let format = validator.prompt();
        Self { prompt: format!("{format}\n{next}\n# Task\n\n{}\n", task.trim_end()), results: String::new() }
    }

    /// The prompt for the next answer, with the last answer, its results, and what to do about them.
    pub(super) fn next_prompt(&mut self, answer: &str, instruction: &str) -> String {
        let (answer, results) = (enclose("markdown", answer.trim_end()), std::mem::take(&mut self.results));
        let _ =
            write!(self.prompt, "\n# Your answer\n\n{answer}\n# What came of it\n{results}\n{instruction}");
        self.prompt()
    }

    pub(super) fn prompt(&self) -> String {
        self.prompt.clone()
    }

    pub(super) fn add_changes(&mut self, changes: &[Change]) {
        if !changes.is_empty() {
            let lines = enclose("text", &progress::change_lines(changes).join("\n"));
            let _ = write!(self.results, "\nThese changes were made:\n\n{lines}");
        }
    }

    /// `command` has the plan's relative `cwd`, so that the model does not see the absolute path of the root.
    pub(super) fn add_run(&mut self, command: &Command, CommandRun { status, output, .. }: &CommandRun) {
        let tail = command
            .fields
            .get("tail")
            .and_then(Value::as_integer)
            .and_then(|lines| usize::try_from(lines).ok());
        let wanted: usize =
            output.split_inclusive('\n').rev().take(tail.unwrap_or(usize::MAX)).map(str::len).sum();
        let start = output.ceil_char_boundary(output.len() - wanted.min(MAX_OUTPUT));
        let shown = secrets::masked(output, start..output.len(), "", "");
        let shown: String = shown.lines().map(|line| format!("\n{}", escape(line))).collect();
        let shown = enclose("text", &format!("{command}{}{shown}", if start > 0 { "\n…" } else { "" }));
        let _ = write!(
            self.results,
            "\nThe command of action {} ended with status {status}:\n\n{shown}",
            command.action
        );
    }

    pub(super) fn add_read(&mut self, FileRead { path, text, note }: &FileRead) {
        let note = note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
        let _ = match text {
            Some(text) => {
                let masks = if text.contains(MASK) {
                    format!(", with {MASK} for each credential")
                } else {
                    String::new()
                };
                let text = enclose("", text.strip_suffix('\n').unwrap_or(text));
                write!(self.results, "\nThis is {}{note}{masks}:\n\n{text}", quote(path))
            }
            None => writeln!(self.results, "\n{} was not read{note}.", quote(path)),
        };
    }
}

/// What to tell the model when the command of action `failed` has failed, in a plan with `all` actions.
pub(super) fn after_failed_command(failed: usize, all: usize) -> String {
    let mut instruction = format!("The command of action {failed} failed, so the plan stopped there.");
    if failed > 1 {
        instruction +=
            &format!(" Already carried out, and not to be repeated: {}.", progress::actions(1, failed - 1));
    }
    if failed < all {
        instruction += &format!(" Not carried out: {}.", progress::actions(failed + 1, all));
    }
    instruction + "\n\nReply with a new plan that has only what is still to do.\n"
}

pub(super) const AFTER_READS: &str =
    "The whole plan was carried out. Reply with the next plan, or with a message if the task is done.\n";
