//! One action: its heading, then its fields, then its body.

use std::collections::HashSet;

use super::fields::Given;
use super::landmark::{Landmark, Target};
use super::{Parser, Place, State, block, elision};
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::Kind;
use crate::markdown::line::{code_span, split_hashes};
use crate::plan::{Action, Block, Edit};
use crate::schema::{ActionDef, Body, Effect};
use crate::source::text::{clip, escape, list, nearest, quote};

/// An action that is being read.
pub(super) struct Draft<'a> {
    pub(super) def: &'a ActionDef,
    pub(super) given: Given,
    /// The line on which its message starts.
    pub(super) message: Option<usize>,
    /// A level-1 or level-2 heading has ended that message.
    pub(super) has_ended: bool,
    pub(super) stage: Stage,
    index: usize,
    heading: usize,
    blocks: Vec<Block>,
    edits: Vec<Edit>,
    find: Option<Block>,
    errors_before: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Fields,
    Body,
    /// After the label, at this node, of a pair's half.
    Half {
        half: usize,
        label: usize,
    },
    /// After a first half, whose label is at this node.
    BetweenHalves {
        label: usize,
    },
    /// After a fault that leaves the rest of the body unreadable.
    Broken,
}

impl Draft<'_> {
    pub(super) fn takes_message(&self) -> bool {
        self.def.body == Body::Message
    }

    pub(super) fn label(&self) -> String {
        let target =
            self.def.target.and_then(|target| self.given.values.get(&self.def.fields[target].key)?.as_str());
        match target {
            Some(target) => [&self.def.name, " ", &escape(&clip(target, 80))].concat(),
            None => self.def.name.clone(),
        }
    }
}

impl<'a> Parser<'a> {
    pub(super) fn open_action(&mut self, at: usize, mark: Landmark, after_message: bool) -> State<'a> {
        let Target::Action(index) = mark.target else {
            self.unknown_action(at);
            return State::Skipping;
        };
        let def = &self.cx.grammar.actions[index];
        let errors_before = self.out.findings.errors();
        // In a message, or without its `#`, a line may be the author's own text, which must not start to run.
        let is_sure = if after_message { mark.firm && mark.level > 0 } else { mark.firm || mark.level > 0 };
        if !mark.exact {
            self.malformed(at, &def.heading(), mark.lossless && is_sure);
        }
        State::Action(Box::new(Draft {
            def,
            given: Given { excused: !mark.lossless || !is_sure, ..Given::default() },
            message: None,
            has_ended: false,
            stage: if is_sure || !mark.lossless { Stage::Fields } else { Stage::Broken },
            index,
            heading: at,
            blocks: Vec::new(),
            edits: Vec::new(),
            find: None,
            errors_before,
        }))
    }

    fn unknown_action(&mut self, at: usize) {
        let text = split_hashes(self.head(at)).1;
        let name = code_span(text).unwrap_or(text);
        let grammar = self.cx.grammar;
        let help = match nearest(name, grammar.action_names()) {
            Some(near) => format!("write \"### `{near}`\", if that is what you meant"),
            None => {
                format!("the actions are {}", list(grammar.actions.iter().map(|action| &action.name), "and"))
            }
        };
        let message = format!("there is no action {}", quote(name));
        self.report(Diagnostic::new(Rule::UnknownAction, self.head_span(at), message).help(help));
        self.expected(at, "the heading of a known action");
        self.unexpected(at);
        let label = escape(&clip(name, 40)).into_owned();
        self.out.places.push(Place {
            def: None,
            label,
            lines: self.nodes[at].lines.clone(),
            fields: Vec::new(),
        });
    }

    pub(super) fn action_content(&mut self, mut draft: Box<Draft<'a>>, at: usize) -> State<'a> {
        let node = &self.nodes[at];
        let is_block = matches!(node.kind, Kind::Fenced { .. });
        let label = (draft.def.body == Body::Edits).then(|| self.cx.label(draft.def, node)).flatten();
        match (draft.stage, draft.def.body, label) {
            (Stage::Broken, ..) => {}
            (Stage::Fields, ..) if node.kind == Kind::List && self.opens_fields(&draft, at) => {
                self.read_fields(&mut draft, at);
            }
            (_, Body::Message, _) => return self.message_content(draft, at),
            (_, _, Some((half, mark))) => self.open_half(&mut draft, at, half, mark),
            (Stage::Half { half, label }, ..) if is_block => self.half_block(&mut draft, at, half, label),
            (Stage::Fields, Body::Block, _) | (_, Body::Blocks, _) if is_block => {
                let block = self.body_block(&mut draft, at, |draft| draft.def.allow_empty);
                if draft.def.effect == Some(Effect::Create) {
                    self.warn_of_elision(&block, None);
                }
                draft.blocks.reserve_exact(usize::from(draft.blocks.is_empty()));
                draft.blocks.push(block);
            }
            _ => return self.stray(State::Action(draft), at),
        }
        State::Action(draft)
    }

    fn body_block(&mut self, draft: &mut Draft, at: usize, may_be_empty: fn(&Draft) -> bool) -> Block {
        draft.given.excused |= self.strays_hold_fields();
        self.flush_strays();
        let block = block::fenced(self.cx.source, &self.nodes[at]);
        let opens_soundly = self.check_opener(at, draft.def.effect == Some(Effect::Run));
        let is_sound = self.check_fence(at, || draft.label()) && opens_soundly;
        if is_sound && !may_be_empty(draft) && block.text.trim_start().is_empty() {
            let fault = Diagnostic::new(
                Rule::EmptyBlock,
                block.span,
                format!("a block of {} is empty", draft.label()),
            );
            self.report(fault.help("write its text between the fences"));
        }
        let is_cut_off = self.nodes[at].kind == Kind::Fenced { closed: false };
        draft.stage = if is_cut_off { Stage::Broken } else { Stage::Body };
        block
    }

    fn open_half(&mut self, draft: &mut Draft, at: usize, half: usize, mark: Landmark) {
        match (draft.stage, half) {
            (Stage::BetweenHalves { .. }, 1) | (Stage::Fields | Stage::Body, 0) => {}
            (Stage::Half { .. } | Stage::BetweenHalves { .. }, _) => self.missing_body(draft, at),
            _ => {
                let expected = format!("{} and its block", quote(&draft.def.label_heading(0)));
                self.absorb_strays(at, &expected);
                let message = format!("this {} has no {}", draft.def.half_name(1), draft.def.half_name(0));
                let fault = Diagnostic::new(Rule::MissingBody, self.head_span(at), message);
                self.report(fault.help(format!("add {expected} before this line")));
            }
        }
        draft.given.excused |= self.strays_hold_fields();
        self.flush_strays();
        if !mark.exact {
            self.malformed(at, &draft.def.label_heading(half), mark.lossless);
        }
        draft.stage = Stage::Half { half, label: at };
    }

    fn half_block(&mut self, draft: &mut Draft, at: usize, half: usize, label: usize) {
        let block = self.body_block(draft, at, |draft| matches!(draft.stage, Stage::Half { half: 1, .. }));
        if draft.stage == Stage::Broken {
            return;
        }
        if half == 0 {
            (draft.find, draft.stage) = (Some(block), Stage::BetweenHalves { label });
        } else if let Some(find) = draft.find.take() {
            if find.text == block.text {
                let message = format!("{} is the same as {}", draft.def.half_name(1), draft.def.half_name(0));
                let fault = Diagnostic::new(Rule::NoOpEdit, self.head_span(label), message);
                self.report(fault.help("make the change that was meant, or remove the pair"));
            }
            self.warn_of_elision(&block, Some(&find));
            draft.edits.reserve_exact(usize::from(draft.edits.is_empty()));
            draft.edits.push(Edit { find, replace: block });
        }
    }

    fn warn_of_elision(&mut self, block: &Block, find: Option<&Block>) {
        let found = find.into_iter().flat_map(|find| elision::placeholders(&find.text)).map(|(_, line)| line);
        let mut placeholders = elision::placeholders(&block.text).peekable();
        let old: HashSet<&str> = if placeholders.peek().is_some() { found.collect() } else { return };
        if let Some((offset, text)) = placeholders.filter(|(_, line)| !old.contains(line)).min() {
            let line = block.span.start.line + crate::source::split_lines(&block.text[..offset]).count();
            let message = format!("{} seems to stand in for text that was left out", quote(text));
            let fault = Diagnostic::new(Rule::ElidedContent, self.cx.source.line_span(line), message);
            self.report(fault.help("write the text in full: this line would go into the file as it is"));
        }
    }

    /// Reports the part of the body that should have come before node `at`.
    fn missing_body(&mut self, draft: &Draft, at: usize) {
        let def = draft.def;
        let half = |half| quote(&def.label_heading(half));
        let (cause, lacks, expected) = match (draft.stage, def.body) {
            (Stage::Half { half, label }, _) => {
                (label, format!("block under {}", def.half_name(half)), "a fenced block".to_owned())
            }
            (Stage::BetweenHalves { label }, _) => {
                let lacks = format!("{} for this {}", def.half_name(1), def.half_name(0));
                (label, lacks, format!("{} and its block", half(1)))
            }
            (_, Body::Edits) => {
                (draft.heading, "pair".to_owned(), format!("{}, a block, {} and a block", half(0), half(1)))
            }
            (_, Body::Message) => {
                (draft.heading, "message".to_owned(), "the message, after a blank line".to_owned())
            }
            _ => (draft.heading, "block".to_owned(), "a fenced block after the fields".to_owned()),
        };
        self.absorb_strays(at, &expected);
        let fault = Diagnostic::new(
            Rule::MissingBody,
            self.head_span(cause),
            format!("{} has no {lacks}", draft.label()),
        );
        self.report(fault.help(format!("write {expected}")));
    }

    pub(super) fn close_action(&mut self, mut draft: Draft<'a>, at: usize) {
        let def = draft.def;
        self.check_open_tag(&draft, at);
        let message = self.take_message(&draft, at);
        let is_optional =
            def.body == Body::None || def.body_optional_with.is_some_and(|field| draft.given.has(field));
        let lacks_body = match draft.stage {
            Stage::Fields => !is_optional,
            Stage::Half { .. } | Stage::BetweenHalves { .. } => true,
            Stage::Body | Stage::Broken => false,
        };
        let needs_content = lacks_body || def.fields.iter().any(|field| field.required);
        if at == draft.heading + 1 && needs_content && draft.stage != Stage::Broken {
            self.expected(at, format!("the content of {}", def.name));
            let fault = Diagnostic::new(
                Rule::EmptyAction,
                self.head_span(draft.heading),
                format!("{} is empty", def.name),
            );
            self.report(fault.help("write its fields and body under the heading, or remove the heading"));
        } else {
            draft.given.excused |= self.strays_hold_fields();
            if lacks_body {
                self.missing_body(&draft, at);
            }
            let is_sound = self.out.findings.errors() == draft.errors_before;
            self.report_absent(&def.fields, &draft.given, draft.heading, &def.name, is_sound);
        }
        let lines = self.nodes[draft.heading].lines.start..self.nodes[at - 1].lines.end;
        let span = self.cx.source.lines_span(lines.clone());
        let label = draft.label();
        self.out.places.push(Place { def: Some(draft.index), label, lines, fields: draft.given.lines });
        if self.out.findings.errors() == 0 {
            let Draft { blocks, edits, .. } = draft;
            let fields = draft.given.values;
            self.out.plan.actions.push(Action {
                kind: def.name.clone(),
                fields,
                blocks,
                edits,
                message,
                span,
            });
        }
    }
}
