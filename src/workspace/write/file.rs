//! Helpers for single files and folders, and for flushing them to the disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::access::Access;

/// Writes a file that must not exist yet, and flushes it to the disk.
pub(super) fn write_new(
    path: &Path,
    content: impl Read,
    access: &Access,
    executable: Option<bool>,
) -> io::Result<()> {
    write_and_sync(&mut File::create_new(path)?, content, access, executable)
}

fn write_and_sync(
    file: &mut File,
    mut content: impl Read,
    access: &Access,
    executable: Option<bool>,
) -> io::Result<()> {
    // Set the permissions before writing, so that other users can never read private text.
    access.apply_to(file, executable)?;
    io::copy(&mut content, file)?;
    file.sync_all()
}

/// Makes a symbolic link with the target that [`link_target`](super::fingerprint::link_target) has read.
pub(super) fn create_link(path: &Path, target: Vec<u8>) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(
        <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(target),
        path,
    );
    #[cfg(windows)]
    std::os::windows::fs::symlink_file(String::from_utf8(target).map_err(io::Error::other)?, path)
}

/// Creates a folder and any missing parents, so that only their owner can open them.
pub(super) fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Fails if the file is read-only. A rename would replace such a file anyway, against its owner's wish.
pub(super) fn require_writable(path: &Path) -> io::Result<()> {
    if fs::metadata(path)?.permissions().readonly() {
        Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
    } else {
        Ok(())
    }
}

pub(super) fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub(super) fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_dir())
}

/// Flushes a folder to the disk, so that the renames in it survive a power failure. Does nothing on a system that
/// cannot do this.
pub(super) fn sync_folder(folder: &Path) {
    if is_folder(folder) {
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
}

/// Replaces a file's bytes with `after`, and fails if they are no longer `before`. If `path` is a symbolic link, the
/// file that it points to is replaced.
#[cfg(feature = "cli")]
pub(crate) fn replace(path: &Path, before: &[u8], after: &[u8]) -> io::Result<()> {
    use super::fingerprint::Fingerprint;
    let target = fs::canonicalize(path)?;
    require_writable(&target)?;
    let (access, folder) = (Access::of(&target)?, target.parent().unwrap_or(&target));
    let mut new = tempfile::Builder::new().prefix(".plangate-").tempfile_in(folder)?;
    write_and_sync(new.as_file_mut(), after, &access, None)?;
    Fingerprint::File(crate::workspace::sha256(before)).require(&target)?;
    new.persist(&target).map(drop).map_err(|refusal| refusal.error)
}
