//! The grammar as data: which sections, actions and fields a plan may have.

mod build;
pub(crate) mod file;
mod sample;

use std::sync::{Arc, LazyLock};

use regex::Regex;

pub(crate) use file::{Body, Effect, FieldType, Role, SectionBody};

use crate::settings::{self, SettingsError};
use crate::source::text::words;

/// A plan format. The default is the built-in one.
///
/// ```
/// let schema = plangate::Schema::from_toml(r#"
///     extends = "builtin"
///
///     [[action]]
///     name = "DELETE"
///     body = "none"
///     effect = "delete"
///     fields = [{ name = "File Path", type = "path", required = true }]
/// "#)?;
/// assert!(plangate::Validator::new().with_schema(schema).prompt().contains("DELETE"));
/// # Ok::<(), plangate::SettingsError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Schema(pub(crate) Arc<Grammar>);

impl Schema {
    /// Reads a schema file.
    ///
    /// # Errors
    /// If the text is not TOML, has an unknown key, or declares a format that contradicts itself.
    pub fn from_toml(text: &str) -> Result<Self, SettingsError> {
        settings::read(text, build::grammar).map(|grammar| Self(Arc::new(grammar)))
    }
}

impl Default for Schema {
    fn default() -> Self {
        static BUILTIN: LazyLock<Schema> = LazyLock::new(|| {
            Schema::from_toml(include_str!("builtin.toml")).expect("the built-in schema is valid")
        });
        BUILTIN.clone()
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Grammar {
    pub(crate) metadata: Vec<FieldDef>,
    /// In order. The sections that end a plan, actions and message, come last.
    pub(crate) sections: Vec<SectionDef>,
    pub(crate) actions: Vec<ActionDef>,
}

#[derive(Debug, Clone)]
pub(crate) struct SectionDef {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) body: SectionBody,
    pub(crate) required: bool,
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
    /// The field whose presence makes the body optional.
    pub(crate) body_optional_with: Option<usize>,
    /// The field that names what the action acts on.
    pub(crate) target: Option<usize>,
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

impl Grammar {
    pub(crate) fn section(&self, body: SectionBody) -> Option<&SectionDef> {
        self.sections.iter().find(|section| section.body == body)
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
        matches!(self.effect, Some(Effect::Create | Effect::Edit | Effect::Delete))
    }

    /// A half's label as a word: `FIND` for `FIND:`.
    pub(crate) fn half_name(&self, half: usize) -> &str {
        self.labels[half].trim_end_matches(':')
    }
}

impl FieldDef {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).chain(&self.path_aliases).map(String::as_str)
    }

    /// Whether a value meets the field's `values` and `pattern`.
    pub(crate) fn allows(&self, value: &str) -> bool {
        (self.values.is_empty() || self.values.iter().any(|allowed| allowed == value))
            && self.pattern.as_ref().is_none_or(|pattern| pattern.whole.is_match(value))
    }
}

pub(crate) fn find_field(fields: &[FieldDef], key: &str) -> Option<usize> {
    fields.iter().position(|field| field.names().any(|name| same_key(name, key)))
}

/// Keys match whole, in any letter case.
pub(crate) fn same_key(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || (!a.is_ascii() && a.to_lowercase() == b.to_lowercase())
}

pub(crate) fn snake_case(name: &str) -> String {
    words(name).collect::<Vec<_>>().join("_").to_lowercase()
}
