//! Queries to git about a folder on disk.

use std::cell::OnceCell;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::paths;

/// Whether a folder is the root of a git, Mercurial, Jujutsu or Sapling repository.
pub(crate) fn is_repository_root(folder: &Path) -> bool {
    [".git", ".hg", ".jj", ".sl"].iter().any(|store| folder.join(store).exists())
}

/// What git prints for these arguments in `folder`. `None` if git is absent, or fails.
pub(crate) fn output(folder: &Path, args: &[&str]) -> Option<Vec<u8>> {
    Running::start(folder, args).output()
}

/// A git command that has been started.
pub(crate) struct Running(io::Result<Child>);

impl Running {
    pub(crate) fn start(folder: &Path, args: &[&str]) -> Self {
        let mut git = Command::new("git");
        // The repository's `core.fsmonitor` setting can name any program, so it is turned off. Inside a git hook, the
        // `GIT_*` variables removed below are relative to another folder.
        git.args(["-c", "core.fsmonitor=false"]).args(args).current_dir(folder);
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        Self(git.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn())
    }

    /// Waits for what git prints. `None` if git is absent, or fails.
    pub(crate) fn output(self) -> Option<Vec<u8>> {
        let output = self.0.and_then(Child::wait_with_output).ok()?;
        output.status.success().then_some(output.stdout)
    }
}

/// Whether `path`, which is relative to `root`, is in the `HEAD` commit.
pub(super) fn is_committed(root: &Path, path: &str) -> bool {
    output(root, &["cat-file", "-e", &format!("HEAD:./{path}")]).is_some()
}

/// The files in a workspace that git runs as hooks. They are looked up when first needed.
pub(crate) struct Hooks<'a> {
    root: &'a Path,
    folder: OnceCell<Option<PathBuf>>,
    link_targets: OnceCell<Vec<PathBuf>>,
}

impl<'a> Hooks<'a> {
    pub(crate) fn new(root: &'a Path) -> Self {
        Self { root, folder: OnceCell::new(), link_targets: OnceCell::new() }
    }

    pub(crate) fn contains(&self, path: &str) -> bool {
        let file = self.root.join(path);
        if self.link_targets.get_or_init(|| self.find_link_targets()).contains(&file) {
            return true;
        }
        // Starting git takes longer than a whole check, so git is only asked about a path that looks like a hook.
        let (is_hook_name, folded) = (paths::is_hook_name(paths::file_name(path)), paths::fold(path));
        if !is_hook_name && !folded.contains("hook") {
            return false;
        }
        let Some(folder) = self.folder.get_or_init(|| self.find_folder()) else { return false };
        // In a dedicated folder such as `.githooks`, other files count too, because the hooks may call them.
        let is_only_for_hooks = folder.file_name().is_some_and(|it| it.to_string_lossy().contains("hook"));
        match is_only_for_hooks && !self.root.starts_with(folder) {
            true => file.starts_with(folder) && !folded.ends_with(".md"),
            false => is_hook_name && file.parent() == Some(folder),
        }
    }

    /// The folder that `core.hooksPath` names, which need not exist yet.
    fn find_folder(&self) -> Option<PathBuf> {
        let printed = output(self.root, &["rev-parse", "--path-format=absolute", "--git-path", "hooks"])?;
        let folder = PathBuf::from(String::from_utf8(printed).ok()?.trim_end_matches('\n'));
        Some(dunce::canonicalize(&folder).unwrap_or(folder))
    }

    /// The real paths of the hooks in `.git/hooks`. Projects often make a hook a link to a script among their own
    /// files.
    fn find_link_targets(&self) -> Vec<PathBuf> {
        let hooks = self.root.ancestors().find_map(|folder| fs::read_dir(folder.join(".git/hooks")).ok());
        let live = hooks
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| entry.file_name().to_str().is_some_and(paths::is_hook_name));
        live.filter_map(|entry| dunce::canonicalize(entry.path()).ok()).collect()
    }
}
