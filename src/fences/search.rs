//! Finds the reading with the lowest weight, and detects when another reading ties with it.
//!
//! Each reading is a path through a graph whose nodes are pairs of a mark and a grammar state. Every edge leads to a
//! later mark, so one pass over the marks finds the best path.

use super::ends::{End, Text};
use super::grammar::{Grammar, Move, Rank};
use super::marks::{self, MarkId, MarkKind};
use super::pair::OldBlock;
use super::reading::{Ending, Input, Reading, Stretch};
use super::walk;
use super::weight::{self, Weight};
use super::witness::Witness;
use crate::source::index::index_type;
use crate::source::{Line, Lines};

/// The search gives up after it has scanned `BASE_WORK` bytes plus `PASSES` times the length of the text.
const BASE_WORK: usize = 32 << 20;
const PASSES: usize = 12;

/// `None` if the text has too many readings to search.
pub(crate) fn best_reading<G: Grammar>(input: Input, grammar: &G) -> Option<Reading> {
    let marks = marks::scan(input.source, grammar, input.lines)?;
    let mut search = Search {
        text: Text { input, grammar, marks: &marks },
        nodes: Vec::new(),
        newest: vec![None; marks.len() + 1],
        work_left: BASE_WORK + PASSES * input.source.lines(input.lines).len(),
    };
    let start = Vertex { mark: MarkId::new(0), state: grammar.start(), old: None };
    search.add_arrival(start, Arrival { total: 0, from: None, edge: Edge::Other });
    for mark in (0..marks.len()).map(MarkId::new) {
        let here: Vec<NodeId> = search.nodes_at(mark).collect();
        let least = here.iter().map(|&node| search.nodes[node].best.total).min().unwrap_or_default();
        for node in here {
            if search.nodes[node].best.total <= least + weight::HOPELESS {
                search.follow_edges(node)?;
            }
        }
    }
    let goal = search.nodes_at(search.text.last().next()).next()?;
    Some(search.reading(goal))
}

/// The parser's position and state just before a mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Vertex<S> {
    mark: MarkId,
    state: S,
    /// The first block of a pair, while the second block has not been read.
    old: Option<OldBlock>,
}

#[derive(Debug)]
struct Node<S> {
    place: Vertex<S>,
    best: Arrival,
    /// Another path to this node with the same weight.
    tie: Option<Arrival>,
    /// The previous node at the same mark. The nodes at one mark form a linked list.
    sibling: Option<NodeId>,
}

index_type!(NodeId for <S> [Node<S>]);

#[derive(Debug, Clone, Copy)]
struct Arrival {
    total: Weight,
    from: Option<NodeId>,
    edge: Edge,
}

#[derive(Debug, Clone, Copy)]
enum Edge {
    Heading,
    Block(End),
    StrayBlock(End),
    /// The start, the end, or a heading that is only prose.
    Other,
}

impl Edge {
    fn end(self) -> Option<End> {
        match self {
            Self::Block(end) | Self::StrayBlock(end) => Some(end),
            Self::Heading | Self::Other => None,
        }
    }
}

struct Search<'a, G: Grammar> {
    text: Text<'a, G>,
    nodes: Vec<Node<G::State>>,
    /// The newest node at each mark. One extra entry, after the end mark, holds the goal.
    newest: Vec<Option<NodeId>>,
    work_left: usize,
}

impl<G: Grammar> Search<'_, G> {
    fn nodes_at(&self, mark: MarkId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.newest[mark.index()], |&node| self.nodes[node].sibling)
    }

    /// Follows every edge from a node. `None` if that takes the search past its limit.
    fn follow_edges(&mut self, from: NodeId) -> Option<()> {
        let (grammar, Vertex { mark: here, state, old }) = (self.text.grammar, self.nodes[from].place);
        let (mark, mut total) = (self.text.marks[here], self.nodes[from].best.total);
        let after_text = if mark.follows_text { grammar.after_text(state) } else { Some(state) };
        total += if after_text.is_some() { 0 } else { weight::STRAY_TEXT };
        let state = after_text.unwrap_or(state);
        let misplaced_unless = |is_allowed: bool| if is_allowed { 0 } else { weight::MISPLACED };
        let unproved_weight = old.map_or(0, |old| old.unproved_weight);
        let go = |search: &mut Self, place, weight: Weight, edge| {
            search
                .add_arrival(place, Arrival { total: total.saturating_add(weight), from: Some(from), edge });
        };
        match mark.kind {
            MarkKind::End => {
                let goal = Vertex { mark: here.next(), state: grammar.start(), old: None };
                let is_cut_off =
                    self.nodes[from].best.edge.end().is_some_and(|end| end.ending == Ending::CutOff);
                go(
                    self,
                    goal,
                    misplaced_unless(is_cut_off || grammar.may_end(state)) + unproved_weight,
                    Edge::Other,
                );
            }
            MarkKind::Heading(heading, rank) => {
                let doubt = if rank == Rank::Doubtful { weight::DOUBTFUL } else { 0 };
                let (state, old, weight, edge) = match grammar.after_heading(state, heading) {
                    Move::Allowed(next) => (next, old, doubt, Edge::Heading),
                    Move::Misplaced(next) => {
                        (next, None, doubt + weight::MISPLACED + unproved_weight, Edge::Heading)
                    }
                    Move::Text => (grammar.after_text(state).unwrap_or(state), old, 0, Edge::Other),
                };
                go(self, Vertex { mark: here.next(), state, old }, weight, edge);
            }
            MarkKind::Fence(outer) | MarkKind::ItemFence(outer) => {
                let slot = grammar.after_block(state).filter(|_| grammar.allows_opener(state, outer));
                let (ends, reached) = match slot {
                    Some(slot) => walk::ends(&self.text, (here, outer), slot, old),
                    None => self.text.stray_ends(here, outer, state),
                };
                let walked = self.text.input.source.bytes(mark.line.up_to(self.text.marks[reached].line));
                self.work_left = self.work_left.checked_sub(walked.len())?;
                for end in ends {
                    let (state, old, edge) = match slot {
                        Some((_, after)) => (after, end.old, Edge::Block(end)),
                        None => (state, old, Edge::StrayBlock(end)),
                    };
                    go(self, Vertex { mark: end.next, state, old }, end.weight, edge);
                }
            }
        }
        Some(())
    }

    fn add_arrival(&mut self, place: Vertex<G::State>, arrival: Arrival) {
        let Some(known) = self.nodes_at(place.mark).find(|&node| self.nodes[node].place == place) else {
            let sibling = self.newest[place.mark.index()].replace(NodeId::new(self.nodes.len()));
            return self.nodes.push(Node { place, best: arrival, tie: None, sibling });
        };
        let node = &mut self.nodes[known.index()];
        if arrival.total < node.best.total {
            (node.best, node.tie) = (arrival, None);
        } else if arrival.total == node.best.total {
            node.tie.get_or_insert(arrival);
        }
    }

    fn reading(&self, goal: NodeId) -> Reading {
        let mut path: Vec<&Node<_>> = std::iter::successors(Some(&self.nodes[goal]), |node| {
            node.best.from.map(|from| &self.nodes[from])
        })
        .collect();
        path.reverse();
        let tie_point = path.iter().find_map(|node| self.tie_point(node));
        let last = self.nodes[goal].best;
        let ends_in_prose = last.from.is_some_and(|from| self.allows_prose(from));
        let mut reading = Reading { has_faults: last.total > 0, ends_in_prose, ..Reading::default() };
        // The last block, while no heading has followed it.
        let mut last_block: Option<usize> = None;
        let mut old_block: Option<usize> = None;
        // The last block whose closer may instead open an inner block that quotes the heading under it.
        let mut may_quote_heading: Option<usize> = None;
        for Arrival { from, edge, .. } in path.iter().map(|node| node.best) {
            let Some(from) = from.filter(|_| !matches!(edge, Edge::Other)) else { continue };
            let place = self.nodes[from].place;
            let lines = self.lines(place.mark, edge);
            let mut ending = edge.end().map(|end| end.ending);
            if let Some((_, rival)) = tie_point.filter(|&(divergence, _)| divergence == from) {
                ending = Some(Ending::Ambiguous { rival });
            }
            match edge {
                Edge::Block(end) => {
                    let old = std::mem::replace(&mut old_block, end.old.map(|_| reading.stretches.len()));
                    let is_sure =
                        matches!(ending, Some(Ending::Valid | Ending::Proved(_) | Ending::MayBeCutOff));
                    if let Some(old) = old.filter(|_| end.repeats_old && is_sure) {
                        prove_by_pair(&mut reading.stretches[old]);
                    }
                    if end.is_unsure && self.text.marks[end.next].follows_text {
                        reading.unsure_from.get_or_insert(lines.last());
                    } else if end.is_unsure && self.is_heading_on(lines.end, end.next) && end.old.is_none() {
                        may_quote_heading = Some(reading.stretches.len());
                    }
                    last_block = Some(reading.stretches.len());
                }
                Edge::StrayBlock(_) => {
                    let before = last_block.map(|block| reading.stretches[block]);
                    reading.unsure_from.get_or_insert(before.map_or(lines.start, |block| block.lines.last()));
                    // The stray block may be the rest of the previous block, so even a witness cannot prove where the
                    // previous block ends.
                    let is_proved =
                        |&block: &usize| matches!(reading.stretches[block].ending, Some(Ending::Proved(_)));
                    if let Some(block) = last_block.filter(is_proved).or(may_quote_heading.take()) {
                        reading.stretches[block].ending =
                            Some(Ending::Ambiguous { rival: self.text.input.source.trim_end(lines).last() });
                    }
                }
                Edge::Heading | Edge::Other => last_block = None,
            }
            reading.stretches.push(Stretch { lines, ending, is_in_prose: self.allows_prose(from) });
        }
        reading
    }

    fn is_heading_on(&self, line: Line, mark: MarkId) -> bool {
        self.text.marks[mark].line == line && matches!(self.text.marks[mark].kind, MarkKind::Heading(..))
    }

    /// Whether a node is in free Markdown, where both prose and blocks are allowed.
    fn allows_prose(&self, node: NodeId) -> bool {
        let (grammar, state) = (self.text.grammar, self.nodes[node].place.state);
        grammar.after_text(state).is_some() && grammar.after_block(state).is_some()
    }

    /// The lines of the heading or block that starts at the mark `first`.
    fn lines(&self, first: MarkId, edge: Edge) -> Lines {
        let (marks, start) = (self.text.marks, self.text.marks[first].line);
        match edge.end() {
            None => start.alone(),
            Some(End { ending: Ending::ExtraFence, next, .. }) if next == first.next() => start.alone(),
            Some(End {
                ending: Ending::ExtraFence | Ending::MissingCloser { .. } | Ending::CutOff,
                next,
                ..
            }) => start.up_to(marks[next].line),
            Some(End { next, .. }) => start.through(marks[next.index() - 1].line),
        }
    }

    /// If a second path to `node` has the same weight, returns the node where the two paths diverge, and the line on
    /// which the second path ends the block there.
    fn tie_point(&self, node: &Node<G::State>) -> Option<(NodeId, Line)> {
        let is_fault = |way: &Arrival| way.edge.end().is_some_and(|end| end.ending.is_fault());
        let (mut best, mut rival) = (node.best, node.tie?);
        let mut moves_a_fence = is_fault(&best) || is_fault(&rival);
        while best.from != rival.from {
            let (ours, theirs) = (&self.nodes[best.from?], &self.nodes[rival.from?]);
            match ours.place.mark > theirs.place.mark {
                true => best = ours.best,
                false => rival = theirs.best,
            }
            moves_a_fence |= is_fault(&best) || is_fault(&rival);
        }
        let divergence = best.from.filter(|_| moves_a_fence && rival.edge.end().is_some())?;
        let lines = self.lines(self.nodes[divergence].place.mark, rival.edge);
        Some((divergence, self.text.input.source.trim_end(lines).last()))
    }
}

fn prove_by_pair(old: &mut Stretch) {
    if matches!(old.ending, Some(Ending::Unproved { .. })) {
        old.ending = Some(Ending::Proved(Witness::SameInPair));
    }
}
