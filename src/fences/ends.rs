//! Candidate ends of a block, and how to find them for a stray block, which the format does not allow.

use super::grammar::{Grammar, Move, Rank};
use super::marks::{Mark, MarkId, MarkKind};
use super::pair::OldBlock;
use super::reading::{Ending, Input};
use super::weight::{self, Weight};
use crate::markdown::fence::Fence;

/// The input that every step of the search shares.
pub(super) struct Text<'a, G: Grammar> {
    pub(super) input: Input<'a>,
    pub(super) grammar: &'a G,
    pub(super) marks: &'a [Mark<'a, G::Heading>],
}

/// One candidate end of a block.
#[derive(Debug, Clone, Copy)]
pub(super) struct End {
    pub(super) ending: Ending,
    /// The first mark after the block.
    pub(super) next: MarkId,
    pub(super) weight: Weight,
    /// The block, if it is the first of a pair.
    pub(super) old: Option<OldBlock>,
    /// The block is the second of a pair, and has the same fence lines as the first.
    pub(super) repeats_old: bool,
    /// The closing fence could also be part of the block's text.
    pub(super) is_unsure: bool,
}

impl End {
    pub(super) fn new(ending: Ending, next: MarkId, weight: Weight) -> Self {
        Self { ending, next, weight, old: None, repeats_old: false, is_unsure: false }
    }
}

impl<'a, G: Grammar> Text<'a, G> {
    pub(super) fn last(&self) -> MarkId {
        MarkId::new(self.marks.len() - 1)
    }

    /// Whether the grammar allows `mark` next in `state`. Only a certain heading or the end of the text can qualify.
    pub(super) fn may_follow(&self, state: G::State, mark: MarkId) -> bool {
        match self.marks[mark].kind {
            MarkKind::Heading(heading, Rank::Section | Rank::Part) => {
                matches!(self.grammar.after_heading(state, heading), Move::Allowed(_))
            }
            MarkKind::End => self.grammar.may_end(state),
            _ => false,
        }
    }

    /// The candidate ends of a stray block. Either its opener is just an extra fence line, or the block ends where
    /// Markdown ends it. Also returns the last mark that was examined.
    pub(super) fn stray_ends(&self, opener: MarkId, outer: Fence, state: G::State) -> (Vec<End>, MarkId) {
        let (mark, mut ends) = (self.marks[opener], Vec::new());
        if !self.marks[opener.next()].follows_text && self.may_follow(state, opener.next()) {
            let follows_fence =
                self.marks[..opener.index()].last().is_some_and(|last| last.fence().is_some());
            let is_doubled = follows_fence && !mark.follows_text;
            let weight = if is_doubled { weight::DOUBLED_CLOSER } else { weight::STRAY_BLOCK };
            ends.push(End::new(Ending::ExtraFence, opener.next(), weight));
        }
        let mut weight = weight::STRAY_BLOCK;
        for here in opener.until(self.last()) {
            match self.marks[here].kind {
                MarkKind::Fence(fence) if fence.closes(&outer) => {
                    ends.push(End::new(Ending::Valid, here.next(), weight));
                    return (ends, here);
                }
                MarkKind::Heading(_, Rank::Section | Rank::Part) => weight += weight::HIDDEN_HEADING,
                _ => {}
            }
        }
        ends.push(End::new(Ending::ExtraFence, self.last(), weight + weight::STRAY_TEXT));
        (ends, self.last())
    }
}
