//! A real value that an overwrite would replace with a mask or a placeholder.
//!
//! Edits are not checked. An edit quotes the value that it replaces, so the model has seen that value and means to
//! replace it.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::payload::{Hazard, Payload, Purpose};
use super::typos::random_keys;
use crate::diagnostic::Rule;
use crate::secrets;
use crate::source::text::{is_among, quote, words};

/// Words that a redaction filter writes in place of a secret, as in `[REDACTED]`.
const MASK_WORDS: [&str; 6] = ["redacted", "masked", "hidden", "filtered", "censored", "scrubbed"];
/// Words that a model writes in place of a value that it has not seen, or will not repeat.
const PLACEHOLDER_WORDS: &str = "changeme existing omitted placeholder redacted replaceme unchanged your";
const PHRASES: [&str; 6] = ["change-me", "change_me", "replace-me", "replace_me", "-here", "_here"];
/// These words are placeholders only if they are the whole value.
const LONE_WORDS: &str = "fixme tbd todo xxx";
const RUNS: [&str; 5] = ["***", "•••", "xxxx", "####", "█"];
const QUOTES: [char; 6] = [' ', '"', '\'', '`', ',', ';'];
/// Only this many bytes of a line are compared, which bounds the time.
const MAX_LINE: usize = 400;
/// Only this many old lines with the same key are compared with a new line.
const MAX_SAME_KEY: usize = 16;
/// Past this many pairs of lines in one file, only the lines with the marks of a mask are compared.
const MAX_COMPARISONS: usize = 20_000;
/// Only this many emptied values of one file are tested for being credentials, which is slow.
const MAX_CREDENTIAL_TESTS: usize = 64;

/// Whether a text has any of the substrings that masks and placeholders are made of. Most lines have none, and are
/// skipped quickly.
fn has_placeholder_marks(text: &str) -> bool {
    static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let words = [PLACEHOLDER_WORDS, LONE_WORDS].into_iter().flat_map(|list| list.split(' '));
        let marks = words.chain(MASK_WORDS).chain(PHRASES).chain(RUNS).chain(["[email", "...", "…", "<"]);
        AhoCorasick::builder().ascii_case_insensitive(true).build(marks).expect("the marks are few and short")
    });
    SEARCH.is_match(text)
}

/// Where a filter's mask, such as `[REDACTED]`, starts in `line`.
fn filter_mask(line: &str) -> Option<usize> {
    if !has_placeholder_marks(line) {
        return None;
    }
    let lower = line.to_ascii_lowercase();
    let word = MASK_WORDS.iter().find_map(|word| {
        let at = lower.find(word)?;
        let start = line[..at].trim_end_matches(['[', '<', '*', '_', '{', '(']).len();
        let is_marked = line[start..at].contains(['[', '<', '*'])
            && line[at + word.len()..].starts_with([']', '>', '*', ':', '_']);
        let is_plain_markup = *word == "hidden" && !line[at..].starts_with("HIDDEN");
        ((is_marked && !is_plain_markup) || line[at..].starts_with("REDACTED")).then_some(start)
    });
    word.or(lower.find("[email"))
}

/// Whether text that a model copied from a file has a mask in it, and so may hide a secret.
pub(in crate::checks) fn has_mask(text: &str) -> bool {
    let has_placeholder = |line: &str| {
        line.split_once(['=', ':']).is_some_and(|(_, value)| is_placeholder(value.trim_matches(QUOTES)))
    };
    text.lines().any(|line| filter_mask(line).is_some() || line.contains("***") || has_placeholder(line))
}

/// Whether a value is a placeholder: `***`, `sk-…1234`, `<API_KEY>`, `your-key-here`.
fn is_placeholder(value: &str) -> bool {
    if !has_placeholder_marks(value) {
        return false;
    }
    let lower = value.to_lowercase();
    let is_bracketed = value.len() > 3
        && value.starts_with('<')
        && value.ends_with('>')
        && !value[1..].contains(['<', '=', '/']);
    let is_shortened =
        (value.contains("...") || value.contains('…')) && !value.contains([' ', '(', '{', '[']);
    let has_word = words(&lower).take(6).any(|word| is_among(word, PLACEHOLDER_WORDS))
        || PHRASES.iter().any(|phrase| lower.contains(phrase));
    let is_filled = RUNS.iter().any(|run| lower.contains(run)) || is_among(&lower, LONE_WORDS);
    is_bracketed || is_shortened || is_filled || has_word || filter_mask(value).is_some()
}

pub(super) fn masked_value(payload: &Payload) -> Option<Hazard> {
    let (at, line) = match payload.purpose {
        // Without the old file, only a filter's mask is certain to hide a real value.
        Purpose::File { may_overwrite: true } => {
            let lower = payload.text.to_ascii_lowercase();
            MASK_WORDS.iter().find(|word| lower.contains(**word))?;
            let follows_key =
                |line: &str, at: usize| line[..at].trim_end_matches(QUOTES).ends_with(['=', ':']);
            payload.lines().find(|(_, line)| filter_mask(line).is_some_and(|at| follows_key(line, at)))?
        }
        Purpose::File { .. } => placeholder_over_real_value(payload, payload.replaced()?)?,
        _ => return None,
    };
    Some(Hazard {
        rule: Rule::MaskedValue,
        at,
        message: format!("{} would take the place of the real value in {}", quote(line), payload.place()),
        help: "use an edit instead of an overwrite, and leave that line out of the edit",
    })
}

/// The first new line that equals a dropped line, except that a placeholder replaces the value.
fn placeholder_over_real_value<'a>(payload: &Payload<'a>, old: &'a str) -> Option<(usize, &'a str)> {
    let short = |line: &'a str| &line.trim()[..line.trim().floor_char_boundary(MAX_LINE)];
    let kept: HashSet<&str> = payload.lines().map(|(_, line)| line.trim()).collect();
    let dropped: BTreeSet<&str> = old
        .lines()
        .filter(|line| !line.trim().is_empty() && !kept.contains(line.trim()))
        .map(short)
        .collect();
    dropped.first()?;
    let (mut comparisons, mut credential_tests) = (0..MAX_COMPARISONS, 0..MAX_CREDENTIAL_TESTS);
    payload.lines().filter(|(_, line)| payload.is_new(line)).find(|&(_, line)| {
        let line = short(line);
        let (has_marks, has_mask) = (has_placeholder_marks(line), filter_mask(line).is_some());
        let Some(key) = key_of(line).filter(|key| has_mask || !key.is_empty()) else { return false };
        // In a program, a value without quotes is code.
        let is_value = !payload.language.is_program() || line.contains(['"', '\'', '`']);
        let with_same_key = dropped.range(key..).take_while(|old| old.starts_with(key)).take(MAX_SAME_KEY);
        with_same_key.take_while(|_| has_marks || comparisons.next().is_some()).any(|old| {
            let changed = changed_values(old, line, key.len());
            let Some((real, new)) =
                changed.filter(|(real, _)| real.contains(char::is_alphanumeric) && !is_placeholder(real))
            else {
                return false;
            };
            if has_mask {
                return filter_mask(old).is_none();
            }
            let is_plain_setting = line.replacen(new, "", 1).contains(['=', ':', '>']) || key.ends_with('(');
            let is_sure = (is_placeholder(new) && is_plain_setting && !is_prose_like(real, new))
                || (is_phrase(new) && random_keys(real).next().is_some());
            let mut was_credential = || {
                credential_tests.next().is_some()
                    && secrets::masked(old, 0..old.len(), payload.path, "") != **old
            };
            // A program may fill in `{password}` at run time. Settings files use `${…}` or `{{…}}` for that, so there
            // `{password}` is a placeholder.
            let is_unfilled = !payload.language.is_program()
                && new
                    .strip_prefix('{')
                    .and_then(|name| name.strip_suffix('}'))
                    .is_some_and(|name| !name.contains('{'));
            is_value
                && (is_sure || ((is_placeholder(new) || is_generic(new) || is_unfilled) && was_credential()))
        })
    })
}

/// The start of a line, up to where a value or a mask may begin.
fn key_of(line: &str) -> Option<&str> {
    // A quoted key, as in JSON, ends at its colon and not at a quote.
    let ends: &[char] = if line.starts_with(['"', '\'']) && line.contains(':') {
        &[':']
    } else {
        &['=', ':', '"', '\'', '>']
    };
    Some(line[..line.find(ends).into_iter().chain(filter_mask(line)).min()?].trim_end())
}

/// The values in which two lines with the same key differ: the text between the nearest delimiters around the difference.
fn changed_values<'a>(old: &'a str, new: &'a str, key_length: usize) -> Option<(&'a str, &'a str)> {
    let is_same_key =
        !old[key_length..].starts_with(|c: char| c.is_alphanumeric() || c == '_') || key_length == 0;
    let is_delimiter = |c: char| "=:\"'`@/&;,".contains(c);
    let common_start =
        old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
    let start = old[..common_start]
        .rfind(|c| is_delimiter(c) || c == '>')
        .map_or(key_length.min(common_start), |at| at + 1);
    let (old, new) = (&old[start..], &new[start..]);
    let common_end = old.bytes().rev().zip(new.bytes().rev()).take_while(|(a, b)| a == b).count();
    let tail = &old[old.ceil_char_boundary(old.len() - common_end)..];
    let tail = tail.find(|c| is_delimiter(c) || c == '<' || c == '#').map_or(0, |at| tail.len() - at);
    let value = |text: &'a str| {
        text[..text.len() - tail].trim_matches(|c| QUOTES.contains(&c) || c == '=' || c == ':')
    };
    is_same_key.then(|| (value(old), value(new)))
}

/// Whether a change may only reword a label, such as "Loading" to "Loading..." or "Name" to "Your name".
fn is_prose_like(old: &str, new: &str) -> bool {
    let is_words = |text: &str| text.chars().all(|c| c.is_alphabetic() || " .,!?…'".contains(c));
    (is_words(old) && is_words(new) && new.contains(char::is_alphabetic))
        || (new.contains(' ') && !new.starts_with('<'))
}

/// Whether a value is a few joined words in any language, such as `TU_CLAVE_AQUI`.
fn is_phrase(value: &str) -> bool {
    value.contains(['_', '-']) && value.chars().all(|c| c.is_alphabetic() || c == '_' || c == '-')
}

/// Whether a value is empty, or says only what kind of value it is.
fn is_generic(value: &str) -> bool {
    let generic = "api dummy example fake key my pass password sample secret some test token value";
    words(&value.to_ascii_lowercase()).all(|word| is_among(word, generic))
        && !value.contains(['$', '{', '%', '('])
}
