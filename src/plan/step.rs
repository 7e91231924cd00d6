//! An accepted action together with its definition and its place, for the checks that follow parsing.

use super::context::Context;
use super::model::{Action, Block, Value};
use super::parsed::{Parsed, Place};
use crate::language::Language;
use crate::schema::{ActionDef, FieldDef, Role};
use crate::source::{Line, Span};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Step<'a> {
    pub(crate) action: &'a Action,
    pub(crate) def: &'a ActionDef,
    pub(crate) place: &'a Place,
}

impl<'a> Step<'a> {
    /// The steps of a plan that parsed without an error.
    pub(crate) fn all(parsed: &'a Parsed, cx: Context<'a>) -> impl Iterator<Item = Self> {
        let step = move |(action, place): (_, &'a Place)| {
            Some(Self { action, def: &cx.definitions().actions[place.action?], place })
        };
        parsed.plan.actions.iter().zip(&parsed.places).filter_map(step)
    }

    pub(crate) fn heading(&self, cx: Context) -> Span {
        cx.source.line_span(self.place.lines.start)
    }

    /// Each field that was given, with its value and its line.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&'a FieldDef, &'a Value, Line)> {
        let given = self.place.fields.iter().zip(self.action.fields.iter());
        given.map(|(&(field, line), (_, value))| (&self.def.fields[field], value, line))
    }

    /// What the action acts on, and the line that says so.
    pub(crate) fn target(&self) -> Option<(&'a str, Line)> {
        let key = &self.def.fields[self.def.target?].key;
        self.fields()
            .find(|(field, ..)| field.key == *key)
            .and_then(|(_, value, line)| Some((value.as_str()?, line)))
    }

    pub(crate) fn language(&self, block: &Block) -> Language {
        self.def.language(self.target().map(|(path, _)| path)).or_tag(block.language.as_deref())
    }

    pub(crate) fn is_set(&self, role: Role) -> bool {
        self.fields().any(|(field, value, _)| field.role == Some(role) && value.as_bool() == Some(true))
    }

    /// The line to add so that the flag with this role is set, if the action has one.
    pub(crate) fn flag(&self, role: Role) -> Option<String> {
        self.def.fields.iter().find(|field| field.role == Some(role)).map(FieldDef::model)
    }
}
