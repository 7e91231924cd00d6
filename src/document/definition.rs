//! Finds the definition of the id under the cursor, for an editor's "go to definition".

use super::machine::{Reading, Reference, read};
use super::neighbours::Neighbours;
use super::tree::{DraftNode, Tree};
use super::{File, openspec, relations};
use crate::markdown::Budget;
use crate::schema::documents::{Merge, ReferenceDef};
use crate::source::text::offset_in;
use crate::source::{Line, Span};

/// A longer word is no id, and nor is a path or a URL.
const MAX_WORD: usize = 60;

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

    let cited = |def: &ReferenceDef, id: &str| {
        let has_kind = |node: &DraftNode| def.to.iter().any(|kind| kind == node.def.kind());
        search(&tree, &neighbours, &def.neighbours, |node| has_kind(node) && node.id.as_deref() == Some(id))
    };
    for reference in references.iter().filter(|reference| reference.line == line) {
        if let Some(id) = id_at(reference, source.text, offset) {
            return cited(reference.def, id);
        }
    }

    // In prose, a word may be a node's own id, as FR-001 is, or be spelled as a reference, as US1 is.
    let (words, defs) = (id_like_words_at(source.text, offset), &format.keys.references);
    let has_id = |node: &DraftNode| node.id.as_deref().is_some_and(|id| words.contains(&id));
    let mut files = [&[][..]].into_iter().chain(defs.iter().map(|def| &def.neighbours[..]));
    files.find_map(|names| search(&tree, &neighbours, names, has_id)).or_else(|| {
        let word = words.first()?;
        defs.iter().find_map(|def| cited(def, def.entry.as_ref()?.captures(word)?.get(1)?.as_str()))
    })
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

/// The parts of the word at `offset` that may be an id, shortest first. In `FR-001-FR-002`, `FR-002` is one of them.
///
/// An id must have a letter and a digit, because a bare number in prose may mean anything.
fn id_like_words_at(text: &str, offset: usize) -> Vec<&str> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "-./".contains(c);
    let start = text[..offset].trim_end_matches(is_in_word).len();
    let end = text.len() - text[offset..].trim_start_matches(is_in_word).len();
    if end - start > MAX_WORD || text[start..end].contains('/') {
        return Vec::new();
    }
    let hyphens = text[start..end].match_indices('-').map(|(at, _)| start + at);
    let starts = hyphens.clone().map(|at| at + 1).chain([start]).filter(|&at| at <= offset);
    let ends = hyphens.chain([end]).filter(|&at| at >= offset);
    let mut words: Vec<_> = starts
        .flat_map(|from| ends.clone().map(move |to| text[from..to].trim_matches('.')))
        .filter(|word| word.starts_with(char::is_alphabetic) && word.contains(char::is_numeric))
        .collect();
    words.sort_by_key(|word| word.len());
    words
}
