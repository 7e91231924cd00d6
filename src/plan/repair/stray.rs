//! The ends of a block that the grammar has no place for.

use super::ends::{End, Ending};
use super::marks::{Gap, Mark, MarkKind};
use super::stance::{Stance, cost};
use crate::markdown::fence::Fence;
use crate::plan::parser::Context;

/// Offers the block as CommonMark reads it, and as one fence too many. Returns how many marks it looked at.
pub(super) fn explore(
    cx: Context,
    marks: &[Mark],
    at: usize,
    outer: Fence,
    stance: Stance,
    mut offer: impl FnMut(End),
) -> usize {
    let follower = marks[at + 1];
    if follower.gap < Gap::Text && stance.welcomes(follower.kind, cx.grammar) {
        let follows_block = at > 0 && matches!(marks[at - 1].kind, MarkKind::Fence(_));
        let cost =
            if follows_block && marks[at].gap < Gap::Text { cost::DOUBLED_CLOSER } else { cost::STRAY_BLOCK };
        offer(End { ending: Ending::Lone, next: at + 1, cost, stance });
    }
    let rest = &marks[at + 1..];
    let closer =
        rest.iter().position(|mark| matches!(mark.kind, MarkKind::Fence(fence) if fence.closes(&outer)));
    let inside = &rest[..closer.unwrap_or(rest.len() - 1)];
    let headings =
        inside.iter().filter(|mark| matches!(mark.kind, MarkKind::Heading(heading) if heading.firm));
    let cost = cost::STRAY_BLOCK + cost::SWALLOW * headings.count() as u32;
    offer(match closer {
        Some(closer) => End { ending: Ending::Sound, next: at + closer + 2, cost, stance },
        None => End { ending: Ending::Lone, next: marks.len() - 1, cost: cost + cost::LENGTHEN, stance },
    });
    inside.len() + 1
}
