//! The diagnostics of one text, as they are found.

use std::collections::HashMap;

use super::{Diagnostic, Rule, Severity};

/// At most this many diagnostics are kept for each rule and severity. The last one says how many more there were.
const MAX_PER_RULE: usize = 20_000;

/// Collects diagnostics in bounded memory.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    kept: Vec<Diagnostic>,
    seen: HashMap<(Rule, Severity), usize>,
    errors: usize,
}

impl Findings {
    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.is_error());
        let seen = self.seen.entry((diagnostic.code, diagnostic.severity)).or_default();
        *seen += 1;
        if *seen <= MAX_PER_RULE {
            self.kept.push(diagnostic);
        }
    }

    pub(crate) fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }

    /// The diagnostics after the first `known`.
    pub(crate) fn since(&mut self, known: usize) -> &mut [Diagnostic] {
        &mut self.kept[known..]
    }

    pub(crate) fn len(&self) -> usize {
        self.kept.len()
    }

    pub(crate) fn errors(&self) -> usize {
        self.errors
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Diagnostic) -> bool) {
        for dropped in self.kept.extract_if(.., |diagnostic| !keep(diagnostic)) {
            self.errors -= usize::from(dropped.is_error());
            self.seen.entry((dropped.code, dropped.severity)).and_modify(|seen| *seen -= 1);
        }
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Diagnostic> {
        self.kept.iter_mut()
    }

    /// The diagnostics in source order.
    pub(crate) fn into_sorted(mut self) -> Vec<Diagnostic> {
        for diagnostic in self.kept.iter_mut().rev() {
            let seen = self.seen.remove(&(diagnostic.code, diagnostic.severity)).unwrap_or_default();
            if seen > MAX_PER_RULE {
                diagnostic.message += &format!(" (and {} more of this kind)", seen - MAX_PER_RULE);
                // This diagnostic also represents faults in other files, so an `--allow` for one path must not cover
                // it.
                diagnostic.path = None;
            }
        }
        self.kept.sort_by_key(|diagnostic| diagnostic.span.start.offset);
        self.kept
    }
}
