//! Characters that would be replaced by the result of a wrong decoding, such as `Ã©`, `?` or U+FFFD for `é`.

use std::collections::{HashMap, HashSet};

use super::hint::{Hint, Suspect};
use super::payload::{Hazard, Payload};
use crate::diagnostic::Rule;
use crate::source::text::offset_in;

pub(super) fn lossy_text(payload: &Payload) -> Option<Hazard> {
    let compared = || {
        let old = payload.replaced().filter(|old| !old.is_ascii())?;
        let garbled = mojibake(old, payload.text).map(|at| (at, "garbled text (mojibake)"));
        garbled.or_else(|| Some((question_marks(old, payload.text)?, "a question mark")))
    };
    let (at, damage) = replacement_character(payload).map(|at| (at, "U+FFFD")).or_else(compared)?;
    Some(Hazard {
        rule: Rule::LossyText,
        at,
        message: format!("{damage} would go into {} in place of a real character", payload.place()),
        help: "write the real character, or edit only the lines around it",
    })
}

fn replacement_character(payload: &Payload) -> Option<usize> {
    let replaces_text = payload.find().is_some() || payload.old_file.is_some();
    let stands_for_a_letter = |suspect: &Suspect| {
        let parts: Vec<&str> = suspect.line.split('\u{fffd}').collect();
        parts.windows(2).any(|around| {
            let is_in_word =
                around[0].ends_with(char::is_alphabetic) || around[1].starts_with(char::is_alphabetic);
            // Code that handles U+FFFD on purpose has the character alone between quotes or parentheses.
            let is_named =
                around[0].ends_with(['"', '\'', '`', '(']) && around[1].starts_with(['"', '\'', '`', ')']);
            is_in_word || (replaces_text && !is_named)
        })
    };
    let found = payload.suspects(Hint::LostCharacter).find(stands_for_a_letter)?;
    let had_it = payload.replaced().is_some_and(|old| old.contains('\u{fffd}'));
    (!had_it).then_some(found.start)
}

/// Where `new` has a character of `old` as UTF-8 misread as Windows-1252 or Latin-1, such as `Ã©` for `é`. It counts
/// only if `new` has the real character less often than `old` does.
fn mojibake(old: &str, new: &str) -> Option<usize> {
    let mut lost = HashMap::<char, isize>::new();
    for (text, step) in [(old, 1), (new, -1)] {
        text.chars().filter(|c| !c.is_ascii()).for_each(|c| *lost.entry(c).or_default() += step);
    }
    let runs = |text| str::split(text, |c: char| c.is_ascii()).filter(|run| run.chars().nth(1).is_some());
    let known: HashSet<&str> = runs(old).collect();
    let is_garbled = |run: &&str| {
        let bytes: Vec<u8> = run.chars().map_while(windows_1252_byte).collect();
        bytes
            .utf8_chunks()
            .flat_map(|chunk| chunk.valid().chars())
            .any(|c| lost.get(&c).is_some_and(|&count| count > 0))
    };
    runs(new).filter(|run| !known.contains(run)).find(is_garbled).map(|run| offset_in(new, run))
}

fn windows_1252_byte(c: char) -> Option<u8> {
    u8::try_from(c).ok().or_else(|| match *encoding_rs::WINDOWS_1252.encode(c.encode_utf8(&mut [0; 4])).0 {
        [byte] => Some(byte),
        _ => None,
    })
}

/// Where `new` has a word or a line of `old` with question marks for its characters outside ASCII.
fn question_marks(old: &str, new: &str) -> Option<usize> {
    if !new.contains('?') {
        return None;
    }
    let (before, after): (HashSet<&str>, HashSet<&str>) =
        (lines_and_words(old).collect(), lines_and_words(new).collect());
    let gone = before.iter().filter(|piece| !piece.is_ascii() && !after.contains(*piece));
    // Some programs write one `?` for each character, and others write one for each byte.
    let marked = |piece: &str, marks: fn(char) -> usize| -> String {
        piece
            .chars()
            .flat_map(|c| {
                if c.is_ascii() { std::iter::repeat_n(c, 1) } else { std::iter::repeat_n('?', marks(c)) }
            })
            .collect()
    };
    let damaged: HashSet<String> =
        gone.flat_map(|piece| [marked(piece, |_| 1), marked(piece, char::len_utf8)]).collect();
    // `?` and `??` are operators.
    let is_damaged =
        |piece: &&str| !["?", "??"].contains(piece) && !before.contains(piece) && damaged.contains(*piece);
    lines_and_words(new).find(is_damaged).map(|piece| offset_in(new, piece))
}

/// The lines and the words of a text that have a question mark or a character outside ASCII.
fn lines_and_words(text: &str) -> impl Iterator<Item = &str> {
    let is_candidate = |piece: &&str| !piece.is_ascii() || piece.contains('?');
    let words = |line| str::split(line, |c: char| c.is_ascii() && !c.is_alphanumeric() && c != '?');
    text.lines()
        .map(str::trim)
        .filter(is_candidate)
        .flat_map(move |line| words(line).filter(is_candidate).chain([line]))
}
