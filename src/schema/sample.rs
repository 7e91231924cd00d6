//! Examples of how to write a schema's sections, actions and fields, for help texts and the prompt.

use super::definition::{ActionDef, FieldDef, Half, SectionDef};
use super::file::FieldType;
use crate::source::text::list;

impl SectionDef {
    pub(crate) fn heading(&self) -> String {
        format!("## {}", self.name)
    }
}

impl ActionDef {
    pub(crate) fn heading(&self) -> String {
        format!("### `{}`", self.name)
    }

    pub(crate) fn label_heading(&self, half: Half) -> String {
        format!("#### `{}`", self.label(half))
    }
}

impl FieldDef {
    /// Describes the valid values, in words that can follow "must be".
    pub(crate) fn form(&self) -> String {
        if !self.values.is_empty() {
            return list(&self.values, "or");
        }
        let form = match self.kind {
            FieldType::Text => "text",
            FieldType::Bool => "true or false",
            FieldType::Integer => "a whole number",
            FieldType::Lines => "a line number or a range such as 2-25",
            FieldType::Path => "a path",
            FieldType::Resource => "a path or a URL",
            FieldType::Paths => "a nested list of paths",
            FieldType::Map => "a nested list of KEY: value",
        };
        match &self.pattern {
            Some(pattern) => format!("{form} matching /{}/", pattern.written),
            None => form.to_owned(),
        }
    }

    /// A valid value, unless the field has a pattern and the schema gives no example for it.
    pub(crate) fn sample(&self) -> Option<&str> {
        let typical = match self.kind {
            FieldType::Text => "One short sentence.",
            FieldType::Bool => "true",
            FieldType::Integer => "30",
            FieldType::Lines => "2-25",
            FieldType::Path | FieldType::Resource | FieldType::Paths => "path/to/file.txt",
            FieldType::Map => "NAME: \"value\"",
        };
        let sample = self.example.as_ref().or(self.values.first()).map_or(typical, String::as_str);
        self.allows(sample).then_some(sample)
    }

    /// The field as a list item, with `value` on the same line or nested under it as its type needs.
    pub(crate) fn written(&self, value: &str) -> String {
        let gap = if matches!(self.kind, FieldType::Paths | FieldType::Map) { "\n  - " } else { " " };
        format!("- **{}:**{gap}{value}", self.name)
    }

    /// A one-line example of the field, for help texts.
    pub(crate) fn example_line(&self) -> String {
        match self.kind {
            FieldType::Paths | FieldType::Map => {
                format!("\"- **{}:**\" with {} under it", self.name, self.form())
            }
            FieldType::Text if self.example.is_none() && self.values.is_empty() => {
                format!("\"{}\"", self.written("…"))
            }
            _ => format!("\"{}\"", self.written(self.sample().unwrap_or("…"))),
        }
    }
}
