//! The record of one apply, by which it can be undone.
//!
//! A record is a folder. It holds each file that was overwritten or deleted under the index of its path,
//! `summary.json`, and `record.json`, which is written last.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::access::Access;
use super::error::{Outcome, at, refuse};
use super::file::{exists, is_folder};
use super::fingerprint::Fingerprint;
use super::transaction::{FileChange, Folder, Layout, NewFile, Transaction};
use super::writer::resolve;
use crate::paths::fold;

pub(super) const RECORD: &str = "record.json";
pub(super) const SUMMARY: &str = "summary.json";
pub(super) const VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) version: u32,
    #[serde(flatten)]
    pub(super) layout: Layout,
    /// For each path, the permissions of its old file, if that is kept in the record.
    pub(super) old_access: Vec<Option<Access>>,
    /// For each path, the mode of its new file.
    pub(super) new_modes: Vec<Option<u32>>,
    #[serde(skip)]
    pub(super) folder: PathBuf,
}

/// Which actions an apply carried out, by their hashes. It is small, as each check of a plan reads all summaries.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    /// The hash of all of the plan's actions.
    pub(crate) plan: String,
    /// The number of the action that the apply started at, and of the one that it left for after a command.
    pub(crate) from: usize,
    pub(crate) next: Option<usize>,
    /// The hash of each action that changed a file.
    pub(crate) actions: Vec<String>,
}

/// Reads one of a record's JSON files.
pub(super) fn read<T: DeserializeOwned>(path: &Path) -> io::Result<T> {
    let stored: serde_json::Value = serde_json::from_slice(&fs::read(path)?)?;
    if stored["version"] != VERSION {
        return Err(io::Error::other("its format is unknown to this version of plangate"));
    }
    Ok(serde_json::from_value(stored)?)
}

impl Record {
    pub(super) fn open(folder: &Path) -> Outcome<Self> {
        let path = folder.join(RECORD);
        let record = Self { folder: folder.to_owned(), ..at(&path, read(&path))? };
        let is_whole = [record.old_access.len(), record.new_modes.len()] == [record.layout.files.len(); 2];
        if is_whole && record.layout.is_sound() { Ok(record) } else { refuse(&path, "it is damaged") }
    }

    /// The paths that are no longer as the apply left them.
    pub(super) fn changed_since(&self, root: &Path) -> Vec<String> {
        let has_its_mode =
            |nth: usize, path: &Path| Access::of(path).is_ok_and(|it| it.mode == self.new_modes[nth]);
        let mut changed = self.departures(root, |file| &file.new, has_its_mode);
        // A folder that is to come back must find its name free, or held by a file that the undo removes.
        let is_taken = |path: &&String| {
            let is_ours = self.layout.files.iter().any(|file| file.path == **path);
            exists(&root.join(path)) && !is_folder(&root.join(path)) && !is_ours
        };
        changed.extend(self.layout.old_folders.iter().map(|folder| &folder.path).filter(is_taken).cloned());
        changed
    }

    /// Whether every path is as it was before the apply.
    pub(super) fn is_not_applied(&self, root: &Path) -> bool {
        let has_its_mode = |nth: usize, path: &Path| {
            self.old_access[nth]
                .as_ref()
                .is_none_or(|old| Access::of(path).is_ok_and(|it| it.mode == old.mode))
        };
        let is_there = |folder: &Folder| is_folder(&root.join(&folder.path));
        self.departures(root, |file| &file.old, has_its_mode).is_empty()
            && self.layout.old_folders.iter().all(is_there)
            && (!self.layout.files.is_empty() || !self.layout.new_folders.iter().any(is_there))
    }

    /// The paths that do not hold what one side of the change has there.
    fn departures(
        &self,
        root: &Path,
        side: fn(&FileChange) -> &Option<Fingerprint>,
        has_its_mode: impl Fn(usize, &Path) -> bool,
    ) -> Vec<String> {
        let files = &self.layout.files;
        let filled: HashSet<String> =
            files.iter().filter(|file| side(file).is_some()).map(|file| fold(&file.path)).collect();
        let is_as_recorded = |nth: usize, file: &FileChange| match (side(file), resolve(root, &file.path)) {
            (Some(wanted), Ok(path)) => wanted.matches(&path).unwrap_or(false) && has_its_mode(nth, &path),
            (Some(_), Err(_)) => false,
            // Where letter case is ignored, a file that was renamed is still found by its old spelling.
            (None, Ok(_)) if filled.contains(&fold(&file.path)) => !is_listed(root, &file.path),
            (None, Ok(path)) => !exists(&path) || is_folder(&path),
            (None, Err(_)) => true,
        };
        let others = files.iter().enumerate().filter(|&(nth, file)| !is_as_recorded(nth, file));
        others.map(|(_, file)| file.path.clone()).collect()
    }

    /// The transaction that undoes the apply.
    pub(super) fn reversed(&self, root: &Path) -> Outcome<Transaction<'static>> {
        let (renamed, mut layout, mut contents) = (self.layout.destinations(), Layout::default(), Vec::new());
        for (nth, file) in self.layout.files.iter().enumerate() {
            let (moved_from, saved) = (renamed.get(&nth).copied(), self.folder.join(nth.to_string()));
            if let (None, Some(old)) = (moved_from, &file.old) {
                let (as_saved, content) =
                    match (old.clone(), self.old_access[nth].clone().unwrap_or_default()) {
                        (Fingerprint::Link(hash), _) => {
                            (Fingerprint::File(hash), NewFile::Link { saved: saved.clone() })
                        }
                        (old, access) => (old, NewFile::Copy { saved: saved.clone(), access }),
                    };
                if !at(&saved, as_saved.matches(&saved))? {
                    return refuse(
                        &root.join(&file.path),
                        format!("its saved copy, {}, is damaged", saved.display()),
                    );
                }
                contents.push((nth, content));
            }
            layout.files.push(FileChange {
                path: file.path.clone(),
                old: file.new.clone(),
                new: file.old.clone(),
                moved_from,
            });
        }
        layout.old_folders = self.emptied_folders(root)?;
        let removed: HashSet<String> = layout.old_folders.iter().map(|folder| fold(&folder.path)).collect();
        let is_missing =
            |folder: &&Folder| !is_folder(&root.join(&folder.path)) || removed.contains(&fold(&folder.path));
        layout.new_folders = self.layout.old_folders.iter().filter(is_missing).cloned().collect();
        Ok(Transaction { layout, contents, is_undo: true })
    }

    /// The folders that the apply made, except for those in which somebody has since put something.
    fn emptied_folders(&self, root: &Path) -> Outcome<Vec<Folder>> {
        let files = self.layout.files.iter().filter(|file| file.new.is_some());
        let mut going: HashSet<PathBuf> = files.map(|file| root.join(&file.path)).collect();
        let mut emptied = Vec::new();
        for Folder { path, .. } in self.layout.new_folders.iter().rev() {
            let folder = root.join(path);
            let holds_only_ours =
                |entries: fs::ReadDir| entries.flatten().all(|entry| going.contains(&entry.path()));
            if is_folder(&folder) && fs::read_dir(&folder).is_ok_and(holds_only_ours) {
                emptied.push(Folder { path: path.clone(), access: Some(at(&folder, Access::of(&folder))?) });
                going.insert(folder);
            }
        }
        emptied.reverse();
        Ok(emptied)
    }
}

/// Whether something is at `path` in exactly this spelling.
fn is_listed(root: &Path, path: &str) -> bool {
    let mut folder = root.to_owned();
    path.split('/').all(|name| {
        let is_listed = fs::read_dir(&folder)
            .is_ok_and(|entries| entries.flatten().any(|entry| entry.file_name() == name));
        folder.push(name);
        is_listed
    })
}
