//! A workspace that is a folder on disk.

use std::collections::VecDeque;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::files::{Entry, FileInfo, Workspace};

/// Folders full of files that no plan means to name.
const UNSEARCHED: [&str; 6] = [".git", "node_modules", "target", ".venv", "venv", "__pycache__"];

/// A folder on disk. Only [`apply`](crate::Validator::apply) writes to it.
#[derive(Debug, Clone)]
pub struct DiskWorkspace {
    root: PathBuf,
    /// The root as it was named, which absolute links may use too.
    named: PathBuf,
}

impl DiskWorkspace {
    /// Opens the folder `root`.
    ///
    /// # Errors
    /// If `root` does not exist or is not a folder.
    pub fn open(root: impl AsRef<Path>) -> io::Result<Self> {
        let (named, root) = (std::path::absolute(&root)?, fs::canonicalize(&root)?);
        if root.is_dir() { Ok(Self { root, named }) } else { Err(ErrorKind::NotADirectory.into()) }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.root
    }

    fn link(&self, path: &Path) -> io::Result<Entry> {
        let target = fs::read_link(path)?;
        let text = |path: &Path| {
            let text = path.to_str().ok_or_else(|| io::Error::other("the link's target is not UTF-8"));
            text.map(|text| text.replace(std::path::MAIN_SEPARATOR, "/"))
        };
        Ok(Entry::Link(match target.strip_prefix(&self.root).or(target.strip_prefix(&self.named)) {
            Ok(inside) => format!("/{}", text(inside)?),
            Err(_) if target.has_root() => "/..".to_owned(),
            Err(_) => text(&target)?,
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
        fs::read_link(self.root.join(path)).ok().map(|target| target.into_os_string().into_encoded_bytes())
    }

    fn locations(&self) -> Vec<&Path> {
        vec![&self.root, &self.named]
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

pub(crate) fn read_at_most(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit as u64) as usize);
    file.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(unix)]
fn info(metadata: &Metadata) -> FileInfo {
    use std::os::unix::fs::MetadataExt;
    let identity = u128::from(metadata.dev()) << 64 | u128::from(metadata.ino());
    FileInfo { identity: Some(identity), executable: metadata.mode() & 0o100 != 0 }
}

#[cfg(not(unix))]
fn info(_: &Metadata) -> FileInfo {
    FileInfo::default()
}
