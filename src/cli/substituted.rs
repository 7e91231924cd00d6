//! A folder on disk in which the text of some files is substituted. The hook substitutes the text from before an edit,
//! and the language server substitutes an editor's unsaved text.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use crate::{DiskWorkspace, Entry, FileInfo, Workspace};

pub(super) struct Substituted<'a> {
    disk: &'a DiskWorkspace,
    /// The substituted texts, keyed by the files' [real](super::files::resolve_links) paths. `None` hides a file.
    texts: HashMap<&'a Path, Option<&'a str>>,
}

impl<'a> Substituted<'a> {
    pub(super) fn new(
        disk: &'a DiskWorkspace,
        texts: impl Iterator<Item = (&'a Path, Option<&'a str>)>,
    ) -> Self {
        Self { disk, texts: texts.collect() }
    }

    fn substitute(&self, path: &str) -> Option<Option<&'a str>> {
        self.texts.get(&*self.disk.path().join(path)).copied()
    }

    /// An unsaved file may lie in a folder that is not on disk yet.
    fn holds_a_substitute(&self, folder: &str) -> bool {
        let folder = self.disk.path().join(folder);
        self.texts.iter().any(|(path, text)| text.is_some() && path.starts_with(&folder))
    }
}

impl Workspace for Substituted<'_> {
    fn entry(&self, path: &str) -> io::Result<Option<Entry>> {
        match self.substitute(path) {
            Some(text) => Ok(text.map(|_| Entry::File(FileInfo::default()))),
            None => {
                Ok(self.disk.entry(path)?.or_else(|| self.holds_a_substitute(path).then_some(Entry::Folder)))
            }
        }
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        match self.substitute(path) {
            Some(text) => Ok(text.ok_or(io::ErrorKind::NotFound)?.bytes().take(limit).collect()),
            None => self.disk.read(path, limit),
        }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        self.disk.list(folder)
    }

    fn as_disk(&self) -> Option<&DiskWorkspace> {
        Some(self.disk)
    }
}
