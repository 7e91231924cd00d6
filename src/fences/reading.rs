//! One way to read a text: where its blocks end, and on what grounds.

use super::remains::Remains;
use super::witness::Witness;
use crate::source::{Line, Lines, Source};

/// The lines to read.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) source: &'a Source<'a>,
    pub(crate) lines: Lines,
    /// Something other than these lines shows that they were not cut off.
    pub(crate) is_whole: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Reading {
    /// The blocks and headings, in order.
    pub(crate) stretches: Vec<Stretch>,
    /// From this line on, text that seems to lie outside every block may lie inside one.
    pub(crate) unsure_from: Option<Line>,
    /// Whether prose may stand after the last stretch.
    pub(crate) ends_in_prose: bool,
    /// Whether the reading breaks the format in any way, fences that collide apart.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test compares it with the parser's verdict"))]
    pub(crate) has_faults: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Stretch {
    pub(crate) lines: Lines,
    /// How the block ends. `None` for a heading.
    pub(crate) ending: Option<Ending>,
    /// Whether prose may stand before it.
    pub(crate) is_in_prose: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    /// Where Markdown ends it, with no collision.
    Sound,
    /// At a fence beyond those that collide with its own.
    Proved(Witness),
    /// As `Proved`, but nothing shows that the colliding fences are its text.
    Unproved { is_balanced: bool },
    /// At its last line, or as well at this other one.
    Ambiguous { rival: Line },
    /// At the last line of the input, which may as well open an inner block that was cut off.
    MayGoOn,
    /// Before a heading, with no closer. It is not fixable if that heading may be the block's own text, or
    /// if the block may have closed earlier.
    Lost { remains: Option<Remains>, is_fixable: bool },
    /// At the end of the input, with no closer.
    CutOff,
    /// It is no block, only a fence line too many.
    Lone,
}

impl Ending {
    /// Whether the block's own fences are wrong.
    pub(crate) fn is_fault(self) -> bool {
        !matches!(self, Self::Sound | Self::Lone)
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
