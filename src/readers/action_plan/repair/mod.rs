//! Finds how a damaged plan was meant to read, so that causes are reported and not their side effects.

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

const BLOCK_MAY_GO_ON: &str = "the fence above closes the block; if the block was meant to go on, write it in full inside a longer fence, and if not, remove this text";

/// Replaces the findings on a plan that failed with their causes, and leaves only the fixes that hold.
pub(super) fn find_causes(
    cx: Context,
    failed: &mut Parsed,
    end: EndOfAnswer,
    budget: &Budget,
) -> Result<Structure, TooComplex> {
    if let Some(cause) = envelope::fault_that_hides_the_plan(cx, failed.is_plan) {
        failed.findings = Findings::default();
        failed.findings.push(cause);
        return Ok(Structure::Unknown);
    }
    let Some((envelope, reading)) = Envelope::read(cx, end, &PlanGrammar(cx)) else {
        withhold_fixes(&mut failed.findings, Some(Line::FIRST));
        return Ok(Structure::Unknown);
    };
    let cuts = outline::cuts(cx, &envelope, &reading);
    let mut meant = parse(cx, &markdown::outline_with(cx.source, &cuts, budget)?);

    // A block that quotes an action and the end marker, and is cut off there, reads as one that lost its closer.
    let marker_may_be_quoted = end.needs_marker && !end.is_finished() && failed.end_marker.is_none();
    let mut causes = envelope.faults(cx);
    causes.extend(fence_faults(&envelope, &reading, &meant, marker_may_be_quoted));
    // The parser sees a symptom of each fault again, as the fences are still wrong in the source.
    let openers: Vec<Line> = reading.faults().map(|(lines, _)| lines.start).collect();
    let is_explained = |finding: &Diagnostic| {
        let is_on_opener = openers.binary_search(&finding.span.first_line()).is_ok();
        finding.code.is_about_a_fence() && is_on_opener
    };
    meant.findings.retain(|finding| !is_explained(finding));
    let has_causes = !causes.is_empty();
    for line in causes.iter().map(|cause| cause.span.first_line()) {
        if let Some((number, _)) = place_at(&meant.places, line) {
            meant.places[number - 1].is_sound = false;
        }
    }
    causes.into_iter().for_each(|cause| meant.findings.push(cause));

    // To remove the rest of a block that closed too early would leave half a file.
    let after_unsure_closer = reading.unsure_from.map(|closer| closer + 1);
    let is_lone_text =
        |finding: &&mut Diagnostic| finding.code == Rule::StrayContent && finding.related.is_empty();
    for text in meant.findings.iter_mut().filter(is_lone_text) {
        if Some(text.span.first_line()) == after_unsure_closer {
            text.help = Some(BLOCK_MAY_GO_ON.to_owned());
        }
    }

    let is_ambiguous = reading.faults().any(|(_, ending)| matches!(ending, Ending::Ambiguous { .. }));
    let unsure_from = if is_ambiguous || !meant.is_plan { Some(Line::FIRST) } else { reading.unsure_from };
    let structure = match unsure_from {
        None if meant.findings.errors() > 0 && !has_causes => Structure::Sure,
        None if meant.findings.errors() > 0 => Structure::Likely,
        _ => Structure::Unknown,
    };
    // Whatever the search makes of it, a plan that Markdown misreads stays refused.
    if meant.findings.errors() > 0 {
        (failed.plan, failed.findings, failed.places) = (meant.plan, meant.findings, meant.places);
        failed.layouts = meant.layouts;
        failed.end_marker = meant.end_marker.or(envelope.end_marker.filter(|_| !reading.is_cut_off()));
    }
    withhold_fixes(&mut failed.findings, unsure_from);
    Ok(structure)
}

fn fence_faults(
    envelope: &Envelope,
    reading: &Reading,
    meant: &Parsed,
    marker_may_be_quoted: bool,
) -> impl Iterator<Item = Diagnostic> {
    reading.faults().filter_map(move |(lines, ending)| {
        let name = match place_at(&meant.places, lines.start) {
            Some((_, place)) => format!("the block of {}", place.label),
            None => "this block".to_owned(),
        };
        let mut fault = fences::diagnose(envelope.input, lines, ending, &name)?;
        fault.fix.take_if(|_| marker_may_be_quoted && fault.code == Rule::UnclosedFence);
        Some(fault)
    })
}
