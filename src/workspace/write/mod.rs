//! The only code that writes files. New text is written in full under another name, and then renamed.

mod file;
mod journal;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod transaction;

#[cfg(feature = "cli")]
pub(crate) use file::replace;
pub use transaction::WriteError;
pub(crate) use transaction::Writer;
