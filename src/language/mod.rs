//! What kind of text a file or block holds, and where its strings and comments are.
//!
//! The lexer works from a table of string and comment delimiters for each language. When in doubt, it treats text as
//! code. Only [`parse`] uses real parsers.

pub(crate) mod definitions;
pub(crate) mod heredoc;
mod lexer;
pub(crate) mod parse;
mod quoting;
pub(crate) mod shell;
mod syntax;
mod table;

pub(crate) use lexer::Lexer;
pub(crate) use quoting::{enclosed_language, ends_in_string, unquoted};
pub(crate) use table::Language;
