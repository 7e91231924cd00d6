//! Makes several changes, all or none.
//!
//! The new files are written to a work folder, and then a journal. Each old file is renamed into that folder,
//! and its new one out of it. Removing the journal makes the change final. While the journal is there, the
//! files in the folder show how far the change got, so any run can undo it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::file::{content, require_unchanged, require_writable, stage};
use super::journal::{Journal, Record, checksum};
use crate::plan::path::folders_above;
use crate::source::MAX_INPUT;
use crate::workspace::Change;
use crate::workspace::disk::read_at_most;

const WORK_FOLDER: &str = ".plangate-apply";

/// The workspace could not be written. Its message says whether anything is left to undo.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {source}; {}", path.display(), if *is_half_made { HALF_MADE } else { "nothing is changed" })]
#[non_exhaustive]
pub struct WriteError {
    /// The file or folder at fault.
    pub path: PathBuf,
    /// What went wrong with it.
    pub source: io::Error,
    is_half_made: bool,
}

const HALF_MADE: &str =
    "a change is half made: the old files are in .plangate-apply, and the next apply tries to put them back";

type Outcome<T = ()> = Result<T, WriteError>;

fn at<T>(path: &Path, result: io::Result<T>) -> Outcome<T> {
    result.map_err(|source| WriteError { path: path.to_owned(), source, is_half_made: false })
}

/// The right to write to a workspace, which one process has at a time.
pub(crate) struct Writer<'a> {
    root: &'a Path,
    work: PathBuf,
    _lock: Option<File>,
    /// Asked before each write, so that tests can fail any one of them.
    pub(super) permit: &'a dyn Fn() -> io::Result<()>,
}

impl<'a> Writer<'a> {
    pub(crate) fn lock(root: &'a Path) -> Outcome<Self> {
        // Only Unix can open a folder.
        let lock = cfg!(unix).then(|| at(root, File::open(root))).transpose()?;
        if let Some(Err(fs::TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
            return at(root, Err(io::Error::other("another apply is at work in it")));
        }
        Ok(Self { root, work: root.join(WORK_FOLDER), _lock: lock, permit: &|| Ok(()) })
    }

    /// Undoes a change that was left half made, and says whether there was one.
    pub(crate) fn recover(&self) -> Outcome<bool> {
        match fs::symlink_metadata(&self.work) {
            Ok(found) if found.is_dir() => {}
            Ok(_) => return at(&self.work, Err(io::Error::other("plangate needs this name for a folder"))),
            Err(_) => return Ok(false),
        }
        let path = self.journal_path();
        let is_half_made = path.is_file();
        if is_half_made {
            let undo = || {
                let journal = serde_json::from_slice(&at(&path, read_at_most(&path, 4 * MAX_INPUT))?).ok();
                let journal = journal
                    .filter(Journal::is_sound)
                    .ok_or_else(|| io::Error::other("it is no journal of this version"));
                self.undo(&at(&path, journal)?)?;
                self.write(&path, || fs::remove_file(&path))
            };
            undo().map_err(|error| WriteError { is_half_made, ..error })?;
        }
        self.write(&self.work, || fs::remove_dir_all(&self.work)).map(|()| is_half_made)
    }

    pub(crate) fn commit(&self, changes: &[Change]) -> Outcome {
        if changes.is_empty() {
            return Ok(());
        }
        let mut changes: Vec<&Change> = changes.iter().collect();
        changes.sort_by_key(|change| change.after.is_some());
        let made = self.prepare(&changes).and_then(|journal| self.swap(&changes, &journal));
        // After a success there is no journal, so this only clears the folder.
        match (made, self.recover()) {
            (Err(_), Err(error)) if error.is_half_made => Err(error),
            (made, _) => made,
        }
    }

    fn prepare(&self, changes: &[&Change]) -> Outcome<Journal> {
        self.write(&self.work, || fs::create_dir(&self.work))?;
        let mut folders = BTreeSet::new();
        for (nth, change) in changes.iter().enumerate() {
            let target = self.root.join(&change.path);
            if change.path.to_ascii_lowercase().starts_with(WORK_FOLDER) {
                return at(&target, Err(io::Error::other("plangate keeps this name for itself")));
            }
            if let Some(before) = &change.before {
                at(&target, require_unchanged(&target, Some(before)))?;
            }
            if change.model.as_ref() == Some(&change.path) {
                at(&target, fs::symlink_metadata(&target).and_then(|old| require_writable(&old)))?;
            }
            let Some(after) = &change.after else { continue };
            let model = change
                .model
                .as_ref()
                .map(|model| at(&target, fs::metadata(self.root.join(model))))
                .transpose()?;
            self.write(&target, || {
                stage(&self.new_file(nth), after, model.as_ref(), Some(change.executable))
            })?;
            let parents = folders_above(&change.path);
            folders
                .extend(parents.skip_while(|parent| is_folder(&self.root.join(parent))).map(str::to_owned));
        }
        let (journal, draft) =
            (Journal::new(changes, folders.into_iter().collect()), self.work.join("draft"));
        self.write(&draft, || stage(&draft, &serde_json::to_vec(&journal)?, None, None))?;
        self.write(&draft, || fs::rename(&draft, self.journal_path()))?;
        [&self.work, self.root].into_iter().for_each(sync_folder);
        Ok(journal)
    }

    fn swap(&self, changes: &[&Change], journal: &Journal) -> Outcome {
        let swap_one = |(nth, change): (usize, &&Change)| {
            let (target, old) = (self.resolve(&change.path)?, self.old_file(nth));
            if change.before.is_some() {
                self.write(&target, || fs::rename(&target, &old))?;
                // Nobody can open it by its name any more, so this look is the last word.
                at(&target, require_unchanged(&old, change.before.as_deref()))?;
            }
            change.after.iter().try_for_each(|_| self.put(&self.new_file(nth), &target))
        };
        let deletions = changes.partition_point(|change| change.after.is_none());
        changes.iter().enumerate().take(deletions).try_for_each(swap_one)?;
        for folder in &journal.folders {
            let folder = self.resolve(folder)?;
            self.write(&folder, || fs::create_dir(&folder))?;
        }
        changes.iter().enumerate().skip(deletions).try_for_each(swap_one)?;
        self.sync(journal);
        self.write(&self.work, || fs::remove_file(self.journal_path()))
    }

    /// Each step looks at what is there, so an undo that is itself cut short can be run again.
    fn undo(&self, journal: &Journal) -> Outcome {
        let undo_one = |(nth, record): (usize, &Record)| {
            let (old, new) = (self.old_file(nth), self.new_file(nth));
            let is_set_aside = exists(&old);
            let is_installed = record.checksum.is_some() && !exists(&new) && is_set_aside == record.existed;
            if !is_installed && !is_set_aside {
                return Ok(());
            }
            let target = self.resolve(&record.path)?;
            if is_installed && let Some(found) = at(&target, content(&target, 2 * MAX_INPUT))? {
                if Some(checksum(&found)) != record.checksum {
                    return at(
                        &target,
                        Err(io::Error::other("it was edited after an apply was cut short; move it away")),
                    );
                }
                self.write(&target, || fs::rename(&target, &new))?;
            }
            if is_set_aside { self.put(&old, &target) } else { Ok(()) }
        };
        let deletions = journal.files.partition_point(|record| record.checksum.is_none());
        journal.files.iter().enumerate().skip(deletions).try_for_each(undo_one)?;
        for folder in journal.folders.iter().rev().filter_map(|folder| self.resolve(folder).ok()) {
            // One in which somebody has since put a file is theirs.
            if is_folder(&folder) && fs::read_dir(&folder).is_ok_and(|mut files| files.next().is_none()) {
                self.write(&folder, || fs::remove_dir(&folder))?;
            }
        }
        journal.files.iter().enumerate().take(deletions).try_for_each(undo_one)?;
        self.sync(journal);
        Ok(())
    }

    /// Renames a file to a name that must be free.
    fn put(&self, file: &Path, target: &Path) -> Outcome {
        at(target, require_unchanged(target, None))?;
        self.write(target, || fs::rename(file, target))
    }

    /// Pre-flight has followed every link, so one on the way now is new, and may lead anywhere.
    fn resolve(&self, path: &str) -> Outcome<PathBuf> {
        match folders_above(path).map(|parent| self.root.join(parent)).find(|parent| parent.is_symlink()) {
            Some(link) => at(&link, Err(io::Error::other("it has become a symbolic link"))),
            None => Ok(self.root.join(path)),
        }
    }

    fn write(&self, path: &Path, step: impl FnOnce() -> io::Result<()>) -> Outcome {
        at(path, (self.permit)().and_then(|()| step()))
    }

    fn sync(&self, journal: &Journal) {
        let paths = journal.files.iter().map(|file| &file.path).chain(&journal.folders);
        let parents: BTreeSet<_> = paths.filter_map(|path| Path::new(path).parent()).collect();
        parents.into_iter().for_each(|parent| sync_folder(&self.root.join(parent)));
    }

    fn journal_path(&self) -> PathBuf {
        self.work.join("journal")
    }

    fn old_file(&self, nth: usize) -> PathBuf {
        self.work.join(format!("{nth}.old"))
    }

    fn new_file(&self, nth: usize) -> PathBuf {
        self.work.join(format!("{nth}.new"))
    }
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_dir())
}

/// Orders renames against a loss of power, on systems that can.
fn sync_folder(folder: &Path) {
    let _ = is_folder(folder).then(|| File::open(folder).and_then(|folder| folder.sync_all()));
}
