//! From the paths on the command line to the files that they mean.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

use super::git::{self, Ignored};
use super::status::Failure;
use crate::source::text::count;

#[derive(Default)]
pub(super) struct Inputs {
    /// In order of path.
    pub(super) files: Vec<PathBuf>,
    /// What could not be searched.
    pub(super) failures: Vec<Failure>,
    /// The wanted files that were left out, as git ignores them.
    pub(super) ignored: Vec<PathBuf>,
    /// Those that the configuration leaves out.
    pub(super) excluded: Vec<PathBuf>,
    /// Whether a linked folder was searched, so that a file may have been found twice.
    pub(super) has_entered_links: bool,
    /// The files that were given, and not only found in a folder.
    given: HashSet<PathBuf>,
    /// They are treated as found all the same.
    sifts_named: bool,
}

/// How folders are searched.
pub(super) struct Search<'a> {
    /// The workspace, if one is given.
    pub(super) root: Option<&'a Path>,
    pub(super) skips_ignored: bool,
    /// Whether to search behind links to the project's folders, as a folder's name tells a document's kind.
    pub(super) enters_links: bool,
    /// Whether a named file must be wanted too.
    pub(super) sifts_named: bool,
    pub(super) may_find_none: bool,
    pub(super) is_wanted: &'a dyn Fn(&Path) -> bool,
    pub(super) is_excluded: &'a dyn Fn(&Path) -> bool,
}

impl Search<'_> {
    pub(super) const MARKDOWN: Self = Self {
        root: None,
        skips_ignored: true,
        enters_links: false,
        sifts_named: false,
        may_find_none: false,
        is_wanted: &is_markdown,
        is_excluded: &|_| false,
    };
}

pub(super) fn expand(paths: &[PathBuf], search: &Search) -> Inputs {
    let mut inputs = Inputs { sifts_named: search.sifts_named, ..Inputs::default() };
    for path in paths {
        let is_stdin = super::files::is_stdin(path);
        if path.is_dir() && !is_stdin {
            inputs.add_folder(path, search);
        } else if search.sifts_named && !is_stdin && ((search.is_excluded)(path) || !(search.is_wanted)(path))
        {
            inputs.excluded.push(plain(path));
        } else {
            inputs.given.insert(plain(path));
            inputs.files.push(plain(path));
        }
    }
    for files in [&mut inputs.files, &mut inputs.ignored, &mut inputs.excluded] {
        files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        files.dedup();
    }
    inputs
}

impl Inputs {
    /// Whether a file is to be checked whatever it is.
    pub(super) fn is_named(&self, file: &Path) -> bool {
        !self.sifts_named && self.given.contains(file)
    }

    pub(super) fn was_given(&self, file: &Path) -> bool {
        self.given.contains(file) && !super::files::is_stdin(file)
    }

    fn add_folder(&mut self, folder: &Path, search: &Search) {
        let known = (self.files.len(), self.failures.len(), self.excluded.len());
        let (mut has_rules, mut links) = (false, Vec::new());
        let mut entries = walk(folder, search, |entry| {
            has_rules |= entry.file_name() == ".gitignore";
            let is_link =
                search.enters_links && entry.depth() > 0 && entry.path_is_symlink() && entry.path().is_dir();
            links.extend(is_link.then(|| entry.path().to_owned()));
        });
        let skipped =
            if search.skips_ignored { Ignored::under(folder, has_rules) } else { Ignored::nothing() };
        // Links behind a link are not followed, so no search goes in a circle.
        for link in links.iter().filter(|link| !skipped.holds(link) && !leads_out(link, folder, search.root))
        {
            self.has_entered_links = true;
            entries.extend(walk(link, search, |_| {}));
        }
        let is_skipped =
            |path: &Path| skipped.holds(path) && !links.iter().any(|link| path.starts_with(link));
        for entry in entries {
            match entry {
                Ok(entry) if is_skipped(entry.path()) => self.ignored.push(plain(entry.path())),
                Ok(entry) if (search.is_excluded)(entry.path()) => self.excluded.push(plain(entry.path())),
                Ok(entry) if entry.path_is_symlink() && leads_out(entry.path(), folder, search.root) => {
                    let why = "it is a symbolic link that leads out of the project, so it is neither read nor written";
                    self.failures.push(Failure::at(&plain(entry.path()), "follow", why));
                }
                Ok(entry) => self.files.push(plain(entry.path())),
                Err(ignore::Error::WithPath { path, .. })
                    if is_skipped(&path) || (search.is_excluded)(&path) => {}
                Err(error) => self.failures.push(Failure::at(folder, "search", error)),
            }
        }
        if (known.0, known.1) == (self.files.len(), self.failures.len()) && !search.may_find_none {
            let notes = left_out(self.excluded.len() - known.2, self.ignored.len());
            self.failures.push(Failure::new(format!("no file matched in {}{notes}", folder.display())));
        }
    }
}

/// The wanted files below `folder`, and the errors. `look` is shown every entry.
fn walk(
    folder: &Path,
    search: &Search,
    mut look: impl FnMut(&DirEntry),
) -> Vec<Result<DirEntry, ignore::Error>> {
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).filter_entry(|entry| entry.file_name() != ".git");
    let mut may_matter = |entry: &DirEntry| {
        look(entry);
        is_file(entry) && (search.is_wanted)(entry.path())
    };
    walk.build().filter(|entry| entry.as_ref().map_or(true, &mut may_matter)).collect()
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

/// What a summary says of the files that were left out.
pub(super) fn left_out(excluded: usize, ignored: usize) -> String {
    let counts = [(excluded, "excluded"), (ignored, "skipped as ignored by git")];
    counts
        .iter()
        .filter(|(files, _)| *files > 0)
        .map(|&(files, why)| format!("; {} {why}", count(files, "file")))
        .collect()
}

/// A path without a leading `./`.
fn plain(path: &Path) -> PathBuf {
    path.strip_prefix(".").ok().filter(|plain| !super::files::is_stdin(plain)).unwrap_or(path).to_owned()
}

/// A link to a plan counts, or a gate could be passed by linking.
fn is_file(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| {
        kind.is_file() || (kind.is_symlink() && (entry.path().is_file() || !entry.path().exists()))
    })
}

pub(super) fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
}
