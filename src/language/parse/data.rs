//! The parsers of JSON, TOML and YAML. Each has its own limit on depth, or does not recurse.

use std::borrow::Cow;
use std::collections::HashSet;

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use saphyr_parser::Event;
use serde::de::IgnoredAny;

use super::Verdict;
use crate::source::text::line_of;

pub(super) fn json(text: &str) -> Verdict {
    match serde_json::from_str::<IgnoredAny>(text) {
        Ok(_) => repeated_json_key(text),
        Err(error) if json_with_comments(text).parses() => Verdict::Invalid {
            reason: "plain JSON allows no comment, and no comma before a closing bracket".to_owned(),
            line: error.line(),
        },
        Err(error) => json_error(&error),
    }
}

pub(super) fn json_lines(text: &str) -> Verdict {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.find_map(Result::err).map_or(Verdict::Valid, |error| json_error(&error))
}

fn json_error(error: &serde_json::Error) -> Verdict {
    let message = error.to_string();
    let reason = message.split(" at line ").next().unwrap_or_default().to_owned();
    Verdict::Invalid { reason, line: error.line() }
}

pub(super) fn json_with_comments(text: &str) -> Verdict {
    let options = jsonc_parser::ParseOptions {
        allow_missing_commas: false,
        allow_loose_object_property_names: false,
        allow_single_quoted_strings: false,
        ..Default::default()
    };
    match jsonc_parser::parse_to_value(text, &options) {
        Ok(_) => repeated_json_key(text),
        Err(error) if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) => Verdict::TOO_DEEP,
        Err(error) => Verdict::invalid_at(text, error.range().start, error.kind()),
    }
}

fn repeated_json_key(text: &str) -> Verdict {
    let mut scanner = jsonc_parser::Scanner::new(text, &Default::default());
    let (mut objects, mut last_string) = (Vec::<HashSet<Cow<str>>>::new(), Cow::Borrowed(""));
    while let Ok(Some(token)) = scanner.scan() {
        match (token, objects.last_mut()) {
            (Token::OpenBrace, _) => objects.push(HashSet::new()),
            (Token::CloseBrace, _) => _ = objects.pop(),
            (Token::String(text), _) => last_string = text,
            (Token::Colon, Some(keys)) if is_real_key(&last_string) => {
                if let Some(key) = keys.replace(std::mem::take(&mut last_string)) {
                    return Verdict::RepeatedKey {
                        key: key.into(),
                        line: line_of(text, scanner.token_start()),
                    };
                }
            }
            _ => {}
        }
    }
    Verdict::Valid
}

/// Whether a repeat of this key is a fault. JSON comments use keys such as `//`, and YAML's `<<` merges other maps, so
/// those keys may repeat.
fn is_real_key(key: &str) -> bool {
    key.contains(char::is_alphanumeric) && !key.trim_matches(['_', '$', '/']).starts_with("comment")
}

pub(super) fn toml(text: &str) -> Verdict {
    match toml::de::DeTable::parse(text) {
        Ok(_) => Verdict::Valid,
        Err(error) if error.message().contains("recurs") => Verdict::TOO_DEEP,
        Err(error) => {
            Verdict::invalid_at(text, error.span().map_or(0, |span| span.start), error.message().trim())
        }
    }
}

/// An open YAML map.
#[derive(Default)]
struct Map<'a> {
    keys: HashSet<Cow<'a, str>>,
    expects_value: bool,
}

pub(super) fn yaml(text: &str) -> Verdict {
    // An open sequence is `None`.
    let (mut open, mut verdict) = (Vec::<Option<Map>>::new(), Verdict::Valid);
    for event in saphyr_parser::Parser::new_from_str(text) {
        let (event, span) = match event {
            Ok(event) => event,
            Err(error) if error.info().contains("recursion limit") => return Verdict::TOO_DEEP,
            Err(error) => {
                return Verdict::Invalid { reason: error.info().to_owned(), line: error.marker().line() };
            }
        };
        if matches!(event, Event::MappingEnd | Event::SequenceEnd) {
            open.pop();
            continue;
        }
        if let Some(Some(map)) = open.last_mut() {
            if let Event::Scalar(key, ..) = &event
                && !map.expects_value
                && is_real_key(key)
                && !map.keys.insert(key.clone())
                && verdict == Verdict::Valid
            {
                verdict = Verdict::RepeatedKey { key: key.to_string(), line: span.start.line() };
            }
            map.expects_value = !map.expects_value;
        }
        match event {
            Event::MappingStart(..) => open.push(Some(Map::default())),
            Event::SequenceStart(..) => open.push(None),
            _ => {}
        }
    }
    verdict
}
