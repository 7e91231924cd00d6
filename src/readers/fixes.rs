//! What the readers share in repairing fences.

use crate::diagnostic::{Diagnostic, Findings, Fix, Rule, Safety};
use crate::language::{Language, ends_in_string};
use crate::markdown::fence::Fence;
use crate::plan::Block;
use crate::source::{Line, Source};

/// Downgrades the fixes that follow a doubtful fence, because they may change text inside a block.
///
/// After a fence error with an unsafe fix, every later fix is marked unsafe. After a fence error with no fix, every
/// later fix is dropped. All fixes from the line `unsure_from` on are dropped too.
pub(super) fn withhold_fixes(findings: &mut Findings, unsure_from: Option<Line>) {
    let mut findings: Vec<&mut Diagnostic> = findings.iter_mut().collect();
    findings.sort_by_key(|finding| finding.span.start.offset);
    let mut best_allowed = Some(Safety::Safe);
    for finding in findings {
        if unsure_from.is_some_and(|line| finding.span.first_line() >= line) {
            best_allowed = None;
        }
        finding.fix = match best_allowed {
            Some(Safety::Safe) => finding.fix.take(),
            Some(_) => finding.fix.take().map(Fix::into_unsafe),
            None => None,
        };
        if finding.code.is_about_a_fence() || finding.code == Rule::WrappedPlan {
            best_allowed = finding.fix.as_ref().map(|fix| fix.safety);
        }
    }
}

/// Whether a block's closing fence may really be part of its text. That is possible if the block contains a fence as
/// long as its own, or if its code ends inside a string.
pub(super) fn closer_may_be_content(source: &Source, block: &Block, language: Language) -> bool {
    let outer = Fence::parse(source.line(block.span.first_line()));
    let collides =
        |line| Fence::parse(line).zip(outer).is_some_and(|(inner, outer)| inner.collides_with(&outer));
    block.text.lines().any(collides) || ends_in_string(language, &block.text)
}
