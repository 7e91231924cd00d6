//! Rolling back a change that was only partly applied.
//!
//! Each step checks the current state of the files, so an interrupted rollback can be run again.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::error::{State, WriteError, WriteResult, refuse, with_path};
use super::file::{exists, is_folder, sync_folder};
use super::fingerprint::have_same_content;
use super::journal::{JOURNAL, Journal, MOVING, new_slot, old_slot, spare_slot};
use super::lock::HeldSignals;
use super::record::Record;
use super::writer::{Writer, resolve};
use crate::paths::{WORK_FOLDER, fold};
use crate::source::text::{list, quote};
use crate::workspace::git;

/// How far an interrupted change got, which determines what its rollback has to do.
pub(super) struct InterruptedChange {
    pub(super) journal: Journal,
    /// The indices of the new files that have been put in place.
    pub(super) installed: Vec<usize>,
    /// The index and the current path of each old file that has been moved from its place.
    pub(super) displaced: Vec<(usize, String)>,
}

/// What recovery found left over from an earlier run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leftover {
    /// Nothing, or only the temporary files of a completed change.
    None,
    /// An obsolete undo record. Its apply was stopped before it changed anything, or has been undone.
    Record,
    InterruptedApply,
    InterruptedUndo,
}

impl Leftover {
    pub(crate) fn was_partly_applied(self) -> bool {
        matches!(self, Self::InterruptedApply | Self::InterruptedUndo)
    }
}

impl InterruptedChange {
    /// Inspects the work folder. Returns `None` if no change is partly applied, and an error if a rollback would lose
    /// somebody's work.
    pub(super) fn find(root: &Path) -> WriteResult<Option<Self>> {
        let (work, path) = (root.join(WORK_FOLDER), Journal::path(root));
        if !path.is_file() || !is_folder(&work) {
            return Ok(None);
        }
        if git::is_committed(root, &format!("{WORK_FOLDER}/{JOURNAL}")) {
            let why = "it came with a commit, so rolling it back would undo committed work; take from it any file \
                       that you miss, and remove it with git rm -r";
            return refuse(&work, why);
        }
        let partly_applied = |error| WriteError { state: State::PartlyApplied, ..error };
        with_path(&path, Journal::read(root))
            .and_then(|journal| Self::of(journal, root))
            .map(Some)
            .map_err(partly_applied)
    }

    fn of(journal: Journal, root: &Path) -> WriteResult<Self> {
        let (files, renamed) = (&journal.layout.files, journal.layout.destinations());
        let is_moving = exists(&root.join(WORK_FOLDER).join(MOVING));
        let has_left = |nth| exists(&root.join(old_slot(nth))) || (is_moving && renamed.contains_key(&nth));
        let (mut installed, mut edited) = (Vec::new(), Vec::new());
        for (nth, file) in files.iter().enumerate() {
            let was_installed = (is_moving || file.moved_from.is_none())
                && !exists(&root.join(new_slot(nth, file)))
                && has_left(nth) == file.old.is_some();
            let Some(new) = file.new.as_ref().filter(|_| was_installed) else { continue };
            let target = resolve(root, &file.path)?;
            if with_path(&target, new.matches(&target))? {
                installed.push(nth);
            } else if file.old.is_none() && exists(&target) && !is_folder(&target) {
                edited.push(nth);
            }
        }
        let freed: HashSet<String> = installed.iter().map(|&nth| fold(&files[nth].path)).collect();
        let mut displaced = Vec::new();
        for (nth, file) in files.iter().enumerate().filter(|&(nth, _)| has_left(nth)) {
            let destination = renamed.get(&nth).filter(|to| installed.binary_search(to).is_ok());
            let mut places = destination
                .map(|&to| files[to].path.clone())
                .into_iter()
                .chain([old_slot(nth), spare_slot(nth)]);
            let target = resolve(root, &file.path)?;
            let is_free = !exists(&target) || is_folder(&target) || freed.contains(&fold(&file.path));
            match places.find(|place| exists(&root.join(place))) {
                // Something like `git checkout` may have brought the old bytes back already.
                Some(now) if is_free || with_path(&target, have_same_content(&root.join(&now), &target))? => {
                    displaced.push((nth, now))
                }
                Some(_) => edited.push(nth),
                None if is_free && edited.is_empty() => {
                    return refuse(
                        &target,
                        "an interrupted run moved it, and it has been deleted since; put a copy of it back here",
                    );
                }
                None => {}
            }
        }
        if let Some(&first) = edited.first() {
            let names = list(edited.iter().take(20).map(|&nth| quote(&files[nth].path)), "and");
            let why = format!(
                "a rollback would lose the edits that were made to {names} after a run was interrupted; move the \
                 edited files to another folder, and run this again"
            );
            return refuse(&root.join(&files[first].path), why);
        }
        Ok(Self { journal, installed, displaced })
    }
}

impl Writer<'_> {
    /// Fails if there is a partly applied change that cannot be rolled back. This writes nothing.
    pub(crate) fn require_recoverable(&self) -> WriteResult {
        InterruptedChange::find(self.root).map(drop)
    }

    /// Rolls back a partly applied change, if there is one, and removes the work folder.
    pub(crate) fn recover(&self) -> WriteResult<Leftover> {
        if !exists(&self.work) {
            return Ok(Leftover::None);
        } else if !is_folder(&self.work) {
            return refuse(&self.work, "plangate needs this name for a folder");
        }
        let _signals = HeldSignals::new();
        let interrupted = InterruptedChange::find(self.root)?;
        if let Some(interrupted) = &interrupted {
            self.roll_back(interrupted)
                .map_err(|error| WriteError { state: State::PartlyApplied, ..error })?;
        }
        // The work folder is removed last. While it exists, the next run knows that the newest undo record may describe
        // a change that is not on disk.
        let is_rolled_back = |record: &Record| {
            interrupted.as_ref().is_some_and(|interrupted| {
                !interrupted.journal.is_undo && interrupted.journal.layout == record.layout
            })
        };
        let has_dropped = self
            .history
            .drop_newest(self, |record| is_rolled_back(record) || record.is_not_applied(self.root))?;
        self.clear_work_folder()?;
        Ok(match interrupted {
            Some(interrupted) if interrupted.journal.is_undo => Leftover::InterruptedUndo,
            Some(_) => Leftover::InterruptedApply,
            None if has_dropped => Leftover::Record,
            None => Leftover::None,
        })
    }

    fn roll_back(&self, interrupted: &InterruptedChange) -> WriteResult {
        let (layout, moving, journal) =
            (&interrupted.journal.layout, self.work.join(MOVING), Journal::path(self.root));
        for &nth in &interrupted.installed {
            let target = resolve(self.root, &layout.files[nth].path)?;
            self.write(&target, || fs::rename(&target, self.root.join(new_slot(nth, &layout.files[nth]))))?;
        }
        for (nth, spare) in interrupted.displaced.iter().filter(|(nth, now)| *now == spare_slot(*nth)) {
            self.write(&self.work, || fs::rename(self.root.join(spare), self.root.join(old_slot(*nth))))?;
        }
        if exists(&moving) {
            sync_folder(&self.work);
            self.write(&moving, || fs::remove_file(&moving))?;
            sync_folder(&self.work);
        }
        for folder in
            layout.new_folders.iter().rev().filter_map(|folder| resolve(self.root, &folder.path).ok())
        {
            // Keep a folder if somebody has since put a file in it.
            if is_folder(&folder) && fs::read_dir(&folder).is_ok_and(|mut files| files.next().is_none()) {
                self.write(&folder, || fs::remove_dir(&folder))?;
            }
        }
        for folder in layout.old_folders.iter().filter(|folder| !is_folder(&self.root.join(&folder.path))) {
            self.make_folder(folder)?;
        }
        for &(nth, _) in &interrupted.displaced {
            let (old, target) = (self.root.join(old_slot(nth)), resolve(self.root, &layout.files[nth].path)?);
            if exists(&target) && with_path(&target, have_same_content(&old, &target))? {
                self.write(&target, || fs::rename(&old, &target))?;
            } else {
                // A command such as `git clean` may have removed the folder, once it was empty.
                with_path(&target, target.parent().map_or(Ok(()), fs::create_dir_all))?;
                self.rename_to_free_path(&old, &target)?;
            }
        }
        self.sync(layout);
        self.write(&journal, || fs::remove_file(&journal))?;
        sync_folder(&self.work);
        Ok(())
    }
}
