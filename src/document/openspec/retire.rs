//! Whether OpenSpec would delete a main spec that has lost its last requirement.

use crate::document::tree::{DraftNode, Tree};
use crate::markdown::line::strip_bullet;
use crate::source::text::indent;
use crate::source::{Line, Source};

/// Whether the spec has only a title, a purpose and plain requirements. OpenSpec does not delete a spec that has any
/// other text.
pub(super) fn holds_only_requirements(source: &Source, tree: &Tree) -> bool {
    let ends = tree.entries.iter().skip(1).map(|next| next.lines.start).chain([source.all().end]);
    let first = tree.entries.first().map_or(source.all().end, |entry| entry.lines.start);
    source.non_blank(Line::FIRST.up_to(first)).next().is_none()
        && tree
            .entries
            .iter()
            .zip(ends)
            .all(|(entry, end)| is_plain(source, entry, end, entry.lines.start == first))
}

/// Whether a node's own lines, which stop at `end`, hold only text that OpenSpec is willing to delete.
fn is_plain(source: &Source, entry: &DraftNode, end: Line, is_first: bool) -> bool {
    let lines = source.trim_end(entry.lines.start.up_to(end).after_first());
    let mut texts = lines.iter().map(|line| source.line(line)).skip_while(|text| text.trim().is_empty());
    let is_markup =
        |text: &str| text.trim_start().starts_with(['|', '<', '=']) || text.trim_start().starts_with("--");
    match entry.name() {
        "purpose" | "requirement" => !texts.any(is_markup),
        "scenario" => {
            let first = texts.next().and_then(strip_bullet);
            first.is_some()
                && texts.all(|text| {
                    strip_bullet(text).is_some()
                        || (indent(text) >= 2 && indent(text) < text.len() && !is_markup(text))
                })
        }
        name => (name == "requirements" || (is_first && entry.level == 1)) && lines.is_empty(),
    }
}
