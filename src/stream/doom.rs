//! Which errors in the start of an answer no continuation can take away. In doubt, none.

use crate::language::{Language, Lexer};
use crate::markdown::fence::{self, Fence};
use crate::markdown::line::{ends_in_colon, is_heading};
use crate::markdown::{self, Budget};
use crate::plan::{self, Context};
use crate::source::Source;
use crate::{Block, Diagnostic, Report, Request, Rule, Safety, Validator};

/// The report on a text whose last line is the title or the heading of an action, if it has a lasting error.
///
/// The report leaves out every fault that only comes from the text not having ended.
pub(super) fn lasting_errors(validator: &Validator, request: Request) -> Option<Report> {
    let guesses = |rule| guesses(&request, rule);
    let repairs = request.fixes.is_some();
    if may_move_fences(&request) {
        return None;
    }
    let cx = Context { source: &Source::new(request.text), format: validator.formats.of_plans() };
    let parsed = plan::parse(cx, &markdown::outline(cx.source, &Budget::default()).ok()?);
    let last = cx.source.trim_end(cx.source.all()).last();
    let is_at_action = parsed.places.last().is_some_and(|place| place.lines.start == last);
    let is_at_title = cx.source.line(last).starts_with("# ")
        && fence::outside_blocks(cx.source).count() == cx.source.all().len();
    if !(is_at_action || is_at_title) || (repairs && !blocks_have_ended(cx, &parsed)) {
        return None;
    }

    let mut report = validator.judge(Request { stop_reason: None, expected_digest: None, ..request });
    let judged = Source::new(report.text.as_deref().unwrap_or(request.text));
    let last = judged.trim_end(judged.all()).last();
    report.diagnostics.retain(|found| found.span.first_line() < last && !may_go_away(found));
    let mut errors = report.diagnostics.iter().filter(|found| found.is_error());
    let first = errors.next()?;
    let is_lasting = match (repairs, is_at_title) {
        (false, _) => true,
        // A safe fix loses no word.
        (true, true) => {
            first.code == Rule::StrayContent
                && !guesses(first.code)
                && judged.line(first.span.first_line()).starts_with(char::is_alphabetic)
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
    report.places.pop_if(|_| is_at_action);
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

/// Faults of structure: with more text, a repair of one may be proved, or show it to be the debris of a fence.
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

/// Whether no block has a witness that its closing fence is part of its text.
pub(super) fn blocks_have_ended(cx: Context, parsed: &plan::Parsed) -> bool {
    let plan = &parsed.plan;
    let mut sections = plan.rationale.iter().chain(plan.sections.iter().map(|(_, text)| text));
    let leads_in = |text: &String| {
        let last = text.lines().next_back().unwrap_or_default().trim();
        last.is_empty() || ends_in_colon(last) || is_heading(last)
    };
    let has_fence = |text: &str| text.lines().any(|line| Fence::parse_nested(line).is_some());
    let has_ended = |language, block: &Block| {
        let outer = Fence::parse(cx.source.line(block.span.first_line()));
        let collides =
            |line| Fence::parse(line).zip(outer).is_some_and(|(inner, outer)| inner.collides_with(&outer));
        !block.text.lines().any(collides)
            && match language {
                Language::Code(syntax) => {
                    let mut lexer = Lexer::new(syntax);
                    block.text.lines().for_each(|line| lexer.read(line, |_| ()));
                    !lexer.is_inside(cx.source.line(block.span.lines().last()))
                }
                _ => {
                    let mut lines = block.span.lines().iter();
                    !lines.any(|line| {
                        is_heading(cx.source.line(line))
                            && cx.definitions().heading(cx.source, line).is_some()
                    })
                }
            }
    };
    !sections.any(|text| leads_in(text) || has_fence(text))
        && parsed
            .steps(cx)
            .all(|step| step.action.all_blocks().all(|block| has_ended(step.language(block), block)))
}
