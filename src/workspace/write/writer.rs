//! The holder of a workspace's lock, and the steps that committing and recovering share.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::error::{State, WriteError, WriteResult, refuse, with_path};
use super::file::{exists, sync_folder};
use super::history::History;
use super::lock::{HeldSignals, Lock};
use super::record::Summary;
use super::transaction::{Folder, Layout, Transaction};
use crate::paths::{self, WORK_FOLDER, folders_above};
use crate::workspace::{Changes, DiskWorkspace};

/// Writes to a workspace, and holds its exclusive lock.
pub(crate) struct Writer<'a> {
    pub(super) root: &'a Path,
    pub(super) work: PathBuf,
    pub(super) history: History,
    _lock: Lock,
    /// Called before each write, so that tests can make any write fail.
    pub(super) before_write: &'a dyn Fn() -> io::Result<()>,
}

impl<'a> Writer<'a> {
    pub(crate) fn lock(workspace: &'a DiskWorkspace) -> WriteResult<Self> {
        let root = workspace.path();
        let lock = with_path(root, Lock::take(root))?;
        Ok(Self {
            root,
            work: root.join(WORK_FOLDER),
            history: History::of(workspace),
            _lock: lock,
            before_write: &|| Ok(()),
        })
    }

    /// Applies all of a plan's changes or none. With a `summary`, this also saves an undo record. If the record cannot
    /// be saved, the apply fails only if it would lose data.
    ///
    /// Returns whether an undo record was saved.
    pub(crate) fn apply(&self, changes: &Changes, summary: Option<&Summary>) -> WriteResult<bool> {
        if changes.is_empty() {
            return Ok(false);
        }
        let (transaction, mut is_recorded) = (Transaction::of(changes, self.root)?, false);
        self.commit(&transaction, |layout| {
            match summary.map(|summary| self.history.save(self, layout, summary)) {
                Some(Ok(())) => is_recorded = true,
                Some(Err(error)) if destroys_bytes(changes, layout) => {
                    return Err(WriteError { state: State::NoUndoRecord, ..error });
                }
                _ => {}
            }
            Ok(())
        })?;
        if is_recorded {
            self.history.prune();
        }
        Ok(is_recorded)
    }

    /// Commits a transaction, and rolls it back if any step fails. `before_changing` runs once the new files are
    /// staged.
    pub(super) fn commit(
        &self,
        transaction: &Transaction,
        before_changing: impl FnOnce(&Layout) -> WriteResult,
    ) -> WriteResult {
        let _signals = HeldSignals::new();
        let layout = &transaction.layout;
        let committed = self
            .stage(transaction)
            .and_then(|()| before_changing(layout))
            .and_then(|()| self.swap(transaction));
        // Temporary files that cannot be removed do no harm, and the next run tries again.
        let cleared = if committed.is_ok() && !transaction.is_undo {
            self.clear_work_folder()
        } else {
            self.recover().map(drop)
        };
        match (committed, cleared) {
            (Err(_), Err(error)) if error.state == State::PartlyApplied => Err(error),
            (committed, _) => committed,
        }
    }

    pub(super) fn clear_work_folder(&self) -> WriteResult {
        self.write(&self.work, || fs::remove_dir_all(&self.work))?;
        sync_folder(self.root);
        Ok(())
    }

    pub(super) fn write(&self, path: &Path, step: impl FnOnce() -> io::Result<()>) -> WriteResult {
        with_path(path, (self.before_write)().and_then(|()| step()))
    }

    /// Renames `file` to `target`, and fails if `target` exists.
    pub(super) fn rename_to_free_path(&self, file: &Path, target: &Path) -> WriteResult {
        if exists(target) {
            return refuse(target, "it has changed since it was read");
        }
        self.write(target, || fs::rename(file, target))
    }

    pub(super) fn make_folder(&self, folder: &Folder) -> WriteResult {
        let path = resolve(self.root, &folder.path)?;
        self.write(&path, || {
            fs::create_dir(&path)?;
            folder.access.iter().try_for_each(|access| access.apply_to_folder(&path))
        })
    }

    /// Flushes the folders in which names have changed.
    pub(super) fn sync(&self, layout: &Layout) {
        let parents: BTreeSet<_> = layout.paths().map(|path| paths::split(path).0).collect();
        parents.into_iter().for_each(|parent| sync_folder(&self.root.join(parent)));
    }
}

/// Joins `path` to `root`, and fails if a parent folder is a symbolic link. Pre-flight has resolved every link, so such
/// a link is new and could lead anywhere.
pub(super) fn resolve(root: &Path, path: &str) -> WriteResult<PathBuf> {
    let mut resolved = root.to_owned();
    resolved.extend(path.split('/'));
    match folders_above(path).map(|parent| root.join(parent)).find(|parent| parent.is_symlink()) {
        Some(link) => refuse(&link, "it has become a symbolic link"),
        None => Ok(resolved),
    }
}

/// Whether the changes would lose any existing bytes. Renaming, appending and creating a file lose none.
fn destroys_bytes(changes: &Changes, layout: &Layout) -> bool {
    let renamed = layout.destinations();
    changes.files.iter().zip(&layout.files).enumerate().any(|(nth, (change, file))| {
        let is_kept = match (&change.before, &change.after) {
            (Some(before), after) => after.as_deref().unwrap_or_default().starts_with(before),
            (None, _) => false,
        };
        file.old.is_some() && !renamed.contains_key(&nth) && !is_kept
    })
}
