//! Reading the TOML files that users write, with errors that point into them.

use std::ops::Range;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::source::text::{clip, escape, is_invisible, suggestion};
use crate::source::{Source, require_text};

/// The newest version of the schema and configuration formats.
const VERSION: u32 = 1;

/// An error in a schema or configuration file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
#[non_exhaustive]
pub struct SettingsError {
    /// The line of the error, counted from 1.
    pub line: usize,
    /// Its column in characters, counted from 1.
    pub column: usize,
    /// What is wrong, with the nearest valid name if there is one.
    pub message: String,
}

/// An error with a byte range. `locate` converts the range to a line and a column.
#[derive(Debug)]
pub(crate) struct Fault {
    bytes: Range<usize>,
    message: String,
}

impl Fault {
    pub(crate) fn at<T>(value: &Spanned<T>, message: impl Into<String>) -> Self {
        Self { bytes: value.span(), message: message.into() }
    }

    pub(crate) fn regex(pattern: &Spanned<String>, error: &regex::Error) -> Self {
        // Only the last line of a regex error gives the cause. The earlier lines repeat the pattern.
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Self::at(pattern, format!("invalid regular expression: {cause}"))
    }

    pub(crate) fn locate(self, text: &str) -> SettingsError {
        let at = text.floor_char_boundary(self.bytes.start);
        let start = Source::new(text).span(at..at).start;
        let message = escape(&clip(&self.message, 600)).into_owned();
        SettingsError { line: start.line, column: start.column, message }
    }

    pub(crate) fn for_whole_file(message: impl Into<String>) -> Self {
        Self { bytes: 0..0, message: message.into() }
    }
}

/// Deserializes `text` as a `File`, and converts that with `build`. An error from either step gets its line and column.
pub(crate) fn read<File: DeserializeOwned, T>(
    text: &str,
    build: impl FnOnce(File) -> Result<T, Fault>,
) -> Result<T, SettingsError> {
    if let Err(error) = require_text(text) {
        return Err(SettingsError { line: 1, column: 1, message: error.to_string() });
    }
    let file =
        DeTable::parse(text).map_err(|error| with_lookalike_hint(from_toml(error), text)).and_then(|table| {
            // Check the version first, so that a file from a newer plangate gets an error about its version and not
            // about unknown keys.
            table.get_ref().get("version").map_or(Ok(()), check_version)?;
            File::deserialize(table.into_deserializer()).map_err(from_toml)
        });
    file.and_then(build).map_err(|fault| fault.locate(text))
}

/// Adds a hint to a syntax error if its line has a curly quote, an unusual space or an invisible character. Pasted text
/// often has these.
fn with_lookalike_hint(fault: Fault, text: &str) -> Fault {
    let source = Source::new(text);
    let line = source.line(source.line_at(text.floor_char_boundary(fault.bytes.start)));
    let cause = line.chars().filter(|c| !c.is_ascii()).find_map(|c| match c {
        '‘' | '’' | '“' | '”' | '„' => Some((c, "a curly quote; type a straight one")),
        _ if c.is_whitespace() => Some((c, "a no-break or wide space; type a plain one")),
        _ => is_invisible(c).then_some((c, "an invisible character; remove it")),
    });
    match cause {
        Some((c, what)) => Fault {
            message: format!("{}; this line has U+{:04X}, {what}", fault.message, u32::from(c)),
            ..fault
        },
        None => fault,
    }
}

pub(crate) fn unknown_version(found: u32, supported: u32) -> String {
    format!("format version {found} is unknown to this plangate, which supports version {supported}")
}

fn check_version(written: &Spanned<DeValue>) -> Result<(), Fault> {
    match u32::deserialize(written.clone().into_deserializer()).map_err(from_toml)? {
        1..=VERSION => Ok(()),
        version => Err(Fault::at(written, unknown_version(version, VERSION))),
    }
}

fn from_toml(error: toml::de::Error) -> Fault {
    let serde_message = error.message().trim();
    let reworded = [("unknown field", "unknown key"), ("unknown variant", "unknown value")].iter().find_map(
        |(theirs, ours)| {
            // serde gives the valid names only in its message: unknown field `a`, expected one of `b`, `c`.
            let rest = serde_message.strip_prefix(theirs)?;
            let mut names = rest.split('`').skip(1).step_by(2);
            Some(format!("{ours}{rest}{}", suggestion(names.next()?, names)))
        },
    );
    Fault {
        bytes: error.span().unwrap_or_default(),
        message: reworded.unwrap_or_else(|| serde_message.to_owned()),
    }
}
