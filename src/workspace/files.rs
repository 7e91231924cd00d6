//! The files that a plan is checked against.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

/// A read-only tree of files.
///
/// Paths are relative to the root, with `/` separators; the root itself is `""`. They never hold `..`
/// or pass through a symbolic link: pre-flight follows links itself, so that none leads outside.
pub trait Workspace {
    /// What is at `path`, without following a link. `None` if nothing is.
    ///
    /// # Errors
    /// If the path cannot be inspected.
    fn entry(&self, path: &str) -> io::Result<Option<Entry>>;

    /// The first `limit` bytes of the regular file at `path`.
    ///
    /// # Errors
    /// If the file cannot be read.
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>>;

    /// The target of the link at `path` as it is stored, if [`Entry::Link`] gives it in another form.
    fn stored_link(&self, path: &str) -> Option<Vec<u8>> {
        let _ = path;
        None
    }

    /// Up to `limit` paths of files, from which to suggest one for a path that names nothing.
    fn files(&self, limit: usize) -> Vec<String> {
        let _ = limit;
        Vec::new()
    }

    /// The absolute paths of the root, by which to tell a plan that spells one out.
    fn locations(&self) -> Vec<&Path> {
        Vec::new()
    }
}

/// What a path in a [`Workspace`] names.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entry {
    /// A regular file.
    File(FileInfo),
    /// A folder.
    Folder,
    /// A symbolic link, with its target: relative to the link's folder, or to the root if it starts with `/`.
    Link(String),
    /// A device, pipe or socket.
    Special,
}

/// What is known of a regular file. The default suits a workspace without modes or hard links.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileInfo {
    /// The same for two names of one file, and different for any two files.
    pub identity: Option<u128>,
    /// Whether it may be run.
    pub executable: bool,
}

/// A workspace held in memory. Its folders are those that its paths imply.
///
/// ```
/// let workspace = plangate::MemoryWorkspace::from_iter([("src/main.py", "print('hi')\n")]);
/// ```
#[derive(Debug, Clone, Default)]
pub struct MemoryWorkspace {
    files: BTreeMap<String, Vec<u8>>,
}

impl MemoryWorkspace {
    /// Adds or replaces a file. `path` is relative to the root, with `/` separators.
    pub fn insert(&mut self, path: impl Into<String>, content: impl Into<Vec<u8>>) {
        let path = path.into();
        let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        self.files.insert(parts.join("/"), content.into());
    }
}

impl<P: Into<String>, C: Into<Vec<u8>>> FromIterator<(P, C)> for MemoryWorkspace {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        let mut workspace = Self::default();
        files.into_iter().for_each(|(path, content)| workspace.insert(path, content));
        workspace
    }
}

impl Workspace for MemoryWorkspace {
    fn entry(&self, path: &str) -> io::Result<Option<Entry>> {
        if self.files.contains_key(path) {
            return Ok(Some(Entry::File(FileInfo::default())));
        }
        let folder = format!("{path}/");
        let has_file =
            self.files.range(folder.clone()..).next().is_some_and(|(file, _)| file.starts_with(&folder));
        Ok((path.is_empty() || has_file).then_some(Entry::Folder))
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let content = self.files.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(content[..content.len().min(limit)].to_vec())
    }

    fn files(&self, limit: usize) -> Vec<String> {
        self.files.keys().take(limit).cloned().collect()
    }
}
