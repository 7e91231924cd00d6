//! Processes many files in parallel and keeps the results in order. A slow run shows a progress bar.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget};
use rayon::prelude::*;

const PROGRESS_BAR_DELAY: Duration = Duration::from_millis(500);

pub(super) fn map<File: Sync, T: Send>(files: &[File], job: impl Fn(&File) -> T + Sync) -> Vec<T> {
    // Starting threads would take longer than checking one plan.
    if files.len() <= 1 {
        return files.iter().map(job).collect();
    }
    let (started, is_terminal) = (Instant::now(), io::stderr().is_terminal());
    let bar = ProgressBar::with_draw_target(Some(files.len() as u64), ProgressDrawTarget::hidden());
    let step = |file: &File| {
        let result = job(file);
        if is_terminal {
            if bar.is_hidden() && started.elapsed() > PROGRESS_BAR_DELAY {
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
