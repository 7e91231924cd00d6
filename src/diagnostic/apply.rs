//! Applies the fixes that diagnostics carry.

use crate::diagnostic::{AppliedFix, Diagnostic, Rule, Safety};
use crate::source::{self, Splice};

/// Applies each fix that is at least as safe as `allowed`, or whose rule is in `also`, and records it in `log`.
///
/// Returns `None` if no fix was applied. A fix that overlaps an earlier fix is left for the next round.
pub(crate) fn apply_fixes(
    text: &str,
    diagnostics: &[Diagnostic],
    (allowed, also): (Safety, &[Rule]),
    log: &mut Vec<AppliedFix>,
) -> Option<String> {
    let (mut splices, mut reached) = (Vec::new(), 0);
    for diagnostic in diagnostics {
        let Some(fix) =
            diagnostic.fix.as_ref().filter(|fix| fix.safety <= allowed || also.contains(&diagnostic.code))
        else {
            continue;
        };
        let (Some(first), Some(last)) = (fix.edits.first(), fix.edits.last()) else { continue };
        if first.span.start.offset < reached {
            continue;
        }
        reached = last.span.end.offset;
        splices.extend(fix.edits.iter().map(|edit| Splice::replace(edit.span.bytes(), &edit.replacement)));
        let removals = fix.edits.iter().filter(|edit| edit.replacement.is_empty());
        let deleted: String = removals.map(|edit| &text[edit.span.bytes()]).collect();
        log.push(AppliedFix {
            code: diagnostic.code,
            safety: fix.safety,
            witness: fix.witness.clone(),
            message: diagnostic.message.clone(),
            span: diagnostic.span,
            deleted: Some(deleted)
                .filter(|deleted| !deleted.trim().is_empty() || diagnostic.code == Rule::StrayContent),
        });
    }
    (!splices.is_empty()).then(|| source::apply(text, splices))
}
