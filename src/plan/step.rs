//! An action together with its definition and its place, for the checks that follow parsing.

use super::context::Context;
use super::model::{Action, Block, Value};
use super::parsed::{Parsed, Place};
use super::path::is_url;
use crate::language::Language;
use crate::markdown::line::{split_key, strip_bullet};
use crate::schema::{ActionDef, Effect, FieldDef, Role};
use crate::source::Line;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Step<'a> {
    pub(crate) action: &'a Action,
    pub(crate) def: &'a ActionDef,
    pub(crate) place: &'a Place,
}

/// A path that an action reads or writes. A folder's path ends with `/`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Touch {
    pub(crate) path: String,
    pub(crate) line: Line,
    pub(crate) access: Access,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Access {
    /// Its text would be handed to the model.
    Read,
    /// It would be created, changed or deleted.
    Write,
    /// It would be moved to this path.
    MoveTo(String),
}

impl Parsed {
    /// One for each action heading: `None` where the format has no such action.
    pub(crate) fn steps_and_unknown<'a>(&'a self, cx: Context<'a>) -> impl Iterator<Item = Option<Step<'a>>> {
        let mut actions = self.plan.actions.iter();
        self.places.iter().map(move |place| {
            Some(Step { def: &cx.definitions().actions[place.action?], action: actions.next()?, place })
        })
    }

    pub(crate) fn steps<'a>(&'a self, cx: Context<'a>) -> impl Iterator<Item = Step<'a>> {
        self.steps_and_unknown(cx).flatten()
    }
}

impl<'a> Step<'a> {
    /// Each wanted field that was given a good value, with that value and its line.
    pub(crate) fn fields<F: Fn(&FieldDef) -> bool>(
        &self,
        is_wanted: F,
    ) -> impl Iterator<Item = (&'a FieldDef, &'a Value, Line)> + use<'a, F> {
        let Self { action, def, place } = *self;
        let given = place.fields.iter().map(move |&(field, line)| (&def.fields[field], line));
        let given = given.filter(move |(field, _)| is_wanted(field));
        given.filter_map(move |(field, line)| Some((field, action.fields.get(&field.key)?, line)))
    }

    /// The value of the field on `line`, as it was written.
    pub(crate) fn written(&self, cx: Context<'a>, line: Line) -> &'a str {
        strip_bullet(cx.source.line(line)).and_then(split_key).map_or("", |(_, value)| value)
    }

    /// Every path that the action may write or delete, with its line.
    pub(crate) fn written_paths(&self) -> impl Iterator<Item = (&'a str, Line)> + use<'a> {
        let def = self.def;
        let written = self.fields(move |field| def.writes_to(field));
        written.flat_map(|(_, value, line)| value.strings().iter().map(move |path| (path.as_str(), line)))
    }

    /// The paths that the action reads and writes, as the plan spells them.
    pub(crate) fn touches(&self) -> Vec<Touch> {
        let touch = |(path, line): (&str, Line), access| Touch { path: path.to_owned(), line, access };
        let mut touches: Vec<_> = self.written_paths().map(|path| touch(path, Access::Write)).collect();
        let destination = self.value(Role::Destination).and_then(|(value, _)| value.as_str());
        match (self.def.effect, self.target(), destination) {
            (Some(Effect::Read), Some(target), _) if !is_url(target.0) => {
                touches.push(touch(target, Access::Read))
            }
            (Some(Effect::Move), Some(target), Some(to)) => {
                touches.push(touch(target, Access::MoveTo(to.to_owned())))
            }
            _ => {}
        }
        for (_, handed_over, line) in self.fields(|field| field.role == Some(Role::Existing)) {
            let paths = handed_over.strings().iter().filter(|path| !is_url(path));
            touches.extend(paths.map(|path| touch((path, line), Access::Read)));
        }
        touches
    }

    /// The commands that the action runs, from its fields and its blocks, each with its first line.
    pub(crate) fn commands(&self) -> impl Iterator<Item = (&'a str, Line)> + use<'a> {
        let in_fields = self.fields(|field| field.role == Some(Role::Command));
        let blocks = if self.def.effect == Some(Effect::Run) { &self.action.blocks[..] } else { &[] };
        let in_blocks = blocks.iter().map(|block| (block.text.as_str(), block.span.first_line() + 1));
        in_fields.filter_map(|(_, value, line)| Some((value.as_str()?, line))).chain(in_blocks)
    }

    /// What the action acts on, and the line that says so.
    pub(crate) fn target(&self) -> Option<(&'a str, Line)> {
        let &(_, line) = self.place.fields.iter().find(|&&(field, _)| Some(field) == self.def.target)?;
        Some((self.action.target.as_deref()?, line))
    }

    pub(crate) fn language(&self, block: &Block) -> Language {
        self.def.language(self.target().map(|(path, _)| path)).or_tag(block.language.as_deref())
    }

    /// The value of the field with this role, and its line.
    pub(crate) fn value(&self, role: Role) -> Option<(&'a Value, Line)> {
        self.fields(|field| field.role == Some(role)).next().map(|(_, value, line)| (value, line))
    }

    pub(crate) fn is_set(&self, role: Role) -> bool {
        self.fields(|field| field.role == Some(role)).any(|(_, value, _)| value.as_bool() == Some(true))
    }

    /// The line to add so that the flag with this role is set, if the action has one.
    pub(crate) fn flag(&self, role: Role) -> Option<String> {
        self.def.fields.iter().find(|field| field.role == Some(role)).map(FieldDef::model)
    }
}
