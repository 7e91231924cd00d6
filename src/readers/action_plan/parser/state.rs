//! The parser's state between two nodes.

use crate::diagnostic::Diagnostic;
use crate::markdown::Departure;
use crate::markdown::Node;
use crate::plan::Map;
use crate::plan::{Block, Edit, Value};
use crate::readers::action_plan::context::Context;
use crate::readers::action_plan::parsed::Parsed;
use crate::schema::{
    ActionDef, ActionId, Body, FieldId, Location, SectionId, Stage, State, Token, Transition, Transitions,
};
use crate::source::text::{clip, escape};
use crate::source::{Line, Span};

pub(super) struct Parser<'a> {
    pub(super) cx: Context<'a>,
    pub(super) state: State,
    /// The current node and those after it.
    rest: &'a [Node],
    pub(super) previous: Option<&'a Node>,
    pub(super) title: Option<&'a Node>,
    /// The heading of the open section.
    pub(super) opened_by: Option<&'a Node>,
    /// The lists under the title. Markdown starts a new list when the bullet character changes.
    pub(super) metadata: Vec<&'a Node>,
    /// Sections that were skipped. They are reported last, because a skipped section may still appear out of order.
    pub(super) absent: Vec<(SectionId, Diagnostic)>,
    pub(super) strays: Strays<'a>,
    pub(super) out: Parsed,
}

/// Consecutive nodes that the format does not allow. They are reported as one error.
#[derive(Default)]
pub(super) struct Strays<'a> {
    pub(super) nodes: Vec<&'a Node>,
    /// The node before the run.
    pub(super) after: Option<&'a Node>,
    /// What the format expected in place of the run.
    pub(super) expected_here: &'static str,
}

/// An action that is being read.
pub(super) struct Draft<'a> {
    pub(super) id: ActionId,
    pub(super) def: &'a ActionDef,
    pub(super) heading: &'a Node,
    pub(super) given: Given,
    pub(super) blocks: Vec<Block>,
    pub(super) edits: Vec<Edit>,
    /// The line of the latest label.
    pub(super) label_line: Line,
    /// The first block of a pair, while the second block has not been read.
    pub(super) find: Option<Block>,
    pub(super) message_start: Option<Line>,
    /// A level-1 or level-2 heading has ended the message.
    pub(super) message_has_ended: bool,
    /// An error has made the rest of the body unreadable.
    pub(super) is_broken: bool,
    pub(super) errors_before: usize,
}

/// The fields read so far.
#[derive(Debug, Default)]
pub(super) struct Given {
    pub(super) values: Map<Value>,
    /// Each field with its line, including the fields whose value is invalid.
    pub(super) lines: Vec<(FieldId, Line)>,
    /// Another error explains why a field may seem to be missing, so missing fields are not reported.
    pub(super) absence_is_explained: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn new(cx: Context<'a>, nodes: &'a [Node], title: Option<&'a Node>, out: Parsed) -> Self {
        Self {
            cx,
            state: Transitions::START,
            rest: nodes,
            previous: None,
            title,
            opened_by: title,
            metadata: Vec::new(),
            absent: Vec::new(),
            strays: Strays::default(),
            out,
        }
    }

    /// The node that is being read. `None` at the end of the plan.
    pub(super) fn current(&self) -> Option<&'a Node> {
        self.rest.first()
    }

    pub(super) fn following(&self) -> Option<&'a Node> {
        self.rest.get(1)
    }

    pub(super) fn has_action_ahead(&self) -> bool {
        self.rest
            .iter()
            .filter_map(|node| self.cx.node_heading(node))
            .any(|heading| heading.is_certain_action())
    }

    pub(super) fn next_node(&mut self) {
        self.previous = self.rest.split_off_first();
    }

    /// The first line of the current node, or the line after the plan.
    pub(super) fn here(&self) -> Line {
        let after_plan = || self.previous.map_or(Line::FIRST, |last| last.lines.end);
        self.current().map_or_else(after_plan, |node| node.lines.start)
    }

    /// The first line of the current node, or the last line of the plan.
    pub(super) fn span_here(&self) -> Span {
        self.cx.source.line_span(self.here() - usize::from(self.current().is_none()))
    }

    pub(super) fn first_line_span(&self, node: &Node) -> Span {
        self.cx.source.line_span(node.lines.start)
    }

    pub(super) fn position(&self) -> Location {
        self.cx.transitions().position(self.state)
    }

    pub(super) fn stage(&self) -> Option<Stage> {
        if let Location::Action(_, stage) = self.position() { Some(stage) } else { None }
    }

    /// Whether the open section allows plain prose, and has no block.
    pub(super) fn is_among_prose(&self) -> bool {
        matches!(self.position(), Location::InSection(_) | Location::InProse(_)) && self.allows(Token::Text)
    }

    pub(super) fn allows(&self, token: Token) -> bool {
        matches!(self.cx.transitions().step(self.state, token), Transition::Allowed(_))
    }

    pub(super) fn advance(&mut self, token: Token) {
        self.state = self.cx.transitions().after(self.state, token);
    }

    pub(super) fn is_complete(&self) -> bool {
        self.cx.transitions().is_complete(self.state)
    }

    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        self.out.findings.push(diagnostic);
    }

    /// Records for the AST diff that the format does not allow a node.
    pub(super) fn unexpected(&mut self, node: &Node) {
        self.out.departures.push(Departure::Unexpected(node.lines.start.alone()));
    }

    /// Records for the AST diff what should have come before a line.
    pub(super) fn expected(&mut self, before: Line, expected: impl Into<String>) {
        self.out.departures.push(Departure::Missing { before, expected: expected.into() });
    }

    pub(super) fn expected_instead_of(&mut self, node: &Node, expected: impl Into<String>) {
        self.expected(node.lines.start, expected);
        self.unexpected(node);
    }
}

impl Draft<'_> {
    pub(super) fn takes_message(&self) -> bool {
        self.def.body == Body::Message
    }

    pub(super) fn target(&self) -> Option<&str> {
        self.given.values.get(&self.def.fields[self.def.target?].key)?.as_str()
    }

    /// The action's kind and target, such as `CREATE a.py`.
    pub(super) fn label(&self) -> String {
        match self.target() {
            Some(target) => [&self.def.name, " ", &escape(&clip(target, 80))].concat(),
            None => self.def.name.clone(),
        }
    }
}

impl Given {
    pub(super) fn line(&self, field: FieldId) -> Option<Line> {
        self.lines.iter().find(|&&(given, _)| given == field).map(|&(_, line)| line)
    }
}
