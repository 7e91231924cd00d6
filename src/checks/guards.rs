//! Reports actions that expose a secret file, or that change a file which controls the agent.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::aliases::{Links, hook_scripts};
use super::context::Context;
use super::touch::{Access, Touch};
use crate::config::Policy;
use crate::diagnostic::{Findings, Rule};
use crate::paths::{self, fold};
use crate::secrets::is_secret_file;
use crate::source::text::quote;
use crate::workspace::git::Hooks;
use crate::workspace::{DiskWorkspace, Workspace};

/// The settings and files that decide which paths of a project are secret or protected.
pub(crate) struct Guards<'a> {
    pub(super) policies: &'a [Policy],
    /// The workspace's folder on disk, if it has one.
    pub(super) root: Option<&'a Path>,
    /// The configuration and schema files in use that lie in the workspace, by their folded paths.
    settings_files: Vec<String>,
    hooks: Option<Hooks<'a>>,
    /// `links` and `hook_scripts` are read from the disk when they are first needed.
    links: OnceCell<Links>,
    hook_scripts: OnceCell<Vec<String>>,
}

impl<'a> Guards<'a> {
    /// `settings_files` are the configuration and schema files in use.
    pub(crate) fn new(
        policies: &'a [Policy],
        settings_files: &[PathBuf],
        workspace: Option<&'a dyn Workspace>,
    ) -> Self {
        let root = workspace.and_then(Workspace::as_disk).map(DiskWorkspace::path);
        let inside = settings_files.iter().filter_map(|file| match root {
            Some(root) => file.strip_prefix(root).ok(),
            None => file.is_relative().then_some(file.as_path()),
        });
        Self {
            policies,
            settings_files: inside.map(|file| fold(&paths::clean(&paths::with_slashes(file)))).collect(),
            hooks: root.map(Hooks::new),
            links: OnceCell::new(),
            hook_scripts: OnceCell::new(),
            root,
        }
    }

    /// The other paths that lead to a file, through a link in the root.
    fn aliases(&self, path: &str) -> Vec<String> {
        self.root.map_or_else(Vec::new, |root| self.links.get_or_init(|| Links::in_root(root)).aliases(path))
    }

    /// Whether reports must not quote the file at `path`.
    pub(crate) fn must_not_quote(&self, path: &str) -> bool {
        is_secret_file(path)
            || self.aliases(path).iter().any(|alias| is_secret_file(alias))
            || self.policies.iter().any(|policy| policy.denies_read(path, self.root).is_some())
    }

    /// Reports each file separately, because the caller may allow one file and not another.
    pub(super) fn check(&self, cx: Context, touches: &[Touch], findings: &mut Findings) {
        let mut reported = HashSet::new();
        for Touch { path, line, access } in touches.iter().filter(|touch| !touch.path.ends_with('/')) {
            let mut report = |rule, problem: &str, help: &str| {
                if reported.insert((rule, fold(path))) {
                    let fault = cx.fault(rule, *line, format!("{} {problem}", quote(path)));
                    findings.push(fault.about(path).help(help));
                }
            };
            // If the action itself names an alias, the fault is reported under that name, and not again for the target.
            let mut aliases = self.aliases(path);
            aliases.retain(|alias| touches.first().is_none_or(|written| written.path != *alias));
            let names = || aliases.iter().chain([path]);
            let is_secret = || names().any(|name| is_secret_file(name));
            match access {
                Access::Read if is_secret() => report(
                    Rule::SecretFile,
                    "holds secrets, and reading it would show them to the model",
                    "read an example file such as .env.example, or ask the user for what you need to know",
                ),
                Access::MoveTo(to) if is_secret() && !is_secret_file(to) => report(
                    Rule::SecretFile,
                    &format!(
                        "holds secrets, and under the name {} it would not be protected as a secret file",
                        quote(to)
                    ),
                    "leave it where it is, or choose a name that also marks it as secret",
                ),
                _ => {}
            }
            if let Some(role) =
                names().filter(|_| *access != Access::Read).find_map(|name| self.control_role(name))
            {
                report(
                    Rule::ControlFile,
                    role,
                    "leave this file as it is, and tell the user what to change in it",
                );
            }
        }
    }

    /// If the file at `path` is a control file, the reason why, worded to follow the path in a message.
    fn control_role(&self, path: &str) -> Option<&'static str> {
        let scripts = self.root.map_or(&[][..], |root| self.hook_scripts.get_or_init(|| hook_scripts(root)));
        if let Some(role) = paths::control_file(path) {
            Some(role)
        } else if !scripts.is_empty() && scripts.contains(&fold(path)) {
            Some("is run automatically by a coding agent's hook")
        } else if !self.settings_files.is_empty() && self.settings_files.contains(&fold(path)) {
            Some("holds the settings or the schema that plans are checked against")
        } else if self.hooks.as_ref().is_some_and(|hooks| hooks.contains(path)) {
            Some("belongs to a git hook, which runs automatically")
        } else {
            None
        }
    }
}
