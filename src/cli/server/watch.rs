//! The files that a check has used, so that it can be repeated when one of them changes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::FileType;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::{DiskWorkspace, Entry, Workspace};

#[derive(Default)]
pub(super) struct UsedFiles(RefCell<HashMap<(PathBuf, Use), Option<Stamp>>>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Use {
    /// The check has asked only what is at the path. The folders above a file change often, without any effect on it.
    Presence,
    /// The check has read the file, or listed the folder.
    Content,
}

/// What changes when a file does.
#[derive(PartialEq)]
enum Stamp {
    Kind(FileType),
    Target(PathBuf),
    Written(Option<SystemTime>, u64),
}

impl Stamp {
    /// `None` if nothing is at `path`.
    fn take(path: &Path, used: Use) -> Option<Self> {
        match used {
            Use::Presence => match path.symlink_metadata().ok()?.file_type() {
                kind if kind.is_symlink() => path.read_link().ok().map(Self::Target),
                kind => Some(Self::Kind(kind)),
            },
            Use::Content => path.metadata().ok().map(|it| Self::Written(it.modified().ok(), it.len())),
        }
    }
}

impl UsedFiles {
    /// Call this before the file is read, so that a change in between is noticed later.
    pub(super) fn add(&self, path: PathBuf, used: Use) {
        self.0.borrow_mut().entry((path, used)).or_insert_with_key(|(path, _)| Stamp::take(path, used));
    }

    pub(super) fn contains(&self, path: &Path) -> bool {
        [Use::Presence, Use::Content]
            .iter()
            .any(|&used| self.0.borrow().contains_key(&(path.to_owned(), used)))
    }

    pub(super) fn have_changed(&self) -> bool {
        self.0.borrow().iter().any(|((path, used), stamp)| Stamp::take(path, *used) != *stamp)
    }
}

/// A workspace that notes each path that is asked of it.
pub(super) struct Watched<'a> {
    pub(super) files: &'a dyn Workspace,
    /// The folder that `files` shows.
    pub(super) disk: &'a DiskWorkspace,
    pub(super) used: &'a UsedFiles,
}

impl Workspace for Watched<'_> {
    fn entry(&self, path: &str) -> io::Result<Option<Entry>> {
        self.used.add(self.disk.path().join(path), Use::Presence);
        self.files.entry(path)
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.used.add(self.disk.path().join(path), Use::Content);
        self.files.read(path, limit)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        self.used.add(self.disk.path().join(folder), Use::Content);
        self.files.list(folder)
    }

    fn as_disk(&self) -> Option<&DiskWorkspace> {
        Some(self.disk)
    }
}
