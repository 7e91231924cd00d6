//! The only code that writes files. New text is written in full under another name, and then renamed.
//!
//! A [`Transaction`] says what to write, whether it applies a plan or undoes one. The [`Writer`] makes all of
//! it or none, and keeps a journal meanwhile from which any later run can recover. The [`History`] keeps what
//! is needed to undo it afterwards.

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
