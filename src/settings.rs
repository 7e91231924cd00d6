//! Reading the TOML files that users write, with errors that point into them.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::source::text::{clip, escape, suggestion};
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
    // A newer file is named as such, not blamed for the keys that it has gained.
    let file = toml::from_str(text).map_err(from_toml);
    let version = if text.contains("version") { check_version(text) } else { Ok(()) };
    version.and(file).and_then(build).map_err(|fault| fault.locate(text))
}

fn check_version(text: &str) -> Result<(), Fault> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: Option<Spanned<u32>>,
    }
    match toml::from_str::<Versioned>(text).map_err(from_toml)?.version {
        Some(version) if !(1..=VERSION).contains(version.get_ref()) => Err(Fault::at(
            &version,
            format!(
                "format version {} is unknown to this plangate, which reads {VERSION}",
                version.get_ref()
            ),
        )),
        _ => Ok(()),
    }
}

fn from_toml(error: toml::de::Error) -> Fault {
    let mut message =
        error.message().trim().replace("unknown field", "unknown key").replace("variant", "value");
    if message.starts_with("unknown") {
        // serde words it as: unknown field `a`, expected one of `b`, `c`.
        let mut names = message.split('`').skip(1).step_by(2);
        message += &names.next().map(|wrong| suggestion(wrong, names)).unwrap_or_default();
    }
    Fault { bytes: error.span().unwrap_or_default(), message }
}
