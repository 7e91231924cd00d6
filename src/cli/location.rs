//! A file's location, as the checks on a document need it: a path, and a workspace that contains the related files.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use crate::{DiskWorkspace, Workspace, paths};

#[derive(Debug, Default)]
pub(super) struct Location {
    /// The path with `/` separators. It is relative to the given root, or to `disk` if the file is not under that root.
    pub(super) path: Option<String>,
    /// The whole file system as a workspace, if the file is not under the given root.
    pub(super) disk: Option<DiskWorkspace>,
}

impl Location {
    pub(super) fn of(path: &Path, root: Option<&DiskWorkspace>, has_neighbours: bool) -> io::Result<Self> {
        // Links are not resolved, because the names of a file's folders determine what kind of document it is.
        let absolute = without_dots(path)?;
        let top = absolute.ancestors().last().unwrap_or(&absolute);
        let below_root = root
            .and_then(|root| root.locations().into_iter().find_map(|root| absolute.strip_prefix(root).ok()));
        let (relative, disk) = match below_root {
            Some(relative) => (relative, None),
            None => (
                absolute.strip_prefix(top).unwrap_or(&absolute),
                has_neighbours.then(|| whole_disk(top)).transpose()?,
            ),
        };
        Ok(Self { path: Some(paths::with_slashes(relative)), disk })
    }
}

/// The absolute path, with each `..` removed together with the name before it. Links are not resolved.
pub(super) fn without_dots(path: &Path) -> io::Result<PathBuf> {
    let mut absolute = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir { _ = absolute.pop() } else { absolute.push(part) }
    }
    Ok(absolute)
}

/// The file system that starts at `top`. It is opened once for all files, unless they lie on several drives.
fn whole_disk(top: &Path) -> io::Result<DiskWorkspace> {
    static FIRST: OnceLock<DiskWorkspace> = OnceLock::new();
    match FIRST.get() {
        Some(disk) if disk.path() == top => Ok(disk.clone()),
        _ => DiskWorkspace::open(top).inspect(|disk| _ = FIRST.set(disk.clone())),
    }
}
