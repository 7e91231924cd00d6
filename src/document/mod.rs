//! Plan documents: nested sections and items, with free prose between them.
//!
//! If a document is accepted, a program extracts the same structure that a person sees in the rendered Markdown. One
//! state machine reads every format from its schema. Only OpenSpec's merge has format-specific code.

mod cache;
#[cfg(feature = "cli")]
mod definition;
#[cfg(feature = "cli")]
mod dependents;
mod ignores;
mod machine;
mod model;
mod neighbours;
mod openspec;
mod relations;
mod rows;
mod tool;
mod tree;
mod yaml;

pub(crate) use cache::Cache;
#[cfg(feature = "cli")]
pub(crate) use definition::{Definition, definition};
#[cfg(feature = "cli")]
pub(crate) use dependents::dependents;
pub use model::{Document, Node};
pub(crate) use neighbours::WorkspacePath;

use self::machine::{Reading, read};
use self::neighbours::Neighbours;
use crate::checks::denied_commands;
use crate::config::Policy;
use crate::diagnostic::{Findings, Rule};
use crate::markdown::Departure;
use crate::markdown::{Budget, TooComplex};
use crate::schema::documents::{DocumentFormat, FileKind, Merge};
use crate::source::text::words;
use crate::source::{Line, Source};

/// A file to validate as a document.
#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    pub(crate) source: &'a Source<'a>,
    /// Empty if the document has no path.
    pub(crate) path: &'a str,
    pub(crate) format: &'a DocumentFormat,
    pub(crate) is_format_named: bool,
    /// `None` if the file matches none of the format's kinds of file. Only its fences are then checked.
    pub(crate) kind: Option<&'a FileKind>,
    pub(crate) place: Option<WorkspacePath<'a>>,
    pub(crate) policies: &'a [Policy],
}

pub(crate) struct CheckedDocument {
    /// If there are errors, this is the most likely interpretation.
    pub(crate) document: Document,
    pub(crate) findings: Findings,
    pub(crate) departures: Vec<Departure>,
}

pub(crate) fn check(file: File, budget: &Budget) -> Result<CheckedDocument, TooComplex> {
    let File { source, format, kind, place, .. } = file;
    let Reading { tree, references, commands, mut ignores, mut findings, mut departures } =
        read(source, format, kind, file.is_format_named, budget)?;
    if is_template(file.path) {
        findings.retain(|fault| fault.code != Rule::Placeholder);
    }
    ignores.apply(&tree, &mut findings);
    departures.retain(|_| findings.errors() > 0);
    let neighbours = Neighbours { format, place, budget };
    match kind.and_then(|kind| kind.merge) {
        // A delta with errors may be misread, and simulating its merge would only add false errors.
        Some(Merge::Openspec) if findings.errors() == 0 => {
            openspec::simulate(source, &tree, &neighbours, &mut findings)
        }
        Some(Merge::OpenspecChange) => findings.extend(openspec::check_change(source, &neighbours)),
        _ => {}
    }
    if let Some(kind) = kind {
        relations::check(
            &relations::Context { source, kind, tree: &tree, neighbours },
            &references,
            &mut findings,
        );
    }
    check_policy(file, &commands, &mut findings);
    ignores.apply(&tree, &mut findings);
    findings.extend(ignores.unused(source));
    let document =
        Document { kind: kind.map(|kind| kind.name.get_ref().clone()), nodes: tree.into_nodes(source) };
    Ok(CheckedDocument { document, findings, departures })
}

/// Whether the name of the file or its folder marks it as a template, where placeholders are intended.
fn is_template(path: &str) -> bool {
    let is_word = |word: &str| ["template", "templates"].contains(&word.to_lowercase().as_str());
    let mut names = path.rsplit('/');
    // The folder's whole name must match, because a folder such as `001-email-templates` holds a feature.
    names.next().is_some_and(|file| words(file).any(is_word))
        || names.next().is_some_and(|folder| is_word(folder.trim_matches(|c: char| !c.is_alphabetic())))
}

fn check_policy(file: File, commands: &[(Line, &str)], findings: &mut Findings) {
    for &(first_line, script) in commands {
        for policy in file.policies {
            findings.extend(denied_commands(policy, file.source, script, first_line));
        }
    }
}
