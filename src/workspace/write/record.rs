//! The undo record of one apply.
//!
//! A record is a folder. It holds a copy of each overwritten or deleted file, named by the index of its path. It also
//! holds `summary.json` and `record.json`. The record is complete once `record.json` exists, so that file is written
//! last.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::access::Access;
use super::error::{WriteResult, refuse, with_path};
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

/// The hashes of the actions that an apply carried out. A summary is kept small, because every check of a plan reads
/// all summaries.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    /// The hash of all of the plan's actions.
    pub(crate) plan: String,
    /// The number of the action that the apply started at.
    pub(crate) from: usize,
    /// The action to resume from, if the apply stopped at a command.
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
    pub(super) fn open(folder: &Path) -> WriteResult<Self> {
        let path = folder.join(RECORD);
        let record = Self { folder: folder.to_owned(), ..with_path(&path, read(&path))? };
        let is_complete = [record.old_access.len(), record.new_modes.len()] == [record.layout.files.len(); 2];
        if is_complete && record.layout.is_valid() { Ok(record) } else { refuse(&path, "it is damaged") }
    }

    /// The paths that are no longer as the apply left them.
    pub(super) fn changed_since(&self, root: &Path) -> Vec<String> {
        let has_recorded_mode =
            |nth: usize, path: &Path| Access::of(path).is_ok_and(|it| it.mode == self.new_modes[nth]);
        let mut changed = self.mismatched_paths(root, |file| &file.new, has_recorded_mode);
        // To restore a removed folder, its name must be free, or be used by a file that the undo removes.
        let is_taken = |path: &&String| {
            let is_in_record = self.layout.files.iter().any(|file| file.path == **path);
            exists(&root.join(path)) && !is_folder(&root.join(path)) && !is_in_record
        };
        changed.extend(self.layout.old_folders.iter().map(|folder| &folder.path).filter(is_taken).cloned());
        changed
    }

    /// Whether every path is as it was before the apply.
    pub(super) fn is_not_applied(&self, root: &Path) -> bool {
        let has_recorded_mode = |nth: usize, path: &Path| {
            self.old_access[nth]
                .as_ref()
                .is_none_or(|old| Access::of(path).is_ok_and(|it| it.mode == old.mode))
        };
        let is_there = |folder: &Folder| is_folder(&root.join(&folder.path));
        self.mismatched_paths(root, |file| &file.old, has_recorded_mode).is_empty()
            && self.layout.old_folders.iter().all(is_there)
            && (!self.layout.files.is_empty() || !self.layout.new_folders.iter().any(is_there))
    }

    /// The paths whose files differ from the record. `side` selects the old or the new fingerprint of each file.
    fn mismatched_paths(
        &self,
        root: &Path,
        side: fn(&FileChange) -> &Option<Fingerprint>,
        has_recorded_mode: impl Fn(usize, &Path) -> bool,
    ) -> Vec<String> {
        let files = &self.layout.files;
        let occupied: HashSet<String> =
            files.iter().filter(|file| side(file).is_some()).map(|file| fold(&file.path)).collect();
        let is_as_recorded = |nth: usize, file: &FileChange| match (side(file), resolve(root, &file.path)) {
            (Some(wanted), Ok(path)) => {
                wanted.matches(&path).unwrap_or(false) && has_recorded_mode(nth, &path)
            }
            (Some(_), Err(_)) => false,
            // On a case-insensitive file system, a file renamed from `a` to `A` is still found as `a`, so check the
            // exact spelling.
            (None, Ok(_)) if occupied.contains(&fold(&file.path)) => !is_listed(root, &file.path),
            (None, Ok(path)) => !exists(&path) || is_folder(&path),
            (None, Err(_)) => true,
        };
        let others = files.iter().enumerate().filter(|&(nth, file)| !is_as_recorded(nth, file));
        others.map(|(_, file)| file.path.clone()).collect()
    }

    /// The transaction that undoes the apply.
    pub(super) fn reversed(&self, root: &Path) -> WriteResult<Transaction<'static>> {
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
                if !with_path(&saved, as_saved.matches(&saved))? {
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

    /// The folders that the apply created and that an undo leaves empty. A folder is left out if somebody has added to
    /// it since.
    fn emptied_folders(&self, root: &Path) -> WriteResult<Vec<Folder>> {
        let files = self.layout.files.iter().filter(|file| file.new.is_some());
        let mut to_remove: HashSet<PathBuf> = files.map(|file| root.join(&file.path)).collect();
        let mut emptied = Vec::new();
        for Folder { path, .. } in self.layout.new_folders.iter().rev() {
            let folder = root.join(path);
            let will_be_empty =
                |entries: fs::ReadDir| entries.flatten().all(|entry| to_remove.contains(&entry.path()));
            if is_folder(&folder) && fs::read_dir(&folder).is_ok_and(will_be_empty) {
                emptied.push(Folder {
                    path: path.clone(),
                    access: Some(with_path(&folder, Access::of(&folder))?),
                });
                to_remove.insert(folder);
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
