//! The net effect of a plan on one file.

/// What a plan would do to one file.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The path from the root, behind any symbolic links.
    pub path: String,
    /// The file's bytes now. `None` if it is new.
    pub before: Option<Vec<u8>>,
    /// Its bytes afterwards. `None` if it is deleted.
    pub after: Option<Vec<u8>>,
    /// Its mode now, as git records it.
    pub(crate) mode: u32,
}

impl Change {
    pub(crate) const REGULAR: u32 = 0o100_644;
    pub(crate) const EXECUTABLE: u32 = 0o100_755;
    pub(crate) const LINK: u32 = 0o120_000;
}
