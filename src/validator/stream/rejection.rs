//! Rejecting an answer early, when it has an error that no further text can correct. If in doubt, the answer is not
//! rejected.

use crate::markdown::{Budget, fence};
use crate::readers::{Boundary, Input};
use crate::source::Source;
use crate::{Diagnostic, Report, Request, Rule, Safety, Validator};

/// Validates a partial answer whose last line is a `boundary`. Returns the report if it has an error that no further
/// text can correct.
///
/// The report leaves out every diagnostic that is caused only by the text being unfinished.
pub(super) fn permanent_errors(
    validator: &Validator,
    request: Request,
    boundary: Boundary,
) -> Option<Report> {
    let allows_unsafe_fix = |rule| allows_unsafe_fix(&request, rule);
    let repairs = request.fixes.is_some();
    if may_move_fences(&request) {
        return None;
    }
    let (reader, source) = (validator.formats.reader(), &Source::new(request.text));
    let reading = reader
        .read(Input {
            source,
            roots: &request.roots(),
            resolve_path: None,
            budget: &Budget::default(),
            end: None,
        })
        .ok()?;
    let (last, last_place) = (source.trim_end(source.all()).last(), reading.places.last());
    // The stream found the boundary by looking at single lines. The full reader must agree, because the line may be
    // inside a block.
    let is_confirmed = match boundary {
        Boundary::Title => fence::outside_blocks(source).count() == source.all().len(),
        Boundary::Before => last_place.is_some_and(|place| place.lines.start == last),
        Boundary::After => last_place.is_some_and(|place| place.lines.last() == last),
    };
    let needs_sure_ends = repairs || boundary == Boundary::After;
    if !is_confirmed || (needs_sure_ends && !reader.blocks_have_ended(source, &reading)) {
        return None;
    }
    drop(reading);

    let mut report =
        validator.check(Request { stop_reason: None, expected_digest: None, is_partial: true, ..request });
    let repaired = Source::new(report.text.as_deref().unwrap_or(request.text));
    let last = repaired.trim_end(repaired.all()).last();
    let unfinished = if boundary == Boundary::After { last + 1 } else { last };
    report.diagnostics.retain(|found| found.span.first_line() < unfinished && !may_go_away(found));
    let mut errors = report.diagnostics.iter().filter(|found| found.is_error());
    let first = errors.next()?;
    let is_permanent = match (repairs, boundary == Boundary::Title) {
        (false, _) => true,
        // A safe fix never deletes words, so it cannot remove prose before the title.
        (true, true) => {
            first.code == Rule::StrayContent
                && !allows_unsafe_fix(first.code)
                && repaired.line(first.span.first_line()).starts_with(char::is_alphabetic)
        }
        (true, false) => [first]
            .into_iter()
            .chain(errors)
            .all(|found| !may_be_repaired(found.code) && !allows_unsafe_fix(found.code)),
    };
    if !is_permanent {
        return None;
    }
    // Only the heading of the last action has arrived, so leave that action out of the feedback.
    report.places.pop_if(|_| boundary == Boundary::Before);
    if let Some(heading) =
        report.ast_diff.iter().rposition(|row| row.line.is_some_and(|line| line < last.number()))
    {
        report.ast_diff.truncate(heading + 1);
    }
    if report.ast_diff.iter().all(|row| row.status == crate::DiffStatus::Ok) {
        report.ast_diff.clear();
    }
    Some(report)
}

fn allows_unsafe_fix(request: &Request, rule: Rule) -> bool {
    request.fixes == Some(Safety::Unsafe) || (request.fixes.is_some() && request.also_fixes.contains(&rule))
}

/// Whether the request allows unsafe fixes to fences. Such a fix may add or move any fence.
pub(super) fn may_move_fences(request: &Request) -> bool {
    allows_unsafe_fix(request, Rule::UnclosedFence) || allows_unsafe_fix(request, Rule::MisnestedFence)
}

/// Whether a diagnostic is about the plan as a whole, so that more text can resolve it.
fn may_go_away(found: &Diagnostic) -> bool {
    use Rule::*;
    // A later action may put the line for a secret file back into a `.gitignore`.
    matches!(found.code, CutOff | MayBeCutOff | HiddenContent | UnclosedFence | InvalidRequest | SecretFile)
}

/// Whether a rule is about the plan's structure. More text may prove a repair for such an error, or show that the error
/// is a side effect of a wrong fence.
fn may_be_repaired(rule: Rule) -> bool {
    use Rule::*;
    matches!(
        rule,
        EmptyPlan
            | MissingSection
            | ConflictingSections
            | StrayContent
            | WrappedPlan
            | MisnestedFence
            | IndentedBlock
            | MalformedHeading
            | EmptyAction
            | MissingBody
            | EmptyBlock
    )
}
