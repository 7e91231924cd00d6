//! Finds an answer's blocks, either as Markdown reads them or, if their fences collide, as the model meant them.

use super::grammar::FileGrammar;
use crate::fences::{self, Ending};
use crate::markdown::TooComplex;
use crate::markdown::fence::Fence;
use crate::readers::Input;
use crate::readers::chat::Opener;
use crate::source::{Line, Lines, Source};

/// The budget cost of one block. It bounds memory use.
const STEPS_PER_BLOCK: usize = 25;

#[derive(Debug, Clone, Copy)]
pub(super) struct Fenced<'a> {
    pub(super) opener: Opener<'a>,
    /// From the opener to the closer, or to where the block stops without one.
    pub(super) lines: Lines,
    pub(super) ending: Ending,
}

/// The blocks as Markdown reads them: each ends at the first line that can close it.
pub(super) fn as_written<'a>(Input { source, budget, .. }: Input<'a>) -> Result<Vec<Fenced<'a>>, TooComplex> {
    let (mut blocks, mut lines) = (Vec::new(), source.all().iter());
    while let Some((start, opener)) = lines.find_map(|line| Some((line, Opener::parse(source.line(line))?))) {
        budget.spend(STEPS_PER_BLOCK)?;
        let closer = lines.find(|&line| opener.is_closed_by(source.line(line)));
        let lines = start.up_to(closer.map_or(source.all().end, |closer| closer + 1));
        let ending = match closer {
            None => Ending::CutOff,
            Some(_) if has_collision(source, opener, lines) => Ending::Unproved { is_balanced: false },
            Some(_) => Ending::Valid,
        };
        blocks.push(Fenced { opener, lines, ending });
    }
    Ok(blocks)
}

/// The blocks as the fence engine reads them, and the first line at which that reading is in doubt. `None` if the
/// engine finds no wrong fence.
pub(super) fn as_meant<'a>(input: fences::Input<'a>) -> Option<(Vec<Fenced<'a>>, Option<Line>)> {
    let reading = fences::best_reading(input, &FileGrammar(input.source))?;
    reading.faults().next()?;
    let is_ambiguous = reading.faults().any(|(_, ending)| matches!(ending, Ending::Ambiguous { .. }));
    let blocks = reading.stretches.iter().filter_map(|stretch| {
        let opener = Opener::parse(input.source.line(stretch.lines.start))?;
        Some(Fenced { opener, lines: stretch.lines, ending: stretch.ending? })
    });
    Some((blocks.collect(), if is_ambiguous { Some(Line::FIRST) } else { reading.unsure_from }))
}

fn has_collision(source: &Source, opener: Opener, lines: Lines) -> bool {
    let Opener::Fence(outer) = opener else { return false };
    lines
        .inner()
        .iter()
        .any(|line| Fence::parse(source.line(line)).is_some_and(|inner| inner.collides_with(&outer)))
}
