//! A long key or hash that an overwrite copies with a few wrong characters.

use std::collections::{HashMap, HashSet};

use super::payload::{Hazard, Payload};
use crate::diagnostic::Rule;
use crate::source::text::{offset_in, shared_ends};

const MIN_KEY_LENGTH: usize = 20;
const MAX_TYPOS: usize = 3;

pub(super) fn retyped_key(payload: &Payload) -> Option<Hazard> {
    let old = payload.replaced().filter(|_| payload.is_whole_file())?;
    let (before, after): (HashSet<&str>, HashSet<&str>) =
        (random_keys(old).collect(), random_keys(payload.text).collect());
    // A key with a few typos usually keeps its first or its last six characters, so keys are looked up by those.
    let ends = |key: &'_ str| [key[..6].to_owned(), key[key.len() - 6..].to_owned()];
    let gone = random_keys(old).filter(|key| !after.contains(key));
    let by_end: HashMap<String, &str> = gone.flat_map(|key| ends(key).map(|end| (end, key))).collect();
    let is_retyped = |key: &&str| {
        let mut similar = ends(key).into_iter().filter_map(|end| by_end.get(&end));
        !before.contains(key) && similar.any(|old| differs_by_typos(old, key))
    };
    let key = random_keys(payload.text).find(is_retyped)?;
    Some(Hazard {
        rule: Rule::MaskedValue,
        at: offset_in(payload.text, key),
        message: format!(
            "a long key or hash in {} would change in only a few characters, which looks like a typo",
            payload.place()
        ),
        help: "use an edit instead of an overwrite, and leave that line out of the edit",
    })
}

fn differs_by_typos(old: &str, new: &str) -> bool {
    let (start, end) = shared_ends(old.as_bytes(), new.as_bytes());
    let (old, new) = (&old[start..old.len() - end], &new[start..new.len() - end]);
    old.len().abs_diff(new.len()) <= MAX_TYPOS
        && old.len() <= 128
        && strsim::levenshtein(old, new) <= MAX_TYPOS
}

/// The long words that switch between digits, small letters and capitals as often as random text does.
pub(super) fn random_keys(text: &str) -> impl Iterator<Item = &str> {
    let is_random = |word: &&str| {
        let pairs = || word.as_bytes().windows(2).filter(|pair| pair.iter().all(u8::is_ascii_alphanumeric));
        let digit_switches =
            pairs().filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
        let case_switches =
            pairs().filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()).count();
        digit_switches >= 3 && 4 * (digit_switches + 2 * case_switches) >= word.len().min(40)
    };
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_+".contains(c));
    words.filter(|word| word.len() >= MIN_KEY_LENGTH).filter(is_random)
}
