//! What git knows of a folder: which files it ignores, and where its repository starts.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::files;
use crate::workspace::git;

/// The files under one folder that are skipped because git ignores them.
pub(super) enum Ignored {
    /// These paths are ignored, with everything below them.
    Paths(HashSet<PathBuf>),
    /// Every path is ignored except these.
    AllBut(HashSet<PathBuf>),
}

impl Ignored {
    pub(super) fn nothing() -> Self {
        Self::Paths(HashSet::new())
    }

    pub(super) fn contains(&self, path: &Path) -> bool {
        match self {
            Self::Paths(paths) => !paths.is_empty() && path.ancestors().any(|path| paths.contains(path)),
            Self::AllBut(kept) => !kept.contains(path),
        }
    }
}

/// The question which files under a folder are ignored. git answers it while the caller does other work.
pub(super) struct IgnoreQuery<'a> {
    folder: &'a Path,
    /// `None` outside a repository.
    git: Option<git::Running>,
}

impl<'a> IgnoreQuery<'a> {
    pub(super) fn start(folder: &'a Path) -> Self {
        let is_in_repository = folder.canonicalize().is_ok_and(|folder| repository_root(&folder).is_some());
        let args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        Self { folder, git: is_in_repository.then(|| git::Running::start(folder, &args)) }
    }

    /// `has_gitignore` is true if there is a .gitignore file anywhere under the folder.
    pub(super) fn finish(self, has_gitignore: bool) -> Ignored {
        match self.git {
            // If git fails, nothing is ignored, because checking too many files is safer than checking too few.
            Some(git) => Ignored::Paths(listed_paths(self.folder, &git.output().unwrap_or_default())),
            None if !has_gitignore => Ignored::nothing(),
            // Outside a repository no file is tracked, so the folder's own .gitignore files decide what is ignored.
            None => {
                let mut walk = WalkBuilder::new(self.folder);
                walk.standard_filters(false).git_ignore(true).require_git(false);
                Ignored::AllBut(walk.build().flatten().map(ignore::DirEntry::into_path).collect())
            }
        }
    }
}

fn listed_paths(folder: &Path, listed: &[u8]) -> HashSet<PathBuf> {
    // git lists `./` if `folder` itself is ignored. The user named that folder, so it is still searched.
    let paths = listed
        .split(|&byte| byte == 0)
        .filter_map(|path| str::from_utf8(path).ok())
        .filter(|path| !["", "./"].contains(path));
    paths.map(|path| folder.join(path)).collect()
}

pub(super) fn repository_root(absolute: &Path) -> Option<&Path> {
    absolute.ancestors().find(|folder| folder.join(".git").exists())
}

/// A file's path relative to the root of its repository, as GitHub needs it. Outside a repository, the path is returned
/// unchanged.
pub(super) fn relative_to_repository(path: &Path) -> PathBuf {
    let relative = || {
        let absolute = files::resolve_parent_links(path).filter(|_| !files::is_stdin(path))?;
        // The working directory's repository is tried first, so that a submodule counts as a folder of that repository.
        let here = dunce::canonicalize(".").unwrap_or_default();
        let top =
            repository_root(&here).filter(|top| absolute.starts_with(top)).or(repository_root(&absolute))?;
        Some(absolute.strip_prefix(top).ok()?.to_owned())
    };
    relative().unwrap_or_else(|| path.to_owned())
}
