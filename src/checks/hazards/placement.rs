//! A path that was meant as an absolute path, such as `/home/me/app/a.py`, but would be resolved from the project's
//! root.

use crate::checks::Context;
use crate::diagnostic::{Diagnostic, Rule};
use crate::plan::PathRef;
use crate::source::text::quote;

/// Common first folders of absolute paths, each with the least number of components that such a path has.
const SYSTEM_FOLDERS: [(&[&str], usize); 8] = [
    (&["home", "Users"], 3),
    (&["root", "tmp"], 2),
    (&["workspace", "workspaces"], 2),
    (&["mnt", "Volumes", "media"], 3),
    (&["etc"], 2),
    (&["usr", "var", "opt"], 3),
    (&["private"], 4),
    (&["srv"], 3),
];

/// What a workspace says about the first folder of a path.
#[derive(Debug, Clone, Copy)]
pub(in crate::checks) enum Surroundings<'a> {
    /// The project's root has that folder.
    Exists,
    /// The path starts with the root's own path or name. The field is the path without that prefix.
    RepeatsRoot(&'a str),
    New,
}

impl<'a> Surroundings<'a> {
    /// `roots` are the absolute paths of the project's root, without their leading `/`.
    pub(in crate::checks) fn of(
        path: &'a str,
        roots: &[String],
        mut exists: impl FnMut(&str) -> bool,
    ) -> Self {
        let Some((first, rest)) = path.split_once('/') else { return Self::New };
        let below_root = roots.iter().find_map(|root| path.strip_prefix(root.as_str())?.strip_prefix('/'));
        let is_named_as_root = roots.iter().any(|root| root.rsplit('/').next() == Some(first));
        let is_suspect = below_root.is_some() || is_named_as_root || starts_with_system_folder(path);
        match below_root {
            _ if is_suspect && exists(first) => Self::Exists,
            Some(meant) => Self::RepeatsRoot(meant),
            // A new package often has its project's name. The name is a mistake only if the root already has the next
            // component.
            None if is_named_as_root && exists(rest.split('/').next().unwrap_or(rest)) => {
                Self::RepeatsRoot(rest)
            }
            None => Self::New,
        }
    }
}

fn starts_with_system_folder(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or(path);
    SYSTEM_FOLDERS
        .iter()
        .any(|(folders, parts)| folders.contains(&first) && path.split('/').count() >= *parts)
}

/// Reports a path that was meant as an absolute path. With `is_entered`, the path is a command's working folder and is
/// not written.
pub(super) fn absolute_path(
    cx: Context,
    path: PathRef,
    around: Surroundings,
    is_entered: bool,
) -> Option<Diagnostic> {
    let first = path.as_str().split('/').next()?;
    // A working folder has no file name at its end, so it needs one component less.
    let is_system_path =
        starts_with_system_folder(&[path.as_str(), if is_entered { "/" } else { "" }].concat());
    let meant = match around {
        Surroundings::RepeatsRoot(meant) => Some(meant),
        Surroundings::New if path.had_leading_slash && is_system_path => None,
        Surroundings::New | Surroundings::Exists => return None,
    };
    let verb = if is_entered { "looked for" } else { "created" };
    let message = format!(
        "this path starts outside the project, but every path is relative to the project's root, so the folder {} would be {verb} there",
        quote(first)
    );
    let help = match meant {
        Some(meant) => format!("write {}", quote(meant)),
        None => "write the path from the project's root, such as src/main.py".to_owned(),
    };
    Some(cx.fault(Rule::AbsolutePath, path.line, message).help(help))
}
