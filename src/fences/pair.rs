//! The two blocks of an edit, such as FIND and REPLACE. If both contain the same fence lines, each block is a witness
//! for the other.

use super::marks::{Mark, MarkId};
use super::remark;
use super::weight::Weight;
use crate::markdown::fence::Fence;
use crate::source::{Line, Source};

/// The first block of a pair. The second block may still prove where this block ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct OldBlock {
    pub(super) opener: MarkId,
    /// The first mark after the block's text.
    pub(super) end: MarkId,
    /// The weight to add if the second block does not have the same fence lines.
    pub(super) unproved_weight: Weight,
    /// The block seems to end inside a string. It may instead have started inside one, so its strings prove nothing.
    pub(super) ends_in_string: bool,
}

/// Compares the fence lines of a pair's second block, one by one, with those of the first block.
pub(super) struct Pair<'a> {
    pub(super) old: OldBlock,
    outers: [Fence<'a>; 2],
    /// The first block's colliding fences that the second block has not yet repeated, in reverse order. `None` after a
    /// mismatch.
    expected: Option<Vec<(Line, Fence<'a>)>>,
    /// If the last repeated fence is bare, its line in the first block and its line in the second block.
    last_bare: Option<[Line; 2]>,
    /// The number of fence lines in the first block, whether or not they collide.
    pub(super) fences: usize,
}

impl<'a> Pair<'a> {
    pub(super) fn new<H>(marks: &[Mark<'a, H>], old: OldBlock, outer: Fence<'a>) -> Self {
        let outers = [marks[old.opener].fence().unwrap_or(outer), outer];
        let with_line = |mark: MarkId| Some((marks[mark].line, marks[mark].fence()?));
        let mut fences: Vec<_> = old.opener.until(old.end).filter_map(with_line).collect();
        let count = fences.len();
        fences.retain(|(_, fence)| outers.iter().any(|outer| fence.collides_with(outer)));
        fences.reverse();
        Self { old, outers, expected: Some(fences), last_bare: None, fences: count }
    }

    pub(super) fn expects(&self, fence: &Fence) -> bool {
        self.expected.as_ref().is_some_and(|expected| expected.last().is_some_and(|(_, next)| next == fence))
    }

    /// Compares the fence on `line` of the second block with the next fence of the first.
    pub(super) fn compare(&mut self, source: &Source, line: Line, fence: &Fence) {
        if !self.outers.iter().any(|outer| fence.collides_with(outer)) {
            return;
        }
        let Some((old_line, _)) = self.expected.as_mut().and_then(Vec::pop).filter(|(_, old)| old == fence)
        else {
            self.expected = None;
            return;
        };
        // If the second block has prose where the first has code, the second block may have ended, and the prose may be
        // the model's remark. The fence then does not count as repeated.
        if let Some([old_above, above]) = self.last_bare
            && remark::leads_to_block(source, above, line)
            && !remark::is_prose(source, old_above, old_line)
        {
            self.expected = None;
        }
        self.last_bare = if fence.is_bare() { Some([old_line, line]) } else { None };
    }

    pub(super) fn has_differed(&self) -> bool {
        self.expected.is_none()
    }

    pub(super) fn is_repeated(&self) -> bool {
        self.expected.as_ref().is_some_and(Vec::is_empty)
    }
}
