//! The whole agent loop: ask the model, validate, apply, run commands, read files, and tell the model what happened.
//!
//! The loop itself is [`Session`], a state machine that never calls the model or runs a command. It only returns what
//! it needs next. [`Driver`] supplies that by calling the caller's Rust functions. The Python and npm packages do the
//! same in their languages.

mod outcome;
mod reads;
mod session;
mod transcript;

use std::error::Error;
use std::fmt;

pub use self::outcome::{CommandRun, Exit, FileRead, Outcome, Status};
pub(crate) use self::session::{Limits, Need, Session};
use crate::validator::job::Job;
use crate::{Allow, ApplyError, Command, Diagnostic, DiskWorkspace, Safety, Seen, StopReason, Validator};

type CallerError = Box<dyn Error + Send + Sync>;

/// Carries out a task in a folder with the caller's model and command runner. [`Validator::driver`] makes one.
pub struct Driver<'a> {
    validator: &'a Validator,
    root: &'a DiskWorkspace,
    job: Job,
    limits: Limits,
    ask: Option<Box<Ask<'a>>>,
}

type Ask<'a> = dyn FnMut(&Diagnostic) -> bool + 'a;

/// Receives a model's answer, whole or in chunks.
pub struct Answer<'a>(&'a mut Session);

/// Why a task ended without an [`Outcome`]. The changes that were made before the error stay, and can be undone.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DriverError {
    /// The caller's model returned this error.
    #[error("the model failed: {0}")]
    Model(#[source] CallerError),
    /// The caller's command runner returned this error.
    #[error("a command could not be run: {0}")]
    Runner(#[source] CallerError),
    /// The folder could not be written, or its configuration could not be used.
    #[error(transparent)]
    Apply(#[from] ApplyError),
}

impl Validator {
    /// Creates a driver that changes the files under `root`. The driver applies safe fixes, and uses the configuration
    /// of `root`.
    pub fn driver<'a>(&'a self, root: &'a DiskWorkspace) -> Driver<'a> {
        let job = Job { fixes: Some(Safety::Safe), ..Job::default() };
        Driver { validator: self, root, job, limits: Limits::default(), ask: None }
    }
}

impl Answer<'_> {
    /// Adds text to the answer. Returns `false` if the answer will be invalid however it continues. Stop the model
    /// then.
    pub fn push(&mut self, chunk: impl AsRef<[u8]>) -> bool {
        self.0.push(chunk.as_ref())
    }
}

impl<'a> Driver<'a> {
    /// Gives up after this many rejected answers in a row. The default is 3.
    #[must_use]
    pub fn tries(self, tries: usize) -> Self {
        Self { limits: Limits { tries, ..self.limits }, ..self }
    }

    /// Gives up after this many answers in total. The default is 20.
    #[must_use]
    pub fn turns(self, turns: usize) -> Self {
        Self { limits: Limits { turns, ..self.limits }, ..self }
    }

    /// Sets which fixes are applied: the safe ones (the default), the unsafe ones too, or with `None` no fixes.
    #[must_use]
    pub fn fix(self, allowed: Option<Safety>) -> Self {
        Self { job: Job { fixes: allowed, ..self.job }, ..self }
    }

    /// Lowers these hazards to warnings.
    #[must_use]
    pub fn allow(self, hazards: &[Allow]) -> Self {
        Self { job: Job { allowed: hazards.to_vec(), ..self.job }, ..self }
    }

    /// Lowers every hazard to a warning.
    #[must_use]
    pub fn allow_hazards(self) -> Self {
        Self { job: Job { allows_hazards: true, ..self.job }, ..self }
    }

    /// Calls `ask` for each hazard in a plan that has no other error. If `ask` returns `true`, the hazard is allowed in
    /// that plan.
    #[must_use]
    pub fn ask(self, ask: impl FnMut(&Diagnostic) -> bool + 'a) -> Self {
        Self { ask: Some(Box::new(ask)), ..self }
    }

    /// Sets the hashes of the files that the task shows to the model. The driver adds the hash of each file that the
    /// model reads.
    #[must_use]
    pub fn seen(self, files: Seen) -> Self {
        Self { job: Job { seen: files, ..self.job }, ..self }
    }

    /// Keeps no undo records.
    #[must_use]
    pub fn no_undo(self) -> Self {
        Self { job: Job { no_undo: true, ..self.job }, ..self }
    }

    /// Runs the loop for `task` until it ends.
    ///
    /// `model` is called with the prompt. It pushes the model's text to the [`Answer`], and returns the stop reason. If
    /// it returns `None`, the answer counts as a dropped stream.
    ///
    /// `run` is called with each command. The command's `cwd` is an absolute path.
    ///
    /// # Errors
    /// If `model` or `run` fails, if the folder cannot be written, or if its configuration cannot be used.
    pub fn run(
        mut self,
        task: &str,
        mut model: impl FnMut(&str, &mut Answer) -> Result<Option<StopReason>, CallerError>,
        mut run: impl FnMut(&Command) -> Result<Exit, CallerError>,
    ) -> Result<Outcome, DriverError> {
        let (mut session, mut need) = Session::start(
            self.validator,
            self.root.clone(),
            task,
            self.job,
            self.limits,
            self.ask.is_some(),
        )?;
        loop {
            need = match need {
                Need::Answer(prompt) => {
                    let stop_reason =
                        model(&prompt, &mut Answer(&mut session)).map_err(DriverError::Model)?;
                    session.answered(stop_reason)?
                }
                Need::Approval(hazard) => {
                    session.decided(self.ask.as_mut().is_some_and(|ask| ask(&hazard)))?
                }
                Need::Exit(command) => session.exited(run(&command).map_err(DriverError::Runner)?)?,
                Need::Nothing(outcome) => return Ok(*outcome),
            };
        }
    }
}

impl fmt::Debug for Driver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Driver")
            .field("root", self.root)
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Answer").finish_non_exhaustive()
    }
}
