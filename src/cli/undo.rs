//! The `undo` command.

use serde::Serialize;

use super::args::{self, PlainFormat};
use super::console::{Console, Stream};
use super::files;
use super::setup::open_root;
use super::status::{Failure, Status};
use crate::report::JSON_VERSION;
use crate::source::text::{count, escape};
use crate::workspace::write::HeldSignals;
use crate::{UndoError, Undone};

#[derive(Serialize)]
struct UndoneJson<'a> {
    version: u32,
    #[serde(flatten)]
    undone: &'a Undone,
}

pub(super) fn run(args: &args::Undo, console: &Console) -> Result<Status, Failure> {
    let root = open_root(&args.root)?;
    files::catch_file_size_signal();
    let _signals = HeldSignals::new();
    let (status, printed) = match (root.undo(), args.output_format) {
        (Ok(undone), PlainFormat::Json) => {
            (Status::Clean, console.json(Stream::Out, &UndoneJson { version: JSON_VERSION, undone: &undone }))
        }
        (Ok(undone), PlainFormat::Human) => (Status::Clean, console.print(Stream::Out, &summary(&undone))),
        (Err(error @ UndoError::Write(_)), _) => (Status::Failed, Err(Failure::new(error))),
        (Err(error), _) => (Status::Invalid, Err(Failure::new(error))),
    };
    // The exit status must reflect what happened to the files, even if the report cannot be printed.
    printed.unwrap_or_else(|failure| console.print_error(&failure));
    Ok(status)
}

fn summary(Undone { restored, removed, recovered }: &Undone) -> String {
    let mut summary = String::new();
    if *recovered {
        summary += super::changes::RECOVERED;
    }
    summary.extend(restored.iter().map(|path| format!("restore {}\n", escape(path))));
    summary.extend(removed.iter().map(|path| format!("delete {}\n", escape(path))));
    match restored.len() + removed.len() {
        0 => summary + "The files are as they were before the last apply.\n",
        files => summary + &format!("{} changed\n", count(files, "file")),
    }
}
