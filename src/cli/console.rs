//! Standard output and standard error.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use clap::ColorChoice;
use serde::Serialize;

use super::status::Failure;
use crate::report::human::RenderOptions;
use crate::report::json;
use crate::source::split_ending;
use crate::source::text::escape;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stream {
    Out,
    Err,
}

#[derive(Debug)]
pub(super) struct Console {
    color: ColorChoice,
}

impl Console {
    pub(super) fn new(color: ColorChoice) -> Self {
        Self { color }
    }

    pub(super) fn look(&self, stream: Stream) -> RenderOptions {
        let color = match (self.color, stream) {
            (ColorChoice::Auto, Stream::Out) => {
                AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
            }
            (ColorChoice::Auto, Stream::Err) => {
                AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never
            }
            (choice, _) => choice == ColorChoice::Always,
        };
        RenderOptions { color, names_commands: true }
    }

    /// Prints text that is already escaped.
    pub(super) fn print(&self, stream: Stream, text: &str) -> Result<(), Failure> {
        self.write(stream, |out| out.write_all(text.as_bytes()))
    }

    pub(super) fn json(&self, stream: Stream, value: &impl Serialize) -> Result<(), Failure> {
        self.write(stream, |out| json::write(BufWriter::with_capacity(32 << 10, out), value))
    }

    /// Prints a document. The bytes go unchanged to a pipe or a file, and are escaped for a terminal.
    pub(super) fn data(&self, bytes: &[u8]) -> Result<(), Failure> {
        self.styled(bytes, io::stdout().is_terminal(), |_| Style::new())
    }

    /// Prints a diff as [`data`](Self::data) prints a document, but in colour if colour is on.
    pub(super) fn diff(&self, bytes: &[u8]) -> Result<(), Failure> {
        // CI may set `CLICOLOR_FORCE` for its log. That must not put colour codes into a diff that goes to a file.
        let may_color = self.color == ColorChoice::Always || io::stdout().is_terminal();
        let look = self.look(Stream::Out);
        self.styled(bytes, may_color, |line| match line.as_bytes().first() {
            Some(b'+') => look.style(AnsiColor::Green),
            Some(b'-') => look.style(AnsiColor::Red),
            Some(b'@') => look.style(AnsiColor::Cyan),
            Some(b'd' | b'n') => look.style(AnsiColor::Yellow),
            _ => Style::new(),
        })
    }

    pub(super) fn print_error(&self, failure: &Failure) {
        let style = self.look(Stream::Err).style(AnsiColor::Red);
        // If standard error cannot be written, only the exit status can report the failure.
        let _ =
            self.print(Stream::Err, &format!("{style}error{style:#}: {}\n", escape(&failure.to_string())));
    }

    fn styled(
        &self,
        bytes: &[u8],
        is_for_people: bool,
        style: impl Fn(&str) -> Style,
    ) -> Result<(), Failure> {
        if !is_for_people {
            return self.write(Stream::Out, |out| out.write_all(bytes));
        }
        let line = |line| format!("{0}{1}{0:#}\n", style(line), escape(split_ending(line).0));
        self.print(
            Stream::Out,
            &String::from_utf8_lossy(bytes).split_inclusive('\n').map(line).collect::<String>(),
        )
    }

    fn write(
        &self,
        stream: Stream,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let out: &mut dyn Write = match stream {
            Stream::Out => &mut AutoStream::always(io::stdout().lock()),
            Stream::Err => &mut AutoStream::always(io::stderr().lock()),
        };
        match write(out).and_then(|()| out.flush()) {
            // A closed pipe, as in `plangate check . | head`, is not a failure. The result of the check still sets the
            // exit status.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::new(format!("cannot write the output: {error}")))
            }
            _ => Ok(()),
        }
    }
}
