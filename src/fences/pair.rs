//! The two blocks of an edit, each of which can be the other's witness.

use super::marks::{Mark, MarkId};
use super::remark;
use super::weight::Weight;
use crate::markdown::fence::Fence;
use crate::source::{Line, Source};

/// The first block of a pair, which the second may yet prove.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct OldBlock {
    pub(super) opener: MarkId,
    /// The first mark that is not part of its text.
    pub(super) end: MarkId,
    /// What it weighs unless the second block has the same fence lines.
    pub(super) debt: Weight,
    /// It ends inside a string, so nobody knows whether it started in one.
    pub(super) ends_in_string: bool,
}

/// The fence lines of a pair's first block, which the second is compared with one by one.
pub(super) struct Pair<'a> {
    pub(super) old: OldBlock,
    outers: [Fence<'a>; 2],
    /// The colliding ones that the second block has yet to repeat, last first. `None` once it has differed.
    awaited: Option<Vec<(Line, Fence<'a>)>>,
    /// The lines of the last fence that was repeated, in the first block and in the second, if that fence is bare.
    last_bare: Option<[Line; 2]>,
    /// The number of all its fence lines.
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
        Self { old, outers, awaited: Some(fences), last_bare: None, fences: count }
    }

    pub(super) fn awaits(&self, fence: &Fence) -> bool {
        self.awaited.as_ref().is_some_and(|awaited| awaited.last().is_some_and(|(_, next)| next == fence))
    }

    /// Compares the fence on `line` of the second block with the next fence of the first.
    pub(super) fn hold(&mut self, source: &Source, line: Line, fence: &Fence) {
        if !self.outers.iter().any(|outer| fence.collides_with(outer)) {
            return;
        }
        let Some((old_line, _)) = self.awaited.as_mut().and_then(Vec::pop).filter(|(_, old)| old == fence)
        else {
            self.awaited = None;
            return;
        };
        // Prose where the first block has code may be a remark after the second block's end, and no repetition.
        if let Some([old_above, above]) = self.last_bare
            && remark::leads_to_block(source, above, line)
            && !remark::is_prose(source, old_above, old_line)
        {
            self.awaited = None;
        }
        self.last_bare = if fence.is_bare() { Some([old_line, line]) } else { None };
    }

    pub(super) fn has_differed(&self) -> bool {
        self.awaited.is_none()
    }

    pub(super) fn is_repeated(&self) -> bool {
        self.awaited.as_ref().is_some_and(Vec::is_empty)
    }
}
