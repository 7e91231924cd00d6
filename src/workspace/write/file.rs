//! Single files and folders: writing new ones so that they last.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::access::Access;

/// Writes a file that must not exist yet, and flushes it to the disk.
pub(super) fn stage(
    path: &Path,
    content: impl Read,
    access: &Access,
    executable: Option<bool>,
) -> io::Result<()> {
    fill(&mut File::create_new(path)?, content, access, executable)
}

fn fill(
    file: &mut File,
    mut content: impl Read,
    access: &Access,
    executable: Option<bool>,
) -> io::Result<()> {
    // The permissions come first, so that private text is never open to others.
    access.give_to(file, executable)?;
    io::copy(&mut content, file)?;
    file.sync_all()
}

/// Makes a symbolic link with the target that [`link_target`](super::fingerprint::link_target) has read.
pub(super) fn link(path: &Path, target: Vec<u8>) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(
        <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(target),
        path,
    );
    #[cfg(windows)]
    std::os::windows::fs::symlink_file(String::from_utf8(target).map_err(io::Error::other)?, path)
}

/// Makes a folder, with any above it, that only its owner can open.
pub(super) fn private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// A rename would replace a read-only file, which its owner has asked us not to do.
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

/// Orders renames against a loss of power, on systems that can.
pub(super) fn sync_folder(folder: &Path) {
    if is_folder(folder) {
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
}

/// Gives a file new bytes, if it still has the old ones. A symbolic link stays, and its target is replaced.
#[cfg(feature = "cli")]
pub(crate) fn replace(path: &Path, before: &[u8], after: &[u8]) -> io::Result<()> {
    use super::fingerprint::Fingerprint;
    let target = fs::canonicalize(path)?;
    require_writable(&target)?;
    let (access, folder) = (Access::of(&target)?, target.parent().unwrap_or(&target));
    let mut new = tempfile::Builder::new().prefix(".plangate-").tempfile_in(folder)?;
    fill(new.as_file_mut(), after, &access, None)?;
    Fingerprint::File(crate::workspace::sha256(before)).require(&target)?;
    new.persist(&target).map(drop).map_err(|refusal| refusal.error)
}
