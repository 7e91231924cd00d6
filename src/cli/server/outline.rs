//! A plan's outline: the tasks, requirements and sections of a document, or the actions of an action plan.

use lsp_types::{DocumentSymbol, SymbolKind};

use super::position::Positions;
use crate::source::text::{clip, escape};
use crate::source::{Lines, Span};
use crate::{Node, Report};

/// A task's first line may be a whole paragraph.
const MAX_NAME: usize = 200;
/// The outline ends after this many entries, which bounds its memory.
const MAX_SYMBOLS: usize = 10_000;

pub(super) fn symbols(report: &Report, positions: &Positions) -> Vec<DocumentSymbol> {
    match &report.document {
        Some(document) => of_nodes(&document.nodes, positions, &mut { MAX_SYMBOLS }),
        None => {
            let action = |label: &str, lines: Lines| {
                let source = positions.source();
                symbol(label, SymbolKind::Function, source.lines_span(source.trim_end(lines)), positions)
            };
            report.places.iter().take(MAX_SYMBOLS).map(|place| action(&place.label, place.lines)).collect()
        }
    }
}

/// `room` is the number of entries that may still be added.
fn of_nodes(nodes: &[Node], positions: &Positions, room: &mut usize) -> Vec<DocumentSymbol> {
    let of_node = |node: &Node| {
        *room = room.checked_sub(1)?;
        let name = match (node.id.as_deref().unwrap_or_default(), node.title.trim()) {
            (id, "") => format!("{} {id}", node.kind),
            (id, title) if id == title => title.to_owned(),
            (id, title) => format!("{id} {title}"),
        };
        let is_task = node.checked.is_some() || node.kind == "task";
        let kind = if is_task { SymbolKind::Function } else { SymbolKind::Namespace };
        Some(DocumentSymbol {
            detail: Some(match node.checked {
                Some(true) => format!("{}, done", node.kind),
                _ => node.kind.clone(),
            }),
            children: Some(of_nodes(&node.children, positions, room)),
            ..symbol(&name, kind, node.span, positions)
        })
    };
    nodes.iter().map_while(of_node).collect()
}

fn symbol(name: &str, kind: SymbolKind, span: Span, positions: &Positions) -> DocumentSymbol {
    let name = escape(&clip(name.trim(), MAX_NAME)).into_owned();
    let first_line = positions.range(positions.source().line_span(span.first_line()));
    DocumentSymbol::new(name, None, kind, None, None, positions.range(span), first_line, None)
}
