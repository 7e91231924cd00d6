//! Finding and reading a project's configuration files.

use std::io;
use std::path::{Path, PathBuf};

use super::Config;
use crate::paths::{self, CONFIG_FILE};
use crate::schema::Schema;
use crate::source::toml_file::SettingsError;
use crate::source::{self, MAX_INPUT};
use crate::workspace::disk::read_at_most;
use crate::workspace::{Workspace, git};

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

/// Where settings files are read from.
#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    Disk,
    /// A workspace that is not a folder on disk.
    Files(&'a dyn Workspace),
}

impl<'a> Origin<'a> {
    pub(crate) fn of(workspace: &'a dyn Workspace) -> Self {
        if workspace.as_disk().is_some() { Self::Disk } else { Self::Files(workspace) }
    }

    fn read<T>(self, path: &Path, parse: fn(&str) -> Result<T, SettingsError>) -> Result<T, LoadError> {
        let unreadable = |source| LoadError::Unreadable { path: path.to_owned(), source };
        let bytes = match self {
            Self::Disk => read_at_most(path, MAX_INPUT + 1),
            Self::Files(files) => files.read(&paths::clean(&paths::with_slashes(path)), MAX_INPUT + 1),
        };
        let bytes = bytes.map_err(unreadable)?;
        let (text, _) = source::decode(&bytes).map_err(|error| unreadable(io::Error::other(error)))?;
        parse(&text).map_err(|source| LoadError::Wrong { path: path.to_owned(), source })
    }

    pub(crate) fn schema(self, path: &Path) -> Result<Schema, LoadError> {
        self.read(path, Schema::from_toml)
    }

    pub(crate) fn config(self, path: &Path) -> Result<Config, LoadError> {
        let mut config = self.read(path, Config::from_toml)?;
        config.path = path.to_owned();
        if let Self::Disk = self {
            let folder = dunce::canonicalize(path.with_file_name("."))
                .map_err(|source| LoadError::Unreadable { path: path.to_owned(), source })?;
            config.set_folder(folder).map_err(|source| LoadError::Wrong { path: path.to_owned(), source })?;
        }
        Ok(config)
    }
}

/// The configuration files in `folder` and above it, nearest first, up to the top of its repository.
pub(crate) fn files_from(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for folder in folder.ancestors() {
        let file = folder.join(CONFIG_FILE);
        if file.symlink_metadata().is_ok() {
            found.push(file);
        }
        if git::is_repository_root(folder) {
            break;
        }
    }
    found
}

/// The nearest configuration from `folder` up, with the policies of those above it.
pub(crate) fn from_folder(folder: &Path) -> Result<Option<Config>, LoadError> {
    let mut nearest: Option<Config> = None;
    for file in files_from(folder) {
        let config = Origin::Disk.config(&file)?;
        match &mut nearest {
            Some(nearest) => nearest.inherit(config),
            None => nearest = Some(config),
        }
    }
    Ok(nearest)
}

/// The configuration that applies to a workspace, if it has one.
pub(crate) fn from_workspace(workspace: &dyn Workspace) -> Result<Option<Config>, LoadError> {
    if let Some(disk) = workspace.as_disk() {
        return from_folder(disk.path());
    }
    match workspace.entry(CONFIG_FILE) {
        Ok(Some(_)) => Origin::Files(workspace).config(Path::new(CONFIG_FILE)).map(Some),
        Ok(None) => Ok(None),
        Err(source) => Err(LoadError::Unreadable { path: CONFIG_FILE.into(), source }),
    }
}
