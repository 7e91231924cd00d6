//! Decides whether a fault is an error. The configuration overrides the defaults, and the caller overrides both.

use std::fmt;
use std::str::FromStr;

use super::Config;
use crate::diagnostic::{Diagnostic, Kind, Level, Rule, Severity, UnknownRule};
use crate::paths;

/// The caller's permission for one hazard, everywhere or on one path. It parses from `CODE` or `CODE:PATH`.
///
/// ```
/// let allowed: plangate::Allow = "shrinking-overwrite:src/steps.py".parse()?;
/// assert!("unsafe-path".parse::<plangate::Allow>().is_err());
/// # Ok::<(), plangate::AllowError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Allow {
    hazard: Rule,
    /// A file, or a folder and everything in it.
    path: Option<String>,
}

/// The text is not a hazard's code with an optional path.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AllowError {
    /// No rule has this code.
    #[error(transparent)]
    Unknown(#[from] UnknownRule),
    /// The rule is not a hazard.
    #[error("`{0}` is not a hazard, and only a hazard can be allowed")]
    NotAHazard(Rule),
    /// The path is empty, is a pattern, or is not a relative path inside the workspace.
    #[error(
        "write one file or folder after the colon, relative to the root and without *, as in shrinking-overwrite:src/main.py"
    )]
    Path,
}

impl FromStr for Allow {
    type Err = AllowError;

    fn from_str(text: &str) -> Result<Self, AllowError> {
        let (code, path) = text.split_once(':').map_or((text, None), |(code, path)| (code, Some(path)));
        let hazard: Rule = code.parse()?;
        if !hazard.is_hazard() {
            return Err(AllowError::NotAHazard(hazard));
        }
        let is_absolute_or_glob =
            path.is_some_and(|path| path.starts_with(['/', '\\']) || path.contains('*'));
        match path.map(paths::clean) {
            Some(path)
                if is_absolute_or_glob || path.is_empty() || path.split('/').any(|part| part == "..") =>
            {
                Err(AllowError::Path)
            }
            path => Ok(Self { hazard, path }),
        }
    }
}

impl fmt::Display for Allow {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.path {
            Some(path) => write!(f, "{}:{path}", self.hazard),
            None => self.hazard.fmt(f),
        }
    }
}

impl Allow {
    /// The narrowest permission that covers a hazard.
    pub(crate) fn of(hazard: &Diagnostic) -> Self {
        Self { hazard: hazard.code, path: hazard.path.clone() }
    }

    fn covers(&self, found: &Diagnostic) -> bool {
        let is_on_path = |allowed: &String| {
            found.path.as_ref().is_some_and(|path| path == allowed || paths::below(path, allowed).is_some())
        };
        found.code == self.hazard && self.path.as_ref().is_none_or(is_on_path)
    }
}

/// Every setting that affects the level of a fault.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Levels<'a> {
    pub(crate) config: &'a Config,
    pub(crate) denies_hazards: bool,
    pub(crate) allows_hazards: bool,
    pub(crate) allowed: &'a [Allow],
    pub(crate) denies_warnings: bool,
}

impl Levels<'_> {
    /// Gives each diagnostic of an action plan its severity, and drops those that are off.
    pub(crate) fn grade_plan(self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.retain_mut(|found| self.grade(found, found.code.is_hazard()));
    }

    /// A document has no hazards, so `hidden-content` is an ordinary rule there.
    pub(crate) fn grade_document(self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.retain_mut(|found| self.grade(found, false));
    }

    /// Sets the severity of one diagnostic, and returns whether to keep it. Each step overrides the steps before it.
    fn grade(self, found: &mut Diagnostic, is_hazard: bool) -> bool {
        let mut level = if found.is_error() { Level::Error } else { Level::Warning };
        if is_hazard {
            level = self.config.hazards.unwrap_or(level);
        }
        // A rule that cannot be lowered may also give warnings. The configuration applies only to those warnings.
        if !(found.is_error() && found.code.info().kind == Kind::NotConfigurable) {
            level = self.config.levels.get(&found.code).copied().unwrap_or(level);
        }
        if is_hazard && self.allows_hazards {
            level = level.min(Level::Warning);
        }
        if is_hazard && self.denies_hazards {
            level = Level::Error;
        }
        if self.allowed.iter().any(|allowed| allowed.covers(found)) {
            level = level.min(Level::Warning);
        }
        let is_error = level == Level::Error || self.denies_warnings;
        found.severity = if is_error { Severity::Error } else { Severity::Warning };
        level != Level::Off
    }
}
