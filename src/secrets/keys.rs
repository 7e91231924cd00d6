//! Finds credentials by the key that they are assigned to, as in `password = "…"`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::harmless::{is_harmless, is_placeholder};
use super::values::Setting;
use super::{compile, is_among};

/// The words that make a key's value a credential.
const SECRET_WORDS: &str = "apikey auth authorization credential credentials pass passphrase passwd passwords psk \
    pw pwd requirepass salt token";
/// The word `key` marks a credential after one of these words, as in `api_key`.
const KINDS_OF_KEY: &str = "access account admin api app auth client consumer deploy encryption hmac jwt license \
    master openai private session signing stripe subscription";
/// A key that ends in one of these words describes a credential and does not hold one, as in `password_file`.
const ABOUT_A_SECRET: &str = "count dir enabled endpoint env expiry field file header id ids index kind label \
    length lifetime limit method mode name path pattern policy prefix provider ref regex required size timeout \
    ttl type uri url user username";
const STYLE_SHEETS: &str = "css less sass scss";

pub(super) fn by_key(text: &str, path: &str) -> impl Iterator<Item = Range<usize>> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| compile(r"[A-Za-z_-][\w.-]*"));
    let extension = path.rsplit('.').next().unwrap_or_default();
    let names = NAME.find_iter(if is_among(extension, STYLE_SHEETS) { "" } else { text });
    let mut last_value_end = 0;
    names.filter(|name| names_a_secret(name.as_str())).filter_map(move |key| {
        if key.start() < last_value_end {
            return None;
        }
        let before = &text[text.ceil_char_boundary(key.start().saturating_sub(200))..key.start()];
        let (before, after) = (before.rsplit('\n').next().unwrap_or(before), &text[key.end()..]);
        let setting = Setting { path, before, key: key.as_str(), after };
        let value = setting.value().filter(|value| !is_harmless(&setting, value.clone()))?;
        // The keys inside a value are skipped, unless the value is a placeholder. A placeholder such as
        // `{{ password | default("…") }}` may contain another key with a real credential.
        if !is_placeholder(&after[value.clone()]) {
            last_value_end = key.end() + value.end;
        }
        Some(key.end() + value.start..key.end() + value.end)
    })
}

/// The words of a key such as `DB_PASSWORD` or `apiKey`, in lower case and with spaces between them.
pub(super) fn key_words(key: &str) -> String {
    let mut spaced = String::new();
    for c in key.chars() {
        if c.is_ascii_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphabetic() { c } else { ' ' });
    }
    spaced.make_ascii_lowercase();
    spaced
}

fn names_a_secret(key: &str) -> bool {
    let spaced = key_words(key);
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let Some(&last) = words.last() else { return false };
    let is_strong = |word: &&str| word.ends_with("password") || word.ends_with("secret") || *word == "token";
    let is_key = |pair: &[&str]| pair[1] == "key" && is_among(pair[0], KINDS_OF_KEY);
    let is_constant_key = last == "key" && key.ends_with("_KEY") && !words.contains(&"public");
    // Helm's `existingSecret` is the name of a secret that is stored elsewhere.
    !is_among(last, ABOUT_A_SECRET)
        && !words.ends_with(&["existing", "secret"])
        && (is_among(last, SECRET_WORDS)
            || last.ends_with("token")
            || is_constant_key
            || words.iter().any(is_strong)
            || words.windows(2).any(is_key))
}
