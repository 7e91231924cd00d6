//! The option objects that JavaScript passes. An unknown key is an error.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::bindings::{Call, Failure, Method, Result, Root};
use crate::validator::settings::Choices;
use crate::{MemoryWorkspace, Safety, Schema, Validator, tidy};

pub(super) fn read<T: DeserializeOwned>(options: Value) -> Result<T> {
    serde_json::from_value(options).map_err(|error| Failure::Type(error.to_string()))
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
    pub(super) fn open(self) -> Result<Validator> {
        let Self { format, schema, schema_text, config, require_end, deny_hazards } = self;
        let read_schema =
            schema_text.as_deref().map(Schema::from_toml).transpose().map_err(Failure::value)?;
        Ok(Choices { format, schema, read_schema, config, require_end, deny_hazards, ..Choices::default() }
            .open(&[])?)
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "root must be a folder, or an object from paths to text")]
enum GivenRoot {
    Folder(PathBuf),
    Files(BTreeMap<String, String>),
}

fn open(root: Option<GivenRoot>) -> Result<Option<Root>> {
    root.map(|root| match root {
        GivenRoot::Folder(folder) => Root::open(&folder),
        GivenRoot::Files(files) => Ok(Root::Memory(MemoryWorkspace::from_iter(files))),
    })
    .transpose()
}

/// The options of a method that takes nothing but a root.
pub(super) fn root(options: Value) -> Result<Option<Root>> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct OnlyRoot {
        root: Option<GivenRoot>,
    }
    open(read::<OnlyRoot>(options)?.root)
}

pub(super) fn call(method: Method, options: Value) -> Result<Call> {
    #[derive(Deserialize)]
    struct Options {
        root: Option<GivenRoot>,
        #[serde(flatten)]
        others: Map<String, Value>,
    }
    let Options { root, others } = read(options)?;
    let options = others.into_iter().map(|(written, value)| (snake_case(&written), written, value));
    Call::new(method, open(root)?, options.collect())
}

fn snake_case(camel_case: &str) -> String {
    let mut name = String::new();
    for c in camel_case.chars() {
        // An underscore is doubled, so that a Python-style name such as `no_undo` is rejected as unknown.
        if c.is_ascii_uppercase() || c == '_' {
            name.push('_');
        }
        name.push(c.to_ascii_lowercase());
    }
    name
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
        options.switch(&self.enable, &self.disable).map_err(Failure::value)
    }
}
