//! Recognises the headings of a format, including malformed ones.

use super::definition::{ActionDef, ActionId, Definitions, Half, SectionId, same_key};
use super::file::Body;
use crate::markdown::line::{code_span, is_heading, split_hashes, split_key, strip_bullet};
use crate::source::text::{indent, words};
use crate::source::{Line, Source};

/// A longer line is taken for prose, not for a malformed heading.
const MAX_HEADING: usize = 200;
/// If a heading has extra words and no fields follow it, the action's name must be among this many leading words.
const LEADING_WORDS: usize = 6;

/// What a heading introduces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Section(SectionId),
    Action(ActionId),
    /// Shaped like an action heading, but the schema has no action of that name.
    UnknownAction,
    /// The label of one half of an edit, such as `FIND:`. The enclosing action decides which half it is.
    Label,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Heading<'a> {
    pub(crate) target: Target,
    /// What follows the `#` marks.
    pub(crate) text: &'a str,
    /// The number of `#`.
    pub(crate) level: usize,
    /// Whether the heading is written exactly as the format requires.
    pub(crate) is_exact: bool,
    /// Whether the heading has only the name, so that rewriting it in the required form loses no words.
    pub(crate) is_name_alone: bool,
    /// Whether capitals, backticks or following fields show that this is plan syntax, and not an ordinary heading.
    pub(crate) is_certain: bool,
}

impl Heading<'_> {
    /// Whether this heading ends an action's message. Any other heading is part of the message's text.
    pub(super) fn ends_message(&self) -> bool {
        match self.target {
            Target::Section(_) => (1..=2).contains(&self.level),
            Target::Action(_) => self.is_certain || (self.level > 0 && self.is_name_alone),
            Target::UnknownAction => self.is_exact || self.is_certain,
            Target::Label => false,
        }
    }

    /// Which half of `action`'s pairs this introduces.
    pub(super) fn half(&self, action: &ActionDef) -> Option<Half> {
        let spelling = |half: &Half| match_name(self.text, action.label(*half));
        let whole = Half::BOTH.into_iter().find(|half| spelling(half) == Some(Spelling::Whole));
        whole.or_else(|| Half::BOTH.into_iter().find(|half| spelling(half).is_some()))
    }

    pub(crate) fn is_certain_action(&self) -> bool {
        self.is_certain && matches!(self.target, Target::Action(_))
    }
}

impl Definitions {
    /// Parses a line as a heading of this format, exact or malformed.
    pub(crate) fn heading<'a>(&self, source: &Source<'a>, line: Line) -> Option<Heading<'a>> {
        let written = source.line(line);
        let (level, text) = split_hashes(written);
        if text.len() > MAX_HEADING || (level == 0 && strip_bullet(written).is_some()) {
            return None;
        }
        if let Some(target) = is_heading(written).then(|| self.exact(level, text)).flatten() {
            return Some(Heading {
                target,
                text,
                level,
                is_exact: true,
                is_name_alone: true,
                is_certain: true,
            });
        }
        let name = self.name_alone(level, text);
        if level == 0 && name.is_none() {
            return None;
        }
        let clues = Clues {
            text,
            level,
            is_in_capitals: words(text).next().is_some() && !text.contains(char::is_lowercase),
            fields_follow: self.fields_follow(source, line),
        };
        match name {
            Some(target) => clues.with_name_alone(target).filter(|_| indent(written) < 4),
            None => self.with_more_words(&clues).or_else(|| self.unknown_action(&clues)),
        }
    }

    /// Whether a line is `Key: value` with a key of some action, with or without its bullet.
    pub(crate) fn is_field(&self, line: &str) -> bool {
        split_key(strip_bullet(line).unwrap_or(line.trim_start()))
            .is_some_and(|(key, _)| self.knows_field(key))
    }

    fn exact(&self, level: usize, text: &str) -> Option<Target> {
        match (level, code_span(text)) {
            (2, _) => self.find_section(|section| section.name == text).map(Target::Section),
            (3, Some(name)) => self.find_action(|known| known == name).map(Target::Action),
            (4, Some(name)) => self.has_label(|known| known == name).then_some(Target::Label),
            _ => None,
        }
    }

    /// The section that `text` names, ignoring letter case, symbols and numbering.
    pub(crate) fn section_named(&self, text: &str) -> Option<SectionId> {
        self.find_section(|section| match_name(text, &section.name) == Some(Spelling::Whole))
    }

    /// The section, action or label that `text` names, ignoring letter case, symbols and numbering.
    fn name_alone(&self, level: usize, text: &str) -> Option<Target> {
        let is_spelled = |name: &str| match_name(text, name) == Some(Spelling::Whole);
        let section = || self.section_named(text).map(Target::Section);
        let action = || self.find_action(is_spelled).map(Target::Action);
        let found = if level == 2 { section().or_else(action) } else { action().or_else(section) };
        found.or_else(|| self.has_label(is_spelled).then_some(Target::Label))
    }

    /// A heading such as ``### `READ` the notes``.
    fn with_more_words<'a>(&self, clues: &Clues<'a>) -> Option<Heading<'a>> {
        let Clues { text, level, fields_follow, .. } = *clues;
        if level == 3 && code_span(text).is_some_and(|name| !name.trim().contains(' ')) {
            return None;
        }
        let is_named =
            |name: &str| {
                let mut leading = text
                    .split(|c: char| !c.is_alphanumeric() && c != '_')
                    .take(if fields_follow { MAX_HEADING } else { LEADING_WORDS });
                (leading.any(|word| word == name) && !name.contains(char::is_lowercase))
                    || (fields_follow && match_name(text, name).is_some())
            };
        if let Some(action) = self.find_action(is_named) {
            return Some(
                clues.heading(Target::Action(action), fields_follow || text.starts_with('`') || level == 3),
            );
        }
        let starts_in_capitals = words(text).next().is_some_and(|word| !word.contains(char::is_lowercase));
        let is_label =
            level > 2 && starts_in_capitals && self.has_label(|label| match_name(text, label).is_some());
        is_label.then(|| clues.heading(Target::Label, true))
    }

    fn unknown_action<'a>(&self, clues: &Clues<'a>) -> Option<Heading<'a>> {
        let is_exact = code_span(clues.text).is_some();
        let partial_name = clues.text.strip_prefix('`');
        let is_cut_off = partial_name
            .is_some_and(|partial_name| self.action_names().any(|name| name.starts_with(partial_name)));
        let is_certain = is_cut_off || (clues.fields_follow && clues.is_in_capitals);
        let heading = Heading { is_exact, ..clues.heading(Target::UnknownAction, is_certain) };
        (clues.level == 3 && (is_exact || is_cut_off || clues.fields_follow)).then_some(heading)
    }

    pub(crate) fn has_label(&self, matches: impl Fn(&str) -> bool) -> bool {
        let with_pairs = self.actions.iter().filter(|action| action.body == Body::Edits);
        with_pairs.flat_map(|action| &action.labels).any(|label| matches(label))
    }

    pub(crate) fn fields_follow(&self, source: &Source, line: Line) -> bool {
        let next = source.non_blank((line + 1).through(line + 3)).next().map(|next| source.line(next));
        next.is_some_and(|next| strip_bullet(next).is_some() && self.is_field(next))
    }
}

/// The evidence for whether a line is a malformed heading.
struct Clues<'a> {
    text: &'a str,
    level: usize,
    is_in_capitals: bool,
    fields_follow: bool,
}

impl<'a> Clues<'a> {
    fn heading(&self, target: Target, is_certain: bool) -> Heading<'a> {
        Heading {
            target,
            text: self.text,
            level: self.level,
            is_exact: false,
            is_name_alone: false,
            is_certain,
        }
    }

    fn with_name_alone(&self, target: Target) -> Option<Heading<'a>> {
        let (has_hashes, has_marks) =
            (self.level > 0, self.text.contains(['*', '`', ':']) || self.text.starts_with('_'));
        let is_certain = match target {
            Target::Action(_) => self.fields_follow || (self.is_in_capitals && (has_hashes || has_marks)),
            Target::Label => self.is_in_capitals || (has_hashes && has_marks),
            Target::Section(_) | Target::UnknownAction => self.level == 2,
        };
        let heading =
            Heading { is_name_alone: !is_crossed_out(self.text), ..self.heading(target, is_certain) };
        (has_hashes || has_marks || is_certain).then_some(heading)
    }
}

/// Whether a heading is struck out, commented out or marked with a symbol such as ❌. Removing such marks would change
/// its meaning.
pub(crate) fn is_crossed_out(text: &str) -> bool {
    text.contains("<!--") || text.contains(['~', '❌', '❎', '✖', '✗', '✘', '🚫', '⛔', '🛑'])
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Spelling {
    Whole,
    WithMoreWords,
}

/// Whether `text` starts with `name`, ignoring letter case, symbols and numbering.
fn match_name(text: &str, name: &str) -> Option<Spelling> {
    let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    let mut found = words(text).skip_while(is_number);
    let starts = words(name).all(|word| found.next().is_some_and(|found| same_key(found, word)));
    starts.then(|| if found.next().is_none() { Spelling::Whole } else { Spelling::WithMoreWords })
}
