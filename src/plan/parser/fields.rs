//! Lists of `Key: value`: an action's fields and the plan's metadata.

use std::collections::HashMap;
use std::ops::Range;

use super::Parser;
use super::action::{Draft, Stage};
use super::landmark::Target;
use super::stray::deletion;
use super::value::{self, Written};
use crate::diagnostic::{Diagnostic, Rule, Safety};
use crate::markdown::line::{split_key, strip_bullet};
use crate::markdown::{Kind, Node};
use crate::plan::{Map, Value};
use crate::schema::{ActionDef, Body, FieldDef, find_field};
use crate::source::text::{indent, list, nearest, quote};

/// The fields read so far.
#[derive(Debug, Default)]
pub(super) struct Given {
    pub(super) values: Map<Value>,
    /// Each field's index in its definition, and its line. One with a bad value is here too.
    pub(super) lines: Vec<(usize, usize)>,
    /// Another fault explains any field that seems absent.
    pub(super) excused: bool,
}

impl Given {
    pub(super) fn has(&self, field: usize) -> bool {
        self.line(field).is_some()
    }

    fn line(&self, field: usize) -> Option<usize> {
        self.lines.iter().find(|&&(given, _)| given == field).map(|&(_, line)| line)
    }
}

/// What unindented lines directly under a field would be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum RunOn {
    Remark,
    Message,
    /// A body without its fences. The one fault is that the action has no block.
    Body,
}

fn items(list: &Node) -> impl Iterator<Item = Range<usize>> {
    list.parts.iter().filter(|part| part.kind == Kind::Item).map(|item| item.lines.clone())
}

impl<'a> Parser<'a> {
    /// Whether the list at node `at` is fields, and not the start of a message or a remark.
    pub(super) fn opens_fields(&self, draft: &Draft, at: usize) -> bool {
        let key = self.key(self.nodes[at].lines.start);
        let is_known = key.is_some_and(|key| find_field(&draft.def.fields, key).is_some());
        let follows_at_once = self.strays.is_empty() && (key.is_some() || draft.given.lines.is_empty());
        !draft.has_ended && (is_known || (!draft.takes_message() && follows_at_once))
    }

    pub(super) fn read_fields(&mut self, draft: &mut Draft<'a>, at: usize) {
        self.flush_strays();
        let (source, list, def) = (self.cx.source, &self.nodes[at], draft.def);
        let opens_message = |item: &Range<usize>| {
            let is_field = self.key(item.start).is_some_and(|key| find_field(&def.fields, key).is_some());
            draft.takes_message()
                && item.start > list.lines.start
                && source.is_blank(item.start - 1)
                && !is_field
        };
        let message = items(list).find(opens_message).map(|item| item.start);
        let takes_blocks = !matches!(def.body, Body::None | Body::Message);
        let starts_body = |part: &&Node| match part.kind {
            Kind::Heading => source.line(part.lines.start).trim_start().starts_with("####"),
            kind => kind != Kind::Item,
        };
        let body = list.parts.iter().find(starts_body).filter(|_| takes_blocks).map(|part| part.lines.start);
        let end = message.or(body).unwrap_or(list.lines.end);

        // Exact sizes, as a plan keeps these for each of its actions.
        let expected = list.parts.len().min(def.fields.len());
        draft.given.values.reserve(expected);
        draft.given.lines.reserve_exact(expected);
        for item in items(list).take_while(|item| item.start < end) {
            let item = source.trim_end(item.start..item.end.min(end));
            let run_on = match def.body {
                Body::Message => RunOn::Message,
                _ if item.end == list.lines.end && item.len() > 1 && self.lacks_blocks(def, at) => {
                    RunOn::Body
                }
                _ => RunOn::Remark,
            };
            match self.entry(at, item, run_on) {
                Ok(written) => self.field(draft, &written),
                Err(partial) => {
                    draft.given.excused = true;
                    partial.iter().for_each(|written| self.field(draft, written));
                    if draft.takes_message() {
                        draft.stage = Stage::Body;
                    }
                }
            }
        }
        if let Some(start) = message {
            (draft.message, draft.stage) = (Some(start), Stage::Body);
            self.check_hidden(at, start..list.lines.end);
        } else if let Some(start) = body {
            self.indented_body(at, start..list.lines.end, &draft.label());
            (draft.stage, draft.given.excused) = (Stage::Broken, true);
        }
    }

    /// Whether the action needs a block, and ends with the list at node `at`.
    fn lacks_blocks(&self, def: &ActionDef, at: usize) -> bool {
        let is_action =
            |node| self.cx.node_landmark(node).is_some_and(|mark| matches!(mark.target, Target::Action(_)));
        def.body != Body::None
            && def.body_optional_with.is_none()
            && self.nodes.get(at + 1).is_none_or(is_action)
    }

    fn field(&mut self, draft: &mut Draft, written: &Written) {
        let def = draft.def;
        let Some(index) = find_field(&def.fields, written.key) else {
            let near = nearest(written.key, def.fields.iter().flat_map(FieldDef::names));
            let meant = near.and_then(|near| find_field(&def.fields, near));
            draft.given.excused |= meant.is_some_and(|meant| def.fields[meant].required);
            let help = match near {
                Some(near) => format!("write \"{near}\", if that is what you meant"),
                None => format!("its fields are {}", list(def.fields.iter().map(|field| &field.name), "and")),
            };
            let message = format!("{} has no field {}", def.name, quote(written.key));
            let span = self.cx.source.line_span(written.lines.start);
            return self.report(Diagnostic::new(Rule::UnknownField, span, message).help(help));
        };
        let field = &def.fields[index];
        if let Some(first) = draft.given.line(index) {
            return self.duplicate(&field.name, first, written.lines.start);
        }
        draft.given.lines.push((index, written.lines.start));
        match value::read(self.cx, def, index, written) {
            Ok(value) => draft.given.values.push(field.key.clone(), value),
            Err(fault) => self.report(*fault),
        }
    }

    pub(super) fn read_metadata(&mut self, lists: Range<usize>) {
        let (nodes, known) = (self.nodes, &self.cx.grammar.metadata);
        let (mut given, mut others) = (Given::default(), HashMap::new());
        for (at, item) in lists.clone().flat_map(|at| items(&nodes[at]).map(move |item| (at, item))) {
            let Some(written) = self.entry(at, item, RunOn::Remark).map_or_else(|partial| partial, Some)
            else {
                continue;
            };
            let (index, line) = (find_field(known, written.key), written.lines.start);
            let first = match index {
                Some(index) => given.line(index),
                None => others.insert(written.key.to_lowercase(), line),
            };
            if let Some(first) = first {
                self.duplicate(written.key, first, line);
                continue;
            }
            given.lines.extend(index.map(|index| (index, line)));
            let (text, field) = (written.text(self.cx.source), index.map(|index| &known[index]));
            match field.map_or(Ok(()), |field| value::check(self.cx, field, &text, line)) {
                Ok(()) => self.out.plan.metadata.push(field.map_or(written.key, |field| &field.name), text),
                Err(fault) => self.report(*fault),
            }
        }
        self.report_absent(known, &given, self.title.unwrap_or_default(), "the metadata", true);
    }

    /// Reads a list item. If it has a fault, that is reported, and the error holds what could be read.
    fn entry(
        &mut self,
        at: usize,
        item: Range<usize>,
        run_on: RunOn,
    ) -> Result<Written<'a>, Option<Written<'a>>> {
        let (cx, source) = (self.cx, self.cx.source);
        let head = source.line(item.start);
        let Some((key, value)) = strip_bullet(head).and_then(split_key) else {
            let help = "write it as \"- **Key:** value\", or remove it";
            self.stray_lines(at, item, "is not a field", help, false);
            return Err(None);
        };
        let is_structure = |line| cx.landmark(line).is_some_and(|mark| mark.firm && mark.level > 0);
        let is_apart = |&line: &usize| {
            !source.is_blank(line) && (indent(source.line(line)) <= indent(head) || is_structure(line))
        };
        let Some(apart) = (item.start + 1..item.end).find(is_apart) else {
            return Ok(Written { key, value, lines: item });
        };
        let written = Written { key, value, lines: source.trim_end(item.start..apart) };
        let help = match run_on {
            _ if is_structure(apart) => "start it at the left margin, after a blank line",
            RunOn::Body => return Err(Some(written)),
            RunOn::Message => "leave a blank line between the fields and the message",
            RunOn::Remark => "indent it to continue the value, or remove it",
        };
        // After a fence that is glued to the field, these lines are code.
        let is_chatter = run_on == RunOn::Remark
            && !value.contains("```")
            && (apart..item.end).all(|line| cx.is_remark(line));
        self.stray_lines(at, apart..item.end, "runs on from the field above", help, is_chatter);
        if is_chatter { Ok(written) } else { Err(Some(written)) }
    }

    fn stray_lines(&mut self, at: usize, lines: Range<usize>, wrong: &str, help: &str, is_chatter: bool) {
        let source = self.cx.source;
        let message = format!("{} {wrong}", quote(source.line(lines.start)));
        let fault = Diagnostic::new(Rule::StrayContent, source.lines_span(lines.clone()), message).help(help);
        self.report(if is_chatter {
            fault.fix(Safety::Unsafe, source, [deletion(source, lines)])
        } else {
            fault
        });
        self.expected(at, "a list of fields and nothing else");
        self.unexpected(at);
    }

    fn duplicate(&mut self, name: &str, first: usize, line: usize) {
        let source = self.cx.source;
        let fault = Diagnostic::new(
            Rule::DuplicateField,
            source.line_span(line),
            format!("{} is given twice", quote(name)),
        );
        self.report(fault.related(source.line_span(first), "first given here").help("keep one of the two"));
    }

    /// Reports required fields that are absent, and recommended ones if nothing else is wrong.
    pub(super) fn report_absent(
        &mut self,
        fields: &[FieldDef],
        given: &Given,
        heading: usize,
        owner: &str,
        is_sound: bool,
    ) {
        let lacks_required =
            fields.iter().enumerate().any(|(index, field)| field.required && !given.has(index));
        for (_, field) in fields.iter().enumerate().filter(|&(index, _)| !given.has(index) && !given.excused)
        {
            let rule = match field {
                FieldDef { required: true, .. } => Rule::MissingField,
                FieldDef { recommended: true, .. } if is_sound && !lacks_required => {
                    Rule::MissingRecommendedField
                }
                _ => continue,
            };
            let fault =
                Diagnostic::new(rule, self.head_span(heading), format!("{owner} has no {}", field.name));
            self.report(fault.help(format!("add {} under this heading", field.model())));
        }
    }

    fn key(&self, line: usize) -> Option<&'a str> {
        strip_bullet(self.cx.source.line(line)).and_then(split_key).map(|(key, _)| key)
    }
}
