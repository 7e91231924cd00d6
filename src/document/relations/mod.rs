//! Checks that compare a document's nodes with each other and with other files. The format's schema declares them.

mod coverage;
mod created;
mod dependencies;
mod parallel;
mod references;
mod status;
mod waves;

use self::dependencies::Dependencies;
#[cfg(feature = "cli")]
pub(super) use self::references::entries;
use super::machine::Reference;
use super::neighbours::Neighbours;
use super::tree::Tree;
use crate::diagnostic::{Diagnostic, Findings, Level};
use crate::schema::documents::{FileKind, Pattern};
use crate::source::Source;

/// A document that has been read.
pub(super) struct Context<'a> {
    pub(super) source: &'a Source<'a>,
    pub(super) kind: &'a FileKind,
    pub(super) tree: &'a Tree<'a>,
    pub(super) neighbours: Neighbours<'a>,
}

pub(super) fn check(cx: &Context, references: &[Reference], findings: &mut Findings) {
    let keys = &cx.neighbours.format.keys;
    references::resolve(cx, references, findings);
    let dependencies = Dependencies::of(cx.tree, references);
    findings.extend(dependencies.cycles(cx));
    let mut report = |level: Level, faults: &dyn Fn() -> Vec<Diagnostic>| {
        if let Some(severity) = level.severity() {
            findings.extend(faults().into_iter().map(|fault| Diagnostic { severity, ..fault }));
        }
    };
    for def in keys.parallels.iter().filter(|def| cx.kind.is_in(&def.files)) {
        report(def.severity, &|| parallel::conflicts(cx, def, &dependencies));
    }
    for def in keys.created.iter().filter(|def| cx.kind.is_in(&def.files)) {
        report(def.severity, &|| Vec::from_iter(created::missing(cx, def)));
    }
    for def in keys.statuses.iter().filter(|def| cx.kind.is_in(&def.files)) {
        report(def.severity, &|| status::contradictions(cx, def));
    }
    for def in keys.waves.iter().filter(|def| cx.kind.is_in(&def.files)) {
        findings.extend(waves::faults(cx, def));
    }
}

/// The text of every `path` group that the first matching pattern captures in `text`.
fn paths_in<'t>(text: &'t str, patterns: &[Pattern]) -> impl Iterator<Item = &'t str> {
    let first = patterns.iter().find(|pattern| pattern.is_match(text));
    let groups = first.into_iter().flat_map(move |pattern| pattern.all_captures(text));
    groups.filter_map(|groups| Some(groups.name("path")?.as_str().trim_start_matches("./")))
}
