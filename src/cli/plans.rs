//! The commands on plans: check, parse, fix and preview.

use std::path::Path;

use super::args::{self, Judging, OutputFormat};
use super::console::{Console, Stream};
use super::publish::Run;
use super::rewrite::{Mode, rewrite};
use super::setup::Setup;
use super::status::{Failure, Status};
use super::{batch, files, inputs};
use crate::source::text::{count, escape};
use crate::source::{self, split_ending, split_lines};
use crate::{Report, Safety};

pub(super) fn check(args: &args::Check, console: &Console) -> Result<Status, Failure> {
    let setup = load(&args.judging)?;
    let (paths, failures) = inputs::expand(&args.paths, |path| setup.includes(path));
    let results = batch::map(&paths, |path| {
        let mut report = judge(&setup, path, None)?;
        report.plan = None;
        Ok(report)
    });
    let mut run = Run { failures, ..Run::default() };
    paths.into_iter().zip(results).for_each(|(path, result)| run.add(path, result));
    run.publish(console, Stream::Out, &args.judging.reporting, &run.summary())
}

pub(super) fn parse(args: &args::OnePlan, console: &Console) -> Result<Status, Failure> {
    let options = &args.judging.reporting;
    let run = Run::of(&args.path, judge(&load(&args.judging)?, &args.path, args.repair.allowed())?);
    match options.output_format {
        None | Some(OutputFormat::Json) => {
            console.json(Stream::Out, &run.reports[0].1).map(|()| run.status(options))
        }
        Some(_) => run.publish(console, Stream::Out, options, &run.summary()),
    }
}

pub(super) fn fix(args: &args::Fix, console: &Console) -> Result<Status, Failure> {
    let (setup, options) = (load(&args.judging)?, &args.judging.reporting);
    let found = inputs::expand(&args.paths, |path| setup.includes(path));
    let done = rewrite(found, if args.diff { Mode::Diff } else { Mode::Write }, console, |text| {
        let mut report =
            setup.validator.judge(setup.request(text, Some(Safety::allowing(args.unsafe_fixes))));
        (report.text.take().unwrap_or_else(|| text.to_owned()), report)
    })?;
    let changed = format!(
        "{} {}",
        count(done.changed.len(), "file"),
        if args.diff { "would change" } else { "changed" }
    );
    done.run.publish(console, done.stream, options, &format!("{changed}\n{}", done.run.summary()))
}

pub(super) fn preview(args: &args::OnePlan, console: &Console) -> Result<Status, Failure> {
    let (setup, options) = (load(&args.judging)?, &args.judging.reporting);
    let publish =
        |report, last: &str| Run::of(&args.path, report).publish(console, Stream::Err, options, last);
    let bytes = files::read(&args.path)?;
    let text = match source::decode(&bytes) {
        Ok((text, _)) => text,
        Err(error) => return publish(Report::refusal(error), ""),
    };
    match setup.validator.preview_of(setup.request(&text, args.repair.allowed())) {
        Ok(preview) => {
            console.diff(&preview.diff())?;
            let summary = unchecked_list(&preview.report) + &command_list(&preview.commands);
            publish(preview.report, &summary)
        }
        Err(error) => publish(error.report().clone(), ""),
    }
}

fn unchecked_list(report: &Report) -> String {
    let line = |(number, label)| format!("  {number}. {label}\n");
    match report.unchecked_labels().map(line).collect::<String>() {
        lines if lines.is_empty() => lines,
        lines => format!(
            "The diff may lack the changes of {}, which could not be checked:\n{lines}",
            count(report.unchecked.len(), "action")
        ),
    }
}

fn command_list(commands: &[String]) -> String {
    if commands.is_empty() {
        return String::new();
    }
    let lines = commands.iter().flat_map(|command| split_lines(command).enumerate());
    let lines = lines.map(|(nth, line)| {
        format!("  {} {}\n", if nth == 0 { '$' } else { '>' }, escape(split_ending(line).0))
    });
    format!("The plan would run {}:\n{}", count(commands.len(), "command"), lines.collect::<String>())
}

fn load(judging: &Judging) -> Result<Setup, Failure> {
    Setup::load(&judging.choices())
}

fn judge(setup: &Setup, path: &Path, repair: Option<Safety>) -> Result<Report, Failure> {
    Ok(source::decode(&files::read(path)?)
        .map_or_else(Report::refusal, |(text, _)| setup.validator.judge(setup.request(&text, repair))))
}
