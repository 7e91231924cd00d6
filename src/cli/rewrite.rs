//! What `fix` and `tidy` share: rewriting files in place, as a filter, or as a diff.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::console::{Console, Stream};
use super::inputs::Inputs;
use super::publish::Run;
use super::status::Failure;
use super::{batch, files};
use crate::report::patch;
use crate::source::{self, DecodeError};
use crate::{Change, Report};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Write,
    Diff,
    /// Only find out what would change.
    Check,
}

pub(super) struct Rewritten {
    pub(super) run: Run,
    pub(super) changed: Vec<PathBuf>,
    /// Where reports go: standard error if standard output carries text or a diff.
    pub(super) stream: Stream,
}

/// Passes each file's text through `edit`, and keeps the file's encoding.
///
/// `edit` returns the new text in its report, or `None` to skip the file. A file that cannot be decoded is reported as
/// an error if `is_wanted` accepts it, and is skipped otherwise.
pub(super) fn rewrite(
    inputs: &Inputs,
    mode: Mode,
    console: &Console,
    edit: impl Fn(&Path, &str) -> Result<Option<Report>, Failure> + Sync,
    is_wanted: impl Fn(&Path, &[u8]) -> Result<bool, Failure> + Sync,
) -> Result<Rewritten, Failure> {
    let paths = &inputs.files;
    // Two threads must not write one file that was found under two names. Only its first name is processed in parallel,
    // and the other names are processed afterwards.
    let mut seen = HashSet::new();
    let is_first =
        |path: &&PathBuf| mode != Mode::Write || path.canonicalize().map_or(true, |real| seen.insert(real));
    let firsts: HashSet<_> = paths.iter().filter(is_first).collect();
    let process = |path: &PathBuf| rewrite_file(path, mode, &edit, &is_wanted);
    let results = batch::map(paths, |path| firsts.contains(path).then(|| process(path)));
    let results =
        results.into_iter().zip(paths).map(|(result, path)| result.unwrap_or_else(|| process(path)));
    let prints =
        mode == Mode::Diff || (mode == Mode::Write && paths.iter().any(|path| files::is_stdin(path)));
    let stream = if prints { Stream::Err } else { Stream::Out };
    let mut done = Rewritten { run: Run::on(inputs), changed: Vec::new(), stream };
    for (path, result) in paths.iter().zip(results) {
        if let Ok(Some(Outcome { output, is_changed, .. })) = &result {
            if mode == Mode::Diff { console.diff(output) } else { console.data(output) }?;
            if *is_changed {
                done.changed.push(path.clone());
            }
        }
        done.run.add(path.clone(), result.map(|outcome| Some(outcome?.report)));
    }
    Ok(done)
}

struct Outcome {
    report: Report,
    is_changed: bool,
    output: Vec<u8>,
}

fn rewrite_file(
    path: &Path,
    mode: Mode,
    edit: &impl Fn(&Path, &str) -> Result<Option<Report>, Failure>,
    is_wanted: &impl Fn(&Path, &[u8]) -> Result<bool, Failure>,
) -> Result<Option<Outcome>, Failure> {
    let bytes = files::read(path)?;
    let is_filter = mode == Mode::Write && files::is_stdin(path);
    let (old, encoding) = match source::decode(&bytes) {
        Ok(decoded) => decoded,
        Err(_) if !is_filter && !is_wanted(path, &bytes)? => return Ok(None),
        Err(error) => {
            // A filter copies input that it cannot decode to its output. Input over the size limit was read only in
            // part, so nothing is copied.
            let output =
                if is_filter && !matches!(error, DecodeError::TooLarge) { bytes.clone() } else { Vec::new() };
            return Ok(Some(Outcome {
                report: Report::of_unreadable_input(error),
                is_changed: false,
                output,
            }));
        }
    };
    let Some(mut report) = edit(path, &old)? else {
        let unchanged = || Report::new("", None, Vec::new(), Vec::new(), Vec::new());
        return Ok(is_filter.then(|| Outcome {
            report: unchanged(),
            is_changed: false,
            output: bytes.clone(),
        }));
    };
    let new = report.text.take().unwrap_or_else(|| old.to_string());
    (report.plan, report.document) = (None, None);
    let (is_changed, mut output) = (new != old, Vec::new());
    match mode {
        Mode::Write if is_filter => output = source::encode(&new, encoding).into_owned(),
        Mode::Write if is_changed => files::replace(path, &bytes, &source::encode(&new, encoding))?,
        Mode::Diff if is_changed => {
            let path = files::display_name(path).trim_start_matches('/').to_owned();
            output = patch::render(
                &[Change::rewrite(path, old.into_owned().into_bytes(), new.into_bytes())],
                false,
            );
        }
        _ => {}
    }
    Ok(Some(Outcome { report, is_changed, output }))
}
