//! Reading a file that the model has asked for.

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
    /// The report on the plan. If reading a secret file got only a warning there, the caller has allowed that read.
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

    /// Returns the text and an optional note about it. An error is the reason for the failure, worded to follow "it".
    fn read(&mut self, written: &str, lines: Option<&str>) -> Result<(String, Option<String>), String> {
        let unreadable = |error| format!("cannot be read: {error}");
        let (path, entry) = locate(self.root, written).map_err(|it| it.cause)?.ok_or("does not exist")?;
        let is_allowed = self.guards.must_not_quote(written)
            || self.report.diagnostics.iter().any(|it| it.path.as_ref() == Some(&path));
        let text = match entry {
            // The path is a link to a secret file. The check of the plan can miss this, because a command may have
            // created the link later.
            _ if self.guards.must_not_quote(&path) && !is_allowed => {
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
                "it is truncated after line {}; read later lines to see more",
                text[..part.end].lines().count()
            ));
        }
        Ok(match self.guards.must_not_quote(&path) {
            true => (text[part].to_owned(), note),
            false => (secrets::masked(&text, part, &path, "").into_owned(), note),
        })
    }
}

/// The byte range of the lines that `lines` selects, such as `7`, `2-25`, `50-` or `-20`.
fn line_range(text: &str, lines: Option<&str>) -> Range<usize> {
    let Some(lines) = lines else { return 0..text.len() };
    let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
    let end_of = |line: usize| text.split_inclusive('\n').take(line).map(str::len).sum::<usize>();
    let start = end_of(first.trim().parse::<usize>().unwrap_or(1).saturating_sub(1));
    start..end_of(last.trim().parse().unwrap_or(usize::MAX)).max(start)
}
