//! Serving a file that the model has asked to read.

use std::ops::Range;

use super::outcome::FileRead;
use crate::checks::Guards;
use crate::source::{self, MAX_INPUT};
use crate::workspace::{Entry, Workspace, locate};
use crate::{Action, Report, Seen, Value, secrets};

/// A longer text is cut at the end of a line, and the model is told how to ask for the rest.
const MAX_SERVED: usize = 200 << 10;

pub(super) struct Reader<'a> {
    pub(super) root: &'a dyn Workspace,
    pub(super) guards: &'a Guards<'a>,
    /// The verdict on the plan. A warning about a secret file shows that the caller has allowed its read.
    pub(super) report: &'a Report,
    pub(super) seen: &'a mut Seen,
}

impl Reader<'_> {
    pub(super) fn serve(&mut self, action: &Action, path: &str) -> FileRead {
        let lines = action.fields.get("lines").and_then(Value::as_str);
        let (text, note) = match self.read(path, lines) {
            Ok((text, note)) => (Some(text), note),
            Err(cause) => (None, Some(format!("it {cause}"))),
        };
        FileRead { path: path.to_owned(), text, note }
    }

    /// The text and a note on it, or the words that say why there is none.
    fn read(&mut self, written: &str, lines: Option<&str>) -> Result<(String, Option<String>), String> {
        let unreadable = |error| format!("cannot be read: {error}");
        let (path, entry) = locate(self.root, written).map_err(|it| it.cause)?.ok_or("does not exist")?;
        let is_allowed = self.guards.withholds(written)
            || self.report.diagnostics.iter().any(|it| it.path.as_ref() == Some(&path));
        let text = match entry {
            // A command may have made this link after the plan was checked.
            _ if self.guards.withholds(&path) && !is_allowed => {
                return Err("leads to a file that holds secrets".into());
            }
            Entry::Folder => {
                let mut names = self.root.list(&path).map_err(unreadable)?;
                names.sort();
                names.join("\n")
            }
            Entry::File(_) => {
                let bytes = self.root.read(&path, MAX_INPUT + 1).map_err(unreadable)?;
                let (text, _) =
                    source::decode(&bytes).map_err(|error| format!("cannot be shown: {error}"))?;
                self.seen.record(&path, &bytes);
                text.into_owned()
            }
            _ => return Err("is not a regular file".into()),
        };
        let (mut part, mut note) = (line_range(&text, lines), None);
        if part.len() > MAX_SERVED {
            let limit = text.floor_char_boundary(part.start + MAX_SERVED);
            part.end = text[part.start..limit].rfind('\n').map_or(limit, |at| part.start + at + 1);
            note = Some(format!(
                "it is cut after line {}; read later lines to see more",
                text[..part.end].lines().count()
            ));
        }
        Ok(match self.guards.withholds(&path) {
            true => (text[part].to_owned(), note),
            false => (secrets::masked(&text, part, &path, "").into_owned(), note),
        })
    }
}

/// The bytes of the lines that a value such as `7`, `2-25`, `50-` or `-20` names.
fn line_range(text: &str, lines: Option<&str>) -> Range<usize> {
    let Some(lines) = lines else { return 0..text.len() };
    let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
    let end_of = |line: usize| text.split_inclusive('\n').take(line).map(str::len).sum::<usize>();
    let start = end_of(first.trim().parse::<usize>().unwrap_or(1).saturating_sub(1));
    start..end_of(last.trim().parse().unwrap_or(usize::MAX)).max(start)
}
