//! The check that every path in an answer must pass, whatever its format.

use std::path::Path;

use super::{WORK_FOLDER, below, reserved_folder, with_slashes};
use crate::diagnostic::Rule;
use crate::source::text::is_invisible;
use crate::source::token;

/// No common file system takes a longer path.
pub(crate) const MAX_PATH: usize = 4096;
const DEFAULT_HELP: &str = "write a path inside the project, from its root, such as src/main.py";

/// A path relative to the root, whose text cannot point outside the root. Pre-flight resolves symbolic links later.
///
/// The root itself is `.`, and a folder to move or delete ends with `/`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SafePath<'a>(&'a str);

/// What an action does with a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    Read,
    Write,
    /// The path is deleted or moved. A final slash says that it is a folder, and is kept.
    FileOrFolder,
    /// The path is written, and may be a folder.
    WriteInto,
}

#[derive(Debug)]
pub(crate) struct PathFault {
    pub(crate) rule: Rule,
    /// What is wrong, worded to follow the path in a message.
    pub(crate) why: &'static str,
    pub(crate) help: &'static str,
}

impl PathFault {
    pub(crate) fn invalid(why: &'static str) -> Self {
        Self { rule: Rule::InvalidValue, why, help: DEFAULT_HELP }
    }

    pub(crate) fn unsafe_path(why: &'static str) -> Self {
        Self { rule: Rule::UnsafePath, why, help: DEFAULT_HELP }
    }

    pub(crate) fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }
}

impl<'a> SafePath<'a> {
    /// Checks a path that [`normalize`] has returned. This is the only way to make a safe path.
    pub(crate) fn new(path: &'a str, is_written: bool) -> Result<Self, PathFault> {
        let is_hidden = |c| is_invisible(c) || matches!(c, '\u{a0}' | '\u{2000}'..='\u{200a}');
        let (first, has_folder) = path.split_once('/').map_or((path, false), |(first, _)| (first, true));
        let is_home = matches!(first, "~" | "$HOME" | "${HOME}" | "%USERPROFILE%")
            || (has_folder && first.starts_with('~'));
        if !path.bytes().all(|byte| byte.is_ascii_graphic()) && path.contains(is_hidden) {
            return Err(PathFault::unsafe_path("has a control or invisible character"));
        }
        if first.is_empty() || starts_with_drive(first) || is_home || path.contains('\\') {
            return Err(PathFault::unsafe_path("is outside the project"));
        }
        if path.split('/').any(|name| name.trim_end_matches(' ') == "..") {
            return Err(PathFault::unsafe_path("has `..`, which can leave the project"));
        }
        match if is_written { reserved_folder(path.trim_end_matches('/')) } else { None } {
            None => Ok(Self(path)),
            Some(WORK_FOLDER) => {
                Err(PathFault::unsafe_path("has a name that plangate reserves for its own use"))
            }
            Some(_) => Err(PathFault::unsafe_path("writes in a version control store such as .git")
                .help("leave the repository's own files to its version control system")),
        }
    }

    pub(crate) fn as_str(self) -> &'a str {
        self.0
    }
}

/// Converts a path that a model wrote to `/` separators, removes `./`, and validates it. A leading slash means the
/// project's root.
pub(crate) fn normalize(path: &str, usage: Usage) -> Result<String, PathFault> {
    reject_special_tokens(path)?;
    if has_escape(path) {
        return Err(PathFault::invalid("has a backslash that may be an escape")
            .help("write the path with / between its folders, and no backslash"));
    }
    if path.starts_with(is_separator) && path[1..].starts_with(is_separator) {
        return Err(PathFault::unsafe_path("starts with two slashes, which makes it a network path"));
    }
    let mut normal = String::with_capacity(path.len());
    for name in path.split(is_separator).filter(|name| !matches!(*name, "" | ".")) {
        normal.extend([if normal.is_empty() { "" } else { "/" }, name]);
    }
    let (is_root, is_folder) = (normal.is_empty(), path.ends_with(is_separator));
    if is_root {
        normal.push('.');
    } else if is_folder && usage == Usage::FileOrFolder {
        normal.push('/');
    }
    SafePath::new(&normal, usage != Usage::Read)?;
    match usage {
        _ if has_placeholder(&normal) => {
            Err(PathFault::invalid("has a variable or `...` in place of a real name")
                .help("write the whole path from the project's root; nothing in a path is expanded"))
        }
        _ if path.trim().is_empty() || normal.len() > MAX_PATH => Err(PathFault::invalid("is not a path")),
        Usage::FileOrFolder if is_root => Err(PathFault::invalid("is the whole project")),
        Usage::Write if is_root || is_folder => {
            Err(PathFault::invalid("is a folder").help("write the path of a file, with its name at the end"))
        }
        _ => Ok(normal),
    }
}

/// Like [`normalize`], for a format in which a leading slash starts an absolute path. An absolute path must be inside
/// one of `roots`.
pub(crate) fn normalize_absolute(path: &str, usage: Usage, roots: &[&Path]) -> Result<String, PathFault> {
    if !is_absolute(path) {
        return normalize(path, usage);
    }
    let full = path.replace('\\', "/");
    let inside = roots.iter().find_map(|root| below(&full, with_slashes(root).trim_end_matches('/')));
    let inside = inside.ok_or(PathFault::unsafe_path("is an absolute path outside the project"))?;
    normalize(if inside.is_empty() { "." } else { inside }, usage)
}

pub(crate) fn is_absolute(path: &str) -> bool {
    path.starts_with(is_separator) || starts_with_drive(path)
}

pub(crate) fn reject_special_tokens(path: &str) -> Result<(), PathFault> {
    if token::find(path).next().is_some() || (!path.is_ascii() && path.contains(token::is_private_use)) {
        return Err(PathFault::invalid("has a model's special token or a private-use character in it"));
    }
    Ok(())
}

pub(crate) fn is_url(text: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'+')
    };
    memchr::memchr(b':', text.as_bytes())
        .is_some_and(|at| text[at..].starts_with("://") && is_scheme(&text[..at]))
}

pub(crate) fn has_extension(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    extension.chars().all(char::is_alphanumeric) && extension.contains(char::is_alphabetic)
}

/// Whether a path has `${ROOT}`, `$ROOT/`, `%ROOT%` or `...` for a name. Web frameworks have real names such as `$id.tsx`,
/// `$lang/` and `[...slug]`, and project templates have `{{name}}`.
fn has_placeholder(path: &str) -> bool {
    let is_variable = |name: &str| {
        name.len() > 1
            && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
    };
    path.split('/').any(|name| {
        ["...", "…"].contains(&name)
            || name.split('$').skip(1).any(|after| after.starts_with(['{', '(']))
            || name.starts_with("$env:")
            || name.strip_prefix('$').is_some_and(is_variable)
            || name.strip_prefix('%').and_then(|name| name.strip_suffix('%')).is_some_and(is_variable)
    })
}

fn is_separator(c: char) -> bool {
    c == '/' || c == '\\'
}

fn starts_with_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// Whether a backslash may be an escape, as in `my\_file.py`, instead of a separator.
fn has_escape(path: &str) -> bool {
    path.split('\\').skip(1).any(|after| {
        // A model that escapes one underscore also escapes the next, so the backslash in `pkg\__init__.py` is a
        // separator.
        after.starts_with(|c: char| (c.is_ascii_punctuation() && c != '/') || c == ' ')
            && !after.starts_with("__")
    })
}
