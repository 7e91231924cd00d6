//! Prints the reports on a run's files in the chosen format, and works out the exit status.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::{OutputFormat, Reporting};
use super::console::{Console, Stream};
use super::inputs::Inputs;
use super::status::{Failure, Status};
use super::{batch, files, git, inputs};
use crate::report::{JSON_VERSION, concise, github, human, sarif};
use crate::source::text::{count, escape};
use crate::{AppliedFix, Diagnostic, DiffRow, Report};

/// The results of a run on one or more files.
#[derive(Debug, Default)]
pub(super) struct Run {
    pub(super) reports: Vec<(PathBuf, Report)>,
    pub(super) failures: Vec<Failure>,
    /// The files that were skipped because they match no format, or are archived documents.
    pub(super) passed_over: Vec<PathBuf>,
    pub(super) excluded: Vec<PathBuf>,
    pub(super) ignored: Vec<PathBuf>,
    /// The files that were checked only because they depend on a named file. Their reports list only the faults that
    /// involve a named file.
    pub(super) neighbours: HashSet<PathBuf>,
    /// How many faults a baseline has hidden.
    pub(super) known: usize,
}

/// The reports on several files.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Files<'a> {
    version: u32,
    /// Sorted by path.
    files: Vec<FileReport<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct FileReport<'a> {
    /// The path as it was given on the command line or found in a folder, or `-` for standard input.
    path: String,
    format: Option<&'a str>,
    valid: bool,
    diagnostics: &'a [Diagnostic],
    ast_diff: &'a [DiffRow],
    unchecked: &'a [usize],
    fixes: &'a [AppliedFix],
}

impl Run {
    pub(super) fn of(path: &Path, report: Report) -> Self {
        Self { reports: vec![(path.to_owned(), report)], ..Self::default() }
    }

    /// A run that has no report yet.
    pub(super) fn on(inputs: &Inputs) -> Self {
        let Inputs { failures, excluded, ignored, .. } = inputs;
        Self {
            failures: failures.clone(),
            excluded: excluded.clone(),
            ignored: ignored.clone(),
            ..Self::default()
        }
    }

    /// Calls `check` on every input file, and collects the results.
    pub(super) fn checking(
        inputs: &Inputs,
        check: impl Fn(&Path) -> Result<Option<Report>, Failure> + Sync,
    ) -> Self {
        let results = batch::map(&inputs.files, |path| {
            let mut report = check(path)?;
            // All reports stay in memory until the end of the run, so the parts that are never printed are dropped.
            if let Some(report) = &mut report {
                (report.plan, report.document) = (None, None);
                if report.diagnostics.is_empty() {
                    report.places = Vec::new();
                }
            }
            Ok(report)
        });
        let mut run = Self::on(inputs);
        inputs.files.iter().zip(results).for_each(|(path, result)| run.add(path.clone(), result));
        run
    }

    pub(super) fn add(&mut self, path: PathBuf, result: Result<Option<Report>, Failure>) {
        match result {
            Ok(Some(report)) => self.reports.push((path, report)),
            Ok(None) => self.passed_over.push(path),
            Err(failure) => self.failures.push(failure),
        }
    }

    /// Prints the reports and returns the exit status. `summary` ends the output in the `human` and `concise` formats.
    pub(super) fn publish(
        &self,
        console: &Console,
        stream: Stream,
        options: &Reporting,
        summary: &str,
    ) -> Result<Status, Failure> {
        let look = console.look(stream);
        match options.output_format.unwrap_or(OutputFormat::Human) {
            OutputFormat::Human => {
                let has_output = |(_, report): &&(_, Report)| {
                    !(report.diagnostics.is_empty() && report.fixes.is_empty() && report.ast_diff.is_empty())
                };
                let render = |(path, report): &&(PathBuf, Report)| {
                    human::render(report, &files::display_name(path), look)
                };
                let rendered =
                    batch::map(&self.reports.iter().filter(has_output).collect::<Vec<_>>(), render);
                console.print(stream, &(rendered.concat() + summary))?
            }
            OutputFormat::Concise => {
                let lines = self
                    .reports
                    .iter()
                    .map(|(path, report)| concise::render(report, &files::display_name(path)));
                console.print(stream, &(lines.collect::<String>() + summary))?
            }
            OutputFormat::Github => {
                let annotate = |(path, report): &(PathBuf, Report)| {
                    github::render(report, &files::display_name(&git::relative_to_repository(path)))
                };
                let faulty = self.reports.iter().filter(|(_, report)| !report.diagnostics.is_empty());
                let failures = self.failures.iter().map(|failure| github::failure(&failure.to_string()));
                console.print(stream, &faulty.map(annotate).chain(failures).collect::<String>())?
            }
            OutputFormat::Agent => {
                let section = |(path, report): &(PathBuf, Report)| {
                    let title = (self.reports.len() > 1)
                        .then(|| format!("\n# {}\n\n", escape(&files::display_name(path))));
                    title.unwrap_or_default() + &report.feedback_within(options.max_feedback())
                };
                console.print(stream, self.reports.iter().map(section).collect::<String>().trim_start())?;
            }
            OutputFormat::Json => console.json(stream, &self.files())?,
            OutputFormat::Sarif => {
                let paths: Vec<_> =
                    self.reports.iter().map(|(path, _)| git::relative_to_repository(path)).collect();
                let files = paths
                    .iter()
                    .zip(&self.reports)
                    .map(|(path, (_, report))| (path.as_path(), report.diagnostics.as_slice()));
                let failures: Vec<_> = self.failures.iter().map(Failure::to_string).collect();
                console.json(stream, &sarif::log(files, &failures))?;
            }
        }
        self.failures.iter().for_each(|failure| console.print_error(failure));
        Ok(self.status())
    }

    fn files(&self) -> Files<'_> {
        Files { version: JSON_VERSION, files: self.reports.iter().map(file_report).collect() }
    }

    pub(super) fn status(&self) -> Status {
        match (self.failures.is_empty(), self.reports.iter().any(|(_, report)| !report.valid)) {
            (false, _) => Status::Failed,
            (true, true) => Status::Invalid,
            (true, false) => Status::Clean,
        }
    }

    /// The summary line, such as `2 plans checked: 1 valid, 1 invalid (3 errors, 0 warnings)`.
    pub(super) fn summary(&self) -> String {
        let sum = |of: fn(&Report) -> usize| self.reports.iter().map(|(_, report)| of(report)).sum::<usize>();
        let (plans, valid) = (self.reports.len(), sum(|report| report.valid.into()));
        let (errors, all) = (sum(|report| report.errors().count()), sum(|report| report.diagnostics.len()));
        let counts = format!("{}, {}", count(errors, "error"), count(all - errors, "warning"));
        let note = |number, noun, what| match number {
            0 => String::new(),
            _ => format!("; {} {what}", count(number, noun)),
        };
        let others = note(self.known, "known fault", "in the baseline")
            + &note(self.passed_over.len(), "other file", "passed over")
            + &inputs::skipped_note(self.excluded.len(), self.ignored.len());
        match plans {
            0 if self.failures.is_empty() => format!("no plan found{others}\n"),
            0 => String::new(),
            _ => format!(
                "{} checked: {valid} valid, {} invalid ({counts}){others}\n",
                count(plans, "plan"),
                plans - valid
            ),
        }
    }
}

/// Prints the error that stopped a run. The `github` and `sarif` formats still get a valid report, because a CI step
/// may upload it.
pub(super) fn failure(failure: Failure, options: Option<&Reporting>, console: &Console) {
    let run = Run { failures: vec![failure], ..Run::default() };
    if let Some(options) = options
        && matches!(options.output_format, Some(OutputFormat::Github | OutputFormat::Sarif))
        && run.publish(console, Stream::Out, options, "").is_ok()
    {
        return;
    }
    console.print_error(&run.failures[0]);
}

fn file_report((path, report): &(PathBuf, Report)) -> FileReport<'_> {
    let Report { valid, diagnostics, ast_diff, unchecked, fixes, .. } = report;
    FileReport {
        path: path.to_string_lossy().into_owned(),
        format: report.format.as_deref(),
        valid: *valid,
        diagnostics,
        ast_diff,
        unchecked,
        fixes,
    }
}
