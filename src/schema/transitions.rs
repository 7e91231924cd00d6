//! The transition table, which says what may follow what in a plan. Both the parser and fence repair use it.

use super::definition::{ActionDef, ActionId, Definitions, Half, SectionDef, SectionId};
use super::file::{Body, SectionBody};
use crate::source::index::index_type;

/// A part of a plan, reduced to what the transition table needs to know.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Token {
    Section(SectionId),
    Action(ActionId),
    UnknownAction,
    Label(Half),
    /// The field that makes an action's body optional.
    BodyOptional,
    Block,
    Text,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Transition {
    Allowed(State),
    /// The token is invalid, or something is missing before it. Parsing continues from this state.
    Recovered(State),
    /// The token is not allowed here, and the state does not change.
    Stray,
}

/// The place in a plan that a state represents.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Location {
    /// The title and the metadata.
    Start,
    /// Under a section's heading, before its block.
    InSection(SectionId),
    /// In a section that has prose in place of its block.
    InProse(SectionId),
    AfterSection,
    BeforeActions,
    Action(ActionId, Stage),
    /// After an invalid heading. Text and blocks are accepted until the next heading.
    Skipping,
    /// In the message section, which a plan has instead of actions.
    ClosingMessage,
}

/// How much of an action has been read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    /// The body has not started.
    Fields,
    /// A label, but not yet its block.
    Label(Half),
    BetweenHalves,
    /// The body is complete, but more may be added to it.
    Body,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Row {
    position: Location,
    /// Whether the open section or action has all of its required parts.
    is_complete: bool,
    /// The first section that may still come.
    next_section: SectionId,
    on_block: Option<State>,
    on_text: Option<State>,
    on_waiver: Option<State>,
    /// Indexed by half. A label in the wrong order still leads to the state that expects its block.
    on_label: [Transition; 2],
}

index_type!(pub(crate) State for [Row]);

#[derive(Debug)]
pub(crate) struct Transitions {
    rows: Vec<Row>,
    /// For each section: the state after its heading, and whether every plan must have the section.
    sections: Vec<(State, bool)>,
    /// For each action: the state after its heading.
    actions: Vec<State>,
    /// The section that holds the actions. Only a closing message comes later.
    actions_section: SectionId,
}

impl Transitions {
    pub(crate) const START: State = State::new(0);
    const SKIPPING: State = State::new(1);

    pub(super) fn compile(definitions: &Definitions) -> Self {
        let actions_section = definitions.sections.iter().take_while(|section| !section.ends_plan()).count();
        let mut table = Self {
            rows: Vec::new(),
            sections: Vec::new(),
            actions: Vec::new(),
            actions_section: SectionId::new(actions_section),
        };
        table.add(Row::new(Location::Start, SectionId::new(0)).complete());
        let skipping = Row::new(Location::Skipping, table.after_actions_section());
        table.add(skipping.complete().with_prose(Self::SKIPPING));
        for (index, section) in definitions.sections.iter().enumerate() {
            let entry = table.add_section(SectionId::new(index), section);
            table.sections.push((entry, section.required && !section.ends_plan()));
        }
        for (index, action) in definitions.actions.iter().enumerate() {
            let entry = table.add_action(ActionId::new(index), action);
            table.actions.push(entry);
        }
        table
    }

    pub(crate) fn position(&self, state: State) -> Location {
        self.rows[state].position
    }

    /// Whether the section or action that is open in `state` has all of its required parts.
    pub(crate) fn is_complete(&self, state: State) -> bool {
        self.rows[state].is_complete
    }

    /// Whether the actions or the closing message have begun.
    pub(crate) fn is_past_header(&self, state: State) -> bool {
        self.rows[state].next_section > self.actions_section
    }

    pub(crate) fn may_end(&self, state: State) -> bool {
        self.is_past_header(state) && self.is_complete(state)
    }

    pub(crate) fn actions_section(&self) -> SectionId {
        self.actions_section
    }

    /// The required sections that lie between `state` and `section`.
    pub(crate) fn skipped(&self, state: State, section: SectionId) -> impl Iterator<Item = SectionId> {
        let between = self.rows[state].next_section.index()..section.index();
        between.filter(|&index| self.sections[index].1).map(SectionId::new)
    }

    pub(crate) fn step(&self, state: State, token: Token) -> Transition {
        let row = &self.rows[state];
        let to = |next, is_allowed| {
            if is_allowed { Transition::Allowed(next) } else { Transition::Recovered(next) }
        };
        let or_stray = |next: Option<State>| next.map_or(Transition::Stray, Transition::Allowed);
        match token {
            // A plan has actions or a closing message, never both.
            Token::Section(_) if row.position == Location::ClosingMessage => {
                Transition::Recovered(Self::SKIPPING)
            }
            Token::Section(section) if section < row.next_section => Transition::Stray,
            Token::Section(_) if self.is_past_header(state) => Transition::Recovered(Self::SKIPPING),
            Token::Section(section) => {
                let is_in_order = row.is_complete && self.skipped(state, section).next().is_none();
                to(self.sections[section.index()].0, is_in_order)
            }
            Token::Action(action) => {
                let is_in_order = row.position == Location::BeforeActions || self.may_end(state);
                to(self.actions[action.index()], is_in_order)
            }
            Token::UnknownAction => Transition::Recovered(Self::SKIPPING),
            Token::Label(half) => row.on_label[half as usize],
            Token::BodyOptional => or_stray(row.on_waiver),
            Token::Block => or_stray(row.on_block),
            Token::Text => or_stray(row.on_text),
        }
    }

    /// The state after a token, whether or not it is allowed.
    pub(crate) fn after(&self, state: State, token: Token) -> State {
        match self.step(state, token) {
            Transition::Allowed(next) | Transition::Recovered(next) => next,
            Transition::Stray => state,
        }
    }

    fn add_section(&mut self, section: SectionId, def: &SectionDef) -> State {
        let row = |position| Row::new(position, SectionId::new(section.index() + 1));
        match def.body {
            SectionBody::Text | SectionBody::Memos => {
                let after = self.add(row(Location::AfterSection).complete());
                let mut on_text = None;
                if def.allow_prose {
                    // No block may follow prose, as it could be the body of an action that lost its heading.
                    on_text = Some(self.future_state(0));
                    self.add(Row { on_text, ..row(Location::InProse(section)).complete() });
                }
                self.add(Row { on_block: Some(after), on_text, ..row(Location::InSection(section)) })
            }
            SectionBody::Actions => self.add(row(Location::BeforeActions)),
            SectionBody::Message => {
                let empty = row(Location::ClosingMessage).with_prose(self.future_state(0));
                self.add(empty.complete());
                self.add(empty)
            }
        }
    }

    fn add_action(&mut self, action: ActionId, def: &ActionDef) -> State {
        let next_section = self.after_actions_section();
        let row = |stage| Row::new(Location::Action(action, stage), next_section);
        let (body, mut fields) = (self.future_state(0), row(Stage::Fields));
        match def.body {
            Body::None => fields = fields.complete(),
            Body::Block | Body::Blocks => {
                let on_block = (def.body == Body::Blocks).then_some(body);
                fields.on_block = Some(self.add(Row { on_block, ..row(Stage::Body).complete() }));
            }
            Body::Message => {
                fields = fields.with_prose(self.add(row(Stage::Body).complete().with_prose(body)))
            }
            Body::Edits => {
                let [find, between, replace] = [1, 2, 3].map(|later| self.future_state(later));
                let out_of_order = [Transition::Recovered(find), Transition::Recovered(replace)];
                fields.on_label = [Transition::Allowed(find), Transition::Recovered(replace)];
                self.add(Row { on_label: fields.on_label, ..row(Stage::Body).complete() });
                self.add(Row {
                    on_block: Some(between),
                    on_label: out_of_order,
                    ..row(Stage::Label(Half::Find))
                });
                self.add(Row {
                    on_label: [Transition::Recovered(find), Transition::Allowed(replace)],
                    ..row(Stage::BetweenHalves)
                });
                self.add(Row {
                    on_block: Some(body),
                    on_label: out_of_order,
                    ..row(Stage::Label(Half::Replace))
                });
            }
        }
        if def.body_optional_with.is_some() {
            fields.on_waiver = Some(self.add(fields.complete()));
        }
        self.add(fields)
    }

    fn after_actions_section(&self) -> SectionId {
        SectionId::new(self.actions_section.index() + 1)
    }

    /// The state that a row will get if `later` other rows are added first. This lets rows refer to each other.
    fn future_state(&self, later: usize) -> State {
        State::new(self.rows.len() + later)
    }

    fn add(&mut self, row: Row) -> State {
        self.rows.push(row);
        State::new(self.rows.len() - 1)
    }
}

impl Row {
    fn new(position: Location, next_section: SectionId) -> Self {
        let (on_block, on_text, on_waiver) = (None, None, None);
        Self {
            position,
            is_complete: false,
            next_section,
            on_block,
            on_text,
            on_waiver,
            on_label: [Transition::Stray; 2],
        }
    }

    fn complete(self) -> Self {
        Self { is_complete: true, ..self }
    }

    /// Lets text and blocks lead to `next`.
    fn with_prose(self, next: State) -> Self {
        Self { on_block: Some(next), on_text: Some(next), ..self }
    }
}
