//! Finds and reads the configuration, the schema and the workspace.

use std::path::{Path, PathBuf};

use globset::GlobMatcher;

use super::location::Location;
use super::status::Failure;
use super::{files, inputs};
use crate::project::parse_settings;
use crate::schema::AUTO;
use crate::{
    Config, DiskWorkspace, LoadError, Request, Rule, Safety, Schema, SettingsError, StopReason, Validator,
    Workspace,
};

pub(super) const CONFIG_FILE: &str = "plangate.toml";

/// What a user has asked for, on the command line or in a call.
#[derive(Debug, Clone, Default)]
pub(crate) struct Choices {
    pub(crate) format: Option<String>,
    pub(crate) schema: Option<PathBuf>,
    /// In the place of a schema file.
    pub(crate) read_schema: Option<Schema>,
    pub(crate) config: Option<PathBuf>,
    pub(crate) root: Option<PathBuf>,
    pub(crate) require_end: bool,
    pub(crate) deny_hazards: bool,
    pub(crate) also_fixes: Vec<Rule>,
    pub(crate) stop_reason: Option<StopReason>,
}

pub(crate) struct Setup {
    pub(crate) validator: Validator,
    stop_reason: Option<StopReason>,
    also_fixes: Vec<Rule>,
    pub(super) root: Option<DiskWorkspace>,
    pub(super) include: Vec<GlobMatcher>,
    /// The configuration's folder, from which `include` counts.
    base: PathBuf,
}

impl Setup {
    /// As [`open`](Self::open), with the nearest configuration if none is named.
    pub(super) fn load(choices: &Choices) -> Result<Self, Failure> {
        Self::load_from(&std::env::current_dir().unwrap_or_default(), choices)
    }

    pub(super) fn load_from(here: &Path, choices: &Choices) -> Result<Self, Failure> {
        let nearest = || {
            here.ancestors()
                .map(|folder| folder.join(CONFIG_FILE))
                .find(|file| file.symlink_metadata().is_ok())
        };
        Self::open(&Choices { config: choices.config.clone().or_else(nearest), ..choices.clone() })
    }

    pub(crate) fn open(choices: &Choices) -> Result<Self, Failure> {
        let config_file = choices.config.as_deref();
        let mut config: Config =
            config_file.map(|path| read(path, Config::from_toml)).transpose()?.unwrap_or_default();
        let folder = config_file.and_then(Path::parent).unwrap_or(Path::new(""));
        let named = choices.format.as_deref().filter(|&name| name != AUTO);
        let configured = config.schema_path().map(|path| folder.join(path));
        let schema = match (named, choices.schema.as_ref().or(configured.as_ref())) {
            (None, _) if choices.read_schema.is_some() && choices.schema.is_none() => {
                choices.read_schema.clone()
            }
            _ if choices.read_schema.is_some() => {
                return Err(Failure::new("the schema's text already gives the format"));
            }
            (Some(_), _) if choices.schema.is_some() => {
                return Err(Failure::new("a schema file already gives the format; only auto can go with it"));
            }
            (Some(name), _) => Some(Schema::named(name).map_err(Failure::new)?),
            (None, file) => file.map(|path| read(path, Schema::from_toml)).transpose()?,
        };
        config.format.take_if(|_| choices.format.is_some());
        let include = config.include.clone();
        let validator = schema.into_iter().fold(Validator::new(), Validator::with_schema);
        let validator =
            if choices.format.as_deref() == Some(AUTO) { validator.detect_format() } else { validator };
        let validator = if choices.deny_hazards { validator.deny_hazards() } else { validator };
        let validator =
            if choices.require_end { validator.require_end() } else { validator }.with_config(config);
        let open =
            |root| DiskWorkspace::open(root).map_err(|error| Failure::io(root, "use the root", &error));
        Ok(Self {
            validator: validator.map_err(|source| {
                Failure::new(LoadError::Wrong { path: config_file.unwrap_or(folder).into(), source })
            })?,
            stop_reason: choices.stop_reason,
            also_fixes: choices.also_fixes.clone(),
            root: choices.root.as_deref().map(open).transpose()?,
            base: if include.is_empty() {
                PathBuf::new()
            } else {
                folder.join(".").canonicalize().map_err(Failure::reading(folder))?
            },
            include,
        })
    }

    pub(crate) fn schema(&self) -> Schema {
        self.validator.formats.schema.clone().unwrap_or_default()
    }

    /// Where the file at `path` lies, if it has a path.
    pub(crate) fn locate(&self, path: Option<&Path>) -> Result<Location, Failure> {
        path.map_or(Ok(Location::default()), |path| {
            // Only a document has neighbours, and to find them takes calls to the system.
            let has_neighbours = !self.validator.formats.takes_all();
            Location::of(path, self.root.as_ref(), has_neighbours).map_err(Failure::reading(path))
        })
    }

    /// The request to judge `text`, after the fixes that are allowed.
    pub(crate) fn request<'a>(
        &'a self,
        text: &'a str,
        location: &'a Location,
        fixes: Option<Safety>,
    ) -> Request<'a> {
        let [workspace, neighbours] =
            [&self.root, &location.disk].map(|root| root.as_ref().map(|root| root as &dyn Workspace));
        Request {
            path: location.path.as_deref(),
            workspace,
            neighbours,
            fixes,
            also_fixes: &self.also_fixes,
            stop_reason: self.stop_reason,
            ..Request::new(text)
        }
    }

    /// Whether a file that was found in a folder may be a plan, by its name.
    pub(super) fn includes(&self, path: &Path) -> bool {
        let real = (!self.include.is_empty()).then(|| files::behind_linked_folders(path)).flatten();
        match real.as_ref().and_then(|real| real.strip_prefix(&self.base).ok()) {
            Some(relative) => self.include.iter().any(|glob| glob.is_match(relative)),
            None => inputs::is_markdown(path),
        }
    }
}

fn read<T>(path: &Path, parse: fn(&str) -> Result<T, SettingsError>) -> Result<T, Failure> {
    parse_settings(path, &files::read(path)?, parse).map_err(Failure::new)
}
