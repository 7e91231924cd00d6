//! The only code that writes files. New text is written in full under another name, and then renamed.
//!
//! A `Transaction` describes what to write, either to apply a plan or to undo one. The [`Writer`] commits all of a
//! transaction or none of it. While it writes, it keeps a journal, from which a later run can recover. The [`History`]
//! stores what is needed to undo an apply.

mod access;
mod commit;
mod error;
mod file;
mod fingerprint;
mod history;
mod journal;
mod lock;
mod record;
mod recovery;
mod restored;
#[cfg(test)]
mod tests;
mod transaction;
mod undo;
mod writer;

pub use error::WriteError;
#[cfg(feature = "cli")]
pub(crate) use file::replace;
pub(crate) use history::History;
#[cfg(feature = "cli")]
pub(crate) use lock::HeldSignals;
pub(crate) use record::Summary;
pub(crate) use restored::Restored;
pub use undo::{UndoError, Undone};
pub(crate) use writer::Writer;
