//! One text file of a workspace, for a document that needs its neighbour or a model that asks to read it.

use super::files::{Entry, Workspace};
use super::obstacle::Obstacle;
use super::overlay::Overlay;
use crate::diagnostic::Rule;
use crate::secrets::is_secret_file;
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

/// The real path of what `path` names, behind any links that stay in the workspace. `None` if nothing is there.
pub(crate) fn locate(workspace: &dyn Workspace, path: &str) -> Result<Option<(String, Entry)>, Unreadable> {
    match Overlay::new(workspace).locate(path, true) {
        Ok(file) => Ok(file.entry.map(|entry| (file.path, entry))),
        Err(Obstacle::BelowFile(_)) => Ok(None),
        Err(obstacle) => Err(obstacle.into()),
    }
}

/// The text at `path`, to quote from. `None` if nothing is there.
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
