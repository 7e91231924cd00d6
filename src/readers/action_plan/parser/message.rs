//! Free Markdown: an action's message, and the message section that a plan can have in place of actions.

use super::block;
use super::state::{Draft, Parser};
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::fence::Fence;
use crate::markdown::line::split_hashes;
use crate::markdown::{Kind, Node};
use crate::schema::{ActionDef, Heading, Token};
use crate::source::text::quote;
use crate::source::{Line, Lines, split_ending};

impl<'a> Parser<'a> {
    pub(super) fn read_message(&mut self, draft: &mut Draft<'a>, node: &'a Node) {
        let is_high_heading = node.kind == Kind::Heading && split_hashes(self.cx.first_line(node)).0 <= 2;
        // An out-of-order section heading has already been recorded as stray. It also ends the message.
        let follows_stray = self.strays.nodes.last().is_some_and(|last| last.kind != Kind::Rule);
        draft.message_has_ended |= is_high_heading || follows_stray;
        // A rule is part of the message only if more of the message follows it.
        if draft.message_has_ended || node.kind == Kind::Rule {
            return self.stray(node);
        }
        let rules = std::mem::take(&mut self.strays).nodes;
        draft.message_start.get_or_insert(rules.first().unwrap_or(&node).lines.start);
        self.advance(Token::Text);
        match node.kind {
            Kind::Fenced { .. } if self.check_fence(node, || draft.label()) => {
                self.check_swallowed_action(node)
            }
            _ => self.check_hidden_action(node, node.lines),
        }
    }

    /// Reports a line after a message that is nearly the heading of the action `def`. The line may be part of the
    /// message, so it gets no fix.
    pub(super) fn action_in_message(&mut self, node: &Node, def: &ActionDef) {
        let (line, proper) = (quote(self.cx.first_line(node)), quote(&def.heading()));
        let message = format!("{line} may be an action, or part of the message above it");
        let help = format!(
            "if it is part of the message, reword it; only if it is to be carried out, write {proper}"
        );
        self.report(Diagnostic::new(Rule::MalformedHeading, self.first_line_span(node), message).help(help));
        self.expected_instead_of(node, format!("{proper}, or more of the message"));
    }

    /// Reports a line that looks like an action's heading, but that Markdown reads as part of a message.
    pub(super) fn check_hidden_action(&mut self, node: &Node, lines: Lines) {
        let (cx, source) = (self.cx, self.cx.source);
        if !matches!(node.kind, Kind::Html | Kind::Paragraph | Kind::List) {
            return;
        }
        let (mut from, mut outside_blocks) = (lines.start, Vec::new());
        for block in node.parts.iter().filter(|part| part.is_fenced() && part.lines.start >= lines.start) {
            outside_blocks.push(from.up_to(block.lines.start));
            from = block.lines.end;
        }
        outside_blocks.push(from.up_to(lines.end));
        let is_action =
            |&line: &Line| cx.heading(line).is_some_and(|found| found.is_certain_action() && found.level > 0);
        let Some(line) = outside_blocks.into_iter().flat_map(Lines::iter).find(is_action) else {
            return self.check_open_block_in_list(node);
        };
        let message = format!("{} looks like an action, but is part of a message", quote(source.line(line)));
        let help = "to run it, put it at the left margin after a blank line, outside any HTML; to quote it, put it in a fenced block";
        self.report(Diagnostic::new(Rule::MalformedHeading, source.line_span(line), message).help(help));
        self.unexpected(node);
    }

    /// Reports a block in a list item that is still open where the plan ends.
    fn check_open_block_in_list(&mut self, node: &Node) {
        let open = node.parts.last().filter(|part| part.kind == Kind::Fenced { closed: false });
        if let Some(open) = open.filter(|_| self.following().is_none())
            && let Some(opener) = Fence::parse_nested(self.cx.first_line(open))
        {
            let fault = Diagnostic::new(
                Rule::UnclosedFence,
                self.first_line_span(open),
                "the plan ends inside this block",
            );
            self.report(fault.help(format!("finish the block, and close it with a line of {opener}")));
            self.unexpected(node);
        }
    }

    /// The message of an action that ends before the current node.
    pub(super) fn take_message(&mut self, draft: &Draft) -> Option<String> {
        let last = if self.strays.nodes.is_empty() { self.previous } else { self.strays.after };
        Some(self.message_text(draft.message_start?.up_to(last?.lines.end)))
    }

    pub(super) fn read_closing_message(&mut self, node: &Node, heading: Option<Heading>) {
        self.advance(Token::Text);
        if heading.is_some_and(|heading| heading.is_exact && heading.is_certain_action()) {
            let message =
                format!("{} is part of the message, and will not run", quote(self.cx.first_line(node)));
            let fault = Diagnostic::new(Rule::ConflictingSections, self.first_line_span(node), message);
            self.report(
                fault.help(
                    "to run it, write a plan with actions in place of the message; to quote it, put it in a fenced block",
                ),
            );
            self.unexpected(node);
        } else if node.is_fenced() {
            self.check_fence(node, || "the message".to_owned());
        } else {
            self.check_open_block_in_list(node);
        }
    }

    pub(super) fn close_closing_message(&mut self) {
        let under_heading = (self.section_span().first_line() + 1).up_to(self.here());
        match self.cx.source.non_blank(under_heading).next() {
            Some(first) => self.out.plan.message = Some(self.message_text(first.up_to(under_heading.end))),
            None => {
                self.expected(self.here(), "the message");
                let fault = Diagnostic::new(Rule::MissingBody, self.section_span(), "the message is empty");
                self.report(fault.help("write the message under this heading"));
            }
        }
    }

    fn message_text(&mut self, lines: Lines) -> String {
        self.check_quotation_signs(lines);
        split_ending(&block::normalized_text(self.cx.source, lines, Line::FIRST)).0.to_owned()
    }
}
