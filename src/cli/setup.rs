//! Finds and reads the configuration, the schema and the workspace.

use std::path::{Path, PathBuf};

use globset::GlobMatcher;

use super::status::Failure;
use super::{files, inputs};
use crate::{
    Config, DiskWorkspace, Request, Safety, Schema, SettingsError, StopReason, Validator, Workspace, source,
};

/// What a user has asked for, on the command line or in a call.
#[derive(Debug, Clone, Default)]
pub(crate) struct Choices {
    pub(crate) schema: Option<PathBuf>,
    pub(crate) config: Option<PathBuf>,
    pub(crate) root: Option<PathBuf>,
    pub(crate) require_end: bool,
    pub(crate) deny_hazards: bool,
    pub(crate) stop_reason: Option<StopReason>,
}

pub(crate) struct Setup {
    pub(crate) validator: Validator,
    pub(crate) schema: Schema,
    stop_reason: Option<StopReason>,
    root: Option<DiskWorkspace>,
    include: Vec<GlobMatcher>,
    /// The configuration's folder, from which `include` counts.
    base: PathBuf,
}

impl Setup {
    /// As [`open`](Self::open), with the nearest configuration if none is named.
    pub(super) fn load(choices: &Choices) -> Result<Self, Failure> {
        let nearest = || {
            let here = std::env::current_dir().ok()?;
            here.ancestors()
                .map(|folder| folder.join("plangate.toml"))
                .find(|file| file.symlink_metadata().is_ok())
        };
        Self::open(&Choices { config: choices.config.clone().or_else(nearest), ..choices.clone() })
    }

    pub(crate) fn open(choices: &Choices) -> Result<Self, Failure> {
        let config_file = choices.config.as_deref();
        let config = config_file.map(|path| read(path, Config::from_toml)).transpose()?.unwrap_or_default();
        let folder = config_file.and_then(Path::parent).unwrap_or(Path::new(""));
        let schema = choices.schema.clone().or_else(|| config.schema_path().map(|path| folder.join(path)));
        let schema: Schema =
            schema.map(|path| read(&path, Schema::from_toml)).transpose()?.unwrap_or_default();
        let include = config.include.clone();
        let validator = Validator::new().with_schema(schema.clone());
        let validator = if choices.deny_hazards { validator.deny_hazards() } else { validator };
        let validator =
            if choices.require_end { validator.require_end() } else { validator }.with_config(config);
        let open =
            |root| DiskWorkspace::open(root).map_err(|error| Failure::io(root, "use the root", &error));
        Ok(Self {
            validator: validator.map_err(|error| located(config_file.unwrap_or(folder), &error))?,
            schema,
            stop_reason: choices.stop_reason,
            root: choices.root.as_deref().map(open).transpose()?,
            base: if include.is_empty() {
                PathBuf::new()
            } else {
                folder.join(".").canonicalize().map_err(Failure::reading(folder))?
            },
            include,
        })
    }

    /// The request to judge `text`, after the fixes that are allowed.
    pub(crate) fn request<'a>(&'a self, text: &'a str, fixes: Option<Safety>) -> Request<'a> {
        let workspace = self.root.as_ref().map(|root| root as &dyn Workspace);
        Request { text, workspace, fixes, stop_reason: self.stop_reason }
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
    Failure::new(format!("{}:{}:{}: {}", path.display(), error.line, error.column, error.message))
}
