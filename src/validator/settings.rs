//! The one place where settings are resolved: the caller's choices first, then a `plangate.toml`, then the defaults.
//!
//! The command line and both language bindings create their validator with [`Choices::open`]. A validator without a
//! configuration uses the configuration of each request's workspace: see [`Validator::in_workspace`].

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
use crate::workspace::disk::resolve_parent_links;

/// The settings that a user passes on the command line, or in a call from another language.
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
    /// The validator's format will be replaced later, so the policy may name the actions of any format.
    pub(crate) is_for_any_format: bool,
}

#[cfg(feature = "cli")]
#[derive(Debug, thiserror::Error)]
pub(crate) enum ChoiceError {
    #[error("a schema already sets the format, so it can only be combined with the format auto")]
    TwoFormats,
    #[error(transparent)]
    Unknown(#[from] crate::schema::UnknownFormat),
    #[error(transparent)]
    Load(#[from] LoadError),
}

#[cfg(feature = "cli")]
impl Choices {
    /// Creates the validator for these choices.
    ///
    /// If the choices name no configuration, each of `folders` is tried in turn, and the configuration nearest to it is
    /// used. If `folders` is empty, the validator uses the configuration of each request's workspace.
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
                validator.protect_file(path, Origin::Disk);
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
    /// Creates a validator from the configuration file at `path`, with the format or the schema file that the
    /// configuration names.
    ///
    /// # Errors
    /// If either file cannot be read, or has a mistake.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::new().with_config_file(Origin::Disk.config(path.as_ref())?, false)
    }

    /// Uses the severities and the policy of `config`. Also uses its format, unless a format has already been chosen.
    /// The validator then no longer looks for a `plangate.toml`.
    ///
    /// # Errors
    /// If the policy denies an action that the schema does not have.
    pub fn with_config(mut self, config: Config) -> Result<Self, SettingsError> {
        self.use_named_format(&config);
        self.use_rules(config, false)
    }

    /// Returns a copy of this validator that uses the `plangate.toml` for `root`. A validator that already has a
    /// configuration keeps it.
    ///
    /// Every method that takes a workspace does this automatically. Call it yourself so that [`prompt`](Self::prompt)
    /// includes the project's policy, or so that the settings files are read only once.
    ///
    /// # Errors
    /// If a configuration or schema file cannot be read, or has a mistake.
    pub fn for_root(&self, root: &dyn Workspace) -> Result<Self, LoadError> {
        Ok(Self { has_config: true, ..self.in_workspace(Some(root), false)?.into_owned() })
    }

    /// The validator for one request, with the configuration of its workspace. `is_file` means that the text has a
    /// path, and so may be a document.
    pub(crate) fn in_workspace(
        &self,
        root: Option<&dyn Workspace>,
        is_file: bool,
    ) -> Result<Cow<'_, Self>, LoadError> {
        let Some(root) = root.filter(|_| !self.has_config) else { return Ok(Cow::Borrowed(self)) };
        let Some(config) = search::from_workspace(root)? else { return Ok(Cow::Borrowed(self)) };
        let (mut found, path) = (self.clone(), config.path.clone());
        found.use_format(&config, Origin::of(root))?;
        if self.formats.schema.is_some() || self.formats.detects {
            found.formats = self.formats.clone();
        } else if !is_file {
            // A text without a path is a model's answer, so ignore the configured document formats. They would accept
            // plain prose as valid.
            let schema = found.formats.schema.take().filter(|schema| schema.0.documents().is_none());
            found.formats = Formats { schema, ..Formats::default() };
        }
        found.use_rules(config, true).map(Cow::Owned).map_err(|source| LoadError::Wrong { path, source })
    }

    fn with_config_file(mut self, config: Config, is_for_any_format: bool) -> Result<Self, LoadError> {
        self.use_format(&config, Origin::Disk)?;
        let path = config.path.clone();
        let is_for_any_format = is_for_any_format || self.formats.detects;
        self.use_rules(config, is_for_any_format).map_err(|source| LoadError::Wrong { path, source })
    }

    /// Uses the severities and the policy of `config`.
    ///
    /// The policy may deny the actions of this validator's format. With `may_be_for_another_format`, it may also deny
    /// those of any shipped format. Any other name is an error, because a misspelled name would deny nothing.
    fn use_rules(self, config: Config, may_be_for_another_format: bool) -> Result<Self, SettingsError> {
        config.check_denied_actions(|| match self.formats.reader() {
            Reader::ActionPlan(own) if !may_be_for_another_format => own.definitions.action_names().collect(),
            Reader::ActionPlan(own) => own.definitions.action_names().chain(Format::action_names()).collect(),
            Reader::Chat(_) => Format::action_names().collect(),
        })?;
        Ok(Self { config, has_config: true, ..self })
    }

    /// Uses the format of `config` if no format has been chosen. Also protects the configuration file, and the files
    /// that it names, from changes by a plan.
    fn use_format(&mut self, config: &Config, origin: Origin) -> Result<(), LoadError> {
        self.protect_file(&config.path, origin);
        config.schema_files().chain(config.baseline_file()).for_each(|path| self.protect_file(&path, origin));
        if self.formats.schema.is_none() {
            let schemas: Vec<_> =
                config.schema_files().map(|path| origin.schema(&path)).collect::<Result<_, _>>()?;
            let rules =
                schemas.iter().filter_map(|schema| schema.0.documents()).flat_map(|it| &it.keys.rules);
            let codes: Vec<_> = rules.map(|rule| rule.code.get_ref().as_str()).collect();
            config
                .check_codes(&codes)
                .map_err(|source| LoadError::Wrong { path: config.path.clone(), source })?;
            self.formats.use_schemas(schemas).map_err(|why| config.fault(why))?;
        }
        self.use_named_format(config);
        Ok(())
    }

    fn use_named_format(&mut self, config: &Config) {
        match config.format.as_deref() {
            Some(AUTO) => self.formats.detects = true,
            Some(name) if self.formats.schema.is_none() && !self.formats.detects => {
                self.formats.schema = Schema::named(name).ok()
            }
            _ => {}
        }
    }

    /// Makes the `control-file` rule protect a settings file. If the file is a link, both the link and its target are
    /// protected.
    fn protect_file(&mut self, path: &Path, origin: Origin) {
        match origin {
            Origin::Disk => self
                .settings_files
                .extend(dunce::canonicalize(path).into_iter().chain(resolve_parent_links(path))),
            Origin::Files(_) => self.settings_files.push(PathBuf::from(path)),
        }
    }
}
