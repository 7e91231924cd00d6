//! Who may use a file or a folder: its owner, its mode, and its access control lists.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

#[cfg(unix)]
const ACL: &str = "system.posix_acl_access";
#[cfg(unix)]
const DEFAULT_ACL: &str = "system.posix_acl_default";

/// The permissions of a file or folder. On Windows, only the read-only flag is kept.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Access {
    /// For `mode`, `owner` and `group`, `None` keeps the value that the system gives a new file.
    pub(super) mode: Option<u32>,
    owner: Option<u32>,
    group: Option<u32>,
    /// The extended attributes, which include the access control lists (ACLs).
    attributes: Vec<(String, Vec<u8>)>,
}

impl Access {
    pub(super) fn with_mode(mode: u32) -> Self {
        Self { mode: Some(mode), ..Self::default() }
    }
}

#[cfg(unix)]
impl Access {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        use std::os::unix::fs::MetadataExt;
        let found = fs::symlink_metadata(path)?;
        let mut attributes = Vec::new();
        // Errors are ignored: on a file system without extended attributes, there are none to preserve.
        for name in xattr::list(path).into_iter().flatten().filter_map(|name| name.into_string().ok()) {
            // The system drops a program's capabilities when its bytes change, so they must not be copied to the new
            // file.
            if name != "security.capability"
                && let Ok(Some(value)) = xattr::get(path, &name)
            {
                attributes.push((name, value));
            }
        }
        Ok(Self {
            mode: Some(found.mode() & 0o7777),
            owner: Some(found.uid()),
            group: Some(found.gid()),
            attributes,
        })
    }

    /// The group and the ACL that a file would inherit if it were created in `folder`. New files are created in the
    /// work folder and then renamed, so they do not inherit these by themselves.
    pub(super) fn inherited_in(folder: &Path) -> io::Result<Self> {
        const SET_GROUP: u32 = 0o2000;
        let Self { mode, group, attributes, .. } = Self::of(folder)?;
        let default = attributes.into_iter().find(|(name, _)| name == DEFAULT_ACL);
        Ok(Self {
            group: group.filter(|_| mode.is_some_and(|mode| mode & SET_GROUP != 0)),
            attributes: default.map(|(_, list)| (ACL.to_owned(), list)).into_iter().collect(),
            ..Self::default()
        })
    }

    pub(super) fn apply_to(&self, file: &File, executable: Option<bool>) -> io::Result<()> {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

        use xattr::FileExt;
        // Only root can change a file's owner. For any other user, that user becomes the owner, as with any editor that
        // saves by renaming.
        let _ = fchown(file, self.owner, self.group).or_else(|_| fchown(file, None, self.group));
        // The file may have inherited an ACL from the folder in which it was created.
        let _ = file.remove_xattr(ACL);
        for (name, value) in &self.attributes {
            let result = file.set_xattr(name, value);
            // Failing to set the ACL is an error, because the mode alone could give access to a group that the ACL
            // excludes.
            if name == ACL {
                result?;
            }
        }
        let mode = match self.mode {
            Some(mode) => mode,
            None => file.metadata()?.mode() & 0o666,
        };
        let mode = match executable.filter(|&wanted| wanted != (mode & 0o100 != 0)) {
            // Grant execute permission to everyone who has read permission.
            Some(true) => mode | ((mode & 0o444) >> 2),
            Some(false) => mode & !0o111,
            None => mode,
        };
        file.set_permissions(fs::Permissions::from_mode(mode))
    }

    pub(super) fn apply_to_folder(&self, folder: &Path) -> io::Result<()> {
        self.apply_to(&File::open(folder)?, None)
    }
}

#[cfg(not(unix))]
impl Access {
    const READ_ONLY: u32 = 0o444;

    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let is_read_only = fs::symlink_metadata(path)?.permissions().readonly();
        Ok(Self { mode: Some(if is_read_only { Self::READ_ONLY } else { 0o666 }), ..Self::default() })
    }

    pub(super) fn inherited_in(_: &Path) -> io::Result<Self> {
        Ok(Self::default())
    }

    pub(super) fn apply_to(&self, file: &File, _: Option<bool>) -> io::Result<()> {
        if self.mode != Some(Self::READ_ONLY) {
            return Ok(());
        }
        let mut permissions = file.metadata()?.permissions();
        permissions.set_readonly(true);
        file.set_permissions(permissions)
    }

    pub(super) fn apply_to_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }
}
