//! The net change between the workspace and the overlay.

use std::collections::{HashMap, HashSet};

use super::{Overlay, TouchedPath};
use crate::source::MAX_INPUT;
use crate::workspace::change::{Change, ChangeKind, Changes};
use crate::workspace::files::{Entry, FileInfo};

/// At most this many bytes of deleted and moved files are read for display. For the other files, only the size is
/// recorded.
const MAX_READ: usize = 48 << 20;

impl Overlay<'_> {
    pub(crate) fn changes(&self) -> Changes {
        let moved_away: HashSet<&str> = self.moves().map(|(origin, _)| origin).collect();
        let unedited = self.read_unedited(&moved_away);
        let stored = |path: &str| self.layer.originals.get(path).or(unedited.get(path));
        let mut changes = Changes::default();
        for (path, touched) in &self.layer.files {
            let kind = match (&touched.original, &touched.file) {
                (None, None) => continue,
                (None, Some(_)) => ChangeKind::Create,
                (Some(_), None) => ChangeKind::Delete,
                (Some(_), Some(_)) => ChangeKind::Modify,
            };
            let origin = touched.file.as_ref().and_then(|file| file.origin.as_deref());
            let text = touched.file.as_ref().and_then(|file| file.text.as_ref());
            let after = text.map(|text| text.bytes()).or_else(|| stored(origin?).cloned());
            let modes = [mode_before(touched), mode_after(touched)];
            let is_unchanged_from = |path: &str| {
                let has_same_bytes =
                    (text.is_none() && origin == Some(path)) || stored(path) == after.as_ref();
                has_same_bytes && self.layer.files.get(path).is_some_and(|it| mode_before(it) == modes[1])
            };
            let moved_from = origin.filter(|origin| origin != path);
            let is_another_file = moved_from.is_some() || moved_away.contains(path.as_str());
            if kind == ChangeKind::Modify && !is_another_file && is_unchanged_from(path) {
                continue;
            }
            changes.files.push(Change {
                path: path.clone(),
                kind,
                before: stored(path).cloned(),
                executable: modes[1] == Change::EXECUTABLE,
                is_pure_move: moved_from.is_some_and(is_unchanged_from),
                moved_from: moved_from.map(str::to_owned),
                secret: false,
                size: if let Some(Entry::File(info)) = touched.original { info.size } else { None },
                modes,
                after,
            });
        }
        for (path, folder) in &self.layer.folders {
            match (folder.existed, folder.exists) {
                (false, true) => changes.new_folders.push((path.clone(), folder.origin.clone())),
                (true, false) => changes.old_folders.push(path.clone()),
                _ => {}
            }
        }
        changes
    }

    /// Reads the touched files that no action has read, up to `MAX_READ` bytes in total.
    fn read_unedited(&self, moved_away: &HashSet<&str>) -> HashMap<&str, Vec<u8>> {
        let mut files: Vec<_> =
            self.layer.files.iter().filter(|(path, _)| !self.layer.originals.contains_key(*path)).collect();
        // Deleted files are read first, because a diff shows their lines but not those of a moved file.
        files.sort_by_key(|(path, _)| moved_away.contains(path.as_str()));
        let (mut read, mut room) = (HashMap::new(), MAX_READ);
        for (path, touched) in files {
            let limit = room.min(MAX_INPUT);
            let bytes = match &touched.original {
                Some(Entry::Link(target)) => {
                    self.workspace.stored_link(path).or(Some(target.clone().into_bytes()))
                }
                Some(Entry::File(info)) if info.size.is_none_or(|size| size <= limit as u64) => {
                    self.workspace.read(path, limit + 1).ok().filter(|bytes| bytes.len() <= limit)
                }
                _ => None,
            };
            if let Some(bytes) = bytes {
                room = room.saturating_sub(bytes.len());
                read.insert(path.as_str(), bytes);
            }
        }
        read
    }
}

fn mode_before(touched: &TouchedPath) -> u32 {
    match touched.original {
        Some(Entry::Link(_)) => Change::LINK,
        Some(Entry::File(FileInfo { executable: true, .. })) => Change::EXECUTABLE,
        _ => Change::REGULAR,
    }
}

fn mode_after(touched: &TouchedPath) -> u32 {
    match &touched.file {
        Some(file) if file.link.is_some() => Change::LINK,
        Some(file) if file.is_executable => Change::EXECUTABLE,
        _ => Change::REGULAR,
    }
}
