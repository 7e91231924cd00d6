//! Plays a plan's actions on an overlay of the workspace. Nothing is written or run.

use std::collections::HashSet;

use super::change::Change;
use super::commands::Commands;
use super::edit::{Explanations, Outcome, Pair};
use super::files::{Entry, Workspace};
use super::near;
use super::overlay::{Layer, Located, Obstacle, Overlay};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::plan::hazards::{Before, Hazards, Surroundings};
use crate::plan::path::{enters_git, is_url};
use crate::plan::{Context, Step};
use crate::schema::{Effect, Role};
use crate::source::Line;
use crate::source::text::{list, quote};

const SEARCHED_PATHS: usize = 20_000;

pub(crate) struct Preflight<'a> {
    cx: Context<'a>,
    overlay: Overlay<'a>,
    /// The root's own paths on the machine, without their leading `/`.
    roots: Vec<String>,
    memory: Memory,
}

/// A pre-flight between two actions that come in texts of their own.
#[derive(Default)]
pub(crate) struct Paused(Layer, Memory);

impl Paused {
    /// The bytes that it has searched so far.
    pub(crate) fn searched(&self) -> usize {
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
    is_exhausted: bool,
    known_paths: Option<Vec<String>>,
    explanations: Explanations,
}

/// What came of one step.
#[derive(Debug, Default)]
pub(crate) struct Played {
    /// Some part of it could not be played.
    pub(crate) is_unchecked: bool,
    /// The paths that it would write, behind any links.
    pub(crate) real_paths: Vec<(String, Line)>,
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
    let target = target.map(|((path, line), effect)| Use { path, line, effect, needs_folder: false });
    needed.chain(target).filter(|used| !is_url(used.path))
}

/// Whether pre-flight has anything to check in a step.
pub(crate) fn needs_workspace(step: &Step) -> bool {
    !step.place.is_sound || uses(step).next().is_some()
}

impl<'a> Preflight<'a> {
    pub(crate) fn new(cx: Context<'a>, workspace: &'a dyn Workspace) -> Self {
        let plain =
            |root: &std::path::Path| root.to_string_lossy().replace('\\', "/").trim_matches('/').to_owned();
        Self {
            cx,
            overlay: Overlay::new(workspace),
            roots: workspace.locations().into_iter().map(plain).collect(),
            memory: Memory::default(),
        }
    }

    pub(crate) fn pause(self) -> Paused {
        Paused(self.overlay.layer, self.memory)
    }

    pub(crate) fn resume(cx: Context<'a>, workspace: &'a dyn Workspace, paused: Paused) -> Self {
        let mut preflight = Self::new(cx, workspace);
        Paused(preflight.overlay.layer, preflight.memory) = paused;
        preflight
    }

    pub(crate) fn changes(&self) -> Vec<Change> {
        self.overlay.changes()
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
        let is_replaced = step.def.effect == Some(Effect::Edit) || step.is_set(Role::Overwrite);
        let text = file
            .as_ref()
            .filter(|file| is_replaced && file.entry.is_some())
            .and_then(|file| overlay.readable(file));
        let before = match (&text, file) {
            (Some(text), _) => Before::Text(text),
            (None, Some(Located { entry: None, .. })) => Before::Absent,
            (None, _) => Before::Unknown,
        };
        hazards.check_blocks(step, before, findings);
    }

    /// Passes over an action with a fault of its own, and notes what can then no longer be known.
    /// `None` is an action that the format does not have.
    pub(crate) fn skip(&mut self, step: Option<Step<'a>>) {
        step.inspect(|step| self.memory.commands.add_step(step));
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
        for used in uses(&step) {
            if self.memory.is_exhausted || self.memory.unknown_files.contains(used.path) {
                played.is_unchecked = true;
                continue;
            }
            let mut faults = Vec::new();
            if let Err(obstacle) = self.play_on(&step, used, &mut played, &mut faults) {
                let ((rule, help), span) = (obstacle.advice(), self.cx.source.line_span(used.line));
                faults
                    .push(Diagnostic::new(rule, span, format!("{} {obstacle}", quote(used.path))).help(help));
                self.memory.is_exhausted = matches!(obstacle, Obstacle::Exhausted);
            }
            played.is_unchecked |= faults.iter().any(|fault| !fault.code.is_hazard());
            faults
                .into_iter()
                .filter_map(|fault| self.allowing_for_the_unknown(fault, used.path))
                .for_each(|fault| findings.push(fault));
        }
        // Other paths of an action that writes are not played, but no link may lead them where none may go.
        for (path, line) in
            step.written_paths().filter(|&(path, _)| step.target().is_none_or(|(target, _)| target != path))
        {
            played.real_paths.extend(self.overlay.locate(path, true).ok().map(|file| (file.path, line)));
        }
        for (path, line) in played.real_paths.iter().filter(|(path, _)| enters_git(path)) {
            let message = format!("this leads under .git, to {}, through a symbolic link", quote(path));
            let fault = Diagnostic::new(Rule::UnsafePath, self.cx.source.line_span(*line), message);
            findings.push(fault.help("use a path that stays in the project's own files"));
        }
        self.memory.commands.add_step(&step);
        played
    }

    /// Lowers or drops a fault that an earlier action, which could not be played, may explain.
    fn allowing_for_the_unknown(&self, fault: Diagnostic, path: &str) -> Option<Diagnostic> {
        match fault.code {
            Rule::FileNotFound if self.memory.has_unknown_write => None,
            Rule::FindNotFound | Rule::FileExists if self.memory.commands.name(path) => {
                let help = fault.help.as_deref().unwrap_or_default();
                let help =
                    format!("this is fine only if the earlier command changes the file; if not, {help}");
                Some(fault.warning().help(help))
            }
            _ => Some(fault),
        }
    }

    fn play_on(
        &mut self,
        step: &Step,
        used: Use,
        played: &mut Played,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<(), Obstacle> {
        let Use { path, line, effect, needs_folder } = used;
        let file = match self.overlay.locate(path, !matches!(effect, Effect::Delete | Effect::Move)) {
            Err(Obstacle::BelowFile(_)) if effect != Effect::Create => {
                Located { path: path.to_owned(), entry: None }
            }
            located => located?,
        };
        if effect != Effect::Read {
            played.real_paths.push((file.path.clone(), line));
            if enters_git(&file.path) {
                played.is_unchecked = true;
                return Ok(());
            }
        }
        let span = self.cx.source.line_span(line);
        match (effect, &file.entry) {
            (Effect::Create, Some(entry)) if !step.is_set(Role::Overwrite) => {
                let help = match step.flag(Role::Overwrite).filter(|_| matches!(entry, Entry::File(_))) {
                    Some(flag) => {
                        format!("to replace it, add {flag}; otherwise edit it or choose another path")
                    }
                    None => "choose another path".to_owned(),
                };
                faults.push(
                    Diagnostic::new(Rule::FileExists, span, format!("{} already exists", quote(path)))
                        .help(help),
                );
            }
            (Effect::Create, _) => {
                self.overlay.write(&file, step.action.blocks.first().map_or("", |block| &block.text))?;
                if let Some(is_executable) =
                    step.value(Role::Executable).and_then(|(value, _)| value.as_bool())
                {
                    self.overlay.set_executable(&file, is_executable)?;
                }
                self.memory.known_paths.iter_mut().for_each(|known| known.push(file.path.clone()));
            }
            (_, None) => {
                let fault =
                    Diagnostic::new(Rule::FileNotFound, span, format!("{} does not exist", quote(path)));
                faults.push(self.not_found(fault, path));
            }
            (Effect::Edit, _) => {
                for edit in &step.action.edits {
                    let pair = Pair { cx: self.cx, step, edit, file: &file };
                    match pair.play(&mut self.overlay, &mut self.memory.explanations)? {
                        Outcome::Applied(hazard) => faults.extend(hazard),
                        Outcome::Failed(fault) => faults.push(fault),
                    }
                }
            }
            (Effect::Delete, _) => self.overlay.delete(&file)?,
            (Effect::Append, _) => {
                self.overlay.append(&file, step.action.blocks.first().map_or("", |block| &block.text))?
            }
            (Effect::Move, _) => faults.extend(self.play_move(step, &file)?),
            (_, Some(entry)) if needs_folder && *entry != Entry::Folder => {
                let message = format!("{} is a file, not a folder", quote(path));
                faults.push(
                    Diagnostic::new(Rule::FileNotFound, span, message).help("name the folder that holds it"),
                );
            }
            _ => {}
        }
        Ok(())
    }

    /// Returns the fault of the destination, if it has one.
    fn play_move(&mut self, step: &Step, from: &Located) -> Result<Option<Diagnostic>, Obstacle> {
        let destination =
            step.value(Role::Destination).and_then(|(value, line)| Some((value.as_str()?, line)));
        let Some((path, line)) = destination else { return Ok(None) };
        let ((rule, help), why) = match self.overlay.locate(path, false) {
            Ok(to @ Located { entry: None, .. }) => return self.overlay.rename(from, &to).map(|()| None),
            Ok(Located { entry: Some(Entry::Folder), .. }) => (
                (Rule::FileExists, "give the file's whole new path, with its name"),
                "is a folder".to_owned(),
            ),
            Ok(_) => (
                (Rule::FileExists, "choose another path, or delete that file first"),
                "already exists".to_owned(),
            ),
            Err(obstacle) => (obstacle.advice(), obstacle.to_string()),
        };
        Ok(Some(
            Diagnostic::new(rule, self.cx.source.line_span(line), format!("{} {why}", quote(path)))
                .help(help),
        ))
    }

    fn not_found(&mut self, fault: Diagnostic, path: &str) -> Diagnostic {
        let known = match self.memory.explanations.allow(|| 0) {
            true => {
                self.memory.known_paths.get_or_insert_with(|| self.overlay.files(SEARCHED_PATHS)).as_slice()
            }
            false => &[],
        };
        let near = near::paths(path, known);
        match (near.is_empty(), self.memory.commands.has_run) {
            (false, false) => fault.help(format!("did you mean {}?", list(near, "or"))),
            (false, true) => fault
                .warning()
                .help(format!("unless an earlier command makes it, did you mean {}?", list(near, "or"))),
            (true, false) => fault.help("check the path, or create the file earlier in the plan"),
            (true, true) => fault.warning().help("this is fine only if an earlier command makes it"),
        }
    }
}
