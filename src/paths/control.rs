//! The files that control what an agent may do, or that run automatically.

use super::{fold, windows};

pub(crate) const CONFIG_FILE: &str = "plangate.toml";

/// The settings in which coding agents keep a project's hooks.
pub(crate) const HOOK_SETTINGS: [&str; 6] = [
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".codex/hooks.json",
    ".cursor/hooks.json",
    ".gemini/settings.json",
    ".windsurf/hooks.json",
];
/// The other files for coding agents' settings, hooks and tool servers. Both lists match in any folder. A final `/`
/// matches everything inside that folder.
const AGENT_FILES: &[&str] = &[
    ".aider.conf.yml",
    ".amazonq/mcp.json",
    ".claude.json",
    ".claude/hooks/",
    ".clinerules/hooks/",
    ".codex/config.toml",
    ".codex/hooks/",
    ".codex/rules/",
    ".continue/config.json",
    ".continue/config.yaml",
    ".continue/mcpservers/",
    ".cursor/cli.json",
    ".cursor/environment.json",
    ".cursor/hooks/",
    ".cursor/mcp.json",
    ".gemini/hooks/",
    ".gemini/policies/",
    ".github/hooks/",
    ".kiro/hooks/",
    ".kiro/settings/",
    ".mcp.json",
    ".opencode/plugin/",
    ".opencode/plugins/",
    ".qwen/settings.json",
    ".roo/mcp.json",
    ".vscode/mcp.json",
    "opencode.json",
    "opencode.jsonc",
];

const HOOK_NAMES: &str = "applypatch-msg commit-msg fsmonitor-watchman post-applypatch post-checkout post-commit \
    post-index-change post-merge post-receive post-rewrite post-update pre-applypatch pre-auto-gc pre-commit \
    pre-merge-commit pre-push pre-rebase pre-receive prepare-commit-msg proc-receive push-to-checkout \
    reference-transaction sendemail-validate update";

/// Whether git would run a file with this name in its hooks folder.
pub(crate) fn is_hook_name(name: &str) -> bool {
    HOOK_NAMES.split(' ').any(|hook| hook.eq_ignore_ascii_case(name))
}

/// If the path alone shows that this is a control file, the reason why, worded to follow the path in a message.
pub(crate) fn control_file(path: &str) -> Option<&'static str> {
    let path: String =
        fold(path).split('/').flat_map(|name| ["/", windows::without_ignored_suffix(name)]).collect();
    // Every entry starts with a dot or is a single name, so the other tails of the path need no comparison.
    let tails = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
    let mut tails = tails.filter(|tail| tail.starts_with('.') || !tail.contains('/'));
    let is_listed = |tail: &str| {
        AGENT_FILES
            .iter()
            .chain(&HOOK_SETTINGS)
            .any(|&known| tail == known || (known.ends_with('/') && tail.starts_with(known)))
    };
    let (folder, name) = super::split(&path);
    if name == CONFIG_FILE {
        Some("holds the policy that plans must follow")
    } else if tails.any(is_listed) {
        Some("sets what a coding agent may do, or what it runs")
    } else if name == ".gitconfig" {
        Some("may name programs that git runs automatically")
    } else if (folder.ends_with("/.husky") && is_hook_name(name)) || folder.ends_with("/.husky/_") {
        // Husky turns these on as soon as the project's packages are installed.
        Some("is a git hook, which runs automatically")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An entry that neither starts with a dot nor is a single name would never be compared.
    #[test]
    fn every_listed_file_is_found_and_no_look_alike() {
        for entry in AGENT_FILES.iter().chain(&HOOK_SETTINGS) {
            let path = if entry.ends_with('/') { format!("{entry}a") } else { (*entry).to_owned() };
            assert!(
                control_file(&path).is_some() && control_file(&format!("web/{path}")).is_some(),
                "{path}"
            );
            assert_eq!(control_file(&format!("my{path}")), None, "{path}");
        }
    }
}
