//! Finds the tags of template languages such as Liquid, Jinja and Hugo. Markdown reads their code as prose.

use std::collections::HashMap;
use std::ops::Range;

use crate::markdown::tree::{Element, Shape};
use crate::source::{Lines, Source};

const DELIMITERS: [(&str, &str); 5] = [("{%", "%}"), ("{{", "}}"), ("{#", "#}"), ("<%", "%>"), ("<?", "?>")];
/// The body of these tags is always code. If such a tag is never closed, the rest of the document is protected.
const CODE_TAGS: [&str; 4] = ["highlight", "codeblock", "raw", "verbatim"];
/// In Go templates and ERB, a bare `end` closes these tags.
const CLOSED_BY_END: [&str; 8] = ["if", "unless", "for", "range", "with", "define", "block", "case"];

/// The lines of template code, sorted and not overlapping: each tag, and everything between a tag and its end tag.
pub(super) fn regions(source: &Source, elements: &[Element]) -> Vec<Lines> {
    let mut found = Vec::new();
    for (opener, closer) in DELIMITERS {
        let tags = tags(source.text, opener, closer);
        if !tags.is_empty() {
            found.extend(pair_tags(source.text, &tags, &mut Mentions::new(source.text, elements)));
        }
    }
    found.sort_by_key(|bytes| bytes.start);
    let mut regions: Vec<Lines> = Vec::new();
    let mut covered_end = 0;
    for bytes in found {
        if bytes.end <= covered_end {
            continue;
        }
        let unread = &source.text[bytes.start.max(covered_end)..bytes.end];
        covered_end = bytes.end;
        let lines = source.line_at(bytes.start).through(source.line_at(bytes.end - 1));
        // Inside a line, fixes only edit backticks and underscores. A one-line tag without those needs no protection,
        // so `**Name:** {{ name }}` can still become a list item.
        if lines.len() == 1 && !unread.contains('`') && !unread.contains("__") {
            continue;
        }
        match regions.last_mut() {
            Some(last) if lines.start < last.end => last.end = lines.end,
            _ => regions.push(lines),
        }
    }
    regions
}

/// The byte range of each tag. A closer pairs with the nearest opener, so a stray opener does not extend a tag.
fn tags(text: &str, opener: &str, closer: &str) -> Vec<Range<usize>> {
    let (mut tags, mut from) = (Vec::new(), 0);
    for at in memchr::memmem::find_iter(text.as_bytes(), closer) {
        if let Some(start) = text[from..at].rfind(opener) {
            tags.push(from + start..at + closer.len());
        }
        from = at + closer.len();
    }
    tags
}

/// The byte range of each tag that is not just an example, and of each body with its start and end tags.
fn pair_tags(text: &str, tags: &[Range<usize>], mentions: &mut Mentions) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    // For each tag name, the offsets of the tags that are still open. Tags that a bare `end` closes are under "".
    let mut open: HashMap<&str, Vec<usize>> = HashMap::new();
    for tag in tags {
        let inside = &text[tag.start + 2..tag.end - 2];
        let inside = inside.strip_prefix("php").unwrap_or(inside).trim_matches(|c: char| {
            c.is_whitespace() || matches!(c, '<' | '>' | '%' | '#' | '^' | '-' | '+' | '~' | '=')
        });
        let name = first_word(inside.trim_start_matches(['/', ' ']));
        // In EJS and PHP, braces also enclose a body, as in `<% if (x) { %>` … `<% } %>`.
        let has_braces = text[tag.clone()].starts_with('<');
        let closed = match inside.as_bytes() {
            [b'/', ..] => Some(name),
            [b'}', ..] if has_braces && !inside.ends_with('{') => Some("{"),
            _ => name.strip_prefix("end"),
        };
        // An end tag counts anywhere, because backticks in the body can make it seem to be in a code block or span.
        if let Some(start) = closed.and_then(|name| open.get_mut(name.trim_start_matches('_'))?.pop()) {
            found.push(start..tag.end);
            continue;
        }
        if mentions.contains(tag.start) {
            continue;
        }
        found.push(tag.clone());
        // `{{ raw }}` prints a variable, while Handlebars' `{{{{raw}}}}` opens a body.
        let is_variable =
            text[tag.clone()].strip_prefix("{{").is_some_and(|rest| rest.trim_start().starts_with(name))
                && !text[..tag.start].ends_with("{{");
        if !name.is_empty() && !is_variable {
            open.entry(name).or_default().push(tag.start);
        }
        if has_braces && inside.ends_with('{') && !inside.starts_with('}') {
            open.entry("{").or_default().push(tag.start);
        }
        if CLOSED_BY_END.contains(&name) || inside.split_whitespace().any(|word| word == "do") {
            open.entry("").or_default().push(tag.start);
        }
    }
    for name in CODE_TAGS {
        if let Some(&start) = open.get(name).and_then(|starts| starts.first()) {
            found.push(start..text.len());
        }
    }
    found
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && !"_-/.".contains(c)).next().unwrap_or_default()
}

/// The places where a tag is only shown to the reader: fenced blocks and code spans.
struct Mentions<'a> {
    text: &'a str,
    elements: &'a [Element],
    read: usize,
    is_in_span: bool,
}

impl<'a> Mentions<'a> {
    fn new(text: &'a str, elements: &'a [Element]) -> Self {
        Self { text, elements, read: 0, is_in_span: false }
    }

    /// Call this with increasing offsets, because the text is scanned only once.
    fn contains(&mut self, byte: usize) -> bool {
        for run in self.text.as_bytes()[self.read..byte].chunk_by(|a, b| a == b) {
            match run[0] {
                b'`' => self.is_in_span = !self.is_in_span,
                b'\n' | b'\r' => self.is_in_span = false,
                _ => {}
            }
        }
        self.read = byte;
        while let [first, rest @ ..] = self.elements
            && (!matches!(first.shape, Shape::Fenced { .. }) || first.bytes().end <= byte)
        {
            self.elements = rest;
        }
        self.is_in_span || self.elements.first().is_some_and(|block| block.bytes().contains(&byte))
    }
}
