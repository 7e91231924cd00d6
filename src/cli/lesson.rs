//! The `lesson` command.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::args::{self, LessonFormat};
use super::console::{Console, Stream};
use super::files;
use super::status::{Failure, Status};
use crate::lesson;
use crate::source::{self, DecodeError};

pub(super) fn run(args: &args::Lesson, console: &Console) -> Result<Status, Failure> {
    let bytes = files::read(&args.path)?;
    let lesson = match source::decode(&bytes) {
        Ok((text, _)) => lesson::parse(&text),
        Err(error @ DecodeError::TooLarge) => {
            console.complain(&Failure::at(&args.path, "read", format!("limit-exceeded: {error}")));
            return Ok(Status::Faulty);
        }
        // A lesson never fails, so what can be read is, under a warning that comes first.
        Err(DecodeError::NotText { cause, span }) => {
            let mut lesson = lesson::parse(&decode_leniently(&bytes));
            let warning = format!(
                "Line {}: the file has {cause}, so characters may be wrong; save it as UTF-8",
                span.start.line
            );
            lesson.warnings.insert(0, warning);
            lesson
        }
    };
    match args.output_format {
        LessonFormat::Human => console.print(Stream::Out, &format!("{lesson}\n"))?,
        LessonFormat::Json => console.json(Stream::Out, &lesson)?,
    }
    Ok(if args.deny_warnings && !lesson.warnings.is_empty() { Status::Faulty } else { Status::Clean })
}

/// Reads the bytes that are not UTF-8 as Windows-1252, which has a character for each, so that none is lost.
/// A byte-order mark for UTF-16 is respected.
fn decode_leniently(bytes: &[u8]) -> String {
    if let Some((encoding, _)) = Encoding::for_bom(bytes).filter(|(encoding, _)| *encoding != UTF_8) {
        return encoding.decode(bytes).0.into_owned();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    text
}
