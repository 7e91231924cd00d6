//! One buffer in its project: checked as `check` would from the project's top folder, but with the unsaved texts.

use std::path::{Path, PathBuf};

use super::buffer::Buffer;
use super::watch::{Use, UsedFiles, Watched};
use crate::cli::baseline::Baseline;
use crate::cli::checker::Checker;
use crate::cli::checkers::Checkers;
use crate::cli::inputs::is_markdown;
use crate::cli::location::Location;
use crate::cli::setup::Setup;
use crate::cli::status::Failure;
use crate::cli::substituted::Substituted;
use crate::config::search;
use crate::paths::{self, CONFIG_FILE};
use crate::source::{Line, Source};
use crate::validator::settings::Choices;
use crate::{Report, Request, Safety, Validator, Workspace};

/// A buffer that holds a plan, with all that is needed to check it.
pub(super) struct OpenPlan<'a> {
    pub(super) buffer: &'a Buffer,
    /// All open buffers. Their texts take the place of the files on disk.
    buffers: Vec<&'a Buffer>,
    checker: Checker,
    location: Location,
    baselines: Vec<Baseline>,
    used: &'a UsedFiles,
}

impl<'a> OpenPlan<'a> {
    /// `None` if the buffer is no plan, or is excluded. `used` gains the files that this plan's checks depend on.
    pub(super) fn load(
        buffer: &'a Buffer,
        buffers: Vec<&'a Buffer>,
        choices: &Choices,
        used: &'a UsedFiles,
    ) -> Result<Option<Self>, Failure> {
        let path = path_or_stdin(buffer);
        let checkers = load_settings(buffer, choices, used)?;
        if buffer.path.is_some() && (!checkers.includes(path) || checkers.excludes(path)) {
            return Ok(None);
        }
        let mut setup = checkers.for_file(path)?.setup.clone();
        if buffer.path.is_none() {
            // `include` says nothing of a text without a name.
            setup.validator = setup.validator.detect_format();
        }
        let checker = Checker::of(setup.detecting_plans());
        let Some(location) = checker.locate_if_plan(path, &buffer.text, false)? else { return Ok(None) };
        let open = |(file, it): (PathBuf, std::sync::Arc<Checker>)| Baseline::open(&file, &it.setup);
        let baselines = checkers.baselines().into_iter().map(open).collect::<Result<_, _>>()?;
        Ok(Some(Self { buffer, buffers, checker, location, baselines, used }))
    }

    /// The report, without the faults that a baseline lists.
    pub(super) fn report(&self) -> Report {
        let report = self.with_request(|request| self.checker.validate(request, false));
        let mut reports = [(path_or_stdin(self.buffer).to_owned(), report)];
        for baseline in &self.baselines {
            baseline.hide_known(&mut reports);
        }
        let [(_, report)] = reports;
        report
    }

    /// The text after all safe fixes. `None` if there are none.
    pub(super) fn fixed_text(&self) -> Option<String> {
        self.with_request(|request| self.checker.validate(request.fix(Safety::Safe), false)).text
    }

    /// The line that defines the id at a byte offset, with the path of its file if that is another.
    pub(super) fn definition(&self, offset: usize) -> Option<(Option<PathBuf>, Line)> {
        let found = self.with_request(|request| self.checker.setup.validator.definition(request, offset))?;
        let path = found.path.zip(self.location.disk.as_ref()).map(|(path, disk)| disk.path().join(path));
        Some((path, found.line))
    }

    fn with_request<T>(&self, work: impl FnOnce(Request) -> T) -> T {
        let request = self.checker.setup.request(&self.buffer.text, &self.location);
        let Some(disk) = &self.location.disk else { return work(request) };
        let unsaved = self.buffers.iter().filter_map(|it| Some((it.real_path.as_deref()?, Some(&*it.text))));
        let files = Watched { files: &Substituted::new(disk, unsaved), disk, used: self.used };
        work(Request { neighbours: Some(&files as &dyn Workspace), ..request })
    }
}

/// Whether a buffer would be a plan under the default settings.
pub(super) fn looks_like_a_plan(buffer: &Buffer) -> bool {
    let path = buffer.path.as_deref().map(paths::with_slashes).unwrap_or_default();
    buffer.path.as_deref().is_none_or(is_markdown)
        && Validator::new().detect_format().formats.should_validate(&path, &Source::new(&buffer.text))
}

fn path_or_stdin(buffer: &Buffer) -> &Path {
    buffer.path.as_deref().unwrap_or(Path::new("-"))
}

/// The project's top folder is the highest with a configuration, whichever folder the editor has open.
fn load_settings(buffer: &Buffer, choices: &Choices, used: &UsedFiles) -> Result<Checkers, Failure> {
    let here = std::env::current_dir().unwrap_or_default();
    let folder = buffer.path.as_deref().and_then(Path::parent).unwrap_or(&here);
    folder.ancestors().for_each(|folder| used.add(folder.join(CONFIG_FILE), Use::Content));
    let highest = search::files_from(folder).pop();
    let top = highest.as_deref().and_then(Path::parent).unwrap_or(folder);
    let outer = Setup::search(choices, &[top])?;
    let checkers = Checkers::new(choices.clone(), outer, choices.config.is_none().then(|| top.to_owned()));
    checkers.for_file(path_or_stdin(buffer))?;
    for checker in checkers.in_use() {
        checker.setup.validator.settings_files.iter().for_each(|file| used.add(file.clone(), Use::Content));
    }
    Ok(checkers)
}
