//! The oldest version of Python that a project is written for.

use super::Results;
use crate::paths::{self, folders_above};
use crate::workspace::read_text;

/// The files that declare the version, each with the start of the line that holds it. `.python-version` has only the
/// number.
const DECLARATIONS: [(&str, &str); 2] = [("pyproject.toml", "requires-python"), (".python-version", "3")];

/// Whether the nearest declaration above the file at `path`, in the plan or in the workspace, asks for 3.12 or newer.
pub(super) fn is_at_least_3_12(results: &Results, path: &str) -> bool {
    let declared = |folder: &str, (name, key): (&str, &str)| {
        let path = paths::join(folder, name);
        let in_plan = results.writes.texts(&path).find_map(|text| minor_version(text, key));
        in_plan.or_else(|| minor_version(&read_text(results.workspace?, &path).ok()??, key))
    };
    let mut folders = folders_above(path).rev().chain([""]);
    folders
        .find_map(|folder| DECLARATIONS.into_iter().find_map(|it| declared(folder, it)))
        .is_some_and(|minor| minor >= 12)
}

/// The smallest `N` among the versions `3.N` on the first line that starts with `key`.
fn minor_version(text: &str, key: &str) -> Option<u32> {
    let line = text.lines().find(|line| line.starts_with(key))?;
    let versions = line.split(|c: char| !c.is_ascii_digit() && c != '.');
    versions.filter_map(|version| version.strip_prefix("3.")?.split('.').next()?.parse().ok()).min()
}
