//! Plan formats as data: which sections, actions and fields a plan may have, and in what order.

mod build;
mod definition;
pub(crate) mod file;
mod format;
mod heading;
mod sample;
mod transitions;

use std::sync::{Arc, LazyLock};

pub(crate) use definition::{
    ActionDef, ActionId, Definitions, FieldDef, FieldId, Half, SectionDef, SectionId, find_field, same_key,
    snake_case,
};
pub(crate) use file::{Body, Effect, FieldType, Role, SectionBody};
pub(crate) use format::PlanFormat;
pub(crate) use heading::{Heading, Target, is_crossed_out};
pub(crate) use transitions::{Position, Stage, State, Step, Token, Transitions};

use crate::settings::{self, SettingsError};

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
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Schema(pub(crate) Arc<PlanFormat>);

impl Schema {
    /// Reads a schema file.
    ///
    /// # Errors
    /// If the text is not TOML, has an unknown key, or declares a format that contradicts itself.
    pub fn from_toml(text: &str) -> Result<Self, SettingsError> {
        let builtin = || Self::default().0.definitions.clone();
        let definitions = settings::read(text, |file| build::definitions(file, builtin))?;
        Ok(Self(Arc::new(PlanFormat::new(text, definitions))))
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
