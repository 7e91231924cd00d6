//! Text on the line of an opening fence, which Markdown leaves out of the block.

use super::state::Parser;
use crate::diagnostic::{Diagnostic, Rule};
use crate::language::Language;
use crate::markdown::Node;
use crate::markdown::fence::Fence;
use crate::source::text::quote;

/// What a word after an opening fence is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Word {
    /// `title="a b"`, `{1,3}` or `[a.py]`.
    Attribute,
    /// A language, a file or any other plain word.
    Name,
    Code,
}

/// What a block belongs to. Losing the first line of a block matters more in an action than in a section.
#[derive(Debug, Clone, Copy)]
pub(super) enum Owner<'a> {
    Section,
    /// An action. The name of its target file is allowed on the fence.
    Action {
        target: Option<&'a str>,
    },
}

impl Parser<'_> {
    /// Reports text on the opening fence that may have been meant as the block's first line. Returns false if it
    /// reports an error.
    pub(super) fn check_opener(&mut self, node: &Node, owner: Owner) -> bool {
        let has_more_than_a_word =
            |opener: &Fence| !opener.info.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let Some(opener) = Fence::parse(self.cx.first_line(node)).filter(has_more_than_a_word) else {
            return true;
        };
        let first = words(opener.info).next().unwrap_or_default();
        // Such a word cannot be a language or a file name, so it must be the first line of the block's text.
        let is_first_line = classify(first) == Word::Code
            || first.starts_with('[')
            || first.ends_with('/')
            || first.contains("==");
        let others: Vec<&str> =
            words(opener.info).skip(1).filter(|word| classify(word) != Word::Attribute).collect();
        let is_statement = others.iter().any(|word| classify(word) == Word::Code)
            || (others.len() > 1 && Language::of_tag(first) != Language::Unknown);
        let is_error = match (owner, &others[..]) {
            _ if is_first_line || is_statement => true,
            (_, []) => return true,
            (Owner::Action { target: Some(target) }, [word]) if names_file(word, target) => return true,
            (Owner::Action { .. }, _) => true,
            // A section's text is never carried out, so losing a word of it does little harm.
            (Owner::Section, _) if others.iter().all(|word| word.contains(['.', '/'])) => return true,
            (Owner::Section, _) => node.inside().is_empty(),
        };
        let message =
            format!("{} is on the opening fence, so it is not part of the block", quote(opener.info));
        let fault = Diagnostic::new(Rule::StrayContent, self.first_line_span(node), message)
            .help("write only a language after the fence, and start the block's text on the next line");
        if is_error {
            self.expected_instead_of(node, "an opening fence with only a language after it");
        }
        self.report(if is_error { fault } else { fault.warning() });
        !is_error
    }
}

/// Whether `word` is the path `target`, or the last parts of that path.
fn names_file(word: &str, target: &str) -> bool {
    let word = word.trim_start_matches("./").trim_start_matches('/');
    target.strip_suffix(word).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
}

/// Splits at white space outside quotes and brackets.
fn words(info: &str) -> impl Iterator<Item = &str> + Clone {
    let mut closer = None;
    let is_gap = move |c: char| {
        closer = match (closer, c) {
            (None, '"' | '\'') => Some(c),
            (None, '{') => Some('}'),
            (None, '[') => Some(']'),
            _ => closer.filter(|&closer| closer != c),
        };
        closer.is_none() && c.is_whitespace()
    };
    info.split(is_gap).filter(|word| !word.is_empty())
}

fn classify(word: &str) -> Word {
    let (name, rest) = word.split_at(word.find(['=', '{', '[']).unwrap_or(word.len()));
    let is_name = |name: &str| {
        !name.starts_with(['#', '-', '@', '+'])
            && !name.starts_with("//")
            && name.chars().all(|c| c.is_alphanumeric() || "._+#:/,@-[]".contains(c))
    };
    let is_attribute = match rest.as_bytes() {
        [b'=', _, ..] => name.starts_with(char::is_lowercase),
        // Brackets with a quoted key or item are JSON, not an attribute.
        [b'{', first, .., b'}'] | [b'[', first, .., b']'] => *first != b'"' && !rest.contains("\":"),
        _ => false,
    };
    match word {
        _ if is_attribute && is_name(name) => Word::Attribute,
        _ if !is_name(word) || word.starts_with('[') => Word::Code,
        _ => Word::Name,
    }
}
