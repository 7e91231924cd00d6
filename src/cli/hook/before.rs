//! Before a write: simulates the call, and decides what its hazards mean for it.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::earlier::Earlier;
use super::event::Event;
use super::project::Project;
use super::{Agent, Level, Reply};
use crate::cli::args::Hook;
use crate::cli::setup::{Setup, open_root};
use crate::cli::status::Failure;
use crate::config::search;
use crate::diagnostic::Kind;
use crate::paths;
use crate::report::FEEDBACK_BYTES;
use crate::schema::ChatFormat;
use crate::source::MAX_INPUT;
use crate::source::text::{clip, count, escape, quote};
use crate::validator::formats::Formats;
use crate::workspace::locate;
use crate::{Action, Diagnostic, Entry, Request, Rule, Schema, Span, Workspace};

/// With `earlier`, the call has been carried out, and is checked against the files as they were.
pub(super) fn check(
    args: &Hook,
    event: &Event,
    project: &Project,
    actions: &[Action],
    earlier: Option<&Earlier>,
) -> Result<Option<Reply>, Failure> {
    // A patch may change the files of several folders that each have settings of their own.
    let files: Vec<PathBuf> = actions.iter().flat_map(|action| project.files(action)).collect();
    let folders_of = |file| [settings_folder(project, file), project.root_of(file).map(Path::to_owned)];
    let folders: BTreeSet<PathBuf> = files.iter().flat_map(|file| folders_of(file)).flatten().collect();
    let mut found = Vec::new();
    for folder in &folders {
        let mut setup = super::setup(args, folder)?;
        let schema = Schema::named(ChatFormat::ToolCalls.name()).map_err(Failure::new)?;
        setup.validator.formats = Formats { schema: Some(schema), ..Formats::default() };
        let is_own = |path: &String| {
            folders.len() == 1 || settings_folder(project, &folder.join(path)).as_ref() == Some(folder)
        };
        let mut diagnostics = simulate(&setup, event, project, folder, earlier)?;
        if diagnostics.iter().any(|it| it.code.info().kind == Kind::Fixed) {
            diagnostics.extend(guarded_paths(&setup, folder, &files));
        }
        // The settings of a subfolder cannot lift the policy of the root.
        diagnostics
            .retain(|found| found.code == Rule::ProtectedPath || found.path.as_ref().is_none_or(is_own));
        found.extend(diagnostics.into_iter().filter_map(|it| Some((level(&setup, event, &it)?, it))));
    }
    let mut told = HashSet::new();
    found.retain(|(_, it)| told.insert((it.code, it.message.clone())));
    found.sort_by_key(|&(level, _)| std::cmp::Reverse(level));
    let level = found.first().map(|&(level, _)| if earlier.is_some() { Level::Tell } else { level });
    Ok(level.map(|level| Reply { level, text: feedback(level, &found) }))
}

/// The folder that a file is checked in: that of the nearest configuration, or else the project's root.
fn settings_folder(project: &Project, file: &Path) -> Option<PathBuf> {
    let root = project.root_of(file)?;
    let nearest = search::files_from(file.parent()?).into_iter().next();
    let folder = nearest.as_deref().and_then(Path::parent).filter(|folder| folder.starts_with(root));
    Some(folder.unwrap_or(root).to_owned())
}

fn simulate(
    setup: &Setup,
    event: &Event,
    project: &Project,
    root: &Path,
    earlier: Option<&Earlier>,
) -> Result<Vec<Diagnostic>, Failure> {
    let disk = if event.is_remote { None } else { Some(open_root(root)?) };
    let as_it_was = earlier.zip(disk.as_ref()).map(|(earlier, disk)| earlier.over(disk));
    let workspace =
        as_it_was.as_ref().map(|it| it as &dyn Workspace).or(disk.as_ref().map(|it| it as &dyn Workspace));
    let resolve = |written: &str| project.path_from(root, written);
    let request = Request { workspace, resolve_path: Some(&resolve), ..setup.job.request(&event.call.json) };
    let mut found = setup.validator.check(request).diagnostics;
    if let Some(limit) = found.iter().find(|it| matches!(it.code, Rule::LimitExceeded | Rule::UnreadableFile))
        && found.iter().all(|it| usual_level(it.code).is_none())
    {
        return Err(Failure::new(format!("the call was not checked: {}", limit.message)));
    }
    // Codex and Gemini CLI also take an old text that is only similar. In the other agents, such a call fails.
    let misses =
        |it: &Diagnostic| matches!(it.code, Rule::FindNotFound | Rule::FindAmbiguous | Rule::FileNotFound);
    if !event.call.is_patch && event.agent != Agent::Gemini && found.iter().any(misses) {
        found.retain(|it| !it.code.is_hazard());
    }
    let unreadable = found.iter().filter(|it| it.code == Rule::NotATextFile && !event.call.is_patch);
    let mut encodings: Vec<_> =
        unreadable.filter_map(|it| lost_encoding(event.agent, workspace?, it.path.as_deref()?)).collect();
    setup.validator.levels(&request).grade_plan(&mut encodings);
    Ok([found, encodings].concat())
}

/// The faults of writing these files at all. A change that plangate cannot read may still be one that the agent makes.
fn guarded_paths(setup: &Setup, root: &Path, files: &[PathBuf]) -> Vec<Diagnostic> {
    let inside = files.iter().filter_map(|file| file.strip_prefix(root).ok());
    let writes = inside.map(
        |path| json!({"name": "Write", "input": {"file_path": paths::with_slashes(path), "content": ""}}),
    );
    let mut found =
        setup.validator.check(setup.job.request(&Value::from_iter(writes).to_string())).diagnostics;
    found.retain(|it| matches!(it.code, Rule::ProtectedPath | Rule::ControlFile));
    found
}

/// plangate edits only UTF-8. Gemini CLI and Copilot CLI edit any file as if it were, and replace the bytes that are not.
fn lost_encoding(agent: Agent, workspace: &dyn Workspace, path: &str) -> Option<Diagnostic> {
    let (real, Entry::File(_)) = locate(workspace, path).ok()?? else { return None };
    let bytes = workspace.read(&real, MAX_INPUT).ok()?;
    // Claude Code keeps a file in UTF-16.
    if str::from_utf8(&bytes).is_ok() || (agent == Agent::Claude && bytes.starts_with(&[0xff, 0xfe])) {
        return None;
    }
    let message = format!("{} is not UTF-8, and the edit would write it back as if it were", quote(path));
    let fault = Diagnostic::new(Rule::ChangedEncoding, Span::START, message).about(path);
    Some(fault.help("convert the file to UTF-8 with a command first, or change it with a command"))
}

/// `None` for a fault that the agent has its own rules for, such as an old string that does not match.
fn usual_level(rule: Rule) -> Option<Level> {
    use Rule::*;
    match rule {
        ProtectedPath | DeniedAction | DeniedRead | TooManyActions => Some(Level::Deny),
        ShrinkingOverwrite | LostDefinition | PartialMatch | ControlFile | SecretFile => Some(Level::Ask),
        // The next edit may close the bracket, or remove the older definition.
        BrokenSyntax | DuplicateDefinition => Some(Level::Tell),
        // These are about how an answer is sent, which is the agent's affair.
        AlreadyApplied | RepeatedAction | MayBeCutOff | AbsolutePath => None,
        _ => rule.is_hazard().then_some(Level::Deny),
    }
}

fn level(setup: &Setup, event: &Event, found: &Diagnostic) -> Option<Level> {
    // Codex moves a file onto one that exists, and that one is lost.
    let is_lost = found.code == Rule::FileExists && event.call.is_patch;
    let usual = if is_lost { Some(Level::Deny) } else { usual_level(found.code) };
    let (validator, agent) = (&setup.validator, event.agent);
    let is_raised = validator.config.raises(found.code) || (validator.deny_hazards && usual.is_some());
    Some(match usual {
        _ if is_raised && found.is_error() => Level::Deny,
        None => return None,
        _ if !found.is_error() => Level::Tell,
        Some(Level::Ask) if agent.can_ask() => Level::Ask,
        // With nobody to ask, an agent must not turn its own guards off.
        Some(Level::Ask) if matches!(found.code, Rule::ControlFile | Rule::SecretFile) => Level::Deny,
        Some(Level::Ask) => Level::Tell,
        Some(level) => level,
    })
}

/// Plain text, as some agents escape Markdown and others show it to the user.
fn feedback(level: Level, found: &[(Level, Diagnostic)]) -> String {
    let mut text = match level {
        Level::Deny => "plangate stopped this edit, and nothing was written.\n",
        Level::Ask => "plangate asks the user to confirm this edit.\n",
        Level::Tell => "plangate let this edit through. Check that you meant the following.\n",
    }
    .to_owned();
    for (shown, (_, fault)) in found.iter().enumerate() {
        if text.len() > FEEDBACK_BYTES {
            let _ = writeln!(text, "\n{} left out.", count(found.len() - shown, "more fault"));
            break;
        }
        let _ = writeln!(text, "\n{}: {}", fault.code, escape(&fault.message));
        text.extend(fault.detail.iter().map(|detail| format!("{}\n", clip(detail, 1200))));
        text.extend(fault.help.iter().map(|help| format!("To correct it: {}.\n", escape(help))));
    }
    if level == Level::Deny {
        text += "\nIf the edit is right as it is, tell the user, who can change the rule in plangate.toml.\n";
    }
    text
}
