//! Text, its lines, and positions in it.

mod decode;
pub(crate) mod index;
mod line;
mod numbered;
mod span;
mod splice;
mod table;
pub(crate) mod text;
pub(crate) mod token;
pub(crate) mod toml_file;

#[cfg(feature = "cli")]
pub(crate) use decode::encode;
pub(crate) use decode::{DecodeError, MAX_INPUT, decode, require_text};
pub(crate) use line::{Line, Lines};
pub(crate) use numbered::NumberedLine;
pub use span::{Position, Span};
pub(crate) use splice::{Splice, apply};
pub(crate) use table::{BOM, Source, count_breaks, split_ending, split_lines};
