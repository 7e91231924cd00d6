//! Finds the intended structure of a damaged plan, so that the report shows causes rather than their side effects.

#[cfg(test)]
mod agreement;
mod envelope;
mod grammar;
mod outline;

use self::envelope::Envelope;
use self::grammar::PlanGrammar;
use super::context::Context;
use super::parsed::Parsed;
use super::parser::parse;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::fences::{self, Ending, Reading};
use crate::markdown::{self, Budget, TooComplex};
use crate::plan::{Structure, place_at};
use crate::readers::EndOfAnswer;
use crate::readers::fixes::withhold_fixes;
use crate::source::Line;

const BLOCK_MAY_CONTINUE_HELP: &str = "the fence above closes the block; if the block was meant to go on, write it in full inside a longer fence, and if not, remove this text";

/// Replaces the diagnostics of a failed plan with their causes, and keeps only the fixes that can be trusted.
pub(super) fn find_causes(
    cx: Context,
    failed: &mut Parsed,
    end: EndOfAnswer,
    budget: &Budget,
) -> Result<Structure, TooComplex> {
    if let Some(cause) = envelope::error_that_hides_the_plan(cx, failed.is_plan) {
        failed.findings = Findings::default();
        failed.findings.push(cause);
        return Ok(Structure::Unknown);
    }
    let Some((envelope, reading)) = Envelope::read(cx, end, &PlanGrammar(cx)) else {
        withhold_fixes(&mut failed.findings, Some(Line::FIRST));
        return Ok(Structure::Unknown);
    };
    let cuts = outline::cuts(cx, &envelope, &reading);
    let mut intended = parse(cx, &markdown::outline_with(cx.source, &cuts, budget)?);

    // If a block quotes an action and the end marker, and the answer is cut off there, the block looks as if it only
    // lacks a closer. A fix that adds the closer would make the cut-off plan look complete.
    let marker_may_be_quoted = end.needs_marker && !end.is_finished() && failed.end_marker.is_none();
    let mut causes = envelope.faults(cx);
    causes.extend(fence_faults(&envelope, &reading, &intended, marker_may_be_quoted));
    // The fences are still wrong in the source, so the second parse reports each of them again. Drop those duplicates.
    let openers: Vec<Line> = reading.faults().map(|(lines, _)| lines.start).collect();
    let is_explained = |finding: &Diagnostic| {
        let is_on_opener = openers.binary_search(&finding.span.first_line()).is_ok();
        finding.code.is_about_a_fence() && is_on_opener
    };
    intended.findings.retain(|finding| !is_explained(finding));
    let has_causes = !causes.is_empty();
    for line in causes.iter().map(|cause| cause.span.first_line()) {
        if let Some((number, _)) = place_at(&intended.places, line) {
            intended.places[number - 1].is_well_formed = false;
        }
    }
    causes.into_iter().for_each(|cause| intended.findings.push(cause));

    // Stray text under a doubtful closer may be the rest of the block. Advice to remove it could leave half a file.
    let after_unsure_closer = reading.unsure_from.map(|closer| closer + 1);
    let is_lone_text =
        |finding: &&mut Diagnostic| finding.code == Rule::StrayContent && finding.related.is_empty();
    for text in intended.findings.iter_mut().filter(is_lone_text) {
        if Some(text.span.first_line()) == after_unsure_closer {
            text.help = Some(BLOCK_MAY_CONTINUE_HELP.to_owned());
        }
    }

    let is_ambiguous = reading.faults().any(|(_, ending)| matches!(ending, Ending::Ambiguous { .. }));
    let unsure_from = if is_ambiguous || !intended.is_plan { Some(Line::FIRST) } else { reading.unsure_from };
    let structure = match unsure_from {
        None if intended.findings.errors() > 0 && !has_causes => Structure::Sure,
        None if intended.findings.errors() > 0 => Structure::Likely,
        _ => Structure::Unknown,
    };
    // A plan that Markdown misreads must stay rejected. So if the second parse finds no error, the first errors are
    // kept.
    if intended.findings.errors() > 0 {
        (failed.plan, failed.findings, failed.places) = (intended.plan, intended.findings, intended.places);
        failed.layouts = intended.layouts;
        failed.end_marker = intended.end_marker.or(envelope.end_marker.filter(|_| !reading.is_cut_off()));
    }
    withhold_fixes(&mut failed.findings, unsure_from);
    Ok(structure)
}

fn fence_faults(
    envelope: &Envelope,
    reading: &Reading,
    intended: &Parsed,
    marker_may_be_quoted: bool,
) -> impl Iterator<Item = Diagnostic> {
    reading.faults().filter_map(move |(lines, ending)| {
        let name = match place_at(&intended.places, lines.start) {
            Some((_, place)) => format!("the block of {}", place.label),
            None => "this block".to_owned(),
        };
        let mut fault = fences::diagnose(envelope.input, lines, ending, &name)?;
        if marker_may_be_quoted && fault.code == Rule::UnclosedFence {
            fault.fix = None;
        }
        Some(fault)
    })
}
