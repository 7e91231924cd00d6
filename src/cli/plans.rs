//! The `check`, `parse` and `fix` commands.

use std::path::PathBuf;

use super::args::{self, OutputFormat};
use super::baseline::Baseline;
use super::checker::Checker;
use super::console::{Console, Stream};
use super::gate::Gate;
use super::publish::Run;
use super::rewrite::{Mode, rewrite};
use super::status::{Failure, Status};
use super::{files, stream};
use crate::Safety;
use crate::source::text::{count, escape};
use crate::validator::job::Job;

pub(super) fn check(args: &args::Check, console: &Console) -> Result<Status, Failure> {
    let job = Job { fixes: args.fix.then_some(Safety::allowing(args.unsafe_fixes)), ..Job::default() };
    let gate = Gate::new(&args.validation, &args.gate, job)?;
    if args.fix {
        return repair(&gate, &args.paths, Mode::Write, console);
    }
    let mut run = gate.check(&gate.inputs(&args.paths));
    let Some(file) = &args.write_baseline else { return gate.publish(run, console, Stream::Out, "") };
    // A neighbour's report lists only some of its faults, so it must not replace that file's entry in the baseline.
    run.reports.retain(|(path, _)| !run.neighbours.contains(path));
    gate.require_a_plan(&mut run);
    if !run.failures.is_empty() {
        run.failures.iter().for_each(|failure| console.print_error(failure));
        return Err(Failure::at(file, "write", "not every file could be checked"));
    }
    let recorded = Baseline::record(file, gate.setup(), &run.reports)?;
    console
        .print(Stream::Err, &format!("Recorded {recorded} in {}.\n", escape(&files::display_name(file))))?;
    gate.publish_with(Some(file), run, console, Stream::Out, "")
}

pub(super) fn parse(args: &args::Parse, console: &Console) -> Result<Status, Failure> {
    let args::Parse { plan: args, stream: is_streamed } = args;
    let (options, mut run) = (&args.validation.reporting, Run::default());
    let report = match (is_streamed, options.output_format) {
        (true, None | Some(OutputFormat::Json)) => Some(stream::read(args, console)?),
        (true, _) => {
            return Err(Failure::new(
                "--stream prints only JSON; remove --output-format, and read the feedback from the last line",
            ));
        }
        (false, _) => Checker::new(&args.validation, args.job())?.check_file(&args.path, true)?,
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
    let gate = Gate::new(&args.validation, &args.gate, args.job())?;
    repair(&gate, &args.paths, if args.diff { Mode::Diff } else { Mode::Write }, console)
}

fn repair(gate: &Gate, paths: &[PathBuf], mode: Mode, console: &Console) -> Result<Status, Failure> {
    let inputs = gate.inputs(paths);
    let mut done = rewrite(
        &inputs,
        mode,
        console,
        |path, text| gate.checkers.for_file(path)?.check_text(path, text, inputs.is_named(path)),
        |path, bytes| gate.checkers.for_file(path)?.is_undecodable_plan(path, bytes, inputs.is_named(path)),
    )?;
    gate.complete(&mut done.run, &inputs);
    let verb = if mode == Mode::Diff { "would change" } else { "changed" };
    gate.publish(done.run, console, done.stream, &format!("{} {verb}\n", count(done.changed.len(), "file")))
}
