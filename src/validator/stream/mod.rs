//! Reading an answer while the model writes it.
//!
//! Each part of the answer is parsed and checked once, as soon as it ends. That check is only preliminary. An error
//! that it finds is confirmed by validating all the text so far, and the final report comes from validating the whole
//! text.

mod event;
mod first_look;
mod progress;
mod rejection;

use std::borrow::Cow;
use std::fmt;

pub use self::event::Event;
pub(crate) use self::progress::Progress;
use crate::{Report, Request, StopReason, Validator};

/// An answer that arrives in chunks. [`Validator::stream`] starts one.
///
/// ```
/// use plangate::{Event, Request, StopReason, Validator};
///
/// let validator = Validator::new();
/// let mut stream = validator.stream(Request::new(""));
/// let events = stream.push("Sure, here is the plan.\n\n# Greet\n");
/// assert!(matches!(events[..], [Event::Doomed { .. }]));
/// assert!(!stream.finish(None).1.valid);
/// ```
pub struct Stream<'a> {
    validator: Cow<'a, Validator>,
    request: Request<'a>,
    progress: Progress,
}

impl Validator {
    /// Starts to validate an answer that begins with the request's text, which may be empty.
    pub fn stream<'a>(&'a self, request: impl Into<Request<'a>>) -> Stream<'a> {
        let request = request.into();
        // If the configuration cannot be read, `finish` tries again and puts the error in the report.
        let validator =
            self.in_workspace(request.workspace, request.path.is_some()).unwrap_or(Cow::Borrowed(self));
        Stream { validator, request, progress: Progress::new(request.text) }
    }
}

impl Stream<'_> {
    /// Adds a chunk, and returns any new events. A chunk may end in the middle of a UTF-8 character.
    pub fn push(&mut self, chunk: impl AsRef<[u8]>) -> Vec<Event> {
        self.progress.push(chunk.as_ref(), &self.validator, &self.request)
    }

    /// Ends the answer. Returns the last events, and the report on the whole text.
    ///
    /// If you stopped the model after an [`Event::Doomed`], the report's feedback leaves out the errors that were
    /// caused only by stopping early.
    pub fn finish(self, stop_reason: Option<StopReason>) -> (Vec<Event>, Report) {
        let stop_reason = stop_reason.or(self.request.stop_reason);
        self.progress.finish(&self.validator, Request { stop_reason, ..self.request })
    }
}

impl fmt::Debug for Stream<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Stream").field("request", &self.request).finish_non_exhaustive()
    }
}
