//! The sections, actions and fields that a schema declares.

use std::sync::Arc;

use regex::Regex;

use super::file::{Body, FieldType, Role, SectionBody};
use crate::language::Language;
use crate::plan::Effect;
use crate::source::index::index_type;
use crate::source::text::words;

index_type!(pub(crate) SectionId for [SectionDef]);
index_type!(pub(crate) ActionId for [ActionDef]);
index_type!(pub(crate) FieldId for [FieldDef]);

/// One of the two blocks of an edit: FIND or REPLACE in the built-in format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Half {
    Find,
    Replace,
}

impl Half {
    pub(crate) const BOTH: [Self; 2] = [Self::Find, Self::Replace];
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Definitions {
    pub(crate) metadata: Vec<FieldDef>,
    /// In order. The sections that end a plan, actions and message, come last.
    pub(crate) sections: Vec<SectionDef>,
    pub(crate) actions: Vec<ActionDef>,
}

#[derive(Debug, Clone)]
pub(crate) struct SectionDef {
    pub(crate) name: String,
    /// The name in results.
    pub(crate) key: Arc<str>,
    pub(crate) description: String,
    pub(crate) body: SectionBody,
    pub(crate) required: bool,
    /// Whether paragraphs and lists may stand in place of its block.
    pub(crate) allow_prose: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct ActionDef {
    pub(crate) name: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) description: String,
    pub(crate) body: Body,
    pub(crate) effect: Option<Effect>,
    pub(crate) fields: Vec<FieldDef>,
    /// The headings of a pair's two halves.
    pub(crate) labels: [String; 2],
    pub(crate) allow_empty: bool,
    /// Whether it may delete or move a folder.
    pub(crate) takes_folders: bool,
    pub(crate) prefers_whole_lines: bool,
    /// The field whose presence makes the body optional.
    pub(crate) body_optional_with: Option<FieldId>,
    /// The field that names what the action acts on.
    pub(crate) target: Option<FieldId>,
}

#[derive(Debug, Clone)]
pub(crate) struct FieldDef {
    pub(crate) name: String,
    /// The name in results.
    pub(crate) key: Arc<str>,
    pub(crate) aliases: Vec<String>,
    pub(crate) path_aliases: Vec<String>,
    pub(crate) kind: FieldType,
    pub(crate) required: bool,
    pub(crate) recommended: bool,
    pub(crate) role: Option<Role>,
    pub(crate) values: Vec<String>,
    pub(crate) pattern: Option<Pattern>,
    pub(crate) example: Option<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    pub(crate) written: String,
    /// Anchored at both ends.
    pub(crate) whole: Regex,
}

impl Definitions {
    pub(crate) fn section(&self, body: SectionBody) -> Option<&SectionDef> {
        self.sections.iter().find(|section| section.body == body)
    }

    pub(crate) fn find_section(&self, matches: impl Fn(&SectionDef) -> bool) -> Option<SectionId> {
        self.sections.iter().position(matches).map(SectionId::new)
    }

    /// The action with a name or alias that `matches`.
    pub(crate) fn find_action(&self, matches: impl Fn(&str) -> bool) -> Option<ActionId> {
        self.actions.iter().position(|action| action.names().any(&matches)).map(ActionId::new)
    }

    pub(crate) fn action_names(&self) -> impl Iterator<Item = &str> {
        self.actions.iter().flat_map(ActionDef::names)
    }

    /// Whether any action has a field of this name.
    pub(crate) fn knows_field(&self, key: &str) -> bool {
        self.actions.iter().any(|action| find_field(&action.fields, key).is_some())
    }
}

impl SectionDef {
    pub(crate) fn ends_plan(&self) -> bool {
        matches!(self.body, SectionBody::Actions | SectionBody::Message)
    }
}

impl ActionDef {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    pub(crate) fn writes(&self) -> bool {
        self.effect.is_some_and(Effect::writes)
    }

    /// Whether the action may write to the paths in a field. Paths that only have to exist are not written.
    pub(crate) fn writes_to(&self, field: &FieldDef) -> bool {
        let is_path = matches!(field.kind, FieldType::Path | FieldType::Paths | FieldType::Resource);
        self.writes() && is_path && !matches!(field.role, Some(Role::Existing | Role::Folder))
    }

    /// The language of the action's blocks, if the effect or the target's file name shows it.
    pub(crate) fn language(&self, target: Option<&str>) -> Language {
        match (self.effect, target) {
            (Some(Effect::Run), _) => Language::SHELL,
            (_, Some(path)) => Language::of_path(path),
            (_, None) => Language::Unknown,
        }
    }

    /// A half's label as a word: `FIND` for `FIND:`.
    pub(crate) fn half_name(&self, half: Half) -> &str {
        self.label(half).trim_end_matches(':')
    }

    pub(crate) fn label(&self, half: Half) -> &str {
        &self.labels[half as usize]
    }
}

impl FieldDef {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).chain(&self.path_aliases).map(String::as_str)
    }

    pub(crate) fn is_description(&self) -> bool {
        &*self.key == "description"
    }

    /// Whether a value meets the field's `values` and `pattern`.
    pub(crate) fn allows(&self, value: &str) -> bool {
        (self.values.is_empty() || self.values.iter().any(|allowed| allowed == value))
            && self.pattern.as_ref().is_none_or(|pattern| pattern.whole.is_match(value))
    }
}

pub(crate) fn find_field(fields: &[FieldDef], key: &str) -> Option<FieldId> {
    fields.iter().position(|field| field.names().any(|name| same_key(name, key))).map(FieldId::new)
}

/// Keys match whole, in any letter case.
pub(crate) fn same_key(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || (!a.is_ascii() && a.to_lowercase() == b.to_lowercase())
}

pub(crate) fn snake_case(name: &str) -> String {
    words(name).collect::<Vec<_>>().join("_").to_lowercase()
}
