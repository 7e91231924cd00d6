//! A project's settings: how strict each rule is, and what plans may do.

pub(crate) mod file;
mod policy;

use std::collections::HashMap;

use globset::GlobMatcher;
use regex::RegexBuilder;
use toml::Spanned;

use self::file::{ConfigFile, Level, PolicyTable};
pub(crate) use self::policy::Policy;
use crate::diagnostic::{Diagnostic, Kind, Rule, Severity};
use crate::schema::documents::glob;
use crate::schema::{AUTO, Definitions, Format, Schema, same_key};
use crate::settings::{self, Fault, SettingsError};
use crate::source::text::suggestion;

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
    schema: Option<String>,
    /// The name of a shipped format, or `auto`.
    pub(crate) format: Option<String>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command searches folders"))]
    pub(crate) include: Vec<GlobMatcher>,
    severities: HashMap<Rule, Level>,
    /// For the hazards that `severities` does not name.
    pub(crate) hazards: Option<Level>,
    pub(crate) policy: Policy,
    pub(crate) require_end: bool,
    /// For errors that only show against a schema.
    text: String,
    denied_names: Vec<Spanned<String>>,
}

impl Config {
    /// Reads a configuration file.
    ///
    /// # Errors
    /// If the text is not TOML, has an unknown key or rule, a bad pattern, or lowers a rule that cannot be lowered.
    pub fn from_toml(text: &str) -> Result<Self, SettingsError> {
        settings::read(text, |file: ConfigFile| {
            let PolicyTable { deny_actions, protect, deny_commands, max_actions } = file.policy;
            let command = |pattern: &Spanned<String>| {
                let regex = RegexBuilder::new(pattern.get_ref()).multi_line(true).build();
                regex.map_err(|error| Fault::regex(pattern, &error))
            };
            Ok(Self {
                format: file.format.map(|name| format(name, file.schema.is_some())).transpose()?,
                schema: file.schema,
                hazards: file.rules.get(HAZARDS).copied(),
                require_end: file.require_end,
                include: file
                    .include
                    .iter()
                    .map(|glob| matcher(glob, glob.get_ref(), false))
                    .collect::<Result<_, _>>()?,
                severities: file
                    .rules
                    .iter()
                    .filter(|(code, _)| code.get_ref() != HAZARDS)
                    .map(|(code, level)| rule_level(code, *level))
                    .collect::<Result<_, _>>()?,
                policy: Policy {
                    denied: deny_actions.iter().map(|name| name.get_ref().clone()).collect(),
                    protected: protect.iter().map(protected).collect::<Result<_, _>>()?,
                    commands: deny_commands.iter().map(command).collect::<Result<_, _>>()?,
                    max_actions,
                },
                text: text.to_owned(),
                denied_names: deny_actions,
            })
        })
    }

    /// The schema file that the configuration names, relative to its own folder. The caller reads it.
    pub fn schema_path(&self) -> Option<&str> {
        self.schema.as_deref()
    }

    /// A misspelt name in `deny-actions` would deny nothing, in silence.
    pub(crate) fn check_against<'a>(
        &self,
        definitions: impl Fn() -> &'a Definitions,
    ) -> Result<(), SettingsError> {
        let is_unknown = |name: &&Spanned<String>| {
            !definitions().action_names().any(|known| same_key(known, name.get_ref()))
        };
        self.denied_names.iter().find(is_unknown).map_or(Ok(()), |name| {
            let near = suggestion(name.get_ref(), definitions().action_names());
            Err(Fault::at(name, format!("the schema has no action `{name}`{near}")).locate(&self.text))
        })
    }

    pub(crate) fn raises_a_hazard(&self) -> bool {
        let by_name = self.severities.iter().filter(|(rule, _)| rule.is_hazard()).map(|(_, level)| level);
        by_name.chain(&self.hazards).any(|&level| level == Level::Error)
    }

    /// Gives each diagnostic its configured severity, and drops those that are off.
    pub(crate) fn grade(&self, diagnostics: &mut Vec<Diagnostic>, denies_hazards: bool) {
        let hazards = if denies_hazards { Some(Level::Error) } else { self.hazards };
        diagnostics.retain_mut(|found| {
            let level = self
                .severities
                .get(&found.code)
                .copied()
                .or(hazards.filter(|_| found.code.is_hazard() && !found.is_error()));
            found.severity = match level {
                Some(Level::Error) => Severity::Error,
                Some(Level::Warning) => Severity::Warning,
                Some(Level::Off) | None => found.severity,
            };
            level != Some(Level::Off)
        });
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
    if level != Level::Error && rule.entry().kind == Kind::Fixed {
        return Err(Fault::at(
            code,
            format!("`{rule}` cannot be lowered, as a plan that breaks it cannot be trusted"),
        ));
    }
    Ok((rule, level))
}

/// As in `.gitignore`, a pattern without an inner slash matches at any depth.
fn protected(glob: &Spanned<String>) -> Result<(String, GlobMatcher), Fault> {
    let written = glob.get_ref();
    let pattern = written.trim_end_matches('/');
    let pattern = if pattern.contains('/') { pattern.to_owned() } else { format!("**/{pattern}") };
    // Many file systems ignore letter case, so a guard must too.
    Ok((written.clone(), matcher(glob, &pattern, true)?))
}

fn matcher(place: &Spanned<String>, pattern: &str, ignore_case: bool) -> Result<GlobMatcher, Fault> {
    glob(pattern.trim_start_matches("./").trim_start_matches('/'), ignore_case)
        .map_err(|error| Fault::at(place, error))
}
