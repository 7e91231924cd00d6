//! A validator from the settings that a user names, on the command line or in a call from another language.

use std::path::PathBuf;

use crate::config::search::Origin;
use crate::schema::AUTO;
use crate::{Config, LoadError, Schema, UnknownFormat, Validator};

#[derive(Debug, Clone, Default)]
pub(crate) struct Choices {
    pub(crate) format: Option<String>,
    pub(crate) schema: Option<PathBuf>,
    /// In the place of a schema file.
    pub(crate) read_schema: Option<Schema>,
    pub(crate) config: Option<PathBuf>,
    pub(crate) require_end: bool,
    pub(crate) deny_hazards: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ChoiceError {
    #[error("a schema already gives the format; only auto can go with it")]
    TwoFormats,
    #[error(transparent)]
    Unknown(#[from] UnknownFormat),
    #[error(transparent)]
    Load(#[from] LoadError),
}

impl Choices {
    /// The validator for these choices. `find` looks for a configuration if none is named.
    pub(crate) fn open(
        &self,
        find: impl FnOnce() -> Result<Option<Config>, LoadError>,
    ) -> Result<Validator, ChoiceError> {
        let mut validator =
            Validator { require_end: self.require_end, deny_hazards: self.deny_hazards, ..Validator::new() };
        validator.formats.detects = self.format.as_deref() == Some(AUTO);
        validator.formats.schema =
            match (self.format.as_deref().filter(|&name| name != AUTO), &self.schema, &self.read_schema) {
                (None, None, read) => read.clone(),
                (Some(name), None, None) => Some(Schema::named(name)?),
                (None, Some(path), None) => {
                    validator.guard(path, Origin::Disk);
                    Some(Origin::Disk.schema(path)?)
                }
                _ => return Err(ChoiceError::TwoFormats),
            };
        let config = match &self.config {
            Some(path) => Some(Origin::Disk.config(path)?),
            None => find()?,
        };
        let Some(mut config) = config else { return Ok(validator) };
        if self.format.is_some() {
            config.format = None;
        }
        Ok(validator.configured(config, Origin::Disk)?)
    }
}
