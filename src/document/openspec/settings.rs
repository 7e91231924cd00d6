//! Reads a change's `.openspec.yaml`, and validates it as OpenSpec does.

use crate::document::yaml::{self, Value};

/// The only workflow schema that OpenSpec always has.
const DEFAULT_SCHEMA: &str = "spec-driven";

pub(super) struct Settings {
    /// `None` if the file is not a YAML mapping.
    keys: Option<Vec<(String, Value)>>,
    mentions_skipping: bool,
}

impl Settings {
    pub(super) fn read(text: &str) -> Self {
        Self {
            keys: yaml::mapping(text),
            mentions_skipping: text.lines().any(|line| line.starts_with("skip_specs")),
        }
    }

    fn value(&self, key: &str) -> Option<&Value> {
        self.keys.as_ref()?.iter().find(|(known, _)| known == key).map(|(_, value)| value)
    }

    /// The name of the workflow schema, if it is a custom schema that the project must define.
    pub(super) fn own_schema(&self) -> Option<&str> {
        self.value("schema")?.text().filter(|&name| name != DEFAULT_SCHEMA)
    }

    /// Whether the file has `skip_specs` with any value but false, or with one that cannot be read.
    pub(super) fn skips_specs(&self) -> bool {
        self.value("skip_specs").is_some_and(|value| value.as_bool() != Some(false))
            || (self.keys.is_none() && self.mentions_skipping)
    }

    /// Whether `retire_capabilities` is on. OpenSpec ignores the setting if anything else in the file is invalid.
    pub(super) fn retires(&self) -> bool {
        self.value("retire_capabilities").and_then(Value::as_bool) == Some(true) && self.mistake().is_none()
    }

    /// Why OpenSpec would refuse the file.
    pub(super) fn mistake(&self) -> Option<String> {
        let Some(keys) = &self.keys else {
            return Some("it is not a valid YAML mapping of at most 64 KiB".to_owned());
        };
        let wrong = keys.iter().find_map(|(key, value)| {
            let (is_right, wanted) = match key.as_str() {
                "schema" | "goal" => (is_string(value), "text"),
                "created" => (value.text().is_some_and(is_date), "a date as YYYY-MM-DD"),
                "skip_specs" | "retire_capabilities" => (value.as_bool().is_some(), "true or false"),
                "affected_areas" => {
                    (matches!(value, Value::List(areas) if areas.iter().all(is_string)), "a list of strings")
                }
                "initiative" => (is_initiative(value), "a `store` and an `id`, in kebab-case"),
                _ => return None,
            };
            (!is_right).then(|| format!("`{key}` must be {wanted}"))
        });
        wrong.or_else(|| self.value("schema").is_none().then(|| "it has no `schema`".to_owned()))
    }
}

fn is_string(value: &Value) -> bool {
    let is_number = matches!(value, Value::Plain(text) if text.parse::<f64>().is_ok_and(f64::is_finite));
    value.text().is_some_and(|text| !text.is_empty()) && value.as_bool().is_none() && !is_number
}

fn is_date(text: &str) -> bool {
    text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte }).eq(*b"0000-00-00")
}

fn is_initiative(value: &Value) -> bool {
    let Value::Mapping(parts) = value else { return false };
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
    let is_id = |value: &Value| is_string(value) && value.text().is_some_and(|id| id.split('-').all(is_word));
    matches!(&parts[..], [first, a, second, b] if is_id(a) && is_id(b)
        && matches!([first.text(), second.text()], [Some("store"), Some("id")] | [Some("id"), Some("store")]))
}
