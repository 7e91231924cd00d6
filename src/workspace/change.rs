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
    /// Whether it may be run afterwards.
    pub executable: bool,
    /// Its mode now, as git records it.
    pub(crate) mode: u32,
    /// The file whose owner and permissions it gets: itself, or the one that is moved here.
    pub(crate) model: Option<String>,
}

impl Change {
    pub(crate) const REGULAR: u32 = 0o100_644;
    pub(crate) const EXECUTABLE: u32 = 0o100_755;
    pub(crate) const LINK: u32 = 0o120_000;

    pub(crate) fn mode_after(&self) -> u32 {
        if self.executable { Self::EXECUTABLE } else { Self::REGULAR }
    }

    /// The word for it in reports.
    #[cfg(feature = "cli")]
    pub(crate) fn verb(&self) -> &'static str {
        match (&self.before, &self.after) {
            (None, _) => "create",
            (_, None) => "delete",
            _ => "modify",
        }
    }
}
