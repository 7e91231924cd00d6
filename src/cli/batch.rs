//! Work on many files: in parallel, in a stable order, with progress when it takes long.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget};
use rayon::prelude::*;

const PATIENCE: Duration = Duration::from_millis(500);

pub(super) fn map<File: Sync, T: Send>(files: &[File], job: impl Fn(&File) -> T + Sync) -> Vec<T> {
    // Starting threads would take longer than one plan does.
    if files.len() <= 1 {
        return files.iter().map(job).collect();
    }
    let (started, is_watched) = (Instant::now(), io::stderr().is_terminal());
    let bar = ProgressBar::with_draw_target(Some(files.len() as u64), ProgressDrawTarget::hidden());
    let step = |file: &File| {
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
