//! One action: its heading, then its fields, then its body.

use super::block;
use super::opener::Owner;
use super::state::{Draft, Given, Parser};
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::line::code_span;
use crate::markdown::{Kind, Node};
use crate::plan::Effect;
use crate::plan::Place;
use crate::plan::{Action, Block, Edit};
use crate::readers::action_plan::parsed::Layout;
use crate::schema::{ActionId, BUILTIN, Body, Half, Heading, Schema, Stage, Token, same_key};
use crate::source::text::{clip, escape, list, nearest, quote};

impl<'a> Parser<'a> {
    pub(super) fn open_action(
        &mut self,
        node: &'a Node,
        id: ActionId,
        heading: Heading,
        follows_message: bool,
    ) -> Draft<'a> {
        let (def, errors_before) = (&self.cx.definitions().actions[id], self.out.findings.errors());
        // After a message, or as a plain word, the line may be the author's own prose. A fix must not turn prose into
        // an action that runs.
        let may_be_prose =
            !heading.is_exact && (follows_message || !(heading.is_certain || heading.level > 0));
        if may_be_prose && follows_message {
            self.action_in_message(node, def);
        } else if !heading.is_exact {
            self.report_malformed_heading(node, &def.heading(), heading.is_name_alone && !may_be_prose);
        }
        Draft {
            id,
            def,
            heading: node,
            given: Given { absence_is_explained: !heading.is_name_alone || may_be_prose, ..Given::default() },
            blocks: Vec::new(),
            edits: Vec::new(),
            label_line: node.lines.start,
            find: None,
            message_start: None,

            message_has_ended: false,
            is_broken: may_be_prose && heading.is_name_alone,
            errors_before,
        }
    }

    pub(super) fn unknown_action(&mut self, node: &Node, heading: Heading) {
        let (name, definitions) = (code_span(heading.text).unwrap_or(heading.text), self.cx.definitions());
        let help = match nearest(name, definitions.action_names()) {
            Some(near) => format!("write \"### `{near}`\", if that is what you meant"),
            None => format!(
                "the actions are {}",
                list(definitions.actions.iter().map(|action| &action.name), "and")
            ),
        };
        let is_in_coding =
            |coding: Schema| coding.of_plans().definitions.action_names().any(|known| same_key(known, name));
        let help = match self.cx.format.name == BUILTIN && Schema::named("coding").is_ok_and(is_in_coding) {
            true => {
                "only the format \"coding\" has this action; in this one, use another action or a command"
                    .to_owned()
            }
            false => help,
        };
        let message = format!("there is no action {}", quote(name));
        self.report(Diagnostic::new(Rule::UnknownAction, self.first_line_span(node), message).help(help));
        self.expected_instead_of(node, "the heading of a known action");
        let label = escape(&clip(name, 40)).into_owned();
        self.out.places.push(Place { label, lines: node.lines, is_well_formed: false });
        self.out.layouts.push(Layout::default());
    }

    pub(super) fn read_action_content(&mut self, draft: &mut Draft<'a>, node: &'a Node) {
        if draft.is_broken {
            return;
        }
        if node.kind == Kind::List && self.stage() == Some(Stage::Fields) && self.opens_fields(draft, node) {
            self.read_fields(draft, node);
        } else if self.allows(Token::Text) {
            self.read_message(draft, node);
        } else if node.is_fenced() && self.allows(Token::Block) {
            self.read_block(draft, node);
        } else {
            self.stray(node);
        }
    }

    pub(super) fn read_label(&mut self, draft: &mut Draft, node: &Node, half: Half, heading: Heading) {
        if draft.is_broken {
            return;
        }
        let def = draft.def;
        match (self.allows(Token::Label(half)), self.stage()) {
            (true, _) => {}
            (false, Some(Stage::Label(_) | Stage::BetweenHalves)) => self.missing_body(draft),
            (false, _) => {
                let expected = format!("{} and its block", quote(&def.label_heading(Half::Find)));
                self.treat_strays_as_attempt_at(&expected);
                let message =
                    format!("this {} has no {}", def.half_name(Half::Replace), def.half_name(Half::Find));
                let fault = Diagnostic::new(Rule::MissingBody, self.first_line_span(node), message);
                self.report(fault.help(format!("add {expected} before this line")));
            }
        }
        draft.given.absence_is_explained |= self.strays_hold_fields();
        self.flush_strays();
        if !(heading.is_exact && code_span(heading.text) == Some(def.label(half))) {
            self.report_malformed_heading(node, &def.label_heading(half), heading.is_name_alone);
        }
        draft.label_line = node.lines.start;
        self.advance(Token::Label(half));
    }

    fn read_block(&mut self, draft: &mut Draft, node: &Node) {
        draft.given.absence_is_explained |= self.strays_hold_fields();
        self.flush_strays();
        let (block, stage) = (block::fenced(self.cx.source, node), self.stage());
        let may_be_empty = match stage {
            Some(Stage::Label(half)) => half == Half::Replace,
            _ => draft.def.allow_empty,
        };
        if stage == Some(Stage::Fields) {
            self.check_block_is_body(draft, node, &block);
        }
        self.check_indent(node);
        // In a command block, a file name on the fence may be the command's first line, so it is not accepted as a
        // label.
        let target = draft.target().filter(|_| draft.def.effect != Some(Effect::Run));
        let is_opener_valid = self.check_opener(node, Owner::Action { target });
        let is_well_formed = self.check_fence(node, || draft.label()) && is_opener_valid;
        if is_well_formed && !may_be_empty && block.text.trim_start().is_empty() {
            let message = format!("a block of {} is empty", draft.label());
            self.report(
                Diagnostic::new(Rule::EmptyBlock, block.span, message)
                    .help("write its text between the fences"),
            );
        }
        if is_well_formed && draft.def.effect == Some(Effect::Run) {
            self.check_transcript(&block);
        }
        draft.is_broken = node.kind == Kind::Fenced { closed: false };
        self.advance(Token::Block);
        match stage {
            _ if draft.is_broken => {}
            Some(Stage::Label(Half::Find)) => draft.find = Some(block),
            Some(Stage::Label(Half::Replace)) => self.add_edit(draft, block),
            _ => push_exact(&mut draft.blocks, block),
        }
    }

    fn add_edit(&mut self, draft: &mut Draft, replace: Block) {
        let Some(find) = draft.find.take() else { return };
        push_exact(&mut draft.edits, Edit { find, replace, position: None });
    }

    /// Reports the part of the body that should have come before the current node.
    fn missing_body(&mut self, draft: &Draft) {
        let def = draft.def;
        let [find, replace] = Half::BOTH.map(|half| quote(&def.label_heading(half)));
        let (lacks, expected) = match (self.stage(), def.body) {
            (Some(Stage::Label(half)), _) => {
                (format!("block under {}", def.half_name(half)), "a fenced block".to_owned())
            }
            (Some(Stage::BetweenHalves), _) => (
                format!("{} for this {}", def.half_name(Half::Replace), def.half_name(Half::Find)),
                format!("{replace} and its block"),
            ),
            (_, Body::Edits) => ("pair".to_owned(), format!("{find}, a block, {replace} and a block")),
            (_, Body::Message) => ("message".to_owned(), "the message, after a blank line".to_owned()),
            _ => ("block".to_owned(), "a fenced block after the fields".to_owned()),
        };
        self.treat_strays_as_attempt_at(&expected);
        let (span, message) =
            (self.cx.source.line_span(draft.label_line), format!("{} has no {lacks}", draft.label()));
        self.report(Diagnostic::new(Rule::MissingBody, span, message).help(format!("write {expected}")));
    }

    pub(super) fn close_action(&mut self, mut draft: Draft<'a>) {
        let (def, last) = (draft.def, self.previous.unwrap_or(draft.heading));
        let message = self.take_message(&draft);
        let lacks_body = !self.is_complete() && !draft.is_broken;
        let needs_content = lacks_body || def.fields.iter().any(|field| field.required);
        if last.lines == draft.heading.lines && needs_content && !draft.is_broken {
            self.expected(self.here(), format!("the content of {}", def.name));
            let fault = Diagnostic::new(
                Rule::EmptyAction,
                self.first_line_span(last),
                format!("{} is empty", def.name),
            );
            self.report(fault.help("write its fields and body under the heading, or remove the heading"));
        } else {
            draft.given.absence_is_explained |= self.strays_hold_fields();
            if lacks_body {
                self.missing_body(&draft);
            }
            let is_well_formed = self.out.findings.errors() == draft.errors_before;
            self.report_absent(&def.fields, &draft.given, draft.heading, &def.name, is_well_formed);
        }
        let (lines, label) = (draft.heading.lines.start.up_to(last.lines.end), draft.label());
        // Stray nodes after the action are reported later. They may be part of the action, so it cannot count as valid.
        let is_well_formed = self.out.findings.errors() == draft.errors_before
            && self.strays.nodes.iter().all(|node| node.kind == Kind::Rule);
        let Draft { id, given, blocks, edits, .. } = draft;
        self.out.places.push(Place { label, lines, is_well_formed });
        self.out.layouts.push(Layout { action: Some(id), fields: given.lines });
        let (kind, span) = (def.name.clone(), self.cx.source.lines_span(lines));
        let target = def
            .target
            .and_then(|field| given.values.get(&def.fields[field].key)?.as_str())
            .map(str::to_owned);
        let (effect, fields) = (def.effect, given.values);
        self.out.plan.actions.push(Action { kind, effect, target, fields, blocks, edits, message, span });
    }
}

/// Pushes without spare capacity for the first item. Most actions have one block or pair, and a plain `push` would
/// allocate room for four.
fn push_exact<T>(items: &mut Vec<T>, item: T) {
    items.reserve_exact(usize::from(items.is_empty()));
    items.push(item);
}
