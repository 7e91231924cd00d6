//! The native half of the npm package. Options and results cross as JSON, so no key is named here twice.
#![allow(unreachable_pub, reason = "napi exports only public items")]
#![cfg_attr(test, allow(dead_code, reason = "napi registers nothing in a test"))]

mod options;
mod results;
mod text;

use napi::Result;
use napi::bindgen_prelude::{Uint8Array, Utf16String};
use napi_derive::napi;
use serde_json::json;

use self::options::{Settings, TidyOptions, call, read};
use self::results::or_refusal;
use self::text::{Packed, from_utf16, pack, take_blocks};
use crate::bindings::{self, Failure, Method, OwnedStream, Root};
use crate::driver::Need;
use crate::report::FEEDBACK_BYTES;
use crate::{ApplyError, Exit, InvalidPlanError, Report, StopReason};

#[napi]
pub struct Validator {
    inner: crate::Validator,
}

#[napi]
impl Validator {
    #[napi(constructor)]
    pub fn new(settings: String) -> Result<Self> {
        Ok(Self { inner: read::<Settings>(&settings)?.open()? })
    }

    #[napi]
    pub fn prompt(&self, options: String) -> Result<String> {
        Ok(bindings::prompt(&self.inner, options::root(&options)?.as_ref())?)
    }

    #[napi]
    pub fn check(&self, text: Utf16String, options: String) -> Result<Packed> {
        let mut report = call(Method::Check, &options)?.check(&self.inner, &from_utf16(&text))?;
        let blocks = report.plan.as_mut().map(take_blocks).unwrap_or_default();
        pack(&report.printed(FEEDBACK_BYTES), blocks)
    }

    #[napi]
    pub fn parse(&self, text: Utf16String, options: String) -> Result<Packed> {
        match call(Method::Check, &options)?.check(&self.inner, &from_utf16(&text))? {
            Report { plan: Some(mut plan), .. } => {
                let blocks = take_blocks(&mut plan);
                pack(&plan, blocks)
            }
            Report { document: Some(document), .. } => pack(&document, Vec::new()),
            invalid => pack(&or_refusal(Err(InvalidPlanError::new(invalid).into()))?, Vec::new()),
        }
    }

    #[napi]
    pub fn preview(&self, text: String, options: String) -> Result<String> {
        Ok(or_refusal(call(Method::Preview, &options)?.preview(&self.inner, &text).map(results::preview))?
            .to_string())
    }

    #[napi]
    pub fn apply(&self, text: String, options: String) -> Result<String> {
        Ok(or_refusal(call(Method::Apply, &options)?.apply(&self.inner, &text).map(results::applied))?
            .to_string())
    }

    #[napi]
    pub fn print(&self, plan: String) -> Result<String> {
        Ok(or_refusal(self.inner.print(&read(&plan)?).map(|text| json!(text)).map_err(Failure::from))?
            .to_string())
    }

    #[napi]
    pub fn stream(&self, options: String) -> Result<Stream> {
        Ok(Stream { inner: call(Method::Check, &options)?.stream(&self.inner)? })
    }

    #[napi]
    pub fn drive(&self, task: String, options: String, can_ask: bool) -> Result<Session> {
        let (inner, need) = call(Method::Drive, &options)?.drive(&self.inner, &task, can_ask)?;
        Ok(Session { inner, first_need: results::need(need).to_string() })
    }

    #[napi]
    pub fn tidy(&self, text: String, options: String) -> Result<String> {
        let schema = self.inner.formats.schema.clone().unwrap_or_default();
        let tidied = crate::tidy::tidy(&text, &read::<TidyOptions>(&options)?.read()?.with_schema(schema));
        Ok(json!({"text": tidied.text, "diagnostics": tidied.diagnostics}).to_string())
    }
}

#[napi]
pub struct Stream {
    inner: OwnedStream,
}

#[napi]
impl Stream {
    #[napi]
    pub fn push(&mut self, chunk: Uint8Array) -> Result<String> {
        Ok(json!(self.inner.push(&chunk)?).to_string())
    }

    #[napi]
    pub fn finish(&mut self, stop_reason: Option<String>) -> Result<String> {
        let (events, report) = self.inner.finish(stop_reason.as_deref())?;
        Ok(json!({"events": events, "report": results::report(&report)}).to_string())
    }
}

/// A driven task. Each method but `push` returns what the loop needs next.
#[napi]
pub struct Session {
    inner: crate::driver::Session,
    first_need: String,
}

#[napi]
impl Session {
    #[napi]
    pub fn start(&mut self) -> String {
        std::mem::take(&mut self.first_need)
    }

    #[napi]
    pub fn push(&mut self, chunk: Uint8Array) -> bool {
        self.inner.push(&chunk)
    }

    #[napi]
    pub fn answered(&mut self, stop_reason: Option<String>) -> Result<String> {
        next(self.inner.answered(stop_reason.as_deref().map(StopReason::from)))
    }

    #[napi]
    pub fn decided(&mut self, is_allowed: bool) -> Result<String> {
        next(self.inner.decided(is_allowed))
    }

    #[napi]
    pub fn exited(&mut self, status: i32, output: String) -> Result<String> {
        next(self.inner.exited(Exit { status, output }))
    }
}

fn next(need: std::result::Result<Need, ApplyError>) -> Result<String> {
    Ok(results::need(need.map_err(Failure::from)?).to_string())
}

#[napi]
pub fn undo(options: String) -> Result<String> {
    let undone = Root::disk(options::root(&options)?.as_ref())?.undo();
    Ok(or_refusal(undone.map(|undone| json!(undone)).map_err(Failure::from))?.to_string())
}

#[napi]
pub fn parse_lesson(text: String) -> Result<String> {
    Ok(serde_json::to_string(&crate::lesson::parse(&text)).map_err(Failure::value)?)
}

#[napi]
pub fn run(args: Vec<String>) -> u8 {
    crate::cli::run(args.into_iter().map(Into::into))
}
