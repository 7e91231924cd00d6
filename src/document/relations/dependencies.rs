//! Which nodes need which, and the circles among them.

use std::collections::HashMap;

use super::Context;
use super::references::entries;
use crate::diagnostic::{Diagnostic, Rule};
use crate::document::machine::Reference;
use crate::document::tree::{EntryId, Tree};
use crate::source::text::quote;

/// A message names this many members of a circle.
const MAX_NAMED: usize = 8;

/// Past this many nodes in all, only the ends of a range count.
const MAX_IN_RANGES: usize = 1_000_000;

/// For each node of a tree, the indexes of those that it needs.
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
                // A range also names what lies between its ends, but not the node that has it.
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

    pub(super) fn circles(&self, cx: &Context) -> Vec<Diagnostic> {
        let (entries, mut faults) = (&cx.tree.entries, Vec::new());
        find_circles(&self.0, 0..self.0.len(), |circle| {
            let name = |node: usize| entries[node].id.clone().unwrap_or_default();
            let span = cx.source.line_span(entries[circle[0]].lines.start);
            faults.push(Diagnostic::new(Rule::DependencyCycle, span, describe(circle, name)).help(HELP));
        });
        faults
    }
}

pub(super) const HELP: &str = "remove the dependency that is not real, or merge the two steps";

pub(super) fn describe(circle: &[usize], name: impl Fn(usize) -> String) -> String {
    let names: Vec<_> = circle.iter().take(MAX_NAMED).map(|&node| quote(&name(node))).collect();
    match &names[..] {
        [only] => format!("{only} depends on itself"),
        _ => {
            let more = if circle.len() > MAX_NAMED { " → …" } else { "" };
            format!("these depend on each other in a circle: {}{more} → {}", names.join(" → "), names[0])
        }
    }
}

/// Searches from each of `starts`, and gives `found` one circle for each node at which any closes, from that node on.
pub(super) fn find_circles(
    needs: &[Vec<usize>],
    starts: impl Iterator<Item = usize>,
    mut found: impl FnMut(&[usize]),
) {
    // For each node: how many of its needs have been followed, and its place in the path while it may close a circle.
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
