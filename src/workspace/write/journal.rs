//! What a change in progress has set out to do, stored so that a later run can undo it.

use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use crate::plan::path::enters_git;
use crate::workspace::Change;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Journal {
    version: u32,
    /// Deletions come first, as a new folder may take the name of a deleted file.
    pub(super) files: Vec<Record>,
    /// The folders to make, outermost first.
    pub(super) folders: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) path: String,
    pub(super) existed: bool,
    /// Of the new bytes, to tell them from a later edit. `None` for a deletion.
    pub(super) checksum: Option<u64>,
}

impl Journal {
    const VERSION: u32 = 1;

    pub(super) fn new(changes: &[&Change], folders: Vec<String>) -> Self {
        let record = |change: &&Change| Record {
            path: change.path.clone(),
            existed: change.before.is_some(),
            checksum: change.after.as_deref().map(checksum),
        };
        Self { version: Self::VERSION, files: changes.iter().map(record).collect(), folders }
    }

    /// A journal may have come with a cloned project, so it may touch only what a plan may.
    pub(super) fn is_sound(&self) -> bool {
        let is_plain = |path: &String| {
            Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
                && !path.is_empty()
                && !enters_git(path)
        };
        self.version == Self::VERSION
            && self.files.iter().map(|file| &file.path).chain(&self.folders).all(is_plain)
    }
}

/// FNV-1a, which unlike the standard library's hash is the same in every release.
pub(super) fn checksum(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
