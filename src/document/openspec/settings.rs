//! The switches in a change's `.openspec.yaml`.

use saphyr_parser::{Event, Parser, ScalarStyle};

/// The one workflow that OpenSpec always has.
const USUAL_SCHEMA: &str = "spec-driven";
const KEYS: [&str; 4] = ["schema", "created", "skip_specs", "retire_capabilities"];

#[derive(Default)]
pub(super) struct Settings {
    /// The value of each of [`KEYS`], if the file gives it a scalar.
    values: [Option<String>; KEYS.len()],
    has_syntax_error: bool,
}

impl Settings {
    /// This reads the parser's events and builds no tree, so neither nesting nor aliases can exhaust memory.
    pub(super) fn read(yaml: &str) -> Self {
        let (mut settings, mut depth) = (Self::default(), 0);
        // At the top level, keys and values take turns. A key that is not among ours has no index.
        let mut key: Option<Option<usize>> = None;
        for event in Parser::new_from_str(yaml.trim_start_matches(crate::source::BOM)) {
            let scalar = match event {
                Err(_) => return Self { has_syntax_error: true, ..settings },
                Ok((Event::MappingStart(..) | Event::SequenceStart(..), _)) => {
                    depth += 1;
                    continue;
                }
                Ok((Event::MappingEnd | Event::SequenceEnd, _)) => {
                    depth -= 1;
                    None
                }
                // In quotes, `true` is a string and no switch.
                Ok((Event::Scalar(text, style, ..), _)) if style != ScalarStyle::Plain && text == "true" => {
                    None
                }
                Ok((Event::Scalar(text, ..), _)) => Some(text),
                Ok(_) => None,
            };
            match key.take_if(|_| depth == 1) {
                Some(Some(index)) => settings.values[index] = scalar.map(Into::into),
                None if depth == 1 => {
                    key = Some(KEYS.iter().position(|&known| Some(known) == scalar.as_deref()))
                }
                _ => {}
            }
        }
        settings
    }

    pub(super) fn value(&self, key: &str) -> Option<&str> {
        self.values[KEYS.iter().position(|&known| known == key)?].as_deref()
    }

    /// The workflow, if it is one that the project must define.
    pub(super) fn own_schema(&self) -> Option<&str> {
        self.value("schema").filter(|&name| name != USUAL_SCHEMA)
    }

    /// OpenSpec ignores the switch if anything else in the file is wrong.
    pub(super) fn retires(&self) -> bool {
        let is_date = |text: &str| {
            text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte }).eq(*b"0000-00-00")
        };
        self.value("retire_capabilities").is_some_and(|value| value.eq_ignore_ascii_case("true"))
            && self.value("schema").is_some()
            && self.value("created").is_none_or(is_date)
            && !self.has_syntax_error
    }
}
