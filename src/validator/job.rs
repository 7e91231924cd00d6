//! The options of a request, in a form that owns its data. The text and the workspace are not included.

use crate::{Allow, Request, Rule, Safety, Seen, StopReason};

#[derive(Debug, Clone, Default)]
pub(crate) struct Job {
    pub(crate) path: Option<String>,
    pub(crate) fixes: Option<Safety>,
    pub(crate) also_fixes: Vec<Rule>,
    pub(crate) stop_reason: Option<StopReason>,
    pub(crate) from: Option<usize>,
    pub(crate) skips_commands: bool,
    pub(crate) allows_hazards: bool,
    pub(crate) allowed: Vec<Allow>,
    pub(crate) denies_warnings: bool,
    pub(crate) seen: Seen,
    pub(crate) expected_digest: Option<String>,
    pub(crate) shows_secrets: bool,
    pub(crate) no_undo: bool,
}

impl Job {
    pub(crate) fn request<'a>(&'a self, text: &'a str) -> Request<'a> {
        Request {
            path: self.path.as_deref(),
            fixes: self.fixes,
            also_fixes: &self.also_fixes,
            stop_reason: self.stop_reason,
            from: self.from.unwrap_or(1),
            skips_commands: self.skips_commands,
            allows_hazards: self.allows_hazards,
            allowed: &self.allowed,
            denies_warnings: self.denies_warnings,
            seen: (!self.seen.0.is_empty()).then_some(&self.seen),
            expected_digest: self.expected_digest.as_deref(),
            shows_secrets: self.shows_secrets,
            keeps_undo: !self.no_undo,
            ..Request::new(text)
        }
    }
}
