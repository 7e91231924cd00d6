//! Comments and notices that stand in for text which was left out.
//!
//! The evidence is a comparison: old lines are gone, and a new comment stands where they stood. The comment's
//! [wording](super::notice) is the second signal.

use std::collections::{HashMap, HashSet};

use super::hint::Hint;
use super::notice::{Wording, starts_with_dots};
use super::payload::{Hazard, Payload, Purpose};
use crate::diagnostic::Rule;
use crate::language::Language;
use crate::source::text::{identifiers, indent, quote};

const COMMENT_MARKS: [&str; 11] = ["#", "//", "{/*", "/*", "<!--", "--", ";", "%", "{#", "(*", "REM "];
/// The marks of a comment that follows code on its line.
const TRAILING_MARKS: [&str; 5] = ["//", "/*", "<!--", " #", " -- "];
/// A longer line holds no placeholder.
const MAX_LENGTH: usize = 200;
/// This many lines around a notice are compared word by word, which keeps the time linear.
const MAX_COMPARED: usize = 24;

/// A comment whose words say nothing about leaving text out must stand in the place of this many lines.
const LEAST_UNDER_A_LABEL: usize = 3;
/// What stands in a function that has no code.
const STUBS: [&str; 7] =
    ["pass", "todo!(", "unimplemented!(", "panic(", "raise NotImplemented", "throw new ", "TODO("];

/// A line that may be a placeholder.
#[derive(Clone, Copy)]
struct Notice {
    wording: Wording,
    /// It follows code on its line.
    is_trailing: bool,
}

pub(super) fn elided_content(payload: &Payload) -> Option<Hazard> {
    if payload.purpose == Purpose::Command {
        return None;
    }
    let (at, line) = in_plain_words(payload).or_else(|| in_place_of_dropped_lines(payload))?;
    Some(Hazard {
        rule: Rule::ElidedContent,
        at,
        message: format!(
            "{} would go into {} in place of the text that it stands for",
            quote(line),
            payload.place()
        ),
        help: if payload.is_whole_file() {
            "write the text in full, or change only part of the file with an edit"
        } else {
            "write out every line that should stay, or match only the lines that change"
        },
    })
}

fn in_plain_words<'a>(payload: &Payload<'a>) -> Option<(usize, &'a str)> {
    payload.suspects(Hint::Elision).map(|suspect| (suspect.start, suspect.line)).find(|&(at, line)| {
        let is_plain =
            notice(payload, at, line).is_some_and(|it| it.wording == Wording::Plain && !it.is_trailing);
        let is_set_apart =
            comment(payload, line.trim()).is_some() || line.trim_start().starts_with(['.', '…', '[', '(']);
        // Prose indents its examples, and documentation in a program has its own comment marks.
        let is_example = if payload.is_code() {
            ["///", "//!"].iter().any(|mark| line.trim_start().starts_with(mark))
        } else {
            indent(line) >= 4 && payload.language != Language::Unknown
        };
        is_plain && is_set_apart && !is_example && payload.is_unquoted(at + indent(line))
    })
}

fn in_place_of_dropped_lines<'a>(payload: &Payload<'a>) -> Option<(usize, &'a str)> {
    let old_text = payload.replaced()?;
    let old: Vec<&str> = old_text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let new: Vec<(usize, &str)> = payload.lines().collect();
    let old_places = places(old.iter().copied());
    let is_added = |line: &str| !old_places.contains_key(line.trim());
    let mut notices = (0..new.len())
        .filter(|&nth| is_added(new[nth].1))
        .filter_map(|nth| Some((nth, notice(payload, new[nth].0, new[nth].1)?)))
        .peekable();
    notices.peek()?;

    // A line that occurs once in each text shows where the two correspond.
    let new_places = places(new.iter().map(|(_, line)| line.trim()));
    let mut anchors: Vec<(usize, usize)> = Vec::new();
    for (nth, (_, line)) in new.iter().enumerate().filter(|(_, (_, line))| new_places[line.trim()].is_some())
    {
        anchors.extend(old_places.get(line.trim()).copied().flatten().map(|old_nth| (nth, old_nth)));
    }
    let mut gaps = HashMap::new();
    let mut allowance = 8 * (old.len() + new.len());
    let (nth, _) = notices.find(|&(nth, notice)| {
        let next = anchors.partition_point(|anchor| anchor.0 < nth);
        let (new_start, old_start) =
            anchors[..next].last().map_or((0, 0), |anchor| (anchor.0 + 1, anchor.1 + 1));
        let (new_end, old_end) = anchors.get(next).copied().unwrap_or((new.len(), old.len()));
        let gap = *gaps.entry(next).or_insert_with(|| {
            // Lines that have changed their order make stretches overlap.
            let before =
                old.get(old_start..old_end).filter(|lines| lines.len() <= allowance).unwrap_or_default();
            allowance -= before.len();
            let dropped = before.iter().copied().filter(|line| !new_places.contains_key(line));
            Gap::of(
                payload,
                dropped,
                new[new_start..new_end].iter().map(|(_, line)| line.trim()).filter(|line| is_added(line)),
            )
        });
        let introduces_new_code = new.get(nth + 1).is_some_and(|(_, below)| {
            is_added(below) && indent(below) >= indent(new[nth].1) && below.contains(char::is_alphanumeric)
        });
        match notice.wording {
            Wording::Label => {
                gap.dropped >= LEAST_UNDER_A_LABEL + gap.added
                    && gap.added <= 1
                    && !introduces_new_code
                    && !gap.drops_comments
                    && !notice.is_trailing
            }
            Wording::Weak => {
                gap.dropped > gap.added + 1 && !introduces_new_code && !(notice.is_trailing && gap.added > 1)
            }
            _ if notice.is_trailing => gap.dropped > 0 && gap.dropped + 1 >= gap.added,
            _ => gap.dropped > 0,
        }
    })?;
    Some(new[nth])
}

/// The number of each line, or `None` for a line that occurs more than once.
fn places<'a>(lines: impl Iterator<Item = &'a str>) -> HashMap<&'a str, Option<usize>> {
    let mut places = HashMap::new();
    for (nth, line) in lines.enumerate() {
        places.entry(line).and_modify(|place| *place = None).or_insert(Some(nth));
    }
    places
}

/// The lines of code or prose that differ between two lines that stay. A line that is only reworded counts as neither.
#[derive(Clone, Copy)]
struct Gap {
    dropped: usize,
    added: usize,
    /// A comment is dropped too, so a new one may be that comment in other words.
    drops_comments: bool,
}

impl Gap {
    fn of<'a>(
        payload: &Payload,
        dropped: impl Iterator<Item = &'a str> + Clone,
        added: impl Iterator<Item = &'a str> + Clone,
    ) -> Self {
        let is_content =
            |line: &&str| line.contains(char::is_alphanumeric) && comment(payload, line).is_none();
        let words = |line: &'a str| identifiers(line).take(MAX_LENGTH).collect::<HashSet<_>>();
        let mut candidates: Vec<_> = added.clone().take(MAX_COMPARED).map(words).collect();
        let is_stub = |line: &str| STUBS.iter().any(|stub| line.starts_with(stub));
        let added = added.filter(|line| is_content(line) && !is_stub(line)).count();
        let drops_comments = dropped.clone().any(|line| comment(payload, line).is_some());
        let (mut gap, mut compared) = (Self { dropped: 0, added, drops_comments }, 0);
        for line in dropped.filter(is_content) {
            compared += 1;
            let old = if compared <= MAX_COMPARED { words(line) } else { HashSet::new() };
            match candidates.iter().position(|new| 2 * old.intersection(new).count() > old.len()) {
                Some(at) => {
                    candidates.swap_remove(at);
                    gap.added = gap.added.saturating_sub(1);
                }
                None => gap.dropped += 1,
            }
        }
        gap
    }
}

/// The text of a comment that fills its line.
fn comment<'a>(payload: &Payload, line: &'a str) -> Option<&'a str> {
    let mark = COMMENT_MARKS.into_iter().find(|mark| line.starts_with(mark))?;
    // In prose this is a heading, such as "# Existing code". In C and Rust it starts a directive.
    let is_other_syntax = mark == "#"
        && (!payload.is_code() || line[1..].starts_with(|c: char| c.is_alphabetic() || "[!".contains(c)));
    (!is_other_syntax || line.contains("...") || line.contains('…'))
        .then(|| line[mark.len()..].trim_start_matches(['/', '#', '!', '*']))
}

/// What the line at the byte `at` says, if it is or has a comment or a notice.
fn notice(payload: &Payload, at: usize, whole_line: &str) -> Option<Notice> {
    let line = Some(whole_line.trim()).filter(|line| line.len() <= MAX_LENGTH)?;
    // An example in prose may well leave code out.
    if !payload.is_code() && line.contains(['.', '…']) && !payload.is_unquoted(at + indent(whole_line)) {
        return Wording::of(line)
            .filter(|wording| *wording >= Wording::Strong)
            .map(|_| Notice { wording: Wording::Weak, is_trailing: false });
    }
    let alone = |wording| Notice { wording, is_trailing: false };
    if let Some(text) = comment(payload, line) {
        // The lines of a longer comment are pieces of sentences.
        let (above, rest) = payload.text.split_at(at);
        let mut neighbours = above.lines().next_back().into_iter().chain(rest.lines().nth(1)).map(str::trim);
        let wraps = neighbours
            .any(|other| comment(payload, other).is_some_and(|other| other.contains(char::is_alphabetic)));
        return match Wording::of(text)? {
            wording if !wraps || starts_with_dots(text) => Some(alone(wording)),
            Wording::Strong | Wording::Plain => Some(alone(Wording::Weak)),
            Wording::Weak | Wording::Label => None,
        };
    }
    if !payload.is_code() {
        let (wording, is_marked) = (
            Wording::of(line)?,
            line.starts_with(['[', '(', '<', '_', '*', '.', '…']) && !line.starts_with("* "),
        );
        // An ordinary sentence is a placeholder only in so many words.
        return (is_marked || wording >= Wording::Strong)
            .then(|| alone(if is_marked { wording } else { Wording::Weak }));
    }
    let trailing = TRAILING_MARKS.into_iter().find_map(|mark| {
        let (start, _) = line.rmatch_indices(mark).next()?;
        let wording = Wording::of(&line[start + mark.len()..])?;
        payload.is_unquoted(at + indent(whole_line) + start).then_some(Notice { wording, is_trailing: true })
    });
    trailing.or_else(|| stand_in_for_code(payload, at + indent(whole_line), line).map(alone))
}

/// A line of code that is no comment, and yet stands for other code: dots, or a notice in brackets or in a string.
fn stand_in_for_code(payload: &Payload, at: usize, line: &str) -> Option<Wording> {
    let bare = line.trim_matches([' ', ',', ';', '"', '\'', '-', ':', '[', ']', '(', ')']);
    if ["...", "…", "...\": \"..."].contains(&bare)
        || line.ends_with(": ...")
        || line.contains("{ ... }")
        || line.contains(") {...}")
    {
        // Python's stubs and interfaces have dots for a body.
        let is_interface = || {
            payload.has_extension("pyi")
                || ["abstractmethod", "Protocol", "overload"].iter().any(|word| payload.text.contains(word))
        };
        return (payload.is_unquoted(at) && !is_interface()).then_some(Wording::Strong);
    }
    if STUBS.iter().any(|stub| line.starts_with(stub)) && !line.starts_with("pass") {
        let wording = Wording::of(line.split(['"', '\'']).nth(1)?)?;
        return (wording >= Wording::Strong).then_some(Wording::Weak);
    }
    // `...rest,` spreads a variable, and `(a + b)` is code.
    let is_prose = bare.contains(' ')
        && !bare.contains(['=', '{', '}', '+', '"', '\'', '_', '/'])
        && !bare.contains("()");
    let is_marked =
        line.starts_with(['[', '(', '…', '"']) || line.starts_with("... ") || line.starts_with("<...");
    let wording = Wording::of(line).filter(|_| is_prose && is_marked)?;
    let is_string = line.starts_with('"') || !payload.is_unquoted(at);
    match wording {
        // A doctest's line starts with dots too.
        _ if is_string => Wording::of(bare.trim_start_matches('.'))
            .filter(|wording| *wording >= Wording::Strong)
            .map(|_| Wording::Weak),
        Wording::Weak | Wording::Label => None,
        wording => Some(wording),
    }
}
