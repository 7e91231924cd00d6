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

use self::file::{ConfigFile, SchemaFiles};
pub(crate) use self::levels::Levels;
pub use self::levels::{Allow, AllowError};
pub(crate) use self::patterns::Patterns;
pub(crate) use self::policy::Policy;
pub use self::search::LoadError;
use crate::diagnostic::{Kind, Level, Rule};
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
    schemas: Vec<String>,
    /// The name of a shipped format, or `auto`.
    pub(crate) format: Option<String>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command searches folders"))]
    pub(crate) include: Vec<GlobMatcher>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command searches folders"))]
    exclude: Patterns,
    baseline: Option<String>,
    levels: HashMap<Rule, Level>,
    /// The codes under `[rules]` that are not built in. A schema must declare each of them.
    own_codes: Vec<Spanned<String>>,
    /// The level of the hazards that `levels` does not name.
    hazards: Option<Level>,
    /// This file's policy, followed by the policies of the configuration files above it. A plan must pass them all.
    pub(crate) policies: Vec<Policy>,
    pub(crate) require_end: bool,
    /// The file's text, kept to locate errors that are found later, once the schema or the folder is known.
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
            let schemas = match file.schema.map(Spanned::into_inner) {
                Some(SchemaFiles::One(name)) => vec![name],
                Some(SchemaFiles::Several(names)) => names,
                None => Vec::new(),
            };
            let has_schema = !schemas.is_empty();
            let (left_out, include): (Vec<_>, Vec<_>) =
                file.include.iter().partition(|it| it.get_ref().starts_with('!'));
            let from_top = |it: &Spanned<String>| {
                Spanned::new(it.span(), format!("/{}", strip_root(&it.get_ref()[1..])))
            };
            let exclude: Vec<_> = left_out.into_iter().map(from_top).chain(file.exclude).collect();
            let is_own = |code: &&Spanned<String>| Rule::from_code(code.get_ref()).is_none();
            Ok(Self {
                path: PathBuf::new(),
                format: file.format.map(|name| format(name, has_schema)).transpose()?,
                schemas,
                exclude: Patterns::new(&exclude)?,
                baseline: file.baseline,
                own_codes: by_name.clone().map(|(code, _)| code).filter(is_own).cloned().collect(),
                hazards: file.rules.get(HAZARDS).copied(),
                require_end: file.require_end,
                include: include.into_iter().map(include_glob).collect::<Result<_, _>>()?,
                levels: by_name
                    .map(|(code, level)| rule_level(code, *level, has_schema))
                    .collect::<Result<_, _>>()?,
                policies: vec![Policy::new(file.policy)?],
                text: text.to_owned(),
            })
        })
    }

    /// The schema files that the configuration names.
    pub(crate) fn schema_files(&self) -> impl ExactSizeIterator<Item = PathBuf> {
        self.schemas.iter().map(|name| self.path.with_file_name("").join(name))
    }

    pub(crate) fn baseline_file(&self) -> Option<PathBuf> {
        self.baseline.as_ref().map(|name| self.path.with_file_name("").join(name))
    }

    /// Whether a folder search skips the file. `locate` returns the file's absolute path.
    #[cfg(feature = "cli")]
    pub(crate) fn excludes(&self, locate: impl FnOnce() -> Option<PathBuf>) -> bool {
        let relative = || Some(paths::with_slashes(locate()?.strip_prefix(self.folder()?).ok()?));
        let is_covered = |path: String| matches!(self.exclude.verdict(&path), patterns::Verdict::Covered(_));
        !self.exclude.0.is_empty() && relative().is_some_and(is_covered)
    }

    /// The folder on disk that contains the configuration file.
    #[cfg(feature = "cli")]
    pub(crate) fn folder(&self) -> Option<&std::path::Path> {
        self.policies.first()?.folder.as_deref()
    }

    /// Whether the configuration sets a rule to `error`, by its code or through `hazards`.
    #[cfg(feature = "cli")]
    pub(crate) fn sets_to_error(&self, rule: Rule) -> bool {
        self.levels.get(&rule).copied().or(self.hazards.filter(|_| rule.is_hazard())) == Some(Level::Error)
    }

    /// Makes the policy's patterns relative to `folder`, which is absolute. Rejects a pattern that repeats that
    /// absolute path.
    fn set_folder(&mut self, folder: PathBuf) -> Result<(), SettingsError> {
        let absolute_prefix = format!("{}/", paths::with_slashes(&folder));
        for policy in &mut self.policies {
            let mut patterns = policy.protected.0.iter().chain(&policy.unreadable.0).map(|it| &it.written);
            // A top-level folder is exempt: in a project at `/app`, the pattern `/app/x` may mean a subfolder `app`.
            if folder.components().count() > 2
                && let Some(pattern) =
                    patterns.find(|pattern| pattern.get_ref().starts_with(&absolute_prefix))
            {
                let meant = &pattern.get_ref()[absolute_prefix.len() - 1..];
                let message = format!(
                    "this pattern can match nothing, as patterns are relative to this file's folder; write \"{meant}\""
                );
                return Err(Fault::at(pattern, message).locate(&self.text));
            }
            policy.folder = Some(folder.clone());
        }
        Ok(())
    }

    /// Inherits the policies, `require-end` and error levels of a configuration in a parent folder, so that adding a
    /// nested configuration does not drop them. A level that the nested file sets by name still wins.
    fn inherit(&mut self, outer: Self) {
        self.policies.extend(outer.policies);
        self.require_end |= outer.require_end;
        for (rule, _) in outer.levels.into_iter().filter(|&(_, level)| level == Level::Error) {
            self.levels.entry(rule).or_insert(Level::Error);
        }
    }

    /// Refuses a code under `[rules]` that neither plangate nor one of the schemas has.
    pub(crate) fn check_codes(&self, declared: &[&str]) -> Result<(), SettingsError> {
        let unknown = self.own_codes.iter().find(|code| !declared.contains(&code.get_ref().as_str()));
        unknown.map_or(Ok(()), |code| Err(unknown_rule(code, declared).locate(&self.text)))
    }

    /// A fault in the configuration as a whole.
    pub(crate) fn fault(&self, message: &str) -> LoadError {
        LoadError::Wrong {
            path: self.path.clone(),
            source: Fault::for_whole_file(message).locate(&self.text),
        }
    }

    /// Rejects an unknown name in `deny-actions`, which would silently deny nothing. `actions` lists the known names.
    pub(crate) fn check_denied_actions<'a>(
        &self,
        actions: impl Fn() -> Vec<&'a str>,
    ) -> Result<(), SettingsError> {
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

fn unknown_rule(code: &Spanned<String>, declared: &[&str]) -> Fault {
    let known = Rule::codes().chain([HAZARDS]).map(|code| -> &str { code }).chain(declared.iter().copied());
    Fault::at(code, format!("unknown rule `{code}`{}", suggestion(code.get_ref(), known)))
}

fn rule_level(code: &Spanned<String>, level: Level, has_schema: bool) -> Result<(Rule, Level), Fault> {
    let may_be_own = has_schema && Rule::check_declared(code.get_ref()).is_ok();
    let rule = Rule::from_code(code.get_ref()).or_else(|| may_be_own.then(|| Rule::declared(code.get_ref())));
    let rule = rule.ok_or_else(|| unknown_rule(code, &[]))?;
    let turns_off_warnings = level == Level::Off && rule.has_warnings();
    if level != Level::Error && rule.info().kind == Kind::NotConfigurable && !turns_off_warnings {
        return Err(Fault::at(
            code,
            format!("`{rule}` cannot be lowered, as a plan that breaks it cannot be trusted"),
        ));
    }
    Ok((rule, level))
}

fn include_glob(pattern: &Spanned<String>) -> Result<GlobMatcher, Fault> {
    glob(strip_root(pattern.get_ref()), false).map_err(|error| Fault::at(pattern, error))
}

/// Every glob in `include` is relative to the configuration's folder, so a leading `./` or `/` is removed.
fn strip_root(glob: &str) -> &str {
    glob.trim_start_matches("./").trim_start_matches('/')
}
