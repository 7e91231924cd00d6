//! Requirements and deltas, taken from a document's tree.

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::document::tree::{DraftNode, Tree};
use crate::markdown::line::split_hashes;
use crate::source::text::{indent, quote};
use crate::source::{Line, Lines, Source};

#[derive(Debug, Clone)]
pub(super) struct Requirement<'a> {
    pub(super) name: &'a str,
    pub(super) lines: Lines,
    /// Its text from the heading on.
    pub(super) text: &'a str,
    /// The names of the scenarios. OpenSpec treats every level-4 heading as a scenario.
    pub(super) scenarios: Vec<&'a str>,
}

/// A name, and the line of the delta that has it.
pub(super) type Named<'a> = (&'a str, Line);

#[derive(Debug)]
pub(super) struct Delta<'a> {
    pub(super) first_line: Line,
    pub(super) renamed: Vec<[Named<'a>; 2]>,
    pub(super) removed: Vec<Named<'a>>,
    pub(super) modified: Vec<Requirement<'a>>,
    pub(super) added: Vec<Requirement<'a>>,
}

impl<'a> Requirement<'a> {
    /// The requirements in the sections that the schema calls `section`.
    pub(super) fn all(source: &Source<'a>, tree: &Tree, section: &str) -> Vec<Self> {
        let is_wanted = |entry: &DraftNode| {
            entry.def.kind() == "requirement" && tree.ancestors(entry).any(|outer| outer.name() == section)
        };
        let read = |(id, entry): (_, &DraftNode)| {
            let scenario = |inner: &DraftNode| {
                let title = split_hashes(source.line(inner.lines.start)).1;
                title
                    .split_once(':')
                    .filter(|(word, _)| word.eq_ignore_ascii_case("scenario"))
                    .map_or(title, |(_, name)| name.trim())
            };
            let scenarios = tree.descendants(id).filter(|inner| inner.level == 4).map(scenario).collect();
            Self { name: name(source, entry), lines: entry.lines, text: source.lines(entry.lines), scenarios }
        };
        tree.iter().filter(|(_, entry)| is_wanted(entry)).map(read).collect()
    }
}

/// Normalises the case and spacing of a name. OpenSpec rejects two names that differ only in case or spacing.
pub(super) fn fold(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The node's id, as a slice of the source.
fn name<'a>(source: &Source<'a>, entry: &DraftNode) -> &'a str {
    let (line, id) = (source.line(entry.lines.start), entry.id.as_deref().unwrap_or_default());
    line.rfind(id).map_or("", |at| &line[at..at + id.len()])
}

impl<'a> Delta<'a> {
    /// Reads a delta, and reports the errors that do not depend on the main spec.
    pub(super) fn read(source: &Source<'a>, tree: &Tree, findings: &mut Findings) -> Self {
        let mut refuse = |line, message: String, help: &str| {
            findings.push(Diagnostic::new(Rule::WillNotApply, source.line_span(line), message).help(help));
        };
        let is_section =
            |entry: &&DraftNode| ["added", "modified", "removed", "renamed"].contains(&entry.name());
        let mut delta = Self {
            first_line: tree.entries.iter().find(is_section).map_or(Line::FIRST, |entry| entry.lines.start),
            renamed: Vec::new(),
            removed: Requirement::all(source, tree, "removed")
                .iter()
                .map(|removed| (removed.name, removed.lines.start))
                .collect(),
            modified: Requirement::all(source, tree, "modified"),
            added: Requirement::all(source, tree, "added"),
        };
        let mut sides = tree.entries.iter().filter(|entry| ["from", "to"].contains(&entry.name())).peekable();
        while let Some(from) = sides.next() {
            let section = |entry| tree.ancestors(entry).find(is_section).map(|section| section.lines);
            match sides
                .next_if(|to| from.name() == "from" && to.name() == "to" && section(from) == section(to))
            {
                Some(to) => delta.renamed.push([from, to].map(|side| (name(source, side), side.lines.start))),
                None => refuse(
                    from.lines.start,
                    "this rename lacks its FROM line or its TO line".to_owned(),
                    "write a FROM line, then its TO line",
                ),
            }
        }
        for entry in tree.entries.iter().filter(|entry| entry.name() == "listed-removal") {
            let line = entry.lines.start;
            if indent(source.line(line)) > 0 || tree.ancestors(entry).any(|outer| outer.name() == "removal") {
                let message = format!("this looks like a note, but OpenSpec would remove {}", entry.label());
                refuse(
                    line,
                    message,
                    "to remove it, give it a heading of its own; to only mention it, write just its name",
                );
            }
        }
        // OpenSpec merges such a heading as part of the requirement above it, and then refuses the result.
        for (before, heading) in headings_after_requirements(tree) {
            let message = format!(
                "{} would be merged as part of {}, because it is not a requirement heading",
                quote(source.line(heading.lines.start)),
                before.label()
            );
            refuse(
                heading.lines.start,
                message,
                "write it as \"### Requirement: NAME\", as plain text, or under a section of its own",
            );
        }
        if delta.renamed.is_empty()
            && delta.removed.is_empty()
            && delta.modified.is_empty()
            && delta.added.is_empty()
        {
            refuse(
                delta.first_line,
                "the delta has no requirement, so it changes nothing".to_owned(),
                "add one, or remove the file",
            );
        }
        delta
    }

    /// Every requirement name in the delta.
    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> {
        let listed = self.renamed.iter().flatten().chain(&self.removed).map(|&(name, _)| name);
        listed.chain(self.modified.iter().chain(&self.added).map(|new| new.name))
    }

    /// The names, in the main spec, of the requirements that the delta replaces or removes.
    pub(super) fn replaced_names(&self) -> HashSet<&'a str> {
        let mut names: HashSet<_> = self
            .modified
            .iter()
            .map(|new| new.name)
            .chain(self.removed.iter().map(|&(name, _)| name))
            .collect();
        for [(from, _), (to, _)] in self.renamed.iter().rev() {
            if names.contains(to) {
                names.insert(from);
            }
        }
        names
    }
}

/// Each heading of level 1 or 3 that directly follows an added or modified requirement, and is not a requirement
/// itself. The pair is the requirement and the heading.
fn headings_after_requirements<'t, 'a>(
    tree: &'t Tree<'a>,
) -> impl Iterator<Item = (&'t DraftNode<'a>, &'t DraftNode<'a>)> {
    let headings = || tree.entries.iter().filter(|entry| (1..=3).contains(&entry.level));
    headings().zip(headings().skip(1)).filter(|(before, heading)| {
        before.name() == "requirement" && heading.level != 2 && heading.def.kind() != "requirement"
    })
}
