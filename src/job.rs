//! All of a request but its text, owned, as the bindings to other languages need it.

use crate::{Request, Rule, Safety, StopReason, Workspace};

#[derive(Default)]
pub(crate) struct Job {
    pub(crate) root: Option<Box<dyn Workspace + Send + Sync>>,
    pub(crate) path: Option<String>,
    pub(crate) fixes: Option<Safety>,
    pub(crate) also_fixes: Vec<Rule>,
    pub(crate) stop_reason: Option<StopReason>,
    pub(crate) from: Option<usize>,
}

/// The least sure fixes to make, if any. To ask for unsafe ones without `fix` is a mistake.
pub(crate) fn fixes(fix: bool, unsafe_fixes: bool, also: &[Rule]) -> Result<Option<Safety>, &'static str> {
    if !fix && (unsafe_fixes || !also.is_empty()) {
        return Err("unsafe fixes are made only if fix is set too");
    }
    Ok(fix.then_some(Safety::allowing(unsafe_fixes)))
}

impl Job {
    pub(crate) fn request<'a>(&'a self, text: &'a str) -> Request<'a> {
        Request {
            path: self.path.as_deref(),
            workspace: self.root.as_deref().map(|root| root as _),
            fixes: self.fixes,
            also_fixes: &self.also_fixes,
            stop_reason: self.stop_reason,
            from: self.from.unwrap_or(1),
            ..Request::new(text)
        }
    }
}
