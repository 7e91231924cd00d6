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

/// Characters that look like a colon. Models that write Chinese or Japanese often use the first by mistake.
const OTHER_COLONS: [char; 4] = ['：', '﹕', '꞉', '∶'];

/// How to interpret unindented lines directly under a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum RunOn {
    Remark,
    Message,
    /// A body without fences. The only error to report is that the action has no block.
    Body,
}

/// A list item, read as a field.
struct Item<'a> {
    /// The part of the item that could be read.
    written: Option<Written<'a>>,
    /// Whether the whole item was understood. If not, another field may be hidden in it.
    is_understood: bool,
}

fn items(list: &Node) -> impl Iterator<Item = Lines> {
    list.parts.iter().filter(|part| part.kind == Kind::Item).map(|item| item.lines)
}

/// The offset and the character of a colon look-alike that ends a list item's key.
fn other_colon(item: &str) -> Option<(usize, char)> {
    if item.is_ascii() {
        return None;
    }
    item.char_indices().take_while(|&(_, c)| c != ':').find(|(_, c)| OTHER_COLONS.contains(c))
}

impl<'a> Parser<'a> {
    /// Whether `list` is a list of fields, rather than the start of a message or a remark.
    pub(super) fn opens_fields(&self, draft: &Draft, list: &Node) -> bool {
        let key = self.key(list.lines.start);
        let field = |key: &str| find_field(&draft.def.fields, key).map(|id| &draft.def.fields[id]);
        // If the first key is unknown but a later key is known, the list is fields and must not pass as a message. A
        // description does not count, because any list may have one.
        let mut later = items(list).map_while(|item| self.key(item.start)).filter_map(field);
        let is_known = key.and_then(field).is_some() || later.any(|field| !field.is_description());
        let follows_at_once = self.strays.nodes.is_empty() && (key.is_some() || draft.given.lines.is_empty());
        !draft.message_has_ended && (is_known || (!draft.takes_message() && follows_at_once))
    }

    pub(super) fn read_fields(&mut self, draft: &mut Draft<'a>, list: &Node) {
        self.flush_strays();
        let (source, def) = (self.cx.source, draft.def);
        let (message, body) = (self.message_start_in(def, list), self.body_start_in(def, list));
        let end = message.or(body).unwrap_or(list.lines.end);

        // Reserve exact sizes, because the plan keeps these collections for every action.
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
            let Item { written, is_understood } = self.read_item(list, item, run_on);
            draft.given.absence_is_explained |= !is_understood;
            if let Some(written) = &written {
                self.field(draft, written);
            }
            if !is_understood && draft.takes_message() {
                self.advance(Token::Text);
            }
        }
        if let Some(start) = message {
            draft.message_start = Some(start);
            self.advance(Token::Text);
            self.check_hidden_action(list, start.up_to(list.lines.end));
        } else if let Some(start) = body {
            self.indented_body(draft, list, start.up_to(list.lines.end));
            (draft.is_broken, draft.given.absence_is_explained) = (true, true);
        }
    }

    /// The line on which the message starts, if it starts with a list that Markdown has merged into the list of fields.
    fn message_start_in(&self, def: &ActionDef, list: &Node) -> Option<Line> {
        if def.body != Body::Message {
            return None;
        }
        let is_field = |line| self.key(line).is_some_and(|key| find_field(&def.fields, key).is_some());
        let mut later = items(list).skip(1).map(|item| item.start);
        later.find(|&line| self.cx.source.is_blank(line - 1) && !is_field(line))
    }

    /// The line of the first block or label that is indented into the list of fields.
    fn body_start_in(&self, def: &ActionDef, list: &Node) -> Option<Line> {
        let starts_body = |part: &&Node| match part.kind {
            Kind::Heading => self.cx.first_line(part).trim_start().starts_with("####"),
            kind => kind != Kind::Item,
        };
        let takes_blocks = !matches!(def.body, Body::None | Body::Message);
        list.parts.iter().find(starts_body).filter(|_| takes_blocks).map(|part| part.lines.start)
    }

    /// Whether the action needs a block, but ends with the current node.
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
            return self.report_duplicate(&field.name, first, line);
        }
        draft.given.lines.push((id, line));
        if def.body_optional_with == Some(id) {
            self.advance(Token::BodyOptional);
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
            let Some(written) = self.read_item(list, item, RunOn::Remark).written else { continue };
            let (id, line) = (find_field(known, written.key), written.lines.start);
            let first = match id {
                Some(id) => given.line(id),
                None => others.insert(written.key.to_lowercase(), line),
            };
            if let Some(first) = first {
                self.report_duplicate(written.key, first, line);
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

    /// Reads a list item as a field, and reports any error in its syntax.
    fn read_item(&mut self, list: &Node, item: Lines, run_on: RunOn) -> Item<'a> {
        let (cx, source) = (self.cx, self.cx.source);
        let first = source.line(item.start);
        let Some((key, value)) =
            strip_bullet(first).and_then(split_key).filter(|_| other_colon(first).is_none())
        else {
            let (problem, help) = match other_colon(first) {
                Some((_, colon)) => (
                    format!("has U+{:04X} \"{colon}\" in place of a colon", u32::from(colon)),
                    "write the ASCII colon, as in \"- **Key:** value\"",
                ),
                None => ("is not a field".to_owned(), "write it as \"- **Key:** value\", or remove it"),
            };
            let fault = self.stray_lines(list, item, &problem, help);
            self.report(fault);
            return Item { written: None, is_understood: false };
        };
        let is_structure =
            |line| cx.heading(line).is_some_and(|heading| heading.is_certain && heading.level > 0);
        let is_apart = |&line: &Line| indent(source.line(line)) <= indent(first) || is_structure(line);
        let Some(apart) = source.non_blank(item.after_first()).find(is_apart) else {
            return Item { written: Some(Written { key, value, lines: item }), is_understood: true };
        };
        let written = Some(Written { key, value, lines: source.trim_end(item.start.up_to(apart)) });
        let help = match run_on {
            _ if is_structure(apart) => "start it at the left margin, after a blank line",
            RunOn::Body => return Item { written, is_understood: false },
            RunOn::Message => "leave a blank line between the fields and the message",
            RunOn::Remark => "indent it to continue the value, or remove it",
        };
        let rest = apart.up_to(item.end);
        // If the field's line contains a fence, the lines under it are code and must not be deleted.
        let is_only_remarks =
            run_on == RunOn::Remark && !value.contains("```") && rest.iter().all(|line| cx.is_remark(line));
        let fault = self.stray_lines(list, rest, "runs on from the field above", help);
        self.report(if is_only_remarks { fault.unsafe_fix(source, [cx.deletion(rest)]) } else { fault });
        Item { written, is_understood: is_only_remarks }
    }

    fn stray_lines(&mut self, list: &Node, lines: Lines, problem: &str, help: &str) -> Diagnostic {
        self.expected_instead_of(list, "a list of fields and nothing else");
        let message = format!("{} {problem}", quote(self.cx.source.line(lines.start)));
        Diagnostic::new(Rule::StrayContent, self.cx.source.lines_span(lines), message).help(help)
    }

    fn report_duplicate(&mut self, name: &str, first: Line, line: Line) {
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
        has_no_errors: bool,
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
                FieldDef { recommended: true, .. } if has_no_errors && !lacks_required => {
                    Rule::MissingRecommendedField
                }
                _ => continue,
            };
            let fault = Diagnostic::new(
                rule,
                self.first_line_span(heading),
                format!("{owner} has no {}", field.name),
            );
            self.report(fault.help(format!("add {} under this heading", field.example_line())));
        }
    }

    /// The key of the list item on `line`, even if a colon look-alike ends the key.
    fn key(&self, line: Line) -> Option<&'a str> {
        let item = strip_bullet(self.cx.source.line(line))?;
        match other_colon(item) {
            Some((end, _)) => Some(item[..end].trim_matches(['*', '_', '`', ' '])),
            None => split_key(item).map(|(key, _)| key),
        }
    }
}
