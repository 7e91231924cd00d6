//! What a stream needs to read an action plan one action at a time.

use super::context::Context;
use super::parsed::Layout;
use super::view::views;
use crate::language::Language;
use crate::markdown::fence::Fence;
use crate::markdown::line::{ends_in_colon, is_heading};
use crate::plan::{Block, Plan};
use crate::readers::fixes::closer_may_be_content;
use crate::schema::{PlanFormat, SectionBody};

/// A title and the heading for actions, which is all that an action needs above it.
pub(in crate::readers) fn stand_in_header(format: &PlanFormat, line_ending: &str) -> String {
    let section = format.definitions.section(SectionBody::Actions);
    section.map_or_else(String::new, |section| format!("# T{line_ending}{}{line_ending}", section.heading()))
}

/// Whether every block has certainly ended, because nothing suggests that its closing fence is part of its text.
pub(in crate::readers) fn blocks_have_ended(cx: Context, plan: &Plan, layouts: &[Layout]) -> bool {
    let mut sections = plan.rationale.iter().chain(plan.sections.iter().map(|(_, text)| text));
    let may_go_on = |text: &String| {
        let last = text.lines().next_back().unwrap_or_default().trim();
        last.is_empty()
            || ends_in_colon(last)
            || is_heading(last)
            || text.lines().any(|line| Fence::parse_nested(line).is_some())
    };
    let quotes_a_heading = |block: &Block| {
        block.span.lines().iter().any(|line| is_heading(cx.source.line(line)) && cx.heading(line).is_some())
    };
    let has_ended = |language, block: &Block| {
        !closer_may_be_content(cx.source, block, language)
            && (matches!(language, Language::Code(_)) || !quotes_a_heading(block))
    };
    !sections.any(may_go_on)
        && views(cx, plan, layouts)
            .flatten()
            .all(|view| view.action.all_blocks().all(|block| has_ended(view.language(block), block)))
}
