//! The net effect of a plan on the files.

use std::fmt;

use serde::Serialize;
use sha2::{Digest, Sha256};

/// What a plan would do to one file. A move is two changes: a deletion, and one with [`moved_from`](Self::moved_from).
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The path from the root, behind any symbolic links.
    pub path: String,
    /// Whether the file is there before and afterwards.
    pub kind: ChangeKind,
    /// The file's bytes now. `None` if it is new, or is moved or deleted and too large to hold.
    pub before: Option<Vec<u8>>,
    /// Its bytes afterwards. `None` if it is deleted, or is moved here and too large to hold.
    pub after: Option<Vec<u8>>,
    /// Whether it may be run afterwards.
    pub executable: bool,
    /// The path of the file that is moved here.
    pub moved_from: Option<String>,
    /// Whether the file holds secrets, so that its bytes must not be shown.
    pub secret: bool,
    /// Its modes before and afterwards, as git records them.
    pub(crate) modes: [u32; 2],
    /// Its size now, if the workspace tells.
    pub(crate) size: Option<u64>,
    /// The file is moved here with its bytes and its mode as they are.
    pub(crate) is_pure_move: bool,
}

/// The three things that can happen at a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// A file comes where there was none.
    Create,
    /// The file gets other bytes or another mode, or another file takes its place.
    Modify,
    /// The file is deleted, or moved away.
    Delete,
}

impl Change {
    pub(crate) const REGULAR: u32 = 0o100_644;
    pub(crate) const EXECUTABLE: u32 = 0o100_755;
    pub(crate) const LINK: u32 = 0o120_000;

    /// New bytes for a regular file.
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

/// All that a plan would do to the files and folders.
#[derive(Debug, Clone, Default)]
pub(crate) struct Changes {
    /// In order of path.
    pub(crate) files: Vec<Change>,
    /// The folders to make, outermost first, each with the folder that is moved there, if one is.
    pub(crate) new_folders: Vec<(String, Option<String>)>,
    /// The folders to remove, outermost first.
    pub(crate) old_folders: Vec<String>,
}

impl Changes {
    pub(crate) fn is_empty(&self) -> bool {
        self.files.is_empty() && self.new_folders.is_empty() && self.old_folders.is_empty()
    }

    /// Adds all that tells these changes from any others to a digest.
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
