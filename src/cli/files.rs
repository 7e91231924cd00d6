//! Reading an input, and replacing a file without ever leaving it half written.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::status::Failure;
use crate::source::MAX_INPUT;
use crate::workspace::{self, disk::read_at_most};
use crate::{paths, secrets};

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The name of an input in reports.
pub(super) fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".to_owned() } else { path.to_string_lossy().into_owned() }
}

/// A file's absolute path. A link keeps its own name, as it is that name which makes it a plan.
///
/// The file's folder need not exist, as an editor may not have saved the file yet.
pub(super) fn behind_linked_folders(path: &Path) -> Option<PathBuf> {
    let resolve = |folder: &Path| {
        Some(dunce::canonicalize(folder.join(".")).ok()?.join(path.strip_prefix(folder).ok()?))
    };
    path.file_name().and_then(|_| path.ancestors().skip(1).find_map(resolve))
}

/// A file's absolute path behind every link. The file need not exist.
pub(super) fn real(file: &Path) -> PathBuf {
    dunce::canonicalize(file).ok().or_else(|| behind_linked_folders(file)).unwrap_or_else(|| file.to_owned())
}

/// A report quotes its input, so a file that holds secrets is no input, under its own name or behind a link.
fn refuse_secrets(path: &Path) -> Result<(), Failure> {
    let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
    match target
        .as_deref()
        .into_iter()
        .chain([path])
        .any(|it| secrets::is_secret_file(&paths::with_slashes(it)))
    {
        true => {
            Err(Failure::at(path, "read", "by its name the file holds secrets, which a report would quote"))
        }
        false => Ok(()),
    }
}

pub(super) fn open(path: &Path) -> Result<File, Failure> {
    refuse_secrets(path)?;
    File::open(path).map_err(Failure::reading(path))
}

/// Reads one byte past the limit at most, which is enough to tell that an input is too large.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    if !is_stdin(path) {
        refuse_secrets(path)?;
        return read_at_most(path, MAX_INPUT + 1).map_err(Failure::reading(path));
    }
    let mut bytes = Vec::new();
    let read = io::stdin().lock().take(MAX_INPUT as u64 + 1).read_to_end(&mut bytes);
    read.map(|_| bytes).map_err(Failure::reading(Path::new("standard input")))
}

/// Writes a file that must not exist yet, with the folders above it.
pub(super) fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    survive_size_limit();
    path.parent().map(std::fs::create_dir_all).transpose()?;
    File::create_new(path)?.write_all(bytes).inspect_err(|_| _ = std::fs::remove_file(path))
}

/// Gives a file the bytes `after`, unless it no longer has `before`.
pub(super) fn replace(path: &Path, before: &[u8], after: &[u8]) -> Result<(), Failure> {
    survive_size_limit();
    workspace::write::replace(path, before, after)
        .map_err(|error| Failure::at(path, "write", format!("{error}; the file is unchanged")))
}

/// Past a file-size limit a write then fails, and we clean up, where the process would be killed.
pub(super) fn survive_size_limit() {
    #[cfg(unix)]
    {
        static HANDLER: std::sync::Once = std::sync::Once::new();
        HANDLER.call_once(|| {
            _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())
        });
    }
}
