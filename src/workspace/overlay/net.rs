//! The net change between the workspace and the overlay.

use std::collections::{HashMap, HashSet};

use super::{Name, Overlay};
use crate::source::MAX_INPUT;
use crate::workspace::change::{Change, ChangeKind, Changes};
use crate::workspace::files::{Entry, FileInfo};

/// This many bytes of deleted and moved files are read, to show them. The rest are known by their size.
const MAX_READ: usize = 48 << 20;

impl Overlay<'_> {
    pub(crate) fn changes(&self) -> Changes {
        let moved_away: HashSet<&str> = self.moves().map(|(origin, _)| origin).collect();
        let unedited = self.read_unedited(&moved_away);
        let stored = |path: &str| self.layer.originals.get(path).or(unedited.get(path));
        let mut changes = Changes::default();
        for (path, name) in &self.layer.names {
            let kind = match (&name.original, &name.file) {
                (None, None) => continue,
                (None, Some(_)) => ChangeKind::Create,
                (Some(_), None) => ChangeKind::Delete,
                (Some(_), Some(_)) => ChangeKind::Modify,
            };
            let origin = name.file.as_ref().and_then(|file| file.origin.as_deref());
            let text = name.file.as_ref().and_then(|file| file.text.as_ref());
            let after = text.map(|text| text.bytes()).or_else(|| stored(origin?).cloned());
            let modes = [mode_before(name), mode_after(name)];
            let is_as_it_was = |path: &str| {
                let has_its_bytes =
                    (text.is_none() && origin == Some(path)) || stored(path) == after.as_ref();
                has_its_bytes && self.layer.names.get(path).is_some_and(|it| mode_before(it) == modes[1])
            };
            let moved_from = origin.filter(|origin| origin != path);
            let is_another_file = moved_from.is_some() || moved_away.contains(path.as_str());
            if kind == ChangeKind::Modify && !is_another_file && is_as_it_was(path) {
                continue;
            }
            changes.files.push(Change {
                path: path.clone(),
                kind,
                before: stored(path).cloned(),
                executable: modes[1] == Change::EXECUTABLE,
                is_pure_move: moved_from.is_some_and(is_as_it_was),
                moved_from: moved_from.map(str::to_owned),
                secret: false,
                size: if let Some(Entry::File(info)) = name.original { info.size } else { None },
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

    /// The bytes of the files that no action has read, as far as there is room.
    fn read_unedited(&self, moved_away: &HashSet<&str>) -> HashMap<&str, Vec<u8>> {
        let mut names: Vec<_> =
            self.layer.names.iter().filter(|(path, _)| !self.layer.originals.contains_key(*path)).collect();
        // A diff shows a move without its lines, so the deleted files come first.
        names.sort_by_key(|(path, _)| moved_away.contains(path.as_str()));
        let (mut read, mut room) = (HashMap::new(), MAX_READ);
        for (path, name) in names {
            let limit = room.min(MAX_INPUT);
            let bytes = match &name.original {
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

fn mode_before(name: &Name) -> u32 {
    match name.original {
        Some(Entry::Link(_)) => Change::LINK,
        Some(Entry::File(FileInfo { executable: true, .. })) => Change::EXECUTABLE,
        _ => Change::REGULAR,
    }
}

fn mode_after(name: &Name) -> u32 {
    match &name.file {
        Some(file) if file.link.is_some() => Change::LINK,
        Some(file) if file.is_executable => Change::EXECUTABLE,
        _ => Change::REGULAR,
    }
}
