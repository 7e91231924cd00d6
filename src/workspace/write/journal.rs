//! The journal describes a change in progress, so that a later run can roll the change back.
//!
//! The work folder holds the journal and these files, where `N` is the index of a file's path:
//!
//! - `N.new` is a new file that has not been put in place yet.
//! - `N.old` is an old file that has been set aside.
//! - `N.spare` is a hard link to a moved file, in case `git clean` deletes the file at its new path.
//!
//! Recovery sees how far the change got from which of these files exist.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::transaction::{FileChange, Folder, Layout};
use crate::paths::WORK_FOLDER;
use crate::source::MAX_INPUT;
use crate::workspace::disk::read_at_most;

pub(super) const JOURNAL: &str = "journal";
/// This empty marker file is created once every file to be moved has been set aside. From then on, a missing `N.old` of
/// a moved file means that the file is at its new path.
pub(super) const MOVING: &str = "moving";

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Journal {
    version: u32,
    pub(super) is_undo: bool,
    #[serde(flatten)]
    pub(super) layout: Layout,
}

/// Version 1 of the journal's format.
#[derive(Deserialize)]
struct JournalV1 {
    files: Vec<FileV1>,
    folders: Vec<String>,
}

#[derive(Deserialize)]
struct FileV1 {
    path: String,
    existed: bool,
    checksum: Option<u64>,
}

impl Journal {
    const VERSION: u32 = 2;

    pub(super) fn new(layout: Layout, is_undo: bool) -> Self {
        Self { version: Self::VERSION, is_undo, layout }
    }

    pub(super) fn path(root: &Path) -> PathBuf {
        root.join(WORK_FOLDER).join(JOURNAL)
    }

    pub(super) fn read(root: &Path) -> io::Result<Self> {
        let stored: serde_json::Value =
            serde_json::from_slice(&read_at_most(&Self::path(root), 4 * MAX_INPUT)?)?;
        let journal = match stored["version"].as_u64() {
            Some(1) => serde_json::from_value::<JournalV1>(stored)?.into(),
            Some(2) => serde_json::from_value::<Self>(stored)?,
            _ => return Err(io::Error::other("its format is unknown to this version of plangate")),
        };
        if journal.layout.is_valid() {
            Ok(journal)
        } else {
            Err(io::Error::other("it names a path that no plan may write"))
        }
    }
}

impl From<JournalV1> for Journal {
    fn from(first: JournalV1) -> Self {
        // The size is a placeholder. A rollback only needs to know whether there was an old file, and never what it
        // held.
        let file = |FileV1 { path, existed, checksum }| FileChange {
            path,
            old: existed.then_some(Fingerprint::Size(0)),
            new: checksum.map(Fingerprint::Checksum),
            moved_from: None,
        };
        let layout = Layout {
            files: first.files.into_iter().map(file).collect(),
            new_folders: first.folders.into_iter().map(|path| Folder { path, access: None }).collect(),
            old_folders: Vec::new(),
        };
        Self::new(layout, false)
    }
}

/// Where the old file with this index is set aside, relative to the root.
pub(super) fn old_slot(nth: usize) -> String {
    format!("{WORK_FOLDER}/{nth}.old")
}

pub(super) fn spare_slot(nth: usize) -> String {
    format!("{WORK_FOLDER}/{nth}.spare")
}

/// Where a new file waits to be put in place, relative to the root.
pub(super) fn new_slot(nth: usize, file: &FileChange) -> String {
    file.moved_from.map_or_else(|| format!("{WORK_FOLDER}/{nth}.new"), old_slot)
}
