//! What a change in progress has set out to do, stored so that a later run can roll it back.
//!
//! Beside the journal, the work folder holds `N.new`, a new file until it is put in place, and `N.old`, an old
//! file once it is set aside. `N` is the index of the file's path. Which of them exist shows how far the change got.
//! A file that is moved also has a second name there, `N.spare`, in case `git clean` deletes it in its new place.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::transaction::{FileChange, Folder, Layout};
use crate::paths::WORK_FOLDER;
use crate::source::MAX_INPUT;
use crate::workspace::disk::read_at_most;

pub(super) const JOURNAL: &str = "journal";
/// This empty file says that every file to be renamed has been set aside. One that is missing is then in its new place.
pub(super) const MOVING: &str = "moving";

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Journal {
    version: u32,
    pub(super) is_undo: bool,
    #[serde(flatten)]
    pub(super) layout: Layout,
}

/// The journal's first format.
#[derive(Deserialize)]
struct FirstJournal {
    files: Vec<FirstRecord>,
    folders: Vec<String>,
}

#[derive(Deserialize)]
struct FirstRecord {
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
            Some(1) => serde_json::from_value::<FirstJournal>(stored)?.into(),
            Some(2) => serde_json::from_value::<Self>(stored)?,
            _ => return Err(io::Error::other("its format is unknown to this version of plangate")),
        };
        if journal.layout.is_sound() {
            Ok(journal)
        } else {
            Err(io::Error::other("it names a path that no plan may write"))
        }
    }
}

impl From<FirstJournal> for Journal {
    fn from(first: FirstJournal) -> Self {
        // A rollback asks only whether there was an old file, and never what it held.
        let file = |FirstRecord { path, existed, checksum }| FileChange {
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

/// Where the old file with this index is set aside, from the root.
pub(super) fn old_slot(nth: usize) -> String {
    format!("{WORK_FOLDER}/{nth}.old")
}

pub(super) fn spare_slot(nth: usize) -> String {
    format!("{WORK_FOLDER}/{nth}.spare")
}

/// Where a new file waits to be put in place, from the root.
pub(super) fn new_slot(nth: usize, file: &FileChange) -> String {
    file.moved_from.map_or_else(|| format!("{WORK_FOLDER}/{nth}.new"), old_slot)
}
