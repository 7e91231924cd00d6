//! Chooses the configuration for each file of a project. A `plangate.toml` in a subfolder applies to the files below
//! that subfolder.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::checker::Checker;
use super::files;
use super::location::without_dots;
use super::setup::Setup;
use super::status::Failure;
use crate::paths::CONFIG_FILE;
use crate::validator::settings::Choices;

type Loaded = Result<Arc<Checker>, Failure>;

pub(super) struct Checkers {
    choices: Choices,
    pub(super) outer: Arc<Checker>,
    /// The folder whose subfolders are searched for other configurations. `None` if `outer` applies to every file.
    top: Option<PathBuf>,
    /// The checker of each folder that has been looked up, under its full path and as the caller has spelled it.
    by_folder: Mutex<HashMap<OsString, Loaded>>,
}

impl Checkers {
    pub(super) fn new(choices: Choices, outer: Setup, top: Option<PathBuf>) -> Self {
        Self { choices, outer: Arc::new(Checker::of(outer)), top, by_folder: Mutex::default() }
    }

    /// The checker for the configuration that is nearest to a file.
    pub(super) fn for_file(&self, file: &Path) -> Loaded {
        let Some(top) = self.top.as_ref().filter(|_| !files::is_stdin(file)) else {
            return Ok(self.outer.clone());
        };
        let folder = file.parent().unwrap_or(file).as_os_str();
        let mut by_folder = self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = by_folder.get(folder) {
            return found.clone();
        }
        let full = without_dots(&top.join(folder)).map_err(Failure::reading(file))?;
        let (mut found, mut unknown) = (Ok(self.outer.clone()), Vec::new());
        for folder in full.ancestors().take_while(|folder| folder.starts_with(top) && folder != top) {
            if let Some(known) = by_folder.get(folder.as_os_str()) {
                found = known.clone();
                break;
            }
            unknown.push(folder);
        }
        for folder in unknown.into_iter().rev() {
            if folder.join(CONFIG_FILE).symlink_metadata().is_ok() {
                found = found.and_then(|above| self.load(folder, &above));
            }
            by_folder.insert(folder.into(), found.clone());
        }
        by_folder.insert(folder.to_owned(), found.clone());
        found
    }

    fn load(&self, folder: &Path, above: &Checker) -> Loaded {
        let mut setup = Setup { job: above.setup.job.clone(), ..Setup::search(&self.choices, &[folder])? };
        let formats = &mut setup.validator.formats;
        if formats.schema.is_none() && !formats.detects {
            formats.clone_from(&above.setup.validator.formats);
        }
        Ok(Arc::new(Checker::of(setup)))
    }

    /// Whether the path of a file that was found in a folder suggests that the file may be a plan.
    pub(super) fn includes(&self, file: &Path) -> bool {
        match self.for_file(file) {
            Ok(inner) if inner.setup.has_include_patterns() => inner.setup.includes(file),
            _ => self.outer.setup.includes(file),
        }
    }

    /// Whether the file is excluded by the outer configuration or by its nearest configuration.
    pub(super) fn excludes(&self, file: &Path) -> bool {
        self.outer.setup.excludes(file) || self.for_file(file).is_ok_and(|it| it.setup.excludes(file))
    }

    /// The outer checker, and every checker that has been loaded for a subfolder.
    pub(super) fn in_use(&self) -> Vec<Arc<Checker>> {
        let by_folder = self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        by_folder.values().flatten().chain([&self.outer]).cloned().collect()
    }

    /// Each baseline that a configuration in use names, with the checker of that configuration.
    pub(super) fn baselines(&self) -> BTreeMap<PathBuf, Arc<Checker>> {
        let with_baseline = |it: Arc<Checker>| Some((it.setup.validator.config.baseline_file()?, it));
        self.in_use().into_iter().filter_map(with_baseline).collect()
    }
}
