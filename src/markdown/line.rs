//! Markup read from the source text of one line, because rendered inlines lose characters.

use crate::source::text::{SPACE, dedent, indent, trim, trim_end};

/// The number of `#` that a line opens with, and the text after them. No space is required.
pub(crate) fn split_hashes(line: &str) -> (usize, &str) {
    let line = trim(line);
    let rest = line.trim_start_matches('#');
    let unclosed = rest.trim_end_matches('#');
    let text = if unclosed.ends_with(SPACE) { unclosed } else { rest };
    (line.len() - rest.len(), trim(text))
}

/// Whether CommonMark reads the line as a heading.
pub(crate) fn is_heading(line: &str) -> bool {
    let line = dedent(line, 3);
    let rest = line.trim_start_matches('#');
    (1..=6).contains(&(line.len() - rest.len())) && (rest.is_empty() || rest.starts_with(SPACE))
}

/// Whether the line is an unindented heading. Such a heading cannot be inside a list item.
pub(super) fn is_outer_heading(line: &str) -> bool {
    line.starts_with('#') && is_heading(line)
}

/// Whether the line is `---`, `***` or `___`, at any length and spacing.
pub(crate) fn is_rule(line: &str) -> bool {
    let mut marks = line.bytes().filter(|byte| !matches!(byte, b' ' | b'\t'));
    let Some(mark @ (b'-' | b'*' | b'_')) = marks.next() else { return false };
    marks.clone().all(|byte| byte == mark) && marks.count() >= 2
}

/// Whether the line ends in a colon, ignoring emphasis marks, as `**Run this:**` does.
pub(crate) fn ends_in_colon(line: &str) -> bool {
    line.trim_end_matches(['*', '_', ' ', '\t']).ends_with([':', '：'])
}

/// The text after the list marker, if the line starts a list item.
pub(crate) fn strip_bullet(line: &str) -> Option<&str> {
    let line = &line[indent(line)..];
    let rest = match line.bytes().take(10).take_while(u8::is_ascii_digit).count() {
        0 => line.strip_prefix(['-', '*', '+'])?,
        digits => line[digits..].strip_prefix(['.', ')'])?,
    };
    (rest.is_empty() || rest.starts_with(SPACE)).then(|| &rest[indent(rest)..])
}

/// The inside of `text`, if it is one code span and nothing else.
pub(crate) fn code_span(text: &str) -> Option<&str> {
    let ticks = text.len() - text.trim_start_matches('`').len();
    if ticks == 0 {
        return None;
    }
    let inner = text[ticks..].strip_suffix(&text[..ticks])?;
    if inner.ends_with('`') || inner.as_bytes().split(|&byte| byte != b'`').any(|run| run.len() == ticks) {
        return None;
    }
    let unpadded = inner.strip_prefix(' ').and_then(|inner| inner.strip_suffix(' '));
    Some(unpadded.filter(|inner| !inner.trim().is_empty()).unwrap_or(inner))
}

/// Puts `value` between more backticks than it holds in a row.
pub(crate) fn to_code_span(value: &str) -> String {
    let longest = value.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let (ticks, gap) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{ticks}{gap}{value}{gap}{ticks}")
}

/// Splits `Key: value`, where the key may be in bold, italics or code, with the colon on either side.
pub(crate) fn split_key(text: &str) -> Option<(&str, &str)> {
    let colon = memchr::memchr(b':', text.as_bytes())?;
    let (key, value) = (&text[..colon], &text[colon + 1..]);
    let marks = &key[..key.len() - key.trim_start_matches(['*', '_', '`']).len()];
    let (inner, value) = (key[marks.len()..].trim_end(), trim_end(value));
    // The marks close in reverse order: some before the colon, the rest after it or after the value.
    let closed = marks.bytes().zip(inner.bytes().rev()).take_while(|(a, b)| a == b).count();
    let closed = if closed == marks.len() {
        closed
    } else {
        usize::from(marks.ends_with('`') && inner.ends_with('`'))
    };
    let open = &marks[..marks.len() - closed];
    let closes = |text: Option<&str>| text.is_some_and(|text| text.bytes().eq(open.bytes().rev()));
    let (inner, last) = (&inner[..inner.len() - closed], value.len().saturating_sub(open.len()));
    let (key, value) = if closes(value.get(..open.len())) {
        (inner, &value[open.len()..])
    } else if closes(value.get(last..)) {
        (inner, &value[..last])
    } else {
        (key, value)
    };
    Some((key.trim(), value.trim())).filter(|(key, _)| !key.is_empty())
}

/// The offset of a heading that follows a sentence on the same line, as in `Done.### Next`.
pub(crate) fn glued_heading(line: &str) -> Option<usize> {
    let at = memchr::memchr_iter(b'#', line.as_bytes()).find(|&at| line[at..].starts_with("##"))?;
    let (before, (level, title)) = (&line[..at], split_hashes(&line[at..]));
    let ends_sentence = before.trim_end().ends_with(['.', '!', '?', '。', '！', '？'])
        || before.ends_with([')', '_'])
        || (before.ends_with(char::is_alphanumeric) && level > 2);
    let is_heading = is_heading(&line[at..]) && title.starts_with(|c: char| !c.is_lowercase());
    let is_open = |mark| before.matches(mark).count() % 2 == 1;
    let is_quoted =
        is_open("\"") || is_open("**") || before.rfind(['“', '「', '«']) > before.rfind(['”', '」', '»']);
    (ends_sentence && is_heading && !is_quoted && before.contains(char::is_alphabetic)).then_some(at)
}

/// Whether the line is the merge conflict marker `run`, such as `<<<<<<<`, alone or with a label.
pub(crate) fn is_conflict_marker(line: &str, run: &str) -> bool {
    line.strip_prefix(run).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

/// Whether the line opens like `key: value` or `key = value`.
pub(crate) fn has_key(line: &str) -> bool {
    line.split_once([':', '=']).is_some_and(|(key, _)| {
        let is_name = key.chars().all(|c| c.is_alphanumeric() || " _-.\"'/".contains(c));
        is_name && (1..=4).contains(&key.split_whitespace().count())
    })
}

/// An HTML or XML tag.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tag<'a> {
    pub(crate) name: &'a str,
    pub(crate) closing: bool,
    /// The text after the tag.
    pub(crate) rest: &'a str,
}

impl<'a> Tag<'a> {
    /// The tag that a line starts with.
    pub(crate) fn leading(line: &'a str) -> Option<Self> {
        let (tag, rest) = line.trim_start_matches(SPACE).strip_prefix('<')?.split_once('>')?;
        let name = tag.trim_start_matches('/').split([' ', '\t', '/']).next()?;
        name.starts_with(|c: char| c.is_alphabetic() || c == '|').then_some(Self {
            name,
            closing: tag.starts_with('/'),
            rest: trim(rest),
        })
    }

    /// The tags in a line, each with its byte offset. Mistral's `[THINK]` counts as a tag.
    pub(crate) fn all(line: &'a str) -> impl Iterator<Item = (usize, Self)> {
        /// The search for a tag's end stops after this many bytes, so that a line full of `<` takes linear time.
        const MAX_LENGTH: usize = 200;
        line.match_indices(['<', '[']).filter_map(|(at, _)| {
            let text = &line[at..];
            let in_brackets = |mark: &str| {
                text.strip_prefix(mark).map(|rest| Self { name: "THINK", closing: mark.contains('/'), rest })
            };
            let angled = || Self::leading(&text[..text.floor_char_boundary(MAX_LENGTH)]);
            Some((at, in_brackets("[THINK]").or_else(|| in_brackets("[/THINK]")).or_else(angled)?))
        })
    }

    pub(crate) fn is_closed_in(&self, text: &str) -> bool {
        text.contains(&format!("</{}", self.name)) || (self.name == "THINK" && text.contains("[/THINK]"))
    }

    /// Whether the tag marks its content as an example, a quotation or reasoning, which is not meant to be carried out.
    pub(crate) fn marks_quotation(&self) -> bool {
        self.is_thinking() || ["example", "pre", "code", "draft", "blockquote", "del"].contains(&self.name)
    }

    /// Whether the tag is one that models put around their private reasoning.
    pub(crate) fn is_thinking(&self) -> bool {
        ["think", "thinking", "thought", "thoughts", "reasoning", "scratchpad", "reflection", "analysis"]
            .iter()
            .any(|name| name.eq_ignore_ascii_case(self.name))
    }

    /// The closing thinking tag, such as `</think>`, at the end of a line.
    pub(crate) fn closing_thinking_at_end(line: &'a str) -> Option<Self> {
        let line = trim_end(line);
        if !line.ends_with('>') {
            return None;
        }
        let start = line.rfind("</")?;
        Self::leading(&line[start..]).filter(|tag| tag.is_thinking() && tag.rest.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("**A b:** c: d", Some(("A b", "c: d")))]
    #[case("**A**: **c**", Some(("A", "**c**")))]
    #[case("__A:__c", Some(("A", "c")))]
    #[case("**A: c**", Some(("A", "c")))]
    #[case("**`A`:** c", Some(("A", "c")))]
    #[case("_A: c", Some(("_A", "c")))]
    #[case("A:", Some(("A", "")))]
    #[case("no key", None)]
    fn keys(#[case] text: &str, #[case] expected: Option<(&str, &str)>) {
        assert_eq!(split_key(text), expected);
    }

    #[rstest]
    #[case("`a`", Some("a"))]
    #[case("`` `a` ``", Some("`a`"))]
    #[case("`a` and `b`", None)]
    #[case("`a``", None)]
    #[case("``", None)]
    #[case("a", None)]
    fn code_spans(#[case] text: &str, #[case] expected: Option<&str>) {
        assert_eq!(code_span(text), expected);
    }
}
