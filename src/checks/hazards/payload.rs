//! A block that a plan writes or runs, with what is known of the place where it goes.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use foldhash::HashSet;

use super::hint::{self, Hint, Suspect};
use crate::diagnostic::Rule;
use crate::language::{self, Language};
use crate::source::text::{clip, escape, offset_in};

/// A block's fault, at a byte of its text.
pub(super) struct Hazard {
    pub(super) rule: Rule,
    pub(super) at: usize,
    /// What would happen.
    pub(super) message: String,
    /// What to write instead.
    pub(super) help: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose<'a> {
    /// A whole file. `may_overwrite` is set if plangate does not know what the path holds.
    File {
        may_overwrite: bool,
    },
    /// A replacement. The field is the old text that it replaces.
    Replacement(&'a str),
    Command,
}

/// The text of a file before an action, and the bytes of old files that may still be read.
pub(super) struct OldFile<'a> {
    text: &'a str,
    allowance: &'a Cell<Option<usize>>,
    lines: OnceCell<HashSet<&'a str>>,
}

impl<'a> OldFile<'a> {
    pub(super) fn new(text: &'a str, allowance: &'a Cell<Option<usize>>) -> Self {
        Self { text, allowance, lines: OnceCell::new() }
    }

    /// Returns the text, and deducts its length from the allowance. Once the allowance is used up, this returns `None`
    /// and sets the allowance to `None`.
    pub(super) fn read(&self) -> Option<&'a str> {
        self.allowance.set(self.allowance.get()?.checked_sub(self.text.len()));
        self.allowance.get().map(|_| self.text)
    }
}

pub(super) struct Payload<'a> {
    pub(super) text: &'a str,
    pub(super) purpose: Purpose<'a>,
    /// Empty for a command.
    pub(super) path: &'a str,
    pub(super) language: Language,
    pub(super) old_file: Option<&'a OldFile<'a>>,
    /// The first of [`lines`](Self::lines), which is all that most hazards need to see.
    pub(super) first_line: Option<(usize, &'a str)>,
    suspects: Vec<Suspect<'a>>,
    find_lines: OnceCell<HashSet<&'a str>>,
    unquoted: OnceCell<Vec<Range<usize>>>,
}

impl<'a> Payload<'a> {
    pub(super) fn new(
        text: &'a str,
        purpose: Purpose<'a>,
        (path, language): (&'a str, Language),
        old_file: Option<&'a OldFile<'a>>,
    ) -> Self {
        let (find_lines, unquoted) = (OnceCell::new(), OnceCell::new());
        Self {
            text,
            purpose,
            path,
            language,
            old_file,
            first_line: non_blank_lines(text).next(),
            suspects: hint::scan(text),
            find_lines,
            unquoted,
        }
    }

    /// The lines that have a mark of this kind, and are in neither FIND nor the old file.
    pub(super) fn suspects(&self, hint: Hint) -> impl Iterator<Item = Suspect<'a>> {
        self.suspects.iter().copied().filter(move |suspect| suspect.hint == hint && self.is_new(suspect.line))
    }

    pub(super) fn is_new(&self, line: &str) -> bool {
        let trimmed = |text: Option<&'a str>| text.unwrap_or_default().lines().map(str::trim).collect();
        let in_file =
            |old: &'a OldFile<'a>| old.lines.get_or_init(|| trimmed(old.read())).contains(line.trim());
        !self.find_lines.get_or_init(|| trimmed(self.find())).contains(line.trim())
            && !self.old_file.is_some_and(in_file)
    }

    pub(super) fn find(&self) -> Option<&'a str> {
        if let Purpose::Replacement(find) = self.purpose { Some(find) } else { None }
    }

    /// The text that this block replaces, if it is known.
    pub(super) fn replaced(&self) -> Option<&'a str> {
        self.find().or_else(|| self.old_file?.read())
    }

    pub(super) fn is_whole_file(&self) -> bool {
        matches!(self.purpose, Purpose::File { .. })
    }

    pub(super) fn is_code(&self) -> bool {
        matches!(self.language, Language::Code(_))
    }

    /// Whether plangate can tell if the block starts inside a string or a comment.
    pub(super) fn has_known_start(&self) -> bool {
        self.find().is_none() || self.old_file.is_some()
    }

    /// Whether the byte `at` is outside all strings and comments or, in prose, outside all code blocks and spans. An
    /// opening mark, such as a quote, counts as outside.
    pub(super) fn is_unquoted(&self, at: usize) -> bool {
        let unquoted = self.unquoted.get_or_init(|| {
            let before = self.find().zip(self.old_file).and_then(|(find, old)| {
                let old = old.read()?;
                Some(&old[..old.find(find.trim_end_matches('\n'))?])
            });
            language::unquoted(self.language, before.unwrap_or_default(), self.text)
        });
        unquoted
            .get(unquoted.partition_point(|stretch| stretch.end < at))
            .is_some_and(|stretch| stretch.start <= at)
    }

    /// The lines that are not blank, each with the byte at which it starts.
    pub(super) fn lines(&self) -> impl DoubleEndedIterator<Item = (usize, &'a str)> + Clone + use<'a> {
        non_blank_lines(self.text)
    }

    pub(super) fn file_name(&self) -> &'a str {
        crate::paths::file_name(self.path)
    }

    pub(super) fn has_extension(&self, among: &str) -> bool {
        let extension = self.file_name().rsplit('.').next().unwrap_or_default();
        among.split(' ').any(|known| known.eq_ignore_ascii_case(extension))
    }

    /// The file or the command, for a message.
    pub(super) fn place(&self) -> String {
        match self.purpose {
            Purpose::Command => "the command".to_owned(),
            _ => escape(&clip(self.path, 80)).into_owned(),
        }
    }
}

fn non_blank_lines(text: &str) -> impl DoubleEndedIterator<Item = (usize, &str)> + Clone {
    let filled = text.lines().filter(|line| !line.trim_start().is_empty());
    filled.map(move |line| (offset_in(text, line), line))
}
