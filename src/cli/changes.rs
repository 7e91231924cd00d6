//! The `preview` and `apply` commands.

use serde::Serialize;

use super::args::{self, OnePlan, OutputFormat};
use super::console::{Console, Stream};
use super::files;
use super::publish::Run;
use super::setup::Setup;
use super::status::{Failure, Status};
use crate::report::{Printed, progress};
use crate::source;
use crate::source::text::{count, escape};
use crate::validator::job::Job;
use crate::workspace::write::HeldSignals;
use crate::{Applied, ApplyError, Change, ChangeKind, Command, Preview, Report, Request};

/// The report on a plan, with the changes that `apply` made.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct AppliedJson<'a> {
    #[serde(flatten)]
    report: Printed<'a>,
    /// The files that were changed, sorted by path. A preview lists the files that would be changed.
    applied: Vec<ChangeJson<'a>>,
    /// The folders that were removed. A preview lists the folders that would be removed.
    removed_folders: &'a [String],
    /// The commands to run now. A preview lists all of the plan's commands.
    commands: &'a [Command],
    /// The number of the action to resume from after the commands have run. Null if every file change has been made.
    next: Option<usize>,
    /// Whether plangate first rolled back a change that an earlier run left unfinished.
    recovered: bool,
    /// Whether `undo` will reverse this apply. It is false if nothing changed, or no record was kept.
    undoable: bool,
}

/// The report on a plan, with the changes that the plan would make.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct PreviewJson<'a> {
    #[serde(flatten)]
    as_apply: AppliedJson<'a>,
    /// What each action writes and runs, in order.
    actions: Vec<ActionJson<'a>>,
    /// The diff. Null if the plan is not valid, or if the diff is not UTF-8.
    diff: Option<String>,
    /// A diff of the files as the first command would see them, for the files that a later action changes again. Null
    /// if the plan is not valid, or if this diff is not UTF-8.
    interim_diff: Option<String>,
    /// The digest to pass to `apply --expect`. Null if the plan is not valid.
    digest: Option<&'a str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ChangeJson<'a> {
    path: &'a str,
    change: ChangeKind,
    executable: bool,
    /// If the file was moved here, its old path. The old path also has its own entry in the list.
    moved_from: Option<&'a str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ActionJson<'a> {
    action: usize,
    kind: &'a str,
    paths: &'a [String],
    commands: &'a [Command],
}

impl<'a> AppliedJson<'a> {
    fn new(
        report: Printed<'a>,
        changes: &'a [Change],
        removed_folders: &'a [String],
        commands: &'a [Command],
    ) -> Self {
        let json = |change: &'a Change| ChangeJson {
            path: &change.path,
            change: change.kind,
            executable: change.executable,
            moved_from: change.moved_from.as_deref(),
        };
        Self {
            report,
            applied: changes.iter().map(json).collect(),
            removed_folders,
            commands,
            next: None,
            recovered: false,
            undoable: false,
        }
    }
}

pub(super) fn preview(args: &args::Preview, console: &Console) -> Result<Status, Failure> {
    let (plan, options) = (&args.on_files.plan, &args.on_files.plan.validation.reporting);
    let setup =
        Setup::for_plans(&plan.validation, Job { shows_secrets: args.show_secrets, ..args.on_files.job() })?;
    let outcome = with_request(plan, &setup, |request| {
        setup.validator.preview_request(request).map_err(|error| Box::new(error.report().clone()))
    })?;
    let preview = outcome.flatten();
    let report = preview.as_ref().map_or_else(|refusal| &**refusal, |preview| &preview.report);
    if let Some(mistake) = report.mistake_in_request() {
        return Err(Failure::new(mistake));
    }
    let (preview, run) = (preview.as_ref().ok(), Run::of(&plan.path, report.clone()));
    if options.output_format == Some(OutputFormat::Json) {
        console.json(Stream::Out, &preview_json(report.printed(options.max_feedback()), preview))?;
        return Ok(run.status());
    }
    console.diff(&preview.map(Preview::diff).unwrap_or_default())?;
    run.publish(console, Stream::Err, options, &preview.map(preview_summary).unwrap_or_default())
}

fn preview_json<'a>(report: Printed<'a>, preview: Option<&'a Preview>) -> PreviewJson<'a> {
    let Some(preview @ Preview { changes, removed_folders, commands, paths, .. }) = preview else {
        return PreviewJson {
            as_apply: AppliedJson::new(report, &[], &[], &[]),
            actions: Vec::new(),
            diff: None,
            interim_diff: None,
            digest: None,
        };
    };
    let actions = (1..).zip(preview.report.plan.iter().flat_map(|plan| &plan.actions)).zip(paths);
    let actions = actions.map(|((number, action), paths)| {
        let first_of = |number| commands.partition_point(|command| command.action < number);
        ActionJson {
            action: number,
            kind: &action.kind,
            paths,
            commands: &commands[first_of(number)..first_of(number + 1)],
        }
    });
    PreviewJson {
        as_apply: AppliedJson::new(report, changes, removed_folders, commands),
        actions: actions.collect(),
        diff: String::from_utf8(preview.diff()).ok(),
        interim_diff: String::from_utf8(preview.interim_diff()).ok(),
        digest: Some(&preview.digest),
    }
}

fn preview_summary(preview: &Preview) -> String {
    let mut summary = String::new();
    if preview.changes.is_empty() {
        summary += "The plan changes no file.\n";
    }
    summary.extend(
        preview.removed_folders.iter().map(|path| format!("It would remove the folder {}/\n", escape(path))),
    );
    if !preview.report.unchecked.is_empty() {
        let actions = count(preview.report.unchecked.len(), "action");
        summary += &format!("The diff may lack the changes of {actions}, which could not be checked:\n");
        summary.extend(
            preview.report.unchecked_labels().map(|(number, label)| format!("  {number}. {label}\n")),
        );
    }
    let interim = preview.interim_diff();
    if !interim.is_empty() {
        summary += "The first command would see these changes, which later actions replace:\n";
        summary.extend(String::from_utf8_lossy(&interim).lines().map(|line| format!("  {}\n", escape(line))));
    }
    summary
        + &command_list("The plan would run", &preview.commands)
        + &format!("digest: {}\n", preview.digest)
}

pub(super) fn apply(args: &args::Apply, console: &Console) -> Result<Status, Failure> {
    let plan = &args.on_files.plan;
    let job = Job {
        skips_commands: args.skip_commands,
        expected_digest: args.expect.clone(),
        no_undo: args.no_undo,
        ..args.on_files.job()
    };
    let setup = Setup::for_plans(&plan.validation, job)?;
    let root = setup.root.as_ref().ok_or_else(|| Failure::new("apply needs --root"))?;
    files::catch_file_size_signal();
    // Once writing starts, Ctrl-C is delayed until the change is complete and has been reported.
    let mut signals = None;
    let outcome = with_request(plan, &setup, |request| {
        let ready = setup.validator.prepare(request, root)?;
        signals = Some(HeldSignals::new());
        ready.write(&setup.validator)
    })?;
    let (status, printed) = match outcome {
        Ok(Ok(applied)) => (
            if applied.next.is_some() { Status::Paused } else { Status::Clean },
            report_applied(&applied, args, console),
        ),
        Ok(Err(ApplyError::Invalid(error))) => {
            (Status::Invalid, report_refusal(error.report(), plan, console))
        }
        Ok(Err(error)) => (Status::Failed, Err(Failure::new(error))),
        Err(refusal) => (Status::Invalid, report_refusal(&refusal, plan, console)),
    };
    // The exit status must reflect what happened to the files, even if the report cannot be printed.
    printed.unwrap_or_else(|failure| console.print_error(&failure));
    Ok(status)
}

pub(super) const RECOVERED: &str = "Rolled back a change that an earlier run left unfinished.\n";

fn report_applied(applied: &Applied, args: &args::Apply, console: &Console) -> Result<(), Failure> {
    let Applied { report, changes, removed_folders, commands, next, recovered, undoable } = applied;
    let (plan, options) = (&args.on_files.plan, &args.on_files.plan.validation.reporting);
    if !undoable && !args.no_undo && !changes.is_empty() {
        console.print(
            Stream::Err,
            "warning: no undo record could be kept in the state folder, so this apply cannot be undone; \
             it destroyed no existing content\n",
        )?;
    }
    let format = options.output_format.unwrap_or(OutputFormat::Human);
    if *recovered && format != OutputFormat::Json {
        console.print(if format == OutputFormat::Human { Stream::Out } else { Stream::Err }, RECOVERED)?;
    }
    match format {
        OutputFormat::Json => {
            let json =
                AppliedJson::new(report.printed(options.max_feedback()), changes, removed_folders, commands);
            console.json(
                Stream::Out,
                &AppliedJson { next: *next, recovered: *recovered, undoable: *undoable, ..json },
            )
        }
        OutputFormat::Agent => console.print(Stream::Out, &applied.feedback_within(options.max_feedback())),
        _ => {
            let lines = progress::change_lines(changes);
            let mut summary: String = lines.iter().map(|line| format!("{line}\n")).collect();
            summary
                .extend(removed_folders.iter().map(|path| format!("remove the folder {}/\n", escape(path))));
            summary +=
                &format!("{} changed\n{}", count(lines.len(), "file"), command_list("Now run", commands));
            summary.extend(next.map(|next| format!("Then go on with --from {next}\n")));
            Run::of(&plan.path, report.clone()).publish(console, Stream::Out, options, &summary).map(drop)
        }
    }
}

fn report_refusal(report: &Report, plan: &OnePlan, console: &Console) -> Result<(), Failure> {
    let options = &plan.validation.reporting;
    if options.output_format == Some(OutputFormat::Json) {
        return console
            .json(Stream::Out, &AppliedJson::new(report.printed(options.max_feedback()), &[], &[], &[]));
    }
    Run::of(&plan.path, report.clone()).publish(console, Stream::Out, options, "0 files changed\n").map(drop)
}

/// Reads the plan and passes it to `work`. If the plan cannot be decoded as text, the inner error is the report that
/// says so.
fn with_request<T>(
    args: &OnePlan,
    setup: &Setup,
    work: impl FnOnce(Request) -> T,
) -> Result<Result<T, Box<Report>>, Failure> {
    let (bytes, location) = (files::read(&args.path)?, setup.locate(args.location())?);
    let text = source::decode(&bytes).map_err(|error| Box::new(Report::of_unreadable_input(error)));
    Ok(text.map(|(text, _)| work(setup.request(&text, &location))))
}

fn command_list(lead: &str, commands: &[Command]) -> String {
    if commands.is_empty() {
        return String::new();
    }
    let shown = commands.iter().map(|command| format!("  {}\n", command.to_string().replace('\n', "\n  ")));
    format!("{lead} {}:\n{}", count(commands.len(), "command"), shown.collect::<String>())
}
