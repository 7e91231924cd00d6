//! A plan's text, with all else that its verdict depends on.

use std::fmt;

use crate::config::Allow;
use crate::diagnostic::{Rule, Safety};
use crate::document::Cache;
use crate::plan::StopReason;
use crate::readers::PathResolver;
use crate::workspace::{Seen, Workspace};

/// What to validate, for [`Validator::check`](crate::Validator::check). A `&str` converts to one.
///
/// ```
/// use plangate::{Request, Rule, Safety, Validator};
///
/// let answer = "# Look\n- **Agent:** A\n\n## Rationale\n```\nWhy.\n```\n\n## Message\nFirst, ";
/// let request = Request::new(answer).fix(Safety::Safe).stop_reason("max_tokens".into());
/// let report = Validator::new().check(request);
/// assert!(report.diagnostics.iter().any(|found| found.code == Rule::CutOff));
/// ```
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub(crate) text: &'a str,
    pub(crate) path: Option<&'a str>,
    pub(crate) workspace: Option<&'a dyn Workspace>,
    /// Where a document's neighbours are, if that is not the workspace.
    pub(crate) neighbours: Option<&'a dyn Workspace>,
    /// What has been read of neighbours for other documents of the same run.
    pub(crate) cache: Option<&'a Cache>,
    /// For a coding agent's call, whose paths count from the folder that the agent is in.
    pub(crate) resolve_path: Option<&'a PathResolver<'a>>,
    pub(crate) fixes: Option<Safety>,
    pub(crate) also_fixes: &'a [Rule],
    pub(crate) stop_reason: Option<StopReason>,
    /// The number of the first action to simulate.
    pub(crate) from: usize,
    pub(crate) skips_commands: bool,
    pub(crate) allows_hazards: bool,
    pub(crate) allowed: &'a [Allow],
    pub(crate) denies_warnings: bool,
    pub(crate) seen: Option<&'a Seen>,
    pub(crate) expected_digest: Option<&'a str>,
    pub(crate) shows_secrets: bool,
    pub(crate) keeps_undo: bool,
    /// The plan is to be written if it is valid.
    pub(crate) is_for_writing: bool,
    /// The text is the start of a streamed answer, so the files that it leaves are not yet the result.
    pub(crate) may_go_on: bool,
}

impl<'a> Request<'a> {
    /// Asks only whether `text` is a valid plan as it stands.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            path: None,
            workspace: None,
            neighbours: None,
            cache: None,
            resolve_path: None,
            fixes: None,
            also_fixes: &[],
            stop_reason: None,
            from: 1,
            skips_commands: false,
            allows_hazards: false,
            allowed: &[],
            denies_warnings: false,
            seen: None,
            expected_digest: None,
            shows_secrets: false,
            keeps_undo: true,
            is_for_writing: false,
            may_go_on: false,
        }
    }

    /// Says where the text lies, from the workspace's root and with `/` separators. That tells which kind of
    /// document it is, and where its neighbours are.
    #[must_use]
    pub fn path(self, path: &'a str) -> Self {
        Self { path: Some(path), ..self }
    }

    /// Also asks whether the plan fits the files of `workspace`. A document's neighbours are read from it.
    #[must_use]
    pub fn workspace(self, workspace: &'a dyn Workspace) -> Self {
        Self { workspace: Some(workspace), ..self }
    }

    /// First makes every fix that is at least as sure as `allowed`.
    #[must_use]
    pub fn fix(self, allowed: Safety) -> Self {
        Self { fixes: Some(allowed), ..self }
    }

    /// With [`fix`](Self::fix), also makes the unsafe fixes of these rules.
    #[must_use]
    pub fn extend_safe_fixes(self, rules: &'a [Rule]) -> Self {
        Self { also_fixes: rules, ..self }
    }

    /// Takes the actions before this one, counted from 1, as done. The rest are simulated on the workspace as it is.
    #[must_use]
    pub fn resume_from(self, action: usize) -> Self {
        Self { from: action, ..self }
    }

    /// Has [`apply`](crate::Validator::apply) make every file change at once, without a stop at a command.
    #[must_use]
    pub fn skip_commands(self) -> Self {
        Self { skips_commands: true, ..self }
    }

    /// Lowers every [hazard](Rule::is_hazard) to a warning.
    #[must_use]
    pub fn allow_hazards(self) -> Self {
        Self { allows_hazards: true, ..self }
    }

    /// Lowers these hazards to warnings.
    #[must_use]
    pub fn allow(self, hazards: &'a [Allow]) -> Self {
        Self { allowed: hazards, ..self }
    }

    /// Makes every warning an error.
    #[must_use]
    pub fn deny_warnings(self) -> Self {
        Self { denies_warnings: true, ..self }
    }

    /// Refuses to overwrite, move or delete a file that is no longer as the model saw it.
    #[must_use]
    pub fn seen(self, files: &'a Seen) -> Self {
        Self { seen: Some(files), ..self }
    }

    /// Refuses the plan unless its changes and commands have the [digest](crate::Preview::digest) of a preview.
    #[must_use]
    pub fn expect(self, digest: &'a str) -> Self {
        Self { expected_digest: Some(digest), ..self }
    }

    /// Has a preview's [diff](crate::Preview::diff) show the lines of secret files too.
    #[must_use]
    pub fn show_secrets(self) -> Self {
        Self { shows_secrets: true, ..self }
    }

    /// Has [`apply`](crate::Validator::apply) keep no record, so that it cannot be undone.
    #[must_use]
    pub fn no_undo(self) -> Self {
        Self { keeps_undo: false, ..self }
    }

    /// Says why the model stopped. An answer that did not finish is refused, however whole it looks.
    #[must_use]
    pub fn stop_reason(self, reason: StopReason) -> Self {
        Self { stop_reason: Some(reason), ..self }
    }

    /// The full paths of the workspace.
    pub(crate) fn roots(&self) -> Vec<&'a std::path::Path> {
        self.workspace.map(Workspace::locations).unwrap_or_default()
    }
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Request<'a> {
    fn from(text: &'a T) -> Self {
        Self::new(text.as_ref())
    }
}

impl fmt::Debug for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { text, path, fixes, stop_reason, .. } = self;
        let mut fields = f.debug_struct("Request");
        fields
            .field("text", text)
            .field("path", path)
            .field("fixes", fixes)
            .field("stop_reason", stop_reason)
            .finish_non_exhaustive()
    }
}
