//! Finds signs in a message that the text around it is a draft, an example or another turn, rather than the real plan.

use super::state::Parser;
use crate::diagnostic::{Diagnostic, Rule};
use crate::language::{self, Language};
use crate::markdown::Node;
use crate::markdown::fence::Fence;
use crate::markdown::line::Tag;
use crate::source::text::quote;
use crate::source::{Line, Lines, token};

/// A tag such as `<example>` that a message has opened.
struct OpenTag<'a> {
    tag: Tag<'a>,
    line: Line,
    starts_line: bool,
}

impl Parser<'_> {
    /// Reports a tag or an end token in the message on `lines` which suggests that the plan before or after the message
    /// is not meant to be carried out.
    pub(super) fn check_quotation_signs(&mut self, lines: Lines) {
        let (source, mut open) = (self.cx.source, Vec::<OpenTag>::new());
        let (text, start) = (source.lines(lines), source.start(lines.start));
        if !text.contains('<') && !text.contains("THINK]") {
            return;
        }
        for bytes in language::unquoted(Language::Markdown, "", text) {
            let (prose, line) = (&text[bytes.clone()], source.line_at(start + bytes.start));
            let is_followed = |end: usize| !source.text[start + bytes.start + end..].trim_start().is_empty();
            if let Some(found) =
                token::find(prose).find(|found| found.end == prose.trim_end().len() && is_followed(found.end))
            {
                let message =
                    format!("{} ends the model's turn, and more text follows it", quote(&prose[found]));
                return self.report_quotation_sign(
                    line,
                    message,
                    "end the plan there; to mention the token, put it in backticks",
                );
            }
            for (at, tag) in Tag::all(prose).filter(|(_, tag)| tag.marks_quotation()) {
                if !tag.closing {
                    open.push(OpenTag {
                        tag,
                        line,
                        starts_line: start + bytes.start + at == source.start(line),
                    });
                } else if open.pop().is_none() && tag.is_thinking() && tag.rest.is_empty() {
                    let message = "reasoning ends here, so the plan above may be only a draft".to_owned();
                    return self.report_quotation_sign(
                        line,
                        message,
                        "write one plan, with no reasoning before it",
                    );
                }
            }
        }
        let Some(next) = self.current() else { return };
        // A tag in the middle of a line that is never closed is only a mention of that tag.
        let first = open.iter().find(|open| open.starts_line).or(open.last());
        if let Some(open) = first.filter(|open| open.starts_line || self.is_closed_later(open.tag, next)) {
            let message = format!("{} is still open at the next heading", quote(source.line(open.line)));
            self.report_quotation_sign(
                open.line,
                message,
                "close the tag in this message; to quote an action, put it in a fenced block",
            );
        }
    }

    fn is_closed_later(&self, tag: Tag, next: &Node) -> bool {
        // A plan can have many messages, so the search is bounded.
        const REACH: usize = 64 << 10;
        let rest = &self.cx.source.text[self.cx.source.start(next.lines.start)..];
        tag.is_closed_in(&rest[..rest.floor_char_boundary(REACH)])
    }

    fn report_quotation_sign(&mut self, line: Line, message: String, help: &str) {
        self.report(Diagnostic::new(Rule::StrayContent, self.cx.source.line_span(line), message).help(help));
    }

    /// Reports an action heading inside a code block of a message. Unless the heading is in a string, the block has
    /// probably lost its closing fence.
    pub(super) fn check_swallowed_action(&mut self, node: &Node) {
        let (cx, inside) = (self.cx, node.inside());
        let Some(opener) = Fence::parse(cx.first_line(node)).filter(|opener| opener.length == 3) else {
            return;
        };
        let language @ Language::Code(_) = Language::Unknown.or_tag(opener.language()) else { return };
        let is_action =
            |&line: &Line| cx.heading(line).is_some_and(|found| found.is_exact && found.is_certain_action());
        let is_unquoted =
            |&line: &Line| !language::ends_in_string(language, cx.source.lines(inside.start.up_to(line)));
        if let Some(line) = inside.iter().find(is_action).filter(is_unquoted) {
            let fault = Diagnostic::new(
                Rule::UnclosedFence,
                self.first_line_span(node),
                "this block is not closed before the next heading",
            )
            .related(cx.source.line_span(line), "swallowed by the block")
            .help(
                "close the block before that heading; to only quote the action, use a fence of 4 backticks",
            );
            self.report(fault);
            self.unexpected(node);
        }
    }
}
