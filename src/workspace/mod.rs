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

pub use change::Change;
pub use disk::DiskWorkspace;
pub use files::{Entry, FileInfo, MemoryWorkspace, Workspace};
pub(crate) use preflight::{Preflight, needs_workspace};
pub(crate) use text::{Unreadable, read_text};
