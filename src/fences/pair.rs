//! The two blocks of an edit, each of which can be the other's witness.

use super::marks::{Mark, MarkId};
use super::weight::Weight;
use crate::markdown::fence::Fence;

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
    awaited: Option<Vec<Fence<'a>>>,
    /// The number of all its fence lines.
    pub(super) fences: usize,
}

impl<'a> Pair<'a> {
    pub(super) fn new<H>(marks: &[Mark<'a, H>], old: OldBlock, outer: Fence<'a>) -> Self {
        let outers = [marks[old.opener].fence().unwrap_or(outer), outer];
        let mut fences: Vec<_> = old.opener.until(old.end).filter_map(|mark| marks[mark].fence()).collect();
        let count = fences.len();
        fences.retain(|fence| outers.iter().any(|outer| fence.collides_with(outer)));
        fences.reverse();
        Self { old, outers, awaited: Some(fences), fences: count }
    }

    pub(super) fn awaits(&self, fence: &Fence) -> bool {
        self.awaited.as_ref().is_some_and(|awaited| awaited.last() == Some(fence))
    }

    pub(super) fn hold(&mut self, fence: &Fence) {
        if self.outers.iter().any(|outer| fence.collides_with(outer)) {
            self.awaited =
                self.awaited.take().and_then(|mut rest| (rest.pop() == Some(*fence)).then_some(rest));
        }
    }

    pub(super) fn has_differed(&self) -> bool {
        self.awaited.is_none()
    }

    pub(super) fn is_repeated(&self) -> bool {
        self.awaited.as_ref().is_some_and(Vec::is_empty)
    }
}
