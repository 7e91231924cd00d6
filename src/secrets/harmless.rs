//! Values that appear in the place of a credential, but are not secret.

use std::ops::Range;

use super::is_among;
use super::keys::key_words;
use super::values::Setting;

const NON_SECRET_VALUES: &str = "false include inherit nil no none null off omit on optional read required same-origin str \
    string true write yes";
const TRANSLATION_FOLDERS: &str = "i18n l10n lang locale locales messages translations";

/// Whether a value only says where the credential comes from, or that there is none.
pub(super) fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with(['{', '(']) || name.chars().all(|c| c.is_ascii_uppercase() || c == '_')
    });
    let is_template = [("{", "}"), ("<", ">"), ("%(", ")s")]
        .iter()
        .any(|(open, close)| value.starts_with(open) && value.ends_with(close));
    is_variable
        || is_template
        || !value.contains(char::is_alphanumeric)
        || is_among(&value.trim_end_matches(',').to_ascii_lowercase(), NON_SECRET_VALUES)
}

/// Whether a key's value is clearly not a credential, but a version, a path, a label or a tokenizer's token.
pub(super) fn is_harmless(setting: &Setting, bytes: Range<usize>) -> bool {
    let (operator, value) = (&setting.after[..bytes.start], &setting.after[bytes]);
    let has_only = |text: &str, allowed: fn(&u8) -> bool, marks: &str| {
        text.bytes().all(|byte| allowed(&byte) || marks.as_bytes().contains(&byte))
    };
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    let is_version = (value.starts_with(['^', '~']) || value.contains('.'))
        && has_only(value, u8::is_ascii_digit, "^~<>=.x*");
    let is_path = ["/", "./", "../", "~/"].iter().any(|start| value.starts_with(start))
        && has_only(value, u8::is_ascii_lowercase, "~/._-");
    let is_own_name = !has_digit && key_words(value) == key_words(setting.key);
    let is_message = value.starts_with(char::is_uppercase)
        && value.split(' ').count() >= 3
        && value.split(' ').any(|word| word.eq_ignore_ascii_case("password"));
    let is_translation = setting.path.split('/').any(|folder| is_among(folder, TRANSLATION_FOLDERS));
    let is_special_token = value.starts_with('[') && has_only(value, u8::is_ascii_uppercase, "[]");
    let is_keyword = setting.key == "token" && operator.contains("==") && value.len() <= 8;
    is_version
        || is_path
        || is_own_name
        || is_special_token
        || (!has_digit && (is_message || is_translation || is_keyword))
}
