//! The workspace as it would be after the actions so far.
//!
//! A file's bytes are read only when an action needs them, so a file of any size can be moved or deleted.

mod lookup;
mod net;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use super::content::Content;
use super::files::{Entry, FileInfo, Workspace};
use super::obstacle::{MAX_HELD, MAX_PATHS, MAX_WORK, Obstacle};
use crate::paths::{self, folders_above};
use crate::source::{self, MAX_INPUT};

/// A path with its links resolved and in the workspace's spelling, and what is at that path in the overlay.
#[derive(Debug, Clone)]
pub(crate) struct Located {
    pub(crate) path: String,
    pub(crate) entry: Option<Entry>,
}

/// A file of the workspace, as it was before the plan.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stored<'a> {
    pub(crate) path: &'a str,
    pub(crate) bytes: &'a [u8],
}

/// A path at which the plan has touched a file or a link.
#[derive(Debug)]
struct TouchedPath {
    /// What was at the path before the plan.
    original: Option<Entry>,
    /// The file that is at the path after the actions so far. `None` if it has been deleted or moved away.
    file: Option<File>,
    /// The file that was deleted here was executable. A file that is created in its place is executable too.
    was_executable: bool,
    /// The path in the workspace of the regular file that was deleted here.
    deleted_origin: Option<String>,
}

#[derive(Debug)]
struct File {
    /// The file's original path in the workspace. `None` if the plan has created the file.
    origin: Option<String>,
    /// Its target, if it is a symbolic link.
    link: Option<String>,
    /// `None` until an action needs its text.
    text: Option<Content>,
    is_executable: bool,
}

/// A folder that the plan has made or removed.
#[derive(Debug)]
struct Folder {
    existed: bool,
    exists: bool,
    /// The folder's original path in the workspace, if it was moved here.
    origin: Option<String>,
}

pub(crate) struct Overlay<'a> {
    pub(crate) workspace: &'a dyn Workspace,
    pub(crate) layer: Layer,
}

/// The overlay's own state: the simulated changes, the files that have been read, and the work done so far.
#[derive(Default)]
pub(crate) struct Layer {
    files: BTreeMap<String, TouchedPath>,
    folders: BTreeMap<String, Folder>,
    /// The bytes that have been read from the workspace, by path.
    originals: HashMap<String, Vec<u8>>,
    spellings: lookup::Spellings,
    held: u64,
    pub(crate) work: u64,
}

impl<'a> Overlay<'a> {
    pub(crate) fn new(workspace: &'a dyn Workspace) -> Self {
        Self { workspace, layer: Layer::default() }
    }

    /// Counts `searched` bytes against the time limit, and `held` newly loaded bytes against the memory limit.
    pub(crate) fn spend(&mut self, searched: usize, held: usize) -> Result<(), Obstacle> {
        self.layer.work = self.layer.work.saturating_add(searched as u64);
        self.layer.held = self.layer.held.saturating_add(held as u64);
        if self.layer.work > MAX_WORK || self.layer.held > MAX_HELD {
            Err(Obstacle::Exhausted)
        } else {
            Ok(())
        }
    }

    /// The original path of `file` in the workspace, before any move. `None` if the plan has created the file.
    pub(crate) fn origin<'s>(&'s self, file: &'s Located) -> Option<&'s str> {
        match self.layer.files.get(&file.path) {
            Some(touched) => touched.file.as_ref()?.origin.as_deref(),
            None => matches!(file.entry, Some(Entry::File(_))).then_some(&file.path),
        }
    }

    /// The text of a file, to edit.
    pub(crate) fn text(&mut self, file: &Located) -> Result<&mut Content, Obstacle> {
        let mut decoded = None;
        if self.file(file)?.text.is_none() {
            decoded = Some(match self.load(file)? {
                [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return Err(Obstacle::Utf16),
                bytes if bytes.contains(&0) => return Err(Obstacle::NotText("binary")),
                bytes => {
                    Content::new(str::from_utf8(bytes).or(Err(Obstacle::NotText("data that is not UTF-8")))?)
                }
            });
        }
        Ok(self.file(file)?.text.get_or_insert_with(|| decoded.unwrap_or_else(|| Content::new(""))))
    }

    /// The text of a file. If the file is not valid UTF-8, this is as much of it as can be decoded.
    pub(crate) fn lossy_text(&mut self, file: &Located) -> Option<Cow<'_, str>> {
        if self.text(file).is_ok() {
            return self.text(file).ok().map(|content| content.text.as_str().into());
        }
        let origin = self.file(file).ok()?.origin.clone()?;
        self.stored_text(&origin)
    }

    /// The decodable text of the file that a write to this path would overwrite. Deleting a file and creating it again
    /// also counts as overwriting it.
    pub(crate) fn replaced_text(&mut self, file: &Located) -> Option<Cow<'_, str>> {
        if file.entry.is_some() {
            return self.lossy_text(file);
        }
        let origin = self.layer.files.get(&file.path)?.deleted_origin.clone()?;
        self.stored_text(&origin)
    }

    fn stored_text(&mut self, origin: &str) -> Option<Cow<'_, str>> {
        let size = self.load_stored(origin).ok()?.len();
        self.spend(64 * size, 0).ok()?;
        let bytes = self.load_stored(origin).ok()?;
        let valid_parts = |_| bytes.utf8_chunks().map(|chunk| chunk.valid()).collect::<String>().into();
        Some(source::decode(bytes).map_or_else(valid_parts, |(text, _)| text))
    }

    /// The text at `path` after the actions so far, and the original file that it was edited from or has replaced.
    pub(crate) fn result(&self, path: &str) -> Option<(&str, Option<Stored<'_>>)> {
        Some((&self.layer.files.get(path)?.file.as_ref()?.text.as_ref()?.text, self.original(path)))
    }

    fn original(&self, path: &str) -> Option<Stored<'_>> {
        let touched = self.layer.files.get(path)?;
        let path = touched
            .file
            .as_ref()
            .and_then(|file| file.origin.as_ref())
            .or(touched.deleted_origin.as_ref())?;
        Some(Stored { path, bytes: self.layer.originals.get(path)? })
    }

    /// Writes a whole file. If it replaces a text file, it keeps that file's line endings and byte-order mark.
    pub(crate) fn write(&mut self, file: &Located, text: &str) -> Result<(), Obstacle> {
        self.spend(0, text.len())?;
        if file.entry.is_some() {
            self.load(file)?;
        }
        self.make_folders_above(&file.path)?;
        let mut content = Content::new(text);
        if let Some(old) = self.original(&file.path).and_then(|old| str::from_utf8(old.bytes).ok()) {
            content.copy_endings_and_bom(old);
        }
        let touched = self.touch(file)?;
        let fresh = File { origin: None, link: None, text: None, is_executable: touched.was_executable };
        touched.file.get_or_insert(fresh).text = Some(content);
        Ok(())
    }

    /// Gives a new file the text and the mode of another.
    pub(crate) fn copy(&mut self, from: &Located, to: &Located) -> Result<(), Obstacle> {
        let (text, is_executable) = (self.text(from)?.stored(), self.file(from)?.is_executable);
        self.write(to, &text)?;
        self.set_executable(to, is_executable)
    }

    pub(crate) fn append(&mut self, file: &Located, lines: &str) -> Result<(), Obstacle> {
        self.spend(0, lines.len())?;
        let content = self.text(file)?;
        if content.text.len() + lines.len() > MAX_INPUT {
            return Err(Obstacle::TooLarge);
        }
        content.append(lines);
        Ok(())
    }

    pub(crate) fn set_executable(&mut self, file: &Located, is_executable: bool) -> Result<(), Obstacle> {
        self.load(file)?;
        let has_modes = !cfg!(windows) || self.workspace.as_disk().is_none();
        self.file(file).map(|file| file.is_executable = is_executable && has_modes)
    }

    /// Deletes a file or a link, or a folder that has been emptied.
    pub(crate) fn delete(&mut self, located: &Located) -> Result<(), Obstacle> {
        if located.entry == Some(Entry::Folder) {
            return self.set_folder(&located.path, false).map(drop);
        }
        let touched = self.touch(located)?;
        let file = touched.file.take().filter(|file| file.link.is_none());
        touched.was_executable = file.as_ref().is_some_and(|file| file.is_executable);
        touched.deleted_origin = file.and_then(|file| file.origin).or(touched.deleted_origin.take());
        Ok(())
    }

    /// Moves files, links and folders to new paths. In `moves`, a folder comes before its contents.
    ///
    /// Every source is removed before any destination is added, because an old and a new path may differ only in letter
    /// case.
    pub(crate) fn rename(&mut self, moves: &[(Located, String)]) -> Result<(), Obstacle> {
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for (from, to) in moves {
            if from.entry == Some(Entry::Folder) {
                let folder = self.set_folder(&from.path, false)?;
                folders.push((folder.origin.take().or(folder.existed.then(|| from.path.clone())), to));
            } else {
                files.push((self.touch(from)?.file.take(), to));
            }
        }
        for (origin, to) in folders {
            self.make_folders_above(to)?;
            self.set_folder(to, true)?.origin = origin;
        }
        for (file, to) in files {
            self.make_folders_above(to)?;
            self.touch(&Located { path: to.clone(), entry: None })?.file = file;
        }
        Ok(())
    }

    fn make_folders_above(&mut self, path: &str) -> Result<(), Obstacle> {
        for folder in folders_above(path).rev() {
            if self.entry(folder)? == Some(Entry::Folder) {
                break;
            }
            self.set_folder(folder, true)?;
        }
        Ok(())
    }

    /// Makes a folder that is absent, or removes one that is there.
    fn set_folder(&mut self, path: &str, exists: bool) -> Result<&mut Folder, Obstacle> {
        self.count_path(path, self.layer.folders.contains_key(path))?;
        let folder = self.layer.folders.entry(path.to_owned());
        let folder = folder.or_insert(Folder { existed: !exists, exists, origin: None });
        folder.exists = exists;
        Ok(folder)
    }

    fn file(&mut self, located: &Located) -> Result<&mut File, Obstacle> {
        self.touch(located)?.file.as_mut().ok_or(Obstacle::NotText("absent"))
    }

    /// The overlay's record for a path. The first call creates the record from what the workspace has there.
    fn touch(&mut self, located: &Located) -> Result<&mut TouchedPath, Obstacle> {
        let (link, is_executable) = match &located.entry {
            Some(Entry::Folder) => return Err(Obstacle::NotText("a folder")),
            Some(Entry::Special) => return Err(Obstacle::NotText("a device, pipe or socket")),
            Some(Entry::Link(target)) => (Some(target.clone()), false),
            Some(Entry::File(FileInfo { executable, .. })) => (None, *executable),
            None => (None, false),
        };
        let path = &located.path;
        self.count_path(path, self.layer.files.contains_key(path))?;
        Ok(self.layer.files.entry(path.clone()).or_insert_with(|| TouchedPath {
            original: located.entry.clone(),
            file: located.entry.as_ref().map(|_| File {
                origin: Some(path.clone()),
                link,
                text: None,
                is_executable,
            }),
            was_executable: false,
            deleted_origin: None,
        }))
    }

    fn count_path(&mut self, path: &str, is_known: bool) -> Result<(), Obstacle> {
        if !is_known && self.layer.files.len() + self.layer.folders.len() >= MAX_PATHS {
            return Err(Obstacle::TooMany);
        }
        self.record_spelling(path);
        Ok(())
    }

    /// The original bytes of a file in the workspace. Empty for a file that the plan has created.
    fn load(&mut self, located: &Located) -> Result<&[u8], Obstacle> {
        let Some(origin) = self.file(located)?.origin.clone() else { return Ok(&[]) };
        self.load_stored(&origin)
    }

    fn load_stored(&mut self, origin: &str) -> Result<&[u8], Obstacle> {
        if !self.layer.originals.contains_key(origin) {
            let bytes = self.workspace.read(origin, MAX_INPUT + 1)?;
            self.spend(16 * bytes.len(), 0)?;
            if bytes.len() > MAX_INPUT {
                return Err(Obstacle::TooLarge);
            }
            self.spend(0, 2 * bytes.len())?;
            self.layer.originals.insert(origin.to_owned(), bytes);
        }
        Ok(&self.layer.originals[origin])
    }

    /// The files that exist after the actions so far. At most `limit` of them come from the workspace's listing.
    pub(crate) fn files(&self, limit: usize) -> Vec<String> {
        let untouched =
            self.workspace.files(limit).into_iter().filter(|path| !self.layer.files.contains_key(path));
        let touched = self
            .layer
            .files
            .iter()
            .filter(|(_, touched)| touched.file.is_some())
            .map(|(path, _)| path.clone());
        untouched.chain(touched).collect()
    }

    /// The path of each file with this name that the plan has touched.
    pub(crate) fn touched<'s>(&'s self, file_name: &'s str) -> impl Iterator<Item = &'s str> {
        self.layer.files.keys().map(String::as_str).filter(move |path| paths::file_name(path) == file_name)
    }

    /// The original and the current path of each file that has been moved.
    pub(crate) fn moves(&self) -> impl Iterator<Item = (&str, &str)> {
        self.layer.files.iter().filter_map(|(path, touched)| {
            let origin = touched.file.as_ref()?.origin.as_deref()?;
            (origin != path).then_some((origin, path.as_str()))
        })
    }
}
