//! The whole loop: ask the model, validate, apply, run commands, serve reads, and tell the model what happened.
//!
//! The loop itself is [`Session`], which calls nothing and only says what it needs next. [`Driver`] serves those
//! needs with the caller's functions in Rust, and the Python and npm packages do the same in their languages.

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

/// Takes a model's answer, whole or in chunks.
pub struct Answer<'a>(&'a mut Session);

/// Why a task could not be driven to an [`Outcome`]. The changes that were made before it stay, and can be undone.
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
    /// A driver that changes the files under `root`. It makes the safe fixes, and follows the root's configuration.
    pub fn driver<'a>(&'a self, root: &'a DiskWorkspace) -> Driver<'a> {
        let job = Job { fixes: Some(Safety::Safe), ..Job::default() };
        Driver { validator: self, root, job, limits: Limits::default(), ask: None }
    }
}

impl Answer<'_> {
    /// Adds text to the answer. Returns `false` once no continuation can be valid: stop the model then.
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

    /// Gives up after this many answers in all. The default is 20.
    #[must_use]
    pub fn turns(self, turns: usize) -> Self {
        Self { limits: Limits { turns, ..self.limits }, ..self }
    }

    /// Makes the fixes that are at least as sure as `allowed`, or none.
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

    /// Has `ask` decide on each hazard of a plan that has no other error. If it returns `true`, the hazard is allowed
    /// in that plan.
    #[must_use]
    pub fn ask(self, ask: impl FnMut(&Diagnostic) -> bool + 'a) -> Self {
        Self { ask: Some(Box::new(ask)), ..self }
    }

    /// Starts with the hashes of the files that the task quotes. The driver adds those of the files that it serves.
    #[must_use]
    pub fn seen(self, files: Seen) -> Self {
        Self { job: Job { seen: files, ..self.job }, ..self }
    }

    /// Keeps no undo records.
    #[must_use]
    pub fn no_undo(self) -> Self {
        Self { job: Job { no_undo: true, ..self.job }, ..self }
    }

    /// Drives `task` to its end.
    ///
    /// `model` gets the prompt, pushes its text to the [`Answer`], and returns its stop reason. With none, the
    /// answer counts as a dropped stream. `run` gets each command, whose `cwd` is then an absolute path.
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
