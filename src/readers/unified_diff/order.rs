//! Orders the files of a git diff so that they can be changed one at a time.
//!
//! Git lists files by name, and reads all old files before it writes any. So a file may need a path that a later file
//! frees, two files may swap names, and a copy takes its source's text from before the diff.

use std::collections::BTreeSet;

use super::file::File;
use super::header::{Header, Kind};
use crate::paths::{self, folders_above};

/// Keeps the diff's order, unless it is a git diff in which the order matters. The order is then copies, deletes,
/// renames, and last creates and edits.
pub(super) fn in_working_order(mut files: Vec<File>) -> Vec<File> {
    if !files.iter().all(|file| file.header.is_from_git) || !depends_on_order(&files) {
        return files;
    }
    let renamed = files.iter().filter(|file| file.header.kind != Kind::Delete);
    let sources: BTreeSet<String> = renamed.filter_map(File::removed_path).map(str::to_owned).collect();
    files.sort_by_key(|file| match file.header.kind {
        Kind::Copy(_) => 0,
        Kind::Delete => 1,
        Kind::Rename(_) => 2,
        Kind::Create | Kind::Edit => 3,
    });
    // If a rename's destination is not free yet, the file first moves to a temporary folder. A second rename then moves
    // it to the destination.
    let mut final_renames = Vec::new();
    for File { header, lines, .. } in &mut files {
        if matches!(header.kind, Kind::Rename(_)) && conflicts_with(&header.path, &sources) {
            let temporary = format!(".renaming-{}/{}", final_renames.len(), paths::file_name(&header.path));
            let path = std::mem::replace(&mut header.path, temporary.clone());
            let header = Header { kind: Kind::Rename(temporary), path, ..Header::default() };
            final_renames.push(File { header, hunks: Some(Vec::new()), lines: *lines });
        }
    }
    let after_renames = files.partition_point(|file| !matches!(file.header.kind, Kind::Create | Kind::Edit));
    files.splice(after_renames..after_renames, final_renames);
    files
}

fn depends_on_order(files: &[File]) -> bool {
    let mut taken = BTreeSet::new();
    files.iter().any(|file| {
        let Header { kind, path, .. } = &file.header;
        if matches!(kind, Kind::Create | Kind::Rename(_)) {
            taken.insert(path.clone());
        }
        matches!(kind, Kind::Copy(_))
            || file.removed_path().is_some_and(|freed| conflicts_with(freed, &taken))
    })
}

/// Whether `path` is one of `others`, or lies above or below one, so that the two files cannot both exist.
fn conflicts_with(path: &str, others: &BTreeSet<String>) -> bool {
    // `0` follows `/` in ASCII, so this range holds every path that starts with `path/`.
    let has_below = others.range(format!("{path}/")..format!("{path}0")).next().is_some();
    has_below || folders_above(path).chain([path]).any(|path| others.contains(path))
}
