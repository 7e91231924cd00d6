//! The public model of a parsed document.

use serde::{Deserialize, Serialize};

use crate::plan::{Block, Map};
use crate::source::Span;

/// A plan document. If its report has errors, this is the most likely interpretation of the text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct Document {
    /// The kind of file within its format, such as `tasks`. `None` if only its fences were checked.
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
    /// The values that the format's patterns captured in the node's own lines. Several values for one key are joined by
    /// line breaks.
    pub fields: Map<String>,
    /// The node's own fenced blocks, without those of its children.
    pub blocks: Vec<Block>,
    /// From the node's first line to its last, including its children.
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
