//! `parse --stream`: one line of JSON for each event, as soon as it is known.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use super::args::OnePlan;
use super::console::{Console, Stream};
use super::files;
use super::setup::Setup;
use super::status::Failure;
use crate::source::MAX_INPUT;
use crate::{Event, Report};

pub(super) fn read(args: &OnePlan, console: &Console) -> Result<Report, Failure> {
    let (setup, path) = (Setup::load(&args.judging.choices())?, args.path.as_path());
    let (input, name): (Box<dyn Read>, _) = match files::is_stdin(path) {
        true => (Box::new(io::stdin()), args.judging.stdin_filename.as_deref()),
        false => (Box::new(File::open(path).map_err(Failure::reading(path))?), Some(path)),
    };
    let (mut input, location) = (BufReader::new(input.take(MAX_INPUT as u64 + 1)), setup.locate(name)?);
    let mut stream = setup.validator.stream(setup.request("", &location, args.repair.allowed()));
    let print = |events: Vec<Event>| events.iter().try_for_each(|event| console.json(Stream::Out, event));
    loop {
        let length = match input.fill_buf() {
            Ok([]) => break,
            Ok(chunk) => print(stream.push(chunk)).map(|()| chunk.len())?,
            Err(error) if error.kind() == ErrorKind::Interrupted => 0,
            Err(error) => return Err(Failure::io(path, "read", &error)),
        };
        input.consume(length);
    }
    let (events, report) = stream.finish(None);
    print(events).map(|()| report)
}
