//! The native half of the npm package. Options and results cross as JSON, so no key is named here twice.
#![allow(unreachable_pub, reason = "napi exports only public items")]
#![cfg_attr(test, allow(dead_code, reason = "napi registers nothing in a test"))]

mod options;
mod text;

use std::sync::Arc;

use napi::Result;
use napi::bindgen_prelude::{Uint8Array, Utf16String};
use napi_derive::napi;
use serde_json::{Value, json};

use self::options::{Options, Root, Settings, TidyOptions, error, read};
use self::text::{Packed, from_utf16, pack, take_blocks};
use crate::job::Job;
use crate::report::FEEDBACK_BYTES;
use crate::stream::Progress;
use crate::{ApplyError, Change, PrintError, Report, Request};

fn printed(report: &Report) -> Value {
    json!(report.printed(FEEDBACK_BYTES, false))
}

/// JavaScript throws this as an `InvalidPlanError`.
fn refusal(report: &Report) -> Value {
    json!({"refused": report.to_string(), "report": printed(report)})
}

fn changes(changes: &[Change]) -> Vec<Value> {
    let text =
        |bytes: &Option<Vec<u8>>| bytes.as_deref().map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    let change = |it: &Change| json!({"path": it.path, "before": text(&it.before), "after": text(&it.after), "executable": it.executable});
    changes.iter().map(change).collect()
}

#[napi]
pub struct Validator {
    inner: Arc<crate::Validator>,
}

#[napi]
impl Validator {
    #[napi(constructor)]
    pub fn new(settings: String) -> Result<Self> {
        Ok(Self { inner: read::<Settings>(&settings)?.open()?.validator.into() })
    }

    #[napi]
    pub fn prompt(&self) -> String {
        self.inner.prompt()
    }

    #[napi]
    pub fn check(&self, text: Utf16String, options: String) -> Result<Packed> {
        let mut report = self.judge(&text, &options)?;
        let blocks = report.plan.as_mut().map(take_blocks).unwrap_or_default();
        pack(&report.printed(FEEDBACK_BYTES, false), blocks)
    }

    #[napi]
    pub fn parse(&self, text: Utf16String, options: String) -> Result<Packed> {
        match self.judge(&text, &options)? {
            Report { plan: Some(mut plan), .. } => {
                let blocks = take_blocks(&mut plan);
                pack(&plan, blocks)
            }
            Report { document: Some(document), .. } => pack(&document, Vec::new()),
            invalid => pack(&refusal(&invalid), Vec::new()),
        }
    }

    fn judge(&self, text: &[u16], options: &str) -> Result<Report> {
        Ok(self.inner.judge(read::<Options>(options)?.job()?.request(&from_utf16(text))))
    }

    #[napi]
    pub fn preview(&self, text: String, options: String) -> Result<String> {
        let job = read::<Options>(&options)?.job()?;
        job.root.as_ref().ok_or_else(|| error("preview needs a root"))?;
        let result = match self.inner.preview_request(job.request(&text)) {
            Ok(it) => json!({
                "report": printed(&it.report),
                "changes": changes(&it.changes),
                "commands": it.commands,
                "diff": it.diff(),
            }),
            Err(invalid) => refusal(invalid.report()),
        };
        Ok(result.to_string())
    }

    #[napi]
    pub fn apply(&self, text: String, options: String) -> Result<String> {
        let mut options: Options = read(&options)?;
        let Some(Root::Folder(root)) = options.root.take() else {
            return Err(error("apply needs a folder as its root"));
        };
        let (root, skips_commands, allows_hazards) =
            (options::open(&root)?, options.skip_commands, options.allow_hazards);
        let job = options.job()?;
        let result =
            match self.inner.apply(Request { skips_commands, allows_hazards, ..job.request(&text) }, &root) {
                Ok(it) => json!({
                    "report": printed(&it.report),
                    "changes": changes(&it.changes),
                    "commands": it.commands,
                    "next": it.next,
                    "recovered": it.recovered,
                }),
                Err(ApplyError::Invalid(invalid)) => refusal(invalid.report()),
                Err(other) => return Err(error(other)),
            };
        Ok(result.to_string())
    }

    #[napi]
    pub fn print(&self, plan: String) -> Result<String> {
        match self.inner.print(&read(&plan)?) {
            Ok(text) => Ok(json!(text).to_string()),
            Err(PrintError::Invalid(invalid)) => Ok(refusal(invalid.report()).to_string()),
            Err(other) => Err(error(other)),
        }
    }

    #[napi]
    pub fn stream(&self, options: String) -> Result<Stream> {
        let job = read::<Options>(&options)?.job()?;
        Ok(Stream { validator: self.inner.clone(), job, progress: Some(Progress::default()) })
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
    validator: Arc<crate::Validator>,
    job: Job,
    /// `None` once it is finished.
    progress: Option<Progress>,
}

#[napi]
impl Stream {
    #[napi]
    pub fn push(&mut self, chunk: Uint8Array) -> Result<String> {
        let progress = self.progress.as_mut().ok_or_else(|| error("the stream is finished"))?;
        serde_json::to_string(&progress.push(&chunk, &self.validator, &self.job.request(""))).map_err(error)
    }

    #[napi]
    pub fn finish(&mut self, stop_reason: Option<String>) -> Result<String> {
        let stop_reason =
            stop_reason.map(|word| word.parse()).transpose().map_err(error)?.or(self.job.stop_reason);
        let progress = self.progress.take().ok_or_else(|| error("the stream is finished"))?;
        let (events, report) =
            progress.finish(&self.validator, Request { stop_reason, ..self.job.request("") });
        Ok(json!({"events": events, "report": printed(&report)}).to_string())
    }
}

#[napi]
pub fn parse_lesson(text: String) -> Result<String> {
    serde_json::to_string(&crate::lesson::parse(&text)).map_err(error)
}

#[napi]
pub fn run(args: Vec<String>) -> u8 {
    crate::cli::run(args.into_iter().map(Into::into))
}
