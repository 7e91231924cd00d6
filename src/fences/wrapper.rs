//! Detects a fence around a whole answer. Chat models often wrap Markdown in one.

use super::grammar::{Grammar, Prose, Rank};
use super::reading::{Input, Reading};
use super::search::best_reading;
use super::witness::{Evidence, follows_lead_in};
use crate::language::Language;
use crate::markdown::fence::{self, Fence};
use crate::source::{Line, Lines, Source};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Wrapper {
    pub(crate) opener: Line,
    /// `None` if the answer was cut off inside the wrapper.
    pub(crate) closer: Option<Line>,
    /// An earlier fence in the final prose may be the real closer, followed by a remark and another block.
    pub(crate) may_close_earlier: bool,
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
        // If an inner block needs the last fence as its closer, that fence does not close the wrapper.
        if !reading.is_cut_off() {
            let last_heading = reading.stretches.iter().rfind(|stretch| stretch.ending.is_none());
            let prose = last_heading.map_or(opener, |heading| heading.lines.start);
            let may_close_earlier =
                reading.ends_in_prose && !has_markdown_witness(source, outer, prose.through(closer));
            return Some((Wrapper { opener, closer: Some(closer), may_close_earlier }, reading));
        }
    }
    Some((
        Wrapper { opener, closer: None, may_close_earlier: false },
        best_reading(Input { lines: rest, ..input }, grammar)?,
    ))
}

/// Whether there is a witness that the fences between the first and last of `lines` are inside `outer`.
fn has_markdown_witness<'a>(source: &'a Source<'a>, outer: Fence<'a>, lines: Lines) -> bool {
    let mut evidence = Evidence::new(source, lines.start, outer, Language::Markdown);
    fence::scan(source, lines.inner()).for_each(|(line, fence)| evidence.include_fence(line, fence));
    evidence.unexplained == 0 && evidence.unclear_opener.is_none() && evidence.nest.is_balanced()
}

/// The first and last lines of a text, if they are fences that wrap all the prose between them.
pub(crate) fn whole_wrapper(source: &Source) -> Option<[Line; 2]> {
    let mut filled = source.non_blank(source.all());
    let (first, last) = (filled.next()?, filled.next_back()?);
    let outer = Fence::parse(source.line(first)).filter(|outer| outer.is_markdown() || outer.is_bare())?;
    let (wrapper, reading) =
        read_wrapped(Input { source, lines: source.all(), is_whole: true }, first, &Prose)?;
    // Without a `markdown` tag, the two fences may instead open a first block and close a different, last block.
    let is_proved = outer.is_markdown() || !wrapper.may_close_earlier;
    (wrapper.closer == Some(last) && !reading.is_cut_off() && is_proved).then_some([first, last])
}
