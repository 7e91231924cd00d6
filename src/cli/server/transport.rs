//! Messages on standard input and output.
//!
//! The reader of `lsp_server` is not used: it stops for good at the first malformed message, and allocates whatever
//! length a header claims.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::{ErrorCode, Message};
use lsp_types::{ExitNotification, Notification};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::source::MAX_INPUT;

/// This leaves room for the largest plan with the escapes of JSON.
const MAX_MESSAGE: usize = 4 * MAX_INPUT;
/// This many messages are read ahead of the one that is being handled.
const READ_AHEAD: usize = 4;

pub(super) type Incoming = Result<Message, Malformed>;

/// A message that could not be understood.
#[derive(Debug)]
pub(super) struct Malformed {
    /// Null unless it is known to be a request.
    id: Value,
    code: ErrorCode,
    cause: String,
}

impl Malformed {
    fn unreadable(cause: impl ToString) -> Self {
        Self { id: Value::Null, code: ErrorCode::ParseError, cause: cause.to_string() }
    }

    /// Sends the protocol's error. A response of `lsp_server` cannot have a null id.
    pub(super) fn report(self) -> io::Result<()> {
        let error = json!({"code": self.code as i32, "message": self.cause});
        let body = json!({"jsonrpc": "2.0", "id": self.id, "error": error}).to_string();
        let mut out = io::stdout().lock();
        write!(out, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        out.flush()
    }
}

pub(super) fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

pub(super) fn notify<N: Notification>(params: N::Params) -> io::Result<()> {
    send(lsp_server::Notification::new(N::METHOD.into(), params))
}

/// Reads standard input on a thread of its own, up to its end or an `exit`.
pub(super) fn listen() -> io::Result<Receiver<io::Result<Incoming>>> {
    let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
    thread::Builder::new().spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(next) = read(&mut input).transpose() {
            let is_last = match &next {
                Ok(Ok(Message::Notification(it))) => it.method == ExitNotification::METHOD.as_str(),
                other => other.is_err(),
            };
            if sender.send(next).is_err() || is_last {
                break;
            }
        }
    })?;
    Ok(receiver)
}

/// The next message, or `None` at the end of the input.
fn read(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let mut length = Err(Malformed::unreadable("the message has no Content-Length header"));
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(MAX_MESSAGE as u64).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        // After a wrong header, the body that was not read stands before the next header, on the same line.
        match line.rsplit_once("content-length:") {
            Some((_, value)) => length = parse_length(value),
            None if line.is_empty() => break,
            None if line.contains(':') && !line.starts_with(['{', '[']) => {}
            None => return Ok(Some(Err(Malformed::unreadable("a message must start with its headers")))),
        }
    }
    let length = match length {
        Ok(length) => length,
        Err(malformed) => return Ok(Some(Err(malformed))),
    };
    let mut body = Vec::with_capacity(length);
    input.take(length as u64).read_to_end(&mut body)?;
    Ok(Some(parse(&body)))
}

fn parse_length(value: &str) -> Result<usize, Malformed> {
    match value.trim().parse() {
        Ok(length @ ..=MAX_MESSAGE) => Ok(length),
        _ => Err(Malformed::unreadable(format!(
            "Content-Length must be a number of bytes, up to the limit of {} MiB",
            MAX_MESSAGE >> 20
        ))),
    }
}

fn parse(body: &[u8]) -> Incoming {
    let value: Value = serde_json::from_slice(body)
        .map_err(|error| Malformed::unreadable(format!("the message is not valid JSON: {error}")))?;
    let (id, is_object) = (value.get("id").cloned(), value.is_object());
    match Message::deserialize(value) {
        // A request with an id of the wrong type would pass for a notification, and get no answer.
        Ok(message) if is_object && (id.is_none() || !matches!(message, Message::Notification(_))) => Ok(message),
        _ => Err(Malformed {
            id: id.filter(|id| id.is_number() || id.is_string()).unwrap_or_default(),
            code: ErrorCode::InvalidRequest,
            cause: "a message must be an object with a `method`, and a request's `id` a string or a 32-bit integer"
                .to_owned(),
        }),
    }
}
