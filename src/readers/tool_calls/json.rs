//! JSON objects whose values are read one at a time, so that each keeps its place in the answer.

use std::fmt;
use std::ops::Range;

use indexmap::IndexMap;
use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::diagnostic::Rule;
use crate::source::text::{clip, escape, offset_in, quote};

/// A real call has far fewer keys. The limit bounds the memory that a hostile call can use.
const MAX_KEYS: usize = 1000;

/// What is wrong with a call.
pub(super) struct Fault {
    pub(super) rule: Rule,
    pub(super) message: String,
    pub(super) help: String,
}

impl Fault {
    pub(super) fn new(rule: Rule, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { rule, message: message.into(), help: help.into() }
    }
}

/// Maps a piece of JSON to its byte range in the answer.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    /// The piece is a slice of this answer.
    Answer(&'a str),
    /// The piece was decoded from the JSON string in this byte range, as when `arguments` is JSON inside a string.
    String(usize, usize),
}

impl Origin<'_> {
    /// Decodes `json`, which is the value of `key`, as a string.
    pub(super) fn text(self, key: &'static str, json: &str) -> Result<Text, Fault> {
        let text: String = decode(json, key, "a string")?;
        if text.contains('\0') {
            return Err(Fault::new(
                Rule::InvalidValue,
                format!("{key} has a NUL character"),
                "remove the NUL character; only text can be written",
            ));
        }
        Ok(Text { key, text, bytes: self.byte_range(json) })
    }

    pub(super) fn byte_range(self, json: &str) -> Range<usize> {
        match self {
            Self::Answer(answer) => offset_in(answer, json)..offset_in(answer, json) + json.len(),
            Self::String(start, end) => start..end,
        }
    }
}

/// A decoded string value, with its key and its byte range in the answer.
pub(super) struct Text {
    pub(super) key: &'static str,
    pub(super) text: String,
    pub(super) bytes: Range<usize>,
}

/// A JSON object. Reading a value removes it, so any key that is left at the end is unknown. A null counts as absent.
pub(super) struct Object<'a> {
    values: IndexMap<String, &'a RawValue>,
    pub(super) origin: Origin<'a>,
}

impl<'a> Object<'a> {
    /// `name` is what a message calls the object.
    pub(super) fn parse(json: &'a str, origin: Origin<'a>, name: &str) -> Result<Self, Fault> {
        let Entries(mut values) = serde_json::from_str(json).map_err(|error| {
            let rule = if error.is_eof() { Rule::CutOff } else { Rule::MalformedChange };
            Fault::new(
                rule,
                format!("{name} cannot be read: {}", cause(&error)),
                "write it as one whole JSON object",
            )
        })?;
        values.retain(|_, value| value.get() != "null");
        Ok(Self { values, origin })
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.values.contains_key(key)
    }

    pub(super) fn raw(&mut self, key: &str) -> Option<&'a str> {
        self.values.shift_remove(key).map(RawValue::get)
    }

    /// `kind` describes the expected type for the error message, such as "a list".
    pub(super) fn value<T: Deserialize<'a>>(&mut self, key: &str, kind: &str) -> Result<Option<T>, Fault> {
        self.raw(key).map(|json| decode(json, key, kind)).transpose()
    }

    pub(super) fn optional_text(&mut self, key: &'static str) -> Result<Option<Text>, Fault> {
        self.raw(key).map(|json| self.origin.text(key, json)).transpose()
    }

    pub(super) fn text(&mut self, key: &'static str) -> Result<Text, Fault> {
        self.optional_text(key)?.ok_or_else(|| missing(key))
    }

    /// Rejects any key that has not been read, because an unknown argument may change what the call means.
    pub(super) fn finish(self) -> Result<(), Fault> {
        self.values.first().map_or(Ok(()), |(key, _)| {
            let message = format!("the tool has no argument {}", quote(key));
            Err(Fault::new(Rule::UnknownField, message, "use only the arguments in the tool's definition"))
        })
    }
}

pub(super) fn missing(key: &str) -> Fault {
    Fault::new(
        Rule::MissingField,
        format!("the call has no {key}"),
        format!("send the call again, with {key}"),
    )
}

fn decode<'a, T: Deserialize<'a>>(json: &'a str, key: &str, kind: &str) -> Result<T, Fault> {
    serde_json::from_str(json).map_err(|error| {
        // The JSON has already been parsed once, so the only possible syntax error is an unpaired surrogate.
        let problem = if error.is_data() {
            format!("is not {kind}")
        } else {
            "has half of a surrogate pair".to_owned()
        };
        Fault::new(Rule::InvalidValue, format!("{key} {problem}"), format!("give {key} as {kind}"))
    })
}

/// The parser's message without its line and column, which may be relative to a piece of the answer.
pub(super) fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    escape(&clip(message, 120)).into_owned()
}

/// The entries of an object. Unlike a plain map, this type rejects a duplicate key.
struct Entries<'a>(IndexMap<String, &'a RawValue>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(IndexMap::new()))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<String, _>()? {
            if self.0.contains_key(&key) {
                return Err(de::Error::custom(format!("it has the key {} twice", quote(&key))));
            } else if self.0.len() == MAX_KEYS {
                return Err(de::Error::custom(format!("it has more than {MAX_KEYS} keys")));
            }
            self.0.insert(key, value);
        }
        Ok(self)
    }
}
