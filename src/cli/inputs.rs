//! From the paths on the command line to the files that they mean.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

use super::git::{self, Ignored};
use super::status::Failure;
use crate::source::text::count;

pub(super) struct Inputs {
    /// In order of path.
    pub(super) files: Vec<PathBuf>,
    /// What could not be searched.
    pub(super) failures: Vec<Failure>,
    /// How many wanted files in folders were left out, as git ignores them.
    pub(super) ignored: usize,
    /// The files that were named, and not only found in a folder.
    named: HashSet<PathBuf>,
}

impl Inputs {
    pub(super) fn is_named(&self, file: &Path) -> bool {
        self.named.contains(file)
    }
}

/// In a folder, `is_wanted` picks the files. `root` is the workspace, if one is given.
pub(super) fn expand(
    paths: &[PathBuf],
    root: Option<&Path>,
    skips_ignored: bool,
    is_wanted: impl Fn(&Path) -> bool,
) -> Inputs {
    let (mut files, mut failures, mut ignored) = (Vec::new(), Vec::new(), 0);
    for path in paths {
        if !path.is_dir() || super::files::is_stdin(path) {
            files.push(path.clone());
            continue;
        }
        let known = (files.len(), failures.len());
        let mut walk = WalkBuilder::new(path);
        walk.standard_filters(false).filter_entry(|entry| entry.file_name() != ".git");
        let mut has_rules = false;
        let mut may_matter = |entry: &DirEntry| {
            has_rules |= entry.file_name() == ".gitignore";
            is_file(entry) && is_wanted(entry.path())
        };
        let entries: Vec<_> =
            walk.build().filter(|entry| entry.as_ref().map_or(true, &mut may_matter)).collect();
        let skipped = if skips_ignored { Ignored::under(path, has_rules) } else { Ignored::nothing() };
        for entry in entries {
            match entry {
                Ok(entry) if skipped.holds(entry.path()) => ignored += 1,
                Ok(entry) if entry.path_is_symlink() && leads_out(entry.path(), path, root) => {
                    let why = "it is a symbolic link that leads out of the project, so it is neither read nor written";
                    failures.push(Failure::at(&plain(entry.path()), "follow", why));
                }
                Ok(entry) => files.push(entry.into_path()),
                Err(ignore::Error::WithPath { path, .. }) if skipped.holds(&path) => {}
                Err(error) => failures.push(Failure::at(path, "search", error)),
            }
        }
        if known == (files.len(), failures.len()) {
            failures.push(Failure::new(format!(
                "no file matched in {}{}",
                path.display(),
                ignored_note(ignored)
            )));
        }
    }
    let mut files: Vec<PathBuf> = files.iter().map(|file| plain(file)).collect();
    files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    files.dedup();
    Inputs { files, failures, ignored, named: paths.iter().map(|path| plain(path)).collect() }
}

/// Whether a link that was found under `folder` leads out of the project.
///
/// The project is the first of these that holds the folder: the root, its repository, the working directory, itself.
fn leads_out(link: &Path, folder: &Path, root: Option<&Path>) -> bool {
    let (Ok(target), Ok(folder)) = (dunce::canonicalize(link), dunce::canonicalize(folder)) else {
        return false;
    };
    let here = dunce::canonicalize(".").ok();
    let mut candidates = root.into_iter().chain(git::top(&folder)).chain(here.as_deref());
    !target.starts_with(candidates.find(|project| folder.starts_with(project)).unwrap_or(&folder))
}

/// What a summary says of the files that were ignored.
pub(super) fn ignored_note(ignored: usize) -> String {
    match ignored {
        0 => String::new(),
        _ => format!("; {} skipped as ignored by git", count(ignored, "file")),
    }
}

/// A path without a leading `./`.
fn plain(path: &Path) -> PathBuf {
    path.strip_prefix(".").ok().filter(|plain| !super::files::is_stdin(plain)).unwrap_or(path).to_owned()
}

/// A link to a plan counts, or a gate could be passed by linking. Links to folders are not followed.
fn is_file(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| {
        kind.is_file() || (kind.is_symlink() && (entry.path().is_file() || !entry.path().exists()))
    })
}

pub(super) fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
}
