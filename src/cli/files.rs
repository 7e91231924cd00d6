//! Reading an input, and replacing a file without ever leaving it half written.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use super::status::Failure;
use crate::source::MAX_INPUT;
use crate::workspace::disk::read_at_most;

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The name of an input in reports.
pub(super) fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".to_owned() } else { path.to_string_lossy().into_owned() }
}

/// Reads one byte past the limit at most, which is enough to tell that an input is too large.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    if !is_stdin(path) {
        return read_at_most(path, MAX_INPUT + 1).map_err(Failure::reading(path));
    }
    let mut bytes = Vec::new();
    let read = io::stdin().lock().take(MAX_INPUT as u64 + 1).read_to_end(&mut bytes);
    read.map(|_| bytes).map_err(Failure::reading(Path::new("standard input")))
}

/// Writes a new file beside the old one, then renames it. A symbolic link stays, and its target is replaced.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    survive_size_limit();
    let write = || {
        let target = fs::canonicalize(path)?;
        let metadata = fs::metadata(&target)?;
        if !metadata.is_file() || metadata.permissions().readonly() {
            return Err(io::Error::other(if metadata.is_file() {
                "it is read-only"
            } else {
                "it is not a regular file"
            }));
        }
        let mut new =
            tempfile::Builder::new().prefix(".plangate-").tempfile_in(target.parent().unwrap_or(&target))?;
        new.as_file_mut().write_all(bytes)?;
        keep_owner(new.as_file(), &metadata);
        new.as_file().set_permissions(metadata.permissions())?;
        new.as_file().sync_all()?;
        new.persist(&target).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| Failure::at(path, "write", format!("{error}; the file is unchanged")))
}

/// Past a file-size limit a write then fails, and we clean up, where the process would be killed.
fn survive_size_limit() {
    #[cfg(unix)]
    {
        static HANDLER: std::sync::Once = std::sync::Once::new();
        HANDLER.call_once(|| {
            _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())
        });
    }
}

#[cfg(unix)]
fn keep_owner(file: &File, original: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    // Only root may give a file away. For anyone else it becomes theirs, as with any editor that renames.
    let _ = fchown(file, Some(original.uid()), Some(original.gid()))
        .or_else(|_| fchown(file, None, Some(original.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}
