//! `parse --stream`: one line of JSON for each event, as soon as it is known.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use super::args::OnePlan;
use super::console::{Console, Stream};
use super::files;
use super::setup::Setup;
use super::status::Failure;
use crate::source::MAX_INPUT;
use crate::{Event, Report};

pub(super) fn read(args: &OnePlan, console: &Console) -> Result<Report, Failure> {
    let (setup, path) = (Setup::for_plans(&args.validation, args.job())?, args.path.as_path());
    let input: Box<dyn Read> =
        if files::is_stdin(path) { Box::new(io::stdin()) } else { Box::new(files::open(path)?) };
    let (mut input, location) =
        (BufReader::new(input.take(MAX_INPUT as u64 + 1)), setup.locate(args.location())?);
    let mut stream = setup.validator.stream(setup.request("", &location));
    let print = |events: Vec<Event>| events.iter().try_for_each(|event| console.json(Stream::Out, event));
    loop {
        let length = match input.fill_buf() {
            Ok([]) => break,
            Ok(chunk) => print(stream.push(chunk)).map(|()| chunk.len())?,
            Err(error) if error.kind() == ErrorKind::Interrupted => 0,
            Err(error) => return Err(Failure::at(path, "read", error)),
        };
        input.consume(length);
    }
    // The empty chunk tells the stream that the command kept reading after the last event, and did not stop at an
    // error.
    stream.push("");
    let (events, report) = stream.finish(None);
    print(events).map(|()| report)
}
