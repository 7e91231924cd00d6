//! The `lesson` command.

use super::args::{self, PlainFormat};
use super::console::{Console, Stream};
use super::files;
use super::status::{Failure, Status};
use crate::lesson;
use crate::source::{DecodeError, MAX_INPUT, count_breaks};

pub(super) fn run(args: &args::Lesson, console: &Console) -> Result<Status, Failure> {
    let bytes = files::read(&args.path)?;
    if bytes.len() > MAX_INPUT {
        console.print_error(&Failure::at(
            &args.path,
            "read",
            format!("limit-exceeded: {}", DecodeError::TooLarge),
        ));
        return Ok(Status::Invalid);
    }
    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(&bytes);
    let mut lesson = lesson::parse(&text);
    // Parsing a lesson never fails, so a damaged file is read as well as possible. The first warning reports the
    // damage.
    if let Some(at) = text.find(|c| c == '\0' || (has_bad_bytes && c == char::REPLACEMENT_CHARACTER)) {
        let line = count_breaks(&text[..at]) + 1;
        let warning = format!(
            "Line {line}: the file has bytes that are not UTF-8 text, so characters may be wrong; save it as UTF-8"
        );
        lesson.warnings.insert(0, warning);
    }
    match args.output_format {
        PlainFormat::Human => console.print(Stream::Out, &format!("{lesson}\n"))?,
        PlainFormat::Json => console.json(Stream::Out, &lesson)?,
    }
    Ok(if args.deny_warnings && !lesson.warnings.is_empty() { Status::Invalid } else { Status::Clean })
}
