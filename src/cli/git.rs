//! What git knows of a folder: which files it ignores, and where its repository starts.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::files;
use crate::workspace::git;

/// The files under one folder that are passed over.
pub(super) enum Ignored {
    /// These, and all that lies below them.
    Paths(HashSet<PathBuf>),
    AllBut(HashSet<PathBuf>),
}

impl Ignored {
    pub(super) fn nothing() -> Self {
        Self::Paths(HashSet::new())
    }

    /// `has_rules` says whether a .gitignore lies anywhere in the folder.
    pub(super) fn under(folder: &Path, has_rules: bool) -> Self {
        if folder.canonicalize().is_ok_and(|folder| top(&folder).is_some()) {
            // If git cannot say, a gate must check too much and not too little.
            return ask_git(folder).map_or_else(Self::nothing, Self::Paths);
        } else if !has_rules {
            return Self::nothing();
        }
        // Outside a repository nothing is tracked, so the folder's own .gitignore files have the say.
        let mut walk = WalkBuilder::new(folder);
        walk.standard_filters(false).git_ignore(true).require_git(false);
        Self::AllBut(walk.build().flatten().map(ignore::DirEntry::into_path).collect())
    }

    pub(super) fn holds(&self, path: &Path) -> bool {
        match self {
            Self::Paths(paths) => !paths.is_empty() && path.ancestors().any(|path| paths.contains(path)),
            Self::AllBut(kept) => !kept.contains(path),
        }
    }
}

fn ask_git(folder: &Path) -> Option<HashSet<PathBuf>> {
    let listed =
        git::ask(folder, &["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"])?;
    // An ignored folder that is named is searched all the same.
    let paths = listed
        .split(|&byte| byte == 0)
        .filter_map(|path| str::from_utf8(path).ok())
        .filter(|path| !["", "./"].contains(path));
    Some(paths.map(|path| folder.join(path)).collect())
}

pub(super) fn top(absolute: &Path) -> Option<&Path> {
    absolute.ancestors().find(|folder| folder.join(".git").exists())
}

/// A file's path from the top of its repository, as GitHub needs it. Outside one, the path as it is.
pub(super) fn from_top(path: &Path) -> PathBuf {
    let relative = || {
        let absolute = files::behind_linked_folders(path).filter(|_| !files::is_stdin(path))?;
        // A repository inside the one that is checked, such as a submodule, is only a folder of it.
        let here = dunce::canonicalize(".").unwrap_or_default();
        let top = top(&here).filter(|top| absolute.starts_with(top)).or(top(&absolute))?;
        Some(absolute.strip_prefix(top).ok()?.to_owned())
    };
    relative().unwrap_or_else(|| path.to_owned())
}
