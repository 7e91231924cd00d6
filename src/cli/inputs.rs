//! Expands the paths on the command line into a list of files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

use super::git::{self, IgnoreQuery, Ignored};
use super::status::Failure;
use crate::source::text::count;

#[derive(Default)]
pub(super) struct Inputs {
    /// Sorted by path.
    pub(super) files: Vec<PathBuf>,
    /// The errors from searching the folders.
    pub(super) failures: Vec<Failure>,
    /// The files that match the search, but are skipped because git ignores them.
    pub(super) ignored: Vec<PathBuf>,
    /// The files that the configuration excludes, and the named files that `--only-plans` skips by their paths.
    pub(super) excluded: Vec<PathBuf>,
    /// Whether the search followed a link to a folder. If so, a file may have been found under two paths.
    pub(super) has_entered_links: bool,
    /// The files that were named on the command line, as opposed to found in a folder.
    given: HashSet<PathBuf>,
    /// Whether named files are filtered like the files that are found in a folder.
    filters_named: bool,
}

/// How folders are searched.
pub(super) struct Search<'a> {
    /// The workspace, if one is given.
    pub(super) root: Option<&'a Path>,
    pub(super) skips_ignored: bool,
    /// Whether to follow links to the project's folders. A document's kind depends on its folder's name, and that name
    /// may be a link's.
    pub(super) enters_links: bool,
    /// Whether `is_wanted` and `is_excluded` also apply to the files that are named on the command line.
    pub(super) filters_named: bool,
    pub(super) allows_no_match: bool,
    pub(super) is_wanted: &'a dyn Fn(&Path) -> bool,
    pub(super) is_excluded: &'a dyn Fn(&Path) -> bool,
}

impl Search<'_> {
    pub(super) const MARKDOWN: Self = Self {
        root: None,
        skips_ignored: true,
        enters_links: false,
        filters_named: false,
        allows_no_match: false,
        is_wanted: &is_markdown,
        is_excluded: &|_| false,
    };
}

pub(super) fn expand(paths: &[PathBuf], search: &Search) -> Inputs {
    let mut inputs = Inputs { filters_named: search.filters_named, ..Inputs::default() };
    for path in paths {
        let is_stdin = super::files::is_stdin(path);
        if path.is_dir() && !is_stdin {
            inputs.add_folder(path, search);
        } else if search.filters_named
            && !is_stdin
            && ((search.is_excluded)(path) || !(search.is_wanted)(path))
        {
            inputs.excluded.push(without_dot_slash(path));
        } else {
            inputs.given.insert(without_dot_slash(path));
            inputs.files.push(without_dot_slash(path));
        }
    }
    for files in [&mut inputs.files, &mut inputs.ignored, &mut inputs.excluded] {
        files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        files.dedup();
    }
    inputs
}

impl Inputs {
    /// Whether the user named the file, so that it is checked even if it does not look like a plan. This is always
    /// false with `--only-plans`.
    pub(super) fn is_named(&self, file: &Path) -> bool {
        !self.filters_named && self.given.contains(file)
    }

    pub(super) fn was_given(&self, file: &Path) -> bool {
        self.given.contains(file) && !super::files::is_stdin(file)
    }

    fn add_folder(&mut self, folder: &Path, search: &Search) {
        let (files_before, failures_before) = (self.files.len(), self.failures.len());
        let (excluded_before, ignored_before) = (self.excluded.len(), self.ignored.len());
        // git takes about as long as the walk, so it works meanwhile.
        let asked_git = search.skips_ignored.then(|| IgnoreQuery::start(folder));
        let (mut has_gitignore, mut links) = (false, Vec::new());
        let mut entries = walk(folder, search, |entry| {
            has_gitignore |= entry.file_name() == ".gitignore";
            let is_link =
                search.enters_links && entry.depth() > 0 && entry.path_is_symlink() && entry.path().is_dir();
            if is_link {
                links.push(entry.path().to_owned());
            }
        });
        let skipped = asked_git.map_or_else(Ignored::nothing, |query| query.finish(has_gitignore));
        // A link inside a linked folder is not followed, so the search cannot loop.
        for link in
            links.iter().filter(|link| !skipped.contains(link) && !leads_out(link, folder, search.root))
        {
            self.has_entered_links = true;
            entries.extend(walk(link, search, |_| {}));
        }
        let is_skipped =
            |path: &Path| skipped.contains(path) && !links.iter().any(|link| path.starts_with(link));
        for entry in entries {
            match entry {
                Ok(entry) if is_skipped(entry.path()) => self.ignored.push(without_dot_slash(entry.path())),
                Ok(entry) if (search.is_excluded)(entry.path()) => {
                    self.excluded.push(without_dot_slash(entry.path()))
                }
                Ok(entry) if entry.path_is_symlink() && leads_out(entry.path(), folder, search.root) => {
                    let why = "it is a symbolic link that leads out of the project, so it is neither read nor written";
                    self.failures.push(Failure::at(&without_dot_slash(entry.path()), "follow", why));
                }
                Ok(entry) => self.files.push(without_dot_slash(entry.path())),
                Err(ignore::Error::WithPath { path, .. })
                    if is_skipped(&path) || (search.is_excluded)(&path) => {}
                Err(error) => self.failures.push(Failure::at(folder, "search", error)),
            }
        }
        if self.files.len() == files_before
            && self.failures.len() == failures_before
            && !search.allows_no_match
        {
            let notes =
                skipped_note(self.excluded.len() - excluded_before, self.ignored.len() - ignored_before);
            self.failures.push(Failure::new(format!("no file matched in {}{notes}", folder.display())));
        }
    }
}

/// Returns the wanted files below `folder`, and any errors. Calls `visit` on every entry, wanted or not.
fn walk(
    folder: &Path,
    search: &Search,
    mut visit: impl FnMut(&DirEntry),
) -> Vec<Result<DirEntry, ignore::Error>> {
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).filter_entry(|entry| entry.file_name() != ".git");
    let mut may_matter = |entry: &DirEntry| {
        visit(entry);
        is_file(entry) && (search.is_wanted)(entry.path())
    };
    walk.build().filter(|entry| entry.as_ref().map_or(true, &mut may_matter)).collect()
}

/// Whether a link that was found under `folder` leads out of the project.
///
/// The project is the first of these that contains `folder`: `root`, the folder's repository, the working directory,
/// and `folder` itself.
fn leads_out(link: &Path, folder: &Path, root: Option<&Path>) -> bool {
    let (Ok(target), Ok(folder)) = (dunce::canonicalize(link), dunce::canonicalize(folder)) else {
        return false;
    };
    let here = dunce::canonicalize(".").ok();
    let mut candidates = root.into_iter().chain(git::repository_root(&folder)).chain(here.as_deref());
    !target.starts_with(candidates.find(|project| folder.starts_with(project)).unwrap_or(&folder))
}

/// The part of a summary that counts the skipped files, such as `; 2 files excluded`.
pub(super) fn skipped_note(excluded: usize, ignored: usize) -> String {
    let counts = [(excluded, "excluded"), (ignored, "skipped as ignored by git")];
    counts
        .iter()
        .filter(|(files, _)| *files > 0)
        .map(|&(files, why)| format!("; {} {why}", count(files, "file")))
        .collect()
}

/// Removes a leading `./`. The path `./-` is kept, because `-` would mean standard input.
fn without_dot_slash(path: &Path) -> PathBuf {
    path.strip_prefix(".").ok().filter(|rest| !super::files::is_stdin(rest)).unwrap_or(path).to_owned()
}

/// A link to a file counts as a file, and so does a broken link. Otherwise a plan could avoid the check by being a
/// link.
fn is_file(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| {
        kind.is_file() || (kind.is_symlink() && (entry.path().is_file() || !entry.path().exists()))
    })
}

pub(super) fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
}
