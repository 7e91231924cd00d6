//! The files that a plan is checked against.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use super::change::sha256;
use super::disk::DiskWorkspace;
use crate::paths;

/// A read-only tree of files.
///
/// Paths are relative to the root, with `/` separators. The root itself is `""`. A path never contains `..` and never
/// passes through a symbolic link: plangate resolves links itself, to make sure that none leads outside the root.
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

    /// The raw target of the link at `path`. Implement this if [`Entry::Link`] gives the target in a rewritten form.
    fn stored_link(&self, path: &str) -> Option<Vec<u8>> {
        let _ = path;
        None
    }

    /// Up to `limit` file paths. They are used to suggest a similar path when a plan names a file that does not exist.
    fn files(&self, limit: usize) -> Vec<String> {
        let _ = limit;
        Vec::new()
    }

    /// The names in `folder`. The name of a subfolder ends with `/`. By default the names are derived from
    /// [`files`](Self::files).
    ///
    /// # Errors
    /// If the folder cannot be listed.
    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let names = names_in(folder, self.files(usize::MAX).iter());
        if names.is_empty() && !folder.is_empty() {
            return Err(io::Error::new(
                io::ErrorKind::Unsupported,
                "this workspace does not list its folders",
            ));
        }
        Ok(names)
    }

    /// The SHA-256 hash of the regular file at `path`, in hexadecimal.
    ///
    /// # Errors
    /// If the file cannot be read.
    fn sha256(&self, path: &str) -> io::Result<String> {
        self.read(path, usize::MAX).map(|bytes| sha256(&bytes))
    }

    /// Whether file names are case-insensitive, as they are on Windows and macOS.
    fn ignores_case(&self) -> bool {
        false
    }

    /// The folder on disk behind this workspace, if there is one. plangate looks there for the configuration and git
    /// hooks.
    fn as_disk(&self) -> Option<&DiskWorkspace> {
        None
    }

    /// The absolute paths of the root. They are used to recognize an absolute path in a plan that points into the
    /// workspace.
    fn locations(&self) -> Vec<&Path> {
        Vec::new()
    }
}

/// The names directly in `folder`, derived from a list of file paths.
fn names_in<'a>(folder: &str, files: impl Iterator<Item = &'a String>) -> Vec<String> {
    let below = files.filter_map(|path| paths::below(path, folder)?.split_inclusive('/').next());
    below.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect()
}

/// What a path in a [`Workspace`] names.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entry {
    /// A regular file.
    File(FileInfo),
    /// A folder.
    Folder,
    /// A symbolic link, with its target. The target is relative to the link's folder, or to the root if it starts with
    /// `/`.
    Link(String),
    /// A device, pipe or socket.
    Special,
}

/// The metadata of a regular file. Use the default for a workspace that has no file modes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileInfo {
    /// The file's length in bytes, if it is known.
    pub size: Option<u64>,
    /// Whether the file is executable.
    pub executable: bool,
}

/// A workspace held in memory. It stores only files: a folder exists if some file is in it.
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

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let from_here = self.files.range(paths::join(folder, "")..).map(|(path, _)| path);
        Ok(names_in(folder, from_here.take_while(|path| paths::below(path, folder).is_some())))
    }
}
