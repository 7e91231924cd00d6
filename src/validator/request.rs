//! A plan's text, with the options that affect its validation.

use std::fmt;

use crate::config::Allow;
use crate::diagnostic::{Rule, Safety};
use crate::document::Cache;
use crate::plan::StopReason;
use crate::readers::PathResolver;
use crate::workspace::{Seen, Workspace};

/// A text to validate and its options, for [`Validator::check`](crate::Validator::check). A `&str` converts to a
/// request.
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
    /// Where to read a document's neighbours (the related files that it is checked against), if not from `workspace`.
    pub(crate) neighbours: Option<&'a dyn Workspace>,
    /// The neighbours that have already been read for other documents in the same run.
    pub(crate) cache: Option<&'a Cache>,
    /// Resolves the paths in a coding agent's tool call, which are relative to the agent's working folder.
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
    /// The request comes from an apply, so the plan's changes will be written if it is valid.
    pub(crate) is_for_writing: bool,
    /// The text is only the start of a streamed answer. Later actions may still change the files, so their content is
    /// not final.
    pub(crate) is_partial: bool,
}

impl<'a> Request<'a> {
    /// A request to validate `text` as it is, with no workspace and no fixes.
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
            is_partial: false,
        }
    }

    /// Sets the text's path, relative to the workspace's root and with `/` separators. The path determines the kind of
    /// document, and where its related files are.
    #[must_use]
    pub fn path(self, path: &'a str) -> Self {
        Self { path: Some(path), ..self }
    }

    /// Also checks that the plan can be applied to the files of `workspace`. A document's related files are read from
    /// the workspace too.
    #[must_use]
    pub fn workspace(self, workspace: &'a dyn Workspace) -> Self {
        Self { workspace: Some(workspace), ..self }
    }

    /// Repairs the text before validating it. [`Safety::Safe`] applies only the safe fixes, and [`Safety::Unsafe`]
    /// applies the unsafe ones too.
    #[must_use]
    pub fn fix(self, allowed: Safety) -> Self {
        Self { fixes: Some(allowed), ..self }
    }

    /// With [`fix`](Self::fix), also applies the unsafe fixes of these rules.
    #[must_use]
    pub fn extend_safe_fixes(self, rules: &'a [Rule]) -> Self {
        Self { also_fixes: rules, ..self }
    }

    /// Resumes the plan at `action`, counted from 1. The earlier actions count as done, and the rest are simulated on
    /// the current files.
    #[must_use]
    pub fn resume_from(self, action: usize) -> Self {
        Self { from: action, ..self }
    }

    /// Makes [`apply`](crate::Validator::apply) write every file change at once, instead of stopping at the first
    /// command.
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

    /// Rejects a plan that overwrites, moves or deletes a file that has changed since the model saw it.
    #[must_use]
    pub fn seen(self, files: &'a Seen) -> Self {
        Self { seen: Some(files), ..self }
    }

    /// Rejects the plan unless its changes and commands match this [digest](crate::Preview::digest) from an earlier
    /// preview.
    #[must_use]
    pub fn expect(self, digest: &'a str) -> Self {
        Self { expected_digest: Some(digest), ..self }
    }

    /// Makes a preview's [diff](crate::Preview::diff) show the lines of secret files too.
    #[must_use]
    pub fn show_secrets(self) -> Self {
        Self { shows_secrets: true, ..self }
    }

    /// Makes [`apply`](crate::Validator::apply) save no undo record, so the apply cannot be undone.
    #[must_use]
    pub fn no_undo(self) -> Self {
        Self { keeps_undo: false, ..self }
    }

    /// Sets the reason why the model stopped. If the model did not finish, the answer is rejected even if it looks
    /// complete.
    #[must_use]
    pub fn stop_reason(self, reason: StopReason) -> Self {
        Self { stop_reason: Some(reason), ..self }
    }

    /// The absolute paths of the workspace's root.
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
