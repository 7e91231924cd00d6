//! Collects the nodes that references can point to, and reports required nodes that no reference covers.

use std::collections::{HashMap, HashSet};

use super::Context;
use super::references::entries;
use crate::diagnostic::{Diagnostic, Rule};
use crate::document::machine::Reference;
use crate::document::tree::Tree;
use crate::schema::documents::ReferenceDef;
use crate::source::Line;
use crate::source::text::quote;

pub(super) struct Targets {
    /// In source order.
    pub(super) all: Vec<Target>,
    /// The name of the targets' file in messages.
    pub(super) name: String,
    /// The path of that file, if it is a neighbour.
    pub(super) path: Option<String>,
}

pub(super) struct Target {
    id: String,
    /// The id of the node that a reference to this target covers: the target itself, or its innermost ancestor of the
    /// kind in `covers`. For example, criterion 1.2 covers requirement 1.
    covers: Option<String>,
}

impl Target {
    fn is_part(&self) -> bool {
        self.covers.as_ref().is_some_and(|whole| *whole != self.id)
    }
}

impl Targets {
    pub(super) fn of(tree: &Tree, def: &ReferenceDef) -> Self {
        let wanted = tree.entries.iter().filter(|entry| def.to.iter().any(|kind| kind == entry.def.kind()));
        let all = wanted.filter_map(|entry| {
            let mut nodes = [entry].into_iter().chain(tree.ancestors(entry));
            let covered = nodes.find(|node| def.covers.as_deref() == Some(node.def.kind()));
            Some(Target { id: entry.id.clone()?, covers: covered.and_then(|node| node.id.clone()) })
        });
        Self { all: all.collect(), name: "this file".to_owned(), path: None }
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|target| target.id.as_str())
    }
}

pub(super) fn uncovered<'a>(
    cx: &Context,
    def: &ReferenceDef,
    references: impl Iterator<Item = &'a Reference<'a>> + Clone,
    targets: &Targets,
) -> Vec<Diagnostic> {
    let names_all = |it: &Reference| def.everything.as_ref().is_some_and(|pattern| pattern.is_match(it.list));
    // With fewer than one reference for every four tasks, the list is not trying to cover the requirements.
    let cites_often =
        || 4 * references.clone().count() >= cx.tree.entries.iter().filter(|it| it.checked.is_some()).count();
    let Some(kind) = def.covers.as_ref().filter(|_| cites_often() && !references.clone().any(names_all))
    else {
        return Vec::new();
    };
    let covered = covered(references, targets);
    // If some requirements have criteria, a numbered heading without criteria is not treated as a requirement.
    let has_parts = targets.all.iter().any(Target::is_part);
    let all =
        targets.all.iter().filter(|it| it.is_part() || !has_parts).filter_map(|it| it.covers.as_deref());
    let (mut seen, span) = (HashSet::new(), cx.source.line_span(Line::FIRST));
    let fault = |id| {
        let message = format!("nothing in this file cites {kind} {} of {}", quote(id), targets.name);
        Diagnostic::new(Rule::UncoveredRequirement, span, message)
            .help("add the missing work, or cite the id where that work is done")
            .against(targets.path.as_deref())
    };
    all.filter(|id| !covered.contains(id) && seen.insert(*id)).map(fault).collect()
}

/// The ids of the nodes that the references cover. A range includes every target between its ends.
fn covered<'a, 't>(
    references: impl Iterator<Item = &'a Reference<'a>>,
    targets: &'t Targets,
) -> HashSet<&'t str> {
    let indexes: HashMap<_, _> = targets.ids().zip(0..).collect();
    // An unknown id is reported elsewhere. It still covers its parent: an unknown 2.7 covers requirement 2.
    let index_of = |id: &str| indexes.get(id).or_else(|| indexes.get(id.rsplit_once('.')?.0)).copied();
    let mut range_ends = vec![0; targets.all.len()];
    for entry in references.flat_map(entries) {
        let ends = entry.into_iter().filter_map(index_of);
        if let Some((first, last)) = ends.clone().min().zip(ends.max()) {
            range_ends[first] = range_ends[first].max(last + 1);
        }
    }
    let mut end: usize = 0;
    let named = targets.all.iter().enumerate().filter(|&(at, _)| {
        end = end.max(range_ends[at]);
        at < end
    });
    named.filter_map(|(_, target)| target.covers.as_deref()).collect()
}
