//! Free Markdown: an action's message, and the section that stands in for all actions.

use std::ops::Range;

use super::action::{Draft, Stage};
use super::landmark::Target;
use super::{Parser, State, block};
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::Kind;
use crate::markdown::fence::Fence;
use crate::markdown::line::{Tag, split_hashes};
use crate::schema::SectionBody;
use crate::source::split_ending;
use crate::source::text::quote;

impl<'a> Parser<'a> {
    pub(super) fn message_content(&mut self, mut draft: Box<Draft<'a>>, at: usize) -> State<'a> {
        let node = &self.nodes[at];
        draft.has_ended |= node.kind == Kind::Heading && split_hashes(self.head(at)).0 <= 2;
        // A section heading out of order is stray before it gets here, and ends the message too.
        draft.has_ended |= self.nodes[self.strays.clone()].last().is_some_and(|last| last.kind != Kind::Rule);
        // A rule is part of the message only if more of the message follows it.
        if draft.has_ended || node.kind == Kind::Rule {
            return self.stray(State::Action(draft), at);
        }
        let first = if self.strays.is_empty() { at } else { self.strays.start };
        self.strays = 0..0;
        draft.message.get_or_insert(self.nodes[first].lines.start);
        draft.stage = Stage::Body;
        match node.kind {
            Kind::Fenced { .. } => _ = self.check_fence(at, || draft.label()),
            _ => self.check_hidden(at, node.lines.clone()),
        }
        State::Action(draft)
    }

    /// Reports what Markdown folds into a message though it looks like the start of an action.
    pub(super) fn check_hidden(&mut self, at: usize, lines: Range<usize>) {
        let (cx, node) = (self.cx, &self.nodes[at]);
        if !matches!(node.kind, Kind::Html | Kind::Paragraph | Kind::List) {
            return;
        }
        let blocks = node.parts.iter().filter(|part| matches!(part.kind, Kind::Fenced { .. }));
        let (mut from, mut outside) = (lines.start, Vec::new());
        for block in blocks.filter(|block| block.lines.start >= lines.start) {
            outside.push(from..block.lines.start);
            from = block.lines.end;
        }
        let is_action = |&line: &usize| {
            cx.landmark(line)
                .is_some_and(|mark| matches!(mark.target, Target::Action(_)) && mark.firm && mark.level > 0)
        };
        let fault = if let Some(line) = outside.into_iter().flatten().chain(from..lines.end).find(is_action) {
            let message =
                format!("{} looks like an action, but is part of a message", quote(cx.source.line(line)));
            Diagnostic::new(Rule::MalformedHeading, cx.source.line_span(line), message)
                .help("to run it, put it at the left margin after a blank line, outside any HTML; to quote it, fence it")
        } else if let Some(last) =
            node.parts.last().filter(|part| part.kind == Kind::Fenced { closed: false })
            && at + 1 == self.nodes.len()
            && let Some(opener) = Fence::parse_nested(cx.source.line(last.lines.start))
        {
            Diagnostic::new(
                Rule::UnclosedFence,
                cx.source.line_span(last.lines.start),
                "the plan ends inside this block",
            )
            .help(format!("finish the block, and close it with a line of {opener}"))
        } else {
            return;
        };
        self.report(fault);
        self.unexpected(at);
    }

    /// Reports a tag that a message leaves open at node `at`, as the actions after it may be only quoted.
    pub(super) fn check_open_tag(&mut self, draft: &Draft, at: usize) {
        let (Some(start), Some(next)) = (draft.message, self.nodes.get(at)) else { return };
        let source = self.cx.source;
        let last = (self.nodes[..at].iter().rev())
            .take_while(|node| node.lines.start >= start)
            .filter(|node| node.kind == Kind::Html && !source.line(node.lines.start).ends_with("/>"))
            .find_map(|node| {
                Some(node.lines.start).zip(Tag::leading(source.line(node.lines.start)).filter(Tag::quotes))
            });
        let Some((line, tag)) = last else { return };
        if tag.is_closed_in(source.lines(line..next.lines.start)) {
            return;
        }
        let message = format!("{} is still open at the next heading", quote(source.line(line)));
        let fault = Diagnostic::new(Rule::StrayContent, source.line_span(line), message);
        self.report(
            fault.help("close the tag in this message; to quote an action, put it in a fenced block"),
        );
    }

    /// The message of an action that ends before node `at`.
    pub(super) fn take_message(&self, draft: &Draft, at: usize) -> Option<String> {
        let end = if self.strays.is_empty() { at } else { self.strays.start };
        draft.message.map(|start| self.message_text(start..self.nodes[end - 1].lines.end))
    }

    pub(super) fn closing_message(&mut self, heading: usize, at: usize) -> State<'a> {
        let node = &self.nodes[at];
        match self.cx.node_landmark(node).filter(|mark| mark.exact).map(|mark| mark.target) {
            Some(Target::Section(section))
                if self.cx.grammar.sections[section].body == SectionBody::Actions =>
            {
                self.conflict(at);
                return State::Skipping;
            }
            Some(Target::Action(_)) => {
                let message = format!("{} is part of the message, and will not run", quote(self.head(at)));
                let fault = Diagnostic::new(Rule::ConflictingSections, self.head_span(at), message).warning();
                self.report(fault.help("to run it, write a plan with actions in place of the message"));
            }
            _ if matches!(node.kind, Kind::Fenced { .. }) => {
                _ = self.check_fence(at, || "the message".to_owned());
            }
            _ => {}
        }
        State::Message { heading }
    }

    pub(super) fn close_message(&mut self, heading: usize) {
        if let (Some(first), Some(last)) = (self.nodes.get(heading + 1), self.nodes.last()) {
            self.out.plan.message = Some(self.message_text(first.lines.start..last.lines.end));
            return;
        }
        self.expected(heading + 1, "the message");
        let fault = Diagnostic::new(Rule::MissingBody, self.head_span(heading), "the message is empty");
        self.report(fault.help("write the message under this heading"));
    }

    fn message_text(&self, lines: Range<usize>) -> String {
        split_ending(&block::as_read(self.cx.source, lines, 0)).0.to_owned()
    }
}
