//! Finds the documents whose checks read a given file. A change to that file can make them invalid.

use std::collections::BTreeSet;

use crate::paths;
use crate::schema::documents::DocumentFormat;
use crate::workspace::Workspace;

/// The paths of the files that may refer to the file at `path`, or be merged into it. Some may not be documents.
pub(crate) fn dependents<'a>(
    formats: impl Iterator<Item = &'a DocumentFormat>,
    path: &str,
    workspace: &dyn Workspace,
) -> BTreeSet<String> {
    let (mut found, mut neighbours) = (BTreeSet::new(), Vec::new());
    for keys in formats.map(|format| &format.keys) {
        neighbours.extend(keys.references.iter().flat_map(|def| &def.neighbours));
        neighbours.extend(keys.statuses.iter().flat_map(|def| &def.neighbours));
        let (folder, name) = paths::split(path);
        for def in keys.waves.iter().filter(|def| def.file_name.is_match(name)) {
            let files = entries(&[folder.to_owned()], false, workspace).into_iter();
            found.extend(files.filter(|file| def.file_name.is_match(paths::file_name(file))));
        }
    }
    for neighbour in neighbours {
        // A document that names `../spec.md` lies one folder below that file.
        let (depth, rest) = (neighbour.matches("../").count(), neighbour.trim_start_matches(['.', '/']));
        if let Some(folder) = path.strip_suffix(rest).and_then(|folder| folder.strip_suffix('/')) {
            let folders =
                (0..depth).fold(vec![folder.to_owned()], |folders, _| entries(&folders, true, workspace));
            found.extend(entries(&folders, false, workspace));
        }
    }
    if let Some((project, capability)) = path.rsplit_once("openspec/specs/") {
        let changes = entries(&[format!("{project}openspec/changes")], true, workspace);
        found.extend(changes.iter().map(|change| format!("{change}/specs/{capability}")));
    }
    found
}

/// The paths of the subfolders of `folders` if `are_folders` is true, or else of the files directly in `folders`.
fn entries(folders: &[String], are_folders: bool, workspace: &dyn Workspace) -> Vec<String> {
    let in_folder = |folder: &String| {
        let names = workspace.list(folder).unwrap_or_default();
        let wanted = names.iter().filter(|name| name.ends_with('/') == are_folders);
        wanted.map(|name| paths::join(folder, name.trim_end_matches('/'))).collect::<Vec<_>>()
    };
    folders.iter().flat_map(in_folder).collect()
}
