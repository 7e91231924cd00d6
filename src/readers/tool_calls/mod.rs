//! The format `tool-calls`: a JSON array of calls to the tools with which coding agents change files.

mod envelope;
mod json;
mod listing;
mod print;
mod read;
mod tools;
mod words;

pub(crate) use self::listing::Listing;
pub(super) use self::print::print;
pub(super) use self::read::read;
pub(super) use self::tools::FILE_PATH_TOOLS;
pub(super) use self::words::{Words, prompt};
