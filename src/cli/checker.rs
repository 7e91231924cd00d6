//! Validates files under one configuration.

use std::path::{Path, PathBuf};

use super::args::Validation;
use super::files;
use super::location::Location;
use super::setup::Setup;
use super::status::Failure;
use crate::document::{self, Cache};
use crate::schema::documents::DocumentFormat;
use crate::source::{self, Source};
use crate::validator::formats::Intent;
use crate::validator::job::Job;
use crate::{Report, Request};

pub(super) struct Checker {
    pub(super) setup: Setup,
    cache: Cache,
}

impl Checker {
    pub(super) fn of(setup: Setup) -> Self {
        Self { setup, cache: Cache::default() }
    }

    pub(super) fn new(validation: &Validation, job: Job) -> Result<Self, Failure> {
        Setup::for_plans(validation, job).map(Self::of)
    }

    /// Reads and validates a file. Returns `None` if the file was not named by the user and matches no format in use.
    pub(super) fn check_file(&self, path: &Path, is_named: bool) -> Result<Option<Report>, Failure> {
        let bytes = files::read(path)?;
        match source::decode(&bytes) {
            Ok((text, _)) => self.check_text(path, &text, is_named),
            Err(error) => Ok(self
                .is_undecodable_plan(path, &bytes, is_named)?
                .then(|| Report::of_unreadable_input(error))),
        }
    }

    /// Validates a document without repairing it, even in a run that repairs other files.
    pub(super) fn check_without_fixes(&self, path: &Path) -> Result<Option<Report>, Failure> {
        let bytes = files::read(path)?;
        let Ok((text, _)) = source::decode(&bytes) else { return Ok(None) };
        Ok(self.locate_if_plan(path, &text, false)?.map(|location| {
            let request =
                Request { fixes: None, cache: Some(&self.cache), ..self.setup.request(&text, &location) };
            self.setup.validator.check(request)
        }))
    }

    /// Whether a file that cannot be decoded was meant as a plan. An unrelated note in another encoding must not fail
    /// the check of its folder.
    pub(super) fn is_undecodable_plan(
        &self,
        path: &Path,
        bytes: &[u8],
        is_named: bool,
    ) -> Result<bool, Failure> {
        Ok(self.locate_if_plan(path, &encoding_rs::UTF_8.decode(bytes).0, is_named)?.is_some())
    }

    /// Returns the documents in `formats` whose checks may read `file`, and the path that those checks use for `file`.
    pub(super) fn dependents<'f>(
        &self,
        file: &Path,
        formats: impl Iterator<Item = &'f DocumentFormat>,
    ) -> Result<(Vec<PathBuf>, String), Failure> {
        let location = self.setup.locate(Some(file))?;
        let Some((path, disk)) = location.path.zip(location.disk.as_ref().or(self.setup.root.as_ref()))
        else {
            return Ok(Default::default());
        };
        let found = document::dependents(formats, &path, disk).into_iter().map(|path| disk.path().join(path));
        Ok((found.filter(|other| other.is_file() && self.setup.includes(other)).collect(), path))
    }

    pub(super) fn check_text(
        &self,
        path: &Path,
        text: &str,
        is_named: bool,
    ) -> Result<Option<Report>, Failure> {
        let Some(location) = self.locate_if_plan(path, text, is_named)? else { return Ok(None) };
        Ok(Some(self.validate(self.setup.request(text, &location), is_named)))
    }

    /// Validates a file that [`takes`](Self::takes) has accepted. The file is repaired only if it was meant as a plan.
    pub(super) fn validate(&self, request: Request, is_named: bool) -> Report {
        let (validator, request) = (&self.setup.validator, Request { cache: Some(&self.cache), ..request });
        // Ordinary prose may have headings with words such as "Execute". A repair must not rewrite those headings as
        // actions.
        let intent = match request.fixes.is_none() || is_named || self.setup.has_include_patterns() {
            true => Intent::Sure,
            false => validator.formats.intent(request.path.unwrap_or_default(), &Source::new(request.text)),
        };
        if intent != Intent::Unlikely {
            let repaired = validator.check(request);
            if repaired.valid || intent == Intent::Sure {
                return repaired;
            }
        }
        let mut report = validator.check(Request { fixes: None, ..request });
        report.diagnostics.iter_mut().for_each(|found| found.fix = None);
        report
    }

    /// Returns the file's location if the file should be validated, and `None` if it should be skipped.
    pub(super) fn locate_if_plan(
        &self,
        path: &Path,
        text: &str,
        is_named: bool,
    ) -> Result<Option<Location>, Failure> {
        let location = self.setup.locate(if files::is_stdin(path) {
            self.setup.stdin_filename.as_deref()
        } else {
            Some(path)
        })?;
        let formats = &self.setup.validator.formats;
        let is_taken = is_named
            || formats.treats_all_as_answers()
            || formats.should_validate(location.path.as_deref().unwrap_or_default(), &Source::new(text));
        Ok(is_taken.then_some(location))
    }
}
