//! The order in which the files of a git diff can be changed one after the other.
//!
//! Git lists files by name, and reads all old files before it writes any. So a file may need a path that a later one
//! frees, two files may swap their names, and a copy is of its source as that was before the diff.

use std::collections::BTreeSet;

use super::file::File;
use super::header::{Header, Kind};
use crate::paths::{self, folders_above};

/// The files in the order of the text, unless that cannot work.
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
    // A file whose new path is not free yet waits in a folder of its own, which is gone again in the end.
    let mut arrivals = Vec::new();
    for File { header, lines, .. } in &mut files {
        if matches!(header.kind, Kind::Rename(_)) && is_in_the_way(&header.path, &sources) {
            let waiting = format!(".renaming-{}/{}", arrivals.len(), paths::file_name(&header.path));
            let path = std::mem::replace(&mut header.path, waiting.clone());
            let header = Header { kind: Kind::Rename(waiting), path, ..Header::default() };
            arrivals.push(File { header, hunks: Some(Vec::new()), lines: *lines });
        }
    }
    let after_renames = files.partition_point(|file| !matches!(file.header.kind, Kind::Create | Kind::Edit));
    files.splice(after_renames..after_renames, arrivals);
    files
}

fn depends_on_order(files: &[File]) -> bool {
    let mut taken = BTreeSet::new();
    files.iter().any(|file| {
        let Header { kind, path, .. } = &file.header;
        if matches!(kind, Kind::Create | Kind::Rename(_)) {
            taken.insert(path.clone());
        }
        matches!(kind, Kind::Copy(_)) || file.removed_path().is_some_and(|freed| is_in_the_way(freed, &taken))
    })
}

/// Whether a file at `path` and one at any of `others` cannot both exist.
fn is_in_the_way(path: &str, others: &BTreeSet<String>) -> bool {
    // The character `0` is the one after `/`, so this range holds all that lies below the path.
    let has_below = others.range(format!("{path}/")..format!("{path}0")).next().is_some();
    has_below || folders_above(path).chain([path]).any(|path| others.contains(path))
}
