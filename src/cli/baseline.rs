//! A baseline is a file in which a project records its known faults, so that a check fails only on new faults.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::known::{self, KnownFault};
use super::setup::Setup;
use super::status::Failure;
use super::{files, git};
use crate::source::text::count;
use crate::{Report, paths, source};

const VERSION: u32 = 1;

pub(super) struct Baseline {
    /// The folder that the baseline's paths are relative to.
    base: PathBuf,
    stdin_filename: Option<PathBuf>,
    files: BTreeMap<String, Vec<KnownFault>>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
struct Stored {
    files: BTreeMap<String, Vec<KnownFault>>,
}

impl Baseline {
    pub(super) fn open(file: &Path, setup: &Setup) -> Result<Self, Failure> {
        Self::parse(file, &files::read(file)?, setup)
    }

    fn parse(file: &Path, bytes: &[u8], setup: &Setup) -> Result<Self, Failure> {
        let refuse = |why: &dyn std::fmt::Display| Failure::at(file, "use the baseline", why);
        let (text, _) = source::decode(bytes).map_err(|error| refuse(&error))?;
        let text = text.trim_start_matches(source::BOM);
        let malformed =
            |error| refuse(&format!("it is not in the format that `check --write-baseline` writes: {error}"));
        // The version is read first, so that a file from a newer plangate gives an error about its version and not
        // about unknown keys.
        let Versioned { version } = serde_json::from_str(text).map_err(malformed)?;
        if version != VERSION {
            return Err(refuse(&source::toml_file::unknown_version(version, VERSION)));
        }
        let Stored { files } = serde_json::from_str(text).map_err(malformed)?;
        Ok(Self { files, ..Self::empty(setup) })
    }

    /// Paths are relative to the configuration's folder. Without a configuration, they are relative to the repository's
    /// root, or else to the working directory.
    fn empty(setup: &Setup) -> Self {
        let here = dunce::canonicalize(".").unwrap_or_default();
        let base = setup.validator.config.folder().or(git::repository_root(&here)).unwrap_or(&here);
        Self { base: base.to_owned(), stdin_filename: setup.stdin_filename.clone(), files: BTreeMap::new() }
    }

    fn key(&self, path: &Path) -> String {
        let path = self.stdin_filename.as_deref().filter(|_| files::is_stdin(path)).unwrap_or(path);
        let full = files::resolve_parent_links(path).filter(|_| !files::is_stdin(path));
        paths::with_slashes(full.as_ref().and_then(|full| full.strip_prefix(&self.base).ok()).unwrap_or(path))
    }

    /// Removes the known faults from the reports, and returns how many were removed.
    pub(super) fn hide_known(&self, reports: &mut [(PathBuf, Report)]) -> usize {
        let faulty = reports.iter_mut().filter(|(_, report)| !report.diagnostics.is_empty());
        faulty.filter_map(|(path, report)| Some(known::hide(self.files.get(&self.key(path))?, report))).sum()
    }

    /// Writes the faults of these reports to `file`, and counts them in words. The entries for other files are kept,
    /// unless those files have been deleted.
    pub(super) fn record(
        file: &Path,
        setup: &Setup,
        reports: &[(PathBuf, Report)],
    ) -> Result<String, Failure> {
        let before = file.symlink_metadata().is_ok().then(|| files::read(file)).transpose()?;
        let mut baseline = match before.as_deref().filter(|bytes| !bytes.is_empty()) {
            Some(bytes) => Self::parse(file, bytes, setup)?,
            None => Self::empty(setup),
        };
        let (mut recorded, mut were_known) = (0, 0);
        for (path, report) in reports {
            recorded += report.diagnostics.len();
            let old = baseline.files.insert(baseline.key(path), known::faults_of(report));
            were_known += old.map_or(0, |old| known::hide(&old, &mut report.clone()));
        }
        // A user who rewrites the baseline after a correction must notice that it has grown.
        let summary = match recorded - were_known {
            new @ 1.. if before.is_some() => format!("{}, {new} of them new,", count(recorded, "fault")),
            _ => count(recorded, "fault"),
        };
        baseline
            .files
            .retain(|path, faults| !faults.is_empty() && (path == "-" || baseline.base.join(path).exists()));
        let text = baseline.render();
        match before {
            Some(before) => files::replace(file, &before, text.as_bytes())?,
            None => {
                files::create(file, text.as_bytes()).map_err(|error| Failure::at(file, "write", error))?
            }
        }
        Ok(summary)
    }

    /// JSON with one line for each fault, in an order that does not change when lines move.
    fn render(self) -> String {
        let file = |(path, mut faults): (String, Vec<KnownFault>)| {
            faults.sort();
            let faults: Vec<_> =
                faults.iter().map(|fault| format!("      {}", serde_json::json!(fault))).collect();
            format!("\n    {}: [\n{}\n    ]", serde_json::json!(path), faults.join(",\n"))
        };
        let files: Vec<_> = self.files.into_iter().map(file).collect();
        format!("{{\n  \"version\": {VERSION},\n  \"files\": {{{}\n  }}\n}}\n", files.join(","))
    }
}
