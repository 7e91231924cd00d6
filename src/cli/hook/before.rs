//! Runs before a write. Simulates the tool call, and decides whether to block it, ask the user or inform the model.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::earlier::EarlierFiles;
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

/// If `earlier` is given, the call has already run, and is checked against the files as they were before it.
pub(super) fn check(
    args: &Hook,
    event: &Event,
    project: &Project,
    actions: &[Action],
    earlier: Option<&EarlierFiles>,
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
        if diagnostics.iter().any(|it| it.code.info().kind == Kind::NotConfigurable) {
            diagnostics.extend(guarded_paths(&setup, folder, &files));
        }
        // Each fault counts only under its file's nearest configuration. `protected-path` is the exception, because a
        // subfolder must not override the root's policy.
        diagnostics
            .retain(|found| found.code == Rule::ProtectedPath || found.path.as_ref().is_none_or(is_own));
        found.extend(diagnostics.into_iter().filter_map(|it| Some((level(&setup, event, &it)?, it))));
    }
    let mut reported = HashSet::new();
    found.retain(|(_, it)| reported.insert((it.code, it.message.clone())));
    found.sort_by_key(|&(level, _)| std::cmp::Reverse(level));
    let level = found.first().map(|&(level, _)| if earlier.is_some() { Level::Inform } else { level });
    Ok(level.map(|level| Reply { level, text: feedback(level, &found) }))
}

/// The folder whose settings apply to a file: the folder of the nearest configuration, or else the project's root.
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
    earlier: Option<&EarlierFiles>,
) -> Result<Vec<Diagnostic>, Failure> {
    let disk = if event.is_remote { None } else { Some(open_root(root)?) };
    let as_it_was = earlier.zip(disk.as_ref()).map(|(earlier, disk)| earlier.overlay_on(disk));
    let workspace =
        as_it_was.as_ref().map(|it| it as &dyn Workspace).or(disk.as_ref().map(|it| it as &dyn Workspace));
    let resolve = |written: &str| project.path_from(root, written);
    let request = Request { workspace, resolve_path: Some(&resolve), ..setup.job.request(&event.call.json) };
    let mut found = setup.validator.check(request).diagnostics;
    if let Some(limit) = found.iter().find(|it| matches!(it.code, Rule::LimitExceeded | Rule::UnreadableFile))
        && found.iter().all(|it| default_level(it.code).is_none())
    {
        return Err(Failure::new(format!("the call was not checked: {}", limit.message)));
    }
    // Codex and Gemini CLI accept an old text that matches only approximately. The other agents reject a call whose old
    // text does not match, so its hazards do not matter.
    let is_mismatch =
        |it: &Diagnostic| matches!(it.code, Rule::FindNotFound | Rule::FindAmbiguous | Rule::FileNotFound);
    if !event.call.is_patch && event.agent != Agent::Gemini && found.iter().any(is_mismatch) {
        found.retain(|it| !it.code.is_hazard());
    }
    let unreadable = found.iter().filter(|it| it.code == Rule::NotATextFile && !event.call.is_patch);
    let mut encodings: Vec<_> =
        unreadable.filter_map(|it| lost_encoding(event.agent, workspace?, it.path.as_deref()?)).collect();
    setup.validator.levels(&request).grade_plan(&mut encodings);
    Ok([found, encodings].concat())
}

/// Reports the protected paths and control files among `files`, whatever is written to them. The agent may still make a
/// change that plangate cannot parse.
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

/// Reports an edit that would corrupt a file that is not UTF-8. plangate cannot simulate such an edit. Gemini CLI and
/// Copilot CLI read every file as UTF-8, and replace the invalid bytes.
fn lost_encoding(agent: Agent, workspace: &dyn Workspace, path: &str) -> Option<Diagnostic> {
    let (real, Entry::File(_)) = locate(workspace, path).ok()?? else { return None };
    let bytes = workspace.read(&real, MAX_INPUT).ok()?;
    // Claude Code preserves the encoding of a UTF-16 file.
    if str::from_utf8(&bytes).is_ok() || (agent == Agent::Claude && bytes.starts_with(&[0xff, 0xfe])) {
        return None;
    }
    let message = format!("{} is not UTF-8, and the edit would write it back as if it were", quote(path));
    let fault = Diagnostic::new(Rule::ChangedEncoding, Span::START, message).about(path);
    Some(fault.help("convert the file to UTF-8 with a command first, or change it with a command"))
}

/// The default level for a rule. `None` for a fault that the agent handles itself, such as an old string that does not
/// match.
fn default_level(rule: Rule) -> Option<Level> {
    use Rule::*;
    match rule {
        ProtectedPath | DeniedAction | DeniedRead | TooManyActions => Some(Level::Deny),
        ShrinkingOverwrite | LostDefinition | PartialMatch | ControlFile | SecretFile => Some(Level::Ask),
        // The next edit may close the bracket, or remove the older definition.
        BrokenSyntax | DuplicateDefinition => Some(Level::Inform),
        // These rules are about how an answer is delivered, which is the agent's responsibility.
        AlreadyApplied | RepeatedAction | MayBeCutOff | AbsolutePath => None,
        _ => rule.is_hazard().then_some(Level::Deny),
    }
}

fn level(setup: &Setup, event: &Event, found: &Diagnostic) -> Option<Level> {
    // Codex overwrites the destination of a move if it exists, so the destination's content would be lost.
    let overwrites_by_move = found.code == Rule::FileExists && event.call.is_patch;
    let default = if overwrites_by_move { Some(Level::Deny) } else { default_level(found.code) };
    let (validator, agent) = (&setup.validator, event.agent);
    let is_raised =
        validator.config.sets_to_error(found.code) || (validator.deny_hazards && default.is_some());
    Some(match default {
        _ if is_raised && found.is_error() => Level::Deny,
        None => return None,
        _ if !found.is_error() => Level::Inform,
        Some(Level::Ask) if agent.can_ask() => Level::Ask,
        // If the user cannot be asked, the edit is blocked, because an agent must not turn off its own safeguards.
        Some(Level::Ask) if matches!(found.code, Rule::ControlFile | Rule::SecretFile) => Level::Deny,
        Some(Level::Ask) => Level::Inform,
        Some(level) => level,
    })
}

/// Builds the text of the reply. It is plain text, because some agents escape Markdown and others show it to the user.
fn feedback(level: Level, found: &[(Level, Diagnostic)]) -> String {
    let mut text = match level {
        Level::Deny => "plangate stopped this edit, and nothing was written.\n",
        Level::Ask => "plangate asks the user to confirm this edit.\n",
        Level::Inform => "plangate let this edit through. Check that you meant the following.\n",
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
