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
    /// The format's name in reports. The default is that of the format which it extends, or `custom`.
    pub(super) name: Option<String>,
    /// What the format is for.
    pub(super) description: Option<String>,
    /// The known keys of the list under the title. With none, that list is optional.
    #[serde(default)]
    pub(super) metadata: Vec<Field>,
    /// The level-2 sections, in order.
    #[serde(default)]
    pub(super) section: Vec<Section>,
    /// The actions. One with the name of an inherited action replaces it.
    #[serde(default)]
    pub(super) action: Vec<Action>,
    /// For documents: the kinds of file, tried in order.
    #[serde(default)]
    file: Vec<FileKind>,
    /// For documents: the sections, items and lines that make up the tree.
    #[serde(default)]
    node: Vec<NodeDef>,
    /// For documents: the lines that are nearly a node.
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
    /// For documents: the tasks that may run together.
    #[serde(default)]
    parallel: Vec<ParallelDef>,
    /// For documents: the files that ticked tasks were to create.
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
    /// What it is for, in the prompt.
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
    /// What it does, in the prompt.
    #[serde(default)]
    pub(super) description: String,
    /// The default is `none`.
    pub(super) body: Option<Body>,
    pub(super) effect: Option<Effect>,
    /// Its fields. Every action also has an optional Description.
    #[serde(default)]
    pub(super) fields: Vec<Field>,
    /// The headings of an `edits` body's halves. The default is `["FIND:", "REPLACE:"]`.
    pub(super) labels: Option<[String; 2]>,
    /// Whether a block may be empty. The default is true only with the effect `create`.
    pub(super) allow_empty: Option<bool>,
    /// Whether the effect `delete` or `move` also takes a folder, whose path ends with `/`.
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
    /// Its key. Results use the snake_case of it.
    #[cfg_attr(test, schemars(with = "String"))]
    pub(super) name: Spanned<String>,
    /// The default is `text`.
    #[serde(rename = "type")]
    pub(super) kind: Option<FieldType>,
    /// Other keys for it.
    #[serde(default)]
    pub(super) aliases: Vec<String>,
    /// Other keys for a `resource`, under which it takes no URL.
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

/// What a field means to pre-flight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Role {
    /// What the effect acts on. The default is the first required path or resource.
    Target,
    /// A bool that lets `create` replace a file. The default for one named Overwrite.
    Overwrite,
    /// A bool that lets `edit` replace every match. The default for one named Match All.
    MatchAll,
    /// A bool that makes `edit` pass over a match that is part of a longer word.
    WholeWords,
    /// Where `move` puts the target. The default is the next required path.
    Destination,
    /// A bool that says whether the file of a `create` or a `set-mode` may be run.
    Executable,
    /// Paths that must exist.
    Existing,
    /// A path that must be a folder.
    Folder,
    /// Text that is run. With the effect `run`, the default for one named Command, Cmd, Script or Run, or else
    /// for every text field of an action without a block.
    Command,
}
