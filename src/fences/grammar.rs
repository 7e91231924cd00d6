//! What the engine needs to know of a format: its headings, and what may follow what.

use crate::language::Language;
use crate::markdown::fence::Fence;
use crate::source::Line;

pub(crate) trait Grammar {
    /// The state of the format's parser between two marks.
    type State: Copy + Eq;
    type Heading: Copy;

    fn start(&self) -> Self::State;

    /// The format's heading on this line, assuming that the line is outside every block.
    fn heading(&self, line: Line) -> Option<FoundHeading<Self::Heading>>;

    /// Whether this section heading introduces the format's parts, as the heading above a plan's actions does.
    fn introduces_parts(&self, _: Self::Heading) -> bool {
        false
    }

    fn after_heading(&self, state: Self::State, heading: Self::Heading) -> Move<Self::State>;

    /// What a block would contain in this state, and the state after the block. `None` if no block is allowed here.
    fn after_block(&self, state: Self::State) -> Option<(Slot, Self::State)>;

    /// Whether the block that is allowed in this state may open with this fence.
    fn allows_opener(&self, _state: Self::State, _opener: Fence) -> bool {
        true
    }

    /// The state after prose. `None` if no prose is allowed here.
    fn after_text(&self, state: Self::State) -> Option<Self::State>;

    fn may_end(&self, state: Self::State) -> bool;
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct FoundHeading<H> {
    pub(crate) heading: H,
    pub(crate) rank: Rank,
    /// The first line after the heading and the lines that belong to it, such as a list of fields.
    pub(crate) end: Line,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rank {
    /// A top-level section heading. A block that contains one is quoting a whole text in the format.
    Section,
    /// Any other heading that certainly belongs to the format, such as an action's heading.
    Part,
    /// A heading that may belong to the format, or may be ordinary Markdown.
    Doubtful,
}

/// What a heading does to a state.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Move<S> {
    Allowed(S),
    /// The format does not allow the heading here. Parsing continues from the given state.
    Misplaced(S),
    /// In this state, the heading is ordinary prose.
    Text,
}

/// A position where the format allows a block.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Slot {
    /// If the language is unknown, the tag on the opening fence decides.
    pub(crate) language: Language,
    pub(crate) role: BlockRole,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum BlockRole {
    /// A whole file, command or text.
    Whole,
    /// The text to find in an edit. It is a fragment of a file, so its fences need not balance.
    Old,
    /// The text that replaces the preceding `Old` block.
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
