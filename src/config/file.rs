//! A configuration file as it is written. The comments here become its JSON Schema.

use std::collections::BTreeMap;

use crate::diagnostic::Level;
use serde::Deserialize;
use toml::Spanned;

/// Configuration for plangate.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct ConfigFile {
    /// The version of this file's format: 1, which is also the default.
    #[serde(rename = "version")]
    _version: Option<u32>,
    /// A schema file, or a list of them, relative to this file. With several, each file's format is detected.
    #[cfg_attr(test, schemars(with = "Option<SchemaFiles>"))]
    pub(super) schema: Option<Spanned<SchemaFiles>>,
    /// A shipped format such as `openspec`, or `auto` to detect the format of each file.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub(super) format: Option<Spanned<String>>,
    /// The files in a folder that are plans, as globs relative to this file. The default is every `*.md`.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub(super) include: Vec<Spanned<String>>,
    /// The files and folders that a search skips, in the syntax of `.gitignore`.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub(super) exclude: Vec<Spanned<String>>,
    /// A file of known faults, relative to this one. `check` and `fix` report only other faults.
    pub(super) baseline: Option<String>,
    /// Whether a plan must end with the line `<!-- end of plan -->`.
    #[serde(default, rename = "require-end")]
    pub(super) require_end: bool,
    /// A level for each rule code.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "RulesTable"))]
    pub(super) rules: BTreeMap<Spanned<String>, Level>,
    #[serde(default)]
    pub(super) policy: PolicyTable,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "`schema` must be a file's name, or a list of them")]
pub(super) enum SchemaFiles {
    One(String),
    Several(Vec<String>),
}

/// How `[rules]` looks to an editor.
#[cfg(test)]
#[derive(schemars::JsonSchema)]
#[expect(dead_code, reason = "it only gives the JSON Schema")]
struct RulesTable {
    /// The level of every hazard that is not named.
    hazards: Option<Level>,
    #[serde(flatten)]
    rules: BTreeMap<crate::Rule, Level>,
}

/// What plans may do. It helps review, and is not a sandbox.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct PolicyTable {
    /// Actions that no plan may use.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub(super) deny_actions: Vec<Spanned<String>>,
    /// The paths that no plan may write or delete, in the syntax of `.gitignore`.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub(super) protect: Vec<Spanned<String>>,
    /// The paths that no plan may read and no report may quote, in the syntax of `.gitignore`.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub(super) deny_reads: Vec<Spanned<String>>,
    /// Regular expressions. Each command must start with a match of one of them. Without this key, all commands are
    /// allowed.
    #[cfg_attr(test, schemars(with = "Option<Vec<String>>"))]
    pub(super) allow_commands: Option<Vec<Spanned<String>>>,
    /// Regular expressions that no command may match.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub(super) deny_commands: Vec<Spanned<String>>,
    /// The most actions that a plan may have.
    pub(super) max_actions: Option<usize>,
}
