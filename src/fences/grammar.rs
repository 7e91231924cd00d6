//! What the engine needs to know of a format: its headings, and what may follow what.

use crate::language::Language;
use crate::markdown::fence::Fence;
use crate::source::Line;

pub(crate) trait Grammar {
    /// Where a reader stands between two marks.
    type State: Copy + Eq;
    type Heading: Copy;

    fn start(&self) -> Self::State;

    /// The heading of the format that this line would be, if it stood outside every block.
    fn heading(&self, line: Line) -> Option<FoundHeading<Self::Heading>>;

    /// Whether this is the section heading under which the format's parts stand.
    fn introduces_parts(&self, _: Self::Heading) -> bool {
        false
    }

    fn after_heading(&self, state: Self::State, heading: Self::Heading) -> Move<Self::State>;

    /// What a block would hold here, and the state after it. `None` if no block may stand here.
    fn after_block(&self, state: Self::State) -> Option<(Slot, Self::State)>;

    /// Whether the block that may stand here may have this opening fence.
    fn admits(&self, _state: Self::State, _opener: Fence) -> bool {
        true
    }

    /// `None` if no prose may stand here.
    fn after_text(&self, state: Self::State) -> Option<Self::State>;

    fn may_end(&self, state: Self::State) -> bool;
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct FoundHeading<H> {
    pub(crate) heading: H,
    pub(crate) rank: Rank,
    /// The line after the heading and all that belongs to it, such as a list of fields.
    pub(crate) end: Line,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rank {
    /// It divides a whole text of the format, so a block that holds one quotes such a text.
    Section,
    /// Any other heading that is surely the format's.
    Part,
    /// It may as well be a heading of ordinary Markdown.
    Doubtful,
}

/// What a heading does to a state.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Move<S> {
    Allowed(S),
    /// It breaks the format, and a reader goes on from this state.
    Misplaced(S),
    /// Here it is only prose.
    Text,
}

/// A place for a block.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Slot {
    /// If this is unknown, the fence's own tag says.
    pub(crate) language: Language,
    pub(crate) role: BlockRole,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum BlockRole {
    /// A whole file, command or text.
    Whole,
    /// Some lines of a file, whose fences need not balance.
    Old,
    /// The lines that take the place of the `Old` block before them.
    New,
    /// A block among prose.
    Example,
}

/// Ordinary Markdown, in which anything may follow anything.
#[derive(Debug)]
pub(crate) struct Prose;

impl Grammar for Prose {
    type State = ();
    type Heading = ();

    fn start(&self) {}

    fn heading(&self, _: Line) -> Option<FoundHeading<()>> {
        None
    }

    fn after_heading(&self, (): (), (): ()) -> Move<()> {
        Move::Text
    }

    fn after_block(&self, (): ()) -> Option<(Slot, ())> {
        Some((Slot { language: Language::Unknown, role: BlockRole::Example }, ()))
    }

    fn after_text(&self, (): ()) -> Option<()> {
        Some(())
    }

    fn may_end(&self, (): ()) -> bool {
        true
    }
}
