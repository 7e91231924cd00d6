//! The net effect of a plan on the files.

use std::fmt;

use serde::Serialize;
use sha2::{Digest, Sha256};

/// What a plan would do to one file.
///
/// A move is two changes: a deletion at the old path, and a change at the new path that has
/// [`moved_from`](Self::moved_from) set.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The path relative to the root, with symbolic links resolved.
    pub path: String,
    /// Whether the file is created, modified or deleted.
    pub kind: ChangeKind,
    /// The file's bytes before the change. `None` for a new file, and for a moved or deleted file that is too large to
    /// load.
    pub before: Option<Vec<u8>>,
    /// The file's bytes after the change. `None` for a deleted file, and for a moved file that is too large to load.
    pub after: Option<Vec<u8>>,
    /// Whether the file is executable after the change.
    pub executable: bool,
    /// The file's old path, if it is moved here.
    pub moved_from: Option<String>,
    /// Whether the file holds secrets, so that its bytes must not be shown.
    pub secret: bool,
    /// The file's modes before and after the change, as git records them.
    pub(crate) modes: [u32; 2],
    /// The file's size before the change, if the workspace reports sizes.
    pub(crate) size: Option<u64>,
    /// The file is moved here, and neither its bytes nor its mode change.
    pub(crate) is_pure_move: bool,
}

/// What happens to the file at a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// A file is created where there was none.
    Create,
    /// The file's bytes or mode change, or another file replaces it.
    Modify,
    /// The file is deleted, or moved away.
    Delete,
}

impl Change {
    pub(crate) const REGULAR: u32 = 0o100_644;
    pub(crate) const EXECUTABLE: u32 = 0o100_755;
    pub(crate) const LINK: u32 = 0o120_000;

    /// A change that replaces the bytes of a regular file.
    #[cfg(feature = "cli")]
    pub(crate) fn rewrite(path: String, before: Vec<u8>, after: Vec<u8>) -> Self {
        Self {
            path,
            kind: ChangeKind::Modify,
            before: Some(before),
            after: Some(after),
            executable: false,
            moved_from: None,
            secret: false,
            modes: [Self::REGULAR; 2],
            size: None,
            is_pure_move: false,
        }
    }
}

/// The bytes are left out, as they may be secret.
impl fmt::Debug for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = f.debug_struct("Change");
        fields.field("path", &self.path).field("kind", &self.kind).field("moved_from", &self.moved_from);
        fields.field("executable", &self.executable).field("secret", &self.secret).finish_non_exhaustive()
    }
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Create => "create",
            Self::Modify => "modify",
            Self::Delete => "delete",
        })
    }
}

/// Everything that a plan would do to files and folders.
#[derive(Debug, Clone, Default)]
pub(crate) struct Changes {
    /// In order of path.
    pub(crate) files: Vec<Change>,
    /// The folders to create, outermost first. A moved folder comes with its old path.
    pub(crate) new_folders: Vec<(String, Option<String>)>,
    /// The folders to remove, outermost first.
    pub(crate) old_folders: Vec<String>,
}

impl Changes {
    pub(crate) fn is_empty(&self) -> bool {
        self.files.is_empty() && self.new_folders.is_empty() && self.old_folders.is_empty()
    }

    /// Hashes these changes into `digest`, so that different changes give a different digest.
    pub(crate) fn add_to(&self, digest: &mut Sha256) {
        for change in &self.files {
            let Change { path, kind, moved_from, modes, size, .. } = change;
            let hashes = [&change.before, &change.after].map(|bytes| bytes.as_deref().map(sha256));
            digest.update(serde_json::json!([path, kind, moved_from, modes, size, hashes]).to_string());
        }
        digest.update(serde_json::json!([self.new_folders, self.old_folders]).to_string());
    }
}

/// The hash of some bytes, as `sha256sum` prints it.
pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
