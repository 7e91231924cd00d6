//! The files that a plan acts on: reading them, an overlay of changes in memory, and the one writer.

mod change;
pub(crate) mod content;
pub(crate) mod disk;
mod files;
pub(crate) mod git;
pub(crate) mod obstacle;
pub(crate) mod overlay;
mod seen;
mod text;
pub(crate) mod write;

pub use change::{Change, ChangeKind};
pub(crate) use change::{Changes, sha256};
pub use disk::DiskWorkspace;
pub use files::{Entry, FileInfo, MemoryWorkspace, Workspace};
pub(crate) use obstacle::Obstacle;
pub(crate) use seen::Versions;
pub use seen::{Seen, SeenError};
pub(crate) use text::{Unreadable, locate, read_text};
