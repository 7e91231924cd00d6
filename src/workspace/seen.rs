//! Hashes of the files that the model was shown, to detect files that changed while it wrote its answer.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::change::sha256;
use crate::paths;

/// The SHA-256 hash of each file that a model was shown, keyed by the file's path relative to the root.
///
/// ```
/// let mut seen = plangate::Seen::default();
/// seen.record("src/main.py", b"print('hi')\n");
/// assert!(seen.insert("a.py", "not a hash").is_err());
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Seen(pub(crate) BTreeMap<String, String>);

/// For each file, its hashes before and after each apply that changed it, oldest first. The first hash of a pair is
/// `None` if the apply created the file.
pub(crate) type Versions = HashMap<String, Vec<(Option<String>, String)>>;

/// A mistake in a list of hashes. The message does not quote the line, because the user may have passed an unrelated
/// file by accident.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SeenError {
    /// The hash for this path is not 64 hexadecimal digits.
    #[error("the hash of {0:?} is not a SHA-256 hash of 64 hexadecimal digits")]
    Hash(String),
    /// This line, counted from 1, is not a hash and a path.
    #[error("line {0} is not a SHA-256 hash, two spaces and a path, as sha256sum prints them")]
    Line(usize),
    /// This line, counted from 1, has `-` for its path.
    #[error("line {0} is the hash of standard input, and names no file; give sha256sum the file's path")]
    StandardInput(usize),
}

impl Seen {
    /// Parses the output of `sha256sum`.
    ///
    /// # Errors
    /// If a line is not a hash and a path.
    pub fn from_sha256sum(text: &str) -> Result<Self, SeenError> {
        let mut seen = Self::default();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            if line.trim().is_empty() {
                continue;
            }
            // In this format, a leading backslash means that the backslashes in the name are doubled. A `*` before the
            // name means binary mode.
            let line = line.strip_prefix('\\').map_or(line.to_owned(), |rest| rest.replace("\\\\", "\\"));
            let (hash, rest) = line.split_once(' ').ok_or(SeenError::Line(number))?;
            let path = rest.strip_prefix([' ', '*']).filter(|path| !path.is_empty());
            if path == Some("-") {
                return Err(SeenError::StandardInput(number));
            }
            seen.insert(path.ok_or(SeenError::Line(number))?, hash).map_err(|_| SeenError::Line(number))?;
        }
        Ok(seen)
    }

    /// Records that the model saw the file at `path` with this hexadecimal SHA-256 hash.
    ///
    /// # Errors
    /// If `hash` is not a SHA-256 hash.
    pub fn insert(&mut self, path: &str, hash: &str) -> Result<(), SeenError> {
        if hash.len() != 64 || !hash.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return Err(SeenError::Hash(path.to_owned()));
        }
        self.0.insert(key(path), hash.to_ascii_lowercase());
        Ok(())
    }

    /// Records that the model saw the file at `path` with these bytes.
    pub fn record(&mut self, path: &str, bytes: &[u8]) {
        self.0.insert(key(path), sha256(bytes));
    }

    pub(crate) fn hash(&self, path: &str) -> Option<&str> {
        self.0.get(path).map(String::as_str)
    }

    /// The same hashes, keyed by each file's canonical path relative to `root`. Files that are missing or outside
    /// `root` are dropped.
    pub(crate) fn by_real_path(&self, root: &Path) -> Self {
        let real = |path| {
            let real = dunce::canonicalize(root.join(path)).ok()?;
            Some(paths::with_slashes(real.strip_prefix(root).ok()?))
        };
        Self(self.0.iter().filter_map(|(path, hash)| Some((real(path)?, hash.clone()))).collect())
    }
}

fn key(path: &str) -> String {
    if Path::new(path).is_absolute() { path.to_owned() } else { paths::clean(path) }
}
