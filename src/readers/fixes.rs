//! What the readers share in repairing fences.

use crate::diagnostic::{Diagnostic, Findings, Fix, Rule, Safety};
use crate::language::{Language, ends_in_string};
use crate::markdown::fence::Fence;
use crate::plan::Block;
use crate::source::{Line, Source};

/// If an earlier fence is in doubt, a later fix may lie inside a block, so it is marked unsafe or dropped. No fix is
/// kept from the line `unsure_from` on.
pub(super) fn withhold_fixes(findings: &mut Findings, unsure_from: Option<Line>) {
    let mut findings: Vec<&mut Diagnostic> = findings.iter_mut().collect();
    findings.sort_by_key(|finding| finding.span.start.offset);
    let mut surest = Some(Safety::Safe);
    for finding in findings {
        if unsure_from.is_some_and(|line| finding.span.first_line() >= line) {
            surest = None;
        }
        finding.fix = match surest {
            Some(Safety::Safe) => finding.fix.take(),
            Some(_) => finding.fix.take().map(Fix::into_guess),
            None => None,
        };
        if finding.code.is_about_a_fence() || finding.code == Rule::WrappedPlan {
            surest = finding.fix.as_ref().map(|fix| fix.safety);
        }
    }
}

/// Whether a block's closing fence may be part of its text: it holds a fence as long as its own, or ends in a string.
pub(super) fn may_hold_its_closer(source: &Source, block: &Block, language: Language) -> bool {
    let outer = Fence::parse(source.line(block.span.first_line()));
    let collides =
        |line| Fence::parse(line).zip(outer).is_some_and(|(inner, outer)| inner.collides_with(&outer));
    block.text.lines().any(collides) || ends_in_string(language, &block.text)
}
