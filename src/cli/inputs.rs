//! From the paths on the command line to the files that they mean.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

use super::status::Failure;

pub(super) struct Inputs {
    /// In order of path.
    pub(super) files: Vec<PathBuf>,
    /// What could not be searched.
    pub(super) failures: Vec<Failure>,
    /// The files that were named, and not only found in a folder.
    named: HashSet<PathBuf>,
}

impl Inputs {
    pub(super) fn is_named(&self, file: &Path) -> bool {
        self.named.contains(file)
    }
}

/// In a folder, `is_wanted` picks the files.
pub(super) fn expand(paths: &[PathBuf], is_wanted: impl Fn(&Path) -> bool) -> Inputs {
    let (mut files, mut failures) = (Vec::new(), Vec::new());
    for path in paths {
        if !path.is_dir() || super::files::is_stdin(path) {
            files.push(path.clone());
            continue;
        }
        let known = (files.len(), failures.len());
        // Agents often keep their plans in a hidden folder.
        let mut walk = WalkBuilder::new(path);
        walk.hidden(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
        for entry in walk.build() {
            match entry {
                Ok(entry) if is_file(&entry) && is_wanted(entry.path()) => {
                    files.push(entry.into_path());
                }
                Ok(_) => {}
                Err(error) => failures.push(Failure::at(path, "search", error)),
            }
        }
        if known == (files.len(), failures.len()) {
            failures.push(Failure::new(format!("no file matched in {}", path.display())));
        }
    }
    let mut files: Vec<PathBuf> = files.iter().map(|file| plain(file)).collect();
    files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    files.dedup();
    Inputs { files, failures, named: paths.iter().map(|path| plain(path)).collect() }
}

/// A path without a leading `./`.
fn plain(path: &Path) -> PathBuf {
    path.strip_prefix(".").ok().filter(|plain| !super::files::is_stdin(plain)).unwrap_or(path).to_owned()
}

/// A link to a plan counts, or a gate could be passed by linking. Links to folders are not followed.
fn is_file(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_file() || (kind.is_symlink() && entry.path().is_file()))
}

pub(super) fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
}
