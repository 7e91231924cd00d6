//! The format `search-replace`: a path, and a fence that holds SEARCH/REPLACE blocks.
//!
//! A block ends at its REPLACE marker and not at a fence, so this reader scans lines and does not parse Markdown.

mod block;
mod scan;
mod words;

use self::block::Marker;
pub(super) use self::scan::read;
pub(super) use self::words::{INSTRUCTIONS, Words};
use super::chat::Opener;
use crate::markdown::fence::enclose;
use crate::plan::Action;
use crate::source::text::is_blank;

/// Prints the action's blocks inside one fence. The markers are made longer than any marker in the text itself.
pub(super) fn print(action: &Action) -> String {
    let new_files = action.blocks.iter().map(|block| ("", block));
    let pairs: Vec<_> =
        new_files.chain(action.edits.iter().map(|edit| (&*edit.find.text, &edit.replace))).collect();
    let lines = pairs.iter().flat_map(|(old, new)| old.lines().chain(new.text.lines()));
    let length =
        lines.filter_map(Marker::parse).map(|marker| (marker.length + 1).max(block::USUAL_LENGTH + 1)).max();
    let [search, divider, replace] =
        ["<", "=", ">"].map(|mark| mark.repeat(length.unwrap_or(block::USUAL_LENGTH)));
    let blocks = pairs
        .iter()
        .map(|(old, new)| format!("{search} SEARCH\n{old}{divider}\n{}{replace} REPLACE", new.text));
    let language = pairs.first().and_then(|(_, new)| new.language.as_deref());
    enclose(language.unwrap_or_default(), &blocks.collect::<Vec<_>>().join("\n"))
}

/// Finds where a stream can be cut: at a closing fence that follows a block.
#[derive(Debug, Default)]
pub(super) struct Splitter {
    /// The length of the open block's markers.
    block: Option<usize>,
    fence: Option<Opener<'static>>,
    follows_block: bool,
}

impl Splitter {
    pub(super) fn ends_part(&mut self, line: &str) -> bool {
        let marker = Marker::parse(line);
        if let Some(length) = self.block {
            self.follows_block = marker == Some(Marker { kind: block::Kind::Replace, length });
            self.block.take_if(|_| self.follows_block);
        } else if let Some(Marker { kind: block::Kind::Search, length }) = marker {
            self.block = Some(length);
        } else if self.fence.take_if(|fence| fence.is_closed_by(line)).is_some() {
            return std::mem::take(&mut self.follows_block);
        } else if !is_blank(line) {
            self.fence = self.fence.or(Opener::parse(line).map(Opener::detached));
            self.follows_block = false;
        }
        false
    }
}
