//! Lists of path patterns in the syntax of `.gitignore`, as `protect` and `deny-reads` hold them.

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use toml::Spanned;

use crate::paths::{self, fold, folders_above, windows};
use crate::source::toml_file::Fault;

const MAX_LENGTH: usize = 1024;

#[derive(Debug, Clone, Default)]
pub(crate) struct Patterns(pub(super) Vec<Pattern>);

#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    pub(super) written: Spanned<String>,
    /// Whether the pattern starts with `!`, which makes it an exception to the patterns before it.
    is_exception: bool,
    /// Matches paths after folding, because many file systems ignore letter case and Unicode normalisation.
    matcher: Gitignore,
}

/// The result of matching a path against a list of patterns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict<'a> {
    /// This pattern covers it.
    Covered(&'a str),
    Excepted,
    NotMentioned,
}

impl Patterns {
    pub(super) fn new(written: &[Spanned<String>]) -> Result<Self, Fault> {
        let patterns = written.iter().map(Pattern::new).collect::<Result<Vec<_>, _>>()?;
        match patterns.first() {
            Some(first) if first.is_exception => Err(Fault::at(
                &first.written,
                "this exception has no pattern before it; to cover all but one folder, write [\"**\", \"!src/**\"]",
            )),
            _ => Ok(Self(patterns)),
        }
    }

    /// The patterns as they were written, in order.
    pub(crate) fn written(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|pattern| pattern.written.get_ref().as_str())
    }

    /// Matches a path, and also the other spellings that Windows treats as the same path. A folder's path ends with
    /// `/`.
    pub(super) fn verdict(&self, path: &str) -> Verdict<'_> {
        if self.0.is_empty() {
            return Verdict::NotMentioned;
        }
        let plain: Vec<&str> = path.split('/').map(windows::without_ignored_suffix).collect();
        let mut aliases = vec![plain.join("/")];
        if path.contains('~') {
            for pattern in self.written() {
                let long =
                    |name: &&str| windows::long_name(name, pattern).unwrap_or_else(|| (*name).to_owned());
                aliases.push(plain.iter().map(long).collect::<Vec<_>>().join("/"));
            }
        }
        let mut verdicts =
            aliases.iter().filter(|alias| *alias != path).map(|alias| self.verdict_as_spelled(alias));
        verdicts.find(|it| matches!(it, Verdict::Covered(_))).unwrap_or_else(|| self.verdict_as_spelled(path))
    }

    /// Unlike in git, an exception also works below a folder that an earlier pattern covers.
    fn verdict_as_spelled(&self, path: &str) -> Verdict<'_> {
        let folded = fold(path.trim_start_matches('/'));
        let file = (!folded.ends_with('/')).then_some((folded.as_str(), false));
        let (mut covering, mut is_excepted) = (None, false);
        for (part, is_folder) in folders_above(&folded).map(|folder| (folder, true)).chain(file) {
            let last_match =
                self.0.iter().rposition(|pattern| pattern.matcher.matched(part, is_folder).is_ignore());
            match last_match {
                Some(nth) if covering > Some(nth) => {}
                Some(nth) if self.0[nth].is_exception => (covering, is_excepted) = (None, true),
                Some(nth) => covering = Some(nth),
                None => {}
            }
        }
        match covering {
            Some(nth) => Verdict::Covered(self.0[nth].written.get_ref()),
            None if is_excepted => Verdict::Excepted,
            None => Verdict::NotMentioned,
        }
    }
}

impl Pattern {
    fn new(written: &Spanned<String>) -> Result<Self, Fault> {
        let text = written.get_ref().trim();
        let (is_exception, text) = text.strip_prefix('!').map_or((false, text), |rest| (true, rest));
        let glob = match text.strip_prefix("./") {
            Some(rest) => fold(&format!("/{rest}")),
            None => fold(text),
        };
        // A backslash may separate folders as on Windows, and brackets may be part of a name, as in `app/[id]`.
        let as_path = glob.replace('\\', "/").replace("/./", "/").replace("//", "/");
        if let Some(why) = why_it_matches_nothing(&as_path) {
            return Err(Fault::at(written, format!("this pattern can match nothing: {why}")));
        }
        let literal: String = as_path.chars().flat_map(escaped).collect();
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        let mut add = |line: &str| {
            let is_special = line.starts_with(['#', '!']);
            builder.add_line(None, &format!("{}{line}", if is_special { "\\" } else { "" })).map(drop)
        };
        let invalid = |error: ignore::Error| Fault::at(written, error.to_string());
        // `[post-id]` is an invalid range but a valid folder name, so an invalid glob is matched literally. Unbalanced
        // brackets are still an error, because they are probably a typo.
        let is_balanced = glob.matches(['[', '{']).count() == glob.matches([']', '}']).count();
        add(&glob).or_else(|error| if is_balanced { Ok(()) } else { Err(invalid(error)) })?;
        if literal != glob {
            add(&literal).map_err(invalid)?;
        }
        Ok(Self { written: written.clone(), is_exception, matcher: builder.build().map_err(invalid)? })
    }
}

fn escaped(c: char) -> impl Iterator<Item = char> {
    "[]{}".contains(c).then_some('\\').into_iter().chain([c])
}

fn why_it_matches_nothing(pattern: &str) -> Option<&'static str> {
    let is_outside =
        pattern.starts_with("~/") || pattern.starts_with("$home/") || pattern.get(1..3) == Some(":/");
    if pattern.len() > MAX_LENGTH {
        Some("it is too long")
    } else if paths::clean(pattern).is_empty() {
        Some("it names no file; for every file, write \"**\"")
    } else if is_outside || pattern.split('/').any(|part| part == "..") {
        Some("it leads out of the project, and patterns are relative to this file's folder")
    } else {
        None
    }
}
