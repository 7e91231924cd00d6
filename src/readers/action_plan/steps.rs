//! Converts actions to operations, using the effects and the roles that the schema declares.

use super::context::Context;
use super::parsed::Layout;
use super::path::is_shown_absolute;
use super::view::{ActionView, views, written_value};
use crate::paths::{SafePath, is_url};
use crate::plan::{
    Bounds, Effect, Hunk, IfExists, Operation, PathRef, Place, Placement, Plan, Script, Search, Step,
};
use crate::schema::{FieldDef, FieldType, Role};
use crate::source::Line;

pub(in crate::readers) fn steps<'a>(
    cx: Context<'a>,
    plan: &'a Plan,
    places: &'a [Place],
    layouts: &'a [Layout],
) -> impl ExactSizeIterator<Item = Step<'a>> {
    views(cx, plan, layouts).zip(places).map(move |(view, place)| match view {
        Some(view) => {
            Step { name: &view.def.name, aliases: &view.def.aliases, place, operations: operations(cx, view) }
        }
        None => Step { name: "", aliases: &[], place, operations: vec![Operation::UnknownWrite(None)] },
    })
}

fn operations<'a>(cx: Context<'a>, view: ActionView<'a>) -> Vec<Operation<'a>> {
    let mut operations = Vec::with_capacity(1);
    for (field, value, line) in view.fields() {
        let is_main =
            view.target().is_some_and(|(_, target)| target == line) || field.role == Some(Role::Destination);
        let operation: fn(PathRef<'a>) -> Operation<'a> = match field.role {
            Some(Role::Existing) => Operation::Read,
            Some(Role::Folder) => Operation::Enter,
            _ if view.def.writes_to(field) && !is_main => |path| Operation::UnknownWrite(Some(path)),
            _ => continue,
        };
        let paths =
            value.strings().iter().filter_map(|path| path_ref(cx, (path, line), view.def.writes_to(field)));
        operations.extend(paths.map(operation));
    }
    let target = view.target().and_then(|target| path_ref(cx, target, view.def.writes()));
    match target.and_then(|path| main_operation(cx, view, path)) {
        Some(operation) => operations.push(operation),
        None if view.def.writes() && !view.action.target.as_deref().is_some_and(is_url) => {
            // Because of an error, the action lacks a required part, so what it writes is unknown.
            let destination = destination(cx, view).map(|path| Operation::UnknownWrite(Some(path)));
            operations.extend([Operation::UnknownWrite(target)].into_iter().chain(destination));
        }
        None => {}
    }
    let before_scripts = operations.len();
    operations.extend(scripts(view).map(|script| Operation::Run(Some(script))));
    if view.def.effect == Some(Effect::Run) && operations.len() == before_scripts {
        operations.push(Operation::Run(None));
    }
    operations
}

/// What the action's effect does to its target.
fn main_operation<'a>(cx: Context<'a>, view: ActionView<'a>, path: PathRef<'a>) -> Option<Operation<'a>> {
    let (text, executable, takes_folders) =
        (view.action.blocks.first().map(Into::into), view.flag(Role::Executable), view.def.takes_folders);
    Some(match view.def.effect? {
        Effect::Create => {
            let if_exists =
                if view.flag(Role::Overwrite) == Some(true) { IfExists::Overwrite } else { IfExists::Fail };
            Operation::Create { path, text: text.unwrap_or_default(), if_exists, executable }
        }
        Effect::Edit => {
            let replaces_all = view.flag(Role::MatchAll) == Some(true);
            let bounds = if view.flag(Role::WholeWords) == Some(true) {
                Bounds::Words
            } else if view.def.prefers_whole_lines && !replaces_all {
                Bounds::PreferLines
            } else {
                Bounds::Anywhere
            };
            let placement = Placement::Search(Search { bounds, replaces_all });
            Operation::Edit { path, hunks: view.action.edits.iter().map(Hunk::from).collect(), placement }
        }
        Effect::Append => Operation::Append { path, text: text.unwrap_or_default() },
        Effect::Move => Operation::Move { from: path, to: destination(cx, view)?, takes_folders },
        Effect::Delete => Operation::Delete { path, takes_folders, text: None },
        Effect::SetMode => Operation::SetMode { path, executable: executable? },
        Effect::Read => Operation::Read(path),
        Effect::Run => return None,
    })
}

fn destination<'a>(cx: Context<'a>, view: ActionView<'a>) -> Option<PathRef<'a>> {
    let (value, line) = view.value(Role::Destination)?;
    path_ref(cx, (value.as_str()?, line), true)
}

/// `None` for a URL. The parser has reported any other value that is not a safe path.
fn path_ref<'a>(cx: Context<'a>, (text, line): (&'a str, Line), is_written: bool) -> Option<PathRef<'a>> {
    let path = SafePath::new(text, is_written).ok().filter(|_| !is_url(text))?;
    Some(PathRef { path, line, had_leading_slash: is_shown_absolute(written_value(cx, line), text) })
}

/// The commands in the action's fields and blocks.
fn scripts(view: ActionView<'_>) -> impl Iterator<Item = Script<'_>> {
    let is_command = |field: &FieldDef| field.role == Some(Role::Command);
    let is_folder = |field: &FieldDef| {
        field.role == Some(Role::Folder) || (&*field.key == "cwd" && field.kind == FieldType::Path)
    };
    let in_fields = view.fields().filter(move |(field, ..)| is_command(field));
    let in_fields = in_fields.filter_map(|(_, value, line)| Some((value.as_str()?, line)));
    let blocks = if view.def.effect == Some(Effect::Run) { &view.action.blocks[..] } else { &[] };
    let in_blocks = blocks.iter().map(|block| (block.text.as_str(), block.span.first_line() + 1));
    in_fields.chain(in_blocks).map(move |(text, first_line)| {
        let cwd = view.fields().find(|(field, ..)| is_folder(field)).and_then(|(_, value, _)| value.as_str());
        let others = view.fields().filter(|(field, ..)| !is_command(field) && !is_folder(field));
        Script {
            text,
            first_line,
            cwd,
            fields: others.map(|(field, value, _)| (&*field.key, value)).collect(),
        }
    })
}
