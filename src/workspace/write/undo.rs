//! Undoing the last apply in a workspace.

use super::error::WriteError;
use super::recovery::Leftover;
use super::writer::Writer;
use crate::source::text::{count, list, quote};
use crate::workspace::DiskWorkspace;

/// What [`DiskWorkspace::undo`] did.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct Undone {
    /// The paths of the files that have their old content again.
    pub restored: Vec<String>,
    /// The paths of the files that the apply had created, and that the undo has removed.
    pub removed: Vec<String>,
    /// Whether the last run had been interrupted, and its partly applied change was rolled back.
    pub recovered: bool,
}

/// Why nothing was undone.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UndoError {
    /// There is no undo record for this root.
    #[error("there is nothing to undo: no apply in this folder is on record")]
    Nothing,
    /// Files have changed since the apply, and an undo would lose that work.
    #[error(
        "{} changed since the last apply, so nothing is undone: {}; copies of the old files are in {}",
        count(paths.len(), "file") + if paths.len() == 1 { " has" } else { " have" },
        list(paths.iter().take(20).map(|path| quote(path)), "and"),
        record.display()
    )]
    #[non_exhaustive]
    Changed {
        /// The files that have changed.
        paths: Vec<String>,
        /// The folder of the undo record.
        record: std::path::PathBuf,
    },
    /// The workspace could not be written.
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl DiskWorkspace {
    /// Reverses the last [`apply`](crate::Validator::apply) in this folder, either completely or not at all. Each
    /// further call reverses the apply before that.
    ///
    /// # Errors
    /// If there is no undo record, if a file has changed since the apply, or if the folder cannot be written.
    pub fn undo(&self) -> Result<Undone, UndoError> {
        Writer::lock(self)?.undo()
    }
}

impl Writer<'_> {
    pub(super) fn undo(&self) -> Result<Undone, UndoError> {
        let leftover = self.recover()?;
        let mut undone = Undone { recovered: leftover.was_partly_applied(), ..Undone::default() };
        // If a rollback or the user has already restored the files, the last apply counts as undone. Stop here, so that
        // the apply before it is not undone too.
        if matches!(leftover, Leftover::InterruptedApply | Leftover::Record)
            || self.history.drop_newest(self, |record| record.is_not_applied(self.root))?
        {
            return Ok(undone);
        }
        let record = self.history.newest()?.ok_or(UndoError::Nothing)?;
        let changed = record.changed_since(self.root);
        if !changed.is_empty() {
            return Err(UndoError::Changed { paths: changed, record: record.folder });
        }
        // The clean-up in `commit` deletes the undo record, because it finds the files as they were before the apply.
        self.commit(&record.reversed(self.root)?, |_| Ok(()))?;
        for file in record.layout.files {
            if file.old.is_some() { &mut undone.restored } else { &mut undone.removed }.push(file.path);
        }
        Ok(undone)
    }
}
