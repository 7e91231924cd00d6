//! Explains why a hunk's old text does not occur in its file.

use super::closest::{self, Closest, SHOWN_CHANGES};
use crate::checks::Context;
use crate::diagnostic::Diagnostic;
use crate::paths::other_unicode_forms;
use crate::plan::{Bounds, Search};
use crate::secrets::{self, MASK};
use crate::source::text::{indent, is_invisible, line_of, list, offset_in};
use crate::source::{Line, NumberedLine};
use crate::workspace::content::Content;

/// A closest match with a lower similarity would mislead, so it is not shown.
const MIN_SCORE: f32 = 0.4;

/// The file in which a FIND does not occur.
#[derive(Clone, Copy)]
pub(super) struct SearchedFile<'a> {
    pub(super) path: &'a str,
    pub(super) content: &'a Content,
    /// No line of it may be quoted.
    pub(super) is_secret: bool,
    pub(super) search: Search,
}

/// Adds the closest place and the cause to `fault`.
pub(super) fn explain(
    mut fault: Diagnostic,
    cx: Context,
    action: &str,
    file: SearchedFile,
    [find, replacement]: [&str; 2],
) -> Diagnostic {
    let content = file.content;
    let ([find_name, replace_name], hunk) = (cx.wording.halves(action), cx.wording.hunk());
    let unnumbered = without_numbers(find);
    let closest = closest::find(&content.text, unnumbered.as_deref().unwrap_or(find))
        .filter(|closest| closest.score >= MIN_SCORE);
    fault.detail = closest.as_ref().map(|closest| evidence(closest, file, find, find_name));
    let is_withheld = file.is_secret || fault.detail.as_ref().is_some_and(|detail| detail.contains(MASK));
    let (cause, help) = if file.search == Search::WHOLE_LINES
        && !find.ends_with('\n')
        && content.text.contains(find)
    {
        (
            "it matches only part of a line".to_owned(),
            format!("copy whole lines into {find_name}, each with its indentation"),
        )
    } else if file.search.bounds == Bounds::Words && content.text.contains(find) {
        ("it matches only part of a longer word".to_owned(), format!("write the whole word in {find_name}"))
    } else if let Some(line) = earlier_hunk(content, find) {
        fault = fault.related(cx.source.line_span(line), format!("this {hunk} changed it"));
        let on_line =
            if cx.wording.has_line_numbers() { format!(", on line {line},") } else { String::new() };
        (
            format!("an earlier {hunk}{on_line} changed that text"),
            format!("match the text as that {hunk} left it, or merge the two {hunk}s"),
        )
    } else if unnumbered.as_ref().is_some_and(|plain| content.text.contains(plain)) {
        (
            "it has line numbers copied from a listing".to_owned(),
            format!("leave the line numbers out of {find_name} and {replace_name}"),
        )
    } else if let Some(cause) =
        closest.as_ref().and_then(|closest| invisible_difference(closest, is_withheld))
    {
        (cause, format!("copy the file's own characters into {find_name}"))
    } else if let Some(line) = already_applied(content, find, replacement, closest.as_ref()) {
        (
            format!(
                "the edit seems already applied, as {replace_name} is at line {line}{}",
                content.line_note()
            ),
            format!("remove this {hunk}"),
        )
    } else if closest.is_some() && is_withheld {
        return fault.help(format!(
            "the closest match has a secret that cannot be shown, so leave the secret's line out of {find_name}, and match the lines next to it"
        ));
    } else if closest.is_some() {
        return fault.help(format!("copy the lines into {find_name} exactly as the file has them"));
    } else {
        (
            "nothing in the file is close to it".to_owned(),
            "check the path, and read the file again".to_owned(),
        )
    };
    fault.message += &format!(": {cause}");
    fault.help(help)
}

/// The closest lines, with their credentials masked. For a secret file, only the line numbers and key names are given.
fn evidence(closest: &Closest, file: SearchedFile, find: &str, find_name: &str) -> String {
    let (text, place) =
        (&file.content.text, format!("closest match: line {}{}", closest.line, file.content.line_note()));
    if file.is_secret {
        let differing = closest.differences().take(SHOWN_CHANGES).map(|(_, found, number)| {
            let key = found.and_then(key_name).map(|key| format!(" ({key})"));
            format!("line {number}{}", key.unwrap_or_default())
        });
        return format!(
            "{place}\nthe file holds secrets, so it is not quoted; it differs at {}",
            list(differing, "and")
        );
    }
    let lines = closest.render(find_name, |line| {
        let start = offset_in(text, line);
        secrets::masked(text, start..start + line.len(), file.path, find)
    });
    // Rounding down keeps a near miss from reading as 100%.
    let percent = ((closest.score * 100.0) as u32).min(99);
    format!("{place}, {percent}% alike\n{lines}").trim_end().to_owned()
}

/// The `KEY` of a line such as `KEY=value`. A value is required, because a line of secret base64 may also end in `=`.
fn key_name(line: &str) -> Option<&str> {
    let (key, value) = line.trim().trim_start_matches("export ").split_once('=')?;
    let key = key.trim_end();
    let is_in = |allowed: fn(&u8) -> bool| {
        key.bytes().all(|byte| allowed(&byte) || byte == b'_' || byte.is_ascii_digit())
    };
    let is_name = is_in(u8::is_ascii_uppercase) || is_in(u8::is_ascii_lowercase);
    (is_name && (1..=40).contains(&key.len()) && value.contains(char::is_alphanumeric)).then_some(key)
}

/// Undoes the earlier hunks, latest first, until `find` occurs. Returns the answer's line of the hunk that was undone
/// last.
fn earlier_hunk(content: &Content, find: &str) -> Option<Line> {
    let mut text = content.history.last().map(|_| content.text.clone())?;
    content.history.iter().rev().find_map(|applied| {
        // Only a pair's first replacement is undone, so offsets after a Match All can be off.
        let bytes =
            text.floor_char_boundary(applied.bytes.start)..text.floor_char_boundary(applied.bytes.end);
        text.replace_range(bytes.clone(), &applied.removed);
        let around = bytes.start.saturating_sub(find.len())..bytes.start + applied.removed.len() + find.len();
        text[text.floor_char_boundary(around.start)..text.ceil_char_boundary(around.end)]
            .contains(find)
            .then_some(applied.line)
    })
}

/// The line at which the file already has the replacement, unless the replacement is so short that it could be there by
/// chance.
fn already_applied(
    content: &Content,
    find: &str,
    replacement: &str,
    closest: Option<&Closest>,
) -> Option<usize> {
    let at =
        content.occurrences(replacement).next().filter(|_| replacement.contains(char::is_alphanumeric))?;
    let line = line_of(&content.text, at);
    // If a hunk only deletes text, its replacement also occurs in the unedited file.
    let is_leftover = find.contains(replacement) && closest.is_some_and(|closest| closest.score > 0.9);
    let is_line = (at == 0 || content.text[..at].ends_with(['\n', ' ', '\t']))
        && content.text[at + replacement.len()..].chars().next().is_none_or(char::is_whitespace);
    (!is_leftover && (is_line || replacement.len() >= 8)).then_some(line)
}

/// Describes a difference that is hard to see, such as tabs for spaces, if the lines differ in no other way.
fn invisible_difference(closest: &Closest, is_withheld: bool) -> Option<String> {
    let pairs: Vec<(&str, &str)> =
        closest.differences().map(|(wanted, found, _)| wanted.zip(found)).collect::<Option<_>>()?;
    let all = |same: &dyn Fn(&str, &str) -> bool| {
        !pairs.is_empty() && pairs.iter().all(|&(wanted, found)| same(wanted, found))
    };
    let without_spaces = |line: &str| line.chars().filter(|c| !matches!(c, ' ' | '\t')).collect::<String>();
    let has_tab = |side: fn(&(&'_ str, &'_ str)) -> bool| pairs.iter().any(side);
    let cause = if all(&|wanted, found| wanted.trim_ascii_end() == found.trim_ascii_end()) {
        "trailing spaces differ"
    } else if all(&|wanted, found| differs_in_accents(wanted, found)) {
        "the Unicode normalization differs: one text has its accents composed, the other decomposed"
    } else if !all(&|wanted, found| {
        without_spaces(found).contains(&without_spaces(wanted))
            && (closest.lines.len() == 1 || without_spaces(found) == without_spaces(wanted))
    }) {
        let is_explained = !is_withheld
            && all(&|wanted, found| with_ascii_look_alikes(found).contains(&with_ascii_look_alikes(wanted)));
        let has_odd_character = pairs.iter().any(|(wanted, found)| !wanted.is_ascii() || !found.is_ascii());
        return (is_explained && has_odd_character).then(|| describe_look_alikes(&pairs));
    } else if has_tab(|(wanted, found)| found.contains('\t') && !wanted.contains('\t')) {
        "the file has tabs where it has spaces"
    } else if has_tab(|(wanted, found)| wanted.contains('\t') && !found.contains('\t')) {
        "it has tabs where the file has spaces"
    } else if all(&|wanted, found| indent(wanted) != indent(found)) {
        "its indentation differs from the file's"
    } else {
        "its spacing differs from the file's"
    };
    Some(cause.to_owned())
}

fn differs_in_accents(wanted: &str, found: &str) -> bool {
    other_unicode_forms(wanted).any(|form| found.contains(&form))
}

fn describe_look_alikes(pairs: &[(&str, &str)]) -> String {
    let only_in = |one: &str, other: &str| {
        let mut odd: Vec<char> = one
            .chars()
            .filter(|&c| ascii_look_alike(c) != Some(c))
            .take(64)
            .filter(|&c| !other.contains(c))
            .collect();
        odd.sort_unstable();
        odd.dedup();
        list(odd.iter().take(4).map(|&c| format!("U+{:04X}", u32::from(c))), "and")
    };
    let (wanted, found): (String, String) = pairs.iter().copied().unzip();
    let sides = [("the file has", only_in(&found, &wanted)), ("the answer has", only_in(&wanted, &found))];
    let sides = sides
        .iter()
        .filter(|(_, points)| !points.is_empty())
        .map(|(side, points)| format!(", {side} {points}"));
    format!("look-alike characters differ{}", sides.collect::<String>())
}

fn with_ascii_look_alikes(line: &str) -> String {
    line.chars().filter_map(ascii_look_alike).collect::<String>().replace('…', "...").replace("--", "-")
}

/// The ASCII character that `c` looks like, or `c` itself if there is no such character. `None` if `c` is invisible.
fn ascii_look_alike(c: char) -> Option<char> {
    // Quotes, dashes, then Cyrillic and Greek letters.
    const LOOKS: &str = "‘’‚′ʼ´“”„″‐‑‒–—−×аеорсхуіѕјАВЕКМНОРСТХοΑΒΕΟ";
    const LIKE: &str = "''''''\"\"\"\"------xaeopcxyisjABEKMHOPCTXoABEO";
    match c {
        c if c.is_ascii() => Some(c),
        c if c.is_whitespace() => Some(' '),
        c if is_invisible(c) || c == '\u{fe0f}' => None,
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0),
        c => LOOKS
            .chars()
            .zip(LIKE.chars())
            .find(|&(look, _)| look == c)
            .map_or(Some(c), |(_, like)| Some(like)),
    }
}

/// `find` without its line numbers, if every line has one.
fn without_numbers(find: &str) -> Option<String> {
    let lines: Vec<&str> =
        find.split('\n').map(|line| Some(NumberedLine::parse(line)?.text)).collect::<Option<_>>()?;
    Some(lines.join("\n")).filter(|plain| !plain.trim().is_empty())
}
