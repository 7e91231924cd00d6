//! A path that counts from the top of a machine, and not from the project's root.

use crate::checks::Context;
use crate::diagnostic::{Diagnostic, Rule};
use crate::plan::PathRef;
use crate::source::text::quote;

/// How the paths of a machine start, and the parts that such a path has at least.
const MACHINE_FOLDERS: [(&[&str], usize); 8] = [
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
    /// The root holds that folder.
    Exists,
    /// The path starts with the root's own path or name, and would be this one without that.
    RepeatsRoot(&'a str),
    New,
}

impl<'a> Surroundings<'a> {
    /// `roots` are the root's own paths on the machine, without their leading `/`.
    pub(in crate::checks) fn of(
        path: &'a str,
        roots: &[String],
        mut exists: impl FnMut(&str) -> bool,
    ) -> Self {
        let Some((first, rest)) = path.split_once('/') else { return Self::New };
        let below_root = roots.iter().find_map(|root| path.strip_prefix(root.as_str())?.strip_prefix('/'));
        let is_named_as_root = roots.iter().any(|root| root.rsplit('/').next() == Some(first));
        let is_suspect = below_root.is_some() || is_named_as_root || starts_as_on_a_machine(path);
        match below_root {
            _ if is_suspect && exists(first) => Self::Exists,
            Some(meant) => Self::RepeatsRoot(meant),
            // A new package often has its project's name, so that alone is no slip.
            None if is_named_as_root && exists(rest.split('/').next().unwrap_or(rest)) => {
                Self::RepeatsRoot(rest)
            }
            None => Self::New,
        }
    }
}

fn starts_as_on_a_machine(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or(path);
    MACHINE_FOLDERS
        .iter()
        .any(|(folders, parts)| folders.contains(&first) && path.split('/').count() >= *parts)
}

/// The hazard of a path that is written, or of the folder in which a command runs.
pub(super) fn absolute_path(
    cx: Context,
    path: PathRef,
    around: Surroundings,
    is_entered: bool,
) -> Option<Diagnostic> {
    let first = path.as_str().split('/').next()?;
    // A folder is followed by the names of the files in it.
    let is_on_a_machine =
        starts_as_on_a_machine(&[path.as_str(), if is_entered { "/" } else { "" }].concat());
    let meant = match around {
        Surroundings::RepeatsRoot(meant) => Some(meant),
        Surroundings::New if path.had_leading_slash && is_on_a_machine => None,
        Surroundings::New | Surroundings::Exists => return None,
    };
    let harm = if is_entered { "sought" } else { "made" };
    let message = format!(
        "this path starts outside the project, but every path counts from the project's root, so the folder {} would be {harm} there",
        quote(first)
    );
    let help = match meant {
        Some(meant) => format!("write {}", quote(meant)),
        None => "write the path from the project's root, such as src/main.py".to_owned(),
    };
    Some(cx.fault(Rule::AbsolutePath, path.line, message).help(help))
}
