//! A validator with a project's own settings: from files that the caller names, or that are found from the root.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::config::search::{self, Origin};
use crate::formats::Formats;
use crate::schema::{AUTO, Format};
use crate::workspace::Workspace;
use crate::{Config, LoadError, Schema, Validator};

impl Validator {
    /// A validator with the configuration at `path`, and the format or the schema file that it names.
    ///
    /// # Errors
    /// If either file cannot be read, or has a mistake.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::new().configured(Origin::Disk.config(path.as_ref())?, Origin::Disk)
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
        let mut found = self.clone();
        found.take_format(&config, Origin::of(root))?;
        // As a document, a model's answer in plain prose would be valid.
        if !is_file {
            let of_plans = found.formats.schema.take().filter(|schema| schema.0.documents().is_none());
            found.formats = Formats { schema: of_plans, detects: false };
        }
        if self.formats.schema.is_some() || self.formats.detects {
            found.formats = self.formats.clone();
        }
        // The file may have been written for another format than the caller's, so only a name of none is a slip.
        let known = || {
            let shipped = Format::names().filter_map(Format::shipped).filter_map(|format| match format {
                Format::Plans(format) => Some(&**format),
                Format::Documents(_) => None,
            });
            let shipped =
                shipped.flat_map(|format| format.definitions.action_names()).map(|name| -> &str { name });
            shipped.chain(found.formats.of_plans().definitions.action_names()).collect()
        };
        config
            .check_against(known)
            .map_err(|source| LoadError::Wrong { path: config.path.clone(), source })?;
        Ok(Cow::Owned(Self { config, has_config: true, ..found }))
    }

    /// This validator with `config`, which was read from a file, and with the format that it gives.
    pub(crate) fn configured(mut self, config: Config, origin: Origin) -> Result<Self, LoadError> {
        self.take_format(&config, origin)?;
        let path = config.path.clone();
        self.with_config(config).map_err(|source| LoadError::Wrong { path, source })
    }

    /// Uses the format of `config` where none has been chosen, and keeps plans from changing its files.
    fn take_format(&mut self, config: &Config, origin: Origin) -> Result<(), LoadError> {
        self.guard(&config.path, origin);
        if let Some(path) = config.schema_file() {
            self.guard(&path, origin);
            if self.formats.schema.is_none() {
                self.formats.schema = Some(origin.schema(&path)?);
            }
        }
        self.take_named_format(config);
        Ok(())
    }

    pub(crate) fn take_named_format(&mut self, config: &Config) {
        match config.format.as_deref() {
            Some(AUTO) => self.formats.detects = true,
            Some(name) if self.formats.schema.is_none() && !self.formats.detects => {
                self.formats.schema = Schema::named(name).ok();
            }
            _ => {}
        }
    }

    /// Makes a settings file a `control-file`, under its own name and behind any link.
    pub(crate) fn guard(&mut self, path: &Path, origin: Origin) {
        let as_named = || Some(dunce::canonicalize(path.with_file_name(".")).ok()?.join(path.file_name()?));
        match origin {
            Origin::Disk => {
                self.settings_files.extend(dunce::canonicalize(path).into_iter().chain(as_named()))
            }
            Origin::Files(_) => self.settings_files.push(PathBuf::from(path)),
        }
    }
}
