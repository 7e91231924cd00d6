//! Plan documents: nested sections and items, with free prose between them.
//!
//! What a program takes from an accepted document is what its reader sees. One machine walks every format,
//! and names none; only OpenSpec's merge is code of its own.

#[cfg(feature = "cli")]
mod dependents;
mod machine;
mod model;
mod neighbours;
mod openspec;
mod references;
mod rows;
mod tool;
mod tree;

#[cfg(feature = "cli")]
pub(crate) use dependents::dependents;
pub use model::{Document, Node};

use self::machine::{Reading, read};
use self::neighbours::Neighbours;
use crate::diagnostic::Findings;
use crate::markdown::Departure;
use crate::markdown::{Budget, TooComplex};
use crate::schema::documents::{DocumentFormat, FileKind, Merge};
use crate::source::Source;
use crate::workspace::Workspace;

/// A file to validate as a document.
#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    pub(crate) source: &'a Source<'a>,
    pub(crate) format: &'a DocumentFormat,
    /// `None` if the format has no such file, so that only its fences are checked.
    pub(crate) kind: Option<&'a FileKind>,
    /// Its path in the workspace, and that workspace.
    pub(crate) place: Option<(&'a str, &'a dyn Workspace)>,
}

pub(crate) struct CheckedDocument {
    /// To be trusted only if `findings` has no error.
    pub(crate) document: Document,
    pub(crate) findings: Findings,
    pub(crate) departures: Vec<Departure>,
}

pub(crate) fn check(file: File, budget: &Budget) -> Result<CheckedDocument, TooComplex> {
    let Reading { tree, references, mut findings, departures } =
        read(file.source, file.format, file.kind, budget)?;
    let neighbours = Neighbours { format: file.format, place: file.place, budget };
    // A change that is misread would be merged wrongly, which would only add false faults to its true ones.
    if file.kind.and_then(|kind| kind.merge) == Some(Merge::Openspec) && findings.errors() == 0 {
        openspec::simulate(file.source, &tree, &neighbours, &mut findings);
    }
    references::resolve(file.source, &tree, &references, &neighbours, &mut findings);
    let kind = file.kind.map(|kind| kind.name.get_ref().clone());
    Ok(CheckedDocument {
        document: Document { kind, nodes: tree.into_nodes(file.source) },
        findings,
        departures,
    })
}
