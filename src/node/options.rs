//! The option objects that JavaScript passes. An unknown key is an error.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use napi::{Error, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::cli::setup::{Choices, Setup};
use crate::job::{self, Job};
use crate::{DiskWorkspace, MemoryWorkspace, Rule, Safety, Schema, tidy};

pub(super) fn error(cause: impl ToString) -> Error {
    Error::from_reason(cause.to_string())
}

pub(super) fn read<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(error)
}

pub(super) fn open(root: &Path) -> Result<DiskWorkspace> {
    DiskWorkspace::open(root)
        .map_err(|cause| error(format!("cannot use the root {}: {cause}", root.display())))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Settings {
    format: Option<String>,
    schema: Option<PathBuf>,
    schema_text: Option<String>,
    config: Option<PathBuf>,
    require_end: bool,
    deny_hazards: bool,
}

impl Settings {
    pub(super) fn open(self) -> Result<Setup> {
        let Self { format, schema, schema_text, config, require_end, deny_hazards } = self;
        let read_schema = schema_text.as_deref().map(Schema::from_toml).transpose().map_err(error)?;
        Setup::open(&Choices {
            format,
            schema,
            read_schema,
            config,
            require_end,
            deny_hazards,
            ..Choices::default()
        })
        .map_err(error)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Options {
    pub(super) root: Option<Root>,
    path: Option<String>,
    fix: bool,
    unsafe_fixes: bool,
    extend_safe_fixes: Vec<Rule>,
    stop_reason: Option<String>,
    resume_from: Option<usize>,
    pub(super) skip_commands: bool,
    pub(super) allow_hazards: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "root must be a folder, or an object from paths to text")]
pub(super) enum Root {
    Folder(PathBuf),
    Files(BTreeMap<String, String>),
}

impl Options {
    pub(super) fn job(self) -> Result<Job> {
        Ok(Job {
            root: match self.root {
                Some(Root::Folder(folder)) => Some(Box::new(open(&folder)?)),
                Some(Root::Files(files)) => Some(Box::new(MemoryWorkspace::from_iter(files))),
                None => None,
            },
            path: self.path,
            fixes: job::fixes(self.fix, self.unsafe_fixes, &self.extend_safe_fixes).map_err(error)?,
            also_fixes: self.extend_safe_fixes,
            stop_reason: self.stop_reason.map(|word| word.parse()).transpose().map_err(error)?,
            from: self.resume_from,
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct TidyOptions {
    enable: Vec<String>,
    disable: Vec<String>,
    unsafe_fixes: bool,
}

impl TidyOptions {
    pub(super) fn read(self) -> Result<tidy::Options> {
        let options = tidy::Options::default().allow(Safety::allowing(self.unsafe_fixes));
        options.switch(&self.enable, &self.disable).map_err(error)
    }
}
