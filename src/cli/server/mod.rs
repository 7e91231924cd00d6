//! `server`: a language server, which shows the faults of `check` in an editor.
//!
//! It keeps nothing but the open texts. Every check reads the settings and the neighbouring files again, as `check`
//! does for one file, so no result can be stale and memory does not grow.

mod actions;
mod buffer;
mod diagnostics;
mod open_files;
mod outline;
mod position;
mod project;
mod rule_pages;
mod session;
mod transport;
mod watch;

use std::io;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use self::session::Session;
use super::args;
use super::status::{Failure, Status};

/// How often the files that open plans depend on are looked at. Not every editor reports changes on disk.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// If a look at those files is slow, the next waits this many times as long as it took.
const POLL_BACKOFF: u32 = 50;

pub(super) fn run(args: &args::Server) -> Result<Status, Failure> {
    let choices = args.rules.choices();
    if choices.config.is_none() {
        // A mistyped option ends the server at once. A mistake in a configuration can be corrected while it runs.
        choices.open(&[]).map_err(Failure::new)?;
    }
    serve(Session::new(choices)).map_err(|error| Failure::new(format!("cannot talk to the editor: {error}")))
}

fn serve(mut session: Session) -> io::Result<Status> {
    let (incoming, mut next_poll) = (transport::listen()?, Instant::now());
    loop {
        // Edits that are already waiting come first, so that fast typing causes one check and not one for each key.
        let wait = match session.files.are_checked() {
            true => next_poll.saturating_duration_since(Instant::now()),
            false => Duration::ZERO,
        };
        match incoming.recv_timeout(wait) {
            Ok(message) => {
                if session.handle(message?)?.is_break() {
                    break;
                }
            }
            Err(RecvTimeoutError::Timeout) if !session.files.are_checked() => session.publish()?,
            Err(RecvTimeoutError::Timeout) => {
                let start = Instant::now();
                session.files.look_for_changes_on_disk();
                next_poll = start + POLL_INTERVAL.max(start.elapsed() * POLL_BACKOFF);
            }
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    session.publish()?;
    // The protocol asks for status 1 if the editor leaves without a `shutdown`.
    Ok(if session.is_shut_down() { Status::Clean } else { Status::Invalid })
}
