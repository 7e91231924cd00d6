//! The nodes that a glance at the left margin can tell: headings, fenced blocks, and lists of one-line items.
//!
//! None of these leaves anything open for the next. So if comrak finds the first of a run at the top level, they
//! all are there, and it need not read the rest. Most plans are one such run.

use super::budget::{Budget, TooComplex};
use super::line::is_outer_heading;
use super::node::{Kind, MAX_NODES, Node};
use super::skeleton::{Cut, StandIn};
use crate::source::{Line, Lines, Source};

/// A longer list is left to comrak, whose budget bounds its memory.
const MAX_ITEMS: usize = 64;
/// About what comrak would spend on a line.
const STEPS_PER_ITEM: usize = 4;

/// The plain nodes, and one cut for each run of them. `blocks` are the text's likely blocks.
pub(super) fn runs(
    source: &Source,
    blocks: &[Cut],
    budget: &Budget,
) -> Result<(Vec<Node>, Vec<Cut>), TooComplex> {
    let (mut nodes, mut runs) = (Vec::with_capacity(32), Vec::<Cut>::new());
    let (mut blocks, mut from, mut is_in_run) = (blocks.iter().peekable(), Line::FIRST, false);
    let filled = |from: Line| source.filled(from.up_to(source.all().end)).next();
    while let Some(line) = filled(from) {
        let node = match blocks.next_if(|block| block.lines.start == line) {
            Some(&Cut { lines, stand_in: StandIn::Fenced { closed } }) => {
                Some(Node::new(Kind::Fenced { closed }, lines))
            }
            _ if is_outer_heading(source.line(line)) => Some(Node::new(Kind::Heading, line.alone())),
            // A list must start after a node of the run, and end before another.
            _ if is_in_run => list(source, line).filter(|list| {
                filled(list.lines.end).is_none_or(|next| {
                    is_outer_heading(source.line(next))
                        || blocks.peek().is_some_and(|block| block.lines.start == next)
                })
            }),
            _ => None,
        };
        let Some(node) = node else {
            (from, is_in_run) = (line + 1, false);
            continue;
        };
        match runs.last_mut().filter(|_| is_in_run) {
            Some(run) => run.lines.end = node.lines.end,
            None => runs.push(Cut { lines: node.lines, stand_in: StandIn::Run }),
        }
        budget.spend(STEPS_PER_ITEM * node.parts.len())?;
        (from, is_in_run) = (node.lines.end, true);
        nodes.push(node);
        if nodes.len() > MAX_NODES {
            return Err(TooComplex);
        }
    }
    Ok((nodes, runs))
}

/// The items from `first` on that open with a word, with or without emphasis, and so hold no block.
fn list(source: &Source, first: Line) -> Option<Node> {
    let is_item = |&line: &Line| {
        let text = source.line(line).strip_prefix("- ");
        text.is_some_and(|text| text.trim_start_matches(['*', '_']).starts_with(char::is_alphabetic))
    };
    let lines: Lines = first.through(first.up_to(first + MAX_ITEMS).iter().take_while(is_item).last()?);
    let mut list = Node::new(Kind::List, lines);
    list.parts.reserve_exact(lines.len());
    list.parts.extend(lines.iter().map(|line| Node::new(Kind::Item, line.alone())));
    Some(list)
}
