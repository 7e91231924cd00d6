//! A set of writes that must all succeed or all be rolled back.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::access::Access;
use super::error::{WriteResult, with_path};
use super::file::{is_folder, require_writable};
use super::fingerprint::Fingerprint;
use crate::paths::folders_above;
use crate::workspace::change::{Change, ChangeKind, Changes, sha256};

/// The paths that change, with a fingerprint of each old and new file. Journals and undo records store this.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Layout {
    pub(super) files: Vec<FileChange>,
    /// The folders to make and to remove, outermost first.
    pub(super) new_folders: Vec<Folder>,
    pub(super) old_folders: Vec<Folder>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct FileChange {
    pub(super) path: String,
    /// `None` if nothing is there before.
    pub(super) old: Option<Fingerprint>,
    /// `None` if nothing is there afterwards.
    pub(super) new: Option<Fingerprint>,
    /// The index of the file that is renamed to this path.
    pub(super) moved_from: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Folder {
    pub(super) path: String,
    /// With `None`, a new folder gets the system's default permissions.
    pub(super) access: Option<Access>,
}

pub(super) struct Transaction<'a> {
    pub(super) layout: Layout,
    /// The content of each new file, with the index of its path. A file that is only renamed is not listed.
    pub(super) contents: Vec<(usize, NewFile<'a>)>,
    pub(super) is_undo: bool,
}

pub(super) enum NewFile<'a> {
    Bytes {
        bytes: &'a [u8],
        access: Access,
        executable: bool,
    },
    /// A copy of a file in an undo record.
    Copy {
        saved: PathBuf,
        access: Access,
    },
    /// A symbolic link, whose target is the content of a file in an undo record.
    Link {
        saved: PathBuf,
    },
}

impl Layout {
    /// For each file that is renamed, the index of its new path.
    pub(super) fn destinations(&self) -> HashMap<usize, usize> {
        self.files.iter().enumerate().filter_map(|(to, file)| Some((file.moved_from?, to))).collect()
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &String> {
        let folders = self.new_folders.iter().chain(&self.old_folders).map(|folder| &folder.path);
        self.files.iter().map(|file| &file.path).chain(folders)
    }

    /// Whether every path is one that a plan may write, and every index is in range. A layout that is read from disk
    /// cannot be trusted.
    pub(super) fn is_valid(&self) -> bool {
        let is_plain = |path: &String| {
            Path::new(path).components().all(|part| matches!(part, std::path::Component::Normal(_)))
                && !path.is_empty()
                && crate::paths::reserved_folder(path).is_none()
        };
        self.paths().all(is_plain) && self.destinations().keys().all(|&from| from < self.files.len())
    }
}

impl<'a> Transaction<'a> {
    /// The transaction that makes a plan's changes under `root`.
    pub(super) fn of(changes: &'a Changes, root: &Path) -> WriteResult<Self> {
        let index: HashMap<&str, usize> = changes.files.iter().map(|change| &*change.path).zip(0..).collect();
        let olds = changes
            .files
            .iter()
            .map(|change| old_fingerprint(change, root))
            .collect::<WriteResult<Vec<_>>>()?;
        let (mut layout, mut contents) = (Layout::default(), Vec::new());
        for (nth, change) in changes.files.iter().enumerate() {
            let source = change.moved_from.as_deref().filter(|_| change.is_pure_move);
            let moved_from = source.and_then(|source| index.get(source).copied());
            let mut new = moved_from.and_then(|from| olds[from].clone());
            if let (None, Some(bytes)) = (moved_from, change.after.as_deref()) {
                let access = with_path(&root.join(&change.path), access_after(change, root))?;
                contents.push((nth, NewFile::Bytes { bytes, access, executable: change.executable }));
                new = Some(Fingerprint::File(sha256(bytes)));
            }
            layout.files.push(FileChange {
                path: change.path.clone(),
                old: olds[nth].clone(),
                new,
                moved_from,
            });
        }
        let access_of = |folder: &String| with_path(&root.join(folder), Access::of(&root.join(folder)));
        for (path, origin) in &changes.new_folders {
            layout
                .new_folders
                .push(Folder { path: path.clone(), access: origin.as_ref().map(access_of).transpose()? });
        }
        for path in &changes.old_folders {
            layout.old_folders.push(Folder { path: path.clone(), access: Some(access_of(path)?) });
        }
        Ok(Self { layout, contents, is_undo: false })
    }
}

fn old_fingerprint(change: &Change, root: &Path) -> WriteResult<Option<Fingerprint>> {
    Ok(Some(match &change.before {
        _ if change.kind == ChangeKind::Create => return Ok(None),
        Some(target) if change.modes[0] == Change::LINK => Fingerprint::Link(sha256(target)),
        Some(bytes) => Fingerprint::File(sha256(bytes)),
        None => {
            let path = root.join(&change.path);
            Fingerprint::Size(with_path(&path, fs::symlink_metadata(&path))?.len())
        }
    }))
}

/// The permissions for the file after a change. A moved or rewritten file keeps those of the original. A new file
/// inherits from the nearest existing parent folder.
fn access_after(change: &Change, root: &Path) -> std::io::Result<Access> {
    match &change.moved_from {
        Some(origin) => Access::of(&root.join(origin)),
        None if change.kind == ChangeKind::Modify && change.modes[0] != Change::LINK => {
            let path = root.join(&change.path);
            if change.before != change.after {
                require_writable(&path)?;
            }
            Access::of(&path)
        }
        None => {
            let folders = folders_above(&change.path).map(|folder| root.join(folder));
            Access::inherited_in(
                &folders.take_while(|folder| is_folder(folder)).last().unwrap_or(root.to_owned()),
            )
        }
    }
}
