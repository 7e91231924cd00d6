//! The native module of the npm package. serde converts the options and results, so their keys are not repeated here.
#![allow(unreachable_pub, reason = "napi exports only public items")]
#![cfg_attr(test, allow(dead_code, reason = "napi registers nothing in a test"))]

mod options;
mod results;

use napi::bindgen_prelude::{Uint8Array, Unknown};
use napi::{Env, Result};
use napi_derive::napi;
use serde_json::{Value, json};

use self::options::{Settings, TidyOptions, call, read};
use self::results::or_refusal;
use crate::bindings::{self, Failure, Method, OwnedStream, Parsed, Root};
use crate::driver::Need;
use crate::report::FEEDBACK_BYTES;
use crate::{ApplyError, Exit, StopReason};

#[napi]
pub struct Validator {
    inner: crate::Validator,
}

#[napi]
impl Validator {
    #[napi(constructor)]
    pub fn new(settings: Value) -> Result<Self> {
        Ok(Self { inner: read::<Settings>(settings)?.open()? })
    }

    #[napi]
    pub fn takes_calls(&self) -> bool {
        bindings::takes_calls(&self.inner)
    }

    #[napi]
    pub fn prompt(&self, options: Value) -> Result<String> {
        Ok(bindings::prompt(&self.inner, options::root(options)?.as_ref())?)
    }

    #[napi]
    pub fn check<'env>(&self, env: &'env Env, text: String, options: Value) -> Result<Unknown<'env>> {
        env.to_js_value(&call(Method::Check, options)?.check(&self.inner, &text)?.printed(FEEDBACK_BYTES))
    }

    #[napi]
    pub fn parse<'env>(&self, env: &'env Env, text: String, options: Value) -> Result<Unknown<'env>> {
        match call(Method::Check, options)?.parse(&self.inner, &text) {
            Ok(Parsed::Plan(plan)) => env.to_js_value(&plan),
            Ok(Parsed::Document(document)) => env.to_js_value(&document),
            Err(failure) => env.to_js_value(&or_refusal(Err(failure))?),
        }
    }

    #[napi]
    pub fn preview(&self, text: String, options: Value) -> Result<Value> {
        or_refusal(call(Method::Preview, options)?.preview(&self.inner, &text).map(results::preview))
    }

    #[napi]
    pub fn apply(&self, text: String, options: Value) -> Result<Value> {
        or_refusal(call(Method::Apply, options)?.apply(&self.inner, &text).map(results::applied))
    }

    #[napi]
    pub fn print(&self, env: &Env, plan: Unknown) -> Result<Value> {
        or_refusal(self.inner.print(&env.from_js_value(plan)?).map(Value::from).map_err(Failure::from))
    }

    #[napi]
    pub fn stream(&self, options: Value) -> Result<Stream> {
        Ok(Stream { inner: call(Method::Check, options)?.stream(&self.inner)? })
    }

    #[napi]
    pub fn drive(&self, task: String, options: Value, can_ask: bool) -> Result<Session> {
        let (inner, need) = call(Method::Drive, options)?.drive(&self.inner, &task, can_ask)?;
        Ok(Session { inner, first_need: results::need(need) })
    }

    #[napi]
    pub fn tidy(&self, text: String, options: Value) -> Result<Value> {
        let schema = self.inner.formats.schema.clone().unwrap_or_default();
        let tidied = crate::tidy::tidy(&text, &read::<TidyOptions>(options)?.read()?.with_schema(schema));
        Ok(json!({"text": tidied.text, "diagnostics": tidied.diagnostics}))
    }
}

#[napi]
pub struct Stream {
    inner: OwnedStream,
}

#[napi]
impl Stream {
    #[napi]
    pub fn push(&mut self, chunk: Uint8Array) -> Result<Value> {
        Ok(json!(self.inner.push(&chunk)?))
    }

    #[napi]
    pub fn finish(&mut self, stop_reason: Option<String>) -> Result<Value> {
        let (events, report) = self.inner.finish(stop_reason.as_deref())?;
        Ok(json!({"events": events, "report": results::report(&report)}))
    }
}

/// One run of the agent loop. Each method except `push` returns what the loop needs next.
#[napi]
pub struct Session {
    inner: crate::driver::Session,
    first_need: Value,
}

#[napi]
impl Session {
    #[napi]
    pub fn start(&mut self) -> Value {
        std::mem::take(&mut self.first_need)
    }

    #[napi]
    pub fn push(&mut self, chunk: Uint8Array) -> bool {
        self.inner.push(&chunk)
    }

    #[napi]
    pub fn answered(&mut self, stop_reason: Option<String>) -> Result<Value> {
        next(self.inner.answered(stop_reason.as_deref().map(StopReason::from)))
    }

    #[napi]
    pub fn decided(&mut self, is_allowed: bool) -> Result<Value> {
        next(self.inner.decided(is_allowed))
    }

    #[napi]
    pub fn exited(&mut self, status: i32, output: String) -> Result<Value> {
        next(self.inner.exited(Exit { status, output }))
    }
}

fn next(need: std::result::Result<Need, ApplyError>) -> Result<Value> {
    Ok(results::need(need.map_err(Failure::from)?))
}

#[napi]
pub fn undo(options: Value) -> Result<Value> {
    let undone = Root::disk(options::root(options)?.as_ref())?.undo();
    or_refusal(undone.map(|undone| json!(undone)).map_err(Failure::from))
}

#[napi]
pub fn parse_lesson(text: String) -> Result<Value> {
    Ok(json!(crate::lesson::parse(&text)))
}

#[napi]
pub fn run(args: Vec<String>) -> u8 {
    crate::cli::run(args.into_iter().map(Into::into))
}
