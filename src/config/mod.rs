//! A project's settings: how strict each rule is, and what plans may do.

pub(crate) mod file;
mod levels;
mod patterns;
mod policy;
pub(crate) mod search;

use std::collections::HashMap;
use std::path::PathBuf;

use globset::GlobMatcher;
use toml::Spanned;

use self::file::{ConfigFile, Level};
pub(crate) use self::levels::Levels;
pub use self::levels::{Allow, AllowError};
pub(crate) use self::patterns::Patterns;
pub(crate) use self::policy::Policy;
pub use self::search::LoadError;
use crate::diagnostic::{Kind, Rule};
use crate::paths;
use crate::schema::documents::glob;
use crate::schema::{AUTO, Format, Schema, same_key};
use crate::source::text::suggestion;
use crate::source::toml_file::{self, Fault, SettingsError};

/// The key under `[rules]` that stands for every hazard.
const HAZARDS: &str = "hazards";

/// The content of a `plangate.toml`. The default changes nothing.
///
/// ```
/// let config = plangate::Config::from_toml("[policy]\nmax-actions = 50")?;
/// let validator = plangate::Validator::new().with_config(config)?;
/// # Ok::<(), plangate::SettingsError>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Config {
    /// The file that it was read from. Empty if it was given as text.
    pub(crate) path: PathBuf,
    schema: Option<String>,
    /// The name of a shipped format, or `auto`.
    pub(crate) format: Option<String>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command searches folders"))]
    pub(crate) include: Vec<GlobMatcher>,
    levels: HashMap<Rule, Level>,
    /// For the hazards that `levels` does not name.
    hazards: Option<Level>,
    /// Its own policy, and then those of the files above it. A plan must pass them all.
    pub(crate) policies: Vec<Policy>,
    pub(crate) require_end: bool,
    /// For the errors that only show against a schema or a folder.
    text: String,
}

impl Config {
    /// Reads a configuration file.
    ///
    /// # Errors
    /// If the text is not TOML, has an unknown key or rule, a bad pattern, or lowers a rule that cannot be lowered.
    pub fn from_toml(text: &str) -> Result<Self, SettingsError> {
        toml_file::read(text, |file: ConfigFile| {
            let by_name = file.rules.iter().filter(|(code, _)| code.get_ref() != HAZARDS);
            Ok(Self {
                path: PathBuf::new(),
                format: file.format.map(|name| format(name, file.schema.is_some())).transpose()?,
                schema: file.schema,
                hazards: file.rules.get(HAZARDS).copied(),
                require_end: file.require_end,
                include: file.include.iter().map(included).collect::<Result<_, _>>()?,
                levels: by_name.map(|(code, level)| rule_level(code, *level)).collect::<Result<_, _>>()?,
                policies: vec![Policy::new(file.policy)?],
                text: text.to_owned(),
            })
        })
    }

    /// The schema file that the configuration names.
    pub(crate) fn schema_file(&self) -> Option<PathBuf> {
        self.schema.as_ref().map(|name| self.path.with_file_name("").join(name))
    }

    /// The folder on disk that its file lies in.
    #[cfg(feature = "cli")]
    pub(crate) fn folder(&self) -> Option<&std::path::Path> {
        self.policies.first()?.folder.as_deref()
    }

    /// Whether it makes a rule an error by name, or as one of the hazards.
    #[cfg(feature = "cli")]
    pub(crate) fn raises(&self, rule: Rule) -> bool {
        self.levels.get(&rule).copied().or(self.hazards.filter(|_| rule.is_hazard())) == Some(Level::Error)
    }

    /// Makes its patterns count from `folder`, which is absolute.
    fn place_in(&mut self, folder: PathBuf) -> Result<(), SettingsError> {
        let spelled_out = format!("{}/", paths::with_slashes(&folder));
        for policy in &mut self.policies {
            let mut patterns = policy.protected.0.iter().chain(&policy.unreadable.0).map(|it| &it.written);
            // In a project at `/app`, the pattern `/app/x` may well mean a folder of the same name.
            if folder.components().count() > 2
                && let Some(pattern) = patterns.find(|pattern| pattern.get_ref().starts_with(&spelled_out))
            {
                let meant = &pattern.get_ref()[spelled_out.len() - 1..];
                let message = format!(
                    "this pattern can match nothing, as it counts from this file's folder; write \"{meant}\""
                );
                return Err(Fault::at(pattern, message).locate(&self.text));
            }
            policy.folder = Some(folder.clone());
        }
        Ok(())
    }

    /// Takes over what makes the configuration of a folder further up strict, so that none can be hidden.
    fn inherit(&mut self, outer: Self) {
        self.policies.extend(outer.policies);
        self.require_end |= outer.require_end;
        for (rule, _) in outer.levels.into_iter().filter(|&(_, level)| level == Level::Error) {
            self.levels.entry(rule).or_insert(Level::Error);
        }
    }

    /// A misspelt name in `deny-actions` would deny nothing, in silence. `actions` lists the known names.
    pub(crate) fn check_against<'a>(&self, actions: impl Fn() -> Vec<&'a str>) -> Result<(), SettingsError> {
        for name in self.policies.iter().take(1).flat_map(|own| &own.denied_actions) {
            let known = actions();
            if !known.iter().any(|known| same_key(known, name.get_ref())) {
                let near = suggestion(name.get_ref(), known);
                return Err(
                    Fault::at(name, format!("the schema has no action `{name}`{near}")).locate(&self.text)
                );
            }
        }
        Ok(())
    }
}

fn format(name: Spanned<String>, has_schema: bool) -> Result<String, Fault> {
    match name.get_ref().as_str() {
        AUTO => Ok(name.into_inner()),
        _ if has_schema => {
            Err(Fault::at(&name, "`schema` already gives the format; only `auto` can go with it"))
        }
        known if Format::names().any(|shipped| shipped == known) => Ok(name.into_inner()),
        unknown => Err(Fault::at(
            &name,
            Schema::named(unknown).err().map(|error| error.to_string()).unwrap_or_default(),
        )),
    }
}

fn rule_level(code: &Spanned<String>, level: Level) -> Result<(Rule, Level), Fault> {
    let near = || suggestion(code.get_ref(), Rule::codes().chain([HAZARDS]));
    let rule = Rule::from_code(code.get_ref())
        .ok_or_else(|| Fault::at(code, format!("unknown rule `{code}`{}", near())))?;
    if level != Level::Error && rule.info().kind == Kind::Fixed {
        return Err(Fault::at(
            code,
            format!("`{rule}` cannot be lowered, as a plan that breaks it cannot be trusted"),
        ));
    }
    Ok((rule, level))
}

fn included(pattern: &Spanned<String>) -> Result<GlobMatcher, Fault> {
    glob(pattern.get_ref().trim_start_matches("./").trim_start_matches('/'), false)
        .map_err(|error| Fault::at(pattern, error))
}
