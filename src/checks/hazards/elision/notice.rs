//! The lines that may be placeholders: comments, notices in brackets, dots, and stubs.

use super::wording::{Wording, has_dots, starts_with_dots};
use crate::checks::hazards::payload::Payload;
use crate::source::text::indent;

const COMMENT_MARKS: [&str; 11] = ["#", "//", "{/*", "/*", "<!--", "--", ";", "%", "{#", "(*", "REM "];
/// The marks of a comment that follows code on its line.
const TRAILING_MARKS: [&str; 5] = ["//", "/*", "<!--", " #", " -- "];
/// JSON has no comments, so models write one under such a key.
const COMMENT_KEYS: [&str; 3] = ["\"//\":", "\"_comment\":", "\"comment\":"];
/// Statements that fill the body of an unimplemented function.
const STUBS: [&str; 7] =
    ["pass", "todo!(", "unimplemented!(", "panic(", "raise NotImplemented", "throw new ", "TODO("];
/// A longer line holds no placeholder.
const MAX_LENGTH: usize = 200;
/// This many bytes before a method are searched for a sign that it belongs to an interface.
const INTERFACE_LOOKBEHIND: usize = 2_000;

#[derive(Clone, Copy)]
pub(super) struct Notice {
    pub(super) wording: Wording,
    /// It follows code on its line.
    pub(super) is_trailing: bool,
}

pub(super) fn is_stub(line: &str) -> bool {
    STUBS.iter().any(|stub| line.starts_with(stub))
}

/// The text of a comment that fills its line.
pub(super) fn comment<'a>(payload: &Payload, line: &'a str) -> Option<&'a str> {
    let docstring = || line.strip_prefix("\"\"\"")?.strip_suffix("\"\"\"");
    let json_comment = || {
        COMMENT_KEYS
            .iter()
            .find_map(|key| line.strip_prefix(key))
            .or(line.starts_with("\"...\":").then_some(line))
    };
    if let Some(text) = docstring().or_else(json_comment) {
        return Some(text);
    }
    let mark = COMMENT_MARKS.into_iter().find(|mark| line.starts_with(mark))?;
    // In prose this is a heading, such as "# Existing code". In C and Rust it starts a directive.
    let is_other_syntax = mark == "#"
        && (!payload.is_code() || line[1..].starts_with(|c: char| c.is_alphabetic() || "[!".contains(c)));
    (!is_other_syntax || has_dots(line)).then(|| line[mark.len()..].trim_start_matches(['/', '#', '!', '*']))
}

impl Notice {
    /// Classifies the line that starts at byte `at`, if the line is or ends in a possible placeholder.
    pub(super) fn of(payload: &Payload, at: usize, whole_line: &str) -> Option<Notice> {
        let line = Some(whole_line.trim()).filter(|line| line.len() <= MAX_LENGTH)?;
        // A code example in prose often leaves code out on purpose, so it is only weak evidence.
        if !payload.is_code() && line.contains(['.', '…']) && !payload.is_unquoted(at + indent(whole_line))
        {
            return Wording::of(line)
                .filter(|wording| *wording >= Wording::Phrase)
                .map(|_| Notice { wording: Wording::Weak, is_trailing: false });
        }
        let alone = |wording| Notice { wording, is_trailing: false };
        if let Some(text) = comment(payload, line) {
            // One line of a multi-line comment is only part of a sentence, so its wording counts for less.
            let (above, rest) = payload.text.split_at(at);
            let mut neighbours =
                above.lines().next_back().into_iter().chain(rest.lines().nth(1)).map(str::trim);
            let is_multi_line = neighbours.any(|other| {
                comment(payload, other).is_some_and(|other| other.contains(char::is_alphabetic))
            });
            return match Wording::of(text)? {
                wording if !is_multi_line || starts_with_dots(text) => Some(alone(wording)),
                Wording::Phrase | Wording::Strong | Wording::Explicit => Some(alone(Wording::Weak)),
                Wording::Weak | Wording::Label => None,
            };
        }
        if !payload.is_code() {
            let (wording, is_marked) = (
                Wording::of(line)?,
                line.starts_with(['[', '(', '<', '_', '*', '.', '…']) && !line.starts_with("* "),
            );
            // A sentence without a leading mark counts only if its wording is at least a placeholder phrase.
            return (is_marked || wording >= Wording::Phrase)
                .then(|| alone(if is_marked { wording } else { Wording::Weak }));
        }
        let trailing = TRAILING_MARKS.into_iter().find_map(|mark| {
            let (start, _) = line.rmatch_indices(mark).next()?;
            let wording = Wording::of(&line[start + mark.len()..])?;
            payload
                .is_unquoted(at + indent(whole_line) + start)
                .then_some(Notice { wording, is_trailing: true })
        });
        trailing.or_else(|| placeholder_in_code(payload, at + indent(whole_line), line).map(alone))
    }
}

/// Classifies a placeholder that is not a comment: dots, or a notice in brackets or in a string.
fn placeholder_in_code(payload: &Payload, at: usize, line: &str) -> Option<Wording> {
    let bare = line.trim_matches([' ', ',', ';', '"', '\'', '-', ':', '[', ']', '(', ')']);
    if ["...", "…"].contains(&bare)
        // A formatter moves the dots of a stub onto the line of its signature, as in `def f(): ...`.
        || (line.ends_with(": ...") && payload.is_new("..."))
        || line.contains("{ ... }")
        || line.contains(") {...}")
    {
        // Python's stubs and interfaces have dots for a body.
        let above =
            &payload.text[payload.text.ceil_char_boundary(at.saturating_sub(INTERFACE_LOOKBEHIND))..at];
        let is_interface = || {
            payload.has_extension("pyi")
                || ["abstractmethod", "Protocol", "overload"].iter().any(|word| above.contains(word))
        };
        return (payload.is_unquoted(at) && !is_interface()).then_some(Wording::Strong);
    }
    if is_stub(line) && !line.starts_with("pass") {
        let wording = Wording::of(line.split(['"', '\'']).nth(1)?)?;
        return (wording >= Wording::Phrase).then_some(Wording::Weak);
    }
    // `...rest,` spreads a variable, and `(a + b)` is code.
    let is_prose = bare.contains(' ')
        && !bare.contains(['=', '{', '}', '+', '"', '\'', '_', '/'])
        && !bare.contains("()");
    let is_marked =
        line.starts_with(['[', '(', '…', '"']) || line.starts_with("... ") || line.starts_with("<...");
    if !(is_prose && is_marked) {
        return None;
    }
    let is_string = line.starts_with('"') || !payload.is_unquoted(at);
    match Wording::of(line)? {
        // A doctest's line starts with dots too.
        _ if is_string => Wording::of(bare.trim_start_matches('.'))
            .filter(|wording| *wording >= Wording::Phrase)
            .map(|_| Wording::Weak),
        Wording::Weak | Wording::Label => None,
        wording => Some(wording),
    }
}
