//! The checks on a plan's operations: hazards, pre-flight, policy, and the files that would result. The checks do not
//! depend on the answer's format.
//!
//! [`Checks::run`] is the only loop over a plan's steps. It is called once for a whole answer, and once for each part
//! of a stream, so both get the same diagnostics.

mod aliases;
mod context;
pub(crate) mod effects;
mod guards;
mod hazards;
mod policy;
mod preflight;
pub(crate) mod repeat;
mod results;
mod touch;

pub(crate) use self::context::Context;
use self::effects::Effects;
pub(crate) use self::guards::Guards;
pub(crate) use self::hazards::is_explicit_elision;
use self::hazards::{Hazards, Surroundings};
pub(crate) use self::policy::denied_commands;
use self::preflight::{Preflight, Simulated};
use self::results::Writes;
pub(crate) use self::results::drop_consequences;
use crate::diagnostic::Findings;
use crate::plan::{Operation, Step, Structure};
use crate::workspace::{Seen, Versions, Workspace};

/// What the steps are checked against.
#[derive(Clone, Copy)]
pub(crate) struct Checks<'a> {
    pub(crate) cx: Context<'a>,
    /// The model's own prose. It is set only for a listing of tool calls, where plangate wrote the text outside the
    /// blocks.
    pub(crate) remarks: Option<&'a str>,
    pub(crate) guards: &'a Guards<'a>,
    pub(crate) workspace: Option<&'a dyn Workspace>,
    /// The hashes of the files as the model saw them.
    pub(crate) seen: Option<&'a Seen>,
    /// How the actions before a resume have changed the files' hashes.
    pub(crate) versions: Option<&'a Versions>,
    /// The number of the first action that has not been carried out.
    pub(crate) from: usize,
    /// Pre-flight runs only if this is [`Structure::Sure`].
    pub(crate) structure: Structure,
    /// Whether the answer ends with these steps. Some faults are reported only at the end, because a later step may
    /// correct them.
    pub(crate) is_last_part: bool,
}

/// What the checks keep from the earlier parts of an answer.
#[derive(Default)]
pub(crate) struct Checked {
    steps: usize,
    preflight: preflight::State,
    /// The numbers of the actions that pre-flight could not simulate.
    pub(crate) unchecked: Vec<usize>,
}

impl Checked {
    /// The bytes of files that pre-flight has searched so far.
    pub(crate) fn searched(&self) -> u64 {
        self.preflight.searched()
    }
}

impl<'a> Checks<'a> {
    /// Checks the steps that follow those in `checked`, and fills in `effects` if they are asked for.
    pub(crate) fn run(
        self,
        steps: impl ExactSizeIterator<Item = Step<'a>>,
        checked: &mut Checked,
        findings: &mut Findings,
        mut effects: Option<&mut Effects>,
    ) {
        let (total, mut hazards) =
            (checked.steps + steps.len(), Hazards::new(self.cx, self.workspace.is_some()));
        let mut preflight = match (self.workspace, self.structure) {
            (Some(workspace), Structure::Sure) => {
                Some(Preflight::resume(self, workspace, std::mem::take(&mut checked.preflight)))
            }
            _ => None,
        };
        let mut unsimulated = Writes::default();
        for step in steps {
            checked.steps += 1;
            let number = checked.steps;
            if self.structure != Structure::Unknown {
                policy::check_length(self.guards.policies, self.cx, &step, [number, total], findings);
            }
            if let Some(preflight) = &mut preflight
                && number >= self.from
            {
                // A command such as `git add -A` can commit a secret file that is exposed only for a while, so the
                // ignore rules are checked before each command.
                if step.scripts().next().is_some() {
                    preflight.check_ignored_secrets(findings);
                }
                if let Some(effects) = &mut effects {
                    effects.before_step(number, &step, preflight);
                }
            }
            if self.workspace.is_none() && number >= self.from {
                unsimulated.note_unsimulated(&step);
            }
            let simulated = self.check_step(number, &step, preflight.as_mut(), &mut hazards, findings);
            if let Some(effects) = &mut effects {
                effects.after_step(&simulated);
            }
            if simulated.is_unchecked {
                checked.unchecked.push(number);
            }
        }
        if self.is_last_part && self.structure == Structure::Sure {
            results::check(self, &unsimulated, unsimulated.unsimulated_results(), findings);
        }
        let Some(mut preflight) = preflight else { return };
        if self.is_last_part {
            preflight.check_results(findings);
            preflight.check_ignored_secrets(findings);
            if let Some(effects) = effects {
                effects.finish(&preflight);
            }
        }
        checked.preflight = preflight.pause();
    }

    fn check_step(
        self,
        number: usize,
        step: &Step<'a>,
        preflight: Option<&mut Preflight<'a>>,
        hazards: &mut Hazards<'a>,
        findings: &mut Findings,
    ) -> Simulated {
        let (earlier_findings, mut simulated) = (findings.len(), Simulated::default());
        let (is_done, is_well_formed) = (number < self.from, step.place.is_well_formed);
        match preflight {
            Some(preflight) if is_done && is_well_formed => preflight.note_done(step),
            _ if is_done => {}
            Some(preflight) if is_well_formed => simulated = preflight.simulate(step, hazards, findings),
            Some(preflight) => {
                preflight.skip(step);
                simulated.is_unchecked = true;
            }
            None => {
                let has_path = step.operations.iter().any(|operation| operation.path().is_some());
                simulated.is_unchecked = self.workspace.is_some() && (has_path || !is_well_formed);
                for operation in step.operations.iter().filter(|_| is_well_formed) {
                    hazards.check_paths(operation, findings, |_| Surroundings::New);
                    hazards.check_texts(step, operation, None, findings);
                }
            }
        }
        if !is_well_formed {
            return simulated;
        }
        let mut touches = touch::as_written(step);
        touches.extend(simulated.touches.iter().cloned());
        if !is_done {
            hazards.check_repetition(step, findings);
            self.guards.check(self.cx, &touches, findings);
        }
        for policy in self.guards.policies {
            policy::check_step(policy, self.cx, step, findings);
            policy::check_paths(policy, self.cx, &touches, self.guards.root, findings);
        }
        let target =
            step.operations.iter().filter(|it| !matches!(it, Operation::Enter(_))).find_map(Operation::path);
        for found in findings.since(earlier_findings) {
            if let (None, Some(target)) = (&found.path, target) {
                found.path = Some(target.as_str().trim_end_matches('/').to_owned());
            }
            if let Some(help) = self.cx.wording.help(found.code) {
                found.help = Some(help.to_owned());
            }
        }
        simulated
    }
}
