//! The `tidy` command.

use super::args::{self, OutputFormat};
use super::console::Console;
use super::rewrite::{Mode, rewrite};
use super::setup::Setup;
use super::status::{Failure, Status};
use super::{files, inputs};
use crate::source::Span;
use crate::source::text::{count, escape};
use crate::tidy::{Options, Placed, tidy_placing_errors};
use crate::{Diagnostic, Report, Rule, Safety};

pub(super) fn run(args: &args::Tidy, console: &Console) -> Result<Status, Failure> {
    let options = Options::default().with_schema(Setup::load(&args.settings.choices())?.schema());
    let options = args.enable.iter().fold(options, |options, &fix| options.enable(fix));
    let options = args.disable.iter().fold(options, |options, &fix| options.disable(fix));
    let options = options.allow(Safety::allowing(args.unsafe_fixes));
    let mode = match (args.diff, args.check) {
        (true, _) => Mode::Diff,
        (false, true) => Mode::Check,
        (false, false) => Mode::Write,
    };
    let placed = if mode == Mode::Write { Placed::InNewText } else { Placed::InOldText };
    // A report for a machine has no summary line, so there a change that is due is a finding.
    let is_for_people = args.reporting.output_format.is_none_or(|format| format == OutputFormat::Human);
    let done = rewrite(
        &inputs::expand(&args.paths, !args.no_ignore, inputs::is_markdown),
        mode,
        console,
        |_, text| {
            let mut tidied = tidy_placing_errors(text, &options, placed);
            if args.check && !is_for_people && tidied.text != text {
                let due = Diagnostic::new(Rule::Untidy, Span::START, "tidy would change this file");
                tidied.diagnostics.insert(0, due.help("tidy it, or turn off the fix that is unwanted"));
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
        },
    )?;
    let verb = if mode == Mode::Write { "tidied" } else { "would tidy" };
    let listed: String =
        done.changed.iter().map(|path| format!("{verb} {}\n", escape(&files::name(path)))).collect();
    let errors = count(done.run.reports.iter().map(|(_, report)| report.diagnostics.len()).sum(), "error");
    let summary = format!(
        "{listed}{verb} {} of {} ({errors})\n",
        done.changed.len(),
        count(done.run.reports.len(), "file")
    );
    let status = done.run.publish(console, done.stream, &args.reporting, &summary)?;
    Ok(if args.check && !done.changed.is_empty() { status.max(Status::Faulty) } else { status })
}
