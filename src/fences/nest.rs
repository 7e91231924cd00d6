//! Pairs nested fences as an author means them, rather than as Markdown does.

use crate::markdown::fence::Fence;
use crate::source::Line;

/// The stack of open blocks. A fence with a language opens a block even inside another, where Markdown sees only text.
#[derive(Debug, Default)]
pub(super) struct Nest<'a> {
    open: Vec<(Line, Fence<'a>)>,
}

/// What a fence line does in a [`Nest`].
#[derive(Debug, Clone, Copy)]
pub(super) enum Nesting<'a> {
    Opens,
    /// The line closes a block. The fields are that block's opening line and fence.
    Closes(Line, Fence<'a>),
    /// The fence is shorter than the open block's fence, or uses the other character.
    IsText,
}

impl<'a> Nest<'a> {
    pub(super) fn effect(&self, fence: &Fence) -> Nesting<'a> {
        match self.open.last() {
            Some((_, top)) if !fence.collides_with(top) => Nesting::IsText,
            Some(&(line, top)) if fence.is_bare() => Nesting::Closes(line, top),
            _ => Nesting::Opens,
        }
    }

    pub(super) fn feed(&mut self, line: Line, fence: Fence<'a>) {
        match self.effect(&fence) {
            Nesting::Opens => self.open.push((line, fence)),
            Nesting::Closes(..) => _ = self.open.pop(),
            Nesting::IsText => {}
        }
    }

    pub(super) fn innermost(&self) -> Option<(Line, Fence<'a>)> {
        self.open.last().copied()
    }

    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    pub(super) fn is_balanced(&self) -> bool {
        self.open.is_empty()
    }
}
