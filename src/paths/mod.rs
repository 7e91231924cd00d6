//! Helpers for paths in a workspace. Such a path is relative to the root, and has `/` separators.

mod control;
mod reserved;
mod safe;
pub(crate) mod windows;

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

pub(crate) use control::{CONFIG_FILE, HOOK_SETTINGS, control_file, is_hook_name};
pub(crate) use reserved::{WORK_FOLDER, reserved_folder};
pub(crate) use safe::{
    MAX_PATH, PathFault, SafePath, Usage, has_extension, is_absolute, is_url, normalize, normalize_absolute,
    reject_special_tokens,
};

/// The path of each folder that holds `path`, from the outermost.
pub(crate) fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

/// The folder and the last name of a path. The folder of a name in the root is empty.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

pub(crate) fn file_name(path: &str) -> &str {
    split(path).1
}

pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// What is left of `path` below `folder`, if it lies there.
pub(crate) fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// Cleans up a path that a user typed: removes `./` and doubled slashes, and turns this system's separators into `/`.
pub(crate) fn clean(path: &str) -> String {
    let parts = path.split(std::path::is_separator).filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<_>>().join("/")
}

/// A system path as text with `/` separators.
pub(crate) fn with_slashes(path: &std::path::Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Folds letter case and Unicode normalization, so that names which differ only in those ways compare equal.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.nfd().default_case_fold().nfc().collect() }
}

/// Whether two texts differ, but only in whether their accents are composed with their letters.
pub(crate) fn differ_in_unicode_form(one: &str, other: &str) -> bool {
    one != other && one.nfc().eq(other.nfc())
}

/// The composed and the decomposed form of a text, where they differ from it.
pub(crate) fn other_unicode_forms(text: &str) -> impl Iterator<Item = String> {
    [text.nfc().collect::<String>(), text.nfd().collect()].into_iter().filter(move |form| form != text)
}
