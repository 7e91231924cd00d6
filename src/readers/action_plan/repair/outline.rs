//! Turns a reading into cuts, so that Markdown parses the plan as it was meant.

use super::envelope::Envelope;
use crate::fences::{Ending, Reading};
use crate::markdown::line::{Tag, is_heading};
use crate::markdown::{Cut, StandIn};
use crate::readers::action_plan::context::Context;
use crate::source::{Lines, Source};

/// The cuts, in order.
pub(super) fn cuts(cx: Context, envelope: &Envelope, reading: &Reading) -> Vec<Cut> {
    let (mut cuts, mut covered): (Vec<Cut>, _) = (envelope.cuts(cx).collect(), envelope.inside.start);
    for stretch in &reading.stretches {
        if !stretch.is_in_prose {
            cuts.extend(tags(cx.source, covered.up_to(stretch.lines.start)));
        }
        covered = stretch.lines.end;
        cuts.extend(match stretch.ending {
            Some(Ending::CutOff) => {
                // An end marker that the search left out is inside this block too.
                let lines = stretch.lines.start.up_to(envelope.inside.end);
                Some(Cut { lines, stand_in: StandIn::Fenced { closed: false } })
            }
            Some(_) => Some(Cut { lines: stretch.lines, stand_in: StandIn::Fenced { closed: true } }),
            None if is_heading(cx.source.line(stretch.lines.start)) => None,
            // Markdown would merge a malformed heading into the paragraph or the field above it.
            None => Some(Cut { lines: stretch.lines, stand_in: StandIn::Heading }),
        });
    }
    if !reading.ends_in_prose && !reading.is_cut_off() {
        cuts.extend(tags(cx.source, covered.up_to(envelope.inside.end)));
    }
    cuts.sort_by_key(|cut| cut.lines.start);
    cuts
}

/// Cuts for thinking and for single tags between the parts of a plan. As HTML, they would swallow the lines after them.
fn tags(source: &Source, mut lines: Lines) -> impl Iterator<Item = Cut> {
    let mut may_close = true;
    std::iter::from_fn(move || {
        let (first, tag) = lines.iter().find_map(|line| {
            let text = source.line(line);
            Some((line, Tag::leading(text).filter(|tag| text.starts_with('<') && tag.name != "pre")?))
        })?;
        let mut last = first;
        if may_close && tag.is_thinking() && !tag.closing {
            let closing = first
                .up_to(lines.end)
                .iter()
                .find(|&line| Tag::closing_thinking_at_end(source.line(line)).is_some());
            (may_close, last) = (closing.is_some(), closing.unwrap_or(first));
        }
        lines.start = last + 1;
        Some(Cut { lines: first.through(last), stand_in: StandIn::Html })
    })
}
