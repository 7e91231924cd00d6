//! Reading one text file of a workspace, such as a file that a document refers to.

use super::files::{Entry, Workspace};
use super::obstacle::Obstacle;
use super::overlay::Overlay;
use crate::diagnostic::Rule;
use crate::secrets::is_secret_file;
use crate::source::{self, DecodeError, MAX_INPUT};

/// Why an existing file cannot be used.
pub(crate) struct Unreadable {
    pub(crate) rule: Rule,
    /// The reason, worded to follow the file's name in a sentence.
    pub(crate) cause: String,
}

impl From<Obstacle> for Unreadable {
    fn from(obstacle: Obstacle) -> Self {
        Self { rule: obstacle.advice().0, cause: obstacle.to_string() }
    }
}

/// Resolves the links in `path`, which must stay in the workspace. Returns the real path and its entry, or `None` if
/// nothing is there.
pub(crate) fn locate(workspace: &dyn Workspace, path: &str) -> Result<Option<(String, Entry)>, Unreadable> {
    match Overlay::new(workspace).locate(path, true) {
        Ok(file) => Ok(file.entry.map(|entry| (file.path, entry))),
        Err(Obstacle::BelowFile(_)) => Ok(None),
        Err(obstacle) => Err(obstacle.into()),
    }
}

/// The text at `path`, or `None` if nothing is there. The text may be quoted in a report, so a secret file is an error.
pub(crate) fn read_text(workspace: &dyn Workspace, path: &str) -> Result<Option<String>, Unreadable> {
    let Some((path, entry)) = locate(workspace, path)? else { return Ok(None) };
    let bytes = match entry {
        Entry::File(_) if is_secret_file(&path) => {
            return Err(Unreadable {
                rule: Rule::UnsafePath,
                cause: "leads to a file that holds secrets".to_owned(),
            });
        }
        Entry::File(_) => workspace.read(&path, MAX_INPUT + 1).map_err(Obstacle::from)?,
        Entry::Folder => return Err(Obstacle::NotText("a folder").into()),
        _ => return Err(Obstacle::NotText("a device, pipe or socket").into()),
    };
    match source::decode(&bytes) {
        Ok((text, _)) => Ok(Some(text.into_owned())),
        Err(DecodeError::TooLarge) => Err(Obstacle::TooLarge.into()),
        Err(error) => Err(Unreadable { rule: Rule::NotATextFile, cause: format!("has {error}") }),
    }
}
