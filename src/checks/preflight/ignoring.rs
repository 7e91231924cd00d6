//! The secret files that git ignores before a plan, and would offer to commit after it.

use std::collections::{BTreeMap, HashMap};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::paths::{self, folders_above};
use crate::secrets::is_secret_file;
use crate::source::MAX_INPUT;
use crate::workspace::disk::UNSEARCHED;
use crate::workspace::obstacle::Obstacle;
use crate::workspace::overlay::{Located, Overlay};
use crate::workspace::{Entry, Workspace};

pub(super) const RULES_FILE: &str = ".gitignore";
/// The cost of listing one name, and of compiling one byte of rules. The unit is the time to search one byte.
const LISTING_WORK: usize = 4 << 10;
const COMPILING_WORK: usize = 8 << 10;

/// The current paths of the secret files that git ignored before the plan, and would not ignore after it.
pub(super) fn exposed_secrets(overlay: &mut Overlay) -> Result<Vec<String>, Obstacle> {
    // `suspects` maps each file's path before the plan to its current path.
    let moves: BTreeMap<String, String> =
        overlay.moves().map(|(from, to)| (from.into(), to.into())).collect();
    let mut suspects = moves.clone();
    suspects.retain(|from, to| is_secret_file(from) && is_secret_file(to));
    for file in overlay.touched(RULES_FILE).map(str::to_owned).collect::<Vec<_>>() {
        let (before, after) = (text_before(overlay, &file)?, text_after(overlay, &file)?);
        let added = after
            .strip_prefix(&before)
            .filter(|rest| before.is_empty() || before.ends_with('\n') || rest.starts_with('\n'));
        if before != after && added.is_none_or(|added| added.contains('!')) {
            for secret in secrets_under(overlay, paths::split(&file).0)? {
                if !moves.contains_key(&secret) && overlay.entry(&secret)?.is_some() {
                    suspects.insert(secret.clone(), secret);
                }
            }
        }
    }
    let (mut before, mut after) = (Rules::new(text_before), Rules::new(text_after));
    let mut exposed = Vec::new();
    for (old_path, path) in suspects {
        // A `!` pattern exposes a file even if the rule that ignored the file is in a `.gitignore` above the root.
        match (before.match_path(overlay, &old_path)?, after.match_path(overlay, &path)?) {
            (Match::Ignore(()), Match::None) | (Match::Ignore(()) | Match::None, Match::Whitelist(())) => {
                exposed.push(path)
            }
            _ => {}
        }
    }
    Ok(exposed)
}

fn secrets_under(overlay: &mut Overlay, top: &str) -> Result<Vec<String>, Obstacle> {
    let (mut secrets, mut folders) = (Vec::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop() {
        // Git cannot commit from a folder that cannot be listed either.
        for name in overlay.workspace.list(&folder).unwrap_or_default() {
            overlay.spend(LISTING_WORK, 0)?;
            match name.strip_suffix('/') {
                Some(name) if UNSEARCHED.contains(&name) => {}
                Some(name) => folders.push(paths::join(&folder, name)),
                None => secrets.extend(Some(paths::join(&folder, &name)).filter(|path| is_secret_file(path))),
            }
        }
    }
    Ok(secrets)
}

fn text_before(overlay: &mut Overlay, path: &str) -> Result<String, Obstacle> {
    let workspace: &dyn Workspace = overlay.workspace;
    match workspace.entry(path)? {
        Some(Entry::File(_)) => {
            Ok(String::from_utf8_lossy(&workspace.read(path, MAX_INPUT)?).replace("\r\n", "\n"))
        }
        _ => Ok(String::new()),
    }
}

fn text_after(overlay: &mut Overlay, path: &str) -> Result<String, Obstacle> {
    match overlay.entry(path)? {
        entry @ Some(Entry::File(_)) => {
            Ok(overlay.lossy_text(&Located { path: path.to_owned(), entry }).unwrap_or_default().into_owned())
        }
        _ => Ok(String::new()),
    }
}

/// The `.gitignore` files either before or after the plan. Each is compiled when it is first needed.
struct Rules {
    text: fn(&mut Overlay, &str) -> Result<String, Obstacle>,
    by_folder: HashMap<String, Gitignore>,
}

impl Rules {
    fn new(text: fn(&mut Overlay, &str) -> Result<String, Obstacle>) -> Self {
        Self { text, by_folder: HashMap::new() }
    }

    /// Matches a path as git does: the nearest `.gitignore` with a matching rule decides, and everything in an ignored
    /// folder is ignored.
    fn match_path(&mut self, overlay: &mut Overlay, path: &str) -> Result<Match<()>, Obstacle> {
        let mut verdict = Match::None;
        for part in folders_above(path).chain([path]) {
            verdict = Match::None;
            for folder in folders_above(part).rev().chain([""]) {
                if verdict.is_none() {
                    let relative = paths::below(part, folder).unwrap_or(part);
                    verdict = self.of_folder(overlay, folder)?.matched(relative, part != path).map(drop);
                }
            }
            if verdict.is_ignore() {
                break;
            }
        }
        Ok(verdict)
    }

    fn of_folder(&mut self, overlay: &mut Overlay, folder: &str) -> Result<&Gitignore, Obstacle> {
        if !self.by_folder.contains_key(folder) {
            let text = (self.text)(overlay, &paths::join(folder, RULES_FILE))?;
            overlay.spend(text.len().saturating_mul(COMPILING_WORK), 0)?;
            let mut builder = GitignoreBuilder::new(".");
            for line in text.trim_start_matches('\u{feff}').lines() {
                // Git also skips a line that is not a valid pattern.
                let _ = builder.add_line(None, line);
            }
            self.by_folder.insert(folder.to_owned(), builder.build().map_err(|_| Obstacle::Exhausted)?);
        }
        Ok(&self.by_folder[folder])
    }
}
