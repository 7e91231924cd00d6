//! Files that have changed since the model saw them.

use super::Preflight;
use crate::diagnostic::{Diagnostic, Rule};
use crate::paths::folders_above;
use crate::plan::PathRef;
use crate::source::text::quote;
use crate::workspace::Entry;
use crate::workspace::obstacle::Obstacle;
use crate::workspace::overlay::Located;

impl Preflight<'_> {
    /// The fault of overwriting, moving or deleting a file that is no longer as the model saw it.
    pub(super) fn staleness(
        &mut self,
        file: &Located,
        written: PathRef,
    ) -> Result<Option<Diagnostic>, Obstacle> {
        let is_link = matches!(file.entry, Some(Entry::Link(_)));
        let Some(origin) = self.overlay.origin(file).filter(|_| !is_link).map(str::to_owned) else {
            return Ok(None);
        };
        let as_written =
            (!written.as_str().ends_with('/') && origin == file.path).then_some(written.as_str());
        let seen = self.seen_hash(&origin, as_written);
        let Some(expected) = seen.and_then(|hash| self.after_done_actions(&origin, hash)) else {
            return Ok(None);
        };
        if self.overlay.workspace.sha256(&origin)? == expected {
            return Ok(None);
        }
        let message = format!("{} has changed since it was read for this plan", quote(&origin));
        let fault = self.cx.fault(Rule::StaleFile, written.line, message).about(&origin);
        Ok(Some(fault.help("read the file again, and keep what has been added to it")))
    }

    /// The hash that the file had when the model saw it. `path` is the real path, and the model may have used another
    /// name.
    fn seen_hash(&mut self, path: &str, as_written: Option<&str>) -> Option<String> {
        let seen = self.checks.seen?;
        let hash = seen.hash(path).or_else(|| seen.hash(as_written?)).or_else(|| {
            let root = self.overlay.workspace.as_disk()?.path();
            self.memory.seen_by_real_path.get_or_insert_with(|| seen.by_real_path(root)).hash(path)
        });
        hash.map(str::to_owned)
    }

    /// The hash that a file should have, if only the actions before a resume have changed it. `None` if that hash
    /// cannot be known.
    fn after_done_actions(&self, path: &str, seen: String) -> Option<String> {
        let versions = self.checks.versions.and_then(|versions| versions.get(path));
        let was_written = folders_above(path).chain([path]).any(|it| self.memory.done_paths.contains(it));
        if was_written && (versions.is_none() || self.memory.done_commands.mentions(path)) {
            return None;
        }
        // An action's result counts as known to the model only if the model knew the version that the action changed.
        Some(versions.into_iter().flatten().fold(seen, |known, (old, new)| {
            if old.as_ref().is_none_or(|old| *old == known) { new.clone() } else { known }
        }))
    }
}
