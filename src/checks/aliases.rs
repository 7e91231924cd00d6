//! Files that need protection although their own paths look ordinary: the targets of symbolic links, and the scripts
//! that an agent's hooks run.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::paths::{self, HOOK_SETTINGS, fold};
use crate::source::MAX_INPUT;
use crate::source::text::is_among;
use crate::workspace::disk::read_at_most;

/// Programs that run a script which is named later in the command, as in `uv run hook.py`.
const LAUNCHERS: &str = "bash bun deno node npx perl pwsh python python3 ruby run sh ts-node tsx uv zsh";

/// The symbolic links directly in a root, such as `.env -> config/prod`: each one's name, and its target's path.
pub(super) struct Links(Vec<(String, String)>);

impl Links {
    pub(super) fn in_root(root: &Path) -> Self {
        let entries = fs::read_dir(root).into_iter().flatten().flatten();
        let links = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()));
        let resolved = links.filter_map(|link| {
            let target = dunce::canonicalize(link.path()).ok()?;
            Some((link.file_name().into_string().ok()?, paths::with_slashes(target.strip_prefix(root).ok()?)))
        });
        Self(resolved.filter(|(_, target)| !target.is_empty()).collect())
    }

    /// The other paths that lead to the file at `path`.
    pub(super) fn aliases(&self, path: &str) -> Vec<String> {
        let alias = |(name, target): &(String, String)| match path == target {
            true => Some(name.clone()),
            false => Some(paths::join(name, paths::below(path, target)?)),
        };
        self.0.iter().filter_map(alias).collect()
    }
}

/// The [folded](fold) paths of the scripts that coding agents run as hooks in `root`.
pub(super) fn hook_scripts(root: &Path) -> Vec<String> {
    let read = |name| {
        let path = Some(root.join(name)).filter(|path| path.is_file())?;
        serde_json::from_slice::<Value>(&read_at_most(&path, MAX_INPUT).ok()?).ok()
    };
    let settings: Vec<Value> = HOOK_SETTINGS.into_iter().filter_map(read).collect();
    let (mut pending, mut scripts) = (Vec::from_iter(settings.iter().map(|it| &it["hooks"])), Vec::new());
    while let Some(value) = pending.pop() {
        scripts.extend(value["command"].as_str().and_then(script).map(|path| fold(&path)));
        pending.extend(value.as_array().into_iter().flatten());
        pending.extend(value.as_object().into_iter().flat_map(|object| object.values()));
    }
    scripts
}

/// The script that a command runs. Its arguments do not count, as `eslint src/a.js` only reads `src/a.js`.
fn script(command: &str) -> Option<String> {
    let command = command.replace(['"', '\''], "");
    let is_launcher = |word: &str| word.starts_with('-') || is_among(paths::file_name(word), LAUNCHERS);
    let word = command.split_whitespace().find(|word| !is_launcher(word))?;
    // A path may start with a variable for the project's folder, such as `$CLAUDE_PROJECT_DIR`.
    let path = if word.starts_with('$') { word.split_once('/')?.1 } else { word };
    path.contains(['.', '/']).then(|| paths::clean(path))
}
