//! What stands around a plan: the model's thinking before it, and a fence that wraps it whole.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Rule, Safety};
use crate::markdown::fence::{self, Fence};
use crate::markdown::line::{Tag, split_hashes};
use crate::markdown::{Cut, Stand};
use crate::plan::parser::Context;
use crate::plan::parser::landmark::Target;
use crate::plan::parser::stray::deletion;
use crate::source::Splice;
use crate::source::text::quote;

#[derive(Debug)]
pub(super) struct Envelope {
    thinking: Option<Range<usize>>,
    opener: Option<usize>,
    closer: Option<usize>,
    /// The lines that are left for the plan.
    pub(super) inside: Range<usize>,
    line_count: usize,
}

impl Envelope {
    pub(super) fn find(cx: Context) -> Self {
        let (source, line_count) = (cx.source, cx.source.line_count());
        let thinking = thinking(cx);
        let start = thinking.as_ref().map_or(0, |lines| lines.end);
        let opener = wrapper(cx, start);
        let closer = opener.and_then(|(line, opener)| {
            let mut colliding =
                fence::scan(source, line + 1..line_count).filter(|(_, fence)| fence.collides_with(&opener));
            let (last, _) = colliding.next_back().filter(|(_, fence)| fence.is_bare())?;
            let is_plan = |line| cx.landmark(line).is_some_and(|mark| mark.exact);
            (!(last + 1..line_count).any(is_plan)).then_some(last)
        });
        let opener = opener.map(|(line, _)| line);
        let inside = opener.map_or(start, |line| line + 1)..closer.unwrap_or(line_count);
        Self { thinking, opener, closer, inside, line_count }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.closer.is_some()
    }

    pub(super) fn unclosed(self, cx: Context) -> Self {
        Self { closer: None, inside: self.inside.start..cx.source.line_count(), ..self }
    }

    pub(super) fn cuts(&self) -> impl Iterator<Item = Cut> {
        let hidden = [self.opener.map(|line| line..line + 1), self.closer.map(|line| line..self.line_count)];
        let hidden = hidden.into_iter().flatten().map(|lines| Cut { lines, stand: Stand::Nothing });
        self.thinking.clone().map(|lines| Cut { lines, stand: Stand::Html }).into_iter().chain(hidden)
    }

    pub(super) fn faults(&self, cx: Context) -> Vec<Diagnostic> {
        let source = cx.source;
        let Some(opener) = self.opener else { return Vec::new() };
        let wrapped = Diagnostic::new(
            Rule::WrappedPlan,
            source.line_span(opener),
            "the whole plan is inside a fenced block",
        );
        let Some(closer) = self.closer else {
            let help = "that block never closes, so the plan may be cut off: write it in full, with no fence around it";
            return vec![wrapped.help(help)];
        };
        let wrapped =
            wrapped.related(source.line_span(closer), "closed here").help("remove these two fence lines");
        let unwrap = [opener, closer].map(|line| Splice::delete(source.bytes(line..line + 1)));
        let after = source.trim_end(closer + 1..self.line_count);
        let Some(first) = after.clone().find(|&line| !source.is_blank(line)) else {
            return vec![wrapped.fix(Safety::Safe, source, unwrap)];
        };
        let message = format!("the text {} has no place after the plan", quote(source.line(first)));
        let stray = Diagnostic::new(Rule::StrayContent, source.lines_span(first..after.end), message)
            .help("remove it");
        if cx.trails_off(closer + 1) || !after.clone().all(|line| cx.is_remark(line)) {
            return vec![wrapped, stray];
        }
        // Unwrapping alone could join this text to a final message, so the two fixes go together.
        vec![
            wrapped.fix(Safety::Unsafe, source, unwrap),
            stray.fix(Safety::Unsafe, source, [deletion(source, after)]),
        ]
    }
}

/// The model's reasoning before the plan. Some models leave out the opening tag.
fn thinking(cx: Context) -> Option<Range<usize>> {
    let mut lines = 0..cx.source.line_count();
    let first = lines.clone().find(|&line| !cx.source.is_blank(line))?;
    let mut is_open = false;
    let last = lines.find(|&line| {
        let text = cx.source.line(line);
        is_open |= Tag::leading(text).is_some_and(|tag| tag.is_thinking() && !tag.closing);
        Tag::ending_thought(text).is_some() || (!is_open && starts_plan(cx, line))
    })?;
    Tag::ending_thought(cx.source.line(last)).map(|_| first..last + 1)
}

/// The fence that is still open at the plan's title, directly above it.
fn wrapper<'a>(cx: Context<'a>, start: usize) -> Option<(usize, Fence<'a>)> {
    let source = cx.source;
    let section = (start..source.line_count()).find(|&line| starts_plan(cx, line))?;
    let mut open: Option<(usize, Fence)> = None;
    for (line, fence) in fence::scan(source, start..section) {
        open = match open {
            Some((_, outer)) if fence.closes(&outer) => None,
            open => open.or(Some((line, fence))),
        };
    }
    open.filter(|&(line, _)| (line + 1..section).any(|line| split_hashes(source.line(line)).0 == 1))
}

fn starts_plan(cx: Context, line: usize) -> bool {
    cx.source.line(line).contains('#')
        && cx
            .landmark(line)
            .is_some_and(|mark| mark.firm && matches!(mark.target, Target::Section(_) | Target::Action(_)))
}
