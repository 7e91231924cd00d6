//! The files that a plan acts on, and what it would do to them.

mod change;
mod closest;
mod commands;
mod content;
pub(crate) mod disk;
mod edit;
mod files;
mod miss;
mod near;
mod overlay;
mod preflight;
mod text;
mod write;

pub use change::Change;
pub use disk::DiskWorkspace;
pub use files::{Entry, FileInfo, MemoryWorkspace, Workspace};
pub(crate) use preflight::{Paused, Preflight, needs_workspace};
pub(crate) use text::{Unreadable, read_text};
pub use write::WriteError;
pub(crate) use write::Writer;
#[cfg(feature = "cli")]
pub(crate) use write::replace;
