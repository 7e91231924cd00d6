//! Reports content that the format does not allow, and decides when a fix may delete it.

use super::state::{Parser, Strays};
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::Departure;
use crate::markdown::line::{Tag, is_rule};
use crate::markdown::{Kind, Node};
use crate::schema::{Body, Location, Stage, Target};
use crate::source::text::{is_invisible, quote};
use crate::source::{Lines, Source};

/// Only this many tags are examined, because each needs a search for its closing tag.
const MAX_TAGS: usize = 32;

impl<'a> Parser<'a> {
    /// Adds a node to the current run of stray nodes.
    pub(super) fn stray(&mut self, node: &'a Node) {
        if self.strays.nodes.is_empty() {
            (self.strays.after, self.strays.expected_here) = (self.previous, self.expected_here(node));
        }
        self.strays.nodes.push(node);
    }

    /// Treats the stray nodes as a failed attempt to write `expected`. The caller reports the one error that covers
    /// both.
    pub(super) fn treat_strays_as_attempt_at(&mut self, expected: &str) {
        let lines = std::mem::take(&mut self.strays).lines();
        self.expected(lines.map_or(self.here(), |lines| lines.start), expected);
        self.out.departures.extend(lines.map(Departure::Unexpected));
    }

    pub(super) fn strays_hold_fields(&self) -> bool {
        let prose = self.strays.nodes.iter().filter(|node| matches!(node.kind, Kind::Paragraph | Kind::List));
        prose
            .flat_map(|node| node.lines.iter())
            .any(|line| self.cx.definitions().is_field(self.cx.source.line(line)))
    }

    /// Reports the current run of stray nodes, if there is one.
    pub(super) fn flush_strays(&mut self) {
        let Some(lines) = self.strays.lines() else { return };
        let (source, Strays { nodes, after, expected_here }) = (self.cx.source, &self.strays);
        let is_before_title = self.title.is_some_and(|title| lines.start < title.lines.start);
        let block = nodes.iter().find(|node| matches!(node.kind, Kind::Fenced { .. } | Kind::Indented));
        let (what, help) = self.describe(nodes[0], block.is_some(), is_before_title);
        let place = if is_before_title { "before the title" } else { "here" };
        let mut fault = Diagnostic::new(
            Rule::StrayContent,
            source.lines_span(lines),
            format!("{what} has no place {place}"),
        )
        .label(format!("expected {expected_here}"))
        .help(help);
        if let Some(block) = block {
            if let Some(before) = after.filter(|before| before.is_fenced()) {
                fault = fault.related(source.line_span(before.lines.last()), "the block above ends here");
            }
            if block.lines.start > lines.start {
                fault = fault.related(self.first_line_span(block), "this block has no place here either");
            }
        }
        let has_no_words =
            |line| is_rule(line) || line.chars().all(|c: char| c.is_whitespace() || is_invisible(c));
        let deletion = [self.cx.deletion(lines)];
        if block.is_none() && lines.iter().map(|line| source.line(line)).all(has_no_words) {
            fault = fault.safe_fix(
                "the deleted lines have no words, and are outside every block",
                source,
                deletion,
            );
        } else if self.strays_are_remarks(lines, is_before_title) {
            fault = fault.unsafe_fix(source, deletion);
        }
        self.treat_strays_as_attempt_at(self.strays.expected_here);
        self.report(fault);
    }

    fn describe(&self, first: &Node, has_block: bool, is_before_title: bool) -> (String, &'static str) {
        let line = self.cx.first_line(first);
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
        let help = match self.cx.node_heading(first).map(|heading| heading.target) {
            _ if is_before_title => "remove it: a plan starts with its \"# Title\" line",
            Some(Target::Section(_)) => "write each section once, in the format's order",
            Some(Target::Label) => "move it under an action that edits a file with pairs of blocks",
            _ if first.is_fenced() && first.lines.len() == 1 => "open and close each block once",
            _ if has_block => {
                "if the block is to be carried out, give it an action of its own; otherwise leave it out"
            }
            _ if self.cx.definitions().is_field(line) => {
                "write each field as a list item, directly under the action's heading"
            }
            _ if matches!(first.kind, Kind::Rule | Kind::Html) => "remove it",
            _ => "remove it, or move it into a Description field",
        };
        (format!("{noun} {}", quote(line)), help)
    }

    /// Whether the stray nodes are only remarks: they have no code and nothing like an action, and they do not change
    /// the meaning of what follows.
    fn strays_are_remarks(&self, lines: Lines, is_before_title: bool) -> bool {
        let (cx, is_last) = (self.cx, self.current().is_none());
        let is_only_remarks = |node: &&Node| match node.kind {
            Kind::Html if Tag::closing_thinking_at_end(cx.source.line(node.lines.last())).is_some() => true,
            Kind::Fenced { .. } | Kind::Indented => false,
            _ => node.lines.iter().all(|line| cx.is_remark(line)),
        };
        let block_before = self.strays.after.filter(|before| before.is_fenced());
        self.strays.nodes.iter().all(is_only_remarks)
            && !opens_element(cx.source, lines, is_before_title || is_last)
            && !(is_last && block_before.is_some_and(|block| cx.may_be_cut_off_code(block.lines.end)))
    }

    /// What the format expects in place of `node`.
    fn expected_here(&self, node: &Node) -> &'static str {
        match self.position() {
            Location::Start if self.title.is_none_or(|title| node.lines.start < title.lines.start) => {
                "the title"
            }
            Location::Start if self.metadata.is_empty() => "the list of metadata",
            Location::Start | Location::InProse(_) | Location::AfterSection => "a section heading",
            Location::InSection(_) => "a code block",
            Location::BeforeActions => "an action heading",
            Location::Action(action, stage) => match (stage, self.cx.definitions().actions[action].body) {
                (Stage::Fields, Body::Block | Body::Blocks) | (Stage::Label(_), _) => "a fenced block",
                (Stage::Fields, Body::Edits) => "the heading of a pair",
                (Stage::BetweenHalves, _) => "the second half of the pair",
                _ => "an action heading, or the end of the plan",
            },
            Location::Skipping | Location::ClosingMessage => "the end of the plan",
        }
    }
}

impl Strays<'_> {
    fn lines(&self) -> Option<Lines> {
        Some(self.nodes.first()?.lines.start.up_to(self.nodes.last()?.lines.end))
    }
}

/// Whether `lines` leave an HTML element open, which may mark what follows as an example or a draft. Before the title
/// or at the end of the plan (`is_at_edge`), only a tag that is known to mark a quotation counts.
fn opens_element(source: &Source, lines: Lines, is_at_edge: bool) -> bool {
    let text = source.lines(lines);
    let is_void = |tag: &Tag| ["br", "hr", "img"].contains(&tag.name);
    let tags = lines.iter().filter_map(|line| Tag::leading(source.line(line)));
    let is_open = |tag: Tag| {
        !tag.closing && !is_void(&tag) && (!is_at_edge || tag.marks_quotation()) && !tag.is_closed_in(text)
    };
    tags.take(MAX_TAGS).any(is_open) || text.rfind("<!--") > text.rfind("-->")
}
