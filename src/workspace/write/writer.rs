//! The holder of a workspace's lock, and the steps that committing and recovering share.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::error::{Outcome, State, WriteError, at, refuse};
use super::file::{exists, sync_folder};
use super::history::History;
use super::lock::{HeldSignals, Lock};
use super::record::Summary;
use super::transaction::{Folder, Layout, Transaction};
use crate::paths::{self, WORK_FOLDER, folders_above};
use crate::workspace::{Changes, DiskWorkspace};

/// The right to write to a workspace, which one process has at a time.
pub(crate) struct Writer<'a> {
    pub(super) root: &'a Path,
    pub(super) work: PathBuf,
    pub(super) history: History,
    _lock: Lock,
    /// Asked before each write, so that tests can fail any one of them.
    pub(super) permit: &'a dyn Fn() -> io::Result<()>,
}

impl<'a> Writer<'a> {
    pub(crate) fn lock(workspace: &'a DiskWorkspace) -> Outcome<Self> {
        let root = workspace.path();
        let lock = at(root, Lock::take(root))?;
        Ok(Self {
            root,
            work: root.join(WORK_FOLDER),
            history: History::of(workspace),
            _lock: lock,
            permit: &|| Ok(()),
        })
    }

    /// Makes all of a plan's changes or none. With a `summary`, it also keeps a record to undo them by.
    ///
    /// Returns whether there is such a record.
    pub(crate) fn apply(&self, changes: &Changes, summary: Option<&Summary>) -> Outcome<bool> {
        if changes.is_empty() {
            return Ok(false);
        }
        let (transaction, mut is_recorded) = (Transaction::of(changes, self.root)?, false);
        self.commit(&transaction, |layout| {
            match summary.map(|summary| self.history.save(self, layout, summary)) {
                Some(Ok(())) => is_recorded = true,
                Some(Err(error)) if destroys_bytes(changes, layout) => {
                    return Err(WriteError { state: State::Unrecorded, ..error });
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

    /// Makes a transaction, and rolls it back if any step fails. `before_changing` runs once the new files are staged.
    pub(super) fn commit(
        &self,
        transaction: &Transaction,
        before_changing: impl FnOnce(&Layout) -> Outcome,
    ) -> Outcome {
        let _signals = HeldSignals::new();
        let layout = &transaction.layout;
        let made = self
            .stage(transaction)
            .and_then(|()| before_changing(layout))
            .and_then(|()| self.swap(transaction));
        // What cannot be cleared away now does no harm, and the next run tries again.
        let cleared = if made.is_ok() && !transaction.is_undo {
            self.clear_work_folder()
        } else {
            self.recover().map(drop)
        };
        match (made, cleared) {
            (Err(_), Err(error)) if error.state == State::HalfMade => Err(error),
            (made, _) => made,
        }
    }

    pub(super) fn clear_work_folder(&self) -> Outcome {
        self.write(&self.work, || fs::remove_dir_all(&self.work))?;
        sync_folder(self.root);
        Ok(())
    }

    pub(super) fn write(&self, path: &Path, step: impl FnOnce() -> io::Result<()>) -> Outcome {
        at(path, (self.permit)().and_then(|()| step()))
    }

    /// Renames a file to a name that must be free.
    pub(super) fn put(&self, file: &Path, target: &Path) -> Outcome {
        if exists(target) {
            return refuse(target, "it has changed since it was read");
        }
        self.write(target, || fs::rename(file, target))
    }

    pub(super) fn make_folder(&self, folder: &Folder) -> Outcome {
        let path = resolve(self.root, &folder.path)?;
        self.write(&path, || {
            fs::create_dir(&path)?;
            folder.access.iter().try_for_each(|access| access.give_to_folder(&path))
        })
    }

    /// Flushes the folders in which names have changed.
    pub(super) fn sync(&self, layout: &Layout) {
        let parents: BTreeSet<_> = layout.paths().map(|path| paths::split(path).0).collect();
        parents.into_iter().for_each(|parent| sync_folder(&self.root.join(parent)));
    }
}

/// Pre-flight has followed every link, so one on the way now is new, and may lead anywhere.
pub(super) fn resolve(root: &Path, path: &str) -> Outcome<PathBuf> {
    let mut resolved = root.to_owned();
    resolved.extend(path.split('/'));
    match folders_above(path).map(|parent| root.join(parent)).find(|parent| parent.is_symlink()) {
        Some(link) => refuse(&link, "it has become a symbolic link"),
        None => Ok(resolved),
    }
}

/// Whether some bytes would be nowhere afterwards. A rename, an append and a new file lose none.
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
