//! What kind of text a file or block holds, and where its strings and comments are.
//!
//! This is a table of marks for each language, not a parser for each. Where it is unsure, it sees code.

mod lexer;
mod quoting;
pub(crate) mod shell;
mod syntax;
mod table;

pub(crate) use lexer::Lexer;
pub(crate) use quoting::{enclosed_language, ends_in_string, unquoted};
pub(crate) use table::Language;
