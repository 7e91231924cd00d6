//! The workspace as it would be after the actions so far.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;

use super::change::Change;
use super::content::Content;
use super::files::{Entry, FileInfo, Workspace};
use crate::diagnostic::Rule;
use crate::plan::path::folders_above;
use crate::source::MAX_INPUT;
use crate::source::text::quote;

/// As many links in one path as Linux follows.
const MAX_LINKS: usize = 40;
/// The longest name that Linux file systems take.
const MAX_NAME: usize = 255;
const MAX_HELD: usize = 96 << 20;
/// Bounds time, in bytes searched or their equivalent.
const MAX_WORK: usize = 12 << 30;
const LOOKUP_WORK: usize = 16 << 10;

/// Why a path cannot be used.
#[derive(Debug, thiserror::Error)]
pub(super) enum Obstacle {
    #[error("leads out of the project through the symbolic link {}", quote(.0))]
    Escapes(String),
    #[error("leads into a loop of symbolic links")]
    Loops,
    #[error("lies below {}, which is not a folder", quote(.0))]
    BelowFile(String),
    #[error("has a name longer than {MAX_NAME} bytes")]
    LongName,
    #[error("is {0}, not a text file")]
    NotText(&'static str),
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("is, or would become, larger than the limit of {} MiB for one file", MAX_INPUT >> 20)]
    TooLarge,
    #[error("takes the plan past the limit on text held ({} MiB) or searched ({} GiB)", MAX_HELD >> 20, MAX_WORK >> 30)]
    Exhausted,
}

impl Obstacle {
    pub(super) fn advice(&self) -> (Rule, &'static str) {
        match self {
            Self::Escapes(_) | Self::Loops => {
                (Rule::UnsafePath, "use a path that stays in the project's own files")
            }
            Self::BelowFile(_) | Self::NotText(_) => {
                (Rule::NotATextFile, "name a text file in UTF-8, or use a command")
            }
            Self::LongName => (Rule::InvalidValue, "choose a shorter name"),
            Self::Unreadable(_) => (Rule::UnreadableFile, "check the path's name and permissions"),
            Self::TooLarge | Self::Exhausted => {
                (Rule::LimitExceeded, "split the plan, or change large files with a command")
            }
        }
    }
}

/// A path without links in it, and what is there now.
#[derive(Debug)]
pub(super) struct Located {
    pub(super) path: String,
    pub(super) entry: Option<Entry>,
}

/// A name that the plan has touched.
#[derive(Debug)]
struct Name {
    /// What the workspace has under it.
    original: Option<Entry>,
    /// Indices into `contents`. `after` is `None` once the name is deleted.
    before: Option<usize>,
    after: Option<usize>,
    is_executable: bool,
    /// The file in the workspace whose permissions it has.
    model: Option<String>,
}

pub(super) struct Overlay<'a> {
    workspace: &'a dyn Workspace,
    pub(super) layer: Layer,
}

/// What the overlay holds apart from its workspace.
#[derive(Default)]
pub(super) struct Layer {
    names: BTreeMap<String, Name>,
    new_folders: HashSet<String>,
    /// The bytes in the workspace, and what the plan has made of them.
    contents: Vec<(Vec<u8>, Option<Content>)>,
    identities: HashMap<u128, usize>,
    held: usize,
    pub(super) work: usize,
}

impl<'a> Overlay<'a> {
    pub(super) fn new(workspace: &'a dyn Workspace) -> Self {
        Self { workspace, layer: Layer::default() }
    }

    /// Follows the links in `path`, one part at a time, so that nothing outside the root is touched.
    pub(super) fn locate(&mut self, path: &str, follow_last: bool) -> Result<Located, Obstacle> {
        let mut pending: Vec<String> = path.rsplit('/').map(str::to_owned).collect();
        let (mut here, mut entry) = (String::new(), Some(Entry::Folder));
        let mut links: Vec<String> = Vec::new();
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
                _ => here.extend([if here.is_empty() { "" } else { "/" }, &part]),
            }
            // Nothing lies below a folder that is absent.
            if entry.is_none() && part != ".." {
                continue;
            }
            entry = self.entry(&here)?;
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

    fn entry(&mut self, path: &str) -> Result<Option<Entry>, Obstacle> {
        self.spend(LOOKUP_WORK, 0)?;
        Ok(match self.layer.names.get(path) {
            _ if self.layer.new_folders.contains(path) => Some(Entry::Folder),
            Some(name) => name.after.map(|_| Entry::File(FileInfo::default())),
            None => self.workspace.entry(path)?,
        })
    }

    /// Counts bytes searched and bytes newly held against the limits.
    pub(super) fn spend(&mut self, searched: usize, held: usize) -> Result<(), Obstacle> {
        (self.layer.work, self.layer.held) =
            (self.layer.work.saturating_add(searched), self.layer.held.saturating_add(held));
        if self.layer.work > MAX_WORK || self.layer.held > MAX_HELD {
            Err(Obstacle::Exhausted)
        } else {
            Ok(())
        }
    }

    /// The text of a file, to edit.
    pub(super) fn text(&mut self, file: &Located) -> Result<&mut Content, Obstacle> {
        let index = self.touch(file)?.after.ok_or(Obstacle::NotText("absent"))?;
        match &mut self.layer.contents[index] {
            (_, Some(content)) => Ok(content),
            (bytes, _) if bytes.contains(&0) => Err(Obstacle::NotText("binary")),
            (bytes, slot) => {
                let text = str::from_utf8(bytes).map_err(|_| Obstacle::NotText("data that is not UTF-8"))?;
                Ok(slot.insert(Content::new(text)))
            }
        }
    }

    /// What can be read of a file, even if it is not UTF-8.
    pub(super) fn readable(&mut self, file: &Located) -> Option<Cow<'_, str>> {
        let (index, is_text) = (self.touch(file).ok()?.after?, self.text(file).is_ok());
        let size = if is_text { 0 } else { self.layer.contents[index].0.len() };
        self.spend(64 * size, 0).ok()?;
        Some(match &self.layer.contents[index] {
            (_, Some(content)) => content.text.as_str().into(),
            (bytes, None) => bytes.utf8_chunks().map(|chunk| chunk.valid()).collect::<String>().into(),
        })
    }

    pub(super) fn write(&mut self, file: &Located, text: &str) -> Result<(), Obstacle> {
        self.occupy(file, text.len())?;
        let fresh = self.layer.contents.len();
        let index = *self.touch(file)?.after.get_or_insert(fresh);
        self.layer.contents.extend((index == fresh).then(Default::default));
        self.layer.contents[index].1 = Some(Content::new(text));
        Ok(())
    }

    /// The record of a name that is to hold a file of `size` new bytes, with its folders made.
    fn occupy(&mut self, file: &Located, size: usize) -> Result<&mut Name, Obstacle> {
        let folders = folders_above(&file.path);
        let new: Vec<_> =
            folders.rev().take_while(|folder| !self.layer.new_folders.contains(*folder)).collect();
        self.spend(0, size + new.iter().map(|folder| folder.len() + 32).sum::<usize>())?;
        self.touch(file)?;
        self.layer.new_folders.extend(new.into_iter().map(str::to_owned));
        self.touch(file)
    }

    pub(super) fn append(&mut self, file: &Located, lines: &str) -> Result<(), Obstacle> {
        self.spend(0, lines.len())?;
        let content = self.text(file)?;
        if content.text.len() + lines.len() > MAX_INPUT {
            return Err(Obstacle::TooLarge);
        }
        content.append(lines);
        Ok(())
    }

    pub(super) fn set_executable(&mut self, file: &Located, is_executable: bool) -> Result<(), Obstacle> {
        self.touch(file).map(|name| name.is_executable = is_executable)
    }

    pub(super) fn rename(&mut self, from: &Located, to: &Located) -> Result<(), Obstacle> {
        // In another folder, a link would lead somewhere else.
        if matches!(from.entry, Some(Entry::Link(_))) {
            return Err(Obstacle::NotText("a symbolic link"));
        }
        let old = self.touch(from)?;
        let moved = (old.after.take(), std::mem::take(&mut old.is_executable), old.model.take());
        self.occupy(to, 0).map(|new| (new.after, new.is_executable, new.model) = moved)
    }

    pub(super) fn delete(&mut self, file: &Located) -> Result<(), Obstacle> {
        self.touch(file).map(|name| (name.after, name.is_executable, name.model) = (None, false, None))
    }

    /// The record of a name, which is read from the workspace the first time.
    fn touch(&mut self, file: &Located) -> Result<&mut Name, Obstacle> {
        let before = match &file.entry {
            Some(Entry::Folder) => return Err(Obstacle::NotText("a folder")),
            Some(Entry::Special) => return Err(Obstacle::NotText("a device, pipe or socket")),
            _ if self.layer.names.contains_key(&file.path) => None,
            Some(Entry::File(info)) => Some(self.load(&file.path, info.identity)?),
            Some(Entry::Link(target)) => {
                let stored =
                    self.workspace.stored_link(&file.path).unwrap_or_else(|| target.clone().into_bytes());
                self.layer.contents.push((stored, None));
                Some(self.layer.contents.len() - 1)
            }
            None => None,
        };
        Ok(self.layer.names.entry(file.path.clone()).or_insert(Name {
            original: file.entry.clone(),
            before,
            after: before,
            is_executable: matches!(file.entry, Some(Entry::File(FileInfo { executable: true, .. }))),
            model: matches!(file.entry, Some(Entry::File(_))).then(|| file.path.clone()),
        }))
    }

    fn load(&mut self, path: &str, identity: Option<u128>) -> Result<usize, Obstacle> {
        if let Some(&known) = identity.and_then(|identity| self.layer.identities.get(&identity)) {
            return Ok(known);
        }
        let bytes = self.workspace.read(path, MAX_INPUT + 1)?;
        self.spend(16 * bytes.len(), 0)?;
        if bytes.len() > MAX_INPUT {
            return Err(Obstacle::TooLarge);
        }
        self.spend(0, 2 * bytes.len())?;
        self.layer.identities.extend(identity.map(|identity| (identity, self.layer.contents.len())));
        self.layer.contents.push((bytes, None));
        Ok(self.layer.contents.len() - 1)
    }

    /// The files that exist now, up to `limit` of the workspace's.
    pub(super) fn files(&self, limit: usize) -> Vec<String> {
        let untouched =
            self.workspace.files(limit).into_iter().filter(|path| !self.layer.names.contains_key(path));
        let touched =
            self.layer.names.iter().filter(|(_, name)| name.after.is_some()).map(|(path, _)| path.clone());
        untouched.chain(touched).collect()
    }

    /// The net change, by path.
    pub(super) fn changes(&self) -> Vec<Change> {
        let change = |(path, name): (&String, &Name)| {
            let before = name.before.map(|index| self.layer.contents[index].0.clone());
            let after = name.after.map(|index| match &self.layer.contents[index] {
                (_, Some(content)) => content.bytes(),
                (bytes, None) => bytes.clone(),
            });
            let mode = match name.original {
                Some(Entry::Link(_)) => Change::LINK,
                Some(Entry::File(FileInfo { executable: true, .. })) => Change::EXECUTABLE,
                _ => Change::REGULAR,
            };
            let (executable, model) = (name.is_executable && after.is_some(), name.model.clone());
            let change = Change { path: path.clone(), before, after, executable, mode, model };
            let is_retyped = change.after.is_some() && name.after != name.before && mode == Change::LINK;
            let has_new_mode = change.after.is_some() && executable != (mode == Change::EXECUTABLE);
            (change.before != change.after || is_retyped || has_new_mode).then_some(change)
        };
        self.layer.names.iter().filter_map(change).collect()
    }
}
