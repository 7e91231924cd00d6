//! The state machine: one pass over the top-level nodes, which follows the format's table of transitions.
//!
//! The table decides whether a node is allowed where it is. The submodules read each node's content and report its
//! errors.

mod action;
mod block;
mod end;
mod fields;
mod header;
mod indented;
mod message;
mod opener;
mod prose;
mod quoted;
mod state;
mod stray;
mod value;

use self::state::{Draft, Parser};
use super::context::Context;
use super::parsed::Parsed;
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::{Kind, Node};
use crate::schema::{Body, Heading, Location, SectionBody, SectionId, Token, Transition};
use crate::source::Span;
use crate::source::text::is_invisible;

/// Reads `nodes` as a plan.
pub(super) fn parse(cx: Context, nodes: &[Node]) -> Parsed {
    let mut out = Parsed::empty();
    if cx.source.text.chars().all(|c| c.is_whitespace() || is_invisible(c)) {
        let fault = Diagnostic::new(Rule::EmptyPlan, Span::START, "the plan is empty");
        out.findings.push(fault.help("write a plan, starting with a \"# Title\" line"));
        return out;
    }
    let nodes = end::before_marker(cx, nodes, &mut out);
    let title = header::find_title(cx, nodes);
    let mut machine = Machine { parser: Parser::new(cx, nodes, title, out), draft: None };
    for node in nodes {
        machine.read(node);
        machine.parser.next_node();
    }
    machine.finish()
}

struct Machine<'a> {
    parser: Parser<'a>,
    /// The action that is open.
    draft: Option<Draft<'a>>,
}

impl<'a> Machine<'a> {
    fn read(&mut self, node: &'a Node) {
        let parser = &mut self.parser;
        match parser.title {
            Some(title) if node.lines.start < title.lines.start => return parser.stray(node),
            Some(title) if node.lines == title.lines => return parser.read_title(node),
            _ => {}
        }
        let heading = parser.cx.node_heading(node);
        let token = heading.map(|heading| (parser.cx.format.token(parser.state, &heading), heading));
        match (token, &mut self.draft) {
            (Some((Token::Section(section), heading)), _) => self.section(node, section, heading),
            (Some((token @ (Token::Action(_) | Token::UnknownAction), heading)), _) => {
                self.action(node, token, heading);
            }
            (Some((Token::Label(half), heading)), Some(draft)) => {
                parser.read_label(draft, node, half, heading)
            }
            (_, Some(draft)) => parser.read_action_content(draft, node),
            (_, None) => match parser.position() {
                Location::Start if parser.title.is_some() => parser.add_metadata(node),
                Location::InSection(section) => parser.read_section_block(section, node),
                Location::InProse(section) => parser.read_prose(section, node),
                Location::ClosingMessage => parser.read_closing_message(node, heading),
                Location::Skipping => {}
                _ => parser.stray(node),
            },
        }
    }

    fn section(&mut self, node: &'a Node, section: SectionId, heading: Heading) {
        let (table, from) = (self.parser.cx.transitions(), self.parser.state);
        let def = &self.parser.cx.definitions().sections[section];
        if table.step(from, Token::Section(section)) == Transition::Stray {
            self.parser.absent.retain(|&(absent, _)| absent != section);
            return self.parser.stray(node);
        }
        let conflicts = table.is_past_header(from);
        // When sections conflict, an empty list of actions or an empty message is not reported as a second error.
        if conflicts && self.draft.is_none() {
            self.parser.flush_strays();
        } else {
            self.close();
        }
        let parser = &mut self.parser;
        if conflicts {
            parser.conflict(node);
        } else {
            parser.note_skipped_sections(section);
            if !heading.is_exact {
                // If a fix made this line the message heading, the actions after it would become message text.
                let hides_actions = def.body == SectionBody::Message && parser.has_action_ahead();
                // Among prose, a line without `#` may be the author's own words, unless an action follows it.
                let next = parser.following().and_then(|next| parser.cx.node_heading(next));
                let may_be_prose = parser.is_among_prose()
                    && heading.level == 0
                    && !next.is_some_and(|next| next.is_certain_action());
                parser.report_malformed_heading(
                    node,
                    &def.heading(),
                    heading.is_name_alone && !hides_actions && !may_be_prose,
                );
            }
        }
        parser.out.is_plan |= def.body == SectionBody::Message && parser.absent.is_empty();
        parser.opened_by = Some(node);
        parser.advance(Token::Section(section));
    }

    fn action(&mut self, node: &'a Node, token: Token, heading: Heading) {
        let follows_message = self.draft.as_ref().is_some_and(|draft| draft.def.body == Body::Message);
        self.close();
        let parser = &mut self.parser;
        let is_past_header = parser.cx.transitions().is_past_header(parser.state);
        let follows_prose = parser.is_among_prose();
        if !is_past_header {
            parser.missing_actions_section();
        }
        parser.out.is_plan |= heading.is_certain_action() || (is_past_header && parser.absent.is_empty());
        parser.advance(token);
        match token {
            Token::Action(action) => {
                self.draft = Some(parser.open_action(node, action, heading, follows_message || follows_prose))
            }
            _ => parser.unknown_action(node, heading),
        }
    }

    /// Ends the open section or action before the current node, and reports what it still lacks.
    fn close(&mut self) {
        let parser = &mut self.parser;
        match (self.draft.take(), parser.position()) {
            (Some(draft), _) => parser.close_action(draft),
            (None, Location::Start) if parser.title.is_none() => parser.missing_title(),
            (None, Location::Start) => parser.close_metadata(),
            (None, Location::InSection(section)) => parser.missing_section_block(section),
            (None, Location::InProse(section)) => parser.close_prose(section),
            (None, Location::BeforeActions) if parser.current().is_none() => parser.missing_actions(),
            (None, Location::ClosingMessage) => parser.close_closing_message(),
            (None, _) => {}
        }
        parser.flush_strays();
    }

    fn finish(mut self) -> Parsed {
        self.close();
        let mut parser = self.parser;
        let has_no_heading = parser.position() == Location::Start && parser.title.is_none();
        // A block that runs to the end of the file explains everything that is missing after it.
        let is_cut_off = parser.previous.is_some_and(|node| node.kind == Kind::Fenced { closed: false });
        if !(parser.cx.transitions().is_past_header(parser.state) || has_no_heading || is_cut_off) {
            parser.missing_actions_section();
        }
        for (_, fault) in std::mem::take(&mut parser.absent) {
            parser.report(fault);
        }
        parser.out
    }
}
