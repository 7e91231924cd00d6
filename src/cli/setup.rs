//! Finds and reads the configuration, the schema and the workspace.

use std::path::{Path, PathBuf};

use super::args::Validation;
use super::location::Location;
use super::status::Failure;
use super::{files, inputs};
use crate::validator::job::Job;
use crate::validator::settings::Choices;
use crate::{DiskWorkspace, Request, Schema, Seen, Validator, Workspace, source};

#[derive(Clone)]
pub(super) struct Setup {
    pub(super) validator: Validator,
    pub(super) job: Job,
    pub(super) root: Option<DiskWorkspace>,
    /// Where standard input would lie.
    pub(super) stdin_filename: Option<PathBuf>,
}

pub(super) fn open_root(root: &Path) -> Result<DiskWorkspace, Failure> {
    DiskWorkspace::open(root).map_err(|error| Failure::at(root, "use the root", error))
}

impl Setup {
    /// With the configuration that is named, or else the nearest from `root` up, or else from the working directory up.
    pub(super) fn load(choices: &Choices, root: Option<&Path>) -> Result<Self, Failure> {
        let (root, here) = (root.map(open_root).transpose()?, std::env::current_dir().ok());
        let starts: Vec<&Path> = root.iter().map(DiskWorkspace::path).chain(here.as_deref()).collect();
        let found = Self::search(choices, &starts)?;
        Ok(Self { root, ..found })
    }

    /// With the configuration that is named, or else the nearest from the first of `starts` that has one.
    pub(super) fn search(choices: &Choices, starts: &[&Path]) -> Result<Self, Failure> {
        Ok(Self {
            validator: choices.open(starts).map_err(Failure::new)?,
            job: Job::default(),
            root: None,
            stdin_filename: None,
        })
    }

    /// For a command that validates plans. `job` has what only that command's own options say.
    pub(super) fn for_plans(validation: &Validation, job: Job) -> Result<Self, Failure> {
        let mut setup = Self::load(&validation.choices(), validation.root.as_deref())?;
        setup.job = Job {
            stop_reason: validation.stop_reason,
            denies_warnings: validation.reporting.deny_warnings,
            seen: validation
                .seen
                .as_deref()
                .map(|file| setup.read_seen(file))
                .transpose()?
                .unwrap_or_default(),
            ..validation.hazards.add_to(job)
        };
        Ok(Self { stdin_filename: validation.stdin_filename.clone(), ..setup })
    }

    fn read_seen(&self, file: &Path) -> Result<Seen, Failure> {
        let bytes = files::read(file)?;
        let (text, _) = source::decode(&bytes).map_err(|error| Failure::at(file, "read", error))?;
        let mut seen = Seen::from_sha256sum(&text).map_err(|error| Failure::at(file, "read", error))?;
        // `sha256sum app/main.py` may have been run from above the root, and its hash must not go unused.
        let Some(root) = self.root.as_ref().map(DiskWorkspace::path) else { return Ok(seen) };
        for (path, hash) in seen.0.clone().into_iter().filter(|(path, _)| !root.join(path).exists()) {
            seen.0.extend(std::path::absolute(path).map(|path| (path.to_string_lossy().into_owned(), hash)));
        }
        Ok(seen)
    }

    pub(super) fn schema(&self) -> Schema {
        self.validator.formats.schema.clone().unwrap_or_default()
    }

    /// Where the file at `path` lies, if it has a path.
    pub(super) fn locate(&self, path: Option<&Path>) -> Result<Location, Failure> {
        path.map_or(Ok(Location::default()), |path| {
            // Only a document has neighbours, and to find them takes calls to the system.
            let has_neighbours = !self.validator.formats.takes_all();
            Location::of(path, self.root.as_ref(), has_neighbours).map_err(Failure::reading(path))
        })
    }

    /// The request to validate `text`.
    pub(super) fn request<'a>(&'a self, text: &'a str, location: &'a Location) -> Request<'a> {
        let [workspace, neighbours] =
            [&self.root, &location.disk].map(|root| root.as_ref().map(|root| root as &dyn Workspace));
        Request { path: location.path.as_deref(), workspace, neighbours, ..self.job.request(text) }
    }

    /// For files that no user has named. Unless the project says which are its plans, a README must not be taken for one.
    pub(super) fn only_for_plans(mut self) -> Self {
        if self.validator.formats.takes_all() && !self.names_its_plans() {
            self.validator = self.validator.detect_format();
        }
        self
    }

    /// Whether the configuration says which files are plans.
    pub(super) fn names_its_plans(&self) -> bool {
        !self.validator.config.include.is_empty()
    }

    pub(super) fn excludes(&self, path: &Path) -> bool {
        self.validator.config.excludes(|| files::behind_linked_folders(path))
    }

    /// Whether a file that was found in a folder may be a plan, by its name.
    pub(super) fn includes(&self, path: &Path) -> bool {
        let config = &self.validator.config;
        let real = self.names_its_plans().then(|| files::behind_linked_folders(path)).flatten();
        match real.as_ref().zip(config.folder()).and_then(|(real, base)| real.strip_prefix(base).ok()) {
            Some(relative) => config.include.iter().any(|glob| glob.is_match(relative)),
            None => inputs::is_markdown(path),
        }
    }
}
