//! Bytes to text, and back.

use std::borrow::Cow;

use super::span::Span;
use super::table::Source;

/// The largest plan, document or workspace file that is read.
pub(crate) const MAX_INPUT: usize = 16 << 20;

/// How a text was stored. A byte-order mark stays in the text, so encoding restores it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum DecodeError {
    #[error("the input is larger than the limit of {} MiB", MAX_INPUT >> 20)]
    TooLarge,
    #[error("{cause} at line {}, column {}", span.start.line, span.start.column)]
    NotText { cause: String, span: Span },
}

/// Reads UTF-8, or UTF-16 with a byte-order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, Encoding), DecodeError> {
    if bytes.len() > MAX_INPUT {
        return Err(DecodeError::TooLarge);
    }
    let (text, encoding) = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return Err(not_text("", "UTF-32, which is not supported, starts"));
        }
        [0xff, 0xfe, ..] => (utf16(bytes, u16::from_le_bytes)?.into(), Encoding::Utf16Le),
        [0xfe, 0xff, ..] => (utf16(bytes, u16::from_be_bytes)?.into(), Encoding::Utf16Be),
        _ => (Cow::Borrowed(utf8(bytes)?), Encoding::Utf8),
    };
    require_text(&text)?;
    Ok((text, encoding))
}

/// Refuses a string that is too long, or that holds a NUL, which Markdown would replace in silence.
pub(crate) fn require_text(text: &str) -> Result<(), DecodeError> {
    if text.len() > MAX_INPUT {
        return Err(DecodeError::TooLarge);
    }
    match memchr::memchr(0, text.as_bytes()) {
        Some(at) => {
            Err(not_text(&text[..at], "a NUL byte (binary data, or UTF-16 without a byte-order mark)"))
        }
        None => Ok(()),
    }
}

impl Encoding {
    #[cfg(feature = "cli")]
    pub(crate) fn encode(self, text: &str) -> Cow<'_, [u8]> {
        match self {
            Self::Utf8 => text.as_bytes().into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

fn utf8(bytes: &[u8]) -> Result<&str, DecodeError> {
    str::from_utf8(bytes).map_err(|error| {
        let (good, bad) = bytes.split_at(error.valid_up_to());
        not_text(&String::from_utf8_lossy(good), &format!("a byte that is not UTF-8 (0x{:02X})", bad[0]))
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, DecodeError> {
    let (pairs, rest) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(decoded.map_err(|_| not_text(&text, "an unpaired UTF-16 surrogate"))?);
    }
    if rest.is_empty() { Ok(text) } else { Err(not_text(&text, "half a UTF-16 character")) }
}

fn not_text(before: &str, cause: &str) -> DecodeError {
    DecodeError::NotText {
        cause: cause.to_owned(),
        span: Source::new(before).span(before.len()..before.len()),
    }
}
