//! Rejecting an answer early: which errors no continuation can take away. In doubt, the answer goes on.

use crate::markdown::{Budget, fence};
use crate::readers::{Boundary, Input};
use crate::source::Source;
use crate::{Diagnostic, Report, Request, Rule, Safety, Validator};

/// The report on a text whose last line is a `boundary`, if it has a lasting error.
///
/// The report leaves out every fault that only comes from the text not having ended.
pub(super) fn lasting_errors(validator: &Validator, request: Request, boundary: Boundary) -> Option<Report> {
    let guesses = |rule| guesses(&request, rule);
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
    // The stream has found the boundary line by line, and the reader may see that line inside a block.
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
        validator.check(Request { stop_reason: None, expected_digest: None, may_go_on: true, ..request });
    let repaired = Source::new(report.text.as_deref().unwrap_or(request.text));
    let last = repaired.trim_end(repaired.all()).last();
    let unfinished = if boundary == Boundary::After { last + 1 } else { last };
    report.diagnostics.retain(|found| found.span.first_line() < unfinished && !may_go_away(found));
    let mut errors = report.diagnostics.iter().filter(|found| found.is_error());
    let first = errors.next()?;
    let is_lasting = match (repairs, boundary == Boundary::Title) {
        (false, _) => true,
        // A safe fix loses no word.
        (true, true) => {
            first.code == Rule::StrayContent
                && !guesses(first.code)
                && repaired.line(first.span.first_line()).starts_with(char::is_alphabetic)
        }
        (true, false) => [first]
            .into_iter()
            .chain(errors)
            .all(|found| !may_be_repaired(found.code) && !guesses(found.code)),
    };
    if !is_lasting {
        return None;
    }
    // The last action has only its heading, which is no fault of the model's.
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

fn guesses(request: &Request, rule: Rule) -> bool {
    request.fixes == Some(Safety::Unsafe) || (request.fixes.is_some() && request.also_fixes.contains(&rule))
}

/// An unsafe fix may supply or move any fence.
pub(super) fn may_move_fences(request: &Request) -> bool {
    guesses(request, Rule::UnclosedFence) || guesses(request, Rule::MisnestedFence)
}

/// Faults of the plan as a whole, which more text can take away.
fn may_go_away(found: &Diagnostic) -> bool {
    use Rule::*;
    // A later action may put the line for a secret file back into a `.gitignore`.
    matches!(found.code, CutOff | MayBeCutOff | HiddenContent | UnclosedFence | InvalidRequest | SecretFile)
}

/// Faults of structure: with more text, a repair of one may be proved, or show it to be a side effect of a wrong fence.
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
