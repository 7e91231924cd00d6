//! Regular expressions and globs that are compiled on first use, because a run needs few of a format's patterns.

use std::sync::OnceLock;

use globset::{GlobBuilder, GlobMatcher};
use regex::{Captures, Regex, RegexBuilder};
use serde::Deserialize;
use toml::Spanned;

use crate::source::toml_file::Fault;

/// globset panics on a pattern that is too large to compile.
const MAX_GLOB: usize = 500;
const MAX_GLOB_CHOICES: usize = 20;

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(transparent)]
pub(crate) struct Pattern<const MANY_LINES: bool = false> {
    #[cfg_attr(test, schemars(with = "String"))]
    written: Spanned<String>,
    #[serde(skip)]
    compiled: OnceLock<Result<Regex, regex::Error>>,
}

/// A pattern for a whole text, where `^` matches at the start of every line. Patterns for one line avoid this mode,
/// because a `^` that matches only at the start is far cheaper to compile and to run.
pub(crate) type TextPattern = Pattern<true>;

impl<const MANY_LINES: bool> Pattern<MANY_LINES> {
    fn compiled(&self) -> &Result<Regex, regex::Error> {
        self.compiled.get_or_init(|| {
            RegexBuilder::new(self.written.get_ref()).multi_line(MANY_LINES).size_limit(4 << 20).build()
        })
    }

    /// A user's patterns are all checked when their schema is read, and a test checks the shipped ones.
    pub(super) fn check(&self, needed_group: Option<&str>) -> Result<(), Fault> {
        let regex = self.compiled().as_ref().map_err(|error| Fault::regex(&self.written, error))?;
        match needed_group.filter(|&group| !regex.capture_names().any(|name| name == Some(group))) {
            Some(group) => {
                Err(Fault::at(&self.written, format!("the pattern needs a group `(?<{group}>…)`")))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn is_match(&self, text: &str) -> bool {
        self.compiled().as_ref().is_ok_and(|regex| regex.is_match(text))
    }

    pub(crate) fn captures<'t>(&self, text: &'t str) -> Option<Captures<'t>> {
        // Most lines do not match, and testing for a match is much faster than capturing groups.
        self.compiled().as_ref().ok().filter(|regex| regex.is_match(text))?.captures(text)
    }

    pub(crate) fn all_captures<'t>(&self, text: &'t str) -> impl Iterator<Item = Captures<'t>> {
        self.compiled()
            .iter()
            .filter(move |regex| regex.is_match(text))
            .flat_map(move |regex| regex.captures_iter(text))
    }

    pub(crate) fn as_str(&self) -> &str {
        self.written.get_ref()
    }

    /// Splits the pattern into its literal prefix and the rest.
    fn split_literal_prefix(&self) -> (&str, &str) {
        let text = self.as_str().trim_start_matches("(?i)").trim_start_matches('^');
        text.split_at(text.find(|c| r"\.+*?()|[]{}^$".contains(c)).unwrap_or(text.len()))
    }

    /// The text that the pattern matches, if the pattern is a literal.
    pub(super) fn literal(&self) -> Option<&str> {
        Some(self.split_literal_prefix()).filter(|(_, rest)| ["", "$"].contains(rest)).map(|(words, _)| words)
    }

    /// The literal label that the pattern starts with, such as `Status:`.
    pub(crate) fn label(&self) -> Option<&str> {
        self.split_literal_prefix().0.split_inclusive(':').next().filter(|label| label.ends_with(':'))
    }

    pub(crate) fn group_names(&self) -> impl Iterator<Item = &str> {
        self.compiled().iter().flat_map(|regex| regex.capture_names().flatten())
    }
}

/// A glob for the end of a path.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(transparent)]
pub(crate) struct PathPattern {
    #[cfg_attr(test, schemars(with = "String"))]
    written: Spanned<String>,
    #[serde(skip)]
    compiled: OnceLock<Result<GlobMatcher, String>>,
}

impl PathPattern {
    fn compiled(&self) -> &Result<GlobMatcher, String> {
        self.compiled.get_or_init(|| glob(&format!("**/{}", self.written), false))
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        self.compiled().as_ref().map(drop).map_err(|error| Fault::at(&self.written, error))
    }

    pub(crate) fn as_str(&self) -> &str {
        self.written.get_ref()
    }

    pub(super) fn is_match(&self, path: &str) -> bool {
        // Most paths lack one of the glob's literal parts, and can be rejected without compiling the glob.
        let is_plain = !self.as_str().contains(['{', '[', '\\']);
        let may_match = !is_plain || self.as_str().split(['*', '?', '/']).all(|part| path.contains(part));
        may_match && self.compiled().as_ref().is_ok_and(|glob| glob.is_match(path))
    }
}

/// Compiles a glob in which `*` does not match `/`.
pub(crate) fn glob(pattern: &str, ignore_case: bool) -> Result<GlobMatcher, String> {
    if pattern.len() > MAX_GLOB || pattern.matches('{').count() > MAX_GLOB_CHOICES {
        return Err("the pattern is too long".to_owned());
    }
    let glob = GlobBuilder::new(pattern).literal_separator(true).case_insensitive(ignore_case).build();
    glob.map(|glob| glob.compile_matcher()).map_err(|error| error.to_string())
}
