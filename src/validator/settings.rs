//! The one place where settings are resolved: the caller's choices first, then a `plangate.toml`, then the defaults.
//!
//! The command and both bindings make their validator with [`Choices::open`]. A validator that has no configuration
//! takes that of each request's workspace, in [`Validator::in_workspace`].

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::Validator;
use super::formats::Formats;
use crate::config::search::{self, Origin};
use crate::config::{Config, LoadError};
use crate::readers::Reader;
use crate::schema::{AUTO, Format, Schema};
use crate::source::toml_file::SettingsError;
use crate::workspace::Workspace;

/// The settings that a user names, on the command line or in a call from another language.
#[cfg(feature = "cli")]
#[derive(Debug, Clone, Default)]
pub(crate) struct Choices {
    pub(crate) format: Option<String>,
    pub(crate) schema: Option<PathBuf>,
    /// A schema that was given as text, in place of a file.
    pub(crate) read_schema: Option<Schema>,
    pub(crate) config: Option<PathBuf>,
    pub(crate) require_end: bool,
    pub(crate) deny_hazards: bool,
    /// The validator will be given another format, so the policy may name the actions of any.
    pub(crate) is_for_any_format: bool,
}

#[cfg(feature = "cli")]
#[derive(Debug, thiserror::Error)]
pub(crate) enum ChoiceError {
    #[error("a schema already gives the format; only auto can go with it")]
    TwoFormats,
    #[error(transparent)]
    Unknown(#[from] crate::schema::UnknownFormat),
    #[error(transparent)]
    Load(#[from] LoadError),
}

#[cfg(feature = "cli")]
impl Choices {
    /// The validator for these choices. If they name no configuration, it has the nearest one from the first of
    /// `folders` that leads to any. With no folders, it follows the configuration of each request's workspace.
    pub(crate) fn open(&self, folders: &[&Path]) -> Result<Validator, ChoiceError> {
        let Self { require_end, deny_hazards, .. } = *self;
        let mut validator =
            Validator { require_end, deny_hazards, has_config: !folders.is_empty(), ..Validator::new() };
        validator.formats.detects = self.format.as_deref() == Some(AUTO);
        let name = self.format.as_deref().filter(|&name| name != AUTO);
        validator.formats.schema = match (name, &self.schema, &self.read_schema) {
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
            None => folders.iter().find_map(|folder| search::from_folder(folder).transpose()).transpose()?,
        };
        let Some(mut config) = config else { return Ok(validator) };
        if self.format.is_some() {
            config.format = None;
        }
        Ok(validator.with_config_file(config, self.is_for_any_format)?)
    }
}

impl Validator {
    /// A validator with the configuration at `path`, and the format or the schema file that it names.
    ///
    /// # Errors
    /// If either file cannot be read, or has a mistake.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::new().with_config_file(Origin::Disk.config(path.as_ref())?, false)
    }

    /// Uses the severities and the policy of `config`, and its format unless one has been chosen. No other
    /// configuration is then looked for.
    ///
    /// # Errors
    /// If the policy denies an action that the schema does not have.
    pub fn with_config(mut self, config: Config) -> Result<Self, SettingsError> {
        self.take_named_format(&config);
        self.take_rules(config, false)
    }

    /// This validator with the `plangate.toml` that applies to `root`, unless it has a configuration already.
    ///
    /// Every method that is given a workspace does this by itself. Call it for a [`prompt`](Self::prompt) that
    /// teaches the project's policy, or to read the files only once.
    ///
    /// # Errors
    /// If a configuration or schema file cannot be read, or has a mistake.
    pub fn for_root(&self, root: &dyn Workspace) -> Result<Self, LoadError> {
        Ok(Self { has_config: true, ..self.in_workspace(Some(root), false)?.into_owned() })
    }

    /// The validator for one request. `is_file` says that the text has a path, and so may be a document.
    pub(crate) fn in_workspace(
        &self,
        root: Option<&dyn Workspace>,
        is_file: bool,
    ) -> Result<Cow<'_, Self>, LoadError> {
        let Some(root) = root.filter(|_| !self.has_config) else { return Ok(Cow::Borrowed(self)) };
        let Some(config) = search::from_workspace(root)? else { return Ok(Cow::Borrowed(self)) };
        let (mut found, path) = (self.clone(), config.path.clone());
        found.take_format(&config, Origin::of(root))?;
        if self.formats.schema.is_some() || self.formats.detects {
            found.formats = self.formats.clone();
        } else if !is_file {
            // As a document, a model's answer in plain prose would be valid.
            let schema = found.formats.schema.take().filter(|schema| schema.0.documents().is_none());
            found.formats = Formats { schema, ..Formats::default() };
        }
        found.take_rules(config, true).map(Cow::Owned).map_err(|source| LoadError::Wrong { path, source })
    }

    fn with_config_file(mut self, config: Config, is_for_any_format: bool) -> Result<Self, LoadError> {
        self.take_format(&config, Origin::Disk)?;
        let path = config.path.clone();
        let is_for_any_format = is_for_any_format || self.formats.detects;
        self.take_rules(config, is_for_any_format).map_err(|source| LoadError::Wrong { path, source })
    }

    /// Uses the severities and the policy of `config`. If it `may_be_for_another_format`, its policy may deny the
    /// actions of any shipped format. Any other name is a slip that would deny nothing.
    fn take_rules(self, config: Config, may_be_for_another_format: bool) -> Result<Self, SettingsError> {
        config.check_against(|| match self.formats.reader() {
            Reader::ActionPlan(own) if !may_be_for_another_format => own.definitions.action_names().collect(),
            Reader::ActionPlan(own) => own.definitions.action_names().chain(Format::action_names()).collect(),
            Reader::Chat(_) => Format::action_names().collect(),
        })?;
        Ok(Self { config, has_config: true, ..self })
    }

    /// Uses the format of `config` where none has been chosen, and keeps plans from changing its files.
    fn take_format(&mut self, config: &Config, origin: Origin) -> Result<(), LoadError> {
        self.guard(&config.path, origin);
        config.schema_files().chain(config.baseline_file()).for_each(|path| self.guard(&path, origin));
        if self.formats.schema.is_none() {
            let schemas: Vec<_> =
                config.schema_files().map(|path| origin.schema(&path)).collect::<Result<_, _>>()?;
            let rules =
                schemas.iter().filter_map(|schema| schema.0.documents()).flat_map(|it| &it.keys.rules);
            let codes: Vec<_> = rules.map(|rule| rule.code.get_ref().as_str()).collect();
            config
                .check_codes(&codes)
                .map_err(|source| LoadError::Wrong { path: config.path.clone(), source })?;
            self.formats.take_schemas(schemas).map_err(|why| config.fault(why))?;
        }
        self.take_named_format(config);
        Ok(())
    }

    fn take_named_format(&mut self, config: &Config) {
        match config.format.as_deref() {
            Some(AUTO) => self.formats.detects = true,
            Some(name) if self.formats.schema.is_none() && !self.formats.detects => {
                self.formats.schema = Schema::named(name).ok()
            }
            _ => {}
        }
    }

    /// Makes a settings file a `control-file`, under its own name and behind any link.
    fn guard(&mut self, path: &Path, origin: Origin) {
        let as_named = || Some(dunce::canonicalize(path.with_file_name(".")).ok()?.join(path.file_name()?));
        match origin {
            Origin::Disk => {
                self.settings_files.extend(dunce::canonicalize(path).into_iter().chain(as_named()))
            }
            Origin::Files(_) => self.settings_files.push(PathBuf::from(path)),
        }
    }
}
