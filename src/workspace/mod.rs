//! The files that a plan acts on, and what it would do to them.

mod change;
mod closest;
mod commands;
mod content;
pub(crate) mod disk;
mod edit;
mod files;
pub(crate) mod git;
mod ignoring;
mod miss;
mod near;
mod obstacle;
mod overlay;
mod preflight;
mod seen;
mod text;
pub(crate) mod write;

pub use change::{Change, ChangeKind};
pub(crate) use change::{Changes, sha256};
pub use disk::DiskWorkspace;
pub use files::{Entry, FileInfo, MemoryWorkspace, Workspace};
pub(crate) use preflight::{Caller, Paused, Played, Preflight, needs_workspace};
pub(crate) use seen::Versions;
pub use seen::{Seen, SeenError};
pub(crate) use text::{Unreadable, locate, read_text};
