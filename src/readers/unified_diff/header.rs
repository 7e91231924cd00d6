//! Parses the header lines that start a file in a diff.

use std::borrow::Cow;

use arrayvec::ArrayString;

use super::names;
use crate::readers::patch::{DECORATED, Fault, PLAIN_PATH, Row, Rows, is_decorated};

const NULL: &str = "/dev/null";
const TEXT_ONLY_HELP: &str =
    "a diff can change only regular text files; tell the user about changes to other files";
const NAMES_HELP: &str = "name the same file on both lines; to rename it, write the lines diff --git, rename from PATH and rename to PATH";

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    Edit,
    Create,
    Delete,
    /// Holds the source path, as `Copy` does.
    Rename(String),
    Copy(String),
}

#[derive(Debug, Default)]
pub(super) struct Header {
    pub(super) kind: Kind,
    /// The path that the file has after the change, or had before it is deleted.
    pub(super) path: String,
    /// The header starts with `diff --git`.
    pub(super) is_from_git: bool,
    /// The header has `---` and `+++` lines, so hunks must follow.
    pub(super) has_names: bool,
    /// Whether the file is to be executable, if that changes.
    pub(super) executable: Option<bool>,
    pub(super) old_hash: Option<ArrayString<64>>,
}

/// Whether the next rows are a line `---` and a line `+++`.
pub(super) fn has_names(rows: &Rows) -> bool {
    rows.ahead(0).starts_with("--- ") && rows.ahead(1).starts_with("+++ ")
}

pub(super) fn starts(rows: &Rows) -> bool {
    rows.ahead(0).starts_with("diff --git ") || has_names(&after_preamble(rows))
}

/// Skips the rows that `diff -r` and Subversion print before a file's `---` line.
fn after_preamble<'a>(rows: &Rows<'a>) -> Rows<'a> {
    let mut rows = rows.clone();
    if rows.next_if(|text| text.starts_with("Index: ")).is_some() {
        rows.next_if(|text| text.starts_with("====="));
    }
    rows.next_if(|text| text.starts_with("diff -"));
    rows
}

impl Header {
    /// Reads the header that [`starts`] at `first`, which is the next row.
    pub(super) fn read<'a>(first: Row<'a>, rows: &mut Rows<'a>) -> Result<Self, Fault<'a>> {
        let (mut header, git_names) =
            (Self::default(), first.text.trim_end_matches('\r').strip_prefix("diff --git "));
        *rows = after_preamble(rows);
        if let Some(git_names) = git_names {
            (header.is_from_git, header.path) = (true, names::of_git_line(git_names).unwrap_or_default());
            header.read_git_lines(rows)?;
        }
        let named = if has_names(rows) { rows.next().zip(rows.next()) } else { None };
        if let Some((old, new)) = named {
            header.read_names(old, new)?;
        }
        if header.path.is_empty() {
            return Err((first, "does not name one file", NAMES_HELP));
        }
        // An `index` line shows that git wrote the header, and git prints an odd name only if the file really has it.
        let has_prefix_with_backslash = header.path.starts_with("b\\");
        if (header.old_hash.is_none() && is_decorated(&header.path)) || has_prefix_with_backslash {
            return Err((named.map_or(first, |(_, new)| new), DECORATED, PLAIN_PATH));
        }
        Ok(header)
    }

    /// Reads the lines between `diff --git` and `---`.
    fn read_git_lines<'a>(&mut self, rows: &mut Rows<'a>) -> Result<(), Fault<'a>> {
        let (mut from, mut to) = (None, None);
        while let Some(row) = rows.peek() {
            let text = row.text.trim_end_matches('\r');
            let value = |keys: &[&str]| keys.iter().find_map(|key| text.strip_prefix(key));
            let mode = |mode: &str| match mode.trim() {
                "100644" | "100664" => Ok(false),
                "100755" => Ok(true),
                _ => Err((row, "has the mode of a link or a submodule, or an invalid mode", TEXT_ONLY_HELP)),
            };
            if let Some(new) = value(&["new mode "]) {
                self.executable = Some(mode(new)?);
            } else if let Some(new) = value(&["new file mode "]) {
                (self.kind, self.executable) = (Kind::Create, mode(new)?.then_some(true));
            } else if let Some(old) = value(&["deleted file mode "]) {
                self.kind = mode(old).map(|_| Kind::Delete)?;
            } else if let Some(index) = value(&["index "]) {
                index.trim().split_once(' ').map(|(_, both)| mode(both)).transpose()?;
                let hash = index.split_once("..").map(|(old, _)| old).filter(|old| old.len() >= 7);
                self.old_hash = hash.and_then(|hash| ArrayString::from(hash).ok());
            } else if let Some(path) = value(&["rename from ", "copy from "]) {
                from = Some((row, name(row, path)?));
            } else if let Some(path) = value(&["rename to ", "copy to "]) {
                to = Some((row, name(row, path)?));
            } else if value(&["Binary files ", "GIT binary patch"]).is_some() {
                return Err((row, "is about a binary file", TEXT_ONLY_HELP));
            } else if value(&["old mode ", "similarity index ", "dissimilarity index "]).is_none() {
                break;
            }
            rows.next();
        }
        match (from, to) {
            (None, None) => {}
            (Some((row, from)), Some((_, to))) if self.kind == Kind::Edit => {
                let kind = if row.text.starts_with("copy") { Kind::Copy } else { Kind::Rename };
                (self.kind, self.path) = (kind(from.into_owned()), to.into_owned());
            }
            (Some((row, _)), _) | (_, Some((row, _))) => {
                return Err((
                    row,
                    "lacks its matching from or to line, or contradicts the header",
                    NAMES_HELP,
                ));
            }
        }
        Ok(())
    }

    fn read_names<'a>(&mut self, old_row: Row<'a>, new_row: Row<'a>) -> Result<(), Fault<'a>> {
        // A tab separates the name from a date. Git also writes a tab after a name that contains a space.
        let name_in =
            |row: Row<'a>| name(row, row.text[4..].split_once('\t').map_or(row.text[4..].trim(), |it| it.0));
        let (old, new) = (name_in(old_row)?, name_in(new_row)?);
        let (kind, path) = match (&self.kind, &*old, &*new) {
            (Kind::Rename(from) | Kind::Copy(from), old, new)
                if names::refers_to(old, from) && names::refers_to(new, &self.path) =>
            {
                (self.kind.clone(), Some(&*self.path))
            }
            (Kind::Edit | Kind::Create, NULL, name) | (Kind::Edit | Kind::Delete, name, NULL)
                if name != NULL =>
            {
                let path = if self.path.is_empty() {
                    Some(names::without_prefix(name))
                } else {
                    names::refers_to(name, &self.path).then_some(&*self.path)
                };
                (if old == NULL { Kind::Create } else { Kind::Delete }, path)
            }
            (Kind::Edit | Kind::Create | Kind::Delete, old, new) => {
                let backup_of =
                    [".orig", ".bak", ".old", "~"].iter().find_map(|suffix| old.strip_suffix(suffix));
                let path = names::same_path(old, new).or_else(|| names::same_path(backup_of?, new));
                (self.kind.clone(), path.filter(|path| self.path.is_empty() || *path == self.path))
            }
            _ => (Kind::Edit, None),
        };
        let path =
            path.ok_or((new_row, "names a different file from the lines above it", NAMES_HELP))?.to_owned();
        (self.kind, self.path, self.has_names) = (kind, path, true);
        Ok(())
    }
}

fn name<'a>(row: Row<'a>, name: &'a str) -> Result<Cow<'a, str>, Fault<'a>> {
    names::unquote(name).ok_or((
        row,
        "has a quoted name that cannot be read",
        "write the name without quotes",
    ))
}
