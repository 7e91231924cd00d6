//! The envelope around a plan: the model's thinking before it, a fence around it, and the end marker after it.

use crate::diagnostic::{Diagnostic, Rule};
use crate::fences::{self, Grammar, Input, Reading, Wrapper};
use crate::markdown::fence;
use crate::markdown::line::{Tag, split_hashes};
use crate::markdown::{Cut, StandIn};
use crate::readers::action_plan::context::Context;
use crate::readers::{END_MARKER, EndOfAnswer};
use crate::schema::Target;
use crate::source::text::quote;
use crate::source::{Line, Lines, Splice, token};

#[derive(Debug)]
pub(super) struct Envelope<'a> {
    thinking: Option<Lines>,
    wrapper: Option<Wrapper>,
    /// The lines that are left for the plan and its end marker.
    pub(super) inside: Lines,
    /// The end marker, if that is the last line of the text.
    pub(super) end_marker: Option<Line>,
    /// The text after the thinking and before the end marker.
    pub(super) input: Input<'a>,
}

impl<'a> Envelope<'a> {
    /// Finds the envelope, and the best reading of the plan inside it. `None` if there are too many readings to search.
    pub(super) fn read(cx: Context<'a>, end: EndOfAnswer, grammar: &impl Grammar) -> Option<(Self, Reading)> {
        let (source, thinking) = (cx.source, thinking(cx));
        let mut inside = thinking.map_or(Line::FIRST, |lines| lines.end).up_to(source.all().end);
        let end_marker =
            source.non_blank(inside).next_back().filter(|&last| source.line(last).trim_end() == END_MARKER);
        // Directly under a fence, the marker may be the first line of an inner block.
        let is_whole = end.is_finished() || end_marker.is_some_and(|marker| source.is_blank(marker - 1));
        let input = Input { source, lines: inside.start.up_to(end_marker.unwrap_or(inside.end)), is_whole };
        let (wrapper, reading) = match wrapper_opener(cx, inside) {
            Some(opener) => {
                fences::read_wrapped(input, opener, grammar).map(|(found, reading)| (Some(found), reading))?
            }
            None => (None, fences::best_reading(input, grammar)?),
        };
        if let Some(Wrapper { opener, closer, .. }) = wrapper {
            inside = (opener + 1).up_to(closer.unwrap_or(inside.end));
        }
        Some((Self { thinking, wrapper, inside, end_marker, input }, reading))
    }

    /// The cuts that hide the envelope from Markdown.
    pub(super) fn cuts(&self, cx: Context) -> impl Iterator<Item = Cut> {
        let opener = self.wrapper.map(|wrapper| wrapper.opener.alone());
        let closer_and_rest =
            self.wrapper.and_then(|wrapper| Some(wrapper.closer?.up_to(cx.source.all().end)));
        let hidden =
            opener.into_iter().chain(closer_and_rest).map(|lines| Cut { lines, stand_in: StandIn::Nothing });
        self.thinking.map(|lines| Cut { lines, stand_in: StandIn::Html }).into_iter().chain(hidden)
    }

    pub(super) fn faults(&self, cx: Context) -> Vec<Diagnostic> {
        let source = cx.source;
        let Some(wrapper @ Wrapper { opener, closer, .. }) = self.wrapper else { return Vec::new() };
        let wrapped = Diagnostic::new(
            Rule::WrappedPlan,
            source.line_span(opener),
            "the whole plan is inside a fenced block",
        );
        let Some(closer) = closer else {
            let help = "that block never closes, so the plan may be cut off: write it in full, with no fence around it";
            return vec![wrapped.help(help)];
        };
        if wrapper.may_close_earlier {
            return vec![wrapped.help("write the plan with no fence around it, and nothing after it")];
        }
        let wrapped =
            wrapped.related(source.line_span(closer), "closed here").help("remove these two fence lines");
        let unwrap = [opener, closer].map(|line| Splice::delete(source.bytes(line.alone())));
        let after = source.trim_end((closer + 1).up_to(self.input.lines.end));
        let Some(first) = source.non_blank(after).next() else {
            // Text before the wrapper may say that the plan in it is only an example.
            let is_alone = source.non_blank(Line::FIRST.up_to(opener)).next().is_none();
            return vec![match is_alone && !wrapper.may_go_on(self.input) {
                true => wrapped.safe_fix("the two fences are the first and the last line", source, unwrap),
                false => wrapped.unsafe_fix(source, unwrap),
            }];
        };
        let message = format!("the text {} has no place after the plan", quote(source.line(first)));
        let stray = Diagnostic::new(Rule::StrayContent, source.lines_span(first.up_to(after.end)), message)
            .help("remove it");
        if cx.may_be_cut_off_code(closer + 1) || !after.iter().all(|line| cx.is_remark(line)) {
            return vec![wrapped, stray];
        }
        // Removing only the fences could join this text to a final message, so the same fix also deletes the text.
        let [opener, closer] = unwrap;
        vec![wrapped.unsafe_fix(source, [opener, closer, Splice::delete(source.bytes(after))]), stray]
    }
}

/// An error that keeps Markdown from seeing the title or the whole plan. Any other diagnostic would then be misleading.
pub(super) fn error_that_hides_the_plan(cx: Context, is_plan: bool) -> Option<Diagnostic> {
    text_glued_to_title(cx).or_else(|| if is_plan { None } else { plan_in_json(cx) })
}

/// Reports reasoning or channel tokens that end on the title's line, as in `</think># Title`.
fn text_glued_to_title(cx: Context) -> Option<Diagnostic> {
    let source = cx.source;
    let first = source.non_blank(source.all()).next()?;
    let after_thinking = thinking(cx).map_or(first, |lines| lines.end);
    // Thinking may contain a draft of the plan, so the search starts after it. Once the plan has started, a line with a
    // glued title is the plan's own text.
    let opens_with_token = after_thinking == first && source.line(first).trim_start().starts_with('<');
    let lines = after_thinking.up_to(source.all().end).iter();
    let before_plan = lines.take_while(|&line| opens_with_token || !starts_plan(cx, line));
    let mut glued = before_plan.filter_map(|line| Some((line, title_after_token(source.line(line))?)));
    let (line, column) = glued.next()?;
    let has_plan_after = (line + 1).up_to(source.all().end).iter().any(|line| starts_plan(cx, line));
    let is_in_block = fence::open_at(source, first.up_to(line)).is_some();
    let bytes = source.start(first)..source.start(line) + column;
    let message = "the model's reasoning or its special tokens are glued to the title";
    let fault = Diagnostic::new(Rule::StrayContent, source.span(bytes.clone()), message)
        .help("write nothing before the \"# Title\" line");
    (has_plan_after && !is_in_block).then(|| fault.unsafe_fix(source, [Splice::delete(bytes)]))
}

/// The offset of a title that follows a model's special token, or a closing thinking tag, on the same line.
fn title_after_token(line: &str) -> Option<usize> {
    let mut titles = line.rmatch_indices("# ").map(|(at, _)| at);
    let at = titles.find(|&at| line[..at].trim_end().ends_with('>'))?;
    let before = line[..at].trim_end();
    let is_token = token::find(before).last().is_some_and(|bytes| bytes.end == before.len());
    // In OpenAI's Harmony format, the analysis channel holds reasoning, so a title there is not the plan's title.
    let is_analysis = before.ends_with("analysis<|message|>");
    ((is_token && !is_analysis) || Tag::closing_thinking_at_end(before).is_some()).then_some(at)
}

/// Reports a plan that is inside a JSON string, with its line breaks still escaped.
fn plan_in_json(cx: Context) -> Option<Diagnostic> {
    let source = cx.source;
    let mut endings = cx.definitions().sections.iter().filter(|section| section.ends_plan());
    let at = endings.find_map(|section| source.text.find(&format!("\\n{}\\", section.heading())))?;
    let line = source.line_at(at);
    let message = "the plan is inside a JSON string, with \\n for its line breaks";
    let fault = Diagnostic::new(Rule::WrappedPlan, source.line_span(line), message);
    source
        .line(line)
        .contains('"')
        .then(|| fault.help("write the plan as plain Markdown, with no JSON around it"))
}

/// The model's reasoning before the plan. Some models leave out the opening tag.
fn thinking(cx: Context) -> Option<Lines> {
    let first = cx.source.non_blank(cx.source.all()).next()?;
    let mut is_open = false;
    let last = cx.source.all().iter().find(|&line| {
        let text = cx.source.line(line);
        is_open |= Tag::leading(text).is_some_and(|tag| tag.is_thinking() && !tag.closing);
        Tag::closing_thinking_at_end(text).is_some()
            || title_after_token(text).is_some()
            || (!is_open && starts_plan(cx, line))
    })?;
    Tag::closing_thinking_at_end(cx.source.line(last)).map(|_| first.through(last))
}

/// The opener of a block that contains the title, and is still open at the plan's first section.
fn wrapper_opener(cx: Context, lines: Lines) -> Option<Line> {
    let section = lines.iter().find(|&line| starts_plan(cx, line))?;
    let opener = fence::open_at(cx.source, lines.start.up_to(section))?;
    opener.up_to(section).iter().any(|line| split_hashes(cx.source.line(line)).0 == 1).then_some(opener)
}

fn starts_plan(cx: Context, line: Line) -> bool {
    cx.source.line(line).contains('#')
        && cx.heading(line).is_some_and(|found| {
            found.is_certain && matches!(found.target, Target::Section(_) | Target::Action(_))
        })
}
