//! `init`: finds the plans in a project, and writes its configuration.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use super::args::{self, Validation};
use super::baseline::Baseline;
use super::console::{Console, Stream};
use super::files;
use super::gate::Gate;
use super::status::{Failure, Status};
use crate::config::search;
use crate::paths::CONFIG_FILE;
use crate::source::text::{count, escape};
use crate::validator::job::Job;

const CONFIG: &str = "\
version = 1
# Detect each file's format from its path and content, and skip other Markdown files.
format = \"auto\"
";

const BASELINE_FILE: &str = "plangate-baseline.json";

const NEXT: &str = "\
Wrote plangate.toml. Next:
  plangate check .              check every plan; run this in CI too
  plangate fix .                make the repairs that are safe
  plangate init --hook AGENT    have a coding agent's edits and plans checked as it writes them
";

pub(super) fn run(console: &Console) -> Result<Status, Failure> {
    let path = Path::new(CONFIG_FILE);
    files::create(path, CONFIG.as_bytes()).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            Failure::new(format!("{CONFIG_FILE} already exists, and is left as it is"))
        }
        _ => Failure::at(path, "write", error),
    })?;
    let mut summary = first_run().inspect_err(|_| _ = std::fs::remove_file(path))?;
    for above in search::files_from(&std::env::current_dir().unwrap_or_default()).iter().skip(1) {
        summary += &format!("The policy in {} also applies here.\n", escape(&above.to_string_lossy()));
    }
    console.print(Stream::Out, &(summary + NEXT)).map(|()| Status::Clean)
}

/// Checks the project as `check .` would, and returns a summary. If a plan is invalid, the current faults are recorded
/// as the project's baseline.
fn first_run() -> Result<String, Failure> {
    let (validation, options) = (Validation::default(), args::Gate::default());
    let gate = Gate::new(&validation, &options, Job::default())?;
    let run = gate.check(&gate.inputs(&[".".into()]));
    let mut formats = BTreeMap::<_, usize>::new();
    for format in run.reports.iter().filter_map(|(_, report)| report.format.as_ref()) {
        *formats.entry(format).or_default() += 1;
    }
    let found = formats.iter().map(|(format, &files)| {
        format!("Found {} in the format {}.\n", count(files, "file"), escape(format))
    });
    let mut summary = if formats.is_empty() { "Found no plan yet.\n".to_owned() } else { found.collect() };
    for failure in &run.failures {
        summary += &format!(
            "`plangate check .` will fail until this is fixed or excluded: {}\n",
            escape(&failure.to_string())
        );
    }
    if run.reports.iter().any(|(_, report)| !report.valid) {
        let faults = Baseline::record(Path::new(BASELINE_FILE), gate.setup(), &run.reports)?;
        let with_baseline =
            format!("{CONFIG}# Known faults, which do not fail a check.\nbaseline = \"{BASELINE_FILE}\"\n");
        files::replace(Path::new(CONFIG_FILE), CONFIG.as_bytes(), with_baseline.as_bytes())?;
        summary += &format!(
            "Recorded {faults} in the baseline {BASELINE_FILE}, so that only new ones fail a check.\n\
             To see them, run `plangate check . --no-baseline`. To stop using the baseline, remove its line from {CONFIG_FILE}.\n"
        );
    }
    Ok(summary)
}
