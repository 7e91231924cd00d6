//! JSON that is safe to print to a terminal or a CI log.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// Writes `value` on one line.
pub(crate) fn write(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut out, TerminalSafe))?;
    out.write_all(b"\n")
}

/// A formatter that also escapes text that JSON allows unescaped: DEL, the C1 control characters, and the `##[` that
/// starts a CI command.
struct TerminalSafe;

impl Formatter for TerminalSafe {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        let (bytes, mut written) = (fragment.as_bytes(), 0);
        for at in memchr::memchr3_iter(0x7f, 0xc2, b'[', bytes) {
            let (code, length) = match bytes[at..] {
                [0x7f, ..] => (0x7f, 1),
                [0xc2, code @ 0x80..=0x9f, ..] => (code, 2),
                [b'[', ..] if bytes[..at].ends_with(b"##") => (b'[', 1),
                _ => continue,
            };
            out.write_all(&bytes[written..at])?;
            write!(out, "\\u{code:04x}")?;
            written = at + length;
        }
        out.write_all(&bytes[written..])
    }
}
