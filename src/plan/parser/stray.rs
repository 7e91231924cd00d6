//! Content that the grammar has no place for, and when it may be deleted.

use std::ops::Range;

use super::action::Stage;
use super::landmark::Target;
use super::{Context, Departure, Parser, State};
use crate::diagnostic::{Diagnostic, Rule, Safety};
use crate::markdown::fence::Fence;
use crate::markdown::line::{Tag, is_rule, split_hashes};
use crate::markdown::{Kind, Node};
use crate::schema::Body;
use crate::source::text::{MARGIN, is_invisible, quote};
use crate::source::{Source, Splice};

impl<'a> Parser<'a> {
    /// Adds node `at` to the current run of stray nodes.
    pub(super) fn stray(&mut self, state: State<'a>, at: usize) -> State<'a> {
        if self.strays.is_empty() {
            (self.strays.start, self.awaited) = (at, awaited(&state));
        }
        self.strays.end = at + 1;
        state
    }

    /// Takes the stray nodes for a failed try at `expected`, which the caller reports as the one fault.
    pub(super) fn absorb_strays(&mut self, at: usize, expected: &str) {
        let run = std::mem::take(&mut self.strays);
        self.expected(if run.is_empty() { at } else { run.start }, expected);
        self.out.departures.push(Departure::Unexpected(run));
    }

    pub(super) fn strays_hold_fields(&self) -> bool {
        let prose = self.nodes[self.strays.clone()]
            .iter()
            .filter(|node| matches!(node.kind, Kind::Paragraph | Kind::List));
        prose.flat_map(|node| node.lines.clone()).any(|line| self.cx.is_field(self.cx.source.line(line)))
    }

    pub(super) fn flush_strays(&mut self) {
        let run = self.strays.clone();
        let nodes = &self.nodes[run.clone()];
        let (Some(first), Some(last)) = (nodes.first(), nodes.last()) else { return };
        self.absorb_strays(run.start, self.awaited);
        let (source, lines) = (self.cx.source, first.lines.start..last.lines.end);
        let before_title = self.title == Some(run.end);
        let block = nodes.iter().find(|node| matches!(node.kind, Kind::Fenced { .. } | Kind::Indented));
        let (what, help) = self.describe(first, block.is_some(), before_title);
        let place = if before_title { "before the title" } else { "here" };
        let mut fault = Diagnostic::new(
            Rule::StrayContent,
            source.lines_span(lines.clone()),
            format!("{what} has no place {place}"),
        )
        .label(format!("expected {}", self.awaited))
        .help(help);
        if let Some(block) = block.filter(|block| block.lines.start > lines.start) {
            fault = fault.related(source.line_span(block.lines.start), "nor has this block");
        }
        let says_nothing =
            |line| is_rule(line) || line.chars().all(|c: char| c.is_whitespace() || is_invisible(c));
        let safety = if block.is_none() && lines.clone().map(|line| source.line(line)).all(says_nothing) {
            Some(Safety::Safe)
        } else {
            let is_last = run.end == self.nodes.len();
            let is_chatter = nodes.iter().all(|node| self.cx.is_chatter(node))
                && !opens_element(source, lines.clone(), before_title || is_last)
                && !(is_last && self.may_be_cut_off(run.start));
            is_chatter.then_some(Safety::Unsafe)
        };
        self.report(match safety {
            Some(safety) => fault.fix(safety, source, [deletion(source, lines)]),
            None => fault,
        });
    }

    fn describe(&self, first: &Node, has_block: bool, before_title: bool) -> (String, &'static str) {
        let line = self.cx.source.line(first.lines.start);
        let noun = match first.kind {
            Kind::Rule => "the rule",
            Kind::Fenced { .. } if first.lines.len() == 1 => "the lone fence",
            Kind::Fenced { .. } | Kind::Indented => "the block",
            Kind::Heading => "the heading",
            Kind::List => "the list",
            Kind::Html => "the tag",
            Kind::Definition => "the link definition",
            _ => "the text",
        };
        let help = match self.cx.node_landmark(first).map(|mark| mark.target) {
            _ if before_title => "remove it: a plan starts with its \"# Title\" line",
            Some(Target::Section(_)) => "write each section once, in the format's order",
            Some(Target::Label(_)) => "move it under an action that takes such pairs",
            _ if has_block => {
                "give the block an action of its own, or remove it; if it is part of the block above, \
                 give that one a longer fence"
            }
            _ if self.cx.is_field(line) => {
                "write each field as a list item, directly under the action's heading"
            }
            _ if matches!(first.kind, Kind::Rule | Kind::Html) => "remove it",
            _ => "remove it, or move it into a Description field",
        };
        (format!("{noun} {}", quote(line)), help)
    }

    /// Whether the last text may be code from a plan that was cut off after an inner, bare opening fence.
    fn may_be_cut_off(&self, first: usize) -> bool {
        let before = self.nodes[..first].last().filter(|before| matches!(before.kind, Kind::Fenced { .. }));
        before.is_some_and(|before| self.cx.trails_off(before.lines.end))
    }
}

impl Context<'_> {
    /// Whether the text from `line` on starts without a gap and ends unlike a remark.
    pub(crate) fn trails_off(&self, line: usize) -> bool {
        let last = self.source.text.trim_end().chars().next_back();
        !self.source.is_blank(line) && last.is_some_and(|last| last.is_ascii() && !".!?>".contains(last))
    }

    /// Whether a node holds no code and nothing like an action.
    fn is_chatter(&self, node: &Node) -> bool {
        let is_thought = Tag::ending_thought(self.source.line(node.lines.end - 1)).is_some();
        match node.kind {
            Kind::Html if is_thought => true,
            Kind::Fenced { .. } | Kind::Indented => false,
            _ => node.lines.clone().all(|line| self.is_remark(line)),
        }
    }

    pub(crate) fn is_remark(&self, line: usize) -> bool {
        let text = self.source.line(line).trim_start_matches(MARGIN);
        let is_structure = split_hashes(text).0 >= 3 || self.landmark(line).is_some() || self.is_field(text);
        // Marks alone are the stump of a heading or a fence.
        let is_stump = !text.is_empty() && text.trim_end().trim_matches(['#', '`', '~']).is_empty();
        !(is_structure || is_stump || text.starts_with("```")) && Fence::parse_nested(text).is_none()
    }
}

/// Whether `lines` leave an element open, which may mark what follows as an example or a draft.
fn opens_element(source: &Source, lines: Range<usize>, at_edge: bool) -> bool {
    let text = source.lines(lines.clone());
    let is_void = |tag: &Tag| ["br", "hr", "img"].contains(&tag.name);
    let mut tags = lines.filter_map(|line| Tag::leading(source.line(line)));
    let is_open =
        |tag: Tag| !tag.closing && !is_void(&tag) && (!at_edge || tag.quotes()) && !tag.is_closed_in(text);
    tags.by_ref().take(32).any(is_open) || text.rfind("<!--") > text.rfind("-->")
}

/// Deletes lines, and the gap after them if there is one before.
pub(crate) fn deletion(source: &Source, lines: Range<usize>) -> Splice {
    let has_gap = lines.start == 0 || source.is_blank(lines.start - 1);
    let gap = (lines.end..source.line_count()).take_while(|&line| has_gap && source.is_blank(line)).count();
    Splice::delete(source.bytes(lines.start..lines.end + gap))
}

fn awaited(state: &State) -> &'static str {
    match state {
        State::Title => "the title",
        State::Metadata { lists } if lists.is_empty() => "the list of metadata",
        State::Metadata { .. } | State::Section => "a section heading",
        State::SectionBlock { .. } => "a code block",
        State::FirstAction { .. } => "an action heading",
        State::Action(draft) => match (draft.stage, draft.def.body) {
            (Stage::Fields, Body::Block | Body::Blocks) | (Stage::Half { .. }, _) => "a fenced block",
            (Stage::Fields, Body::Edits) => "the heading of a pair",
            (Stage::BetweenHalves { .. }, _) => "the second half of the pair",
            _ => "an action heading, or the end of the plan",
        },
        State::Skipping | State::Message { .. } => "the end of the plan",
    }
}
