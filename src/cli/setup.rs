//! Finds and reads the configuration, the schema and the workspace.

use std::path::{Path, PathBuf};

use globset::GlobMatcher;

use super::args::Settings;
use super::{Failure, files, inputs};
use crate::{Config, DiskWorkspace, Report, Safety, Schema, SettingsError, Validator, Workspace, source};

pub(crate) struct Setup {
    pub(crate) validator: Validator,
    root: Option<DiskWorkspace>,
    include: Vec<GlobMatcher>,
    /// The configuration's folder, from which `include` counts.
    base: PathBuf,
}

impl Setup {
    pub(super) fn load(settings: &Settings, root: Option<&Path>) -> Result<Self, Failure> {
        let nearest = || {
            let here = std::env::current_dir().ok()?;
            here.ancestors()
                .map(|folder| folder.join("plangate.toml"))
                .find(|file| file.symlink_metadata().is_ok())
        };
        Self::open(settings.schema.as_deref(), settings.config.clone().or_else(nearest).as_deref(), root)
    }

    pub(crate) fn open(
        schema: Option<&Path>,
        config_file: Option<&Path>,
        root: Option<&Path>,
    ) -> Result<Self, Failure> {
        let config = config_file.map(|path| read(path, Config::from_toml)).transpose()?.unwrap_or_default();
        let folder = config_file.and_then(Path::parent).unwrap_or(Path::new(""));
        let schema =
            schema.map(Path::to_owned).or_else(|| config.schema_path().map(|path| folder.join(path)));
        let schema = schema.map(|path| read(&path, Schema::from_toml)).transpose()?.unwrap_or_default();
        let include = config.include.clone();
        let validator = Validator::new().with_schema(schema).with_config(config);
        let open = |root| DiskWorkspace::open(root).map_err(|error| Failure::at(root, "use the root", error));
        Ok(Self {
            validator: validator.map_err(|error| located(config_file.unwrap_or(folder), &error))?,
            root: root.map(open).transpose()?,
            base: if include.is_empty() {
                PathBuf::new()
            } else {
                folder.join(".").canonicalize().map_err(Failure::reading(folder))?
            },
            include,
        })
    }

    pub(crate) fn workspace(&self) -> Option<&dyn Workspace> {
        self.root.as_ref().map(|root| root as &dyn Workspace)
    }

    /// The verdict on a plan, after the fixes that `repair` allows.
    pub(crate) fn judge(&self, text: &str, repair: Option<Safety>) -> Report {
        match repair {
            Some(allowed) => self.validator.repair(text, allowed, self.workspace()).report,
            None => self.validator.judge(text, self.workspace()),
        }
    }

    /// Whether a file that was found in a folder is a plan.
    pub(super) fn includes(&self, path: &Path) -> bool {
        let real = (!self.include.is_empty()).then(|| path.canonicalize().ok()).flatten();
        match real.as_ref().and_then(|real| real.strip_prefix(&self.base).ok()) {
            Some(relative) => self.include.iter().any(|glob| glob.is_match(relative)),
            None => inputs::is_markdown(path),
        }
    }
}

fn read<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, SettingsError>) -> Result<T, Failure> {
    let bytes = files::read(path)?;
    let (text, _) = source::decode(&bytes).map_err(|error| Failure::at(path, "read", error))?;
    parse(&text).map_err(|error| located(path, &error))
}

fn located(path: &Path, error: &SettingsError) -> Failure {
    Failure(format!("{}:{}:{}: {}", path.display(), error.line, error.column, error.message))
}
