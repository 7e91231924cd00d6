//! Blocks that may be either the action's body, indented by mistake, or part of the field above them.

use super::state::{Draft, Parser};
use crate::diagnostic::{Diagnostic, Rule};
use crate::language::Language;
use crate::markdown::fence::Fence;
use crate::markdown::line::is_heading;
use crate::markdown::{Kind, Node};
use crate::plan::Effect;
use crate::plan::{Block, Value};
use crate::schema::FieldType;
use crate::source::text::{indent, strip_margin};
use crate::source::{Lines, Splice};

impl Parser<'_> {
    /// Reports a block or a label that is indented into the field list `list`. `lines` run from there to the list's
    /// end.
    pub(super) fn indented_body(&mut self, draft: &Draft, list: &Node, lines: Lines) {
        let source = self.cx.source;
        let witness = self.witness_of_body(draft, lines);
        let (message, help) = match witness {
            Some(_) => (
                format!("the block of {} is indented into the field list", draft.label()),
                "start both fences at the left margin, after the last field, and take that indent off the text",
            ),
            None => (
                format!(
                    "a block is indented under a field of {}, and may be part of that field",
                    draft.label()
                ),
                "write a field's value as plain text, and only the action's own block at the left margin, after \
                 the last field",
            ),
        };
        let fault = Diagnostic::new(Rule::IndentedBlock, source.line_span(lines.start), message).help(help);
        self.report(match witness.zip(self.unindent(list, lines)) {
            Some((witness, edit)) => fault.safe_fix(witness, source, [edit]),
            None => fault,
        });
        self.unexpected(list);
        self.expected(list.lines.end, "a fenced block at the left margin");
    }

    /// Reports an unindented block that may be the value of the field above it, because that field is empty or ends in
    /// a colon.
    pub(super) fn check_block_is_body(&mut self, draft: &Draft, node: &Node, block: &Block) {
        let Some(&(field, line)) = draft.given.lines.last() else { return };
        let field = &draft.def.fields[field];
        let is_in_language =
            || block.language.as_deref().map(Language::of_tag) == Some(draft.def.language(draft.target()));
        let introduces_block = match draft.given.values.get(&field.key) {
            Some(Value::Map(map)) => map.iter().len() == 0,
            Some(Value::List(paths)) => paths.is_empty(),
            // A description often introduces the body with a colon, so it is exempt.
            Some(Value::Text(text)) if !field.is_description() => {
                (text.is_empty() || text.ends_with(':')) && !is_in_language()
            }
            _ => false,
        };
        if introduces_block {
            let message = format!(
                "{} has no value of its own, so the block under it may be that value and not the body",
                field.name
            );
            let fault = Diagnostic::new(Rule::InvalidValue, self.cx.source.line_span(line), message)
                .related(self.first_line_span(node), "read as the body")
                .help(format!(
                    "write {}, or leave the field out; a block is always read as the action's body",
                    field.example_line()
                ));
            self.report(fault);
        }
    }

    /// Reports an opening fence that is indented more than some of its text. Markdown strips up to that indent from
    /// each line, which would change the lines' relative indentation.
    pub(super) fn check_indent(&mut self, node: &Node) {
        let (source, width) = (self.cx.source, indent(self.cx.first_line(node)));
        let lines = source
            .non_blank(node.inside())
            .map(|line| source.line(line))
            .filter(|line| !line.starts_with('\t'));
        if width > 0
            && lines.clone().any(|line| indent(line) < width)
            && lines.clone().any(|line| indent(line) > 0)
        {
            let message = "this fence is indented more than some of its text, so the other lines would lose their indent";
            let fault = Diagnostic::new(Rule::IndentedBlock, self.first_line_span(node), message);
            self.report(fault.help("start both fences at the left margin"));
        }
    }

    /// The witness that `lines` are the action's body, and cannot belong to the field above them.
    fn witness_of_body(&self, draft: &Draft, lines: Lines) -> Option<&'static str> {
        let Some(opener) = Fence::parse_nested(self.cx.source.line(lines.start)) else {
            return Some("it starts with the label of a pair");
        };
        if self.following().is_some_and(Node::is_fenced) {
            return None;
        }
        let field = &draft.def.fields[draft.given.lines.last()?.0];
        let value = draft.given.values.get(&field.key)?;
        if field.kind != FieldType::Text {
            return Some("the field above it cannot hold a block");
        }
        let language = draft.def.language(draft.target());
        let is_in_language =
            language != Language::Unknown && opener.language().map(Language::of_tag) == Some(language);
        let text = value.as_str()?;
        let is_finished = text.ends_with(['.', '!', '。']);
        // If the field quotes a command or has a second sentence, the block may be only an example, and must not run.
        let may_show_example =
            draft.def.effect == Some(Effect::Run) && (text.contains('`') || has_second_sentence(text));
        if is_in_language && is_finished && !may_show_example {
            return Some(
                "the field above it is a finished sentence, and the block is in the language of the body",
            );
        }
        None
    }

    /// The edit that moves `lines` to the left margin, if they are all indented alike.
    fn unindent(&self, list: &Node, lines: Lines) -> Option<Splice> {
        let source = self.cx.source;
        let margin = &source.line(lines.start)[..indent(source.line(lines.start))];
        let is_body = |part: &Node| {
            let line = self.cx.first_line(part);
            let is_label = || is_heading(line.trim_start()) && line.trim_start().starts_with("####");
            indent(line) == margin.len() && (part.kind == Kind::Fenced { closed: true } || is_label())
        };
        let is_uniform = source.non_blank(lines).all(|line| source.line(line).starts_with(margin))
            && list.parts.iter().filter(|part| part.lines.start >= lines.start).all(is_body);
        // Use one edit for all the lines, because an edit for each line of a long block would flood the report.
        let moved =
            || lines.iter().map(|line| strip_margin(source.lines(line.alone()), margin)).collect::<String>();
        (is_uniform && !margin.is_empty()).then(|| Splice::replace(source.bytes(lines), moved()))
    }
}

fn has_second_sentence(text: &str) -> bool {
    let text = text.trim_end_matches(['.', '!', '。']);
    text.contains(['。', ';', '\n']) || [". ", "! ", "? "].iter().any(|end| text.contains(end))
}
