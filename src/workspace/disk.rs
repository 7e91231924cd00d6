//! A workspace that is a folder on disk.

use std::collections::VecDeque;
use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};

use super::files::{Entry, FileInfo, Workspace};

/// Folders that are skipped when searching for files. They hold many files, and plans rarely refer to them.
pub(crate) const UNSEARCHED: [&str; 6] = [".git", "node_modules", "target", ".venv", "venv", "__pycache__"];

/// A folder on disk. Only [`apply`](crate::Validator::apply) and [`undo`](Self::undo) write to it.
#[derive(Debug, Clone)]
pub struct DiskWorkspace {
    root: PathBuf,
    /// The root as the caller gave it, with links not resolved. The target of an absolute link may start with either
    /// form of the root.
    given_root: PathBuf,
    /// Where undo records are kept, if not in the user's state folder.
    pub(super) state_folder: Option<PathBuf>,
    /// Whether the root ignores letter case, once that has been found out. Clones share it.
    ignores_case: Arc<OnceLock<bool>>,
}

impl DiskWorkspace {
    /// Opens the folder `root`.
    ///
    /// # Errors
    /// If `root` does not exist or is not a folder.
    pub fn open(root: impl AsRef<Path>) -> io::Result<Self> {
        let (given_root, root) = (std::path::absolute(&root)?, dunce::canonicalize(&root)?);
        if root.is_dir() {
            Ok(Self { root, given_root, state_folder: None, ignores_case: Arc::default() })
        } else {
            Err(ErrorKind::NotADirectory.into())
        }
    }

    /// Stores the undo records under `folder` instead of the user's state folder. `folder` must be outside the root.
    #[must_use]
    pub fn with_state_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { state_folder: Some(folder.into()), ..self }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.root
    }

    fn link(&self, path: &Path) -> io::Result<Entry> {
        let target = fs::read_link(path)?;
        let target = dunce::simplified(&target);
        let text = |path: &Path| {
            let text = path.to_str().ok_or_else(|| io::Error::other("the link's target is not UTF-8"));
            text.map(|text| text.replace(std::path::MAIN_SEPARATOR, "/"))
        };
        Ok(Entry::Link(match target.strip_prefix(&self.root).or(target.strip_prefix(&self.given_root)) {
            Ok(inside) => format!("/{}", text(inside)?),
            Err(_) if target.has_root() => "/..".to_owned(),
            Err(_) => text(target)?,
        }))
    }
}

impl Workspace for DiskWorkspace {
    fn entry(&self, path: &str) -> io::Result<Option<Entry>> {
        let path = self.root.join(path);
        match fs::symlink_metadata(&path) {
            Ok(metadata) if metadata.is_symlink() => self.link(&path).map(Some),
            Ok(metadata) if metadata.is_dir() => Ok(Some(Entry::Folder)),
            Ok(metadata) if metadata.is_file() => Ok(Some(Entry::File(info(&metadata)))),
            Ok(_) => Ok(Some(Entry::Special)),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        read_at_most(&self.root.join(path), limit)
    }

    fn stored_link(&self, path: &str) -> Option<Vec<u8>> {
        link_target(&self.root.join(path)).ok()
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let name = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            let mark = if entry.file_type()?.is_dir() { "/" } else { "" };
            Ok(format!("{}{mark}", entry.file_name().to_string_lossy()))
        };
        fs::read_dir(self.root.join(folder))?.map(name).collect()
    }

    fn sha256(&self, path: &str) -> io::Result<String> {
        hash_file(&self.root.join(path))
    }

    /// No system call reports this, so take a name in the root and test whether it is also found in another letter
    /// case.
    fn ignores_case(&self) -> bool {
        if let Some(&known) = self.ignores_case.get() {
            return known;
        }
        let names =
            || fs::read_dir(&self.root).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let respelled = names().find_map(|name| {
            let others = [name.to_ascii_uppercase(), name.to_ascii_lowercase()];
            others.into_iter().find(|other| *other != name)
        });
        match respelled {
            Some(other) => *self.ignores_case.get_or_init(|| {
                self.root.join(&other).symlink_metadata().is_ok() && names().all(|name| name != other)
            }),
            None => cfg!(any(windows, target_os = "macos")),
        }
    }

    fn as_disk(&self) -> Option<&DiskWorkspace> {
        Some(self)
    }

    fn locations(&self) -> Vec<&Path> {
        vec![&self.root, &self.given_root]
    }

    fn files(&self, limit: usize) -> Vec<String> {
        let (mut files, mut folders, mut seen) = (Vec::new(), VecDeque::from([String::new()]), 0);
        while let Some(folder) = folders.pop_front().filter(|_| seen < limit) {
            // A folder that cannot be listed only means fewer suggestions.
            for entry in
                fs::read_dir(self.root.join(&folder)).into_iter().flatten().flatten().take(limit - seen)
            {
                seen += 1;
                let Ok(name) = entry.file_name().into_string() else { continue };
                match entry.file_type() {
                    Ok(kind) if kind.is_dir() && UNSEARCHED.contains(&name.as_str()) => {}
                    Ok(kind) if kind.is_dir() => folders.push_back(format!("{folder}{name}/")),
                    _ => files.push(format!("{folder}{name}")),
                }
            }
        }
        files
    }
}

/// A file's absolute path, with the links among its parent folders resolved. If the file itself is a link, it keeps its
/// name, because the name decides whether it is a plan.
///
/// The file's folder need not exist, as an editor may not have saved the file yet.
pub(crate) fn resolve_parent_links(path: &Path) -> Option<PathBuf> {
    let resolve = |folder: &Path| {
        Some(dunce::canonicalize(folder.join(".")).ok()?.join(path.strip_prefix(folder).ok()?))
    };
    path.file_name().and_then(|_| path.ancestors().skip(1).find_map(resolve))
}

pub(super) fn link_target(path: &Path) -> io::Result<Vec<u8>> {
    Ok(fs::read_link(path)?.into_os_string().into_encoded_bytes())
}

pub(crate) fn read_at_most(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit as u64) as usize);
    file.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The SHA-256 hash of a file of any size, in hexadecimal.
pub(super) fn hash_file(path: &Path) -> io::Result<String> {
    let (mut file, mut hash) = (BufReader::with_capacity(64 << 10, File::open(path)?), Sha256::new());
    while let chunk @ [_, ..] = file.fill_buf()? {
        let length = chunk.len();
        hash.update(chunk);
        file.consume(length);
    }
    Ok(hex::encode(hash.finalize()))
}

fn info(metadata: &Metadata) -> FileInfo {
    #[cfg(unix)]
    let executable = std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0;
    #[cfg(not(unix))]
    let executable = false;
    FileInfo { size: Some(metadata.len()), executable }
}
