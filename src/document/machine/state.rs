//! The machine's state between two lines, and how nodes open and close.

use std::collections::HashMap;

use crate::diagnostic::{Diagnostic, Findings, Level, Rule};
use crate::document::ignores::Ignores;
use crate::document::tree::{DraftNode, EntryId, Tree};
use crate::markdown::Departure;
use crate::schema::documents::{
    CommandDef, DocumentFormat, FileKind, Name, NearMiss, NodeDef, ReferenceDef, Scope, Shape, TextRule,
};
use crate::source::{Line, Source};

#[derive(Default)]
pub(in crate::document) struct Reading<'a> {
    pub(in crate::document) tree: Tree<'a>,
    pub(in crate::document) references: Vec<Reference<'a>>,
    /// Each command's text, and the line that it starts on.
    pub(in crate::document) commands: Vec<(Line, &'a str)>,
    pub(in crate::document) ignores: Ignores<'a>,
    pub(in crate::document) findings: Findings,
    pub(in crate::document) departures: Vec<Departure>,
}

/// A list of referenced ids on one line.
pub(in crate::document) struct Reference<'a> {
    pub(in crate::document) def: &'a ReferenceDef,
    pub(in crate::document) line: Line,
    pub(in crate::document) list: &'a str,
    /// The innermost node that holds the line.
    pub(in crate::document) holder: Option<EntryId>,
}

pub(super) struct Machine<'a> {
    pub(super) source: &'a Source<'a>,
    /// The format's tables for this kind of file.
    pub(super) nodes: Vec<&'a NodeDef>,
    pub(super) near_misses: Vec<(&'a NearMiss, &'a NodeDef)>,
    pub(super) rules: Vec<&'a TextRule>,
    pub(super) references: Vec<&'a ReferenceDef>,
    pub(super) commands: Vec<&'a CommandDef>,
    /// Outermost first.
    pub(super) open: Vec<Open<'a>>,
    pub(super) document: Seen<'a>,
    /// The line that defines each id. The key is the scope, the node's kind and the id.
    pub(super) ids: HashMap<(Option<EntryId>, &'a str, String), Line>,
    /// For each node definition that has `after`, by name: the line where it last matched.
    pub(super) last_lines: HashMap<&'a str, Line>,
    /// A reference whose list continues on the given line.
    pub(super) wrapped: Option<(Line, &'a ReferenceDef)>,
    /// Whether the format checks more than the file's fences.
    pub(super) checks_prose: bool,
    /// Whether a merge conflict's `<<<<<<<` has been read, but not yet its `>>>>>>>`.
    pub(super) is_in_conflict: bool,
    /// Whether colour codes have already been reported.
    pub(super) has_colours: bool,
    /// Whether an unclosed block or tag runs to the end of the file. Missing nodes are then not reported, because the
    /// unclosed block or tag is the cause.
    pub(super) is_cut_short: bool,
    pub(super) out: Reading<'a>,
}

pub(super) struct Open<'a> {
    pub(super) entry: EntryId,
    pub(super) extent: Extent<'a>,
    pub(super) seen: Seen<'a>,
}

/// What has been read so far in a node, or in the document.
#[derive(Default)]
pub(super) struct Seen<'a> {
    /// How many nodes of each kind, at any depth.
    counts: HashMap<&'a str, usize>,
    /// The rules whose `require` has matched.
    pub(super) met: Vec<&'a str>,
    /// Whether a `misplaced-id` has been reported in it.
    pub(super) has_misplaced_id: bool,
}

/// Where a node ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent<'a> {
    /// At the next heading of this level or a higher one.
    Heading(usize),
    Until(Line),
    /// At the next heading, or the next node of its kind.
    RunsOn,
    /// At the closing tag with this name.
    Tag(&'a str),
}

impl Seen<'_> {
    pub(super) fn count(&self, kind: &str) -> usize {
        self.counts.get(kind).copied().unwrap_or_default()
    }
}

impl<'a> Machine<'a> {
    pub(super) fn new(
        source: &'a Source<'a>,
        format: &'a DocumentFormat,
        kind: Option<&'a FileKind>,
    ) -> Self {
        let (keys, applies) = (&format.keys, |files| kind.is_some_and(|kind| kind.is_in(files)));
        let nodes: Vec<_> = keys.nodes.iter().filter(|node| applies(&node.files)).collect();
        let node_of = |near: &'a NearMiss| {
            Some((near, *nodes.iter().find(|node| node.name.get_ref() == near.node.get_ref())?))
        };
        Self {
            source,
            near_misses: keys
                .near_misses
                .iter()
                .filter(|near| near.severity != Level::Off)
                .filter_map(node_of)
                .collect(),
            rules: keys
                .rules
                .iter()
                .filter(|rule| applies(&rule.files) && rule.severity != Level::Off)
                .collect(),
            references: keys
                .references
                .iter()
                .filter(|def| applies(&def.files) && def.severity != Level::Off)
                .collect(),
            commands: keys.commands.iter().filter(|def| applies(&def.files)).collect(),
            nodes,
            last_lines: HashMap::new(),
            wrapped: None,
            has_colours: false,
            is_in_conflict: false,
            checks_prose: kind.is_some_and(|kind| !kind.takes_any_file()),
            open: Vec::new(),
            document: Seen::default(),
            ids: HashMap::new(),
            is_cut_short: false,
            out: Reading::default(),
        }
    }

    pub(super) fn has_shape(&self, shape: Shape) -> bool {
        self.nodes.iter().any(|def| def.shapes.contains(&shape))
    }

    /// Whether one of `nodes` is open. An empty list is always satisfied.
    pub(super) fn is_within(&self, nodes: &[Name]) -> bool {
        nodes.is_empty() || self.open_defs().any(|open| open.is_among(nodes))
    }

    /// The open nodes, innermost first.
    pub(super) fn open_entries(&self) -> impl Iterator<Item = &DraftNode<'a>> {
        self.open.iter().rev().map(|open| &self.out.tree.entries[open.entry])
    }

    pub(super) fn open_defs(&self) -> impl Iterator<Item = &'a NodeDef> {
        self.open_entries().map(|entry| entry.def)
    }

    /// The innermost open node that `def.within` lists.
    pub(super) fn holder(&self, def: &NodeDef) -> Option<&Open<'a>> {
        self.open.iter().rev().find(|open| self.out.tree.entries[open.entry].def.is_among(&def.within))
    }

    pub(super) fn id_key(&self, def: &'a NodeDef, id: &str) -> (Option<EntryId>, &'a str, String) {
        let scope = self.holder(def).filter(|_| def.unique_in == Scope::Parent).map(|open| open.entry);
        (scope, def.kind(), id.to_owned())
    }

    pub(super) fn is_taken(&self, def: &'a NodeDef, id: &str) -> bool {
        self.ids.contains_key(&self.id_key(def, id))
    }

    pub(super) fn push(&mut self, entry: DraftNode<'a>, extent: Extent<'a>) {
        let def = entry.def;
        self.check_placement(&entry);
        if let Some(outer) = self.open.last().map(|open| &mut self.out.tree.entries[open.entry.index()])
            && def.is_among(outer.def.named_by.as_slice())
            && self.open.last().is_some_and(|open| open.seen.count(def.kind()) == 0)
        {
            (outer.id, outer.title) = (entry.id.clone(), entry.title.clone());
        }
        for seen in self.open.iter_mut().map(|open| &mut open.seen).chain([&mut self.document]) {
            for kind in def.counts_as.iter().map(|kind| kind.get_ref().as_str()).chain([def.kind()]) {
                *seen.counts.entry(kind).or_default() += 1;
            }
        }
        self.open.push(Open {
            entry: EntryId::new(self.out.tree.entries.len()),
            extent,
            seen: Seen::default(),
        });
        self.out.tree.entries.push(entry);
    }

    /// Closes the items and line nodes that end before `line`, and their descendants.
    pub(super) fn close_items(&mut self, line: Line) {
        let has_ended = |open: &Open| matches!(open.extent, Extent::Until(end) if end <= line);
        let keep = self.open.iter().position(has_ended).unwrap_or(self.open.len());
        self.close_until(line, |machine| machine.open.len() > keep);
    }

    pub(super) fn close_for_heading(&mut self, line: Line, level: usize) {
        let holds_it = |open: &Open| matches!(open.extent, Extent::Heading(own) if own < level);
        self.close_until(line, |machine| machine.open.last().is_some_and(|open| !holds_it(open)));
    }

    /// Closes nodes before `line`, innermost first, while `should_close` returns true.
    pub(super) fn close_until(&mut self, line: Line, should_close: impl Fn(&Self) -> bool) {
        while should_close(self)
            && let Some(open) = self.open.pop()
        {
            let end = if let Extent::Until(end) = open.extent { end.min(line) } else { line };
            let lines = &mut self.out.tree.entries[open.entry.index()].lines;
            *lines = self.source.trim_end(lines.start.up_to(end));
            self.finish_node(&open);
        }
    }

    pub(super) fn report(&mut self, level: Level, fault: Diagnostic) {
        match level.severity() {
            Some(severity) if level == Level::Error => self.report_line(Diagnostic { severity, ..fault }),
            Some(severity) => self.out.findings.push(Diagnostic { severity, ..fault }),
            None => {}
        }
    }

    /// Reports an error, and marks its line in the AST diff.
    pub(super) fn report_line(&mut self, fault: Diagnostic) {
        if fault.code != Rule::MissingSection {
            self.out.departures.push(Departure::Unexpected(fault.span.first_line().alone()));
        }
        self.out.findings.push(fault);
    }
}
