//! String helpers, and safe ways to show strings in messages.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// The characters that count as white space in Markdown's block structure.
pub(crate) const SPACE: [char; 2] = [' ', '\t'];
/// The characters that can come before a line's text in block quotes and list items.
pub(crate) const MARGIN: [char; 3] = [' ', '\t', '>'];

pub(crate) fn is_blank(line: &str) -> bool {
    line.bytes().all(|byte| matches!(byte, b' ' | b'\t'))
}

/// The number of spaces and tabs that a line opens with.
pub(crate) fn indent(line: &str) -> usize {
    line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// Removes spaces and tabs from both ends.
pub(crate) fn trim(text: &str) -> &str {
    trim_end(&text[indent(text)..])
}

pub(crate) fn trim_end(text: &str) -> &str {
    &text[..text.bytes().rposition(|byte| !matches!(byte, b' ' | b'\t')).map_or(0, |last| last + 1)]
}

/// Removes up to `width` leading spaces. Tabs are kept, because files such as Makefiles need them.
pub(crate) fn dedent(line: &str, width: usize) -> &str {
    &line[line.bytes().take(width).take_while(|&byte| byte == b' ').count()..]
}

/// Removes the longest prefix that `line` shares with `margin`. `margin` must be ASCII.
pub(crate) fn strip_margin<'a>(line: &'a str, margin: &str) -> &'a str {
    &line[line.bytes().zip(margin.bytes()).take_while(|(a, b)| a == b).count()..]
}

/// Whether a character is a control character, or is drawn as nothing.
pub(crate) fn is_invisible(c: char) -> bool {
    use GeneralCategory::{Format, LineSeparator, ParagraphSeparator};
    // Unicode classifies these characters as marks or letters, but they are drawn as nothing.
    let filler = matches!(
        c,
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}' | '\u{e0100}'..='\u{e01ef}'
    );
    c.is_control()
        || (!c.is_ascii()
            && (filler || matches!(c.general_category(), Format | LineSeparator | ParagraphSeparator)))
}

/// Escapes text so that it is safe to print within one line: terminal escape codes, line breaks and CI commands such as
/// `::error::` lose their effect.
pub(crate) fn escape(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b':' && byte != b'[') {
        return text.into();
    }
    // The zero-width joiner and non-joiner are kept, because emoji and several scripts need them.
    let hidden = |c| is_invisible(c) && !matches!(c, '\t' | '\u{200c}' | '\u{200d}');
    let starts_command = text.trim_start().starts_with("::");
    if !starts_command && !text.contains(hidden) && !text.contains("##[") {
        return text.into();
    }
    let mut safe = String::from(if starts_command { "\\" } else { "" });
    for c in text.chars() {
        match c {
            '[' if safe.ends_with("##") => safe.push_str("\\["),
            c if hidden(c) => safe.extend(c.escape_default()),
            c => safe.push(c),
        }
    }
    safe.into()
}

/// At most `limit` characters, with `…` for the rest.
pub(crate) fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match (text.len() > limit).then(|| text.char_indices().nth(limit)).flatten() {
        Some((at, _)) => format!("{}…", &text[..at]).into(),
        None => text.into(),
    }
}

/// Prepares a user's text for a message: trimmed, shortened, escaped and put in quotes.
pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", escape(&clip(trim(text), 60)))
}

/// A number with its noun, such as `1 field` or `2 fields`.
pub(crate) fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// Joins items for a sentence, with the word `last` before the last item: `a`, `a or b`, `a, b or c`.
pub(crate) fn list(items: impl IntoIterator<Item = impl Display>, last: &str) -> String {
    let mut items = items.into_iter().peekable();
    let mut joined = items.next().map(|first| first.to_string()).unwrap_or_default();
    while let Some(item) = items.next() {
        let _ = match items.peek() {
            Some(_) => write!(joined, ", {item}"),
            None => write!(joined, " {last} {item}"),
        };
    }
    joined
}

/// The candidate of which `word` is most likely a misspelling.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = clip(word, 64).to_lowercase();
    let similarity = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let shortened = word.len() >= 3 && (candidate.starts_with(&word) || candidate.ends_with(&word));
        let lengthened = word.starts_with(&candidate);
        let at_least = if shortened || lengthened { 0.6 } else { 0.0 };
        // Words of very different lengths cannot be similar enough, so their costly distance is not computed.
        let lengths = [&word, &candidate].map(|text| text.chars().count());
        if 5 * lengths[0].min(lengths[1]) < 3 * lengths[0].max(lengths[1]) {
            return at_least;
        }
        strsim::normalized_damerau_levenshtein(&word, &candidate).max(at_least)
    };
    candidates
        .into_iter()
        .map(|candidate| (similarity(candidate), candidate))
        .filter(|&(similarity, _)| similarity >= 0.6)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, candidate)| candidate)
}

/// `; did you mean …?`, or an empty string if no candidate is similar enough.
pub(crate) fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default()
}

/// The line, counted from 1, that holds a byte. Only line feeds end a line.
pub(crate) fn line_of(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() + 1
}

/// The offset of `part` in `text`. `part` must be a slice of `text`.
pub(crate) fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The lines of a text that are not blank, without white space at either end.
pub(crate) fn trimmed_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// The lengths of the common prefix and the common suffix of two lists. The suffix never overlaps the prefix.
pub(crate) fn shared_ends<T: PartialEq>(old: &[T], new: &[T]) -> (usize, usize) {
    let is_shared = |(old, new): &(&T, &T)| old == new;
    let before = old.iter().zip(new).take_while(is_shared).count();
    (before, old[before..].iter().rev().zip(new[before..].iter().rev()).take_while(is_shared).count())
}

/// Whether `word` is in the space-separated `list`.
pub(crate) fn is_among(word: &str, list: &str) -> bool {
    // The search for a substring is much faster than splitting the list, and rules out almost every word.
    list.contains(word) && list.split(' ').any(|known| known == word)
}

/// The identifiers in a text: its runs of letters, digits and underscores.
pub(crate) fn identifiers(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The runs of letters and digits in a name.
pub(crate) fn words(name: &str) -> impl Iterator<Item = &str> + Clone {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("plain 🟢\ttext", "plain 🟢\ttext")]
    #[case("\x1b[2J\u{9b}\u{202e}", "\\u{1b}[2J\\u{9b}\\u{202e}")]
    #[case("a\n::error::b", "a\\n::error::b")]
    #[case(" ::error::b", "\\ ::error::b")]
    #[case("a ##[error]b", "a ##\\[error]b")]
    fn escaped_text_is_inert(#[case] text: &str, #[case] expected: &str) {
        assert_eq!(escape(text), expected);
        assert_eq!(escape(expected), expected);
    }

    #[rstest]
    #[case("file pth", Some("File Path"))]
    #[case("Path", Some("File Path"))]
    #[case("Do Not Overwrite", None)]
    fn only_a_misspelling_gets_a_suggestion(#[case] word: &str, #[case] expected: Option<&str>) {
        assert_eq!(nearest(word, ["File Path", "Overwrite"]), expected);
    }
}
