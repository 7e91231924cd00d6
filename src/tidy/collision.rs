//! Blocks that hold fences as long as their own, and where their authors meant them to end.

use std::borrow::Cow;
use std::ops::Range;

use super::document::{Document, margin};
use super::{Fix, Options};
use crate::diagnostic::{Diagnostic, Rule, Safety};
use crate::markdown::fence::{Fence, Nest};
use crate::markdown::tree::{self, Element, Shape};
use crate::markdown::{Budget, TooComplex};
use crate::source::text::{MARGIN, strip_margin};
use crate::source::{self, Source, Splice};

/// Each round reads the tree again, and settles the collisions of one list item or quote, or all at the top level.
const MAX_ROUNDS: usize = 6;

#[derive(Debug)]
pub(super) struct Collision<'a> {
    pub(super) lines: Range<usize>,
    pub(super) outer: Fence<'a>,
    /// The first inner fence that collides.
    inner: usize,
    /// The closing fence, and the fence that would hold everything, if the inner ones balance.
    repair: Option<(Fence<'a>, Fence<'a>)>,
    /// The tree has this block with these very lines.
    pub(super) is_read_as_meant: bool,
}

/// The tree of the document as it was meant, and the blocks that Markdown ends elsewhere.
pub(super) fn read<'a>(
    source: &Source<'a>,
    budget: &Budget,
) -> Result<(Vec<Element>, Vec<Collision<'a>>), TooComplex> {
    let (mut collisions, mut masks, mut masked) =
        (Vec::<Collision>::new(), Vec::new(), Cow::Borrowed(source.text));
    for round in 0.. {
        let elements = match &masked {
            Cow::Borrowed(_) => tree::elements(source, budget)?,
            Cow::Owned(text) => tree::elements(&Source::new(text), budget)?,
        };
        let fenced = elements.iter().filter(|element| matches!(element.shape, Shape::Fenced { .. }));
        let blocks: Vec<_> = fenced.map(|element| element.lines(source)).collect();
        let (known, mut settled) = (collisions.len(), collisions.last().map_or(0, |last| last.lines.end));
        for lines in &blocks {
            if lines.start >= settled && collides(source, lines.clone()) {
                settled = settle_container(source, lines.start, budget, &mut collisions, &mut masks)?;
                if round == MAX_ROUNDS {
                    collisions.truncate(known + 1);
                    collisions
                        .iter_mut()
                        .skip(known)
                        .for_each(|last| (last.lines.end, last.repair) = (source.line_count(), None));
                    break;
                }
            }
        }
        if collisions.len() == known || round == MAX_ROUNDS {
            for collision in &mut collisions {
                let found = blocks.binary_search_by_key(&collision.lines.start, |lines| lines.start);
                collision.is_read_as_meant =
                    collision.repair.is_some() && found.is_ok_and(|at| blocks[at] == collision.lines);
            }
            return Ok((elements, collisions));
        }
        masked = source::apply(source.text, masks.clone()).into();
    }
    Err(TooComplex)
}

/// The fence lines from `first` to the end of the list item or quote that holds it.
fn fences<'a>(source: &Source<'a>, first: usize, end: usize) -> impl Iterator<Item = (usize, Fence<'a>)> {
    let opener = Fence::parse_nested(source.line(first));
    let prefix = &source.line(first)[..opener.map_or(0, |opener| opener.indent)];
    let margin = margin(prefix);
    let (width, quotes) = (margin.len(), margin.trim_end().len());
    // Up to three spaces may be the fence's own indent.
    let least = if prefix.trim().is_empty() && width <= 3 { 0 } else { width };
    let rest = (first + 1..end).map(move |line| {
        (line, source.line(line), source.line(line).len() - strip_margin(source.line(line), &margin).len())
    });
    let within = rest.take_while(move |&(_, text, shared)| {
        shared >= least || (shared >= quotes && text[shared..].trim().is_empty())
    });
    let found = within.filter_map(|(line, text, shared)| {
        Fence::parse(&text[shared..]).map(|fence| (line, Fence { indent: fence.indent + shared, ..fence }))
    });
    opener.map(|opener| (first, opener)).into_iter().chain(found)
}

fn collides(source: &Source, lines: Range<usize>) -> bool {
    let mut fences = fences(source, lines.start, lines.end);
    fences
        .next()
        .is_some_and(|(_, outer)| fences.any(|(_, inner)| inner.collides_with(&outer) && !inner.is_bare()))
}

/// Pairs the fences from `first` on, and returns the line after the last one.
fn settle_container<'a>(
    source: &Source<'a>,
    first: usize,
    budget: &Budget,
    collisions: &mut Vec<Collision<'a>>,
    masks: &mut Vec<Splice>,
) -> Result<usize, TooComplex> {
    let fences: Vec<_> = fences(source, first, source.line_count()).take(500_000).collect();
    budget.spend(8 * fences.len())?;
    let mut at = 0;
    while let Some(&(line, outer)) = fences.get(at) {
        let rest = &fences[at + 1..];
        let plain = rest.iter().position(|(_, fence)| fence.closes(&outer));
        let Some(&(inner, _)) =
            rest[..plain.unwrap_or(rest.len())].iter().find(|(_, fence)| fence.collides_with(&outer))
        else {
            at += plain.map_or(rest.len(), |plain| plain + 1) + 1;
            continue;
        };
        let meant = meant_closer(source, outer, rest, budget)?;
        let end = meant.or(plain).map_or(source.line_count(), |closer| rest[closer].0 + 1);
        let held = &rest[..meant.unwrap_or_default()];
        // Masking keeps every offset, so the tree of the masked text describes the real one.
        masks.extend(
            held.iter()
                .map(|&(line, fence)| source.start(line) + fence.indent)
                .map(|at| Splice::replace(at..at + 1, "x")),
        );
        let repair = meant.map(|closer| (rest[closer].1, outer.around(held.iter().map(|&(_, fence)| fence))));
        collisions.push(Collision { lines: line..end, outer, inner, repair, is_read_as_meant: false });
        at += meant.or(plain).map_or(rest.len(), |closer| closer + 1) + 1;
    }
    Ok(fences.last().map_or(first, |&(line, _)| line) + 1)
}

/// The first bare fence outside every inner block that does not itself open one.
fn meant_closer(
    source: &Source,
    outer: Fence,
    rest: &[(usize, Fence)],
    budget: &Budget,
) -> Result<Option<usize>, TooComplex> {
    let mut nest = Nest::default();
    for (at, &(line, fence)) in rest.iter().enumerate() {
        budget.spend(usize::from(at % 8 == 7))?;
        if nest.is_balanced() && fence.closes(&outer) {
            let bare = rest[at..].iter().take(65).take_while(|(_, fence)| fence.closes(&outer)).count();
            let is_empty = |line| source.line(line).trim_matches(MARGIN).is_empty();
            let follows_lead_in = is_empty(line - 1) || source.line(line - 1).trim_end().ends_with(':');
            let follows_fence = at > 0 && rest[at - 1].0 + 1 == line;
            let looks_like_opener = !is_empty(line + 1) && !follows_fence && (follows_lead_in || bare == 3);
            // Bare fences pair up, so the closer is the odd one out.
            if bare == 1 || (bare % 2 == 1 && !looks_like_opener) {
                return Ok(Some(at));
            }
        }
        if fence.collides_with(&outer) {
            nest.feed(fence);
        }
    }
    Ok(None)
}

fn lengthen(document: &Document, collision: &Collision) -> Option<[Splice; 2]> {
    let (closer, long) = collision.repair.filter(|_| collision.is_read_as_meant)?;
    let start = |line| document.source.start(line);
    Some([
        collision.outer.resize(start(collision.lines.start), &long),
        closer.resize(start(collision.lines.end - 1), &long),
    ])
}

fn is_code(document: &Document, collision: &Collision) -> bool {
    document.is_plan || !collision.outer.is_markdown()
}

pub(super) fn edits(document: &Document, options: &Options) -> Vec<Splice> {
    let is_allowed = |collision: &&Collision| match is_code(document, collision) {
        true => options.allowed >= Safety::Unsafe,
        false => options.is_on(Fix::NestedFences),
    };
    document
        .collisions
        .iter()
        .filter(is_allowed)
        .filter_map(|collision| lengthen(document, collision))
        .flatten()
        .collect()
}

/// The collisions that stay, placed in the outermost document.
pub(super) fn errors(document: &Document) -> impl Iterator<Item = Diagnostic> {
    let whole = document.outermost();
    let span = |line| whole.line_span(document.outer_line(line));
    let stays = |collision: &&Collision| is_code(document, collision) || !collision.is_read_as_meant;
    document.collisions.iter().filter(stays).map(move |collision| {
        let message = format!(
            "this fence is as long as that of the block it is in, which opens on line {}",
            document.outer_line(collision.lines.start) + 1
        );
        let fault = Diagnostic::new(Rule::InnerFence, span(collision.inner), message)
            .related(span(collision.lines.start), format!("opened with {}", collision.outer));
        match lengthen(document, collision).zip(collision.repair) {
            Some((edits, (_, long))) => fault
                .help(format!("open and close the outer block with {long}"))
                .fix(Safety::Unsafe, whole, edits.map(|edit| document.lift(edit))),
            None => fault.help("close the outer block before this line, or give it a longer fence"),
        }
    })
}
