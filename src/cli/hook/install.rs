//! `init --hook`: adds the hook to an agent's settings, and keeps every other byte of them.

use std::path::Path;

use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use jsonc_parser::json;

use super::agent::{Agent, Phase};
use crate::cli::console::{Console, Stream};
use crate::cli::files;
use crate::cli::status::{Failure, Status};
use crate::language::parse::{Grammar, Verdict};
use crate::source::text::quote;
use crate::source::{self, BOM};

pub(in crate::cli) fn run(agents: &[Agent], console: &Console) -> Result<Status, Failure> {
    // Without `--no`, npx would download a package of this name from anyone.
    let command =
        if Path::new("node_modules/plangate").exists() { "npx --no plangate hook" } else { "plangate hook" };
    for &agent in agents {
        let name = settings_file(agent);
        let message = match (install(agent, Path::new(name), command)?, agent) {
            (false, _) => format!("{name} has the hook already.\n"),
            (true, Agent::Codex) => {
                format!("Added the hook to {name}. Codex runs it once you have reviewed it under /hooks.\n")
            }
            (true, _) => format!("Added the hook to {name}.\n"),
        };
        console.print(Stream::Out, &message)?;
    }
    Ok(Status::Clean)
}

fn settings_file(agent: Agent) -> &'static str {
    match agent {
        Agent::Claude => ".claude/settings.json",
        Agent::Codex => ".codex/hooks.json",
        Agent::Copilot => ".github/hooks/plangate.json",
        Agent::Cursor => ".cursor/hooks.json",
        Agent::Gemini => ".gemini/settings.json",
    }
}

/// Adds the hook to the settings file at `path`, and returns whether the file was changed.
fn install(agent: Agent, path: &Path, command: &str) -> Result<bool, Failure> {
    let stored = path.exists().then(|| files::read(path)).transpose()?;
    let refuse = |why: String| Failure::at(path, "add the hook to", format!("{why}; the file is unchanged"));
    let (old, encoding) =
        source::decode(stored.as_deref().unwrap_or_default()).map_err(|error| refuse(error.to_string()))?;
    let json = old.trim_start_matches(BOM);
    let new = [&old[..old.len() - json.len()], &with_hook(agent, json, command).map_err(refuse)?].concat();
    match &stored {
        _ if new == old => return Ok(false),
        Some(before) => files::replace(path, before, &source::encode(&new, encoding))?,
        None => files::create(path, new.as_bytes()).map_err(|error| Failure::at(path, "write", error))?,
    }
    Ok(true)
}

fn with_hook(agent: Agent, json: &str, command: &str) -> Result<String, String> {
    match Grammar::JsonWithComments.parse(json) {
        Verdict::Invalid { reason, line } => {
            return Err(format!("it is not valid JSON at line {line}: {reason}"));
        }
        Verdict::RepeatedKey { key, line } => {
            return Err(format!("it repeats the key {} at line {line}", quote(&key)));
        }
        Verdict::NotChecked(why) => return Err(why.to_owned()),
        _ => {}
    }
    let root = CstRootNode::parse(json, &Default::default()).map_err(|error| error.to_string())?;
    let settings = root.object_value_or_create().ok_or("it is not a JSON object")?;
    if matches!(agent, Agent::Copilot | Agent::Cursor) && settings.get("version").is_none() {
        settings.append("version", json!(1));
    }
    let hooks: CstObject = settings.object_value_or_create("hooks").ok_or("its `hooks` is not an object")?;
    for event in [Phase::Before, Phase::After].map(|phase| agent.event(phase)) {
        let entries =
            hooks.array_value_or_create(event).ok_or(format!("its `hooks.{event}` is not a list"))?;
        if !entries.elements().iter().any(|entry| runs_the_hook(&entry.to_string())) {
            entries.append(entry(agent, command));
        }
    }
    Ok(root.to_string())
}

/// Whether an entry in the settings already runs `plangate hook`, in any form, such as `npx plangate@1 hook`.
fn runs_the_hook(entry: &str) -> bool {
    let is_hook = |arguments: &str| arguments.split([' ', '"', ';']).any(|word| word == "hook");
    entry.split("plangate").skip(1).any(|rest| {
        let arguments = rest.split(['&', '|', ',', '\n']).next().unwrap_or_default();
        rest.starts_with([' ', '@', '.', '\\', '\'']) && is_hook(arguments)
    })
}

fn entry(agent: Agent, command: &str) -> CstInputValue {
    // Copilot CLI and Gemini CLI treat "command not found" as a denial. Without `exit 0`, they would block every edit
    // for a user who has not installed plangate.
    let always_succeeding = format!("{command}; exit 0");
    let nested = |matcher: &str, command: &str| json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]});
    match agent {
        Agent::Claude => nested("Write|Edit|MultiEdit", command),
        Agent::Codex => nested("apply_patch", command),
        Agent::Gemini => nested("write_file|replace", &always_succeeding),
        Agent::Cursor => json!({"matcher": "Write|Delete", "command": command}),
        Agent::Copilot => {
            json!({"type": "command", "bash": (always_succeeding.as_str()), "powershell": (always_succeeding.as_str())})
        }
    }
}
