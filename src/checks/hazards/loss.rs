//! Real text that a plan would replace with a mask, a lost character, or nothing.

use std::collections::{BTreeSet, HashSet};

use super::hint::{Hint, Suspect};
use super::payload::{Hazard, Payload, Purpose};
use crate::diagnostic::Rule;
use crate::source::text::{count, quote};

/// Words that a filter puts, between marks, in the place of a secret.
const MASK_WORDS: [&str; 6] = ["redacted", "masked", "hidden", "filtered", "censored", "scrubbed"];
/// What stands for a secret that a model has never seen, or will not repeat.
const STAND_INS: [&str; 8] =
    ["*****", "xxxxxx", "••••", "<your", "your_", "your-", "[email protected]", "[email]"];
/// A mask is looked for in this many bytes of an old line, which bounds the time.
const MAX_LINE: usize = 400;
/// An overwrite that drops fewer lines and fewer bytes than these is a small file rewritten.
const LEAST_LINES: usize = 10;
const LEAST_BYTES: usize = 500;

/// Where a filter's mask, such as `[REDACTED]`, starts in `line`.
fn filter_mask(line: &str) -> Option<usize> {
    let lower = line.to_ascii_lowercase();
    MASK_WORDS.iter().find_map(|word| {
        let at = lower.find(word)?;
        let start = line[..at].trim_end_matches(['[', '<', '*', '_', '{', '(']).len();
        let is_marked = line[start..at].contains(['[', '<', '*'])
            && line[at + word.len()..].starts_with([']', '>', '*', ':', '_']);
        let is_plain_markup = *word == "hidden" && !line[at..].starts_with("HIDDEN");
        ((is_marked && !is_plain_markup) || line[at..].starts_with("REDACTED")).then_some(start)
    })
}

/// Where a mask of any kind starts in `line`. A stand-in is one only in the place of a value.
fn mask(line: &str) -> Option<usize> {
    filter_mask(line).or_else(|| {
        let value = line.find(['=', ':'])?;
        let lower = line[value..].to_ascii_lowercase();
        STAND_INS.iter().filter_map(|stand_in| lower.find(stand_in)).min().map(|at| value + at)
    })
}

/// Whether text that a model copied from a file has a mask in it, and so may hide a secret.
pub(in crate::checks) fn has_mask(text: &str) -> bool {
    text.lines().any(|line| mask(line).is_some() || line.contains("***"))
}

pub(super) fn masked_value(payload: &Payload) -> Option<Hazard> {
    let may_overwrite = payload.purpose == Purpose::File { may_overwrite: true };
    if !may_overwrite && payload.find().is_none() && payload.old_file.is_none() {
        return None;
    }
    let lower = payload.text.to_ascii_lowercase();
    let words: Vec<&str> =
        MASK_WORDS.into_iter().chain(STAND_INS).filter(|word| lower.contains(word)).collect();
    let has_word =
        |&(at, line): &(usize, &str)| words.iter().any(|word| lower[at..at + line.len()].contains(word));
    let suspects = words.first().map(|_| payload.lines().filter(has_word))?;
    let mut masked = suspects.filter_map(|(at, line)| Some((at, line, mask(line)?))).peekable();
    masked.peek()?;
    let kept: HashSet<&str> = payload.lines().map(|(_, line)| line.trim()).collect();
    let old = payload.replaced().map(|old| old.lines().map(str::trim));
    let is_real_and_dropped = |line: &&str| {
        !line.is_empty()
            && !kept.contains(line)
            && mask(&line[..line.floor_char_boundary(MAX_LINE)]).is_none()
    };
    let dropped = old.map(|old| old.filter(is_real_and_dropped).collect::<BTreeSet<_>>());
    let (at, line, _) = masked.find(|&(_, line, start)| {
        let key = line[..start].trim_start().trim_end_matches([' ', '"', '\'']);
        let is_over_real_text = match &dropped {
            Some(dropped) => {
                dropped.range(key..).find(|old| **old != key).is_some_and(|old| old.starts_with(key))
            }
            None => filter_mask(line).is_some() && key.ends_with(['=', ':']),
        };
        is_over_real_text && payload.is_new(line)
    })?;
    Some(Hazard {
        rule: Rule::MaskedValue,
        at,
        message: format!("{} would put a mask over the real value in {}", quote(line), payload.place()),
        help: "leave that line as it is: edit only the lines around it",
    })
}

pub(super) fn lossy_text(payload: &Payload) -> Option<Hazard> {
    let replaces_text = payload.find().is_some() || payload.old_file.is_some();
    let stands_for_a_letter = |suspect: &Suspect| {
        let parts: Vec<&str> = suspect.line.split('\u{fffd}').collect();
        parts.windows(2).any(|around| {
            let is_in_word =
                around[0].ends_with(char::is_alphabetic) || around[1].starts_with(char::is_alphabetic);
            // Code that deals with this character has it alone in quotes.
            let is_named =
                around[0].ends_with(['"', '\'', '`', '(']) && around[1].starts_with(['"', '\'', '`', ')']);
            is_in_word || (replaces_text && !is_named)
        })
    };
    let found = payload.suspects(Hint::LostCharacter).find(stands_for_a_letter)?;
    let had_it = payload.replaced().is_some_and(|old| old.contains('\u{fffd}'));
    (!had_it).then(|| Hazard {
        rule: Rule::LossyText,
        at: found.start,
        message: format!(
            "U+FFFD would go into {} in place of a character that was lost in decoding",
            payload.place()
        ),
        help: "write the real character, or edit only the lines around it",
    })
}

pub(super) fn shrinking_overwrite(payload: &Payload) -> Option<Hazard> {
    let old = payload.old_file.filter(|_| payload.is_whole_file())?.read()?;
    let (before, after) =
        (old.lines().filter(|line| !line.trim().is_empty()).count(), payload.lines().count());
    let (place, is_halved) = (payload.place(), 2 * payload.text.len() < old.len());
    let message = if before > 0 && after == 0 {
        format!("{place} would be emptied")
    } else if is_halved && 2 * after < before && before - after >= LEAST_LINES {
        format!("{place} would shrink from {before} lines of text to {}", count(after, "line"))
    } else if is_halved
        && solid_bytes(old) >= (2 * solid_bytes(payload.text)).max(solid_bytes(payload.text) + LEAST_BYTES)
    {
        format!("{place} would shrink from {} bytes to {}", old.len(), count(payload.text.len(), "byte"))
    } else {
        return None;
    };
    Some(Hazard {
        rule: Rule::ShrinkingOverwrite,
        at: 0,
        message,
        help: "write the whole file, or change only part of it with an edit; to drop text, remove it with an edit",
    })
}

/// White space does not count, as a file that is only formatted more tightly loses nothing.
fn solid_bytes(text: &str) -> usize {
    text.bytes().filter(|byte| !byte.is_ascii_whitespace()).count()
}
