//! What a valid plan would do to a workspace, without doing it.

use crate::checks::effects::{Effects, Wanted};
use crate::plan::Command;
use crate::report::{InvalidPlanError, Report, patch};
use crate::validator::Request;
use crate::validator::Validator;
use crate::workspace::{Change, Workspace};

/// What a valid plan would do to a workspace.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Preview {
    /// The verdict, with the plan and any warnings.
    pub report: Report,
    /// The net change to each file, by path. It may lack that of the actions in [`Report::unchecked`].
    pub changes: Vec<Change>,
    /// The folders that would be removed.
    pub removed_folders: Vec<String>,
    /// The commands that it would run, in order. What they do is not simulated.
    pub commands: Vec<Command>,
    /// Stands for these changes and commands. [`Request::expect`] has an apply refuse any others.
    pub digest: String,
    /// For each action, the paths that it writes.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command lists them"))]
    pub(crate) paths: Vec<Vec<String>>,
    interim: Vec<Change>,
    pub(crate) shows_secrets: bool,
}

impl Preview {
    /// The changes as one diff that `git apply` takes. It is bytes, as a replaced file need not be text.
    ///
    /// The lines of a secret file are left out, unless the request [shows them](Request::show_secrets).
    /// `git apply` then refuses the whole diff.
    pub fn diff(&self) -> Vec<u8> {
        patch::render(&self.changes, self.shows_secrets)
    }

    /// The files as the first command would see them, where a later action changes them again.
    ///
    /// A script that is created, run and deleted is in this diff, and not in [`diff`](Self::diff).
    pub fn interim_diff(&self) -> Vec<u8> {
        patch::render(&self.interim, self.shows_secrets)
    }
}

impl Validator {
    /// Works out what a plan would do to `workspace`, without doing it.
    ///
    /// # Errors
    /// If the plan is not valid, or will not apply.
    pub fn preview<'a>(
        &self,
        request: impl Into<Request<'a>>,
        workspace: &'a dyn Workspace,
    ) -> Result<Preview, InvalidPlanError> {
        self.preview_request(request.into().workspace(workspace))
    }

    /// As [`preview`](Self::preview), for a request that has its workspace.
    ///
    /// # Errors
    /// If the plan is not valid or will not apply, or if the request has no workspace.
    pub fn preview_request(&self, request: Request) -> Result<Preview, InvalidPlanError> {
        if request.workspace.is_none() {
            return Err(InvalidPlanError::new(Report::of_invalid_request("a preview needs a workspace")));
        }
        let mut effects = Effects::new(Wanted::WholePlan);
        let report = self.evaluate(request, Some(&mut effects));
        if !report.valid {
            return Err(InvalidPlanError::new(report));
        }
        Ok(Preview {
            report,
            digest: effects.digest(),
            changes: effects.changes.files,
            removed_folders: effects.changes.old_folders,
            commands: effects.commands,
            paths: effects.paths,
            interim: effects.interim,
            shows_secrets: request.shows_secrets,
        })
    }
}
