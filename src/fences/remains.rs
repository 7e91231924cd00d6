//! Finds a malformed closing fence, which Markdown does not recognize.

use super::marks::is_text;
use super::witness::names_language;
use crate::markdown::fence::Fence;
use crate::markdown::line::is_heading;
use crate::source::text::{SPACE, indent};
use crate::source::{Line, Lines, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct BrokenCloser {
    pub(super) line: Line,
    pub(super) damage: Damage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Damage {
    /// The fence is too short, uses the other character, or is indented too far.
    Mismatched,
    /// Text precedes the fence on its line.
    TextBefore,
    /// Text follows the fence on its line.
    TextAfter,
}

impl BrokenCloser {
    /// Looks for a broken closer on the last line of `lines` that has content.
    pub(super) fn at_end(source: &Source, lines: Lines, outer: &Fence) -> Option<Self> {
        Self::on(source, lines.iter().rfind(|&line| is_text(source.line(line)))?, outer)
    }

    /// Finds a closer that has the next heading on the same line. The search misses that heading, as it is not a mark.
    pub(super) fn glued_to_heading(source: &Source, lines: Lines, outer: &Fence) -> Option<Self> {
        let run = outer.run();
        let hides_heading = |&line: &Line| {
            source.line(line).strip_prefix(&run).is_some_and(|rest| is_heading(rest.trim_start()))
        };
        lines.iter().find(hides_heading).map(|line| Self { line, damage: Damage::TextAfter })
    }

    pub(super) fn on(source: &Source, line: Line, outer: &Fence) -> Option<Self> {
        let text = source.line(line).trim_end_matches(SPACE);
        let before = text.trim_end_matches(char::from(outer.mark));
        let run = text.len() - before.len();
        let damage = match Fence::starting_at(text, indent(text)) {
            Some(fence) if fence.is_bare() => {
                let title = source.above(line).trim();
                let is_underline =
                    fence.mark == b'~' && fence.length > 3 && title.chars().count() == fence.length;
                let is_far = fence.indent > 3 && fence.closes(outer);
                let is_short = fence.indent <= 3 && !fence.closes(outer) && !is_underline;
                (is_far || is_short).then_some(Damage::Mismatched)
            }
            Some(fence) if fence.collides_with(outer) && !names_language(text, &fence) => {
                Some(Damage::TextAfter)
            }
            None if before.is_empty() && run == 2 => Some(Damage::Mismatched),
            None if run >= outer.length && !before.contains(&outer.run()) => Some(Damage::TextBefore),
            _ => None,
        };
        damage.map(|damage| Self { line, damage })
    }
}
