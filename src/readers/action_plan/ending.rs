//! The signs that an action plan has been cut off.

use super::context::Context;
use super::parsed::Parsed;
use super::path;
use super::view::{ActionView, written_value};
use crate::diagnostic::Diagnostic;
use crate::plan::Effect;
use crate::readers::ending::{END_MARKER, EndOfAnswer, LastBlock, cut_off};
use crate::source::text::quote;

/// The diagnostic for a plan that may be cut off. `is_valid` is true if the plan was parsed without an error.
pub(super) fn fault(cx: Context, parsed: &Parsed, end: EndOfAnswer, is_valid: bool) -> Option<Diagnostic> {
    let last = parsed.actions(cx).last();
    let last_block = last.and_then(|(view, place)| {
        let block = view.action.all_blocks().next_back()?;
        Some(LastBlock { action: view.action, label: &place.label, block, language: view.language(block) })
    });
    let fault = end.fault(cx.source, parsed.end_marker, last_block);
    if fault.is_some() || end.is_finished() || parsed.end_marker.is_some() {
        return fault;
    }
    if let Some(fault) = stops_in_a_path(cx, last?.0) {
        return Some(fault);
    }
    if is_valid { last_block?.may_be_cut_off(cx.source) } else { None }
}

/// Reports a text that ends in an unquoted path to delete or move, with no line break after it. If `src/old.py` was cut
/// off at `src`, the action would take the wrong path.
fn stops_in_a_path(cx: Context, view: ActionView) -> Option<Diagnostic> {
    let ends_its_line = cx.source.text.trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
    if ends_its_line || !matches!(view.def.effect, Some(Effect::Delete | Effect::Move)) {
        return None;
    }
    let last = cx.source.trim_end(cx.source.all()).last();
    let (_, value, _) = view.fields().find(|&(field, _, line)| line == last && view.def.writes_to(field))?;
    let path = value.strings().first().filter(|_| path::is_bare(written_value(cx, last)))?;
    let message = format!("the text stops at {}, which may be the start of a longer path", quote(path));
    let help =
        format!("put the path in backticks, or end the plan with a blank line and {}", quote(END_MARKER));
    Some(cut_off(cx.source, &message).help(help))
}
