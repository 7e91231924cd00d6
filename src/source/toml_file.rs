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

/// A fault in a schema or configuration file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
#[non_exhaustive]
pub struct SettingsError {
    /// The line of the fault, counted from 1.
    pub line: usize,
    /// Its column in characters, counted from 1.
    pub column: usize,
    /// What is wrong, with the nearest valid name if there is one.
    pub message: String,
}

/// A fault that knows its bytes but not yet its line.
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
        // The lines before the last draw the pattern again.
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

    pub(crate) fn whole(message: impl Into<String>) -> Self {
        Self { bytes: 0..0, message: message.into() }
    }
}

/// Reads `text` as a `File`, and turns that into what it declares.
pub(crate) fn read<File: DeserializeOwned, T>(
    text: &str,
    build: impl FnOnce(File) -> Result<T, Fault>,
) -> Result<T, SettingsError> {
    if let Err(error) = require_text(text) {
        return Err(SettingsError { line: 1, column: 1, message: error.to_string() });
    }
    let file =
        DeTable::parse(text).map_err(|error| with_lookalike(from_toml(error), text)).and_then(|table| {
            // First, so that a newer file is named as such, and not blamed for the keys that it has gained.
            table.get_ref().get("version").map_or(Ok(()), check_version)?;
            File::deserialize(table.into_deserializer()).map_err(from_toml)
        });
    file.and_then(build).map_err(|fault| fault.locate(text))
}

/// Names a character on the line of a syntax error that only looks like one of TOML's, as pasted text has them.
fn with_lookalike(fault: Fault, text: &str) -> Fault {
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

fn check_version(written: &Spanned<DeValue>) -> Result<(), Fault> {
    match u32::deserialize(written.clone().into_deserializer()).map_err(from_toml)? {
        1..=VERSION => Ok(()),
        version => Err(Fault::at(
            written,
            format!("format version {version} is unknown to this plangate, which reads {VERSION}"),
        )),
    }
}

fn from_toml(error: toml::de::Error) -> Fault {
    let serde_says = error.message().trim();
    let reworded = [("unknown field", "unknown key"), ("unknown variant", "unknown value")].iter().find_map(
        |(theirs, ours)| {
            // The valid names are nowhere but in this message: unknown field `a`, expected one of `b`, `c`.
            let rest = serde_says.strip_prefix(theirs)?;
            let mut names = rest.split('`').skip(1).step_by(2);
            Some(format!("{ours}{rest}{}", suggestion(names.next()?, names)))
        },
    );
    Fault {
        bytes: error.span().unwrap_or_default(),
        message: reworded.unwrap_or_else(|| serde_says.to_owned()),
    }
}
