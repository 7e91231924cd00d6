//! What the Python and npm packages share: a call's options, and the ways in which it can fail.

#[cfg(feature = "node")]
mod node;
mod options;
#[cfg(feature = "python")]
mod python;

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

pub(crate) use self::options::Method;
use crate::driver::{Limits, Need, Session};
use crate::schema::ChatFormat;
use crate::validator::job::Job;
use crate::validator::settings::ChoiceError;
use crate::validator::stream::Progress;
use crate::{
    Applied, ApplyError, DiskWorkspace, Document, Event, InvalidPlanError, LoadError, MemoryWorkspace, Plan,
    Preview, PrintError, Report, Request, StopReason, UndoError, Validator, Workspace,
};

/// Why a call failed. Each variant becomes a different exception.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// An option is unknown, or has the wrong type.
    #[error("{0}")]
    Type(String),
    #[error("{0}")]
    Value(String),
    #[error("{message}")]
    System { message: String, source: io::Error, path: PathBuf },
    #[error(transparent)]
    Refused(InvalidPlanError),
    #[error(transparent)]
    NotUndone(UndoError),
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// Whether the caller may pass an answer as tool-call objects instead of text.
pub(crate) fn takes_calls(validator: &Validator) -> bool {
    validator.formats.reader().name() == ChatFormat::ToolCalls.name()
}

/// What `parse` returns for a valid text.
pub(crate) enum Parsed {
    Plan(Plan),
    Document(Document),
}

pub(crate) enum Root {
    Disk(DiskWorkspace),
    Memory(MemoryWorkspace),
}

/// All of a method's arguments except the text.
pub(crate) struct Call {
    root: Option<Root>,
    job: Job,
    limits: Limits,
}

/// A stream that owns its validator and options, so that a Python or JavaScript object can hold it.
pub(crate) struct OwnedStream {
    validator: Validator,
    call: Call,
    /// `None` once the stream is finished.
    progress: Option<Progress>,
}

impl Failure {
    pub(crate) fn value(cause: impl ToString) -> Self {
        Self::Value(cause.to_string())
    }
}

impl Root {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        DiskWorkspace::open(path).map(Self::Disk).map_err(|source| Failure::System {
            message: format!("cannot use the root {}: {source}", path.display()),
            path: path.to_owned(),
            source,
        })
    }

    pub(crate) fn workspace(&self) -> &dyn Workspace {
        match self {
            Self::Disk(disk) => disk,
            Self::Memory(memory) => memory,
        }
    }

    pub(crate) fn disk(root: Option<&Self>) -> Result<&DiskWorkspace> {
        if let Some(Self::Disk(disk)) = root {
            Ok(disk)
        } else {
            Err(Failure::Type("this method writes to disk, so it needs a folder as its root".into()))
        }
    }
}

impl Call {
    fn request<'a>(&'a self, text: &'a str) -> Request<'a> {
        Request { workspace: self.root.as_ref().map(Root::workspace), ..self.job.request(text) }
    }

    /// Returns `validator` with the configuration that applies to the root.
    fn configure<'a>(&self, validator: &'a Validator) -> Result<Cow<'a, Validator>> {
        if validator.deny_hazards && self.job.allows_hazards {
            return Err(Failure::value(
                "hazards cannot be both denied and allowed; to allow only some, list their codes in the allow option",
            ));
        }
        Ok(validator.in_workspace(self.root.as_ref().map(Root::workspace), self.job.path.is_some())?)
    }

    pub(crate) fn check(&self, validator: &Validator, text: &str) -> Result<Report> {
        reject_caller_mistake(self.configure(validator)?.check(self.request(text)))
    }

    pub(crate) fn parse(&self, validator: &Validator, text: &str) -> Result<Parsed> {
        match self.check(validator, text)? {
            Report { plan: Some(plan), .. } => Ok(Parsed::Plan(plan)),
            Report { document: Some(document), valid: true, .. } => Ok(Parsed::Document(document)),
            invalid => Err(Failure::Refused(InvalidPlanError::new(invalid))),
        }
    }

    pub(crate) fn preview(&self, validator: &Validator, text: &str) -> Result<Preview> {
        Ok(self.configure(validator)?.preview_request(self.request(text))?)
    }

    pub(crate) fn apply(&self, validator: &Validator, text: &str) -> Result<Applied> {
        Ok(self.configure(validator)?.apply(self.request(text), Root::disk(self.root.as_ref())?)?)
    }

    pub(crate) fn stream(self, validator: &Validator) -> Result<OwnedStream> {
        let validator = self.configure(validator)?.into_owned();
        Ok(OwnedStream { validator, call: self, progress: Some(Progress::default()) })
    }

    pub(crate) fn drive(self, validator: &Validator, task: &str, can_ask: bool) -> Result<(Session, Need)> {
        let (validator, root) = (self.configure(validator)?, Root::disk(self.root.as_ref())?.clone());
        Ok(Session::start(&validator, root, task, self.job, self.limits, can_ask)?)
    }
}

impl OwnedStream {
    pub(crate) fn push(&mut self, chunk: &[u8]) -> Result<Vec<Event>> {
        Ok(self.progress.as_mut().ok_or_else(already_finished)?.push(
            chunk,
            &self.validator,
            &self.call.request(""),
        ))
    }

    pub(crate) fn finish(&mut self, stop_reason: Option<&str>) -> Result<(Vec<Event>, Report)> {
        let stop_reason = stop_reason.map(StopReason::from).or(self.call.job.stop_reason);
        let request = Request { stop_reason, ..self.call.request("") };
        let (events, report) =
            self.progress.take().ok_or_else(already_finished)?.finish(&self.validator, request);
        Ok((events, reject_caller_mistake(report)?))
    }
}

/// The format instructions for a model, including the policy that applies to `root`.
pub(crate) fn prompt(validator: &Validator, root: Option<&Root>) -> Result<String> {
    Ok(validator.in_workspace(root.map(Root::workspace), false)?.prompt())
}

fn already_finished() -> Failure {
    Failure::value("the stream is finished")
}

/// Turns a report about the caller's own mistake into an exception, because the model cannot correct such a mistake.
fn reject_caller_mistake(report: Report) -> Result<Report> {
    match report.mistake_in_request() {
        Some(mistake) => Err(Failure::value(mistake)),
        None => Ok(report),
    }
}

impl From<InvalidPlanError> for Failure {
    fn from(error: InvalidPlanError) -> Self {
        match error.report().mistake_in_request() {
            Some(mistake) => Self::value(mistake),
            None => Self::Refused(error),
        }
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        let message = error.to_string();
        match error {
            LoadError::Unreadable { path, source } if source.raw_os_error().is_some() => {
                Self::System { message, source, path }
            }
            _ => Self::Value(message),
        }
    }
}

impl From<ChoiceError> for Failure {
    fn from(error: ChoiceError) -> Self {
        if let ChoiceError::Load(error) = error { error.into() } else { Self::value(error) }
    }
}

impl From<crate::WriteError> for Failure {
    fn from(error: crate::WriteError) -> Self {
        Self::System { message: error.to_string(), source: error.source, path: error.path }
    }
}

impl From<ApplyError> for Failure {
    fn from(error: ApplyError) -> Self {
        match error {
            ApplyError::Invalid(error) => error.into(),
            ApplyError::Write(error) => error.into(),
            ApplyError::Load(error) => error.into(),
            ApplyError::Request(mistake) => Self::Value(mistake),
        }
    }
}

impl From<UndoError> for Failure {
    fn from(error: UndoError) -> Self {
        if let UndoError::Write(error) = error { error.into() } else { Self::NotUndone(error) }
    }
}

impl From<PrintError> for Failure {
    fn from(error: PrintError) -> Self {
        if let PrintError::Invalid(error) = error { error.into() } else { Self::value(error) }
    }
}
