//! The keys of a document format's schema file. The comments here become its JSON Schema.

use serde::Deserialize;
use toml::Spanned;

use super::pattern::{PathPattern, Pattern, TextPattern};
use crate::diagnostic::{Level, Rule};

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
        /// A file is of this kind if any of these signs matches. `--format auto` also uses them.
        #[serde(default)]
        signs: Vec<Sign>,
        /// Signs that count only if the user named the format, and no kind's `signs` match.
        #[serde(default)]
        weak_signs: Vec<Sign>,
        /// Globs for paths that are never of this kind.
        #[serde(default)]
        except: Vec<PathPattern>,
        /// Whether this is the kind of a file that the user names explicitly, if no sign matches that file.
        #[serde(default)]
        default: bool,
        /// Whether such files are archived history, which `--format auto` skips when it searches a folder.
        #[serde(default)]
        history: bool,
        /// A pattern for the lines that the format's own tool acts on, if that tool reads lines and does not parse
        /// Markdown.
        tool_reads: Option<Pattern>,
        /// One of the built-in checks for OpenSpec: `openspec` for a delta, or `openspec-change` for a proposal.
        merge: Option<Merge>,
        /// A valid file of this kind, for the prompt.
        example: Option<String>,
    }
}

table! {
    /// Evidence for a kind of file. A sign matches if its path and all of its markers match.
    struct Sign {
        /// A glob for the end of the file's path.
        path: Option<PathPattern>,
        /// Regular expressions that must all match in the text outside code blocks.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<Pattern>"))]
        markers: Vec<TextPattern>,
    }
}

/// A check that is built into plangate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Merge {
    /// Simulates merging the file into its main spec, as `openspec archive` would.
    Openspec,
    /// Checks the folder of an OpenSpec change: that it has a delta, and that its `.openspec.yaml` is valid.
    #[serde(rename = "openspec-change")]
    OpenspecChange,
}

table! {
    /// A part of a document. A line becomes the first node that matches it.
    struct NodeDef {
        /// The name by which other tables refer to this node.
        #[cfg_attr(test, schemars(with = "String"))]
        name: Name,
        /// The node's kind in results. The default is its name.
        kind: Option<String>,
        /// The kinds of file that have this node. The default is all.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        files: Vec<Name>,
        /// The ways in which the node may be written. The default is `["heading"]`.
        #[serde(rename = "as", default = "as_heading")]
        shapes: Vec<Shape>,
        /// For a heading, the levels that it may have. The default is all.
        #[serde(default)]
        levels: Vec<usize>,
        /// A pattern for the text after the `#`, bullet, box or `<`. The groups `id` and `title` give the node's id and
        /// title, and any other named group is a field. A node without a pattern matches any text, but only after the
        /// near misses have been tried.
        pattern: Option<Pattern>,
        /// A pattern that the next non-blank line must match.
        followed_by: Option<Pattern>,
        /// The node must be inside one of these nodes, at any depth.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        within: Vec<Name>,
        /// The severity if the node is outside all nodes of `within`. With `off`, the default, such a line is prose.
        #[serde(default)]
        misplaced: Level,
        /// Nodes that this node must follow, if the document has them.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        after: Vec<Name>,
        /// A nested node from which this node takes its id and title.
        #[cfg_attr(test, schemars(with = "Option<String>"))]
        named_by: Option<Name>,
        /// An enclosing node whose id must start this node's id. Inside a node with the id `2`, an id that does not
        /// start with `2.` is a warning.
        #[cfg_attr(test, schemars(with = "Option<String>"))]
        numbered_by: Option<Name>,
        /// The severity of a missing closing tag. The default is `off`.
        #[serde(default)]
        unclosed: Level,
        /// A template for the node's id. `{parent}` is the id of the enclosing node of `within`, `{number}` is the
        /// node's number in its list, and `{title}` is its title.
        id: Option<String>,
        /// The scope in which the id must be unique among nodes of this kind. The default is the document.
        #[serde(default)]
        unique_in: Scope,
        /// The severity of a repeated id. The default is `off`.
        #[serde(default)]
        duplicate: Level,
        /// Whether to match a line only if its id is new. Only the ids of nodes that set `duplicate` count as taken.
        #[serde(default)]
        only_if_new: bool,
        /// The severity if the document, or a node of `within`, has fewer than `min` nodes of this kind. The default is
        /// `off`.
        #[serde(default)]
        missing: Level,
        /// Other kinds that this node also counts as, so that they are not reported as missing.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        counts_as: Vec<Name>,
        /// How many nodes of this kind `missing` requires. The default is 1.
        min: Option<usize>,
        /// How many nodes of this kind the document, or a node of `within`, may have. More are an error.
        max: Option<usize>,
        /// The severity if the node has nothing but comments after its first line. The default is `off`.
        #[serde(default)]
        empty: Level,
        /// Whether an item or a line also contains the text after it, up to the next node of its kind or the next
        /// heading.
        #[serde(default)]
        runs_on: bool,
        /// Patterns for the node's own lines. Each named group is a field.
        #[serde(default)]
        fields: Vec<Pattern>,
        /// An example of the node's first line, for help and the prompt.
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
    /// An element such as `<task>`. A kind of file that has such a node is read as text with tags, and not as Markdown.
    Tag,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scope {
    #[default]
    Document,
    /// The enclosing node of `within`.
    Parent,
}

table! {
    /// A malformed line that was meant to be a node, and that the format's own tool would drop or misread.
    struct NearMiss {
        #[cfg_attr(test, schemars(with = "String"))]
        name: Name,
        /// The node that the line was meant to be. The line is read as that node, so that one mistake gives one fault.
        #[cfg_attr(test, schemars(with = "String"))]
        node: Name,
        /// A pattern for the whole line, with the same groups as the node's pattern.
        pattern: Pattern,
        /// The line must be directly inside one of these nodes. By default, it must be inside one of the node's
        /// `within`, at any depth.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        directly_in: Vec<Name>,
        /// A pattern that must match the nearest non-blank line above, or the nearest below.
        beside: Option<Pattern>,
        severity: Level,
        /// A template for the corrected line, with `$id` and `$title`. For a heading, the rewrite is a safe fix.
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
        /// The rule applies to the own text of these nodes, without their children. The default is the whole document.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        within: Vec<Name>,
        /// The rule does not apply inside these nodes, at any depth.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        outside: Vec<Name>,
        /// Some line must match this.
        require: Option<Pattern>,
        /// No line may match this.
        forbid: Option<Pattern>,
        /// A line that matches this is exempt from `forbid`.
        unless: Option<Pattern>,
        /// Whether the rule applies only if the user named this format, and not if the format was detected.
        #[serde(default)]
        only_if_named: bool,
        /// What the pattern is tried on: `text` (the default, which leaves out headings), `headings` or `commands`.
        #[serde(default)]
        on: Part,
        /// The rule's code in reports: one of plangate's, or one of your own in lower case with hyphens.
        #[cfg_attr(test, schemars(with = "String"))]
        code: Name,
        severity: Level,
        /// What is wrong. The report starts the message with the node's name or the matched text.
        message: String,
        /// What to do about the fault.
        help: String,
    }
}

/// The lines that a rule applies to.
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
        /// The command must be inside one of these nodes, at any depth. The default is anywhere.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        within: Vec<Name>,
        /// The languages of the fenced blocks that hold commands.
        #[serde(default)]
        languages: Vec<String>,
        /// A pattern for a line of prose. Its group `command` captures a command.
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
        /// The line must be inside one of these nodes, at any depth. The default is anywhere.
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        within: Vec<Name>,
        /// A pattern for a line. Its group `ids` captures a list that is separated by commas or "and". After a trailing
        /// comma, the list may continue on the next line.
        pattern: Pattern,
        /// A pattern for one entry of the list. Each group is an id, and an entry that does not match is ignored. By
        /// default, the whole entry is the id.
        entry: Option<Pattern>,
        /// The kinds of node that an id may name.
        to: Vec<String>,
        /// The files to look in, relative to this file's folder. The first that exists is used. The default is this
        /// file.
        #[serde(default)]
        neighbours: Vec<String>,
        /// Whether the id must not exist yet, as for the id of a new node.
        #[serde(default)]
        must_be_new: bool,
        severity: Level,
        /// Whether the references are dependencies of the enclosing node. A cycle of dependencies is an error.
        #[serde(default)]
        dependency: bool,
        /// A kind of node that the references must cover. Each such node gets a warning unless a reference names it or
        /// a node inside it. A file with few or no references is not checked.
        covers: Option<String>,
        /// A pattern for a list that means every id, such as "all".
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

    /// The first forbidden text in `line`. A match is skipped unless `counts` accepts the offset where it starts.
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
