//! Decoding bytes to text, and encoding text back to bytes.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::span::Span;
use super::table::Source;

/// The largest plan, document or workspace file that is read.
pub(crate) const MAX_INPUT: usize = 16 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum DecodeError {
    #[error("the input is larger than the limit of {} MiB", MAX_INPUT >> 20)]
    TooLarge,
    #[error("{cause} at line {}, column {}", span.start.line, span.start.column)]
    NotText { cause: String, span: Span },
}

/// Reads UTF-8, or UTF-16 with a byte-order mark. The mark stays in the text, so that [`encode`] restores it.
pub(crate) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, &'static Encoding), DecodeError> {
    if bytes.len() > MAX_INPUT {
        return Err(DecodeError::TooLarge);
    }
    let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
    let text = encoding
        .decode_without_bom_handling_and_without_replacement(bytes)
        .ok_or_else(|| malformed(bytes, encoding))?;
    require_text(&text).map(|()| (text, encoding))
}

/// The reverse of [`decode`]. UTF-16 is encoded by hand, because encoding_rs cannot write it.
#[cfg(feature = "cli")]
pub(crate) fn encode<'a>(text: &'a str, encoding: &Encoding) -> Cow<'a, [u8]> {
    let unit = if encoding == encoding_rs::UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
    if encoding == UTF_8 { text.as_bytes().into() } else { text.encode_utf16().flat_map(unit).collect() }
}

/// Rejects a string that is too long or contains a NUL. The Markdown parser would silently replace a NUL with another
/// character.
pub(crate) fn require_text(text: &str) -> Result<(), DecodeError> {
    if text.len() > MAX_INPUT {
        return Err(DecodeError::TooLarge);
    }
    match memchr::memchr(0, text.as_bytes()) {
        Some(at) => Err(not_text(
            &text[..at],
            "a NUL byte (binary data, UTF-32, or UTF-16 without a byte-order mark)",
        )),
        None => Ok(()),
    }
}

/// The error for the first invalid byte or NUL in `bytes`, which have failed to decode.
fn malformed(bytes: &[u8], encoding: &'static Encoding) -> DecodeError {
    let mut before = String::with_capacity(2 * bytes.len() + 4);
    let _ = encoding.new_decoder_without_bom_handling().decode_to_string_without_replacement(
        bytes,
        &mut before,
        true,
    );
    let cause = if encoding == UTF_8 { "a byte that is not UTF-8" } else { "half a UTF-16 character" };
    require_text(&before).err().unwrap_or_else(|| not_text(&before, cause))
}

fn not_text(before: &str, cause: &str) -> DecodeError {
    DecodeError::NotText {
        cause: cause.to_owned(),
        span: Source::new(before).span(before.len()..before.len()),
    }
}
