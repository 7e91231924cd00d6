//! Which errors in the start of an answer no continuation can take away. In doubt, none.

use crate::language::{Language, Lexer};
use crate::markdown::fence::{self, Fence};
use crate::markdown::line::{ends_in_colon, is_heading};
use crate::markdown::{self, Budget};
use crate::plan::{self, Context};
use crate::source::Source;
use crate::{Block, Diagnostic, Request, Rule, Safety, Validator};

/// The first lasting error in a text whose last line is the title, or the heading of an action.
pub(super) fn lasting_error(validator: &Validator, request: Request) -> Option<Diagnostic> {
    // A guess may supply or move any fence, and delete any prose.
    let guesses = |rule| request.fixes == Some(Safety::Unsafe) || request.also_fixes.contains(&rule);
    let repairs = request.fixes.is_some();
    if repairs && (guesses(Rule::UnclosedFence) || guesses(Rule::MisnestedFence)) {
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

    let report = validator.judge(Request { stop_reason: None, ..request });
    let judged = Source::new(report.text.as_deref().unwrap_or(request.text));
    let last = judged.trim_end(judged.all()).last();
    let is_about_the_end =
        |code| matches!(code, Rule::CutOff | Rule::MayBeCutOff | Rule::HiddenContent | Rule::UnclosedFence);
    let mut errors =
        report.errors().filter(|found| found.span.first_line() < last && !is_about_the_end(found.code));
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
    is_lasting.then(|| first.clone())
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
fn blocks_have_ended(cx: Context, parsed: &plan::Parsed) -> bool {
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
