//! Recognises the headings of the grammar, and lines that are nearly one.

use super::Context;
use crate::markdown::line::{code_span, is_heading, split_hashes, split_key, strip_bullet};
use crate::markdown::{Kind, Node};
use crate::schema::{ActionDef, Body, same_key};
use crate::source::text::{indent, words};

/// A longer line is a sentence, not a heading gone wrong.
const MAX_HEADING: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Section(usize),
    Action(usize),
    /// Shaped as an action heading, with a name that the schema lacks.
    Unknown,
    /// The heading of a pair's first or second half.
    Label(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Landmark {
    pub(crate) target: Target,
    /// Written as the format asks.
    pub(crate) exact: bool,
    /// Writing it as the format asks would lose no meaning.
    pub(crate) lossless: bool,
    /// Unlikely to be ordinary Markdown: it has capitals, backticks or fields that say what it is.
    pub(crate) firm: bool,
    /// The number of `#`.
    pub(crate) level: usize,
}

impl Landmark {
    /// Whether the line ends an action's message, where any other heading is the author's own.
    pub(crate) fn ends_message(&self) -> bool {
        match self.target {
            Target::Section(_) => (1..=2).contains(&self.level),
            Target::Action(_) => self.firm || (self.level > 0 && self.lossless),
            Target::Unknown => self.exact || self.firm,
            Target::Label(_) => false,
        }
    }
}

impl Context<'_> {
    pub(super) fn node_landmark(&self, node: &Node) -> Option<Landmark> {
        let is_line = node.kind == Kind::Heading || (node.kind == Kind::Paragraph && node.lines.len() == 1);
        is_line.then(|| self.landmark(node.lines.start))?
    }

    pub(crate) fn landmark(&self, line: usize) -> Option<Landmark> {
        let written = self.source.line(line);
        let (level, text) = split_hashes(written);
        if text.len() > MAX_HEADING || (level == 0 && strip_bullet(written).is_some()) {
            return None;
        }
        let exact = is_heading(written).then(|| self.exact(level, text)).flatten();
        match exact {
            Some(target) => Some(Landmark { target, exact: true, lossless: true, firm: true, level }),
            None => self.near(line, level, text),
        }
    }

    /// Which half of `action`'s pairs a node introduces.
    pub(super) fn label(&self, action: &ActionDef, node: &Node) -> Option<(usize, Landmark)> {
        let mark = self.node_landmark(node).filter(|mark| matches!(mark.target, Target::Label(_)))?;
        let text = split_hashes(self.source.line(node.lines.start)).1;
        let half = (action.labels.iter().position(|label| spells(text, label) == Some(true)))
            .or_else(|| action.labels.iter().position(|label| spells(text, label).is_some()))?;
        let exact = mark.exact && code_span(text) == Some(&action.labels[half]);
        Some((half, Landmark { exact, ..mark }))
    }

    /// Whether a line is `Key: value` with a key of some action, with or without its bullet.
    pub(super) fn is_field(&self, line: &str) -> bool {
        split_key(strip_bullet(line).unwrap_or(line.trim_start()))
            .is_some_and(|(key, _)| self.grammar.knows_field(key))
    }

    fn exact(&self, level: usize, text: &str) -> Option<Target> {
        let grammar = self.grammar;
        match (level, code_span(text)) {
            (2, _) => grammar.sections.iter().position(|section| section.name == text).map(Target::Section),
            (3, Some(name)) => self.action_where(|known| known == name),
            (4, Some(name)) => self.label_where(|known| known == name),
            _ => None,
        }
    }

    fn near(&self, line: usize, level: usize, text: &str) -> Option<Landmark> {
        let section =
            || self.grammar.sections.iter().position(|section| spells(text, &section.name) == Some(true));
        let action = || self.action_where(|name| spells(text, name) == Some(true));
        let whole = match level {
            2 => section().map(Target::Section).or_else(action),
            _ => action().or_else(|| section().map(Target::Section)),
        };
        let whole = whole.or_else(|| self.label_where(|label| spells(text, label) == Some(true)));
        if level == 0 && whole.is_none() {
            return None;
        }
        let shouts = words(text).next().is_some() && !text.contains(char::is_lowercase);
        let fields_follow = self.fields_follow(line);
        let mark = |target, lossless, firm| Some(Landmark { target, exact: false, lossless, firm, level });
        if let Some(target) = whole {
            let marked = text.contains(['*', '`', ':']) || text.starts_with('_');
            let firm = match target {
                Target::Action(_) => fields_follow || (shouts && (level > 0 || marked)),
                Target::Label(_) => shouts || (level > 0 && marked),
                _ => level == 2,
            };
            let is_meant = level > 0 || marked || firm;
            return mark(target, !is_crossed_out(text), firm)
                .filter(|_| is_meant && indent(self.source.line(line)) < 4);
        }
        let is_action_shaped = level == 3 && code_span(text).is_some_and(|name| !name.trim().contains(' '));
        let named = |name: &str| {
            let as_written =
                text.split(|c: char| !c.is_alphanumeric() && c != '_').take(6).any(|word| word == name);
            (as_written && !name.contains(char::is_lowercase))
                || (fields_follow && spells(text, name).is_some())
        };
        if let Some(target) = self.action_where(named).filter(|_| !is_action_shaped) {
            return mark(target, false, fields_follow || text.starts_with('`') || level == 3);
        }
        if let Some(target) = self.label_where(|label| level > 2 && spells(text, label).is_some())
            && !is_action_shaped
            && words(text).next().is_some_and(|word| !word.contains(char::is_lowercase))
        {
            return mark(target, false, true);
        }
        let exact = level == 3 && code_span(text).is_some();
        let is_cut_off = level == 3
            && text
                .strip_prefix('`')
                .is_some_and(|stump| self.grammar.action_names().any(|name| name.starts_with(stump)));
        let unknown = Landmark {
            target: Target::Unknown,
            exact,
            lossless: false,
            firm: is_cut_off || (fields_follow && shouts),
            level,
        };
        (exact || is_cut_off || (level == 3 && fields_follow)).then_some(unknown)
    }

    fn action_where(&self, matches: impl Fn(&str) -> bool) -> Option<Target> {
        self.grammar.actions.iter().position(|action| action.names().any(&matches)).map(Target::Action)
    }

    fn label_where(&self, matches: impl Fn(&str) -> bool) -> Option<Target> {
        let mut with_pairs = self.grammar.actions.iter().filter(|action| action.body == Body::Edits);
        with_pairs.find_map(|action| action.labels.iter().position(|label| matches(label))).map(Target::Label)
    }

    fn fields_follow(&self, line: usize) -> bool {
        let next =
            (line + 1..line + 4).find(|&next| !self.source.is_blank(next)).map(|next| self.source.line(next));
        next.is_some_and(|next| strip_bullet(next).is_some() && self.is_field(next))
    }
}

/// Whether a heading's symbols withdraw it, so that to drop them would change what it says.
pub(super) fn is_crossed_out(text: &str) -> bool {
    text.contains("<!--") || text.contains(['~', '❌', '❎', '✖', '✗', '✘', '🚫', '⛔', '🛑'])
}

/// `Some(true)` if `text` is `name` but for case, symbols and numbering; `Some(false)` if more words follow.
fn spells(text: &str, name: &str) -> Option<bool> {
    let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    let mut found = words(text).skip_while(is_number);
    let starts = words(name).all(|word| found.next().is_some_and(|found| same_key(found, word)));
    starts.then(|| found.next().is_none())
}
