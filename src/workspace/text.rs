//! One text file of a workspace, for a document that needs its neighbour.

use super::files::{Entry, Workspace};
use super::overlay::{Obstacle, Overlay};
use crate::diagnostic::Rule;
use crate::source::{self, DecodeError, MAX_INPUT};

/// Why a file that is there cannot be used.
pub(crate) struct Unreadable {
    pub(crate) rule: Rule,
    /// Follows the file's name in a sentence.
    pub(crate) cause: String,
}

impl From<Obstacle> for Unreadable {
    fn from(obstacle: Obstacle) -> Self {
        Self { rule: obstacle.advice().0, cause: obstacle.to_string() }
    }
}

/// The text at `path`, behind any links that stay in the workspace. `None` if nothing is there.
pub(crate) fn read_text(workspace: &dyn Workspace, path: &str) -> Result<Option<String>, Unreadable> {
    let file = match Overlay::new(workspace).locate(path, true) {
        Err(Obstacle::BelowFile(_)) => return Ok(None),
        located => located?,
    };
    let bytes = match file.entry {
        None => return Ok(None),
        Some(Entry::File(_)) => workspace.read(&file.path, MAX_INPUT + 1).map_err(Obstacle::from)?,
        Some(Entry::Folder) => return Err(Obstacle::NotText("a folder").into()),
        Some(_) => return Err(Obstacle::NotText("a device, pipe or socket").into()),
    };
    match source::decode(&bytes) {
        Ok((text, _)) => Ok(Some(text.into_owned())),
        Err(DecodeError::TooLarge) => Err(Obstacle::TooLarge.into()),
        Err(error) => Err(Unreadable { rule: Rule::NotATextFile, cause: format!("has {error}") }),
    }
}
