//! Finds the project that an agent works in, and resolves the paths in its tool call.

use std::path::{Path, PathBuf};

use super::event::Event;
use crate::Action;
use crate::cli::location::without_dots;
use crate::cli::status::Failure;
use crate::config::search;
use crate::paths;
use crate::workspace::git;

/// The environment variables in which agents give the folder that they were started in.
const ROOT_VARIABLES: [&str; 3] = ["CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CURSOR_PROJECT_DIR"];

pub(super) struct Project {
    cwd: PathBuf,
    /// The project's folders. An editor may have several open.
    roots: Vec<PathBuf>,
    is_remote: bool,
}

impl Project {
    /// An agent's working directory changes when it runs `cd`, so the project's root may be above that directory, or in
    /// another place altogether.
    pub(super) fn of(event: &Event) -> Result<Self, Failure> {
        let cwd = without_dots(&event.cwd).map_err(Failure::reading(&event.cwd))?;
        if event.is_remote {
            return Ok(Self { roots: vec![cwd.clone()], cwd, is_remote: true });
        }
        let cwd = dunce::canonicalize(&cwd).unwrap_or(cwd);
        let hook_cwd = std::env::current_dir()
            .ok()
            .filter(|folder| folder.parent().is_some() && Some(folder) != dirs::home_dir().as_ref());
        let repository = cwd.ancestors().find(|folder| git::is_repository_root(folder)).map(Path::to_owned);
        let configured = search::files_from(&cwd).pop().and_then(|file| file.parent().map(Path::to_owned));
        let above = hook_cwd
            .into_iter()
            .chain(repository)
            .chain(configured)
            .chain([cwd.clone()])
            .filter(|it| cwd.starts_with(it));
        let named =
            ROOT_VARIABLES.iter().filter_map(std::env::var_os).map(PathBuf::from).chain(event.roots.clone());
        let mut roots: Vec<PathBuf> =
            above.chain(named).filter_map(|folder| dunce::canonicalize(folder).ok()).collect();
        roots.sort_by_key(|root| root.components().count());
        Ok(Self { cwd, roots, is_remote: false })
    }

    /// The root of the file system, such as `/`.
    pub(super) fn filesystem_root(&self) -> &Path {
        self.cwd.ancestors().last().unwrap_or(&self.cwd)
    }

    /// The root of the project that holds `file`.
    pub(super) fn root_of(&self, file: &Path) -> Option<&Path> {
        self.roots.iter().map(PathBuf::as_path).find(|root| file.starts_with(root))
    }

    /// Makes a path from the agent's call relative to `root`. A path outside `root` is returned as an absolute path.
    pub(super) fn path_from(&self, root: &Path, written: &str) -> String {
        let full = self.cwd.join(written);
        let full = without_dots(&full).unwrap_or(full);
        // A link that leads into the project from outside is resolved. A link inside the project keeps its name,
        // because the policy may refer to that name.
        let behind_link = |outer: &Path| {
            let real = dunce::canonicalize(outer).ok().filter(|real| self.root_of(real).is_some())?;
            Some(real.components().chain(full.strip_prefix(outer).ok()?.components()).collect::<PathBuf>())
        };
        let is_outside = !self.is_remote && self.root_of(&full).is_none();
        let real = full.ancestors().filter(|_| is_outside).filter_map(behind_link).last();
        let file = real.as_deref().unwrap_or(&full);
        paths::with_slashes(file.strip_prefix(root).unwrap_or(file))
    }

    /// The full path of each file that an action of [`Call::actions`](super::call::Call::actions) writes.
    pub(super) fn files(&self, action: &Action) -> Vec<PathBuf> {
        let destination = action.fields.get("to").and_then(crate::Value::as_str);
        action
            .target
            .as_deref()
            .into_iter()
            .chain(destination)
            .map(|path| self.filesystem_root().join(path))
            .collect()
    }
}
