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
    /// The path that standard input is treated as having.
    pub(super) stdin_filename: Option<PathBuf>,
}

pub(super) fn open_root(root: &Path) -> Result<DiskWorkspace, Failure> {
    DiskWorkspace::open(root).map_err(|error| Failure::at(root, "use the root", error))
}

impl Setup {
    /// Loads the configuration that `choices` names. If it names none, searches upwards from `root`, and then from the
    /// working directory.
    pub(super) fn load(choices: &Choices, root: Option<&Path>) -> Result<Self, Failure> {
        let (root, here) = (root.map(open_root).transpose()?, std::env::current_dir().ok());
        let starts: Vec<&Path> = root.iter().map(DiskWorkspace::path).chain(here.as_deref()).collect();
        let found = Self::search(choices, &starts)?;
        Ok(Self { root, ..found })
    }

    /// Loads the configuration that `choices` names. If it names none, searches upwards from each of `starts` in turn.
    pub(super) fn search(choices: &Choices, starts: &[&Path]) -> Result<Self, Failure> {
        Ok(Self {
            validator: choices.open(starts).map_err(Failure::new)?,
            job: Job::default(),
            root: None,
            stdin_filename: None,
        })
    }

    /// The setup for a command that validates plans. `job` holds the options that are specific to that command.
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
        // `sha256sum` may have been run outside the root. A path that does not exist under the root is therefore also
        // taken as relative to the working directory, so that its hash is still used.
        let Some(root) = self.root.as_ref().map(DiskWorkspace::path) else { return Ok(seen) };
        for (path, hash) in seen.0.clone().into_iter().filter(|(path, _)| !root.join(path).exists()) {
            seen.0.extend(std::path::absolute(path).map(|path| (path.to_string_lossy().into_owned(), hash)));
        }
        Ok(seen)
    }

    pub(super) fn schema(&self) -> Schema {
        self.validator.formats.schema.clone().unwrap_or_default()
    }

    /// The location of the file at `path`, or an empty location if there is no path.
    pub(super) fn locate(&self, path: Option<&Path>) -> Result<Location, Failure> {
        path.map_or(Ok(Location::default()), |path| {
            // Opening a workspace for related files costs system calls, and only documents have related files.
            let has_neighbours = !self.validator.formats.treats_all_as_answers();
            Location::of(path, self.root.as_ref(), has_neighbours).map_err(Failure::reading(path))
        })
    }

    /// The request to validate `text`.
    pub(super) fn request<'a>(&'a self, text: &'a str, location: &'a Location) -> Request<'a> {
        let [workspace, neighbours] =
            [&self.root, &location.disk].map(|root| root.as_ref().map(|root| root as &dyn Workspace));
        Request { path: location.path.as_deref(), workspace, neighbours, ..self.job.request(text) }
    }

    /// Prepares to check files that the user did not name. Unless the configuration has `include` patterns, this turns
    /// on format detection, so that a README is not validated as a plan.
    pub(super) fn detecting_plans(mut self) -> Self {
        if self.validator.formats.treats_all_as_answers() && !self.has_include_patterns() {
            self.validator = self.validator.detect_format();
        }
        self
    }

    /// Whether the configuration lists its plan files with `include`.
    pub(super) fn has_include_patterns(&self) -> bool {
        !self.validator.config.include.is_empty()
    }

    pub(super) fn excludes(&self, path: &Path) -> bool {
        self.validator.config.excludes(|| files::resolve_parent_links(path))
    }

    /// Whether the path of a file that was found in a folder suggests that the file may be a plan.
    pub(super) fn includes(&self, path: &Path) -> bool {
        let config = &self.validator.config;
        let real = self.has_include_patterns().then(|| files::resolve_parent_links(path)).flatten();
        match real.as_ref().zip(config.folder()).and_then(|(real, base)| real.strip_prefix(base).ok()) {
            Some(relative) => config.include.iter().any(|glob| glob.is_match(relative)),
            None => inputs::is_markdown(path),
        }
    }
}
