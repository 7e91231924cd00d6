//! A reading of a text: where each block ends, and why.

use super::remains::BrokenCloser;
use super::witness::Witness;
use crate::source::{Line, Lines, Source};

/// The lines to read.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) source: &'a Source<'a>,
    pub(crate) lines: Lines,
    /// Something outside these lines, such as the stop reason, shows that the text was not cut off.
    pub(crate) is_whole: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Reading {
    /// The blocks and headings, in order.
    pub(crate) stretches: Vec<Stretch>,
    /// From this line on, text that seems to be outside every block may really be inside one.
    pub(crate) unsure_from: Option<Line>,
    /// Whether the format allows prose after the last stretch.
    pub(crate) ends_in_prose: bool,
    /// Whether the reading breaks the format in any way other than by colliding fences.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test compares it with the parser's verdict"))]
    pub(crate) has_faults: bool,
}

/// One block or one heading.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stretch {
    pub(crate) lines: Lines,
    /// How the block ends. `None` for a heading.
    pub(crate) ending: Option<Ending>,
    /// Whether the format allows prose before this stretch.
    pub(crate) is_in_prose: bool,
}

/// Where a block ends, and how certain that is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The block ends where Markdown ends it, and no fence collides.
    Valid,
    /// The block ends after some colliding fences, and the witness proves that they are part of its text.
    Proved(Witness),
    /// Like `Proved`, but nothing shows that the colliding fences are part of the block's text.
    Unproved { is_balanced: bool },
    /// The block may end at its last line, or equally well at the line `rival`.
    Ambiguous { rival: Line },
    /// The block ends at the last line of the input. But that fence may instead open an inner block that was cut off.
    MayBeCutOff,
    /// The block has no closer, and ends before a heading. It cannot be fixed if that heading may be part of the
    /// block's text, or if the block may have closed earlier.
    MissingCloser { remains: Option<BrokenCloser>, is_fixable: bool },
    /// The block has no closer, and runs to the end of the input.
    CutOff,
    /// This is an extra fence line, not a block.
    ExtraFence,
}

impl Ending {
    /// Whether the block's own fences are wrong.
    pub(crate) fn is_fault(self) -> bool {
        !matches!(self, Self::Valid | Self::ExtraFence)
    }
}

impl Reading {
    /// The blocks whose fences are wrong.
    pub(crate) fn faults(&self) -> impl Iterator<Item = (Lines, Ending)> {
        let blocks = self.stretches.iter().filter_map(|stretch| Some((stretch.lines, stretch.ending?)));
        blocks.filter(|(_, ending)| ending.is_fault())
    }

    pub(crate) fn is_cut_off(&self) -> bool {
        self.stretches.last().is_some_and(|last| last.ending == Some(Ending::CutOff))
    }
}
