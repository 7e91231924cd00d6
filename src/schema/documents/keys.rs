//! The keys of a document format's schema file. The comments here become its JSON Schema.

use serde::Deserialize;
use toml::Spanned;

use super::pattern::{PathPattern, Pattern, TextPattern};
use crate::diagnostic::{Rule, Severity};

/// The name of a kind of file or of a node, with its place in the schema file.
pub(crate) type Name = Spanned<String>;

table! {
    /// A kind of file.
    struct FileKind {
        #[cfg_attr(test, schemars(with = "String"))]
        name: Name,
        /// What such a file holds, for the prompt.
        #[serde(default)]
        description: String,
        /// Any of these shows that a file is of this kind, also to `--format auto`.
        #[serde(default)]
        signs: Vec<Sign>,
        /// These count only where the format is named, and no kind has a sign.
        #[serde(default)]
        weak_signs: Vec<Sign>,
        /// Globs for paths that are never of this kind.
        #[serde(default)]
        except: Vec<PathPattern>,
        /// Whether a file that is named and shows no sign at all is of this kind.
        #[serde(default)]
        default: bool,
        /// Whether such files are history, which `--format auto` passes over in a folder.
        #[serde(default)]
        history: bool,
        /// The lines that the format's own tool acts on, if it reads lines and not Markdown.
        tool_reads: Option<Pattern>,
        merge: Option<Merge>,
        /// A valid file of this kind, for the prompt.
        example: Option<String>,
    }
}

table! {
    /// What is given must all hold.
    struct Sign {
        /// A glob for the end of the file's path.
        path: Option<PathPattern>,
        /// Regular expressions that all match in the text outside code blocks.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<Pattern>"))]
        markers: Vec<TextPattern>,
    }
}

/// A check that is written in code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Merge {
    /// Simulates the file on its main spec, as `openspec archive` would.
    Openspec,
    /// Checks the folder of an OpenSpec change: that it has a delta, and that its `.openspec.yaml` is valid.
    #[serde(rename = "openspec-change")]
    OpenspecChange,
}

table! {
    /// A part of a document. The first that fits a line takes it.
    struct NodeDef {
        /// What other tables call it.
        #[cfg_attr(test, schemars(with = "String"))]
        name: Name,
        /// Its kind in results. The default is its name.
        kind: Option<String>,
        /// The kinds of file that have it. The default is all.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        files: Vec<Name>,
        /// The ways in which it may be written. The default is `["heading"]`.
        #[serde(rename = "as", default = "as_heading")]
        shapes: Vec<Shape>,
        /// For a heading, the levels that it may have. The default is all.
        #[serde(default)]
        levels: Vec<usize>,
        /// For its text after the `#`, bullet, box or `<`. The groups `id` and `title` fill those, and any other is a
        /// field. Without a pattern it takes any text, but only after the near misses have been tried.
        pattern: Option<Pattern>,
        /// For the next line that is not blank.
        followed_by: Option<Pattern>,
        /// Nodes of which one must hold it, at any depth.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        within: Vec<Name>,
        /// What it is if it stands anywhere else. With `off`, the default, it is then prose.
        #[serde(default)]
        misplaced: Level,
        /// Nodes that it must follow, if the document has them.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        after: Vec<Name>,
        /// A node inside it, from which it takes its id and title.
        #[cfg_attr(test, schemars(with = "Option<String>"))]
        named_by: Option<Name>,
        /// A node that numbers it: inside one whose id is `2`, an id that does not start with `2.` is a warning.
        #[cfg_attr(test, schemars(with = "Option<String>"))]
        numbered_by: Option<Name>,
        /// What a tag without its closing tag is. The default is `off`.
        #[serde(default)]
        unclosed: Level,
        /// Makes its id from `{parent}`, the id of the node that holds it, `{number}`, its number in a list, and `{title}`.
        id: Option<String>,
        /// Where no other node of its kind may have its id. The default is the document.
        #[serde(default)]
        unique_in: Scope,
        /// What a repeated id is. The default is `off`.
        #[serde(default)]
        duplicate: Level,
        /// Whether a line is not this node if its id is taken, by a node for which `duplicate` is set.
        #[serde(default)]
        only_if_new: bool,
        /// What it is if the document, or a node of `within`, has fewer than `min` of its kind. The default is `off`.
        #[serde(default)]
        missing: Level,
        /// Other kinds that are not missing where it stands.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        counts_as: Vec<Name>,
        /// The default is 1.
        min: Option<usize>,
        /// How many of its kind the document, or a node of `within`, may have. More are an error.
        max: Option<usize>,
        /// What it is if nothing but comments follows its first line. The default is `off`.
        #[serde(default)]
        empty: Level,
        /// Whether an item or a line also holds what follows it, up to the next of its kind or a heading.
        #[serde(default)]
        runs_on: bool,
        /// Patterns for its own lines. Each named group is a field.
        #[serde(default)]
        fields: Vec<Pattern>,
        /// Its first line as it should be written, for help and the prompt.
        example: Option<String>,
    }
}

fn as_heading() -> Vec<Shape> {
    vec![Shape::Heading]
}

/// How a line is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shape {
    /// With `#`, outside lists and quotes.
    Heading,
    /// A list item with a box, such as `- [ ]`.
    Checkbox,
    /// A list item with a bullet and no box.
    Bullet,
    /// An item of a numbered list, with no box.
    Numbered,
    /// Any other line of prose outside quotes.
    Line,
    /// A top-level key of the YAML front matter. Its field `value` has a line for each entry.
    Key,
    /// An element such as `<task>`. A file that may have one is read as text with tags, and not as Markdown.
    Tag,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scope {
    #[default]
    Document,
    /// The node of `within` that holds it.
    Parent,
}

/// How much a fault matters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    #[default]
    Off,
    Warning,
    Error,
}

impl Level {
    pub(crate) fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

table! {
    /// A line that is nearly a node, and that the format's own tool would drop or misread.
    struct NearMiss {
        #[cfg_attr(test, schemars(with = "String"))]
        name: Name,
        /// The node that it was meant to be. It is then read as that, so that one slip is one fault.
        #[cfg_attr(test, schemars(with = "String"))]
        node: Name,
        /// For the whole line, with the groups of that node.
        pattern: Pattern,
        /// Nodes of which one must be the innermost around it. The default is those of `within`, at any depth.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        directly_in: Vec<Name>,
        /// For the nearest line above or below it that is not blank. One of the two must match.
        beside: Option<Pattern>,
        severity: Level,
        /// The line as it should be, with `$id` and `$title`. For a heading this is a safe fix.
        rewrite: Option<String>,
    }
}

table! {
    /// A pattern that must, or must not, match outside code.
    struct TextRule {
        #[cfg_attr(test, schemars(with = "String"))]
        name: Name,
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        files: Vec<Name>,
        /// The nodes whose own text it is about. The default is the whole document.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        within: Vec<Name>,
        /// Nodes in which it does not apply, at any depth.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        outside: Vec<Name>,
        /// Some line must match this.
        require: Option<Pattern>,
        /// No line may match this.
        forbid: Option<Pattern>,
        /// A line that matches this is exempt from `forbid`.
        unless: Option<Pattern>,
        /// Whether it applies only where this format is named, and not where it is detected.
        #[serde(default)]
        only_if_named: bool,
        #[serde(default)]
        on: Part,
        /// The code to report it under: one of plangate's, or one of your own in lower case with hyphens.
        #[cfg_attr(test, schemars(with = "String"))]
        code: Name,
        severity: Level,
        /// What is wrong. The report puts the node or the text that matched before it.
        message: String,
        help: String,
    }
}

/// The lines that a rule is about.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Part {
    /// All but headings.
    #[default]
    Text,
    Headings,
    /// The commands that a `[[command]]` finds. Only `forbid` applies to them.
    Commands,
}

table! {
    /// Where a document has commands to run. Rules with `on = "commands"`, and the policy's `deny-commands`, apply to them.
    struct CommandDef {
        #[cfg_attr(test, schemars(with = "String"))]
        name: Name,
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        files: Vec<Name>,
        /// Nodes of which one must hold the command, at any depth. The default is anywhere.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        within: Vec<Name>,
        /// The languages of the fenced blocks that hold commands.
        #[serde(default)]
        languages: Vec<String>,
        /// For a line of prose. Its group `command` is one.
        pattern: Option<Pattern>,
    }
}

table! {
    /// Ids that name nodes, here or in a neighbouring file.
    struct ReferenceDef {
        #[cfg_attr(test, schemars(with = "String"))]
        name: Name,
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        files: Vec<Name>,
        /// Nodes of which one must hold the line, at any depth. The default is anywhere.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        within: Vec<Name>,
        /// For a line. Its group `ids` is a list, with commas or "and". After a comma it may go on in the next line.
        pattern: Pattern,
        /// For one entry of that list. Each group is an id, and an entry that does not match is only words. The
        /// default takes the whole entry.
        entry: Option<Pattern>,
        /// The kinds of node that an id may name.
        to: Vec<String>,
        /// The files to look in, from this file's folder: the first that exists. The default is this file.
        #[serde(default)]
        neighbours: Vec<String>,
        /// Whether the id must name nothing, as that of a new node must.
        #[serde(default)]
        must_be_new: bool,
        severity: Level,
        /// Whether the node that holds the line needs those that it names, so that a circle is an error.
        #[serde(default)]
        dependency: bool,
        /// A kind of node. If the file names any id, it is a warning that it names neither such a node nor one inside it.
        covers: Option<String>,
        /// For a list that stands for every id, such as "all".
        everything: Option<Pattern>,
    }
}

impl NodeDef {
    pub(crate) fn kind(&self) -> &str {
        self.kind.as_ref().unwrap_or(self.name.get_ref())
    }

    pub(crate) fn is_among(&self, names: &[Name]) -> bool {
        names.iter().any(|name| name.get_ref() == self.name.get_ref())
    }
}

impl TextRule {
    pub(crate) fn code(&self) -> Rule {
        Rule::declared(self.code.get_ref())
    }

    /// The first forbidden text in a line that starts at a byte which `counts`.
    pub(crate) fn forbidden_in<'t>(&self, line: &'t str, counts: impl Fn(usize) -> bool) -> Option<&'t str> {
        let mut finds = self.forbid.as_ref()?.all_captures(line).map(|groups| groups.get_match());
        let found = finds.find(|found| counts(found.start()))?;
        self.unless.as_ref().is_none_or(|pattern| !pattern.is_match(line)).then_some(found.as_str())
    }
}

impl FileKind {
    pub(crate) fn takes_any_file(&self) -> bool {
        self.weak_signs.iter().any(|sign| sign.path.is_none() && sign.markers.is_empty())
    }

    /// Whether a table with these `files` applies to this kind.
    pub(crate) fn is_in(&self, files: &[Name]) -> bool {
        files.is_empty() || files.iter().any(|name| name.get_ref() == self.name.get_ref())
    }
}
