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

    /// `None` for a file that was only found in a folder, and is in no format that is asked for.
    pub(super) fn file(&self, path: &Path, is_named: bool) -> Result<Option<Report>, Failure> {
        let bytes = files::read(path)?;
        match source::decode(&bytes) {
            Ok((text, _)) => self.text(path, &text, is_named),
            Err(error) => Ok(self.takes_bytes(path, &bytes, is_named)?.then(|| Report::refusal(error))),
        }
    }

    /// The report on a document as it stands, even in a run that repairs.
    pub(super) fn unfixed(&self, path: &Path) -> Result<Option<Report>, Failure> {
        let bytes = files::read(path)?;
        let Ok((text, _)) = source::decode(&bytes) else { return Ok(None) };
        Ok(self.takes(path, &text, false)?.map(|location| {
            let request =
                Request { fixes: None, cache: Some(&self.cache), ..self.setup.request(&text, &location) };
            self.setup.validator.check(request)
        }))
    }

    /// Whether a file that is not readable text was meant as a plan. A note in another encoding fails no folder.
    pub(super) fn takes_bytes(&self, path: &Path, bytes: &[u8], is_named: bool) -> Result<bool, Failure> {
        Ok(self.takes(path, &encoding_rs::UTF_8.decode(bytes).0, is_named)?.is_some())
    }

    /// The documents in one of `formats` whose checks may read `file`, and the path by which they know it.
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

    pub(super) fn text(&self, path: &Path, text: &str, is_named: bool) -> Result<Option<Report>, Failure> {
        let Some(location) = self.takes(path, text, is_named)? else { return Ok(None) };
        Ok(Some(self.validate(self.setup.request(text, &location), is_named)))
    }

    /// Validates a file that is taken. It is repaired only if it was meant as a plan.
    pub(super) fn validate(&self, request: Request, is_named: bool) -> Report {
        let (validator, request) = (&self.setup.validator, Request { cache: Some(&self.cache), ..request });
        // A repair would respell the headings of any prose that has words such as "Execute" in them.
        let intent = match request.fixes.is_none() || is_named || self.setup.names_its_plans() {
            true => Intent::Sure,
            false => validator.formats.intent(request.path.unwrap_or_default(), &Source::new(request.text)),
        };
        let repaired = (intent != Intent::Unlikely).then(|| validator.check(request));
        repaired.filter(|report| report.valid || intent == Intent::Sure).unwrap_or_else(|| {
            let mut report = validator.check(Request { fixes: None, ..request });
            report.diagnostics.iter_mut().for_each(|found| found.fix = None);
            report
        })
    }

    /// The file's location, if it is to be validated.
    pub(super) fn takes(&self, path: &Path, text: &str, is_named: bool) -> Result<Option<Location>, Failure> {
        let location = self.setup.locate(if files::is_stdin(path) {
            self.setup.stdin_filename.as_deref()
        } else {
            Some(path)
        })?;
        let formats = &self.setup.validator.formats;
        let is_taken = is_named
            || formats.takes_all()
            || formats.takes(location.path.as_deref().unwrap_or_default(), &Source::new(text));
        Ok(is_taken.then_some(location))
    }
}
