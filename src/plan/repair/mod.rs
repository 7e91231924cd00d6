//! Finds how a damaged plan was meant to read. One search gives both the diagnosis and the fix.

mod closer;
mod diagnose;
mod ends;
mod envelope;
mod marks;
mod search;
mod stance;
mod stray;

use self::envelope::Envelope;
use self::search::Reading;
use crate::diagnostic::{Diagnostic, Rule, Safety};
use crate::markdown::{self, Budget, Cut, TooComplex};
use crate::plan::parser::{self, Context, Parsed};

/// Replaces the findings of a plan that failed with their causes, free of the debris after a bad fence.
pub(crate) fn reread(cx: Context, failed: &mut Parsed, budget: &Budget) -> Result<(), TooComplex> {
    let Some((envelope, reading)) = read(cx) else {
        failed.findings.iter_mut().for_each(|finding| finding.fix = None);
        return Ok(());
    };
    let mut cuts: Vec<Cut> = envelope.cuts().chain(reading.cuts.iter().cloned()).collect();
    cuts.sort_by_key(|cut| cut.lines.start);
    let mut meant = parser::parse(cx.source, &markdown::outline_with(cx.source, &cuts, budget)?, cx.grammar);

    let mut causes = envelope.faults(cx);
    causes.extend(reading.faults.iter().map(|fault| diagnose::fence_fault(cx, fault, &meant.places)));
    // The parser sees a symptom of each fault again, as the fences are still wrong in the source.
    let is_explained = |line| reading.faults.binary_search_by_key(&line, |fault| fault.opener + 1).is_ok();
    meant.findings.retain(|finding| !(is_fence_rule(finding) && is_explained(finding.span.start.line)));
    causes.into_iter().for_each(|cause| meant.findings.push(cause));
    // Whatever the search makes of it, a plan that Markdown misreads stays refused.
    if meant.findings.errors() > 0 {
        (failed.findings, failed.places) = (meant.findings, meant.places);
    }
    hold_back(failed, reading.faults.iter().any(|fault| fault.rival.is_some()));
    Ok(())
}

fn read(cx: Context) -> Option<(Envelope, Reading)> {
    let envelope = Envelope::find(cx);
    let reading = search::best_reading(cx, envelope.inside.clone())?;
    if !(envelope.is_closed() && reading.is_cut_off()) {
        return Some((envelope, reading));
    }
    // The last fence belongs to the plan after all, so the wrapper was cut off.
    let envelope = envelope.unclosed(cx);
    search::best_reading(cx, envelope.inside.clone()).map(|reading| (envelope, reading))
}

/// No fix is surer than the fences before it: if those are wrong, it may lie inside a block.
fn hold_back(parsed: &mut Parsed, is_ambiguous: bool) {
    let mut findings: Vec<&mut Diagnostic> = parsed.findings.iter_mut().collect();
    findings.sort_by_key(|finding| finding.span.start.offset);
    let mut ceiling = (!is_ambiguous).then_some(Safety::Safe);
    for finding in findings {
        finding.fix = finding.fix.take().zip(ceiling).map(|(mut fix, ceiling)| {
            fix.safety = fix.safety.max(ceiling);
            fix
        });
        if is_fence_rule(finding) || finding.code == Rule::WrappedPlan {
            ceiling = finding.fix.as_ref().map(|fix| fix.safety);
        }
    }
}

fn is_fence_rule(finding: &Diagnostic) -> bool {
    matches!(finding.code, Rule::MisnestedFence | Rule::UnclosedFence)
}
