//! What a project lets plans do.

use std::path::{Path, PathBuf};

use regex::{Regex, RegexBuilder};
use toml::Spanned;

use super::file::PolicyTable;
use super::patterns::{Patterns, Verdict};
use crate::language::shell::{self, SimpleCommand};
use crate::paths;
use crate::schema::same_key;
use crate::source::toml_file::Fault;

/// The `[policy]` of one configuration file.
#[derive(Debug, Clone, Default)]
pub(crate) struct Policy {
    pub(super) denied_actions: Vec<Spanned<String>>,
    pub(crate) protected: Patterns,
    pub(crate) unreadable: Patterns,
    pub(crate) denied_commands: Vec<Regex>,
    /// `None` allows every command.
    pub(crate) allowed_commands: Option<Vec<Regex>>,
    pub(crate) max_actions: Option<usize>,
    /// The folder of the configuration file. The patterns are relative to it.
    pub(super) folder: Option<PathBuf>,
}

impl Policy {
    pub(super) fn new(table: PolicyTable) -> Result<Self, Fault> {
        Ok(Self {
            protected: Patterns::new(&table.protect)?,
            unreadable: Patterns::new(&table.deny_reads)?,
            denied_commands: regexes(&table.deny_commands)?,
            allowed_commands: table.allow_commands.as_deref().map(regexes).transpose()?,
            denied_actions: table.deny_actions,
            max_actions: table.max_actions,
            folder: None,
        })
    }

    /// Whether the policy denies the action that has this name.
    pub(crate) fn denies(&self, name: &str) -> bool {
        self.denied_actions.iter().any(|denied| same_key(denied.get_ref(), name))
    }

    /// The pattern that forbids writing `path`, which is relative to `root`.
    pub(crate) fn protects(&self, path: &str, root: Option<&Path>) -> Option<&str> {
        self.covering(&self.protected, path, root)
    }

    /// The pattern that forbids reading `path`, which is relative to `root`.
    pub(crate) fn denies_read(&self, path: &str, root: Option<&Path>) -> Option<&str> {
        self.covering(&self.unreadable, path, root)
    }

    /// The pattern that covers `path`. If the root is below the configuration's folder, a pattern may be relative to
    /// either of the two, so both are tried.
    fn covering<'a>(&self, patterns: &'a Patterns, path: &str, root: Option<&Path>) -> Option<&'a str> {
        let root_from_folder =
            root.zip(self.folder.as_ref()).and_then(|(root, folder)| root.strip_prefix(folder).ok());
        let from_folder = match root_from_folder.map(paths::with_slashes) {
            Some(prefix) if !prefix.is_empty() => patterns.verdict(&paths::join(&prefix, path)),
            _ => Verdict::NotMentioned,
        };
        let verdict = if from_folder == Verdict::NotMentioned { patterns.verdict(path) } else { from_folder };
        if let Verdict::Covered(pattern) = verdict { Some(pattern) } else { None }
    }

    /// The first command in `script` that starts with none of the allowed patterns.
    pub(crate) fn first_unlisted<'a>(&self, script: &'a str) -> Option<SimpleCommand<'a>> {
        let (allowed, mut first) = (self.allowed_commands.as_ref()?, None);
        shell::split(script, |command| {
            if first.is_none() && !allowed.iter().any(|pattern| starts_with(command.text, pattern)) {
                first = Some(command);
            }
        });
        first
    }
}

/// The match may not end inside a word, or `ls` would allow `lsblk`, `ls.sh` and `ls=1 rm`.
fn starts_with(command: &str, pattern: &Regex) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    pattern.find(command).is_some_and(|found| {
        let is_in_program = !found.as_str().contains(char::is_whitespace);
        let continues_word =
            |c: char| if is_in_program { !c.is_whitespace() && !"<>".contains(c) } else { is_word(c) };
        found.start() == 0
            && !(found.as_str().ends_with(is_word) && command[found.end()..].starts_with(continues_word))
    })
}

fn regexes(patterns: &[Spanned<String>]) -> Result<Vec<Regex>, Fault> {
    let compile = |pattern: &Spanned<String>| {
        let regex = RegexBuilder::new(pattern.get_ref()).multi_line(true).build();
        regex.map_err(|error| Fault::regex(pattern, &error))
    };
    patterns.iter().map(compile).collect()
}
