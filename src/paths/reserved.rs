//! The folders in which no plan may write.

use super::windows;

/// The folder in which `apply` keeps its temporary files while it writes a change.
pub(crate) const WORK_FOLDER: &str = ".plangate-apply";

/// The stores of git, Mercurial, Subversion, Bazaar, Jujutsu, Sapling, Pijul, Darcs and Fossil.
const STORES: [&str; 10] =
    [".git", ".hg", ".svn", ".bzr", ".jj", ".sl", ".pijul", "_darcs", ".fslckout", "_FOSSIL_"];
/// `CVS` is also an ordinary name, so only these files in it count.
const CVS_FILES: [&str; 4] = ["Entries", "Repository", "Root", "Tag"];

/// The version control store or work folder that a path is in, if any. Other spellings that a file system accepts, such
/// as `.GIT` or `GIT~1`, count too.
pub(crate) fn reserved_folder(path: &str) -> Option<&'static str> {
    let (folder, name) = super::split(path);
    if super::file_name(folder) == "CVS" && CVS_FILES.contains(&name) {
        return Some("CVS");
    }
    // A reserved name starts with `.` or `_`, and its short form has a `~`. This rules out most paths at once.
    if !path.contains('~') && !path.split('/').any(|name| name.starts_with(['.', '_'])) {
        return None;
    }
    path.split('/').map(windows::without_ignored_suffix).find_map(|name| {
        if name.get(..WORK_FOLDER.len()).is_some_and(|start| start.eq_ignore_ascii_case(WORK_FOLDER)) {
            return Some(WORK_FOLDER);
        }
        STORES.into_iter().find(|store| name.eq_ignore_ascii_case(store) || is_short_for(name, store))
    })
}

/// Windows also knows `.git` as `GIT~1`.
fn is_short_for(name: &str, store: &str) -> bool {
    name.split_once('~').is_some_and(|(stem, number)| {
        number.parse::<u8>().is_ok()
            && store.strip_prefix('.').is_some_and(|it| it.eq_ignore_ascii_case(stem))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A store with another first character would be ruled out before it is compared.
    #[test]
    fn every_store_is_found_and_no_look_alike() {
        for store in STORES.into_iter().chain([WORK_FOLDER]) {
            assert_eq!(reserved_folder(&format!("web/{store}/a")), Some(store));
            assert_eq!(reserved_folder(&format!("web/my{store}/a")), None);
        }
    }
}
