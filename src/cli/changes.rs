//! The commands on a plan's changes: preview and apply.

use serde::Serialize;

use super::args::{self, OnePlan, OutputFormat};
use super::console::{Console, Stream};
use super::files;
use super::location::Location;
use super::publish::{Files, Run};
use super::setup::Setup;
use super::status::{Failure, Status};
use crate::effects::{Effects, Wanted};
use crate::report::Printed;
use crate::source::text::{count, escape};
use crate::source::{self, split_ending, split_lines};
use crate::{Applied, ApplyError, Change, Command, Report, Request};

/// The report on a plan, with what was done.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct AppliedJson<'a> {
    #[serde(flatten)]
    report: Printed<'a>,
    /// The files that were changed, by path.
    applied: Vec<ChangeJson<'a>>,
    /// The commands to run now.
    commands: &'a [Command],
    /// The action to resume from after them, or null if every file change is made.
    next: Option<usize>,
    /// Whether a change that was left half made was undone first.
    recovered: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ChangeJson<'a> {
    path: &'a str,
    /// `create`, `modify` or `delete`.
    change: &'static str,
    executable: bool,
}

fn change_json(change: &Change) -> ChangeJson<'_> {
    ChangeJson { path: &change.path, change: change.verb(), executable: change.executable }
}

/// What a plan would do, in order.
#[derive(Serialize)]
struct PreviewJson<'a> {
    #[serde(flatten)]
    report: Files<'a>,
    changes: Vec<ChangeJson<'a>>,
    commands: &'a [Command],
    actions: Vec<ActionJson<'a>>,
}

#[derive(Serialize)]
struct ActionJson<'a> {
    action: usize,
    kind: &'a str,
    paths: &'a [String],
    commands: Vec<&'a str>,
}

pub(super) fn preview(args: &OnePlan, console: &Console) -> Result<Status, Failure> {
    let (setup, options) = (Setup::load(&args.judging.choices())?, &args.judging.reporting);
    if setup.validator.formats.of_documents().is_some() {
        return Err(Failure::new("a document changes no file, so preview needs a format of action plans"));
    }
    let mut effects = Effects::new(Wanted::ToShow);
    let report =
        with_request(args, &setup, |request| setup.validator.judge_in_rounds(request, Some(&mut effects)))?
            .unwrap_or_else(|refusal| *refusal);
    let effects = if report.valid { effects } else { Effects::new(Wanted::ToShow) };
    let diff = crate::report::patch::render(&effects.changes);
    let mut summary = unchecked_list(&report) + &command_list("The plan would run", &effects.commands);
    if report.valid && diff.is_empty() {
        summary.insert_str(0, "The plan changes no file.\n");
    }
    console.diff(&diff)?;
    let run = Run::of(&args.path, report);
    if options.output_format == Some(OutputFormat::Json) {
        let actions =
            (1..).zip(run.reports[0].1.plan.iter().flat_map(|plan| &plan.actions)).zip(&effects.paths);
        let actions = actions.map(|((number, action), paths)| {
            let own =
                &effects.commands[effects.commands.partition_point(|command| command.action < number)..];
            let commands =
                own.iter().take_while(|command| command.action == number).map(|command| &*command.text);
            ActionJson { action: number, kind: &action.kind, paths, commands: commands.collect() }
        });
        let json = PreviewJson {
            report: run.files(),
            changes: effects.changes.iter().map(change_json).collect(),
            commands: &effects.commands,
            actions: actions.collect(),
        };
        return console.json(Stream::Err, &json).map(|()| run.status(options));
    }
    run.publish(console, Stream::Err, options, &summary)
}

pub(super) fn apply(args: &args::Apply, console: &Console) -> Result<Status, Failure> {
    let (plan, options) = (&args.on_files.plan, &args.on_files.plan.judging.reporting);
    let setup = Setup::load(&plan.judging.choices())?;
    let root = setup.root.as_ref().ok_or_else(|| Failure::new("apply needs --root"))?;
    files::survive_size_limit();
    let outcome = with_request(plan, &setup, |request| {
        let (skips_commands, allows_hazards) = (args.skip_commands, args.allow_hazards);
        setup.validator.apply(
            Request {
                from: args.from,
                skips_commands,
                allows_hazards,
                denies_warnings: options.deny_warnings,
                ..request
            },
            root,
        )
    })?;
    let refused =
        |report| Applied { report, changes: Vec::new(), commands: Vec::new(), next: None, recovered: false };
    let Applied { report, changes, commands, next, recovered } = match outcome {
        Ok(Ok(applied)) => applied,
        Ok(Err(ApplyError::Invalid(error))) => refused(error.report().clone()),
        Ok(Err(error)) => return Err(Failure::new(error)),
        Err(refusal) => refused(*refusal),
    };
    let status = match (report.valid, next) {
        (false, _) => Status::Faulty,
        (true, Some(_)) => Status::Paused,
        (true, None) => Status::Clean,
    };
    let printed = if options.output_format == Some(OutputFormat::Json) {
        let (report, applied) =
            (report.printed(options.max_feedback, false), changes.iter().map(change_json).collect());
        console.json(Stream::Out, &AppliedJson { report, applied, commands: &commands, next, recovered })
    } else {
        let mut summary =
            if recovered { "Undid a change that an earlier run left half made.\n" } else { "" }.to_owned();
        summary.extend(changes.iter().map(|change| format!("{} {}\n", change.verb(), escape(&change.path))));
        summary +=
            &format!("{} changed\n{}", count(changes.len(), "file"), command_list("Now run", &commands));
        summary.extend(next.map(|next| format!("Then go on with --from {next}\n")));
        Run::of(&plan.path, report).publish(console, Stream::Out, options, &summary).map(drop)
    };
    // The status must say what happened to the files, even if the report is lost.
    printed.unwrap_or_else(|failure| console.complain(&failure));
    Ok(status)
}

/// Reads the plan and hands it to `work`. The inner error is the report on a plan that is not text.
fn with_request<T>(
    args: &OnePlan,
    setup: &Setup,
    work: impl FnOnce(Request) -> T,
) -> Result<Result<T, Box<Report>>, Failure> {
    let (bytes, nowhere) = (files::read(&args.path)?, Location::default());
    let text = source::decode(&bytes).map_err(|error| Box::new(Report::refusal(error)));
    Ok(text.map(|(text, _)| work(setup.request(&text, &nowhere, args.repair.allowed()))))
}

fn unchecked_list(report: &Report) -> String {
    let line = |(number, label)| format!("  {number}. {label}\n");
    match report.unchecked_labels().map(line).collect::<String>() {
        lines if lines.is_empty() || !report.valid => String::new(),
        lines => format!(
            "The diff may lack the changes of {}, which could not be checked:\n{lines}",
            count(report.unchecked.len(), "action")
        ),
    }
}

fn command_list(lead: &str, commands: &[Command]) -> String {
    if commands.is_empty() {
        return String::new();
    }
    let lines = commands.iter().flat_map(|command| split_lines(&command.text).enumerate());
    let lines = lines.map(|(nth, line)| {
        format!("  {} {}\n", if nth == 0 { '$' } else { '>' }, escape(split_ending(line).0))
    });
    format!("{lead} {}:\n{}", count(commands.len(), "command"), lines.collect::<String>())
}
