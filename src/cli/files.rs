//! Reading an input, and replacing a file without ever leaving it half written.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::status::Failure;
use crate::source::MAX_INPUT;
pub(super) use crate::workspace::disk::resolve_parent_links;
use crate::workspace::{self, disk::read_at_most};
use crate::{paths, secrets};

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The name of an input in reports.
pub(super) fn display_name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".to_owned() } else { path.to_string_lossy().into_owned() }
}

/// A file's absolute path, with every link resolved. The file need not exist.
pub(super) fn resolve_links(file: &Path) -> PathBuf {
    dunce::canonicalize(file).ok().or_else(|| resolve_parent_links(file)).unwrap_or_else(|| file.to_owned())
}

/// Rejects a secret file, or a link to one, as an input, because the report would quote the secrets.
fn refuse_secrets(path: &Path) -> Result<(), Failure> {
    let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
    let is_secret = |path: &Path| secrets::is_secret_file(&paths::with_slashes(path));
    if target.as_deref().is_some_and(is_secret) || is_secret(path) {
        let why = "its name suggests that it holds secrets, which a report would quote";
        return Err(Failure::at(path, "read", why));
    }
    Ok(())
}

pub(super) fn open(path: &Path) -> Result<File, Failure> {
    refuse_secrets(path)?;
    File::open(path).map_err(Failure::reading(path))
}

/// Reads a file or standard input. At most one byte past the size limit is read, which is enough to tell that the input
/// is too large.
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
    catch_file_size_signal();
    path.parent().map(std::fs::create_dir_all).transpose()?;
    File::create_new(path)?.write_all(bytes).inspect_err(|_| _ = std::fs::remove_file(path))
}

/// Replaces a file's content with `after`. Fails if the current content differs from `before`.
pub(super) fn replace(path: &Path, before: &[u8], after: &[u8]) -> Result<(), Failure> {
    catch_file_size_signal();
    workspace::write::replace(path, before, after)
        .map_err(|error| Failure::at(path, "write", format!("{error}; the file is unchanged")))
}

/// Catches `SIGXFSZ`. A write past the file-size limit (`ulimit -f`) then returns an error instead of killing the
/// process, so plangate can clean up.
pub(super) fn catch_file_size_signal() {
    #[cfg(unix)]
    {
        static HANDLER: std::sync::Once = std::sync::Once::new();
        HANDLER.call_once(|| {
            _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())
        });
    }
}
