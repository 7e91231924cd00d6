//! Finds the definition of the id under the cursor, for an editor's "go to definition".

use super::machine::{Reading, Reference, read};
use super::neighbours::Neighbours;
use super::tree::{DraftNode, Tree};
use super::{File, openspec, relations};
use crate::markdown::Budget;
use crate::schema::documents::Merge;
use crate::source::text::offset_in;
use crate::source::{Line, Span};

pub(crate) struct Definition {
    /// The workspace path of the neighbour with the definition. `None` if the definition is in the document itself.
    pub(crate) path: Option<String>,
    pub(crate) line: Line,
}

/// `offset` is a byte offset in the document.
pub(crate) fn definition(file: File, offset: usize) -> Option<Definition> {
    let (File { source, format, kind, place, .. }, budget) = (file, &Budget::default());
    let Reading { tree, references, .. } = read(source, format, kind, file.is_format_named, budget).ok()?;
    let (neighbours, line) = (Neighbours { format, place, budget }, source.line_at(offset));
    if kind?.merge == Some(Merge::Openspec) {
        return openspec::changed_requirement(source, &tree, line, &neighbours);
    }

    for reference in references.iter().filter(|reference| reference.line == line) {
        if let Some(id) = id_at(reference, source.text, offset) {
            let def = reference.def;
            let is_wanted = |node: &DraftNode| def.to.iter().any(|kind| kind == node.def.kind());
            return search(&tree, &neighbours, &def.neighbours, |node| {
                is_wanted(node) && node.id.as_deref() == Some(id)
            });
        }
    }

    // An id such as FR-001 is unambiguous, so it is looked up even in prose. A bare number may not be an id.
    let word = word_at(source.text, offset);
    if !word.contains(char::is_alphabetic) || !word.contains(char::is_numeric) {
        return None;
    }
    let has_id = |node: &DraftNode| node.id.as_deref() == Some(word);
    let cited = format.keys.references.iter().map(|def| &def.neighbours[..]);
    [&[][..]].into_iter().chain(cited).find_map(|names| search(&tree, &neighbours, names, has_id))
}

/// Looks in the first of the neighbours `names` that exists, or in the document's own tree if there are no names.
fn search(
    own: &Tree,
    neighbours: &Neighbours,
    names: &[String],
    is_wanted: impl Fn(&DraftNode) -> bool,
) -> Option<Definition> {
    let find = |tree: &Tree| tree.entries.iter().find(|node| is_wanted(node)).map(|node| node.lines.start);
    if names.is_empty() {
        return Some(Definition { path: None, line: find(own)? });
    }
    let file = neighbours.open_first(names, Span::START).ok()??;
    let line = neighbours.read(&file, Span::START, |_, reading| find(&reading.tree)).ok()??;
    Some(Definition { path: Some(file.path), line })
}

/// The id in a list of references that `offset` touches. A prefix such as the `US` of `US1` counts as a part of it.
fn id_at<'a>(reference: &Reference<'a>, text: &str, offset: usize) -> Option<&'a str> {
    relations::entries(reference).flatten().find(|id| {
        let start = offset_in(text, id);
        let with_prefix =
            text[..start].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').len();
        (with_prefix..=start + id.len()).contains(&offset)
    })
}

fn word_at(text: &str, offset: usize) -> &str {
    let is_in_id = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '.';
    let start = text[..offset].trim_end_matches(is_in_id).len();
    let end = text.len() - text[offset..].trim_start_matches(is_in_id).len();
    text[start..end].trim_matches(['-', '.'])
}
