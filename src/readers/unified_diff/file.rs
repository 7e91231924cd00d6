//! One file of a diff, and the changes that it makes.

use super::header::{Header, Kind};
use super::hunks::Hunk;
use crate::markdown::TooComplex;
use crate::paths;
use crate::plan::{IfExists, Placement};
use crate::readers::chat::{Builder, Change, Content};
use crate::readers::patch::{self, HunkText};
use crate::source::{Lines, Source};

/// The start of git's hash of an empty file.
const EMPTY_FILE_HASH: &str = "e69de29";

pub(super) struct File {
    /// The header's path is empty if the header cannot be parsed.
    pub(super) header: Header,
    /// `None` if the file's part of the diff has an error.
    pub(super) hunks: Option<Vec<Hunk>>,
    pub(super) lines: Lines,
}

impl File {
    pub(super) fn removed_path(&self) -> Option<&str> {
        match &self.header.kind {
            Kind::Delete => Some(&self.header.path),
            Kind::Rename(from) => Some(from),
            _ => None,
        }
    }

    pub(super) fn source_folder(&self) -> Option<&str> {
        Some(paths::split(self.removed_path()?).0)
    }

    pub(super) fn add_to(
        self,
        builder: &mut Builder,
        source: &Source,
        prunes: bool,
    ) -> Result<(), TooComplex> {
        let Self { header: Header { mut kind, path, is_from_git, executable, old_hash, .. }, hunks, lines } =
            self;
        let add = |builder: &mut Builder, path: &str, content| {
            let path = Some((path, lines.start)).filter(|_| !path.is_empty());
            builder.add(Change { path, lines, content })
        };
        let Some(hunks) = hunks else { return add(builder, &path, None) };
        // For a new file, `diff -N` and many models write the file's name on the `---` line, in place of `/dev/null`.
        if kind == Kind::Edit && !is_from_git && matches!(&hunks[..], [only] if only.starts_a_file()) {
            kind = Kind::Create;
        }
        let mut hunks: Vec<HunkText> = hunks.into_iter().map(|hunk| hunk.text).collect();
        match &kind {
            Kind::Create => {
                let [_, (text, _)] = hunks.pop().unwrap_or(HunkText::new(lines)).into_blocks(source);
                add(builder, &path, Some(Content::File(text, IfExists::FillIfBlank)))?;
            }
            Kind::Delete => {
                let text = hunks.pop().and_then(|hunk| hunk.into_blocks(source).into_iter().next());
                let is_empty = old_hash.is_some_and(|hash| hash.starts_with(EMPTY_FILE_HASH));
                let empty_text =
                    || HunkText::new(lines).into_blocks(source).into_iter().next().filter(|_| is_empty);
                add(builder, &path, Some(Content::Delete(text.or_else(empty_text))))?;
            }
            Kind::Copy(from) => add(builder, &path, Some(Content::Copy(from.clone())))?,
            Kind::Rename(_) | Kind::Edit => {}
        }
        if !hunks.is_empty() {
            let edited = if let Kind::Rename(from) = &kind { from } else { &path };
            add(builder, edited, Some(patch::edits(source, hunks, Placement::Diff { old_hash })))?;
        }
        if let Kind::Rename(from) = &kind {
            add(builder, from, Some(Content::Move(path.clone())))?;
        }
        if prunes && matches!(kind, Kind::Delete | Kind::Rename(_)) {
            builder.prune_folders();
        }
        if let Some(executable) = executable {
            add(builder, &path, Some(Content::SetMode { executable }))?;
        }
        Ok(())
    }
}
