//! Runs comrak within a step budget, so that the limit is the same on every machine.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use comrak::nodes::Node;
use comrak::{Arena, Options};

/// comrak calls the cancellation callback once in this many steps.
const STEPS_PER_CHECK: usize = 256;
/// Limits memory. Each step may allocate a tree node, and the tree is freed only when the parse ends.
const STEPS_PER_PARSE: usize = 1_000_000;
/// Limits the total time of all the parses that share one budget.
const STEPS_PER_JOB: usize = 12_000_000;

#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("the markup outside code blocks is too large or too dense for the parser's step limit")]
pub(crate) struct TooComplex;

#[derive(Debug, Default)]
pub(crate) struct Budget {
    /// This is atomic because a stream owns a budget, and Python code may share a stream between threads.
    spent: AtomicUsize,
}

impl Budget {
    /// Counts work done outside comrak against the same limit.
    pub(crate) fn spend(&self, steps: usize) -> Result<(), TooComplex> {
        if self.spent.fetch_add(steps, Relaxed) + steps > STEPS_PER_JOB { Err(TooComplex) } else { Ok(()) }
    }

    pub(super) fn parse<'a>(
        &self,
        arena: &'a Arena<'a>,
        text: &str,
        options: &Options,
    ) -> Result<Node<'a>, TooComplex> {
        let limit = self.spent.load(Relaxed) + STEPS_PER_PARSE;
        let exhausted = || self.spend(STEPS_PER_CHECK).is_err() || self.spent.load(Relaxed) > limit;
        comrak::try_parse_document(arena, text, options, &exhausted).map_err(|_| TooComplex)
    }
}
