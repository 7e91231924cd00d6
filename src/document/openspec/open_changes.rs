//! Finds conflicts with other changes that are not archived yet. If two changes touch one requirement, the second to be
//! archived fails or undoes the first.

use std::collections::HashMap;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::DeltaPath;
use super::requirement::{Delta, Requirement, fold};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::document::neighbours::Neighbours;
use crate::source::text::{quote, trimmed_lines};
use crate::source::{Line, Source};

/// The search for capabilities stops at this folder depth.
const MAX_DEPTH: usize = 8;

/// What a delta does to one requirement.
#[derive(PartialEq, Eq)]
enum RequirementEdit {
    /// Holds the hash of the new text, as `Modifies` does.
    Adds(u64),
    Modifies(u64),
    Removes,
    /// Holds the [`fold`] of the new name.
    Renames(String),
}

impl RequirementEdit {
    fn verb(&self) -> &'static str {
        match self {
            Self::Adds(_) => "adds",
            Self::Modifies(_) => "modifies",
            Self::Removes => "removes",
            Self::Renames(_) => "renames",
        }
    }

    /// Adding a requirement does not conflict with modifying, renaming or removing it. The second change only has to be
    /// archived after the change that adds the requirement.
    fn conflicts_with(&self, other: &Self) -> bool {
        self != other && matches!(self, Self::Adds(_)) == matches!(other, Self::Adds(_))
    }
}

fn edits<'a>(delta: &Delta<'a>) -> impl Iterator<Item = (&'a str, Line, RequirementEdit)> {
    let hash = |it: &Requirement| FixedState::default().hash_one(Vec::from_iter(trimmed_lines(it.text)));
    let added = delta.added.iter().map(move |it| (it.name, it.lines.start, RequirementEdit::Adds(hash(it))));
    let modified =
        delta.modified.iter().map(move |it| (it.name, it.lines.start, RequirementEdit::Modifies(hash(it))));
    let removed = delta.removed.iter().map(|&(name, line)| (name, line, RequirementEdit::Removes));
    let renamed =
        delta.renamed.iter().map(|&[(from, line), (to, _)]| (from, line, RequirementEdit::Renames(fold(to))));
    added.chain(modified).chain(removed).chain(renamed)
}

/// The capabilities for which the change in the folder `change` has a delta.
pub(super) fn capabilities(neighbours: &Neighbours, change: &str) -> Vec<String> {
    let (mut found, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        for name in neighbours.list(&format!("{change}/specs/{folder}")) {
            if name == "spec.md" {
                found.push(folder.trim_end_matches('/').to_owned());
            } else if name.ends_with('/') && folder.matches('/').count() < MAX_DEPTH {
                folders.push(format!("{folder}{name}"));
            }
        }
    }
    found
}

pub(super) fn conflicts(
    source: &Source,
    delta: &Delta,
    path: &DeltaPath,
    neighbours: &Neighbours,
) -> Vec<Diagnostic> {
    let (changes, capability) = (format!("{}..", path.to_change), &path.capability);
    let by_capability = neighbours.cached(&changes, |neighbours| {
        let mut by_capability = HashMap::<_, Vec<_>>::new();
        let names = neighbours.list(&changes);
        let open = names
            .iter()
            .filter_map(|name| name.strip_suffix('/'))
            .filter(|name| *name != "archive" && !name.starts_with('.'));
        for change in open {
            for capability in capabilities(neighbours, &format!("{changes}/{change}")) {
                by_capability.entry(capability).or_default().push(change.to_owned());
            }
        }
        by_capability
    });
    let Some(open_changes) =
        by_capability.get(capability).filter(|all| all.iter().any(|it| *it != path.change))
    else {
        return Vec::new();
    };
    let by_requirement = neighbours.cached(&format!("{changes}/{capability}"), |neighbours| {
        let mut by_requirement = HashMap::<_, Vec<_>>::new();
        for change in open_changes {
            neighbours.peek(&format!("{changes}/{change}/specs/{capability}/spec.md"), |source, reading| {
                for (name, _, edit) in edits(&Delta::read(source, &reading.tree, &mut Findings::default())) {
                    by_requirement.entry(fold(name)).or_default().push((change.clone(), edit));
                }
            });
        }
        by_requirement
    });
    let conflict = |(name, line, own): (&str, Line, RequirementEdit)| {
        let mut others = by_requirement.get(&fold(name))?.iter();
        let (change, theirs) =
            others.find(|(change, theirs)| *change != path.change && own.conflicts_with(theirs))?;
        let outcome = match (&own, theirs) {
            (RequirementEdit::Modifies(_), RequirementEdit::Modifies(_)) => "erases the text of the first",
            _ => "is refused, or undoes the first",
        };
        let (change, verb, name) = (quote(change), theirs.verb(), quote(name));
        let message =
            format!("the open change {change} {verb} {name} too, and the second to be archived {outcome}");
        let fault = Diagnostic::new(Rule::ParallelConflict, source.line_span(line), message);
        Some(fault.help("archive one of the two changes, then update the other to match the new main spec"))
    };
    edits(delta).filter_map(conflict).collect()
}
