//! The cheapest path through the marks, and whether another is as cheap.
//!
//! A node is a mark and a stance. Every edge leads forward, so one sweep finds the best path.

use std::ops::Range;

use super::ends::{self, End, Ending};
use super::marks::{self, Mark, MarkKind};
use super::stance::{Stance, cost};
use crate::markdown::line::{Tag, is_heading};
use crate::markdown::{Cut, Stand};
use crate::plan::parser::Context;

/// The search gives up after looking at this many marks, and as many again for each mark of the plan.
const BASE_WORK: usize = 2_000_000;
const WORK_PER_MARK: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Reading {
    pub(super) cuts: Vec<Cut>,
    /// In source order.
    pub(super) faults: Vec<FenceFault>,
}

#[derive(Debug)]
pub(super) struct FenceFault {
    pub(super) opener: usize,
    /// The line after the block.
    pub(super) end: usize,
    pub(super) ending: Ending,
    /// The line after the block in a second reading that is as good.
    pub(super) rival: Option<usize>,
}

impl Reading {
    pub(super) fn is_cut_off(&self) -> bool {
        self.faults.last().is_some_and(|fault| fault.ending == Ending::CutOff)
    }
}

/// How a node was reached.
#[derive(Debug, Clone, Copy)]
struct Arrival {
    cost: u32,
    from: usize,
    /// `None` for a step over a heading.
    ending: Option<Ending>,
}

#[derive(Debug)]
struct Node {
    mark: usize,
    stance: Stance,
    best: Arrival,
    second: Option<Arrival>,
    /// The next node at the same mark.
    sibling: Option<usize>,
}

struct Graph {
    nodes: Vec<Node>,
    /// The newest node at each mark, and at one more place: the goal.
    heads: Vec<Option<usize>>,
}

/// `None` if the plan has too many readings to search.
pub(super) fn best_reading(cx: Context, lines: Range<usize>) -> Option<Reading> {
    let marks = marks::scan(cx, lines.clone())?;
    let mut graph = Graph { nodes: Vec::new(), heads: vec![None; marks.len() + 1] };
    graph.arrive(0, Stance::START, Arrival { cost: 0, from: 0, ending: None });
    let mut work = BASE_WORK + WORK_PER_MARK * marks.len();
    for (at, mark) in marks.iter().enumerate() {
        // A reading this far behind at the same mark cannot catch up: a stance saves one fault at most.
        let bound = graph
            .at(at)
            .map(|node| graph.nodes[node].best.cost)
            .min()
            .map(|least| least.saturating_add(4 * cost::ILLEGAL));
        let mut cursor = graph.heads[at];
        while let Some(from) = cursor {
            let Node { stance, best, sibling, .. } = graph.nodes[from];
            cursor = sibling;
            if Some(best.cost) > bound {
                continue;
            }
            let mut go = |next, stance, cost, ending| {
                graph.arrive(next, stance, Arrival { cost: best.cost.saturating_add(cost), from, ending });
            };
            match mark.kind {
                MarkKind::Heading(heading) => {
                    let (cost, stance) = stance.after_heading(heading, cx.grammar);
                    go(at + 1, stance, cost, None);
                }
                MarkKind::Fence(outer) | MarkKind::ItemFence(outer) => {
                    let offer = |end: End| go(end.next, end.stance, end.cost, Some(end.ending));
                    work = work.checked_sub(ends::explore(cx, &marks, at, outer, stance, offer))?;
                }
                MarkKind::End => go(at + 1, Stance::START, stance.debt(), None),
            }
        }
    }
    Some(graph.reading(cx, &marks, lines.start))
}

impl Graph {
    fn at(&self, mark: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.heads[mark], |&node| self.nodes[node].sibling)
    }

    fn arrive(&mut self, mark: usize, stance: Stance, arrival: Arrival) {
        let Some(known) = self.at(mark).find(|&node| self.nodes[node].stance == stance) else {
            let sibling = self.heads[mark].replace(self.nodes.len());
            return self.nodes.push(Node { mark, stance, best: arrival, second: None, sibling });
        };
        let node = &mut self.nodes[known];
        let loser =
            if arrival.cost < node.best.cost { std::mem::replace(&mut node.best, arrival) } else { arrival };
        if node.second.is_none_or(|second| loser.cost < second.cost) {
            node.second = Some(loser);
        }
    }

    fn reading(&self, cx: Context, marks: &[Mark], start: usize) -> Reading {
        let goal = self.heads[marks.len()];
        let mut path: Vec<usize> = std::iter::successors(goal, |&node| Some(self.nodes[node].best.from))
            .take_while(|&node| node > 0)
            .collect();
        path.reverse();
        let fork = path.iter().find_map(|&node| self.fork(node, marks));
        let (mut reading, mut covered) = (Reading::default(), start);
        for &node in &path {
            let Arrival { from, ending, .. } = self.nodes[node].best;
            let (mark, stance) = (marks[self.nodes[from].mark], self.nodes[from].stance);
            if !stance.is_free() {
                reading.cuts.extend(tags(cx, covered..mark.line));
            }
            let end = ending.map_or(mark.line + 1, |ending| self.block_end(marks, ending, node, from));
            covered = end;
            match (ending, mark.kind) {
                (Some(ending), _) => {
                    let closed = !matches!(ending, Ending::CutOff);
                    reading.cuts.push(Cut { lines: mark.line..end, stand: Stand::Fenced { closed } });
                    let rival = fork.filter(|&(at, _)| at == from).map(|(_, end)| end);
                    if is_fault(ending) || rival.is_some() {
                        reading.faults.push(FenceFault { opener: mark.line, end, ending, rival });
                    }
                }
                // Markdown would fold such a line into the paragraph or field above it.
                (None, MarkKind::Heading(heading))
                    if stance.heeds(heading) && !is_heading(cx.source.line(mark.line)) =>
                {
                    reading.cuts.push(Cut { lines: mark.line..end, stand: Stand::Heading });
                }
                _ => {}
            }
        }
        reading
    }

    fn block_end(&self, marks: &[Mark], ending: Ending, to: usize, from: usize) -> usize {
        let next = self.nodes[to].mark;
        match ending {
            Ending::Sound | Ending::Nested { .. } => marks[next - 1].line + 1,
            Ending::Lone if next == self.nodes[from].mark + 1 => marks[next - 1].line + 1,
            Ending::Lone | Ending::Lost { .. } | Ending::CutOff => marks[next].line,
        }
    }

    /// If a second way to `node` is as good: the node where the two part, and where the second ends its block.
    fn fork(&self, node: usize, marks: &[Mark]) -> Option<(usize, usize)> {
        let best = self.nodes[node].best;
        let second =
            self.nodes[node].second.filter(|second| second.cost < best.cost.saturating_add(cost::MARGIN))?;
        let mut ways = [(best, node), (second, node)];
        let mut moves_fence = ways.iter().any(|(way, _)| way.ending.is_some_and(is_fault));
        while ways[0].0.from != ways[1].0.from {
            let later = usize::from(self.nodes[ways[1].0.from].mark > self.nodes[ways[0].0.from].mark);
            let from = ways[later].0.from;
            ways[later] = (self.nodes[from].best, from);
            moves_fence |= ways[later].0.ending.is_some_and(is_fault);
        }
        let (rival, to) = ways[1];
        moves_fence.then_some((rival.from, self.block_end(marks, rival.ending?, to, rival.from)))
    }
}

fn is_fault(ending: Ending) -> bool {
    !matches!(ending, Ending::Sound | Ending::Lone)
}

/// Thinking and lone tags between the parts of a plan. As HTML they would swallow the lines after them.
fn tags(cx: Context, mut lines: Range<usize>) -> impl Iterator<Item = Cut> {
    let mut may_close = true;
    std::iter::from_fn(move || {
        let (first, tag) = lines.find_map(|line| {
            let text = cx.source.line(line);
            Some((line, Tag::leading(text).filter(|tag| text.starts_with('<') && tag.name != "pre")?))
        })?;
        if may_close && tag.is_thinking() && !tag.closing {
            let last = (first..lines.end).find(|&line| Tag::ending_thought(cx.source.line(line)).is_some());
            (may_close, lines.start) = (last.is_some(), last.unwrap_or(first) + 1);
        }
        Some(Cut { lines: first..lines.start, stand: Stand::Html })
    })
}
