//! Work on many files: in parallel, in a stable order, with progress when it takes long.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget};
use rayon::prelude::*;

const PATIENCE: Duration = Duration::from_millis(500);

pub(super) fn map<T: Send>(files: &[PathBuf], job: impl Fn(&Path) -> T + Sync) -> Vec<T> {
    // Starting threads would take longer than one plan does.
    if let [file] = files {
        return vec![job(file)];
    }
    let (started, is_watched) = (Instant::now(), io::stderr().is_terminal());
    let bar = ProgressBar::with_draw_target(Some(files.len() as u64), ProgressDrawTarget::hidden());
    let step = |file: &PathBuf| {
        let result = job(file);
        if is_watched {
            if bar.is_hidden() && started.elapsed() > PATIENCE {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.inc(1);
        }
        result
    };
    let results = match rayon::ThreadPoolBuilder::new().build() {
        Ok(pool) => pool.install(|| files.par_iter().map(step).collect()),
        Err(_) => files.iter().map(step).collect(),
    };
    bar.finish_and_clear();
    results
}
