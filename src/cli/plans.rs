//! The commands on plans: check, parse and fix.

use std::path::{Path, PathBuf};

use super::args::{self, OutputFormat, Validation};
use super::console::{Console, Stream};
use super::inputs::Inputs;
use super::location::Location;
use super::publish::Run;
use super::rewrite::{Mode, rewrite};
use super::setup::Setup;
use super::status::{Failure, Status};
use super::{batch, files, inputs, stream};
use crate::source::text::count;
use crate::source::{self, Source};
use crate::validator::formats::Intent;
use crate::validator::job::Job;
use crate::{DiskWorkspace, Report, Request};

pub(super) fn check(args: &args::Check, console: &Console) -> Result<Status, Failure> {
    let checker = Checker::new(&args.validation, Job::default())?;
    let inputs = checker.inputs(&args.paths, args.no_ignore);
    let results = batch::map(&inputs.files, |path| {
        let mut report = checker.file(path, inputs.is_named(path))?;
        // A folder's reports are all kept until the end, so each keeps only what is printed.
        if let Some(report) = &mut report {
            (report.plan, report.document) = (None, None);
            if report.diagnostics.is_empty() {
                report.places = Vec::new();
            }
        }
        Ok(report)
    });
    let mut run = Run { failures: inputs.failures, ignored: inputs.ignored, ..Run::default() };
    inputs.files.into_iter().zip(results).for_each(|(path, result)| run.add(path, result));
    run.require_a_plan();
    run.publish(console, Stream::Out, &args.validation.reporting, &run.summary())
}

pub(super) fn parse(args: &args::Parse, console: &Console) -> Result<Status, Failure> {
    let args::Parse { plan: args, stream: is_streamed } = args;
    let (options, mut run) = (&args.validation.reporting, Run::default());
    let report = match (is_streamed, options.output_format) {
        (true, None | Some(OutputFormat::Json)) => Some(stream::read(args, console)?),
        (true, _) => return Err(Failure::new("--stream prints only JSON; the last line has the feedback")),
        (false, _) => Checker::new(&args.validation, args.job())?.file(&args.path, true)?,
    };
    run.add(args.path.clone(), Ok(report));
    match options.output_format {
        None | Some(OutputFormat::Json) => console
            .json(Stream::Out, &run.reports[0].1.printed(options.max_feedback()))
            .map(|()| run.status()),
        Some(_) => run.publish(console, Stream::Out, options, &run.summary()),
    }
}

pub(super) fn fix(args: &args::Fix, console: &Console) -> Result<Status, Failure> {
    let (checker, options) = (Checker::new(&args.validation, args.job())?, &args.validation.reporting);
    let inputs = checker.inputs(&args.paths, args.no_ignore);
    let mode = if args.diff { Mode::Diff } else { Mode::Write };
    let mut done =
        rewrite(&inputs, mode, console, |path, text| checker.text(path, text, inputs.is_named(path)))?;
    done.run.require_a_plan();
    let changed = format!(
        "{} {}",
        count(done.changed.len(), "file"),
        if args.diff { "would change" } else { "changed" }
    );
    done.run.publish(console, done.stream, options, &format!("{changed}\n{}", done.run.summary()))
}

/// Validates the files of one run.
pub(super) struct Checker<'a> {
    pub(super) setup: Setup,
    stdin_filename: Option<&'a Path>,
}

impl<'a> Checker<'a> {
    pub(super) fn of(setup: Setup) -> Self {
        Self { setup, stdin_filename: None }
    }

    fn new(validation: &'a Validation, job: Job) -> Result<Self, Failure> {
        Ok(Self {
            setup: Setup::for_plans(validation, job)?,
            stdin_filename: validation.stdin_filename.as_deref(),
        })
    }

    fn inputs(&self, paths: &[PathBuf], reads_ignored: bool) -> Inputs {
        let root = self.setup.root.as_ref().map(DiskWorkspace::path);
        inputs::expand(paths, root, !reads_ignored, |path| self.setup.includes(path))
    }

    /// `None` for a file that was only found in a folder, and is in no format that is asked for.
    pub(super) fn file(&self, path: &Path, is_named: bool) -> Result<Option<Report>, Failure> {
        let bytes = files::read(path)?;
        match source::decode(&bytes) {
            Ok((text, _)) => self.text(path, &text, is_named),
            // A note in another encoding is no reason to fail a folder of plans.
            Err(error) => Ok(self
                .takes(path, &encoding_rs::UTF_8.decode(&bytes).0, is_named)?
                .map(|_| Report::refusal(error))),
        }
    }

    fn text(&self, path: &Path, text: &str, is_named: bool) -> Result<Option<Report>, Failure> {
        let Some(location) = self.takes(path, text, is_named)? else { return Ok(None) };
        let (validator, request) = (&self.setup.validator, self.setup.request(text, &location));
        // A repair would respell the headings of any prose that has words such as "Execute" in them.
        let intent = match request.fixes.is_none() || is_named || self.setup.names_its_plans() {
            true => Intent::Sure,
            false => validator.formats.intent(request.path.unwrap_or_default(), &Source::new(text)),
        };
        let repaired = (intent != Intent::Unlikely).then(|| validator.check(request));
        let report = repaired.filter(|report| report.valid || intent == Intent::Sure).unwrap_or_else(|| {
            let mut report = validator.check(Request { fixes: None, ..request });
            report.diagnostics.iter_mut().for_each(|found| found.fix = None);
            report
        });
        Ok(Some(report))
    }

    /// The file's location, if it is to be validated.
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
