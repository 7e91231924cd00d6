//! Fingerprints, which detect whether a file has changed since it was read or written.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::source::MAX_INPUT;
use crate::workspace::change::sha256;
use crate::workspace::disk::{hash_file, link_target, read_at_most};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Fingerprint {
    /// The SHA-256 hash of a regular file.
    File(String),
    /// The hash of a symbolic link's target.
    Link(String),
    /// The length of a file that was moved or deleted without being read.
    Size(u64),
    /// The FNV-1a hash of a regular file. Only version 1 of the journal uses this.
    Checksum(u64),
}

impl Fingerprint {
    /// Whether the file at `path` has this fingerprint. A link is not followed.
    pub(super) fn matches(&self, path: &Path) -> io::Result<bool> {
        let Some(found) = inspect(path)? else { return Ok(false) };
        Ok(match self {
            Self::Link(hash) => found.is_symlink() && sha256(&link_target(path)?) == *hash,
            _ if !found.is_file() => false,
            Self::File(hash) => hash_file(path)? == *hash,
            Self::Size(size) => found.len() == *size,
            Self::Checksum(sum) => checksum(&read_at_most(path, 2 * MAX_INPUT)?) == *sum,
        })
    }

    pub(super) fn require(&self, path: &Path) -> io::Result<()> {
        if self.matches(path)? { Ok(()) } else { Err(io::Error::other("it has changed since it was read")) }
    }
}

/// Whether two files have the same bytes, or two links the same target.
pub(super) fn have_same_content(one: &Path, other: &Path) -> io::Result<bool> {
    match inspect(one)? {
        Some(found) if found.is_symlink() => Fingerprint::Link(sha256(&link_target(one)?)).matches(other),
        Some(found) if found.is_file() => Fingerprint::File(hash_file(one)?).matches(other),
        _ => Ok(false),
    }
}

/// The metadata of `path`, without following a link. `None` if nothing is there.
pub(super) fn inspect(path: &Path) -> io::Result<Option<fs::Metadata>> {
    match fs::symlink_metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        found => found.map(Some),
    }
}

fn checksum(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
