//! What became of a closing fence that Markdown did not see.

use std::ops::Range;

use super::marks::{Gap, weigh};
use crate::markdown::fence::{self, Fence, Nest};
use crate::markdown::line::is_heading;
use crate::source::Source;
use crate::source::text::{SPACE, indent};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Remains {
    /// A fence on this line is too short, of the other character, or indented too far.
    Unfit(usize),
    /// The fence ends this line of text, from this byte on.
    AfterText(usize, usize),
    /// Text follows the fence on this line.
    BeforeText(usize),
    Nothing,
}

/// Looks at the end of `lines`, a block from its opener on. `odd` is whether its fences should be odd in number.
pub(super) fn remains(source: &Source, lines: Range<usize>, outer: Fence, odd: Option<bool>) -> Remains {
    let inside = lines.start + 1..lines.end;
    let run = outer.run();
    let hides_heading = |&line: &usize| {
        source.line(line).strip_prefix(&run).is_some_and(|rest| is_heading(rest.trim_start()))
    };
    if let Some(line) = inside.clone().find(hides_heading) {
        return Remains::BeforeText(line);
    }
    let Some(last) = last_text(source, inside.clone()) else { return Remains::Nothing };
    let (mut open, mut count) = (Nest::default(), 0);
    for (_, fence) in fence::scan(source, inside.start..last) {
        count += 1;
        if fence.mark == outer.mark || fence.mark == b'`' {
            open.feed(fence);
        }
    }
    let is_paired = odd.map_or(!open.is_balanced(), |odd| odd != (count % 2 == 1));
    match on_line(source, last, outer) {
        Remains::Unfit(line) if is_paired && Fence::parse(source.line(line)).is_some() => Remains::Nothing,
        // In code, a fence before a gap is the closer even if the model chatted on after it.
        Remains::Nothing if odd.is_none() && !outer.holds_prose() && !outer.is_bare() && count == 1 => {
            let only = fence::scan(source, inside).next().filter(|&(line, _)| source.is_blank(line + 1));
            only.map_or(Remains::Nothing, |(line, _)| on_line(source, line, outer))
        }
        remains => remains,
    }
}

/// Whether `lines` end in what is left of a closer. `open` has been fed the fences up to their end.
pub(super) fn ends_in_remains(source: &Source, lines: Range<usize>, outer: Fence, open: &Nest) -> bool {
    let last = last_text(source, lines.start + 1..lines.end);
    match last.map(|last| (on_line(source, last, outer), Fence::parse(source.line(last)))) {
        Some((Remains::Unfit(_), Some(_))) => !open.is_balanced(),
        Some((remains, _)) => remains != Remains::Nothing,
        None => false,
    }
}

fn last_text(source: &Source, mut lines: Range<usize>) -> Option<usize> {
    lines.rfind(|&line| weigh(source.line(line)) == Gap::Text)
}

fn on_line(source: &Source, line: usize, outer: Fence) -> Remains {
    let text = source.line(line).trim_end_matches(SPACE);
    let before = text.trim_end_matches(char::from(outer.mark));
    let run = text.len() - before.len();
    match Fence::starting_at(text, indent(text)) {
        Some(fence) if fence.is_bare() => {
            let above = source.line(line - 1).trim();
            let is_underline =
                fence.mark == b'~' && fence.length > 3 && above.chars().count() == fence.length;
            let is_far = fence.indent > 3 && fence.closes(&outer);
            let is_short = fence.indent <= 3 && !fence.closes(&outer) && !is_underline;
            if is_far || is_short { Remains::Unfit(line) } else { Remains::Nothing }
        }
        Some(fence) if fence.collides_with(&outer) => Remains::BeforeText(line),
        None if before.is_empty() && run == 2 => Remains::Unfit(line),
        None if run >= outer.length && !before.contains(&outer.run()) => {
            Remains::AfterText(line, before.len())
        }
        _ => Remains::Nothing,
    }
}
