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
    /// The report, with the plan and any warnings.
    pub report: Report,
    /// The net change to each file, sorted by path. The changes of the actions in [`Report::unchecked`] may be missing.
    pub changes: Vec<Change>,
    /// The folders that would be removed.
    pub removed_folders: Vec<String>,
    /// The commands that the plan would run, in order. Their effects are not simulated.
    pub commands: Vec<Command>,
    /// A hash of these changes and commands. Pass it to [`Request::expect`], and an apply rejects the plan if they have
    /// changed.
    pub digest: String,
    /// For each action, the paths that it writes.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command lists them"))]
    pub(crate) paths: Vec<Vec<String>>,
    interim: Vec<Change>,
    pub(crate) shows_secrets: bool,
}

impl Preview {
    /// The changes as one diff for `git apply`. The diff is bytes, because a replaced file may not be text.
    ///
    /// The lines of a secret file are left out, unless the request has [`show_secrets`](Request::show_secrets). If any
    /// lines are left out, `git apply` rejects the whole diff.
    pub fn diff(&self) -> Vec<u8> {
        patch::render(&self.changes, self.shows_secrets)
    }

    /// A diff of the files as the plan's first command would see them. It covers only the files that a later action
    /// changes again.
    ///
    /// For example, a script that the plan creates, runs and deletes is in this diff, but not in [`diff`](Self::diff).
    pub fn interim_diff(&self) -> Vec<u8> {
        patch::render(&self.interim, self.shows_secrets)
    }
}

impl Validator {
    /// Computes what a plan would do to `workspace`, without changing any file.
    ///
    /// # Errors
    /// If the plan is not valid, or cannot be applied to the files.
    pub fn preview<'a>(
        &self,
        request: impl Into<Request<'a>>,
        workspace: &'a dyn Workspace,
    ) -> Result<Preview, InvalidPlanError> {
        self.preview_request(request.into().workspace(workspace))
    }

    /// Like [`preview`](Self::preview), but uses the request's own workspace.
    ///
    /// # Errors
    /// If the plan is not valid or cannot be applied to the files, or if the request has no workspace.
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
