//! The checks of one action that follow parsing: hazards, pre-flight and policy.
//!
//! A whole plan and a stream both use [`Checks::step`], so they find the same faults.

mod aliases;
mod guards;
mod policy;
pub(crate) mod repeat;

pub(crate) use self::guards::Guards;
use crate::diagnostic::Findings;
use crate::plan::hazards::{Before, Hazards};
use crate::plan::{Context, Place, Step};
use crate::workspace::{Played, Preflight};

pub(crate) struct Checks<'a> {
    cx: Context<'a>,
    guards: &'a Guards<'a>,
    hazards: Hazards<'a>,
    /// `None` without a workspace.
    pub(crate) preflight: Option<Preflight<'a>>,
    /// The number of the first action that has not been carried out.
    from: usize,
}

impl<'a> Checks<'a> {
    pub(crate) fn new(
        cx: Context<'a>,
        guards: &'a Guards<'a>,
        preflight: Option<Preflight<'a>>,
        from: usize,
    ) -> Self {
        Self { cx, guards, hazards: Hazards::new(cx), preflight, from }
    }

    pub(crate) fn length(&self, places: &[Place], findings: &mut Findings) {
        self.guards.policies.iter().for_each(|it| policy::check_length(it, self.cx, places, findings));
    }

    /// Checks the action with this number. `None` is an action that the format does not have.
    pub(crate) fn step(&mut self, number: usize, step: Option<Step<'a>>, findings: &mut Findings) -> Played {
        let sound = step.filter(|step| step.place.is_sound);
        let (known, mut played) = (findings.len(), Played::default());
        match (&mut self.preflight, sound) {
            (Some(preflight), Some(step)) if number < self.from => preflight.note_done(step),
            _ if number < self.from => {}
            (Some(preflight), Some(step)) => {
                preflight.check_hazards(step, &mut self.hazards, findings);
                played = preflight.play(step, findings);
            }
            (Some(preflight), None) => {
                preflight.skip(step);
                played.is_unchecked = true;
            }
            (None, Some(step)) => {
                self.hazards.check_action(step, None, findings);
                self.hazards.check_blocks(step, Before::Unknown, findings);
            }
            (None, None) => {}
        }
        let Some(step) = sound else { return played };
        let mut touches = step.touches();
        touches.extend(played.touches.iter().cloned());
        if number >= self.from {
            self.guards.check(self.cx, &touches, findings);
        }
        for it in self.guards.policies {
            policy::check_step(it, self.cx, &step, findings);
            policy::check_paths(it, self.cx, &touches, self.guards.root, findings);
        }
        if let Some((path, _)) = step.target() {
            findings.attribute_since(known, path);
        }
        played
    }
}
