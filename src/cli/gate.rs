//! A run over a project's files. It chooses the files to check, finds the faults that they cause in other files, and
//! hides the faults that a baseline lists.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::args::{self, Validation};
use super::baseline::Baseline;
use super::checkers::Checkers;
use super::console::{Console, Stream};
use super::inputs::{self, Inputs, Search};
use super::publish::Run;
use super::setup::Setup;
use super::status::{Failure, Status};
use super::{batch, files};
use crate::DiskWorkspace;
use crate::schema::AUTO;
use crate::source::text::{count, escape};
use crate::validator::job::Job;

pub(super) struct Gate<'a> {
    validation: &'a Validation,
    options: &'a args::Gate,
    pub(super) checkers: Checkers,
}

impl<'a> Gate<'a> {
    pub(super) fn new(
        validation: &'a Validation,
        options: &'a args::Gate,
        job: Job,
    ) -> Result<Self, Failure> {
        let mut outer = Setup::for_plans(validation, job)?;
        if options.only_plans && outer.validator.formats.schema.is_none() && !outer.has_include_patterns() {
            outer.validator.formats.detects = true;
        }
        // With `--config` or `--root`, one configuration applies to every file, and subfolders are not searched for
        // others.
        let has_one_config = validation.root.is_some() || validation.rules.settings.config.is_some();
        let top = std::env::current_dir().ok().filter(|_| !has_one_config);
        Ok(Self { validation, options, checkers: Checkers::new(validation.choices(), outer, top) })
    }

    pub(super) fn setup(&self) -> &Setup {
        &self.checkers.outer.setup
    }

    pub(super) fn inputs(&self, paths: &[PathBuf]) -> Inputs {
        let search = Search {
            root: self.setup().root.as_ref().map(DiskWorkspace::path),
            skips_ignored: !self.options.no_ignore,
            enters_links: !self.setup().validator.formats.treats_all_as_answers(),
            filters_named: self.options.only_plans,
            allows_no_match: self.allows_no_match(),
            is_wanted: &|path| self.checkers.includes(path),
            is_excluded: &|path| self.checkers.excludes(path),
        };
        inputs::expand(paths, &search)
    }

    /// Whether a run that finds no plan succeeds. A project with `format = "auto"` and no `include` may have no plans
    /// yet, and `--only-plans` may skip every file. Any other run that checks nothing is misconfigured, and must fail.
    fn allows_no_match(&self) -> bool {
        let config = &self.setup().validator.config;
        self.options.only_plans
            || (config.format.as_deref() == Some(AUTO) && !self.setup().has_include_patterns())
    }

    pub(super) fn require_a_plan(&self, run: &mut Run) {
        if run.reports.is_empty() && run.failures.is_empty() && !self.allows_no_match() {
            let found = count(run.passed_over.len(), "file");
            run.failures.push(Failure::new(format!("no file matched the format: {found} passed over")));
        }
    }

    pub(super) fn check(&self, inputs: &Inputs) -> Run {
        let mut run = Run::checking(inputs, |path| {
            self.checkers.for_file(path)?.check_file(path, inputs.is_named(path))
        });
        self.complete(&mut run, inputs);
        run
    }

    /// Removes duplicate reports on one file, and adds the faults that the named files cause in related documents.
    pub(super) fn complete(&self, run: &mut Run, inputs: &Inputs) {
        if inputs.has_entered_links {
            let mut seen = HashSet::new();
            run.reports.retain(|(path, report)| {
                seen.insert((files::resolve_parent_links(path), report.format.clone()))
            });
        }
        let causes = self.neighbours_of_named(run, inputs);
        let others: Vec<_> = causes.keys().collect();
        let reports = batch::map(&others, |&path| {
            let checker = self.checkers.for_file(path).ok().filter(|_| !self.checkers.excludes(path))?;
            let mut report = checker.check_without_fixes(path).ok()??;
            report.keep(|_, found| {
                found.neighbour.as_deref().is_some_and(|it| causes[path].iter().any(|cause| cause == it))
            });
            (!report.diagnostics.is_empty()).then(|| (path.clone(), report))
        });
        run.neighbours = reports.iter().flatten().map(|(path, _)| path.clone()).collect();
        run.reports.extend(reports.into_iter().flatten());
        run.reports.sort_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
    }

    /// Finds the documents that depend on a named file and are not in the run. Each document is mapped to the paths
    /// that its checks use for those named files.
    fn neighbours_of_named(&self, run: &Run, inputs: &Inputs) -> BTreeMap<PathBuf, Vec<String>> {
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for (file, report) in run.reports.iter().filter(|(path, it)| it.is_document && inputs.was_given(path))
        {
            let Ok(checker) = self.checkers.for_file(file) else { continue };
            let format = checker
                .setup
                .validator
                .formats
                .all_documents()
                .find(|it| Some(&it.name) == report.format.as_ref());
            let (others, cause) = checker.dependents(file, format.into_iter()).unwrap_or_default();
            others.into_iter().for_each(|other| found.entry(other).or_default().push(cause.clone()));
        }
        if found.is_empty() {
            return found;
        }
        let checked: HashSet<_> =
            inputs.files.iter().filter_map(|path| files::resolve_parent_links(path)).collect();
        found
            .retain(|path, _| files::resolve_parent_links(path).is_some_and(|path| !checked.contains(&path)));
        let here = std::env::current_dir().unwrap_or_default();
        found
            .into_iter()
            .map(|(path, causes)| (path.strip_prefix(&here).unwrap_or(&path).to_owned(), causes))
            .collect()
    }

    /// Prints the faults that no baseline lists. `preface` comes before the summary.
    pub(super) fn publish(
        &self,
        run: Run,
        console: &Console,
        stream: Stream,
        preface: &str,
    ) -> Result<Status, Failure> {
        self.publish_with(self.options.baseline.as_deref(), run, console, stream, preface)
    }

    /// Like [`publish`](Self::publish). If `baseline` is given, it replaces the baselines that the configurations name.
    pub(super) fn publish_with(
        &self,
        baseline: Option<&Path>,
        mut run: Run,
        console: &Console,
        stream: Stream,
        preface: &str,
    ) -> Result<Status, Failure> {
        self.require_a_plan(&mut run);
        let baselines = match baseline {
            _ if self.options.no_baseline => BTreeMap::new(),
            Some(file) => [(file.to_owned(), self.checkers.outer.clone())].into(),
            None => self.checkers.baselines(),
        };
        for (file, checker) in baselines {
            run.known += Baseline::open(&file, &checker.setup)?.hide_known(&mut run.reports);
        }
        run.reports
            .retain(|(path, report)| !(report.diagnostics.is_empty() && run.neighbours.contains(path)));
        if self.options.verbose {
            let reasons = [
                (&run.passed_over, "in no format, or archived"),
                (&run.excluded, "excluded"),
                (&run.ignored, "ignored by git"),
            ];
            let lines = reasons.iter().flat_map(|(paths, why)| {
                paths
                    .iter()
                    .map(move |path| format!("passed over {}: {why}\n", escape(&files::display_name(path))))
            });
            console.print(Stream::Err, &lines.collect::<String>())?;
        }
        run.publish(console, stream, &self.validation.reporting, &format!("{preface}{}", run.summary()))
    }
}
