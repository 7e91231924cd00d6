//! What a document says.

use serde::{Deserialize, Serialize};

use crate::plan::{Block, Map};
use crate::source::Span;

/// A plan document. If its report has errors, this is the likeliest reading of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct Document {
    /// Which of its format's kinds of file it is, such as `tasks`. `None` if only its fences were checked.
    pub kind: Option<String>,
    /// The outermost nodes, in order.
    pub nodes: Vec<Node>,
}

/// A section, item or line that the format knows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct Node {
    /// Such as `requirement`, `task` or `section`.
    pub kind: String,
    /// Its number or name, if it has one.
    pub id: Option<String>,
    /// The words of its first line, as written.
    pub title: String,
    /// Whether its box is ticked. `None` if it has no box.
    pub checked: Option<bool>,
    /// What the format's patterns found in its own lines. Several finds are joined by line breaks.
    pub fields: Map<String>,
    /// The fenced blocks that it holds, and no node inside it does.
    pub blocks: Vec<Block>,
    /// From its first line to its last, with all that it holds.
    pub span: Span,
    /// The nodes inside it, in order.
    pub children: Vec<Node>,
}

impl Document {
    /// Every node at any depth, in the order of the text.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut pending: Vec<&Node> = self.nodes.iter().rev().collect();
        std::iter::from_fn(move || pending.pop().inspect(|node| pending.extend(node.children.iter().rev())))
    }
}
