//! Runs the fence engine on a whole Markdown document, whose blocks may be inside list items and quotes.

use std::borrow::Cow;
use std::cell::LazyCell;

use super::diagnose::{diagnose_excerpt, lengthen};
use super::grammar::Prose;
use super::numbering::Numbering;
use super::reading::{Ending, Input};
use super::search::best_reading;
use super::witness::{follows_lead_in, has_text_below, looks_like_closer};
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::fence::{self, Fence};
use crate::markdown::tree::{self, Element, Shape};
use crate::markdown::{Budget, TooComplex};
use crate::source::text::strip_margin;
use crate::source::{self, Line, Lines, Source, Span, Splice};

/// One collision can hide others. So each round parses the document again, with the known collisions masked.
const MAX_ROUNDS: usize = 6;

/// A block that contains an opening fence as long as its own.
#[derive(Debug)]
pub(crate) struct Collision<'a> {
    pub(crate) lines: Lines,
    pub(crate) outer: Fence<'a>,
    /// The first inner fence that collides.
    pub(crate) inner: Line,
    pub(crate) ending: Ending,
    pub(crate) fault: Diagnostic,
    /// The new fence length, and the edits that lengthen both fences. `None` unless the inner fences balance.
    pub(crate) lengthen: Option<(usize, [Splice; 2])>,
}

/// The document's elements as the author meant them, and the blocks that Markdown ends at the wrong fence.
pub(crate) fn read_document<'a>(
    source: &Source<'a>,
    budget: &Budget,
) -> Result<(Vec<Element>, Vec<Collision<'a>>), TooComplex> {
    let (mut collisions, mut masks) = (Vec::<Collision>::new(), Vec::new());
    let (mut masked, mut settled) = (Cow::Borrowed(source.text), Line::FIRST);
    let numbering = LazyCell::new(|| Numbering::of(source));
    for round in 0..=MAX_ROUNDS {
        let elements = match &masked {
            Cow::Borrowed(_) => tree::elements(source, budget)?,
            Cow::Owned(text) => tree::elements(&Source::new(text), budget)?,
        };
        let fenced = elements.iter().filter(|element| matches!(element.shape, Shape::Fenced { .. }));
        let blocks: Vec<Lines> = fenced.map(|element| element.lines(source)).collect();
        let known = collisions.len();
        for &block in &blocks {
            let has_collision = || {
                Container::new(source, block).starts_with_collision() || ends_at_inner_opener(source, block)
            };
            if block.start >= settled && has_collision() {
                let container = Container::new(source, block.start.up_to(source.all().end));
                container.find_collisions(source, &numbering, budget, &mut collisions, &mut masks)?;
                settled = container.lines.end;
            }
        }
        if round == MAX_ROUNDS && collisions.len() > known {
            // No round is left to confirm the new collisions. So the first of them is extended to the end of the
            // document, which marks all that text as uncertain.
            collisions.truncate(known + 1);
            collisions[known].lines.end = source.all().end;
        } else if collisions.len() > known {
            settled = collisions.last().map_or(settled, |last| last.lines.end);
            masked = source::apply(source.text, masks.clone()).into();
            continue;
        }
        for collision in &mut collisions {
            let found = blocks.binary_search_by_key(&collision.lines.start, |lines| lines.start);
            if !found.is_ok_and(|at| blocks[at] == collision.lines) {
                (collision.lengthen, collision.fault.fix) = (None, None);
            }
        }
        return Ok((elements, collisions));
    }
    Err(TooComplex)
}

/// Whether Markdown ends a `markdown` block at what looks like an inner opener, and the next fence looks like a closer.
fn ends_at_inner_opener(source: &Source, block: Lines) -> bool {
    Fence::parse(source.line(block.start)).is_some_and(|opener| opener.is_markdown())
        && follows_lead_in(source, block.last())
        && has_text_below(source, block.last())
        && fence::scan(source, block.end.up_to(source.all().end))
            .next()
            .is_some_and(|(line, fence)| fence.is_bare() && looks_like_closer(source, line))
}

/// The error for a block that has no closing fence. `span` is the line of `opener`.
pub(crate) fn unclosed(span: Span, opener: Fence) -> Diagnostic {
    Diagnostic::new(Rule::UnclosedFence, span, "this block is never closed, so it swallows the text after it")
        .label(format!("opened with {opener}"))
        .help(format!("close it with a line of {opener}, with the same indent as this line"))
}

/// The prefix of a container's later lines, given the prefix of its first line. For example, `> - ` gives `>` and three
/// spaces.
pub(crate) fn margin(prefix: &str) -> String {
    prefix.chars().map(|c| if matches!(c, '>' | '\t') { c } else { ' ' }).collect()
}

/// The lines from an opening fence to the end of the list item, quote or document that contains the fence.
struct Container<'a> {
    lines: Lines,
    /// The text of the lines, without the container's margin.
    text: Cow<'a, str>,
}

impl<'a> Container<'a> {
    /// The first line of `within` must be the opening fence.
    fn new(source: &Source<'a>, within: Lines) -> Self {
        let first = source.line(within.start);
        let prefix = &first[..Fence::parse_nested(first).map_or(0, |opener| opener.indent)];
        // Up to three spaces may be the fence's own indent.
        if prefix.len() <= 3 && prefix.bytes().all(|byte| byte == b' ') {
            return Self { lines: within, text: source.lines(within).into() };
        }
        let margin = margin(prefix);
        let (mut text, mut end) =
            (source.lines(within.start.alone())[prefix.len()..].to_owned(), within.start + 1);
        for line in within.after_first().iter() {
            let rest = strip_margin(source.line(line), &margin);
            let shared = source.line(line).len() - rest.len();
            if shared < margin.len() && !(shared >= margin.trim_end().len() && rest.trim().is_empty()) {
                break;
            }
            text.extend([rest, "\n"]);
            end = line + 1;
        }
        Self { lines: within.start.up_to(end), text: text.into() }
    }

    fn starts_with_collision(&self) -> bool {
        let mut fences =
            source::split_lines(&self.text).filter_map(|line| Fence::parse(source::split_ending(line).0));
        fences.next().is_some_and(|outer| fences.any(|inner| inner.collides_with(&outer) && !inner.is_bare()))
    }

    /// Adds the container's collisions, and the edits that hide their inner fences from Markdown.
    fn find_collisions(
        &self,
        whole: &Source<'a>,
        numbering: &Numbering,
        budget: &Budget,
        collisions: &mut Vec<Collision<'a>>,
        masks: &mut Vec<Splice>,
    ) -> Result<(), TooComplex> {
        let source = &Source::new(&self.text);
        budget.spend(source.all().len())?;
        let input = Input { source, lines: source.all(), is_whole: true };
        let reading = best_reading(input, &Prose).ok_or(TooComplex)?;
        let outer_line = |line: Line| self.lines.start + line.index();
        // The margin is removed from the start of each line, so an offset from the line's end is the same in both
        // texts.
        let outer_offset = |offset: usize| {
            let line = source.line_at(offset);
            whole.end(outer_line(line)) - (source.end(line) - offset)
        };
        for (mut lines, mut ending) in reading.faults() {
            if matches!(ending, Ending::Proved(_))
                && numbering.continues_in(outer_line(lines.start).up_to(outer_line(lines.end)))
            {
                ending = Ending::Unproved { is_balanced: true };
            }
            let Some(outer) = Fence::parse_nested(whole.line(outer_line(lines.start))) else { continue };
            let colliding =
                |lines| fence::scan(source, lines).filter(|(_, fence)| fence.collides_with(&outer));
            let Some((inner, _)) = colliding(lines.after_first()).next() else { continue };
            let Some(mut fault) = diagnose_excerpt(input, self.lines.start, lines, ending, "this block")
            else {
                continue;
            };
            for span in fault.related.iter_mut().map(|related| &mut related.span).chain([&mut fault.span]) {
                *span = whole.line_span(outer_line(span.first_line()));
            }
            if let Ending::Ambiguous { rival } = ending {
                lines.end = lines.end.max(rival + 1);
            }
            let is_balanced = matches!(ending, Ending::Proved(_) | Ending::Unproved { is_balanced: true });
            let to_outer_edit = |edit: Splice| {
                let start = outer_offset(edit.bytes.start);
                Splice::replace(start..start + edit.bytes.len(), edit.text)
            };
            let lengthen = lengthen(source, lines)
                .filter(|_| is_balanced)
                .map(|(long, edits)| (long.length, edits.map(to_outer_edit)));
            if let Some((witness, (_, edits))) =
                fault.fix.take().and_then(|fix| fix.witness).zip(lengthen.clone())
            {
                fault = fault.safe_fix(witness, whole, edits);
            }
            // A mask replaces one byte with another, so offsets in the masked text are also right for the real text.
            masks.extend(colliding(lines.inner()).map(|(line, fence)| {
                let at = outer_offset(source.start(line) + fence.indent);
                Splice::replace(at..at + 1, "x")
            }));
            collisions.push(Collision {
                lines: outer_line(lines.start).up_to(outer_line(lines.end)),
                outer,
                inner: outer_line(inner),
                ending,
                fault,
                lengthen,
            });
        }
        Ok(())
    }
}
