//! Splits an answer into parts that can be read on their own, while the model is still writing.

use super::action_plan::{self, Context};
use super::{Layouts, Reader, Reading, apply_patch, search_replace, unified_diff, whole_file};
use crate::markdown::fence::{Fence, Tracker};
use crate::schema::ChatFormat;
use crate::source::Source;

/// A line at which a stream has something new to check.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Boundary {
    /// The line is the title, so any text before it is out of place.
    Title,
    /// The line starts an action, and so ends the part before it.
    Before,
    /// The line is the last of a part.
    After,
}

/// Finds the boundaries, one line at a time.
#[derive(Debug, Default)]
pub(crate) struct Splitter {
    blocks: Tracker,
    has_title: bool,
    search_replace: search_replace::Splitter,
    whole_file: whole_file::Splitter,
    apply_patch: apply_patch::Splitter,
    unified_diff: unified_diff::Splitter,
}

impl Splitter {
    /// Takes the next line, without its line break.
    pub(crate) fn read(&mut self, reader: Reader, line: &str) -> Option<Boundary> {
        match reader {
            Reader::Chat(ChatFormat::SearchReplace) => {
                self.search_replace.ends_part(line).then_some(Boundary::After)
            }
            Reader::Chat(ChatFormat::WholeFile) => self.whole_file.ends_part(line).then_some(Boundary::After),
            Reader::Chat(ChatFormat::ApplyPatch) => {
                self.apply_patch.starts_part(line).then_some(Boundary::Before)
            }
            Reader::Chat(ChatFormat::UnifiedDiff) => {
                self.unified_diff.ends_part(line).then_some(Boundary::After)
            }
            // JSON cannot be split at line boundaries.
            Reader::Chat(ChatFormat::ToolCalls) => None,
            Reader::ActionPlan(_) => {
                let line = line.trim_ascii_end();
                if self.blocks.read(Fence::parse(line)) {
                    None
                } else if line.starts_with("# ") && !self.has_title {
                    self.has_title = true;
                    Some(Boundary::Title)
                } else {
                    (line.starts_with("### `") && line.ends_with('`')).then_some(Boundary::Before)
                }
            }
        }
    }
}

impl Reader<'_> {
    /// A short header to put above each streamed action, in place of the answer's own. `None` if the format has no
    /// header.
    pub(crate) fn stand_in_header(self, line_ending: &str) -> Option<String> {
        match self {
            Self::ActionPlan(format) => Some(action_plan::stand_in_header(format, line_ending)),
            Self::Chat(ChatFormat::ApplyPatch) => Some(apply_patch::stand_in_header(line_ending)),
            Self::Chat(_) => None,
        }
    }

    /// Whether every block has certainly ended. If not, later text may show that a closing fence was part of its block,
    /// and a repair would then change that block.
    pub(crate) fn blocks_have_ended(self, source: &Source, reading: &Reading) -> bool {
        match (self, &reading.layouts) {
            (Self::ActionPlan(format), Layouts::ActionPlan(layouts)) => {
                action_plan::blocks_have_ended(Context { source, format }, &reading.plan, layouts)
            }
            (Self::Chat(ChatFormat::WholeFile), _) => whole_file::blocks_have_ended(source, &reading.plan),
            _ => true,
        }
    }
}
