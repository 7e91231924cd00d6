//! A top-level node, as a range of source lines.

use crate::source::Lines;

/// Limits memory, because later passes store data for each node.
pub(super) const MAX_NODES: usize = 500_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Heading,
    Paragraph,
    List,
    Item,
    Fenced { closed: bool },
    Indented,
    Rule,
    Html,
    Definition,
    Quote,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    pub(crate) lines: Lines,
    /// For a list: its own items, and the headings and fenced blocks at any depth in it, in order.
    pub(crate) parts: Vec<Node>,
}

impl Node {
    pub(super) fn new(kind: Kind, lines: Lines) -> Self {
        Self { kind, lines, parts: Vec::new() }
    }

    /// The lines of a block without its fences.
    pub(crate) fn inside(&self) -> Lines {
        match self.kind {
            Kind::Fenced { closed: true } => self.lines.inner(),
            Kind::Fenced { closed: false } => self.lines.after_first(),
            _ => self.lines,
        }
    }

    pub(crate) fn is_fenced(&self) -> bool {
        matches!(self.kind, Kind::Fenced { .. })
    }
}
