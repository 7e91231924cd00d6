//! `hook`: checks the file that a coding agent has just written, and answers as that agent expects.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;

use super::args::Hook;
use super::console::{Console, Stream};
use super::plans::Checker;
use super::setup::Setup;
use super::status::{Failure, Status};
use super::{files, inputs};
use crate::source::text::escape;
use crate::validator::settings::Choices;

/// Claude Code's event. Gemini CLI's is `AfterTool`.
const POST_TOOL_USE: &str = "PostToolUse";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Call {
    hook_event_name: Option<String>,
    cwd: PathBuf,
    tool_input: serde_json::Value,
}

pub(super) fn run(args: &Hook, console: &Console) -> Status {
    // Agents take status 2 for a verdict on the model's work, and show status 1 to the user.
    answer(args, console)
        .inspect_err(|failure| console.complain(failure))
        .map_or(Status::Faulty, |()| Status::Clean)
}

fn answer(args: &Hook, console: &Console) -> Result<(), Failure> {
    let call: Call = serde_json::from_reader(std::io::stdin().lock())
        .map_err(|error| Failure::new(format!("standard input is not the JSON of a hook: {error}")))?;
    let written = call.tool_input["file_path"].as_str().map(|path| call.cwd.join(path));
    let Some(path) = written.filter(|path| path.is_file() && !files::is_stdin(path)) else { return Ok(()) };
    let folder = std::path::absolute(&path).map_err(Failure::reading(&path))?;
    let choices = Choices { deny_hazards: args.hazards.deny_hazards, ..args.rules.choices() };
    let mut setup = match Setup::search(&choices, &[folder.parent().unwrap_or(Path::new(""))]) {
        Err(_) if !inputs::is_markdown(&path) => return Ok(()),
        loaded => loaded?,
    };
    setup.job = args.hazards.add_to(setup.job);
    if !setup.includes(&path) {
        return Ok(());
    }
    // Unless the project says which files are its plans, a README must not be taken for one.
    if setup.validator.formats.takes_all() && !setup.names_its_plans() {
        setup.validator = setup.validator.detect_format();
    }
    let Some(report) = Checker::of(setup).file(&path, false)?.filter(|report| !report.diagnostics.is_empty())
    else {
        return Ok(());
    };
    let is_valid = report.valid;
    let feedback =
        format!("plangate checked {}.\n\n{}", escape(&path.to_string_lossy()), report.feedback_on_a_file());
    let event = call.hook_event_name.as_deref().unwrap_or(POST_TOOL_USE);
    let answer = match is_valid || event != POST_TOOL_USE {
        true => json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": feedback}}),
        false => json!({"decision": "block", "reason": feedback}),
    };
    console.json(Stream::Out, &answer)
}
