//! Formats as data: what an action plan or a plan document may hold, and in what order.

mod build;
mod chat;
mod definition;
pub(crate) mod documents;
pub(crate) mod file;
mod format;
mod heading;
mod sample;
mod shipped;
mod transitions;

pub(crate) use chat::ChatFormat;
pub(crate) use definition::{
    ActionDef, ActionId, Definitions, FieldDef, FieldId, Half, SectionDef, SectionId, find_field, same_key,
};

pub(crate) use file::{Body, FieldType, Role, SectionBody};
pub(crate) use format::PlanFormat;
pub(crate) use heading::{Heading, Target, is_crossed_out};
pub(crate) use shipped::{AUTO, BUILTIN, Format, MARKDOWN};
pub(crate) use transitions::{Location, Stage, State, Token, Transition, Transitions};

use self::shipped::Trust;
use crate::source::text::{list, quote, suggestion};
use crate::source::toml_file::SettingsError;

/// A format of answers, or of plan documents. The default is the built-in one.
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
pub struct Schema(pub(crate) Format);

/// A name that no shipped format has.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no format {} among {}{}", quote(.0), list(Format::names(), "and"), suggestion(.0, Format::names()))]
pub struct UnknownFormat(String);

impl Schema {
    /// Reads a schema file.
    ///
    /// # Errors
    /// If the text is not TOML, has an unknown key, or declares a format that contradicts itself.
    pub fn from_toml(text: &str) -> Result<Self, SettingsError> {
        Format::read(text, Trust::None).map(Self)
    }

    /// A format that comes with plangate, such as `coding`, `search-replace` or `openspec`.
    ///
    /// # Errors
    /// If no shipped format has this name.
    pub fn named(name: &str) -> Result<Self, UnknownFormat> {
        Format::shipped(name).cloned().map(Self).ok_or_else(|| UnknownFormat(name.to_owned()))
    }

    /// The names that [`named`](Self::named) takes.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Format::names()
    }

    /// This format if it is one for action plans, or else the built-in format.
    pub(crate) fn of_plans(&self) -> &PlanFormat {
        if let Format::Plans(format) = &self.0 { format } else { Format::builtin() }
    }
}

impl Default for Schema {
    fn default() -> Self {
        Self::named(BUILTIN).expect("the built-in format is shipped")
    }
}

/// Two schemas are equal if they were read from the same text.
impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.0.about() == other.0.about()
    }
}

impl Eq for Schema {}
