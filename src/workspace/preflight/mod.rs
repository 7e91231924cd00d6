//! Simulates a plan's actions on an overlay of the workspace. Nothing is written or run.

mod effects;
mod paths;
mod stale;

use std::collections::{HashMap, HashSet};

use super::change::Changes;
use super::commands::Commands;
use super::edit::Explanations;
use super::files::Workspace;
use super::ignoring::{RULES_FILE, exposed_secrets};
use super::obstacle::Obstacle;
use super::overlay::{Layer, Overlay};
use super::seen::{Seen, Versions};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::paths::file_name;
use crate::plan::hazards::{Before, Hazards, Surroundings};
use crate::plan::path::is_url;
use crate::plan::{Access, Context, Step, Touch};
use crate::schema::{Effect, Role};
use crate::secrets::is_secret_file;
use crate::source::Line;
use crate::source::text::quote;

pub(crate) struct Preflight<'a> {
    cx: Context<'a>,
    overlay: Overlay<'a>,
    caller: Caller<'a>,
    /// The root's own paths on the machine, without their leading `/`.
    roots: Vec<String>,
    memory: Memory,
}

/// What the caller has said about the files.
#[derive(Clone, Copy)]
pub(crate) struct Caller<'a> {
    /// Whether no report may quote the file at a path.
    pub(crate) withholds: &'a dyn Fn(&str) -> bool,
    pub(crate) seen: Option<&'a Seen>,
    /// What the undo records say about the actions before a resume.
    pub(crate) versions: Option<&'a Versions>,
}

/// A pre-flight between two actions that come in texts of their own.
#[derive(Default)]
pub(crate) struct Paused(Layer, Memory);

impl Paused {
    /// The bytes that it has searched so far.
    pub(crate) fn searched(&self) -> u64 {
        self.0.work
    }
}

/// What pre-flight keeps from the actions so far, apart from the files.
#[derive(Default)]
struct Memory {
    commands: Commands,
    /// The files that an action with a fault would have written, so that nobody knows what is in them.
    unknown_files: HashSet<String>,
    /// Such an action did not even say which file it writes.
    has_unknown_write: bool,
    /// The paths that were written by the actions before a resume, and so differ from what the model saw.
    done_paths: HashSet<String>,
    done_commands: Commands,
    seen_by_real_path: Option<Seen>,
    /// Files whose own names are ordinary, but which the plan has reached by the name of a secret file.
    secret_files: HashSet<String>,
    /// The last line that may have changed which secret files git ignores, if that is still to be checked.
    changed_ignoring: Option<Line>,
    exposed_secrets: HashSet<String>,
    /// For each folder that has been looked at, whether it is a git repository's own.
    git_folders: HashMap<String, bool>,
    is_exhausted: bool,
    known_paths: Option<Vec<String>>,
    explanations: Explanations,
}

/// What came of one step.
#[derive(Debug, Default)]
pub(crate) struct Played {
    /// Some part of it could not be simulated.
    pub(crate) is_unchecked: bool,
    /// The paths that it would read and write, behind any links and with all that lies in its folders.
    pub(crate) touches: Vec<Touch>,
    faults: Vec<Diagnostic>,
}

/// A path in a step, and what the step does with it.
#[derive(Debug, Clone, Copy)]
struct Use<'a> {
    path: &'a str,
    line: Line,
    effect: Effect,
    needs_folder: bool,
}

/// The paths that a step needs or acts on.
fn uses<'a>(step: &Step<'a>) -> impl Iterator<Item = Use<'a>> {
    let needed = step.fields(|field| matches!(field.role, Some(Role::Existing | Role::Folder)));
    let needed = needed.flat_map(|(field, value, line)| {
        let needs_folder = field.role == Some(Role::Folder);
        value.strings().iter().map(move |path| Use { path, line, effect: Effect::Read, needs_folder })
    });
    let target = step.target().zip(step.def.effect.filter(|&effect| effect != Effect::Run));
    let target =
        target.map(|((path, line), effect)| Use { path, line, effect, needs_folder: path.ends_with('/') });
    needed.chain(target).filter(|used| !is_url(used.path))
}

/// Whether pre-flight has anything to check in a step.
pub(crate) fn needs_workspace(step: &Step) -> bool {
    !step.place.is_sound || uses(step).next().is_some()
}

impl<'a> Preflight<'a> {
    /// Starts, or goes on from where an earlier pre-flight has [paused](Self::pause).
    pub(crate) fn new(
        cx: Context<'a>,
        workspace: &'a dyn Workspace,
        caller: Caller<'a>,
        paused: Paused,
    ) -> Self {
        let plain = |root| crate::paths::with_slashes(root).trim_matches('/').to_owned();
        let (roots, Paused(layer, memory)) = (workspace.locations().into_iter().map(plain).collect(), paused);
        Self { cx, overlay: Overlay { workspace, layer }, caller, roots, memory }
    }

    pub(crate) fn pause(self) -> Paused {
        Paused(self.overlay.layer, self.memory)
    }

    pub(crate) fn changes(&self) -> Changes {
        let mut changes = self.overlay.changes();
        for change in &mut changes.files {
            change.secret = change.moved_from.iter().chain([&change.path]).any(|path| self.is_secret(path));
        }
        changes
    }

    fn is_secret(&self, path: &str) -> bool {
        self.memory.secret_files.contains(path) || (self.caller.withholds)(path)
    }

    /// Has `hazards` look at a step with what the workspace now holds.
    pub(crate) fn check_hazards(
        &mut self,
        step: Step<'a>,
        hazards: &mut Hazards<'a>,
        findings: &mut Findings,
    ) {
        let overlay = &mut self.overlay;
        let mut exists = |path: &str| overlay.locate(path, true).is_ok_and(|file| file.entry.is_some());
        hazards.check_action(step, Some(Surroundings { roots: &self.roots, exists: &mut exists }), findings);
        // What stands in the way of a file is reported when the step is played.
        let target = step.target().filter(|_| matches!(step.def.effect, Some(Effect::Create | Effect::Edit)));
        let file = target.and_then(|(path, _)| overlay.locate(path, true).ok());
        let is_absent = file.as_ref().is_some_and(|file| file.entry.is_none());
        let is_replaced = step.def.effect == Some(Effect::Edit) || step.is_set(Role::Overwrite);
        let text = match &file {
            // To delete a file and create it again is to overwrite it.
            Some(file) if is_absent && step.def.effect == Some(Effect::Create) => {
                overlay.deleted_text(&file.path)
            }
            Some(file) if !is_absent && is_replaced => overlay.readable(file),
            _ => None,
        };
        let before = match &text {
            Some(text) => Before::Text(text),
            None if is_absent => Before::Absent,
            None => Before::Unknown,
        };
        hazards.check_blocks(step, before, findings);
    }

    /// Notes an action that was carried out before this resume.
    pub(crate) fn note_done(&mut self, step: Step<'a>) {
        let paths = step.written_paths().map(|(path, _)| path.trim_end_matches('/').to_owned());
        self.memory.done_paths.extend(paths);
        step.commands().for_each(|(command, _)| self.memory.done_commands.add(command));
    }

    /// Passes over an action with a fault of its own, and notes what can then no longer be known.
    /// `None` is an action that the format does not have.
    pub(crate) fn skip(&mut self, step: Option<Step<'a>>) {
        step.inspect(|step| self.note_commands(step));
        match step.map(|step| (step.def.writes(), step.target())) {
            Some((false, _)) => {}
            Some((true, Some(_))) => {
                let paths = step.iter().flat_map(Step::written_paths);
                self.memory.unknown_files.extend(paths.map(|(path, _)| path.to_owned()));
            }
            Some((true, None)) | None => self.memory.has_unknown_write = true,
        }
    }

    pub(crate) fn play(&mut self, step: Step<'a>, findings: &mut Findings) -> Played {
        let mut played = Played::default();
        // Other paths of an action that writes are not played, but no link may lead them where none may go.
        let is_other = |&(path, _): &(&str, Line)| step.target().is_none_or(|(target, _)| target != path);
        for (path, line) in
            step.written_paths().filter(is_other).filter(|_| step.def.effect != Some(Effect::Move))
        {
            if let Ok(file) = self.overlay.locate(path, true) {
                let _ = self.claim(&file.path, line, Access::Write, &mut played);
            }
        }
        played.faults.drain(..).for_each(|fault| findings.push(fault));
        for used in uses(&step) {
            if self.memory.is_exhausted || self.memory.unknown_files.contains(used.path) {
                played.is_unchecked = true;
                continue;
            }
            if let Err(obstacle) = self.play_on(&step, used, &mut played) {
                played.faults.push(self.fault(used.path, used.line, &obstacle));
            }
            played.is_unchecked |= played.faults.iter().any(|fault| !fault.code.is_hazard());
            for fault in std::mem::take(&mut played.faults) {
                self.allowing_for_the_unknown(fault, used.path)
                    .into_iter()
                    .for_each(|fault| findings.push(fault));
            }
        }
        for Touch { path, line, access } in &played.touches {
            let is_secret_moved = matches!(access, Access::MoveTo(_)) && is_secret_file(path);
            if is_secret_moved || (*access != Access::Read && file_name(path) == RULES_FILE) {
                self.memory.changed_ignoring = Some(*line);
            }
        }
        self.note_commands(&step);
        played
    }

    /// Reports the secret files that git would no longer ignore. Call it before each command, and at the end.
    pub(crate) fn check_ignored_secrets(&mut self, findings: &mut Findings) {
        let Some(line) = self.memory.changed_ignoring.take() else { return };
        let exposed = exposed_secrets(&mut self.overlay).unwrap_or_else(|obstacle| {
            findings.push(self.fault(RULES_FILE, line, &obstacle));
            Vec::new()
        });
        for path in exposed.into_iter().filter(|path| self.memory.exposed_secrets.insert(path.clone())) {
            let message = format!("git would no longer ignore {}, which holds secrets", quote(&path));
            let fault =
                Diagnostic::new(Rule::SecretFile, self.cx.source.line_span(line), message).about(&path);
            findings.push(fault.help("keep a line in .gitignore that matches this file"));
        }
    }

    fn note_commands(&mut self, step: &Step) {
        let commands = &mut self.memory.commands;
        step.commands().for_each(|(command, _)| commands.add(command));
        // A format may run something that its plans do not spell out.
        commands.may_have_written |= step.def.effect == Some(Effect::Run) && step.commands().next().is_none();
    }

    fn fault(&mut self, path: &str, line: Line, obstacle: &Obstacle) -> Diagnostic {
        self.memory.is_exhausted |= obstacle.is_final();
        let ((rule, help), span) = (obstacle.advice(), self.cx.source.line_span(line));
        Diagnostic::new(rule, span, format!("{} {obstacle}", quote(path))).help(help)
    }

    /// Lowers or drops a fault that an earlier action, which could not be played, may explain.
    fn allowing_for_the_unknown(&self, fault: Diagnostic, path: &str) -> Option<Diagnostic> {
        match fault.code {
            Rule::FileNotFound if self.memory.has_unknown_write => None,
            Rule::FindNotFound | Rule::FileExists if self.memory.commands.mention(path) => {
                let help = fault.help.as_deref().unwrap_or_default();
                let help =
                    format!("this is fine only if the earlier command changes the file; if not, {help}");
                Some(fault.warning().help(help))
            }
            _ => Some(fault),
        }
    }
}
