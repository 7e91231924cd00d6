//! A capability's main spec, read once for all the changes to it.

use std::collections::HashMap;
use std::sync::Arc;

use super::DeltaPath;
use super::requirement::{Delta, Requirement, fold};
use super::retire;
use crate::diagnostic::{Diagnostic, Rule};
use crate::document::machine::Reading;
use crate::document::neighbours::Neighbours;
use crate::document::tree::{DraftNode, Tree};
use crate::source::text::quote;
use crate::source::{Lines, Source, Span};

pub(super) struct MainSpec {
    /// The spec's name in messages.
    pub(super) name: String,
    pub(super) path: String,
    pub(super) may_retire: bool,
    requirements: Vec<Stored>,
    /// The indexes of the requirements, keyed by the [`fold`] of their names.
    by_name: HashMap<String, Vec<usize>>,
    /// The spec's own errors. An error has a requirement's name if replacing that requirement would remove the error.
    errors: Vec<(Diagnostic, Option<String>)>,
}

/// A [`Requirement`] that owns its text.
struct Stored {
    name: String,
    lines: Lines,
    text: String,
    scenarios: Vec<String>,
}

impl MainSpec {
    /// `None` if the capability is new. The caller must move an error's span to a line of the delta.
    pub(super) fn open(
        neighbours: &Neighbours,
        delta: &DeltaPath,
    ) -> Arc<Result<Option<Self>, Box<Diagnostic>>> {
        let relative = format!("{}../../specs/{}/spec.md", delta.to_change, delta.capability);
        neighbours.cached(&relative, |neighbours| {
            let name = format!("openspec/specs/{}/spec.md", delta.capability);
            let Some(file) = neighbours.open(&relative, &name, Span::START)? else { return Ok(None) };
            let read = |source: &Source, reading: Reading| Self::new(source, reading, &file.name, &file.path);
            neighbours.read(&file, Span::START, read).map(Some)
        })
    }

    fn new(source: &Source, reading: Reading, name: &str, path: &str) -> Self {
        let all = Requirement::all(source, &reading.tree, "requirements");
        let mut by_name = HashMap::<_, Vec<_>>::new();
        all.iter().zip(0..).for_each(|(it, at)| by_name.entry(fold(it.name)).or_default().push(at));
        let with_owner = |fault: Diagnostic| {
            let line = fault.span.first_line();
            let owner = all[..all.partition_point(|it| it.lines.start <= line)].last();
            let owner = owner.filter(|it| it.lines.contains(line) && fault.code == Rule::MissingSection);
            (fault, owner.map(|it| it.name.to_owned()))
        };
        // OpenSpec treats such text as ordinary content, so these errors do not block a merge.
        let is_text = |code| matches!(code, Rule::Placeholder | Rule::ElidedContent | Rule::LeakedToken);
        let errors =
            reading.findings.into_sorted().into_iter().filter(|it| it.is_error() && !is_text(it.code));
        let store = |it: &Requirement| Stored {
            name: it.name.to_owned(),
            lines: it.lines,
            text: it.text.to_owned(),
            scenarios: it.scenarios.iter().map(|&name| name.to_owned()).collect(),
        };
        Self {
            name: name.to_owned(),
            path: path.to_owned(),
            may_retire: retire::holds_only_requirements(source, &reading.tree),
            errors: errors.chain(stray_heading(source, &reading.tree)).map(with_owner).collect(),
            requirements: all.iter().map(store).collect(),
            by_name,
        }
    }

    pub(super) fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.requirements.iter().map(|it| it.name.as_str())
    }

    /// The requirements whose names differ from `name` at most in case and spacing.
    pub(super) fn named_like(&self, name: &str) -> impl Iterator<Item = Requirement<'_>> + use<'_> {
        self.by_name.get(&fold(name)).into_iter().flatten().map(|&at| {
            let Stored { name, lines, text, scenarios } = &self.requirements[at];
            Requirement {
                name,
                lines: *lines,
                text,
                scenarios: scenarios.iter().map(String::as_str).collect(),
            }
        })
    }

    /// The first error in the spec that stops the merge, or that would remain after it.
    pub(super) fn blocker(&self, delta: &Delta) -> Option<&Diagnostic> {
        let replaced = delta.replaced_names();
        let stays = |owner: &Option<String>| owner.as_deref().is_none_or(|name| !replaced.contains(name));
        self.errors.iter().find(|(_, owner)| stays(owner)).map(|(fault, _)| fault)
    }
}

/// OpenSpec treats every level-3 heading under "Requirements" as a requirement, and then rejects the merged spec.
fn stray_heading(source: &Source, tree: &Tree) -> Option<Diagnostic> {
    let is_stray = |entry: &&DraftNode| {
        entry.level == 3
            && entry.name() != "requirement"
            && tree.ancestors(entry).any(|outer| outer.name() == "requirements")
    };
    let line = tree.entries.iter().find(is_stray)?.lines.start;
    let message = format!("{} is among the requirements, but is not a requirement", quote(source.line(line)));
    Some(Diagnostic::new(Rule::WillNotApply, source.line_span(line), message))
}
