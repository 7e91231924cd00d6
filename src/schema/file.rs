//! A schema file as it is written. The comments here become its JSON Schema.

use serde::Deserialize;
use toml::Spanned;

use super::documents::{
    CommandDef, CreatedDef, DocumentKeys, FileKind, NearMiss, NodeDef, ParallelDef, ReferenceDef, StatusDef,
    TextRule, WavesDef,
};
use crate::plan::Effect;

/// A format of action plans or of plan documents, for plangate.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct SchemaFile {
    /// The version of this file's format: 1, which is also the default.
    #[serde(rename = "version")]
    pub(super) _version: Option<u32>,
    /// The shipped format to start from, such as `builtin` or `kiro`. Without it, this file declares the whole format.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub(super) extends: Option<Spanned<String>>,
    /// The format's name in reports. The default is the name of the extended format, or `custom`.
    pub(super) name: Option<String>,
    /// What the format is for.
    pub(super) description: Option<String>,
    /// The known keys of the metadata list under the title. If no keys are declared, the list is optional.
    #[serde(default)]
    pub(super) metadata: Vec<Field>,
    /// The level-2 sections, in order.
    #[serde(default)]
    pub(super) section: Vec<Section>,
    /// The actions. An action with the name of an inherited action replaces the inherited one.
    #[serde(default)]
    pub(super) action: Vec<Action>,
    /// For documents: the kinds of file, tried in order.
    #[serde(default)]
    file: Vec<FileKind>,
    /// For documents: the sections, items and lines that make up the tree.
    #[serde(default)]
    node: Vec<NodeDef>,
    /// For documents: patterns for malformed lines that were meant to be nodes.
    #[serde(default)]
    near: Vec<NearMiss>,
    /// For documents: required and forbidden text.
    #[serde(default)]
    rule: Vec<TextRule>,
    /// For documents: the ids that must resolve.
    #[serde(default)]
    reference: Vec<ReferenceDef>,
    /// For documents: where the commands are.
    #[serde(default)]
    command: Vec<CommandDef>,
    /// For documents: the tasks that may run in parallel.
    #[serde(default)]
    parallel: Vec<ParallelDef>,
    /// For documents: the files that must exist once a task is ticked.
    #[serde(default)]
    created: Vec<CreatedDef>,
    /// For documents: the statuses that must agree.
    #[serde(default)]
    status: Vec<StatusDef>,
    /// For documents: the plans that run in waves.
    #[serde(default)]
    waves: Vec<WavesDef>,
}

impl SchemaFile {
    pub(super) fn take_document_keys(&mut self) -> DocumentKeys {
        use std::mem::take;
        DocumentKeys {
            files: take(&mut self.file),
            nodes: take(&mut self.node),
            near_misses: take(&mut self.near),
            rules: take(&mut self.rule),
            references: take(&mut self.reference),
            commands: take(&mut self.command),
            parallels: take(&mut self.parallel),
            created: take(&mut self.created),
            statuses: take(&mut self.status),
            waves: take(&mut self.waves),
        }
    }

    pub(super) fn declares_plans(&self) -> bool {
        !(self.metadata.is_empty() && self.section.is_empty() && self.action.is_empty())
    }
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Section {
    /// The text of its heading.
    #[cfg_attr(test, schemars(with = "String"))]
    pub(super) name: Spanned<String>,
    /// The section's purpose, as shown in the prompt.
    #[serde(default)]
    pub(super) description: String,
    pub(super) body: SectionBody,
    /// Whether a plan must have this text or memos section. The default is true.
    pub(super) required: Option<bool>,
    /// Whether this text section may be plain paragraphs and lists in place of its block.
    #[serde(default)]
    pub(super) allow_prose: bool,
}

/// What a section holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SectionBody {
    /// One code block of free text.
    Text,
    /// One code block of `[+]` and `[-]` lines.
    Memos,
    /// One or more actions.
    Actions,
    /// Free Markdown to the end of the file, in place of the actions.
    Message,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Action {
    /// The code span in its heading.
    #[cfg_attr(test, schemars(with = "String"))]
    pub(super) name: Spanned<String>,
    /// Other names for it.
    #[serde(default)]
    pub(super) aliases: Vec<String>,
    /// What the action does, as shown in the prompt.
    #[serde(default)]
    pub(super) description: String,
    /// The default is `none`.
    pub(super) body: Option<Body>,
    pub(super) effect: Option<Effect>,
    /// Its fields. Every action also has an optional Description.
    #[serde(default)]
    pub(super) fields: Vec<Field>,
    /// The headings of the two blocks of each edit in an `edits` body. The default is `["FIND:", "REPLACE:"]`.
    pub(super) labels: Option<[String; 2]>,
    /// Whether a block may be empty. The default is true only with the effect `create`.
    pub(super) allow_empty: Option<bool>,
    /// Whether the effect `delete` or `move` also accepts a folder. A folder's path ends with `/`.
    #[serde(default)]
    pub(super) allow_folders: bool,
    /// With the effect `edit`: whether one match of whole lines wins over matches inside other lines.
    #[serde(default)]
    pub(super) prefer_whole_lines: bool,
    /// A field whose presence makes the body optional.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub(super) body_optional_with: Option<Spanned<String>>,
}

/// What follows an action's fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Body {
    /// Nothing.
    None,
    /// One fenced block.
    Block,
    /// One or more fenced blocks.
    Blocks,
    /// One or more pairs of labelled blocks.
    Edits,
    /// Free Markdown.
    Message,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Field {
    /// The field's key. Results use the key in snake_case.
    #[cfg_attr(test, schemars(with = "String"))]
    pub(super) name: Spanned<String>,
    /// The default is `text`.
    #[serde(rename = "type")]
    pub(super) kind: Option<FieldType>,
    /// Other keys for the field.
    #[serde(default)]
    pub(super) aliases: Vec<String>,
    /// Other keys for a `resource` field. With these keys, the value must be a path and not a URL.
    #[serde(default)]
    pub(super) path_aliases: Vec<String>,
    /// Whether leaving it out is an error.
    #[serde(default)]
    pub(super) required: bool,
    /// Whether leaving it out is a warning.
    #[serde(default)]
    pub(super) recommended: bool,
    pub(super) role: Option<Role>,
    /// The only values allowed.
    #[serde(default)]
    pub(super) values: Vec<String>,
    /// A regular expression that the whole value must match.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub(super) pattern: Option<Spanned<String>>,
    /// A value to show in the prompt and in help.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub(super) example: Option<Spanned<String>>,
}

/// How a field's value is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FieldType {
    /// Any text.
    Text,
    /// `true` or `false`.
    Bool,
    /// Digits.
    Integer,
    /// A line number or a range of them: `7`, `2-25`, `50-`, `-20`.
    Lines,
    /// A path in the project.
    Path,
    /// A path or a URL.
    Resource,
    /// A nested list of paths.
    Paths,
    /// A nested list of `KEY: value`.
    Map,
}

/// How the pre-flight checks use a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Role {
    /// What the effect acts on. The default is the first required path or resource.
    Target,
    /// A bool that lets `create` replace a file. This is the default role of a bool named Overwrite.
    Overwrite,
    /// A bool that lets `edit` replace every match. This is the default role of a bool named Match All.
    MatchAll,
    /// A bool that makes `edit` skip a match that is part of a longer word.
    WholeWords,
    /// Where `move` puts the target. The default is the next required path.
    Destination,
    /// A bool that says whether the file of a `create` or a `set-mode` is executable.
    Executable,
    /// Paths that must exist.
    Existing,
    /// A path that must be a folder.
    Folder,
    /// A command. With the effect `run`, this is the default role of a text field named Command, Cmd, Script or Run. If
    /// the action has no such field and no block, every text field but Description gets this role.
    Command,
}
