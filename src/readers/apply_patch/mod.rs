//! The format `apply-patch`, in which Codex and OpenAI's models write their changes.

mod heredoc;
mod parse;
mod words;

pub(super) use self::parse::{ADD, BEGIN, DELETE, END, SYNTAX, UPDATE};
use self::parse::{END_OF_FILE, MOVE, file_header};
pub(super) use self::words::{INSTRUCTIONS, Words};
use super::chat::{Builder, after_prose, field, key};
use super::patch::{self, print_hunk, with_prefix};
use super::{Input, Reading};
use crate::markdown::TooComplex;
use crate::plan::{Action, Plan, Structure};
use crate::schema::ChatFormat;

pub(super) fn read(input: Input) -> Result<Reading, TooComplex> {
    let mut builder = Builder::new(input, ChatFormat::ApplyPatch);
    builder.has_own_end = patch::scan(input.source, input.source.all(), &SYNTAX, &mut builder)?;
    Ok(builder.finish(Structure::Sure))
}

pub(super) fn print(plan: &Plan) -> String {
    after_prose(plan, (!plan.actions.is_empty()).then(|| print_patch(&plan.actions)))
}

pub(super) fn print_patch(actions: &[Action]) -> String {
    let (mut text, mut actions) = (format!("{BEGIN}\n"), actions.iter().peekable());
    while let Some(action) = actions.next() {
        let path = field(action, key::PATH);
        let move_to = |action| format!("{MOVE} {}\n", field(action, key::TO));
        match action.kind.as_str() {
            "DELETE" => text += &format!("{DELETE} {path}\n"),
            "MOVE" => text += &format!("{UPDATE} {}\n{}", field(action, key::FROM), move_to(action)),
            "CREATE" => text += &format!("{ADD} {path}\n"),
            _ => {
                text += &format!("{UPDATE} {path}\n");
                text.extend(
                    actions
                        .next_if(|next| next.kind == "MOVE" && field(next, key::FROM) == path)
                        .map(move_to),
                );
            }
        }
        text.extend(action.blocks.iter().map(|block| with_prefix('+', &block.text)));
        for edit in &action.edits {
            let position = edit.position.clone().unwrap_or_default();
            text.extend(position.anchors.iter().map(|anchor| format!("@@ {anchor}\n")));
            text.extend([if position.anchors.is_empty() { "@@\n" } else { "" }, &print_hunk(edit)]);
            text.extend(position.at_end.then(|| format!("{END_OF_FILE}\n")));
        }
    }
    text + END + "\n"
}

/// The header to put before each file of a streamed patch, so that the file can be parsed alone.
pub(super) fn stand_in_header(line_ending: &str) -> String {
    format!("{BEGIN}{line_ending}")
}

/// Finds where a stream can be cut: before each file header of the first patch.
#[derive(Debug, Default)]
pub(super) struct Splitter {
    has_begun: bool,
    /// The rest cannot be parsed under the stand-in header, for example because the patch has ended or a `cd` came
    /// before it.
    is_disabled: bool,
}

impl Splitter {
    pub(super) fn starts_part(&mut self, line: &str) -> bool {
        let changes_folder = !self.has_begun && line.trim_start().starts_with("cd ");
        self.is_disabled |= changes_folder || line.trim() == END || (line.trim() == BEGIN && line != BEGIN);
        self.has_begun |= line == BEGIN;
        self.has_begun && !self.is_disabled && file_header(line).is_some()
    }
}
