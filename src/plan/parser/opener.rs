//! Text on the line of an opening fence, which Markdown leaves out of the block.

use super::state::Parser;
use crate::diagnostic::{Diagnostic, Rule};
use crate::language::Language;
use crate::markdown::Node;
use crate::markdown::fence::Fence;
use crate::source::text::quote;

/// What a word after an opening fence is, from the most harmless on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Word {
    /// `title="a b"`, `{1,3}` or `[a.py]`.
    Attribute,
    File,
    Name,
    Code,
}

impl Parser<'_> {
    /// Reports what may be the first line of a block, and says if the opener is sound.
    ///
    /// If the block `runs`, doubt is an error.
    pub(super) fn check_opener(&mut self, node: &Node, runs: bool) -> bool {
        let has_more_than_a_word =
            |opener: &Fence| !opener.info.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let Some(opener) = Fence::parse(self.cx.first_line(node)).filter(has_more_than_a_word) else {
            return true;
        };
        let first = words(opener.info).next().unwrap_or_default();
        // These can be no language and no file, only the first line of one.
        let is_first_line = classify(first) == Word::Code
            || first.starts_with('[')
            || first.ends_with('/')
            || first.contains("==");
        let rest = words(opener.info).skip(1).map(classify);
        let is_statement = rest.clone().filter(|&word| word != Word::Attribute).count() > 1
            && Language::of_tag(first) != Language::Unknown;
        let is_error = match rest.max() {
            _ if is_first_line || is_statement => true,
            None | Some(Word::Attribute) => return true,
            Some(Word::File) if !runs => return true,
            Some(Word::Name) => runs || node.inside().is_empty(),
            Some(Word::File | Word::Code) => true,
        };
        let message =
            format!("{} is on the opening fence, and so is no part of the block", quote(opener.info));
        let fault = Diagnostic::new(Rule::StrayContent, self.first_line_span(node), message)
            .help("write only a language after the fence, and start the block's text on the next line");
        if is_error {
            self.expected_instead_of(node, "an opening fence with only a language after it");
        }
        self.report(if is_error { fault } else { fault.warning() });
        !is_error
    }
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
        // With a quoted key or item it is JSON.
        [b'{', first, .., b'}'] | [b'[', first, .., b']'] => *first != b'"' && !rest.contains("\":"),
        _ => false,
    };
    match word {
        _ if is_attribute && is_name(name) => Word::Attribute,
        _ if !is_name(word) || word.starts_with('[') => Word::Code,
        _ if word.contains(['.', '/']) => Word::File,
        _ => Word::Name,
    }
}
