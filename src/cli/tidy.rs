//! The `tidy` command.

use std::path::{Path, PathBuf};

use super::args::{self, OutputFormat};
use super::console::{Console, Stream};
use super::inputs::Search;
use super::rewrite::{Mode, rewrite};
use super::setup::Setup;
use super::status::{Failure, Status};
use super::{files, inputs};
use crate::source::Span;
use crate::source::text::{count, escape};
use crate::tidy::{ErrorPositions, Options, tidy_placing_errors};
use crate::{Diagnostic, Report, Rule, Safety, Severity};

/// MDX, R Markdown and Quarto are left out, as they give other meanings to text that tidy would change.
const MARKDOWN_EXTENSIONS: [&str; 6] = ["md", "markdown", "mdown", "mdwn", "mkd", "mkdn"];

pub(super) fn run(args: &args::Tidy, console: &Console) -> Result<Status, Failure> {
    let setup = Setup::load(&args.settings.choices(), None)?;
    let options = Options::default().with_schema(setup.schema());
    let options = args.enable.iter().fold(options, |options, &fix| options.enable(fix));
    let options = args.disable.iter().fold(options, |options, &fix| options.disable(fix));
    let options = options.allow(Safety::allowing(args.unsafe_fixes));
    let mode = match (args.diff, args.check) {
        (true, _) => Mode::Diff,
        (false, true) => Mode::Check,
        (false, false) => Mode::Write,
    };
    let placed = if mode == Mode::Write { ErrorPositions::InNewText } else { ErrorPositions::InOldText };
    // Machine-readable formats have no summary line, so `--check` reports a file that would change as a diagnostic.
    let is_for_people = args
        .reporting
        .output_format
        .is_none_or(|format| matches!(format, OutputFormat::Human | OutputFormat::Concise));
    let is_excluded = &|path: &Path| setup.excludes(path);
    let search = Search { skips_ignored: !args.no_ignore, is_excluded, ..Search::MARKDOWN };
    let mut inputs = inputs::expand(&args.paths, &search);
    let skipped: Vec<PathBuf> = inputs.files.extract_if(.., |path| is_another_kind_of_file(path)).collect();
    // A run that has no file to tidy must fail, or it would look as if every file were tidy.
    if inputs.files.is_empty() && inputs.failures.is_empty() {
        inputs.failures.push(Failure::new(
            "no Markdown file was given; to tidy a file with another name, run `plangate tidy - < FILE`",
        ));
    }
    let tidy = |path: &Path, text: &str| {
        let location = setup.locate(Some(path).filter(|path| !files::is_stdin(path)))?;
        let mut tidied = tidy_placing_errors(text, &location.path.unwrap_or_default(), &options, placed);
        if args.check && !is_for_people && tidied.text != text {
            let untidy = Diagnostic::new(Rule::Untidy, Span::START, "tidy would change this file");
            tidied.diagnostics.insert(
                0,
                untidy.help("run `plangate tidy` on the file, or turn off an unwanted fix with --disable"),
            );
        }
        if args.reporting.deny_warnings {
            tidied.diagnostics.iter_mut().for_each(|found| found.severity = Severity::Error);
        }
        let mut report = Report::new(
            if mode == Mode::Write { &tidied.text } else { text },
            None,
            tidied.diagnostics,
            Vec::new(),
            Vec::new(),
        );
        report.text = Some(tidied.text);
        Ok(Some(report))
    };
    let done = rewrite(&inputs, mode, console, tidy, |_, _| Ok(true))?;
    let skipped: String = skipped
        .iter()
        .map(|path| format!("skipped {}: not a Markdown file\n", escape(&files::display_name(path))))
        .collect();
    // A machine-readable report has no summary and must be alone on its stream, so skipped files are listed on standard
    // error.
    if !is_for_people && done.stream == Stream::Out {
        console.print(Stream::Err, &skipped)?;
    }
    let verb = if mode == Mode::Write { "tidied" } else { "would tidy" };
    let listed: String =
        done.changed.iter().map(|path| format!("{verb} {}\n", escape(&files::display_name(path)))).collect();
    let faults = || done.run.reports.iter().flat_map(|(_, report)| &report.diagnostics);
    let errors = count(faults().filter(|found| found.is_error()).count(), "error");
    let errors = match faults().filter(|found| !found.is_error()).count() {
        0 => errors,
        warnings => format!("{errors}, {}", count(warnings, "warning")),
    };
    let summary = format!(
        "{skipped}{listed}{verb} {} of {} ({errors})\n",
        done.changed.len(),
        count(done.run.reports.len(), "file")
    );
    let status = done.run.publish(console, done.stream, &args.reporting, &summary)?;
    Ok(if args.check && !done.changed.is_empty() { status.max(Status::Invalid) } else { status })
}

/// Whether the path, or the file that it links to, lacks a Markdown extension.
fn is_another_kind_of_file(path: &Path) -> bool {
    let is_markdown = |path: &Path| {
        path.extension()
            .is_some_and(|found| MARKDOWN_EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
    };
    if files::is_stdin(path) {
        return false;
    }
    match path.canonicalize() {
        Ok(target) => !is_markdown(path) || !is_markdown(&target),
        // A path that does not exist stays among the inputs, so that it is reported as unreadable.
        Err(_) => !is_markdown(path) && path.symlink_metadata().is_ok(),
    }
}
