//! A view of a workspace with a partly applied change. It shows the files as they will be after the rollback.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use super::error::WriteResult;
use super::recovery::InterruptedChange;
use crate::paths;
use crate::workspace::{DiskWorkspace, Entry, Workspace};

/// Checks and previews read this view. They then agree with the next apply, without having to roll anything back.
pub(crate) struct Restored<'a> {
    disk: &'a DiskWorkspace,
    /// What the rollback will leave at each path that it changes.
    paths: BTreeMap<String, RestoredEntry>,
}

enum RestoredEntry {
    Nothing,
    Folder,
    /// A file, with the path at which it is until the rollback.
    File(String),
}

impl<'a> Restored<'a> {
    /// `None` if no change is partly applied.
    pub(crate) fn of(disk: &'a DiskWorkspace) -> WriteResult<Option<Self>> {
        let Some(InterruptedChange { journal, installed, displaced }) = InterruptedChange::find(disk.path())?
        else {
            return Ok(None);
        };
        let (layout, mut paths) = (journal.layout, BTreeMap::new());
        let new_files = layout.files.iter().filter(|file| file.old.is_none()).map(|file| &file.path);
        let new_paths = new_files.chain(installed.iter().map(|&nth| &layout.files[nth].path));
        paths.extend(new_paths.map(|path| (path.clone(), RestoredEntry::Nothing)));
        for folder in layout
            .new_folders
            .iter()
            .filter(|it| disk.entry(&it.path).is_ok_and(|it| it == Some(Entry::Folder)))
        {
            paths.insert(folder.path.clone(), RestoredEntry::Nothing);
        }
        paths.extend(layout.old_folders.iter().map(|folder| (folder.path.clone(), RestoredEntry::Folder)));
        paths.extend(
            displaced
                .into_iter()
                .map(|(nth, now)| (layout.files[nth].path.clone(), RestoredEntry::File(now))),
        );
        Ok(Some(Self { disk, paths }))
    }

    fn current_path<'s>(&'s self, path: &'s str) -> &'s str {
        if let Some(RestoredEntry::File(now)) = self.paths.get(path) { now } else { path }
    }
}

impl Workspace for Restored<'_> {
    fn entry(&self, path: &str) -> io::Result<Option<Entry>> {
        match self.paths.get(path) {
            Some(RestoredEntry::Nothing) => Ok(None),
            Some(RestoredEntry::Folder) => Ok(Some(Entry::Folder)),
            _ => self.disk.entry(self.current_path(path)),
        }
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.disk.read(self.current_path(path), limit)
    }

    fn stored_link(&self, path: &str) -> Option<Vec<u8>> {
        self.disk.stored_link(self.current_path(path))
    }

    fn files(&self, limit: usize) -> Vec<String> {
        self.disk.files(limit)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let is_on_disk = self.disk.entry(folder)? == Some(Entry::Folder);
        let mut names = if is_on_disk { self.disk.list(folder)? } else { Vec::new() };
        names.retain(|name| !self.paths.contains_key(&paths::join(folder, name.trim_end_matches('/'))));
        for (path, restored) in self.paths.iter().filter(|(path, _)| paths::split(path).0 == folder) {
            match restored {
                RestoredEntry::Nothing => {}
                RestoredEntry::Folder => names.push(format!("{}/", paths::file_name(path))),
                RestoredEntry::File(_) => names.push(paths::file_name(path).to_owned()),
            }
        }
        Ok(names)
    }

    fn sha256(&self, path: &str) -> io::Result<String> {
        self.disk.sha256(self.current_path(path))
    }

    fn ignores_case(&self) -> bool {
        self.disk.ignores_case()
    }

    fn as_disk(&self) -> Option<&DiskWorkspace> {
        Some(self.disk)
    }

    fn locations(&self) -> Vec<&Path> {
        self.disk.locations()
    }
}
