//! A text section that is written as paragraphs and lists, where its schema allows that in place of a block.

use super::block;
use super::state::Parser;
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::fence::Fence;
use crate::markdown::line::{split_hashes, split_key, strip_bullet};
use crate::markdown::{Kind, Node};
use crate::schema::{SectionId, Token, find_field};
use crate::source::Line;
use crate::source::text::{MARGIN, indent, quote};

/// In a list item, text that follows a blank line and is indented this far is an indented code block.
const CODE_IN_ITEM: usize = 6;

impl<'a> Parser<'a> {
    /// Reads a node of a section that has no block. Anything but a paragraph or a list is stray.
    pub(super) fn read_prose(&mut self, section: SectionId, node: &'a Node) {
        if !matches!(node.kind, Kind::Paragraph | Kind::List) {
            return self.stray(node);
        }
        self.flush_strays();
        self.advance(Token::Text);
        // Prose is never carried out, so an action that was mistaken for prose would be dropped silently.
        let Some((line, part)) = node.lines.iter().find_map(|line| Some((line, self.part_of_plan(line)?)))
        else {
            return;
        };
        let (source, definitions) = (self.cx.source, self.cx.definitions());
        let [here, actions] = [section, self.cx.transitions().actions_section()]
            .map(|section| quote(&definitions.sections[section].heading()));
        let message = format!("{} looks like {part}, but is in the text of {here}", quote(source.line(line)));
        let help = format!(
            "if it is to be carried out, write it as an action under {actions}; if not, put the whole text of \
             {here} in one fenced block"
        );
        self.report(Diagnostic::new(Rule::StrayContent, source.line_span(line), message).help(help));
        self.unexpected(node);
    }

    /// Stores the text of a section that ends before the current node.
    pub(super) fn close_prose(&mut self, section: SectionId) {
        let source = self.cx.source;
        let heading = self.section_span().first_line();
        let lines = source.trim_end((heading + 1).up_to(self.here()));
        let Some(first) = source.non_blank(lines).next() else { return };
        self.check_quotation_signs(lines);
        self.store_section(
            section,
            block::normalized_text(source, first.up_to(lines.end), heading).into_owned(),
        );
    }

    /// The part of a plan that a line of prose looks like, if there is one.
    fn part_of_plan(&self, line: Line) -> Option<&'static str> {
        let (source, definitions) = (self.cx.source, self.cx.definitions());
        let written = source.line(line);
        let mut text = written.trim_start_matches(MARGIN);
        while let Some(rest) = strip_bullet(text) {
            text = rest.trim_start_matches(MARGIN);
        }
        let is_indented_code = source.is_blank(line - 1)
            && !source.is_blank(line)
            && (indent(written) >= CODE_IN_ITEM || written.starts_with("\t\t"))
            && strip_bullet(written).is_none();
        // An optional key such as "Expected Outcome" is also an ordinary way to start a sentence.
        let is_required = |key: &str| {
            let mut fields = definitions.actions.iter().map(|action| &action.fields);
            fields.any(|fields| find_field(fields, key).is_some_and(|field| fields[field].required))
        };
        let (hashes, title) = split_hashes(text);
        let starts_with_action = title
            .strip_prefix('`')
            .and_then(|rest| rest.split_once('`'))
            .is_some_and(|(name, _)| definitions.action_names().any(|known| known == name));
        if text.contains("```") || Fence::parse_nested(text).is_some() || is_indented_code {
            Some("a block")
        } else if hashes >= 2 || starts_with_action || self.cx.heading(line).is_some() {
            Some("a heading of the plan")
        } else if split_key(text).is_some_and(|(key, _)| is_required(key)) {
            Some("the field of an action")
        } else {
            None
        }
    }
}
