//! Paths and URLs, read from the source text: a link, a code span or plain text.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use crate::diagnostic::Rule;
use crate::markdown::line::code_span;
use crate::paths::{self, MAX_PATH, PathFault as Fault, Usage, has_extension, is_url};
use crate::source::text::is_invisible;

const PATH_ONLY_HELP: &str =
    "write one path and nothing else, in backticks if it has spaces; remarks go in the Description";
/// Words that models put before a path, and that seldom start a file's name.
const LEADING_REMARKS: &str =
    "a add at create created delete edit existing file in modified modify new path read see the to update";

fn invalid(why: &'static str) -> Fault {
    Fault::invalid(why).help(PATH_ONLY_HELP)
}

/// The path relative to the project root, or the URL as it is.
pub(super) fn read(written: &str, usage: Usage, takes_url: bool) -> Result<String, Fault> {
    let span = code_span(written);
    let text = span.unwrap_or(written);
    if text.len() > 3 * MAX_PATH {
        return Err(invalid("is longer than a path can be"));
    }
    if text.contains('\n') {
        return Err(invalid("goes on to a second line"));
    }
    paths::reject_special_tokens(text)?;
    let (shown, destination) = match link(text)? {
        Some((shown, destination)) => (Some(rendered_text(shown)), destination),
        None if is_url(unbracket(text)) => (None, text),
        None if span.is_some() => (None, code_span_path(text)?),
        None => (None, plain_text_path(text)?),
    };
    let destination = unbracket(destination);
    if is_url(destination) {
        return url(destination, shown, takes_url);
    }
    let is_literal = shown.is_none_or(|shown| shown.contains('%') && is_tail(destination, shown));
    let decoded = match percent_decode_str(destination).decode_utf8() {
        _ if is_literal => Cow::Borrowed(destination),
        decoded => decoded.map_err(|_| invalid("has percent escapes that are not UTF-8"))?,
    };
    let path = paths::normalize(&decoded, usage)?;
    match shown {
        Some(shown)
            if !is_tail(&path, shown) && looks_like_path(shown) && !is_tail(&path, &unescape(shown)) =>
        {
            Err(mismatch())
        }
        // A suffix such as `#L1` is part of the file's name only if the link text shows it too.
        Some(shown) if !is_tail(&path, shown) => refuse_line_number(&path).map(|()| path),
        _ => Ok(path),
    }
}

/// Whether a path is plain text, so that nothing but a line break shows where it ends.
pub(super) fn is_bare(written: &str) -> bool {
    code_span(written).is_none() && !matches!(link(written), Ok(Some(_)))
}

/// Whether `path` was written with a leading slash. The link `[src/a.py](/src/a.py)` does not count, because its text
/// shows the path relative to the project root.
pub(super) fn is_shown_absolute(written: &str, path: &str) -> bool {
    let text = code_span(written).unwrap_or(written);
    match link(text) {
        Ok(Some((shown, destination))) => {
            unbracket(destination).starts_with('/') && rendered_text(shown).trim_start_matches("./") != path
        }
        _ => text.starts_with(['/', '\\']),
    }
}

/// The text of a link to `path`, if that text is misleading. Text that matches the end of the path, with or without the
/// extension, is not misleading.
pub(super) fn misleading_link_text<'a>(written: &'a str, path: &str) -> Option<&'a str> {
    let shown = rendered_text(link(code_span(written).unwrap_or(written)).ok()??.0);
    let ends = |path: &str| is_tail(path, shown) || is_tail(path, &unescape(shown));
    let is_honest = ends(path) || path.rsplit_once('.').is_some_and(|(stem, _)| ends(stem));
    (shown.is_empty() || !is_honest).then_some(shown)
}

/// Splits `[text](destination)`, allowing what Markdown would not: spaces, brackets and parentheses.
fn link(text: &str) -> Result<Option<(&str, &str)>, Fault> {
    let Some(first) = link_separators(text).next() else { return Ok(None) };
    let inner = text
        .strip_prefix('[')
        .and_then(|text| text.strip_suffix(')'))
        .ok_or(invalid("has text beside its link"))?;
    let split = |at: usize| (&inner[..at], inner[at + 2..].trim_matches(' '));
    let mut splits = link_separators(inner).take(8).map(split);
    let valid_split = splits.find(|&(shown, destination)| {
        destination.trim_start_matches('/') == shown
            || (is_balanced(shown, ['[', ']']) && is_balanced(destination, ['(', ')']))
    });
    match valid_split {
        Some((_, destination)) if destination.ends_with('"') && destination.contains(" \"") => {
            Err(invalid("has a link title"))
        }
        Some(_) => Ok(valid_split),
        None if first > 0 => Err(invalid("has text after its link")),
        None => Ok(None),
    }
}

/// The offset of each `](`, where a link's text may end and its destination start.
fn link_separators(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b']', text.as_bytes()).filter(|&at| text[at + 1..].starts_with('('))
}

fn is_balanced(text: &str, [open, close]: [char; 2]) -> bool {
    let step = |depth: usize, c| {
        if c == close { depth.checked_sub(1) } else { Some(depth + usize::from(c == open)) }
    };
    text.chars().try_fold(0, step) == Some(0)
}

/// Accepts a path that is written as plain text, unless part of the text may be a remark or markup.
fn plain_text_path(text: &str) -> Result<&str, Fault> {
    let is_in_italics =
        text.starts_with('_') && text.ends_with('_') && has_extension(text.trim_end_matches('_'));
    let has_marks = text.contains(['`', '<', '>'])
        || text.starts_with("~~")
        || text.starts_with(['*', '"', '\'', '“', '‘', '«'])
        || text.ends_with(['*', '"', '”', '’', ',', ';', ':', '。', '）', '】', '»'])
        || text.strip_suffix('.').is_some_and(has_extension)
        || text.split_once(',').is_some_and(|(first, rest)| has_extension(first) && has_extension(rest))
        || (text.ends_with(')') && text.rsplit_once('(').is_some_and(|(path, _)| has_extension(path)));
    if has_marks
        || is_in_italics
        || is_in_brackets(text)
        || text.starts_with(is_symbol)
        || text.ends_with(is_symbol)
    {
        return Err(invalid("has punctuation, markup or text around the path"));
    }
    if text.starts_with('[')
        && text.ends_with(']')
        && text.split_once("][").is_some_and(|(shown, _)| has_extension(shown))
    {
        return Err(invalid("is a reference-style link"));
    }
    refuse_line_number(text)?;
    let Some((before, last)) = text.rsplit_once(' ') else { return Ok(text) };
    let first = before.split(' ').next().unwrap_or(before);
    if is_in_brackets(first) || LEADING_REMARKS.split(' ').any(|word| word.eq_ignore_ascii_case(first)) {
        return Err(invalid("has text before the path"));
    }
    let ends_path = |word: &str| {
        has_extension(word) || word.ends_with(['/', ',', ';', ':']) || !word.contains(char::is_alphanumeric)
    };
    let is_one_name = (has_extension(last) || last.contains('/')) && !before.split(' ').any(ends_path);
    if is_one_name && !last.ends_with(')') { Ok(text) } else { Err(invalid("has text after the path")) }
}

fn refuse_line_number(path: &str) -> Result<(), Fault> {
    let is_line_number =
        |(file, rest): (&str, &str)| has_extension(file) && rest.starts_with(|c: char| c.is_ascii_digit());
    match path.rsplit_once(':').or(path.rsplit_once("#L")).is_some_and(is_line_number) {
        true => Err(invalid("has a line number after the path")),
        false => Ok(()),
    }
}

/// Accepts a path in backticks, unless it has a remark. Models put remarks such as `(new file)` inside backticks too.
fn code_span_path(text: &str) -> Result<&str, Fault> {
    let is_label = |word: &str| is_in_brackets(word) || word.chars().all(is_symbol);
    let has_label = text.split_once(' ').is_some_and(|(first, _)| !first.is_empty() && is_label(first));
    let has_remark =
        text.ends_with(')') && text.rsplit_once(" (").is_some_and(|(path, _)| has_extension(path));
    if has_label || has_remark { Err(invalid("has a remark beside the path")) } else { Ok(text) }
}

/// Whether one pair of brackets encloses all of `text`. That is true of `(new)`, but not of `(shop)/[id]`.
fn is_in_brackets(text: &str) -> bool {
    [['(', ')'], ['[', ']'], ['{', '}'], ['【', '】'], ['「', '」']].into_iter().any(
        |pair @ [open, close]| {
            text.strip_prefix(open)
                .and_then(|text| text.strip_suffix(close))
                .is_some_and(|inner| is_balanced(inner, pair))
        },
    )
}

fn is_symbol(c: char) -> bool {
    use GeneralCategory::{MathSymbol, OtherSymbol};
    !c.is_ascii()
        && (matches!(c.general_category(), MathSymbol | OtherSymbol) || matches!(c, '\u{fe0f}' | '•'))
}

fn url(url: &str, shown: Option<&str>, takes_url: bool) -> Result<String, Fault> {
    // A name such as Node.js, or a phrase, is not a claim about where the link leads.
    let misleads = |shown: &str| {
        let is_address = looks_like_path(shown)
            && !shown.contains(' ')
            && (shown.contains('/') || !shown.ends_with(".js"));
        let shown = shown.trim_end_matches('/');
        let is_part = url.match_indices(shown).any(|(at, _)| {
            let after = &url[at + shown.len()..];
            let starts = at == 0 || url[..at].ends_with('/') || url[..at].ends_with("//www.");
            starts && (matches!(after, "" | "/") || (!is_url(shown) && after.starts_with(['/', '#', '?'])))
        });
        is_address && !is_part
    };
    if !takes_url {
        Err(Fault::invalid("is a URL, and this key takes only a path"))
    } else if url.contains(is_invisible) {
        Err(Fault::unsafe_path("has a control or invisible character"))
    } else if url.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("file:")) {
        Err(Fault::unsafe_path("is a file: URL, which can name any file on the machine"))
    } else if shown.is_none() && url.contains(' ') {
        Err(invalid("has text after the URL"))
    } else if shown.is_some_and(misleads) {
        Err(mismatch())
    } else {
        Ok(url.to_owned())
    }
}

fn mismatch() -> Fault {
    Fault {
        rule: Rule::PathMismatch,
        why: "is a link whose text and destination differ",
        help: "write the same path in both parts of the link, as in [src/a.py](/src/a.py)",
    }
}

/// Whether the last segments of `path` are those of `shown`.
fn is_tail(path: &str, shown: &str) -> bool {
    fn segments(path: &str) -> impl Iterator<Item = &str> {
        path.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
    }
    let mut rest = segments(path);
    path == shown || segments(shown).all(|part| rest.next() == Some(part))
}

fn looks_like_path(text: &str) -> bool {
    let is_build_file = text.ends_with("file") && text.starts_with(char::is_uppercase);
    has_extension(text)
        || (!text.contains(' ')
            && (is_build_file || text.contains(['/', '\\']) || text.contains(is_invisible)))
}

/// Link text as it is rendered, without emphasis marks or backticks.
fn rendered_text(shown: &str) -> &str {
    let shown = shown.trim().trim_matches('*');
    code_span(shown).unwrap_or(shown)
}

fn unescape(shown: &str) -> String {
    ["_", "[", "]", "(", ")", "*"]
        .iter()
        .fold(shown.to_owned(), |text, mark| text.replace(&format!("\\{mark}"), mark))
}

fn unbracket(text: &str) -> &str {
    text.strip_prefix('<').and_then(|text| text.strip_suffix('>')).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("./a//b/./c.rs", "a/b/c.rs")]
    #[case("src\\app\\main.py", "src/app/main.py")]
    #[case("src\\\\app.py", "src/app.py")]
    #[case("pkg\\__init__.py", "pkg/__init__.py")]
    #[case("(shop)/[id]", "(shop)/[id]")]
    #[case("__pycache__", "__pycache__")]
    #[case("report (1).txt", "report (1).txt")]
    #[case("`New Folder/a.txt`", "New Folder/a.txt")]
    #[case("docs/🚀 launch.md", "docs/🚀 launch.md")]
    #[case("[id]/page.tsx", "[id]/page.tsx")]
    #[case("[year][month]", "[year][month]")]
    #[case("$id/route.tsx", "$id/route.tsx")]
    #[case("$homePage/[...slug].tsx", "$homePage/[...slug].tsx")]
    #[case("[a.txt#L1](a.txt#L1)", "a.txt#L1")]
    #[case("My Notes/to do.txt", "My Notes/to do.txt")]
    #[case("`a (copy)`", "a (copy)")]
    #[case("[a%20b.txt](/a%20b.txt)", "a%20b.txt")]
    #[case("[the notes](</a b.txt>)", "a b.txt")]
    #[case("[`a.py`](/src/a.py)", "src/a.py")]
    #[case("[\\_\\_init\\_\\_.py](/p/__init__.py)", "p/__init__.py")]
    #[case("[a).txt](/a).txt)", "a).txt")]
    #[case(".gitignore", ".gitignore")]
    fn accepted(#[case] written: &str, #[case] expected: &str) {
        assert_eq!(read(written, Usage::Write, false).unwrap(), expected);
    }

    #[rstest]
    #[case("[a](/a) (new)", Rule::InvalidValue)]
    #[case("[a.txt][1]", Rule::InvalidValue)]
    #[case("[the notes](a.txt#L1)", Rule::InvalidValue)]
    #[case("$HOME/.bashrc", Rule::UnsafePath)]
    #[case("`a` (new)", Rule::InvalidValue)]
    #[case("a.py and b.py", Rule::InvalidValue)]
    #[case("Makefile - new", Rule::InvalidValue)]
    #[case("src\\_x.py", Rule::InvalidValue)]
    #[case("`test\\_app.py`", Rule::InvalidValue)]
    #[case("[a\\_b.py](a\\_b.py)", Rule::InvalidValue)]
    #[case("app/\\[id\\]/page.tsx", Rule::InvalidValue)]
    #[case("a\\.txt", Rule::InvalidValue)]
    #[case("\\_\\_init\\_\\_.py", Rule::InvalidValue)]
    #[case("(new) src/a.py", Rule::InvalidValue)]
    #[case("`(new) src/a.py`", Rule::InvalidValue)]
    #[case("`src/a.py (new file)`", Rule::InvalidValue)]
    #[case("[NEW] a.py", Rule::InvalidValue)]
    #[case("new src/a.py", Rule::InvalidValue)]
    #[case("Makefile - see notes.md", Rule::InvalidValue)]
    #[case("📄 src/a.py", Rule::InvalidValue)]
    #[case("📄src/a.py", Rule::InvalidValue)]
    #[case("src/a.py✅", Rule::InvalidValue)]
    #[case("[src/a.py]", Rule::InvalidValue)]
    #[case("(src/a.py)", Rule::InvalidValue)]
    #[case("{path}", Rule::InvalidValue)]
    #[case("_a.py_", Rule::InvalidValue)]
    #[case("a.py**", Rule::InvalidValue)]
    #[case("src/a.py.", Rule::InvalidValue)]
    #[case("src/a.py:12", Rule::InvalidValue)]
    #[case("a.py</s>", Rule::InvalidValue)]
    #[case("`a.py<|im_end|>`", Rule::InvalidValue)]
    #[case("a.py\u{e200}", Rule::InvalidValue)]
    #[case("a.md【4†source】", Rule::InvalidValue)]
    #[case("«a.py»", Rule::InvalidValue)]
    #[case("a.py,b.py", Rule::InvalidValue)]
    #[case("a.py(new)", Rule::InvalidValue)]
    #[case("my\\ file.txt", Rule::InvalidValue)]
    #[case("src/", Rule::InvalidValue)]
    #[case("", Rule::InvalidValue)]
    #[case("[x](/%2e%2e/a)", Rule::UnsafePath)]
    #[case("~/a", Rule::UnsafePath)]
    #[case("\\\\host\\a", Rule::UnsafePath)]
    #[case("sub/.GIT./config", Rule::UnsafePath)]
    #[case("a\u{200b}.py", Rule::UnsafePath)]
    #[case("[a.py](/data.py)", Rule::PathMismatch)]
    fn refused(#[case] written: &str, #[case] rule: Rule) {
        assert_eq!(read(written, Usage::Write, false).unwrap_err().rule, rule);
    }

    #[rstest]
    #[case("[Node.js](https://nodejs.org)", true)]
    #[case("[example.com](https://example.com/a)", true)]
    #[case("[example.com](https://example.com.test/a)", false)]
    #[case("[src/a.py](https://example.com/b)", false)]
    fn link_text_of_urls(#[case] written: &str, #[case] is_honest: bool) {
        assert_eq!(read(written, Usage::Read, true).is_ok(), is_honest);
    }
}
