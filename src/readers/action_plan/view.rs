//! An action together with its definition and the lines of its fields.

use super::context::Context;
use super::parsed::{Layout, Parsed};
use crate::language::Language;
use crate::markdown::line::{split_key, strip_bullet};
use crate::plan::{Action, Block, Place, Plan, Value};
use crate::schema::{ActionDef, FieldDef, Role};
use crate::source::Line;

#[derive(Debug, Clone, Copy)]
pub(super) struct ActionView<'a> {
    pub(super) action: &'a Action,
    pub(super) def: &'a ActionDef,
    layout: &'a Layout,
}

/// One item for each action heading. It is `None` where the format has no such action.
pub(super) fn views<'a>(
    cx: Context<'a>,
    plan: &'a Plan,
    layouts: &'a [Layout],
) -> impl ExactSizeIterator<Item = Option<ActionView<'a>>> {
    let mut actions = plan.actions.iter();
    layouts.iter().map(move |layout| {
        Some(ActionView { def: &cx.definitions().actions[layout.action?], action: actions.next()?, layout })
    })
}

impl Parsed {
    /// The actions that the format has, each with its place.
    pub(super) fn actions<'a>(
        &'a self,
        cx: Context<'a>,
    ) -> impl Iterator<Item = (ActionView<'a>, &'a Place)> {
        views(cx, &self.plan, &self.layouts)
            .zip(&self.places)
            .filter_map(|(view, place)| Some((view?, place)))
    }
}

impl<'a> ActionView<'a> {
    /// Each field that has a valid value, with that value and its line.
    pub(super) fn fields(self) -> impl Iterator<Item = (&'a FieldDef, &'a Value, Line)> {
        self.layout.fields.iter().filter_map(move |&(id, line)| {
            let field = &self.def.fields[id];
            Some((field, self.action.fields.get(&field.key)?, line))
        })
    }

    /// The action's target, and the line of the field that gives it.
    pub(super) fn target(self) -> Option<(&'a str, Line)> {
        let &(_, line) = self.layout.fields.iter().find(|&&(field, _)| Some(field) == self.def.target)?;
        Some((self.action.target.as_deref()?, line))
    }

    /// The value of the field with this role, and its line.
    pub(super) fn value(self, role: Role) -> Option<(&'a Value, Line)> {
        let &(id, line) =
            self.layout.fields.iter().find(|&&(id, _)| self.def.fields[id].role == Some(role))?;
        Some((self.action.fields.get(&self.def.fields[id].key)?, line))
    }

    pub(super) fn flag(self, role: Role) -> Option<bool> {
        self.value(role)?.0.as_bool()
    }

    pub(super) fn language(self, block: &Block) -> Language {
        self.def.language(self.action.target.as_deref()).or_tag(block.language.as_deref())
    }
}

/// The value of the field on `line`, as it was written.
pub(super) fn written_value<'a>(cx: Context<'a>, line: Line) -> &'a str {
    strip_bullet(cx.source.line(line)).and_then(split_key).map_or("", |(_, value)| value)
}
