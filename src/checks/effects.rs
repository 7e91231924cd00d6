//! What a plan would do, gathered while pre-flight simulates it.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::preflight::{Preflight, Simulated};
use super::touch::Access;
use crate::plan::{Command, Step};
use crate::workspace::{Change, Changes};

/// What a plan would do.
#[derive(Debug)]
pub(crate) struct Effects {
    pub(crate) wanted: Wanted,
    pub(crate) changes: Changes,
    /// For each file that is changed both before and after the first command, the change that the command would see.
    pub(crate) interim: Vec<Change>,
    pub(crate) commands: Vec<Command>,
    /// For each action, the files that it writes.
    pub(crate) paths: Vec<Vec<String>>,
    /// The first action that writes after a command.
    pub(crate) next: Option<usize>,
    /// A hash of the changes before the first command, the net change, and the commands.
    digest: Sha256,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// The net change of all actions.
    WholePlan,
    /// The change of the actions before `next`.
    UpToCommand,
}

impl Effects {
    pub(crate) fn new(wanted: Wanted) -> Self {
        let (changes, digest) = (Changes::default(), Sha256::new());
        Self {
            wanted,
            changes,
            interim: Vec::new(),
            commands: Vec::new(),
            paths: Vec::new(),
            next: None,
            digest,
        }
    }

    /// Records a step that `preflight` is about to simulate.
    pub(super) fn before_step(&mut self, number: usize, step: &Step, preflight: &Preflight) {
        if step.writes() && !self.commands.is_empty() && self.next.is_none() {
            // The first command sees these changes, even if a later action undoes them.
            self.changes = preflight.changes();
            self.changes.add_to(&mut self.digest);
            self.next = Some(number);
        }
        self.commands.extend(step.scripts().map(|script| Command::new(number, script)));
    }

    pub(super) fn after_step(&mut self, simulated: &Simulated) {
        let written = simulated.touches.iter().filter(|touch| touch.access != Access::Read);
        let mut paths: Vec<String> = written.map(|touch| touch.path.clone()).collect();
        let mut listed = HashSet::new();
        paths.retain(|path| listed.insert(path.clone()));
        self.paths.push(paths);
    }

    pub(super) fn finish(&mut self, preflight: &Preflight) {
        let keeps_first_part = self.wanted == Wanted::UpToCommand && self.next.is_some();
        if !keeps_first_part {
            // Both sets of changes may be large. To save memory, most changes from before the command are dropped
            // before the net change is computed.
            let later: HashSet<&String> =
                self.paths.iter().skip(self.next.map_or(0, |next| next - 1)).flatten().collect();
            self.interim = std::mem::take(&mut self.changes).files;
            self.interim.retain(|change| later.contains(&change.path));
        }
        let whole = preflight.changes();
        whole.add_to(&mut self.digest);
        for command in &self.commands {
            self.digest.update(serde_json::json!(Command { action: 0, ..command.clone() }).to_string());
        }
        if !keeps_first_part {
            (self.changes, self.next) = (whole, None);
        }
    }

    /// Two plans have the same digest only if they make the same changes to the same files, and ask for the same commands.
    pub(crate) fn digest(&self) -> String {
        hex::encode(self.digest.clone().finalize())
    }
}
