//! Making a valid plan's file changes, as pre-flight played them.

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Rule};
use crate::effects::{Command, Effects, Wanted};
use crate::plan::path::folders_above;
use crate::report::{InvalidPlanError, Report};
use crate::request::Request;
use crate::source::Span;
use crate::source::text::quote;
use crate::validator::Validator;
use crate::workspace::{Change, DiskWorkspace, WriteError, Writer};

/// These bound the time, as each path is flushed to the disk, and each folder above it is checked for links.
const MAX_PATHS: usize = 10_000;
const MAX_DEPTH: usize = 40;

/// What [`Validator::apply`] did, and what is left to the caller.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Applied {
    /// The verdict, with the plan and any warnings.
    pub report: Report,
    /// The changes that were made, by path.
    pub changes: Vec<Change>,
    /// The commands to run now, in order.
    pub commands: Vec<Command>,
    /// The action to [resume from](Request::resume_from) after them. `None` if every file change is made.
    pub next: Option<usize>,
    /// Whether a change that an earlier run had left half made was undone first.
    pub recovered: bool,
}

/// Why a plan was not applied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ApplyError {
    /// The plan is not valid, or will not apply.
    #[error(transparent)]
    Invalid(#[from] InvalidPlanError),
    /// The workspace could not be written.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// The action to resume from is not in the plan.
    #[error("the plan has no action {0} to resume from")]
    NoSuchAction(usize),
    /// The text is a plan document.
    #[error("a document changes no file, so apply needs a format of action plans")]
    Document,
}

impl Validator {
    /// Makes a valid plan's file changes up to its first command: all of them, or none.
    ///
    /// Hazards are errors here, unless the [request](Request::allow_hazards) or the configuration allows them.
    ///
    /// # Errors
    /// If the plan is not valid or `root` cannot be written. Nothing is then changed.
    pub fn apply<'a>(
        &self,
        request: impl Into<Request<'a>>,
        root: &'a DiskWorkspace,
    ) -> Result<Applied, ApplyError> {
        let request = request.into().workspace(root);
        let writer = Writer::lock(root.path())?;
        let recovered = writer.recover()?;
        let mut effects = Effects::new(Wanted::ToApply);
        let report = self.judge_in_rounds(request, Some(&mut effects));
        let report = if request.denies_warnings { report.denying_warnings() } else { report };
        let Some(plan) = &report.plan else {
            return Err(if report.valid {
                ApplyError::Document
            } else {
                InvalidPlanError::new(report).into()
            });
        };
        if !(1..=plan.actions.len().max(1)).contains(&request.from) {
            return Err(ApplyError::NoSuchAction(request.from));
        }
        // The configuration may lower the fault that kept an action from being played, but none is left out.
        let is_due = |number: usize| effects.next.is_none_or(|next| number < next);
        let lost = report
            .unchecked
            .iter()
            .filter(|&&number| is_due(number))
            .filter_map(|number| plan.actions.get(number - 1));
        let faults: Vec<_> = lost
            .filter(|action| action.effect.is_some_and(|effect| effect.writes()))
            .map(|action| {
                let message =
                    format!("{} does not fit the files as they are, so its change is not known", action.kind);
                Diagnostic::new(Rule::WillNotApply, action.span, message)
                    .help("correct it, or put it after the command that it needs")
            })
            .collect();
        if !faults.is_empty() {
            return Err(InvalidPlanError::new(report.refuse(request.text, faults)).into());
        }
        if let Some(fault) = past_limit(&effects.changes) {
            return Err(InvalidPlanError::new(report.refuse(request.text, vec![fault])).into());
        }
        writer.commit(&effects.changes)?;
        effects.commands.retain(|command| is_due(command.action));
        Ok(Applied {
            report,
            changes: effects.changes,
            commands: effects.commands,
            next: effects.next,
            recovered,
        })
    }
}

fn past_limit(changes: &[Change]) -> Option<Diagnostic> {
    let fault = |message, help| Some(Diagnostic::new(Rule::LimitExceeded, Span::START, message).help(help));
    let mut folders = HashSet::new();
    for (files, Change { path, .. }) in (1..).zip(changes) {
        if path.matches('/').count() > MAX_DEPTH {
            return fault(
                format!("{} lies below more than {MAX_DEPTH} folders", quote(path)),
                "choose a shorter path",
            );
        }
        folders.extend(folders_above(path));
        if files + folders.len() > MAX_PATHS {
            return fault(
                format!("the plan changes more than {MAX_PATHS} files and folders at once"),
                "split it",
            );
        }
    }
    None
}
