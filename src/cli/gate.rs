//! A run over a project's files: which configuration governs each, what they break in others, and which faults are new.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::args::{self, Validation};
use super::baseline::Baseline;
use super::checker::Checker;
use super::console::{Console, Stream};
use super::inputs::{self, Inputs, Search};
use super::location::without_dots;
use super::publish::Run;
use super::setup::Setup;
use super::status::{Failure, Status};
use super::{batch, files};
use crate::DiskWorkspace;
use crate::paths::CONFIG_FILE;
use crate::schema::AUTO;
use crate::source::text::{count, escape};
use crate::validator::job::Job;

type Found = Result<Arc<Checker>, Failure>;

pub(super) struct Gate<'a> {
    validation: &'a Validation,
    options: &'a args::Gate,
    outer: Arc<Checker>,
    /// The working directory, unless `--config` or `--root` has settled the configuration for every file.
    top: Option<PathBuf>,
    /// The checker of each folder below that one.
    by_folder: Mutex<HashMap<PathBuf, Found>>,
}

impl<'a> Gate<'a> {
    pub(super) fn new(
        validation: &'a Validation,
        options: &'a args::Gate,
        job: Job,
    ) -> Result<Self, Failure> {
        let mut outer = Checker::new(validation, job)?;
        if options.only_plans
            && outer.setup.validator.formats.schema.is_none()
            && !outer.setup.names_its_plans()
        {
            outer.setup.validator.formats.detects = true;
        }
        let is_settled = validation.root.is_some() || validation.rules.settings.config.is_some();
        let top = std::env::current_dir().ok().filter(|_| !is_settled);
        Ok(Self { validation, options, outer: Arc::new(outer), top, by_folder: Mutex::default() })
    }

    pub(super) fn setup(&self) -> &Setup {
        &self.outer.setup
    }

    /// The checker with the configuration that lies nearest to a file.
    pub(super) fn checker(&self, file: &Path) -> Found {
        let Some(top) = self.top.as_ref().filter(|_| !files::is_stdin(file)) else {
            return Ok(self.outer.clone());
        };
        let file = without_dots(&top.join(file)).map_err(Failure::reading(file))?;
        let mut by_folder = self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        let below_top =
            file.ancestors().skip(1).take_while(|folder| folder.starts_with(top) && folder != top);
        let unknown: Vec<_> =
            below_top.clone().take_while(|&folder| !by_folder.contains_key(folder)).collect();
        let known = below_top.clone().nth(unknown.len()).and_then(|folder| by_folder.get(folder));
        let mut found = known.cloned().unwrap_or_else(|| Ok(self.outer.clone()));
        for folder in unknown.into_iter().rev() {
            if folder.join(CONFIG_FILE).symlink_metadata().is_ok() {
                found = found.and_then(|above| self.load(folder, &above));
            }
            by_folder.insert(folder.to_owned(), found.clone());
        }
        found
    }

    fn load(&self, folder: &Path, above: &Checker) -> Found {
        let mut setup =
            Setup { job: above.setup.job.clone(), ..Setup::search(&self.validation.choices(), &[folder])? };
        let formats = &mut setup.validator.formats;
        if formats.schema.is_none() && !formats.detects {
            formats.clone_from(&above.setup.validator.formats);
        }
        Ok(Arc::new(Checker::of(setup)))
    }

    pub(super) fn inputs(&self, paths: &[PathBuf]) -> Inputs {
        let is_wanted = |path: &Path| match self.checker(path) {
            Ok(inner) if inner.setup.names_its_plans() => inner.setup.includes(path),
            _ => self.setup().includes(path),
        };
        let search = Search {
            root: self.setup().root.as_ref().map(DiskWorkspace::path),
            skips_ignored: !self.options.no_ignore,
            enters_links: !self.setup().validator.formats.takes_all(),
            sifts_named: self.options.only_plans,
            may_find_none: self.may_find_none(),
            is_wanted: &is_wanted,
            is_excluded: &|path| self.excludes(path),
        };
        inputs::expand(paths, &search)
    }

    /// Whether the outer configuration, or the one nearest to a file, excludes it.
    fn excludes(&self, file: &Path) -> bool {
        self.setup().excludes(file) || self.checker(file).is_ok_and(|it| it.setup.excludes(file))
    }

    /// A project that has asked for its plans to be detected may have none yet. Any other gate that checks nothing is
    /// set up wrongly, and must not pass.
    fn may_find_none(&self) -> bool {
        let config = &self.setup().validator.config;
        self.options.only_plans || (config.format.as_deref() == Some(AUTO) && !self.setup().names_its_plans())
    }

    pub(super) fn require_a_plan(&self, run: &mut Run) {
        if run.reports.is_empty() && run.failures.is_empty() && !self.may_find_none() {
            let found = count(run.passed_over.len(), "file");
            run.failures.push(Failure::new(format!("no file matched the format: {found} passed over")));
        }
    }

    pub(super) fn check(&self, inputs: &Inputs) -> Run {
        let mut run = Run::checking(inputs, |path| self.checker(path)?.file(path, inputs.is_named(path)));
        self.complete(&mut run, inputs);
        run
    }

    /// Reports each file once, and adds what the named files break in their neighbours.
    pub(super) fn complete(&self, run: &mut Run, inputs: &Inputs) {
        if inputs.has_entered_links {
            let mut seen = HashSet::new();
            run.reports.retain(|(path, report)| {
                seen.insert((files::behind_linked_folders(path), report.format.clone()))
            });
        }
        let causes = self.neighbours_of_named(run, inputs);
        let others: Vec<_> = causes.keys().collect();
        let reports = batch::map(&others, |&path| {
            let checker = self.checker(path).ok().filter(|_| !self.excludes(path))?;
            let mut report = checker.unfixed(path).ok()??;
            report.keep(|_, found| {
                found.neighbour.as_deref().is_some_and(|it| causes[path].iter().any(|cause| cause == it))
            });
            (!report.diagnostics.is_empty()).then(|| (path.clone(), report))
        });
        run.neighbours = reports.iter().flatten().map(|(path, _)| path.clone()).collect();
        run.reports.extend(reports.into_iter().flatten());
        run.reports.sort_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
    }

    /// The documents that read a named file and are not in the run, each with the paths by which it knows those files.
    fn neighbours_of_named(&self, run: &Run, inputs: &Inputs) -> BTreeMap<PathBuf, Vec<String>> {
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for (file, report) in run.reports.iter().filter(|(path, it)| it.is_document && inputs.was_given(path))
        {
            let Ok(checker) = self.checker(file) else { continue };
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
            inputs.files.iter().filter_map(|path| files::behind_linked_folders(path)).collect();
        found.retain(|path, _| {
            files::behind_linked_folders(path).is_some_and(|path| !checked.contains(&path))
        });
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

    /// `baseline` takes the place of those that the configurations name.
    pub(super) fn publish_with(
        &self,
        baseline: Option<&Path>,
        mut run: Run,
        console: &Console,
        stream: Stream,
        preface: &str,
    ) -> Result<Status, Failure> {
        self.require_a_plan(&mut run);
        for (file, checker) in self.baselines(baseline) {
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
                paths.iter().map(move |path| format!("passed over {}: {why}\n", escape(&files::name(path))))
            });
            console.print(Stream::Err, &lines.collect::<String>())?;
        }
        run.publish(console, stream, &self.validation.reporting, &format!("{preface}{}", run.summary()))
    }

    /// Each baseline that applies, with the checker whose configuration its paths count from.
    fn baselines(&self, named: Option<&Path>) -> BTreeMap<PathBuf, Arc<Checker>> {
        let by_folder = self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        let checkers = by_folder.values().flatten().chain([&self.outer]);
        match named {
            _ if self.options.no_baseline => BTreeMap::new(),
            Some(file) => [(file.to_owned(), self.outer.clone())].into(),
            None => checkers
                .filter_map(|it| Some((it.setup.validator.config.baseline_file()?, it.clone())))
                .collect(),
        }
    }
}
