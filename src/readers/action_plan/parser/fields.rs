//! Lists of `Key: value`: an action's fields and the plan's metadata.

use std::collections::HashMap;

use super::state::{Draft, Given, Parser};
use super::value::{self, Written};
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::line::{split_key, strip_bullet};
use crate::markdown::{Kind, Node};
use crate::schema::{ActionDef, Body, FieldDef, FieldId, Target, Token, find_field};
use crate::source::text::{indent, list, nearest, quote};
use crate::source::{Line, Lines};

/// Characters that are drawn as a colon. Models that write Chinese or Japanese slip into the first.
const OTHER_COLONS: [char; 4] = ['：', '﹕', '꞉', '∶'];

/// What unindented lines directly under a field would be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum RunOn {
    Remark,
    Message,
    /// A body without its fences. The one fault is that the action has no block.
    Body,
}

/// A list item, read as a field.
struct Item<'a> {
    /// As much of it as could be read.
    written: Option<Written<'a>>,
    /// Whether it was read for sure, so that no other field can hide in it.
    is_sure: bool,
}

fn items(list: &Node) -> impl Iterator<Item = Lines> {
    list.parts.iter().filter(|part| part.kind == Kind::Item).map(|item| item.lines)
}

/// The look-alike of a colon that ends a list item's key.
fn other_colon(item: &str) -> Option<(usize, char)> {
    (!item.is_ascii())
        .then_some(item)?
        .char_indices()
        .take_while(|&(_, c)| c != ':')
        .find(|(_, c)| OTHER_COLONS.contains(c))
}

impl<'a> Parser<'a> {
    /// Whether `list` is fields, and not the start of a message or a remark.
    pub(super) fn opens_fields(&self, draft: &Draft, list: &Node) -> bool {
        let key = self.key(list.lines.start);
        let field = |key: &str| find_field(&draft.def.fields, key).map(|id| &draft.def.fields[id]);
        // A field under a key that the action lacks must not pass as part of a message. Any list may have a description.
        let mut later = items(list).map_while(|item| self.key(item.start)).filter_map(field);
        let is_known = key.and_then(field).is_some() || later.any(|field| !field.is_description());
        let follows_at_once = self.strays.nodes.is_empty() && (key.is_some() || draft.given.lines.is_empty());
        !draft.message_has_ended && (is_known || (!draft.takes_message() && follows_at_once))
    }

    pub(super) fn read_fields(&mut self, draft: &mut Draft<'a>, list: &Node) {
        self.flush_strays();
        let (source, def) = (self.cx.source, draft.def);
        let (message, body) = (self.message_in(def, list), self.body_in(def, list));
        let end = message.or(body).unwrap_or(list.lines.end);

        // Exact sizes, as a plan keeps these for each of its actions.
        let expected = list.parts.len().min(def.fields.len());
        draft.given.values.reserve(expected);
        draft.given.lines.reserve_exact(expected);
        for item in items(list).take_while(|item| item.start < end) {
            let item = source.trim_end(item.start.up_to(item.end.min(end)));
            let run_on = match def.body {
                Body::Message => RunOn::Message,
                _ if item.end == list.lines.end && item.len() > 1 && self.lacks_blocks(def) => RunOn::Body,
                _ => RunOn::Remark,
            };
            let Item { written, is_sure } = self.entry(list, item, run_on);
            draft.given.absence_is_explained |= !is_sure;
            written.inspect(|written| self.field(draft, written));
            if !is_sure && draft.takes_message() {
                self.advance(Token::Text);
            }
        }
        if let Some(start) = message {
            draft.message_start = Some(start);
            self.advance(Token::Text);
            self.check_hidden(list, start.up_to(list.lines.end));
        } else if let Some(start) = body {
            self.indented_body(draft, list, start.up_to(list.lines.end));
            (draft.is_broken, draft.given.absence_is_explained) = (true, true);
        }
    }

    /// Where a message that opens with a list has joined the list of fields.
    fn message_in(&self, def: &ActionDef, list: &Node) -> Option<Line> {
        let is_field = |line| self.key(line).is_some_and(|key| find_field(&def.fields, key).is_some());
        let mut later = items(list).skip(1).map(|item| item.start);
        (def.body == Body::Message)
            .then(|| later.find(|&line| self.cx.source.is_blank(line - 1) && !is_field(line)))?
    }

    /// Where a block or a label is indented into the list of fields.
    fn body_in(&self, def: &ActionDef, list: &Node) -> Option<Line> {
        let starts_body = |part: &&Node| match part.kind {
            Kind::Heading => self.cx.first_line(part).trim_start().starts_with("####"),
            kind => kind != Kind::Item,
        };
        let takes_blocks = !matches!(def.body, Body::None | Body::Message);
        list.parts.iter().find(starts_body).filter(|_| takes_blocks).map(|part| part.lines.start)
    }

    /// Whether the action needs a block, and ends with the current node.
    fn lacks_blocks(&self, def: &ActionDef) -> bool {
        let is_action =
            |node| self.cx.node_heading(node).is_some_and(|next| matches!(next.target, Target::Action(_)));
        def.body != Body::None && def.body_optional_with.is_none() && self.following().is_none_or(is_action)
    }

    fn field(&mut self, draft: &mut Draft, written: &Written) {
        let (def, line) = (draft.def, written.lines.start);
        let Some(id) = find_field(&def.fields, written.key) else {
            let near = nearest(written.key, def.fields.iter().flat_map(FieldDef::names));
            let meant = near.and_then(|near| find_field(&def.fields, near));
            draft.given.absence_is_explained |= meant.is_some_and(|meant| def.fields[meant].required);
            let help = match near {
                Some(near) => format!("write \"{near}\", if that is what you meant"),
                None => format!("its fields are {}", list(def.fields.iter().map(|field| &field.name), "and")),
            };
            let message = format!("{} has no field {}", def.name, quote(written.key));
            return self.report(
                Diagnostic::new(Rule::UnknownField, self.cx.source.line_span(line), message).help(help),
            );
        };
        let field = &def.fields[id];
        if let Some(first) = draft.given.line(id) {
            return self.duplicate(&field.name, first, line);
        }
        draft.given.lines.push((id, line));
        if def.body_optional_with == Some(id) {
            self.advance(Token::Waiver);
        }
        match value::read(self.cx, def, id, written) {
            Ok(value) => _ = draft.given.values.insert(&field.key, value),
            Err(fault) => self.report(*fault),
        }
    }

    pub(super) fn read_metadata(&mut self, title: &Node) {
        let (lists, known) = (std::mem::take(&mut self.metadata), &self.cx.definitions().metadata);
        let (mut given, mut others) = (Given::default(), HashMap::new());
        for (list, item) in lists.into_iter().flat_map(|list| items(list).map(move |item| (list, item))) {
            let Some(written) = self.entry(list, item, RunOn::Remark).written else { continue };
            let (id, line) = (find_field(known, written.key), written.lines.start);
            let first = match id {
                Some(id) => given.line(id),
                None => others.insert(written.key.to_lowercase(), line),
            };
            if let Some(first) = first {
                self.duplicate(written.key, first, line);
                continue;
            }
            given.lines.extend(id.map(|id| (id, line)));
            let (text, field) = (written.text(self.cx.source), id.map(|id| &known[id]));
            match field.map_or(Ok(()), |field| value::check(self.cx, field, &text, line)) {
                Ok(()) => {
                    _ = self.out.plan.metadata.insert(field.map_or(written.key, |field| &field.name), text)
                }
                Err(fault) => self.report(*fault),
            }
        }
        self.report_absent(known, &given, title, "the metadata", true);
    }

    /// Reads a list item, and reports any fault in its form.
    fn entry(&mut self, list: &Node, item: Lines, run_on: RunOn) -> Item<'a> {
        let (cx, source) = (self.cx, self.cx.source);
        let first = source.line(item.start);
        let Some((key, value)) =
            strip_bullet(first).and_then(split_key).filter(|_| other_colon(first).is_none())
        else {
            let (wrong, help) = match other_colon(first) {
                Some((_, colon)) => (
                    format!("has U+{:04X} \"{colon}\" in place of a colon", u32::from(colon)),
                    "write the ASCII colon, as in \"- **Key:** value\"",
                ),
                None => ("is not a field".to_owned(), "write it as \"- **Key:** value\", or remove it"),
            };
            let fault = self.stray_lines(list, item, &wrong, help);
            self.report(fault);
            return Item { written: None, is_sure: false };
        };
        let is_structure =
            |line| cx.heading(line).is_some_and(|heading| heading.is_certain && heading.level > 0);
        let is_apart = |&line: &Line| indent(source.line(line)) <= indent(first) || is_structure(line);
        let Some(apart) = source.filled(item.after_first()).find(is_apart) else {
            return Item { written: Some(Written { key, value, lines: item }), is_sure: true };
        };
        let written = Some(Written { key, value, lines: source.trim_end(item.start.up_to(apart)) });
        let help = match run_on {
            _ if is_structure(apart) => "start it at the left margin, after a blank line",
            RunOn::Body => return Item { written, is_sure: false },
            RunOn::Message => "leave a blank line between the fields and the message",
            RunOn::Remark => "indent it to continue the value, or remove it",
        };
        let rest = apart.up_to(item.end);
        // After a fence that is glued to the field, these lines are code.
        let is_chatter =
            run_on == RunOn::Remark && !value.contains("```") && rest.iter().all(|line| cx.is_remark(line));
        let fault = self.stray_lines(list, rest, "runs on from the field above", help);
        self.report(if is_chatter { fault.unsafe_fix(source, [cx.deletion(rest)]) } else { fault });
        Item { written, is_sure: is_chatter }
    }

    fn stray_lines(&mut self, list: &Node, lines: Lines, wrong: &str, help: &str) -> Diagnostic {
        self.expected_instead_of(list, "a list of fields and nothing else");
        let message = format!("{} {wrong}", quote(self.cx.source.line(lines.start)));
        Diagnostic::new(Rule::StrayContent, self.cx.source.lines_span(lines), message).help(help)
    }

    fn duplicate(&mut self, name: &str, first: Line, line: Line) {
        let source = self.cx.source;
        let message = format!("{} is given twice", quote(name));
        let fault = Diagnostic::new(Rule::DuplicateField, source.line_span(line), message);
        self.report(fault.related(source.line_span(first), "first given here").help("keep one of the two"));
    }

    /// Reports required fields that are absent, and recommended ones if nothing else is wrong.
    pub(super) fn report_absent(
        &mut self,
        fields: &[FieldDef],
        given: &Given,
        heading: &Node,
        owner: &str,
        is_sound: bool,
    ) {
        if given.absence_is_explained {
            return;
        }
        let absent =
            (0..fields.len()).map(FieldId::new).filter(|&id| given.line(id).is_none()).map(|id| &fields[id]);
        let lacks_required = absent.clone().any(|field| field.required);
        for field in absent {
            let rule = match field {
                FieldDef { required: true, .. } => Rule::MissingField,
                FieldDef { recommended: true, .. } if is_sound && !lacks_required => {
                    Rule::MissingRecommendedField
                }
                _ => continue,
            };
            let fault = Diagnostic::new(
                rule,
                self.first_line_span(heading),
                format!("{owner} has no {}", field.name),
            );
            self.report(fault.help(format!("add {} under this heading", field.model())));
        }
    }

    /// The key of the list item on `line`, also if the wrong kind of colon ends it.
    fn key(&self, line: Line) -> Option<&'a str> {
        let item = strip_bullet(self.cx.source.line(line))?;
        match other_colon(item) {
            Some((end, _)) => Some(item[..end].trim_matches(['*', '_', '`', ' '])),
            None => split_key(item).map(|(key, _)| key),
        }
    }
}
