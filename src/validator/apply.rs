//! Applying a valid plan's file changes, exactly as pre-flight simulated them.

use crate::checks::effects::{Effects, Wanted};
use crate::checks::repeat;
use crate::config::LoadError;
use crate::diagnostic::{Diagnostic, Rule};
use crate::plan::{Command, Effect};
use crate::report::{FEEDBACK_BYTES, InvalidPlanError, Report, progress};
use crate::validator::Request;
use crate::validator::Validator;
use crate::workspace::write::{Summary, WriteError, Writer};
use crate::workspace::{Change, DiskWorkspace};

/// What [`Validator::apply`] did, and what is left to the caller.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Applied {
    /// The report, with the plan and any warnings.
    pub report: Report,
    /// The changes that were made, sorted by path.
    pub changes: Vec<Change>,
    /// The folders that were removed.
    pub removed_folders: Vec<String>,
    /// The commands to run now, in order.
    pub commands: Vec<Command>,
    /// The action to [resume from](Request::resume_from) after running the commands. `None` if every file change has
    /// been made.
    pub next: Option<usize>,
    /// Whether a partly applied change from an interrupted run was rolled back first.
    pub recovered: bool,
    /// Whether [`DiskWorkspace::undo`] will reverse this apply. False if nothing changed, or if no undo record was
    /// saved.
    pub undoable: bool,
}

/// Why a plan was not applied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ApplyError {
    /// The plan is not valid, or cannot be applied to the files.
    #[error(transparent)]
    Invalid(#[from] InvalidPlanError),
    /// The workspace could not be written.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// The workspace's configuration could not be used.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The request is wrong for this text: the text is a plan document, or the action to resume from does not exist.
    #[error("{0}")]
    Request(String),
}

/// A valid plan's changes, ready to write. It holds the lock on the workspace for which they were computed.
pub(crate) struct Ready<'a> {
    writer: Writer<'a>,
    request: Request<'a>,
    pub(crate) report: Report,
    effects: Effects,
}

impl Applied {
    /// What has been done and what remains to do, as Markdown for the model that wrote the plan.
    pub fn feedback(&self) -> String {
        self.feedback_within(FEEDBACK_BYTES)
    }

    /// Like [`feedback`](Self::feedback), but limits the part about warnings to `bytes`.
    pub fn feedback_within(&self, bytes: usize) -> String {
        let progress = progress::applied(&self.report, &self.changes, &self.commands, self.next);
        if self.report.diagnostics.is_empty() {
            progress
        } else {
            format!("{progress}\n{}", self.report.feedback_within(bytes))
        }
    }
}

impl Validator {
    /// Applies a valid plan's file changes up to its first command. Either all of these changes are made, or none.
    ///
    /// There must be evidence that the answer was not cut off: either its [stop reason](Request::stop_reason), or the
    /// end line `<!-- end of plan -->`.
    ///
    /// # Errors
    /// If the plan is not valid or `root` cannot be written. Nothing is then changed.
    pub fn apply<'a>(
        &self,
        request: impl Into<Request<'a>>,
        root: &'a DiskWorkspace,
    ) -> Result<Applied, ApplyError> {
        self.prepare(request.into(), root)?.write(self)
    }

    /// The first half of [`apply`](Self::apply), which writes nothing.
    pub(crate) fn prepare<'a>(
        &self,
        request: Request<'a>,
        root: &'a DiskWorkspace,
    ) -> Result<Ready<'a>, ApplyError> {
        let request = Request { is_for_writing: true, ..request.workspace(root) };
        let writer = Writer::lock(root)?;
        writer.require_recoverable()?;
        let (report, effects) = self.effects_to_write(request)?;
        Ok(Ready { writer, request, report, effects })
    }

    fn effects_to_write(&self, request: Request) -> Result<(Report, Effects), ApplyError> {
        let mut effects =
            Effects::new(if request.skips_commands { Wanted::WholePlan } else { Wanted::UpToCommand });
        let validator = self.in_workspace(request.workspace, request.path.is_some())?;
        let report = validator.evaluate(request, Some(&mut effects));
        if let Some(mistake) = report.mistake_in_request() {
            return Err(ApplyError::Request(mistake.to_owned()));
        }
        let Some(plan) = &report.plan else { return Err(InvalidPlanError::new(report).into()) };
        // The configuration can lower to a warning the error that kept an action from being simulated. Such an action
        // must not be skipped silently, so the apply is rejected.
        let mut faults = Vec::new();
        for &number in
            report.unchecked.iter().filter(|&&number| effects.next.is_none_or(|next| number < next))
        {
            let action = &plan.actions[number - 1];
            if action.effect.is_some_and(Effect::writes) {
                let message = format!(
                    "{} could not be simulated on the current files, so it cannot be applied",
                    action.kind
                );
                let fault = Diagnostic::new(Rule::WillNotApply, action.span, message);
                faults
                    .push(fault.help("correct the action, or move it after the command that it depends on"));
            }
        }
        if !faults.is_empty() {
            return Err(InvalidPlanError::new(report.reject_with(request.text, faults)).into());
        }
        Ok((report, effects))
    }
}

impl Ready<'_> {
    pub(crate) fn write(self, validator: &Validator) -> Result<Applied, ApplyError> {
        let Self { writer, request, mut report, mut effects } = self;
        let recovered = writer.recover()?.was_partly_applied();
        if recovered {
            // The plan was checked against a view of the restored files. Check it again against the files that the
            // rollback has really restored.
            (report, effects) =
                validator.effects_to_write(request).map_err(|error| error.after_recovery(request))?;
        }
        let actions = report.plan.as_ref().map_or(&[][..], |plan| &plan.actions);
        let summary: Option<Summary> =
            request.keeps_undo.then(|| repeat::summary(actions, request.from, effects.next));
        let undoable = writer.apply(&effects.changes, summary.as_ref()).map_err(|error| match recovered {
            true => ApplyError::Write(error).after_recovery(request),
            false => error.into(),
        })?;
        effects.commands.retain(|command| effects.next.is_none_or(|next| command.action < next));
        Ok(Applied {
            report,
            changes: effects.changes.files,
            removed_folders: effects.changes.old_folders,
            commands: effects.commands,
            next: effects.next,
            recovered,
            undoable,
        })
    }
}

impl ApplyError {
    /// Adds to this error a note that an interrupted change has been rolled back.
    fn after_recovery(self, request: Request) -> Self {
        match self {
            Self::Write(error) => Self::Write(error.after_recovery()),
            Self::Invalid(error) => {
                let message =
                    "an earlier apply had been interrupted, and its partly applied change is now rolled back";
                let note = Diagnostic::new(Rule::InterruptedApply, crate::Span::START, message);
                InvalidPlanError::new(error.report().clone().reject_with(request.text, vec![note])).into()
            }
            other => other,
        }
    }
}
