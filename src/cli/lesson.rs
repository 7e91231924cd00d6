//! The `lesson` command.

use super::args::{self, PlainFormat};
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
            let mut lesson = lesson::parse(&encoding_rs::UTF_8.decode(&bytes).0);
            let warning = format!(
                "Line {}: the file has {cause}, so characters may be wrong; save it as UTF-8",
                span.start.line
            );
            lesson.warnings.insert(0, warning);
            lesson
        }
    };
    match args.output_format {
        PlainFormat::Human => console.print(Stream::Out, &format!("{lesson}\n"))?,
        PlainFormat::Json => console.json(Stream::Out, &lesson)?,
    }
    Ok(if args.deny_warnings && !lesson.warnings.is_empty() { Status::Faulty } else { Status::Clean })
}
