//! `hook`: checks a coding agent's edit before it is written, and a plan document after it is written.

mod after;
mod agent;
mod before;
mod call;
mod earlier;
mod event;
pub(super) mod install;
mod project;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

pub(super) use self::agent::Agent;
use self::agent::{Level, Phase, Reply};
use self::earlier::EarlierFiles;
use self::event::Event;
use self::project::Project;
use super::args::Hook;
use super::console::{Console, Stream};
use super::files;
use super::setup::Setup;
use super::status::{Failure, Status};
use crate::validator::settings::Choices;

/// Always returns status 0, because every other status blocks the edit in at least one agent.
pub(super) fn run(args: &Hook, console: &Console) -> Status {
    // A panic needs no handling here, because it has already printed its message.
    if let Ok(Err(failure)) = catch_unwind(AssertUnwindSafe(|| handle_event(args, console))) {
        console.print_error(&failure);
    }
    Status::Clean
}

fn handle_event(args: &Hook, console: &Console) -> Result<(), Failure> {
    let Some(event) = Event::parse(&files::read(Path::new("-"))?)? else { return Ok(()) };
    let project = Project::of(&event)?;
    let actions = event.call.actions(&project);
    let reply = match event.phase {
        Phase::Before => before::check(args, &event, &project, &actions, None)?,
        Phase::After if event.is_remote => None,
        Phase::After => {
            let earlier = EarlierFiles::of(&event, &project, &actions);
            // Gemini CLI shows the model a non-blocking message only after the write, so hazards are checked again
            // here.
            let hazards = match event.agent == Agent::Gemini && earlier.is_exact {
                true => before::check(args, &event, &project, &actions, Some(&earlier))?,
                false => None,
            };
            Reply::join(hazards.into_iter().chain(after::check(args, &event, &earlier)?))
        }
    };
    let json = reply.and_then(|reply| event.agent.json(event.phase, &reply));
    json.map_or(Ok(()), |json| console.json(Stream::Out, &json))
}

/// The settings that apply to the files in `folder`.
fn setup(args: &Hook, folder: &Path) -> Result<Setup, Failure> {
    let choices =
        Choices { deny_hazards: args.hazards.deny_hazards, is_for_any_format: true, ..args.rules.choices() };
    let setup = Setup::search(&choices, &[folder])?;
    Ok(Setup { job: args.hazards.add_to(setup.job), ..setup })
}
