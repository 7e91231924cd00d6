//! Resolving a path in the overlay. This follows links, and ignores letter case if the workspace does.

use std::collections::{BTreeSet, HashMap};
use std::io;

use super::{Located, Overlay};
use crate::paths::{self, fold, folders_above, windows};
use crate::workspace::files::{Entry, FileInfo};
use crate::workspace::obstacle::{MAX_NAME, MAX_PATHS, Obstacle};

/// The most links to follow in one path. Linux has the same limit.
const MAX_LINKS: usize = 40;
/// The cost of one lookup in the workspace. It takes about as long as searching this many bytes.
const LOOKUP_WORK: usize = 16 << 10;

/// How paths are spelled in a workspace that ignores letter case.
#[derive(Default)]
pub(super) struct Spellings {
    /// `None` until the workspace has been asked.
    ignores_case: Option<bool>,
    /// Maps a case-folded path to the spelling with which the plan last touched it.
    touched: HashMap<String, String>,
    /// For each workspace folder that has been listed, maps each case-folded name to its real spelling.
    listed: HashMap<String, HashMap<String, String>>,
}

impl Overlay<'_> {
    /// Follows the links in `path`, one part at a time, so that nothing outside the root is touched.
    pub(crate) fn locate(&mut self, path: &str, follow_last: bool) -> Result<Located, Obstacle> {
        let mut pending: Vec<String> =
            path.rsplit('/').filter(|part| !part.is_empty()).map(str::to_owned).collect();
        let (mut here, mut entry) = (String::new(), Some(Entry::Folder));
        let mut links: Vec<String> = Vec::new();
        let is_on_windows = cfg!(windows) && self.workspace.as_disk().is_some();
        while let Some(part) = pending.pop() {
            let parent = here.rfind('/').unwrap_or_default();
            match (part.as_str(), &entry) {
                ("" | ".", _) => continue,
                (_, Some(Entry::File(_) | Entry::Special)) => return Err(Obstacle::BelowFile(here)),
                _ if part.len() > MAX_NAME => return Err(Obstacle::LongName),
                ("..", _) if here.is_empty() => {
                    return Err(Obstacle::Escapes(links.pop().unwrap_or_default()));
                }
                ("..", _) => here.truncate(parent),
                (name, _) => match windows::invalid_name_reason(name).filter(|_| is_on_windows) {
                    Some(objection) => return Err(Obstacle::NotOnWindows(objection)),
                    None => here.extend([if here.is_empty() { "" } else { "/" }, name]),
                },
            }
            // A path inside a missing folder cannot exist, so it needs no lookup.
            if entry.is_none() && part != ".." {
                continue;
            }
            Located { path: here, entry } = self.look_up(here)?;
            if let Some(Entry::Link(target)) =
                entry.take_if(|entry| matches!(entry, Entry::Link(_)) && (follow_last || !pending.is_empty()))
            {
                links.push(here.clone());
                if links.len() > MAX_LINKS {
                    return Err(Obstacle::Loops);
                }
                here.truncate(if target.starts_with('/') { 0 } else { here.rfind('/').unwrap_or_default() });
                pending.extend(target.rsplit('/').map(str::to_owned));
                entry = Some(Entry::Folder);
            }
        }
        Ok(Located { path: here, entry })
    }

    /// Looks up a path whose parent folders are already resolved. Returns the path in its real spelling.
    fn look_up(&mut self, path: String) -> Result<Located, Obstacle> {
        if path.is_empty() || !self.ignores_case() {
            return Ok(Located { entry: self.entry(&path)?, path });
        }
        if let Some(known) = self.layer.spellings.touched.get(&fold(&path)).cloned() {
            let entry = self.entry(&known)?;
            return Ok(Located { path: if entry.is_some() { known } else { path }, entry });
        }
        let entry = self.entry(&path)?;
        Ok(Located { path: if entry.is_some() { self.stored_spelling(path)? } else { path }, entry })
    }

    fn stored_spelling(&mut self, path: String) -> Result<String, Obstacle> {
        let (folder, name) = paths::split(&path);
        if !self.layer.spellings.listed.contains_key(folder) {
            let names = self.workspace.list(folder)?;
            self.spend(names.len() * LOOKUP_WORK / 16, 0)?;
            let names = names.iter().map(|name| name.trim_end_matches('/'));
            // Each exact name is a key too, because one folder can be case-sensitive even though the root is not.
            let mut by_folded_name: HashMap<_, _> =
                names.clone().map(|name| (fold(name), name.to_owned())).collect();
            by_folded_name.extend(names.map(|name| (name.to_owned(), name.to_owned())));
            self.layer.spellings.listed.insert(folder.to_owned(), by_folded_name);
        }
        let names = &self.layer.spellings.listed[folder];
        match names.get(name).or_else(|| names.get(&fold(name))) {
            Some(stored) => Ok(paths::join(folder, stored)),
            None => Err(Obstacle::Alias(path)),
        }
    }

    fn ignores_case(&mut self) -> bool {
        *self.layer.spellings.ignores_case.get_or_insert_with(|| self.workspace.ignores_case())
    }

    pub(super) fn record_spelling(&mut self, path: &str) {
        if self.ignores_case() {
            self.layer.spellings.touched.insert(fold(path), path.to_owned());
        }
    }

    /// What is at `path`. None of its parent folders may be a link.
    pub(crate) fn entry(&mut self, path: &str) -> Result<Option<Entry>, Obstacle> {
        self.spend(LOOKUP_WORK, 0)?;
        let (name, folder) = (self.layer.files.get(path), self.layer.folders.get(path));
        Ok(match name.and_then(|name| name.file.as_ref()) {
            Some(file) => Some(file.link.clone().map_or(Entry::File(FileInfo::default()), Entry::Link)),
            None if folder.is_some_and(|folder| folder.exists) => Some(Entry::Folder),
            None if name.is_some() || folder.is_some() || self.is_shadowed(path) => None,
            None => self.workspace.entry(path)?,
        })
    }

    /// Whether the plan's changes hide what the workspace has at `path`. A lookup in the workspace would then go
    /// through a link that the plan has deleted, or find a deleted file under another letter case.
    fn is_shadowed(&self, path: &str) -> bool {
        let spellings = &self.layer.spellings.touched;
        folders_above(path).any(|folder| self.layer.files.contains_key(folder))
            || (!spellings.is_empty() && spellings.contains_key(&fold(path)))
    }

    /// Lists a folder recursively, with each folder before its contents. Links are not followed.
    pub(crate) fn tree(&mut self, top: &Located) -> Result<Vec<Located>, Obstacle> {
        let (mut tree, mut next) = (vec![top.clone()], 0);
        while let Some(Located { path: folder, entry }) = tree.get(next).cloned() {
            next += 1;
            if entry != Some(Entry::Folder) {
                continue;
            }
            for path in self.paths_in(&folder)? {
                let is_touched =
                    self.layer.files.contains_key(&path) || self.layer.folders.contains_key(&path);
                match self.entry(&path)? {
                    None if is_touched || self.is_shadowed(&path) => {}
                    None => return Err(io::Error::other("it holds a name that is not UTF-8").into()),
                    Some(Entry::Special) => return Err(Obstacle::HoldsSpecial(path)),
                    _ if tree.len() > MAX_PATHS => return Err(Obstacle::TooMany),
                    entry => tree.push(Located { path, entry }),
                }
            }
        }
        Ok(tree)
    }

    /// Removes the empty parent folders of `path`, innermost first.
    pub(crate) fn prune(&mut self, path: &str) -> Result<(), Obstacle> {
        for folder in folders_above(path).rev() {
            let folder = self.locate(folder, false)?;
            if folder.entry != Some(Entry::Folder) || !self.is_empty(&folder.path)? {
                break;
            }
            self.delete(&folder)?;
        }
        Ok(())
    }

    fn is_empty(&mut self, folder: &str) -> Result<bool, Obstacle> {
        let paths = self.paths_in(folder)?;
        self.spend(paths.len() * LOOKUP_WORK / 8, 0)?;
        let is_gone = |path: &String| {
            let (name, folder) = (self.layer.files.get(path), self.layer.folders.get(path));
            (name.is_some() || folder.is_some())
                && name.is_none_or(|name| name.file.is_none())
                && folder.is_none_or(|folder| !folder.exists)
        };
        Ok(paths.iter().all(is_gone))
    }

    /// The paths directly in `folder`: those in the workspace, and those that the plan has touched.
    fn paths_in(&self, folder: &str) -> Result<BTreeSet<String>, Obstacle> {
        let is_in_workspace = self.layer.folders.get(folder).is_none_or(|folder| folder.existed);
        let stored = if is_in_workspace { self.workspace.list(folder)? } else { Vec::new() };
        let stored = stored.iter().map(|name| paths::join(folder, name.trim_end_matches('/')));
        // `0` is the character after `/`, so this range covers every path inside the folder.
        let range = format!("{folder}/")..format!("{folder}0");
        let files = self.layer.files.range(range.clone()).map(|(path, _)| path);
        let touched = files.chain(self.layer.folders.range(range).map(|(path, _)| path));
        Ok(stored.chain(touched.filter(|path| paths::split(path).0 == folder).cloned()).collect())
    }
}
