//! Where a file lies, as a document's checks need it: a path, and a workspace that holds its neighbours.

use std::io;
use std::path::{Component, Path, PathBuf};

use crate::{DiskWorkspace, Workspace, paths};

#[derive(Debug, Default)]
pub(super) struct Location {
    /// With `/` separators, from the root or else from the top of `disk`.
    pub(super) path: Option<String>,
    /// The whole file system, if the file does not lie under the root that was given.
    pub(super) disk: Option<DiskWorkspace>,
}

impl Location {
    pub(super) fn of(path: &Path, root: Option<&DiskWorkspace>, has_neighbours: bool) -> io::Result<Self> {
        // Links are kept, as it is the names of a file's folders that tell its kind.
        let absolute = without_dots(path)?;
        let top = absolute.ancestors().last().unwrap_or(&absolute);
        let below_root = root
            .and_then(|root| root.locations().into_iter().find_map(|root| absolute.strip_prefix(root).ok()));
        let (relative, disk) = match below_root {
            Some(relative) => (relative, None),
            None => (
                absolute.strip_prefix(top).unwrap_or(&absolute),
                has_neighbours.then(|| DiskWorkspace::open(top)).transpose()?,
            ),
        };
        Ok(Self { path: Some(paths::with_slashes(relative)), disk })
    }
}

/// The full path, with each `..` taken by the names before it and no link followed.
pub(super) fn without_dots(path: &Path) -> io::Result<PathBuf> {
    let mut absolute = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir { _ = absolute.pop() } else { absolute.push(part) }
    }
    Ok(absolute)
}
