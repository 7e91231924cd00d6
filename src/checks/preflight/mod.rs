//! Pre-flight: simulates a plan's operations on an overlay of the workspace. Nothing is written or run.

mod closest;
mod commands;
mod edit;
mod ignoring;
mod indent;
mod miss;
mod near;
mod operations;
mod patch;
mod paths;
mod stale;

use std::collections::{HashMap, HashSet};

use self::commands::Commands;
use self::edit::Explanations;
use self::ignoring::{RULES_FILE, exposed_secrets};
use super::hazards::{Hazards, Surroundings};
use super::results::{self, FileResult, Writes};
use super::touch::{Access, Touch};
use super::{Checks, Context};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::paths::file_name;
use crate::plan::{Operation, PathRef, Step};
use crate::secrets::is_secret_file;
use crate::source::Line;
use crate::source::text::quote;
use crate::workspace::overlay::{Layer, Overlay};
use crate::workspace::{Changes, Obstacle, Seen, Workspace};

pub(super) struct Preflight<'a> {
    cx: Context<'a>,
    checks: Checks<'a>,
    overlay: Overlay<'a>,
    /// The absolute paths of the project's root, without their leading `/`.
    roots: Vec<String>,
    memory: Memory,
    writes: Writes<'a>,
}

/// The state that pre-flight keeps between two parts of an answer.
#[derive(Default)]
pub(super) struct State(Layer, Memory);

impl State {
    pub(super) fn searched(&self) -> u64 {
        self.0.work
    }
}

/// What pre-flight keeps from the actions so far, apart from the files.
#[derive(Default)]
struct Memory {
    commands: Commands,
    /// The files that an action with an error would have written. Their content is unknown.
    unknown_files: HashSet<String>,
    /// Whether an action has an error and names no file, so that any file may have been written.
    has_unknown_write: bool,
    /// The paths that were written by the actions before a resume, and so differ from what the model saw.
    done_paths: HashSet<String>,
    done_commands: Commands,
    seen_by_real_path: Option<Seen>,
    /// Files whose own names are ordinary, but which the plan has reached by the name of a secret file.
    secret_files: HashSet<String>,
    /// The last line of the answer that may have changed which secret files git ignores. `None` once that has been
    /// checked.
    pending_ignore_check: Option<Line>,
    exposed_secrets: HashSet<String>,
    /// For each folder that has been examined, whether git stores a repository in it.
    git_folders: HashMap<String, bool>,
    /// A limit has been reached, so no further action is simulated.
    is_exhausted: bool,
    known_paths: Option<Vec<String>>,
    explanations: Explanations,
}

/// The result of simulating one step.
#[derive(Debug, Default)]
pub(super) struct Simulated {
    /// Some part of the step could not be simulated.
    pub(super) is_unchecked: bool,
    /// The paths that the step would read and write, with links resolved and with the contents of folders.
    pub(super) touches: Vec<Touch>,
    faults: Vec<Diagnostic>,
}

impl<'a> Preflight<'a> {
    /// Continues a [paused](Self::pause) pre-flight. The default state starts a new pre-flight.
    pub(super) fn resume(
        checks: Checks<'a>,
        workspace: &'a dyn Workspace,
        State(layer, memory): State,
    ) -> Self {
        let as_text = |root| crate::paths::with_slashes(root).trim_matches('/').to_owned();
        let roots = workspace.locations().into_iter().map(as_text).collect();
        Self {
            cx: checks.cx,
            checks,
            overlay: Overlay { workspace, layer },
            roots,
            memory,
            writes: Writes::default(),
        }
    }

    pub(super) fn pause(self) -> State {
        State(self.overlay.layer, self.memory)
    }

    pub(super) fn changes(&self) -> Changes {
        let mut changes = self.overlay.changes();
        for change in &mut changes.files {
            change.secret = change.moved_from.iter().chain([&change.path]).any(|path| self.is_secret(path));
        }
        changes
    }

    fn is_secret(&self, path: &str) -> bool {
        self.memory.secret_files.contains(path) || self.checks.guards.must_not_quote(path)
    }

    /// Notes an action that was carried out before this resume.
    pub(super) fn note_done(&mut self, step: &Step<'a>) {
        self.writes.note_done(step);
        let paths = step.written_paths().map(|path| path.as_str().trim_end_matches('/').to_owned());
        self.memory.done_paths.extend(paths);
        step.scripts().for_each(|script| self.memory.done_commands.add(script.text));
    }

    /// Skips an action that has an error, and records which files become unknown.
    pub(super) fn skip(&mut self, step: &Step) {
        self.note_commands(step);
        self.memory.unknown_files.extend(step.written_paths().map(|path| path.as_str().to_owned()));
        self.memory.has_unknown_write |=
            step.operations.iter().any(|it| matches!(it, Operation::UnknownWrite(None)));
    }

    /// Checks each operation for hazards against the files as the earlier operations leave them, and applies it to the
    /// overlay.
    pub(super) fn simulate(
        &mut self,
        step: &Step<'a>,
        hazards: &Hazards<'a>,
        findings: &mut Findings,
    ) -> Simulated {
        let mut simulated = Simulated::default();
        for operation in &step.operations {
            self.check_hazards(step, operation, hazards, findings);
            let Some(path) = operation.path() else { continue };
            if self.memory.is_exhausted || self.memory.unknown_files.contains(path.as_str()) {
                simulated.is_unchecked = true;
                continue;
            }
            if let Err(obstacle) = self.apply(step, operation, path, &mut simulated) {
                simulated.faults.push(self.obstacle_fault(path.as_str(), path.line, &obstacle));
            }
            for fault in std::mem::take(&mut simulated.faults) {
                simulated.is_unchecked |= !fault.code.is_hazard();
                // For a move, the path that may already exist is the destination, which is the last written path.
                let needed = operation.written_paths().last().unwrap_or(path);
                findings.extend(self.downgrade_if_uncertain(fault, needed));
            }
        }
        for Touch { path, line, access } in &simulated.touches {
            let is_secret_moved = matches!(access, Access::MoveTo(_)) && is_secret_file(path);
            if is_secret_moved || (*access != Access::Read && file_name(path) == RULES_FILE) {
                self.memory.pending_ignore_check = Some(*line);
            }
        }
        self.note_commands(step);
        simulated
    }

    /// Checks the final text of each file that the steps have written.
    pub(super) fn check_results(&self, findings: &mut Findings) {
        let known = self
            .writes
            .known()
            .filter(|(path, _)| !self.memory.is_exhausted && !self.memory.unknown_files.contains(*path));
        let files = known.filter_map(|(path, written)| {
            let (text, original) = self.overlay.result(path)?;
            Some(FileResult { path, text, original, written, is_secret: self.is_secret(path) })
        });
        results::check(self.checks, &self.writes, files, findings);
    }

    fn check_hazards(
        &mut self,
        step: &Step<'a>,
        operation: &Operation<'a>,
        hazards: &Hazards<'a>,
        findings: &mut Findings,
    ) {
        let overlay = &mut self.overlay;
        hazards.check_paths(operation, findings, |path| {
            Surroundings::of(path, &self.roots, |path| {
                overlay.locate(path, true).is_ok_and(|file| file.entry.is_some())
            })
        });
        hazards.check_texts(step, operation, Some(overlay), findings);
    }

    /// Reports the secret files that git would no longer ignore. Call it before each command, and at the end.
    pub(super) fn check_ignored_secrets(&mut self, findings: &mut Findings) {
        let Some(line) = self.memory.pending_ignore_check.take() else { return };
        let exposed = exposed_secrets(&mut self.overlay).unwrap_or_else(|obstacle| {
            findings.push(self.obstacle_fault(RULES_FILE, line, &obstacle));
            Vec::new()
        });
        for path in exposed.into_iter().filter(|path| self.memory.exposed_secrets.insert(path.clone())) {
            let message = format!("git would no longer ignore {}, which holds secrets", quote(&path));
            let fault = self.cx.fault(Rule::SecretFile, line, message).about(&path);
            findings.push(fault.help("keep a line in .gitignore that matches this file"));
        }
    }

    fn note_commands(&mut self, step: &Step) {
        for operation in &step.operations {
            match operation {
                Operation::Run(Some(script)) => self.memory.commands.add(script.text),
                Operation::Run(None) => self.memory.commands.may_have_written = true,
                _ => {}
            }
        }
    }

    fn obstacle_fault(&mut self, path: &str, line: Line, obstacle: &Obstacle) -> Diagnostic {
        self.memory.is_exhausted |= obstacle.is_final();
        let (rule, help) = obstacle.advice();
        self.cx.fault(rule, line, format!("{} {obstacle}", quote(path))).help(help)
    }

    /// Drops a fault, or lowers it to a warning, if it may be due to an earlier action that could not be simulated.
    fn downgrade_if_uncertain(&self, fault: Diagnostic, path: PathRef) -> Option<Diagnostic> {
        match fault.code {
            Rule::FileNotFound if self.memory.has_unknown_write => None,
            Rule::FindNotFound | Rule::FileExists if self.memory.commands.may_change(path.as_str()) => {
                let help = fault.help.as_deref().unwrap_or_default();
                let help =
                    format!("this is fine only if the earlier command changes the file; if not, {help}");
                Some(fault.warning().help(help))
            }
            _ => Some(fault),
        }
    }
}
