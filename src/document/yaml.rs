//! Parses the top two levels of a YAML mapping. Deeper events from the parser are discarded and aliases are not
//! expanded, so neither can exhaust memory.

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::source::BOM;

/// Bounds the memory of a long list.
const MAX_SIZE: usize = 64 << 10;

#[derive(Debug)]
pub(super) enum Value {
    /// An unquoted scalar, which may be a number, a boolean or null.
    Plain(String),
    Quoted(String),
    List(Vec<Value>),
    /// Keys and values, alternating.
    Mapping(Vec<Value>),
    /// An alias, which is not expanded.
    Other,
}

impl Value {
    /// The text of a scalar that is not null.
    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Plain(text) if ["", "~", "null", "Null", "NULL"].contains(&text.as_str()) => None,
            Self::Plain(text) | Self::Quoted(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn as_bool(&self) -> Option<bool> {
        let Self::Plain(text) = self else { return None };
        text.to_ascii_lowercase().parse().ok()
    }

    /// The items of a list, or else the value itself.
    pub(super) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }
}

/// The keys and values of `yaml`. `None` if it is invalid, is not a mapping, or is over 64 KiB.
pub(super) fn mapping(yaml: &str) -> Option<Vec<(String, Value)>> {
    if yaml.len() > MAX_SIZE {
        return None;
    }
    let (mut top, mut depth) = (Vec::new(), 0);
    for event in Parser::new_from_str(yaml.trim_start_matches(BOM)) {
        let (event, at) = (event.ok()?.0, depth);
        depth += i32::from(matches!(event, Event::MappingStart(..) | Event::SequenceStart(..)));
        depth -= i32::from(matches!(event, Event::MappingEnd | Event::SequenceEnd));
        let value = match event {
            Event::MappingStart(..) => Value::Mapping(Vec::new()),
            Event::SequenceStart(..) => Value::List(Vec::new()),
            Event::Scalar(text, ScalarStyle::Plain, ..) => Value::Plain(text.into()),
            Event::Scalar(text, ..) => Value::Quoted(text.into()),
            Event::Alias(_) => Value::Other,
            _ => continue,
        };
        match (at, top.last_mut()) {
            (0, _) if !matches!(value, Value::Mapping(_)) => return None,
            (1, _) => top.push(value),
            (2, Some(Value::List(inner) | Value::Mapping(inner))) => inner.push(value),
            _ => {}
        }
    }
    let mut top = top.into_iter();
    Some(
        std::iter::from_fn(|| Some((top.next()?.text().unwrap_or_default().to_owned(), top.next()?)))
            .collect(),
    )
}
