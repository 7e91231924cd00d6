//! The nodes of a document as a flat list, which is the form that the checks after parsing use.

use super::model::Node;
use crate::plan::{Block, Map};
use crate::schema::documents::NodeDef;
use crate::source::index::index_type;
use crate::source::text::quote;
use crate::source::{Lines, Source};

/// The nodes are in source order, so each node comes after its parent.
#[derive(Debug, Default)]
pub(super) struct Tree<'a> {
    pub(super) entries: Vec<DraftNode<'a>>,
}

#[derive(Debug)]
pub(super) struct DraftNode<'a> {
    pub(super) def: &'a NodeDef,
    pub(super) parent: Option<EntryId>,
    pub(super) id: Option<String>,
    pub(super) title: String,
    pub(super) checked: Option<bool>,
    pub(super) fields: Vec<(&'a str, String)>,
    pub(super) blocks: Vec<Block>,
    pub(super) lines: Lines,
    /// The number of `#`, if it is a heading.
    pub(super) level: usize,
}

index_type!(pub(super) EntryId for <'a> [DraftNode<'a>]);

impl<'a> DraftNode<'a> {
    pub(super) fn name(&self) -> &'a str {
        self.def.name.get_ref()
    }

    /// Such as `requirement "Checkout"`.
    pub(super) fn label(&self) -> String {
        match &self.id {
            Some(id) => format!("{} {}", self.def.kind(), quote(id)),
            None if self.title.is_empty() => format!("this {}", self.def.kind()),
            None => quote(&self.title),
        }
    }

    pub(super) fn field(&self, key: &str) -> Option<&str> {
        self.fields.iter().find(|(known, _)| *known == key).map(|(_, value)| value.as_str())
    }

    pub(super) fn add_field(&mut self, key: &'a str, value: &str) {
        match self.fields.iter_mut().find(|(known, _)| *known == key) {
            Some((_, known)) => known.extend(["\n", value.trim()]),
            None => self.fields.push((key, value.trim().to_owned())),
        }
    }
}

impl<'a> Tree<'a> {
    pub(super) fn iter(&self) -> impl Iterator<Item = (EntryId, &DraftNode<'a>)> {
        self.entries.iter().enumerate().map(|(index, entry)| (EntryId::new(index), entry))
    }

    pub(super) fn of_kind(&self, kind: &str) -> impl Iterator<Item = (EntryId, &DraftNode<'a>)> {
        self.iter().filter(move |(_, entry)| entry.def.kind() == kind)
    }

    /// The descendants of a node.
    pub(super) fn descendants(&self, id: EntryId) -> impl Iterator<Item = &DraftNode<'a>> {
        let end = self.entries[id].lines.end;
        self.entries[id.index() + 1..].iter().take_while(move |entry| entry.lines.start < end)
    }

    /// The ancestors of a node, innermost first.
    pub(super) fn ancestors(&self, entry: &DraftNode) -> impl Iterator<Item = &DraftNode<'a>> {
        std::iter::successors(entry.parent, |&id| self.entries[id].parent).map(|id| &self.entries[id])
    }

    pub(super) fn into_nodes(mut self, source: &Source) -> Vec<Node> {
        // Going backwards finishes each node's children before the node itself. The children are collected in reverse.
        let (mut children, mut outermost) = (vec![Vec::new(); self.entries.len()], Vec::new());
        while let (Some(entry), Some(mut own)) = (self.entries.pop(), children.pop()) {
            own.reverse();
            let mut fields = Map::default();
            entry.fields.into_iter().for_each(|(key, value)| _ = fields.insert(key, value));
            entry.parent.map_or(&mut outermost, |parent| &mut children[parent.index()]).push(Node {
                kind: entry.def.kind().to_owned(),
                id: entry.id,
                title: entry.title,
                checked: entry.checked,
                fields,
                blocks: entry.blocks,
                span: source.lines_span(entry.lines),
                children: own,
            });
        }
        outermost.reverse();
        outermost
    }
}
