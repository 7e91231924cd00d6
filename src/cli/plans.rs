//! The commands on plans: check, parse, fix and preview.

use std::path::Path;

use super::args::{self, Judging, OutputFormat};
use super::console::{Console, Stream};
use super::location::Location;
use super::publish::Run;
use super::rewrite::{Mode, rewrite};
use super::setup::Setup;
use super::status::{Failure, Status};
use super::{batch, files, inputs};
use crate::source::text::{count, escape};
use crate::source::{self, Source, split_ending, split_lines};
use crate::{Report, Safety};

pub(super) fn check(args: &args::Check, console: &Console) -> Result<Status, Failure> {
    let judge = Judge::new(&args.judging, None)?;
    let inputs = inputs::expand(&args.paths, |path| judge.setup.includes(path));
    let results = batch::map(&inputs.files, |path| {
        let mut report = judge.file(path, inputs.is_named(path))?;
        report.iter_mut().for_each(|report| (report.plan, report.document) = (None, None));
        Ok(report)
    });
    let mut run = Run { failures: inputs.failures, ..Run::default() };
    inputs.files.into_iter().zip(results).for_each(|(path, result)| run.add(path, result));
    run.require_a_plan();
    run.publish(console, Stream::Out, &args.judging.reporting, &run.summary())
}

pub(super) fn parse(args: &args::OnePlan, console: &Console) -> Result<Status, Failure> {
    let (options, mut run) = (&args.judging.reporting, Run::default());
    run.add(args.path.clone(), Ok(Judge::new(&args.judging, args.repair.allowed())?.file(&args.path, true)?));
    match options.output_format {
        None | Some(OutputFormat::Json) => {
            console.json(Stream::Out, &run.reports[0].1).map(|()| run.status(options))
        }
        Some(_) => run.publish(console, Stream::Out, options, &run.summary()),
    }
}

pub(super) fn fix(args: &args::Fix, console: &Console) -> Result<Status, Failure> {
    let (judge, options) =
        (Judge::new(&args.judging, Some(Safety::allowing(args.unsafe_fixes)))?, &args.judging.reporting);
    let inputs = inputs::expand(&args.paths, |path| judge.setup.includes(path));
    let mode = if args.diff { Mode::Diff } else { Mode::Write };
    let mut done =
        rewrite(&inputs, mode, console, |path, text| judge.text(path, text, inputs.is_named(path)))?;
    done.run.require_a_plan();
    let changed = format!(
        "{} {}",
        count(done.changed.len(), "file"),
        if args.diff { "would change" } else { "changed" }
    );
    done.run.publish(console, done.stream, options, &format!("{changed}\n{}", done.run.summary()))
}

pub(super) fn preview(args: &args::OnePlan, console: &Console) -> Result<Status, Failure> {
    let (setup, options) = (Setup::load(&args.judging.choices())?, &args.judging.reporting);
    if setup.validator.formats.of_documents().is_some() {
        return Err(Failure::new("a document changes no file, so preview needs a format of action plans"));
    }
    let publish =
        |report, last: &str| Run::of(&args.path, report).publish(console, Stream::Err, options, last);
    let bytes = files::read(&args.path)?;
    let text = match source::decode(&bytes) {
        Ok((text, _)) => text,
        Err(error) => return publish(Report::refusal(error), ""),
    };
    match setup.validator.preview_of(setup.request(&text, &Location::default(), args.repair.allowed())) {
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

/// Judges the files of one run.
struct Judge<'a> {
    setup: Setup,
    stdin_filename: Option<&'a Path>,
    fixes: Option<Safety>,
}

impl<'a> Judge<'a> {
    fn new(judging: &'a Judging, fixes: Option<Safety>) -> Result<Self, Failure> {
        Ok(Self {
            setup: Setup::load(&judging.choices())?,
            stdin_filename: judging.stdin_filename.as_deref(),
            fixes,
        })
    }

    /// `None` for a file that was only found in a folder, and is in no format that is asked for.
    fn file(&self, path: &Path, is_named: bool) -> Result<Option<Report>, Failure> {
        let bytes = files::read(path)?;
        match source::decode(&bytes) {
            Ok((text, _)) => self.text(path, &text, is_named),
            // A note in another encoding is no reason to fail a folder of plans.
            Err(error) => Ok(self
                .takes(path, &String::from_utf8_lossy(&bytes), is_named)?
                .map(|_| Report::refusal(error))),
        }
    }

    fn text(&self, path: &Path, text: &str, is_named: bool) -> Result<Option<Report>, Failure> {
        let location = self.takes(path, text, is_named)?;
        Ok(location
            .map(|location| self.setup.validator.judge(self.setup.request(text, &location, self.fixes))))
    }

    /// The file's location, if it is to be judged.
    fn takes(&self, path: &Path, text: &str, is_named: bool) -> Result<Option<Location>, Failure> {
        let location =
            self.setup.locate(if files::is_stdin(path) { self.stdin_filename } else { Some(path) })?;
        let formats = &self.setup.validator.formats;
        let is_taken = is_named
            || formats.takes_all()
            || formats.takes(location.path.as_deref().unwrap_or_default(), &Source::new(text));
        Ok(is_taken.then_some(location))
    }
}
