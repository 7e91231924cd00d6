//! Turns a schema file into definitions, refusing one that contradicts itself.

use std::collections::HashSet;

use regex::RegexBuilder;
use toml::Spanned;

use super::definition::{
    ActionDef, Definitions, FieldDef, FieldId, Pattern, SectionDef, find_field, same_key, snake_case,
};
use super::file::{self, Body, FieldType, Role, SchemaFile, SectionBody};
use crate::plan::Effect;
use crate::source::text::{is_invisible, suggestion, words};
use crate::source::toml_file::Fault;

/// The field that every action has.
const DESCRIPTION: &str = "Description";
/// Lookups by name are linear, and this limit keeps them cheap.
const MAX_ENTRIES: usize = 256;

/// Adds what `file` declares to the definitions that it inherits.
pub(super) fn definitions(file: SchemaFile, mut format: Definitions) -> Result<Definitions, Fault> {
    if file.action.len().max(file.section.len()) > MAX_ENTRIES {
        return Err(Fault::for_whole_file(format!(
            "a schema may have at most {MAX_ENTRIES} actions and {MAX_ENTRIES} sections"
        )));
    }

    if let Some(field) =
        file.metadata.iter().find(|field| field.kind.is_some_and(|kind| kind != FieldType::Text))
    {
        return Err(Fault::at(&field.name, "metadata is always text; limit it with `values` or `pattern`"));
    }
    for field in fields(&file.metadata)? {
        format.metadata.retain(|old| old.key != field.key);
        format.metadata.push(field);
    }
    add_sections(&mut format, &file.section)?;

    format.actions.retain(|old| file.action.iter().all(|new| *new.name.get_ref() != old.name));
    let mut headings = Names::default();
    headings.0.extend(format.action_names().map(snake_case));
    for declared in &file.action {
        let action = action(declared)?;
        action.names().try_for_each(|name| headings.claim(name, &declared.name))?;
        format.actions.push(action);
    }
    if format.actions.is_empty() {
        return Err(Fault::for_whole_file(
            "the schema has no actions; add an [[action]] or `extends = \"builtin\"`",
        ));
    }
    Ok(format)
}

fn add_sections(format: &mut Definitions, declared: &[file::Section]) -> Result<(), Fault> {
    let mut names = Names::default();
    for (at, section) in declared.iter().enumerate() {
        let name = section.name.get_ref();
        names.claim(name, &section.name)?;
        let unique = section.body != SectionBody::Text;
        if unique && declared[..at].iter().any(|earlier| earlier.body == section.body) {
            return Err(Fault::at(
                &section.name,
                "only sections with the body `text` may come more than once",
            ));
        }
        if section.allow_prose && section.body != SectionBody::Text {
            return Err(Fault::at(&section.name, "`allow-prose` needs `body = \"text\"`"));
        }
        let new = SectionDef {
            name: name.clone(),
            key: snake_case(name).into(),
            description: section.description.clone(),
            body: section.body,
            required: section.required.unwrap_or(true),
            allow_prose: section.allow_prose,
        };
        if !new.ends_plan() && declared[..at].iter().any(|earlier| earlier.body == SectionBody::Actions) {
            return Err(Fault::at(
                &section.name,
                "the actions end a plan, so declare this section before them",
            ));
        }
        let replaced = |old: &SectionDef| same_key(&old.name, name) || (unique && old.body == new.body);
        let place = format.sections.iter().position(replaced).unwrap_or(format.sections.len());
        format.sections.retain(|old| !replaced(old));
        format.sections.insert(place, new);
    }
    format.sections.sort_by_key(|section| (section.ends_plan(), section.body == SectionBody::Message));
    match format.section(SectionBody::Actions) {
        Some(_) => Ok(()),
        None => Err(Fault::for_whole_file(
            "the schema has no heading for its actions; add a [[section]] with `body = \"actions\"`, \
             or `extends = \"builtin\"`",
        )),
    }
}

fn action(declared: &file::Action) -> Result<ActionDef, Fault> {
    let fault = |message: &str| Fault::at(&declared.name, format!("action `{}`: {message}", declared.name));
    let (body, effect) = (declared.body.unwrap_or(Body::None), declared.effect);
    let mut fields = fields(&declared.fields)?;
    if !fields.iter().any(|field| field.names().any(|name| snake_case(name) == snake_case(DESCRIPTION))) {
        fields.push(text_field(DESCRIPTION));
    }
    if effect == Some(Effect::Run) {
        find_commands(&mut fields, body);
    }
    let is_path = |field: &FieldDef| matches!(field.kind, FieldType::Path | FieldType::Resource);
    let target = (fields.iter().position(|field| field.role == Some(Role::Target)))
        .or_else(|| fields.iter().position(|field| is_path(field) && field.required))
        .map(FieldId::new);
    let has_required_path =
        target.is_some_and(|at| fields[at].kind == FieldType::Path && fields[at].required);
    let has_destination = effect == Some(Effect::Move) && find_destination(&mut fields, target);
    match (effect, body) {
        (Some(effect), _) if effect.writes() && !has_required_path => {
            return Err(fault("an effect that writes needs a required field of the type `path`"));
        }
        (Some(Effect::Move), _) if !has_destination => {
            return Err(fault("the effect `move` needs a second required field of the type `path`"));
        }
        (Some(Effect::Create | Effect::Append), Body::Block) | (Some(Effect::Edit), Body::Edits) => {}
        (Some(Effect::Create), _) => return Err(fault("the effect `create` needs `body = \"block\"`")),
        (Some(Effect::Append), _) => return Err(fault("the effect `append` needs `body = \"block\"`")),
        (Some(Effect::Edit), _) => return Err(fault("the effect `edit` needs `body = \"edits\"`")),
        (Some(Effect::SetMode), _)
            if !fields.iter().any(|it| it.role == Some(Role::Executable) && it.required) =>
        {
            return Err(fault("the effect `set-mode` needs a required field with the role `executable`"));
        }
        (Some(Effect::Read), _) if target.is_none() => {
            return Err(fault("the effect `read` needs a required field of the type `path` or `resource`"));
        }
        _ => {}
    }
    if declared.allow_folders && !matches!(effect, Some(Effect::Delete | Effect::Move)) {
        return Err(fault("`allow-folders` needs the effect `delete` or `move`"));
    }
    if declared.prefer_whole_lines && effect != Some(Effect::Edit) {
        return Err(fault("`prefer-whole-lines` needs the effect `edit`"));
    }
    if declared.labels.is_some() && body != Body::Edits {
        return Err(fault("`labels` needs `body = \"edits\"`"));
    }
    let labels = declared.labels.clone().unwrap_or_else(|| ["FIND:".into(), "REPLACE:".into()]);
    let mut names = Names::default();
    labels.iter().try_for_each(|label| names.claim(label, &declared.name))?;
    let body_optional_with = declared.body_optional_with.as_ref().map(|name| {
        find_field(&fields, name.get_ref()).ok_or_else(|| {
            let near = suggestion(name.get_ref(), fields.iter().flat_map(FieldDef::names));
            Fault::at(name, format!("the action has no field `{name}`{near}"))
        })
    });
    Ok(ActionDef {
        name: declared.name.get_ref().clone(),
        aliases: declared.aliases.clone(),
        description: declared.description.clone(),
        allow_empty: declared.allow_empty.unwrap_or(effect == Some(Effect::Create)),
        takes_folders: declared.allow_folders,
        prefers_whole_lines: declared.prefer_whole_lines,
        body_optional_with: body_optional_with.transpose()?,
        body,
        effect,
        fields,
        labels,
        target,
    })
}

/// Marks the field that says where a file is moved to, and returns whether there is one.
fn find_destination(fields: &mut [FieldDef], target: Option<FieldId>) -> bool {
    let is_declared = fields.iter().any(|field| field.role == Some(Role::Destination));
    let role = is_declared.then_some(Role::Destination);
    let mut others = fields.iter_mut().enumerate().filter(|&(at, _)| Some(FieldId::new(at)) != target);
    let found =
        others.find(|(_, field)| field.kind == FieldType::Path && field.required && field.role == role);
    let Some((_, field)) = found else { return false };
    field.role = Some(Role::Destination);
    true
}

/// If no field has the role `command`, gives it to the likely fields, so that the policy checks every command.
fn find_commands(fields: &mut [FieldDef], body: Body) {
    let is_free_text = |field: &FieldDef| field.kind == FieldType::Text && !field.is_description();
    let is_named =
        |field: &FieldDef| is_free_text(field) && ["command", "cmd", "script", "run"].contains(&&*field.key);
    if fields.iter().any(|field| field.role == Some(Role::Command)) {
        return;
    }
    let has_command = fields.iter().any(is_named) || matches!(body, Body::Block | Body::Blocks);
    for field in fields.iter_mut().filter(|field| is_named(field) || (!has_command && is_free_text(field))) {
        field.role = Some(Role::Command);
    }
}

fn fields(declared: &[file::Field]) -> Result<Vec<FieldDef>, Fault> {
    if let Some(extra) = declared.get(MAX_ENTRIES) {
        return Err(Fault::at(&extra.name, format!("a list may have at most {MAX_ENTRIES} fields")));
    }
    let mut names = Names::default();
    let checked = |declared: &file::Field| {
        let field = field(declared)?;
        field.names().try_for_each(|name| names.claim(name, &declared.name))?;
        Ok(field)
    };
    declared.iter().map(checked).collect()
}

fn field(declared: &file::Field) -> Result<FieldDef, Fault> {
    use FieldType::{Bool, Map, Path, Paths, Resource};
    let fault = |message: &str| Fault::at(&declared.name, format!("field `{}`: {message}", declared.name));
    let mut field = FieldDef {
        kind: declared.kind.unwrap_or(FieldType::Text),
        aliases: declared.aliases.clone(),
        path_aliases: declared.path_aliases.clone(),
        required: declared.required,
        recommended: declared.recommended,
        values: declared.values.clone(),
        pattern: declared.pattern.as_ref().map(pattern).transpose()?,
        example: declared.example.as_ref().map(|example| example.get_ref().clone()),
        ..text_field(declared.name.get_ref())
    };
    field.role = declared.role.or(match (field.kind, &*field.key) {
        (Bool, "overwrite") => Some(Role::Overwrite),
        (Bool, "match_all") => Some(Role::MatchAll),
        _ => None,
    });
    let role_fits = match field.role {
        Some(Role::Overwrite | Role::MatchAll | Role::WholeWords | Role::Executable) => field.kind == Bool,
        Some(Role::Destination) => field.kind == Path,
        Some(Role::Target | Role::Folder) => matches!(field.kind, Path | Resource),
        Some(Role::Existing) => matches!(field.kind, Path | Resource | Paths),
        Some(Role::Command) => field.kind == FieldType::Text,
        None => true,
    };
    if !role_fits {
        Err(fault("its `role` does not fit its `type`"))
    } else if field.names().any(|name| name.contains(':') || name.trim_matches(['*', '_']) != name) {
        Err(fault("a key cannot hold `:`, or start or end with `*` or `_`"))
    } else if !field.path_aliases.is_empty() && field.kind != Resource {
        Err(fault("`path-aliases` needs `type = \"resource\"`"))
    } else if matches!(field.kind, Bool | Map) && (field.pattern.is_some() || !field.values.is_empty()) {
        Err(fault("`values` and `pattern` do not apply to a bool or a map"))
    } else if let Some(example) = declared.example.as_ref().filter(|example| !field.allows(example.get_ref()))
    {
        Err(Fault::at(example, "the example breaks the field's own `values` or `pattern`"))
    } else {
        Ok(field)
    }
}

fn text_field(name: &str) -> FieldDef {
    FieldDef {
        name: name.to_owned(),
        key: snake_case(name).into(),
        aliases: Vec::new(),
        path_aliases: Vec::new(),
        kind: FieldType::Text,
        required: false,
        recommended: false,
        role: None,
        values: Vec::new(),
        pattern: None,
        example: None,
    }
}

fn pattern(written: &Spanned<String>) -> Result<Pattern, Fault> {
    let compile = |pattern: &str| RegexBuilder::new(pattern).size_limit(4 << 20).build();
    // Compile the pattern alone first. Otherwise `a)(b` would be accepted, by pairing with the group around it.
    let whole = compile(written.get_ref()).and_then(|_| compile(&format!("^(?:{written})$")));
    let whole = whole.map_err(|error| Fault::regex(written, &error))?;
    Ok(Pattern { written: written.get_ref().clone(), whole })
}

/// A set of names that must differ by more than letter case and punctuation.
#[derive(Default)]
struct Names(HashSet<String>);

impl Names {
    fn claim(&mut self, name: &str, place: &Spanned<String>) -> Result<(), Fault> {
        let is_invalid =
            name.trim() != name || name.len() > 60 || name.contains(|c| "`#".contains(c) || is_invisible(c));
        if is_invalid || words(name).next().is_none() {
            let rule =
                "a name needs a letter or digit, at most 60 bytes, and no backtick, `#` or outer space";
            Err(Fault::at(place, format!("`{name}`: {rule}")))
        } else if self.0.len() >= 4 * MAX_ENTRIES {
            Err(Fault::at(place, "too many aliases"))
        } else if self.0.insert(snake_case(name)) {
            Ok(())
        } else {
            Err(Fault::at(
                place,
                format!("the name `{name}` is taken; names must differ by more than letter case"),
            ))
        }
    }
}
