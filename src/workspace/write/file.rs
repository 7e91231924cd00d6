//! One file: writing its new text beside it, and making sure that the old text is still there.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::workspace::disk::read_at_most;

/// Writes a file that must not exist yet, with the owner and permissions of `model`.
pub(super) fn stage(
    path: &Path,
    bytes: &[u8],
    model: Option<&Metadata>,
    executable: Option<bool>,
) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    // First, so that private text is never open to others.
    set_access(&file, model, executable)?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// The bytes of a file or the target of a link, up to one more than `length`. `None` if nothing is there.
pub(super) fn content(path: &Path, length: usize) -> io::Result<Option<Vec<u8>>> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_symlink() => {
            Ok(Some(fs::read_link(path)?.into_os_string().into_encoded_bytes()))
        }
        Ok(found) if found.is_file() => read_at_most(path, length + 1).map(Some),
        Ok(_) => Err(io::Error::other("it is not a regular file")),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(error) => Err(error),
    }
}

pub(super) fn require_unchanged(path: &Path, before: Option<&[u8]>) -> io::Result<()> {
    match content(path, before.map_or(0, <[u8]>::len))?.as_deref() == before {
        true => Ok(()),
        false => Err(io::Error::other("it has changed since it was read")),
    }
}

/// A rename would replace a read-only file, which its owner has asked us not to do.
pub(super) fn require_writable(file: &Metadata) -> io::Result<()> {
    if file.permissions().readonly() { Err(io::Error::other("it is read-only")) } else { Ok(()) }
}

/// Gives a file new bytes, if it still has the old ones. A symbolic link stays, and its target is replaced.
#[cfg(feature = "cli")]
pub(crate) fn replace(path: &Path, before: &[u8], after: &[u8]) -> io::Result<()> {
    use std::hash::{BuildHasher, RandomState};
    let target = fs::canonicalize(path)?;
    let model = fs::metadata(&target)?;
    require_writable(&model)?;
    let new = target.with_file_name(format!(".plangate-{:016x}", RandomState::new().hash_one(&target)));
    stage(&new, after, Some(&model), None)
        .and_then(|()| require_unchanged(&target, Some(before)))
        .and_then(|()| fs::rename(&new, &target))
        .inspect_err(|_| _ = fs::remove_file(&new))
}

#[cfg(unix)]
fn set_access(file: &File, model: Option<&Metadata>, executable: Option<bool>) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    if let Some(model) = model {
        // Only root may give a file away. For anyone else it becomes theirs, as with any editor that renames.
        let _ = fchown(file, Some(model.uid()), Some(model.gid()))
            .or_else(|_| fchown(file, None, Some(model.gid())));
    }
    let mode = model.map_or_else(|| file.metadata().map(|own| own.mode()), |model| Ok(model.mode()))?;
    let mode = match executable.filter(|&wanted| wanted != (mode & 0o100 != 0)) {
        // Whoever may read it may run it.
        Some(true) => mode | ((mode & 0o444) >> 2),
        Some(false) => mode & !0o111,
        None => mode,
    };
    file.set_permissions(fs::Permissions::from_mode(mode))
}

#[cfg(not(unix))]
fn set_access(file: &File, model: Option<&Metadata>, _: Option<bool>) -> io::Result<()> {
    model.map_or(Ok(()), |model| file.set_permissions(model.permissions()))
}
