//! The dependency graph of a document's nodes, and its cycles.

use std::collections::HashMap;

use super::Context;
use super::references::entries;
use crate::diagnostic::{Diagnostic, Rule};
use crate::document::machine::Reference;
use crate::document::tree::{EntryId, Tree};
use crate::source::text::quote;

/// A message names at most this many members of a cycle.
const MAX_NAMED: usize = 8;

/// Ranges are expanded to at most this many nodes in total. Past the limit, only the two ends of a range count.
const MAX_IN_RANGES: usize = 1_000_000;

/// For each node of a tree, the indexes of the nodes that it depends on.
pub(super) struct Dependencies(Vec<Vec<usize>>);

impl Dependencies {
    pub(super) fn of(tree: &Tree, references: &[Reference]) -> Self {
        let mut declared =
            references.iter().filter(|it| it.def.dependency && it.def.neighbours.is_empty()).peekable();
        if declared.peek().is_none() {
            return Self(Vec::new());
        }
        let by_id: HashMap<_, _> = tree
            .iter()
            .filter_map(|(at, it)| Some(((it.def.kind(), it.id.as_deref()?), at.index())))
            .collect();
        let (mut needs, mut allowance) = (vec![Vec::new(); tree.entries.len()], MAX_IN_RANGES);
        for (reference, holder) in declared.filter_map(|reference| Some((reference, reference.holder?))) {
            let find = |id| reference.def.to.iter().find_map(|kind| by_id.get(&(kind.as_str(), id)).copied());
            for entry in entries(reference) {
                let ends: Vec<usize> = entry.into_iter().filter_map(find).collect();
                // A range includes the nodes between its ends, except the node that declares the dependency.
                if let [first, last] = ends[..]
                    && let Some(left) = allowance.checked_sub(last.saturating_sub(first))
                {
                    allowance = left;
                    let is_named = |&at: &usize| {
                        at != holder.index() && tree.entries[at].def.kind() == tree.entries[first].def.kind()
                    };
                    needs[holder.index()].extend((first + 1..last).filter(is_named));
                }
                needs[holder.index()].extend(ends);
            }
        }
        Self(needs)
    }

    pub(super) fn needed_by(&self, node: EntryId) -> &[usize] {
        self.0.get(node.index()).map_or(&[], Vec::as_slice)
    }

    pub(super) fn cycles(&self, cx: &Context) -> Vec<Diagnostic> {
        let (entries, mut faults) = (&cx.tree.entries, Vec::new());
        find_cycles(&self.0, 0..self.0.len(), |cycle| {
            let name = |node: usize| entries[node].id.clone().unwrap_or_default();
            let span = cx.source.line_span(entries[cycle[0]].lines.start);
            faults.push(Diagnostic::new(Rule::DependencyCycle, span, describe(cycle, name)).help(HELP));
        });
        faults
    }
}

pub(super) const HELP: &str = "remove one of these dependencies, or merge the two steps";

pub(super) fn describe(cycle: &[usize], name: impl Fn(usize) -> String) -> String {
    let names: Vec<_> = cycle.iter().take(MAX_NAMED).map(|&node| quote(&name(node))).collect();
    match &names[..] {
        [only] => format!("{only} depends on itself"),
        _ => {
            let more = if cycle.len() > MAX_NAMED { " → …" } else { "" };
            format!("these depend on each other in a cycle: {}{more} → {}", names.join(" → "), names[0])
        }
    }
}

/// Runs a depth-first search from each of `starts`, and calls `found` with each cycle. A cycle starts with the node
/// that the search returned to, and each node starts at most one cycle.
pub(super) fn find_cycles(
    needs: &[Vec<usize>],
    starts: impl Iterator<Item = usize>,
    mut found: impl FnMut(&[usize]),
) {
    // For each node, `followed` counts the edges followed so far. `places` is the node's index in `path`, until the
    // node leaves the path or its cycle is reported.
    let (mut followed, mut places) = (vec![None::<usize>; needs.len()], vec![None; needs.len()]);
    for start in starts {
        let mut path = Vec::from_iter(followed[start].is_none().then_some(start));
        while let Some(&node) = path.last() {
            let count = followed[node].unwrap_or_default();
            if followed[node].replace(count + 1).is_none() {
                places[node] = Some(path.len() - 1);
            }
            match needs[node].get(count) {
                Some(&next) if followed[next].is_none() => path.push(next),
                Some(&next) => _ = places[next].take().inspect(|&at| found(&path[at..])),
                None => (places[node], _) = (None, path.pop()),
            }
        }
    }
}
