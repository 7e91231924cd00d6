//! A validator from a project's own files.

use std::io;
use std::path::{Path, PathBuf};

use crate::workspace::disk::read_at_most;
use crate::{Config, Schema, SettingsError, Validator, source};

/// A configuration or schema file could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file could not be read as text.
    #[error("cannot read {}: {source}", path.display())]
    #[non_exhaustive]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// Why not.
        source: io::Error,
    },
    /// The file has a mistake.
    #[error("{}:{}:{}: {}", path.display(), source.line, source.column, source.message)]
    #[non_exhaustive]
    Wrong {
        /// The file.
        path: PathBuf,
        /// The mistake, with its line.
        source: SettingsError,
    },
}

impl Validator {
    /// A validator with the configuration at `path`, and the format or the schema file that it names.
    ///
    /// # Errors
    /// If either file cannot be read, or has a mistake.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let config = read_settings(path, Config::from_toml)?;
        let schema = config
            .schema_path()
            .map(|name| read_settings(&path.with_file_name("").join(name), Schema::from_toml));
        let validator = schema.transpose()?.into_iter().fold(Self::new(), Self::with_schema);
        validator.with_config(config).map_err(|source| LoadError::Wrong { path: path.to_owned(), source })
    }
}

fn read_settings<T>(path: &Path, parse: fn(&str) -> Result<T, SettingsError>) -> Result<T, LoadError> {
    let bytes = read_at_most(path, source::MAX_INPUT + 1)
        .map_err(|source| LoadError::Unreadable { path: path.to_owned(), source })?;
    parse_settings(path, &bytes, parse)
}

/// What the file at `path`, which holds `bytes`, declares.
pub(crate) fn parse_settings<T>(
    path: &Path,
    bytes: &[u8],
    parse: fn(&str) -> Result<T, SettingsError>,
) -> Result<T, LoadError> {
    let (text, _) = source::decode(bytes)
        .map_err(|error| LoadError::Unreadable { path: path.to_owned(), source: io::Error::other(error) })?;
    parse(&text).map_err(|source| LoadError::Wrong { path: path.to_owned(), source })
}
