//! Finds ticked tasks whose files do not exist in the project.

use std::collections::HashMap;
use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{Context, paths_in};
use crate::diagnostic::{Diagnostic, Rule};
use crate::document::neighbours::WorkspacePath;
use crate::document::rows::Prose;
use crate::paths;
use crate::schema::documents::CreatedDef;
use crate::secrets::is_secret_file;
use crate::source::Line;
use crate::source::text::{count, is_among, quote};
use crate::workspace::{Workspace, locate, read_text};

/// The search for a file that has moved stops after this many directory entries.
const MAX_NAMES: usize = 200_000;
/// These folders hold third-party or generated files.
const NOT_SEARCHED: &str = ".git .venv venv node_modules target __pycache__";
/// At most this many paths from tasks are checked, and this many lines of `.gitignore` are read.
const MAX_CHECKED: usize = 2_000;
/// A report lists at most this many further missing files.
const MAX_LISTED: usize = 10;

/// The paths of a project's files, by file name.
type Index = HashMap<String, Vec<String>>;

pub(super) fn missing(cx: &Context, def: &CreatedDef) -> Option<Diagnostic> {
    let place = cx.neighbours.place?;
    let mut expected_files = expected_files(cx, def).take(MAX_CHECKED).peekable();
    expected_files.peek()?;
    let top = top_of_project(place)?;
    let index = || place.cache.get(format!("{} {top}", place.is_project), || index(place.workspace, top));
    let index = std::cell::LazyCell::new(index);
    let with_same_name = |path: &str| index.get(paths::file_name(path)).map_or(&[][..], Vec::as_slice);
    // A task's path may be relative to a package's folder, and not to the project's root.
    let exists = |path: &str| {
        !matches!(locate(place.workspace, &paths::join(top, path)), Ok(None))
            || with_same_name(path)
                .iter()
                .any(|found| found.strip_suffix(path).is_some_and(|it| it.ends_with('/')))
    };
    let ignored = std::cell::LazyCell::new(|| ignored(place.workspace, top));
    let is_ignored = |path: &str| {
        ignored.as_ref().is_some_and(|it| it.matched_path_or_any_parents(path, false).is_ignore())
    };
    let absent: Vec<_> = expected_files.filter(|(_, path)| !exists(path) && !is_ignored(path)).collect();
    let (&(line, path), others) = absent.split_first()?;
    let elsewhere = |path| match with_same_name(path) {
        [only] => format!("; there is a {}", quote(only)),
        _ => String::new(),
    };
    let message = format!("this task is ticked, but {} does not exist{}", quote(path), elsewhere(path));
    let listed = others
        .iter()
        .take(MAX_LISTED)
        .map(|&(line, path)| format!("\nline {line}: {}{}", quote(path), elsewhere(path)));
    let detail = format!(
        "ticked tasks name {}:{}",
        count(others.len(), "more absent file"),
        listed.collect::<String>()
    );
    let fault = Diagnostic::new(Rule::DoneButMissing, cx.source.line_span(line), message)
        .help("untick the task, or correct its path");
    Some(Diagnostic { detail: (!others.is_empty()).then_some(detail), ..fault })
}

/// The files that ticked tasks were meant to create. Secret files are skipped, because they are never committed.
fn expected_files<'a>(cx: &'a Context, def: &'a CreatedDef) -> impl Iterator<Item = (Line, &'a str)> {
    let ticked = cx.tree.of_kind(def.kind.get_ref()).filter(|(_, task)| task.checked == Some(true));
    let own_lines = ticked.flat_map(|(id, task)| {
        let end = cx.tree.descendants(id).next().map_or(task.lines.end, |inner| inner.lines.start);
        let later = task.lines.start.up_to(end).after_first().iter();
        let later = later.map(|line| (line, Prose::alone(cx.source.line(line).trim_start(), line).text));
        [(task.lines.start, task.title.as_str())].into_iter().chain(later)
    });
    let named = own_lines.flat_map(|(line, text)| paths_in(text, &def.creates).map(move |path| (line, path)));
    named.filter(|(_, path)| {
        !is_secret_file(path)
            && !Path::new(path).has_root()
            && !path.starts_with('~')
            && !path.contains("../")
    })
}

/// The workspace's root, or else the top of the repository that holds the document.
fn top_of_project(place: WorkspacePath<'_>) -> Option<&str> {
    let is_top = |folder: &&str| matches!(locate(place.workspace, &paths::join(folder, ".git")), Ok(Some(_)));
    if place.is_project { Some("") } else { paths::folders_above(place.path).rfind(is_top) }
}

/// Matches the files that the project's top-level `.gitignore` excludes. A fresh checkout does not have them.
fn ignored(workspace: &dyn Workspace, top: &str) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(".");
    for line in read_text(workspace, &paths::join(top, ".gitignore")).ok()??.lines().take(MAX_CHECKED) {
        _ = builder.add_line(None, line);
    }
    builder.build().ok()
}

fn index(workspace: &dyn Workspace, top: &str) -> Index {
    let real = locate(workspace, top).ok().flatten().map_or_else(String::new, |(path, _)| path);
    let (mut index, mut folders, mut room) = (Index::new(), vec![String::new()], MAX_NAMES);
    while let Some(folder) = folders.pop().filter(|_| room > 0) {
        for name in workspace.list(paths::join(&real, &folder).trim_end_matches('/')).unwrap_or_default() {
            room = room.saturating_sub(1);
            match name.strip_suffix('/') {
                Some(name) if is_among(name, NOT_SEARCHED) => {}
                Some(name) => folders.push(paths::join(&folder, name)),
                None => index.entry(name.clone()).or_default().push(paths::join(&folder, &name)),
            }
        }
    }
    index
}
