//! A fence around a whole answer, as chat models put one around Markdown.

use super::grammar::{Grammar, Prose, Rank};
use super::reading::{Input, Reading};
use super::search::best_reading;
use super::witness::{Evidence, follows_lead_in};
use crate::language::Language;
use crate::markdown::fence::{self, Fence};
use crate::source::{Line, Source};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Wrapper {
    pub(crate) opener: Line,
    /// `None` if the answer was cut off inside it.
    pub(crate) closer: Option<Line>,
}

impl Wrapper {
    /// Whether the closer is the input's last line, and may have been meant to open a block inside.
    pub(crate) fn may_go_on(&self, input: Input) -> bool {
        !input.is_whole && self.closer.is_some_and(|closer| follows_lead_in(input.source, closer))
    }
}

/// Finds the closer of the wrapper that opens on `opener`, and reads what lies between the two.
pub(crate) fn read_wrapped<G: Grammar>(
    input: Input,
    opener: Line,
    grammar: &G,
) -> Option<(Wrapper, Reading)> {
    let (source, rest) = (input.source, opener.up_to(input.lines.end).after_first());
    let outer = Fence::parse(source.line(opener))?;
    let is_structure = |line| grammar.heading(line).is_some_and(|found| found.rank != Rank::Doubtful);
    let last = fence::scan(source, rest).rfind(|(_, fence)| fence.collides_with(&outer));
    let closer =
        last.filter(|&(line, fence)| fence.is_bare() && !line.up_to(rest.end).iter().any(is_structure));
    if let Some((closer, _)) = closer {
        let reading =
            best_reading(Input { lines: rest.start.up_to(closer), is_whole: true, ..input }, grammar)?;
        // If a block inside needs that last fence, it is not the wrapper's.
        if !reading.is_cut_off() {
            return Some((Wrapper { opener, closer: Some(closer) }, reading));
        }
    }
    Some((Wrapper { opener, closer: None }, best_reading(Input { lines: rest, ..input }, grammar)?))
}

/// The first and last lines of a text, if they are fences that wrap all the prose between them.
pub(crate) fn whole_wrapper(source: &Source) -> Option<[Line; 2]> {
    let mut filled = source.filled(source.all());
    let (first, last) = (filled.next()?, filled.next_back()?);
    let outer = Fence::parse(source.line(first)).filter(|outer| outer.is_markdown() || outer.is_bare())?;
    let (wrapper, reading) =
        read_wrapped(Input { source, lines: source.all(), is_whole: true }, first, &Prose)?;
    // Without its tag, the text may as well open with one block and end with another.
    let has_witness = || {
        let mut evidence = Evidence::new(source, first, outer, Language::Markdown);
        fence::scan(source, first.through(last).inner())
            .for_each(|(line, fence)| evidence.hold_fence(line, fence));
        evidence.witness(last).is_some()
    };
    let is_sound = wrapper.closer == Some(last) && !reading.is_cut_off();
    (is_sound && (outer.is_markdown() || has_witness())).then_some([first, last])
}
