//! What an accepted plan says.

use serde::{Deserialize, Serialize};

use super::effect::Effect;
use super::map::Map;
use crate::source::Span;

/// A valid plan.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Plan {
    /// The text of the level-1 heading, as written.
    pub title: String,
    /// The keys and values in the list under the title. A key that the schema knows has the schema's spelling.
    pub metadata: Map<String>,
    /// The text of the Rationale section, if the plan's format has one.
    pub rationale: Option<String>,
    /// The schema's other text sections, keyed by their names in snake_case.
    pub sections: Map<String>,
    /// The lines of the Memos section.
    pub memos: Vec<Memo>,
    /// The Message section, which a plan has in place of actions.
    pub message: Option<String>,
    /// The actions, in order.
    pub actions: Vec<Action>,
}

/// A fact to remember or forget.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct Memo {
    /// Whether to remember or to forget the fact.
    pub op: MemoOp,
    /// The fact.
    pub text: String,
    /// The comment that follows ` # `, if there is one.
    pub comment: Option<String>,
}

/// What a memo does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MemoOp {
    /// Remembers the fact. It is written `[+]`.
    Add,
    /// Forgets the fact. It is written `[-]`.
    Remove,
}

/// One step of a plan.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Action {
    /// The action's main name, even if the plan used an alias.
    pub kind: String,
    /// What the action does to the workspace, if the format defines that.
    pub effect: Option<Effect>,
    /// The path or URL that the action acts on, if it has one. The same value is also in `fields`.
    pub target: Option<String>,
    /// The fields that were given, keyed by their main names in snake_case.
    pub fields: Map<Value>,
    /// The body, if it is one or more blocks.
    pub blocks: Vec<Block>,
    /// The body, if it is FIND and REPLACE pairs.
    pub edits: Vec<Edit>,
    /// The body, if it is a message. The text is as written, without the blank lines around it and the final line
    /// break.
    pub message: Option<String>,
    /// From the heading to the end of the body.
    pub span: Span,
}

/// What follows an action's fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Body<'a> {
    /// Nothing.
    None,
    /// One block or more.
    Blocks(&'a [Block]),
    /// One FIND and REPLACE pair or more.
    Edits(&'a [Edit]),
    /// Free Markdown.
    Message(&'a str),
}

impl Action {
    /// The action's body: whichever of `blocks`, `edits` and `message` it has.
    pub fn body(&self) -> Body<'_> {
        match (&self.blocks[..], &self.edits[..], &self.message) {
            ([_, ..], ..) => Body::Blocks(&self.blocks),
            (_, [_, ..], _) => Body::Edits(&self.edits),
            (.., Some(message)) => Body::Message(message),
            (.., None) => Body::None,
        }
    }

    /// The action's blocks, or the FIND and REPLACE blocks of each pair, in source order.
    pub(crate) fn all_blocks(&self) -> impl DoubleEndedIterator<Item = &Block> {
        self.blocks.iter().chain(self.edits.iter().flat_map(|edit| [&edit.find, &edit.replace]))
    }

    fn all_blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.blocks
            .iter_mut()
            .chain(self.edits.iter_mut().flat_map(|edit| [&mut edit.find, &mut edit.replace]))
    }

    /// Applies `change` to the span of the action and of each block.
    pub(crate) fn map_spans(&mut self, change: impl Fn(Span) -> Span) {
        self.span = change(self.span);
        self.all_blocks_mut().for_each(|block| block.span = change(block.span));
    }
}

/// A fenced block.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Block {
    /// The first word after the opening fence.
    pub language: Option<String>,
    /// The text between the fence lines, with its final line break.
    pub text: String,
    /// From the opening fence to the closing one.
    pub span: Span,
}

/// A FIND and REPLACE pair, or a hunk of a patch.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct Edit {
    /// The text to look for.
    pub find: Block,
    /// The text to put in its place.
    pub replace: Block,
    /// Where `find` is in the file, if a patch or a tool call specifies that.
    pub position: Option<EditPosition>,
}

/// Where in its file an edit belongs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct EditPosition {
    /// The text after each `@@`. Each anchor is a line of the file that comes before the edit. The anchors are in
    /// order, and have no indent.
    pub anchors: Vec<String>,
    /// The line of the old file at which the edit starts, counted from 1. The number in a diff may be wrong.
    pub line: Option<usize>,
    /// Whether the edit reaches the end of the file.
    pub at_end: bool,
}

/// A field's value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// Text, a URL, a line range, or a path relative to the project root.
    Text(String),
    /// A bool.
    Bool(bool),
    /// A whole number.
    Integer(u64),
    /// A list of paths.
    List(Vec<String>),
    /// Keys with their values.
    Map(Map<String>),
}

impl Value {
    /// The text, path or URL, if the value is one.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The bool, if the value is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    /// The number, if the value is one.
    pub fn as_integer(&self) -> Option<u64> {
        if let Self::Integer(value) = self { Some(*value) } else { None }
    }

    /// The value's strings: one for a text, all items for a list, and none for any other value.
    pub(crate) fn strings(&self) -> &[String] {
        match self {
            Self::Text(text) => std::slice::from_ref(text),
            Self::List(paths) => paths,
            _ => &[],
        }
    }
}
