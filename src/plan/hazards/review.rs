//! What a person who reads the rendered plan would miss.

use crate::diagnostic::{Diagnostic, Rule};
use crate::language::{self, Language};
use crate::markdown::line::{ends_in_colon, is_heading, split_hashes};
use crate::markdown::{Kind, Node};
use crate::plan::context::Context;
use crate::plan::ending::END_MARKER;
use crate::plan::model::Block;
use crate::plan::path;
use crate::plan::step::Step;
use crate::source::text::{is_invisible, quote};
use crate::source::{Line, Lines, count_breaks};

/// Elements whose content a browser folds away or does not show.
const FOLDING_TAGS: [&str; 8] =
    ["details", "script", "style", "template", "textarea", "select", "noscript", "dialog"];

/// A comment in the plan's own prose, or a tag that is still open where an action or its block starts.
pub(crate) fn hidden_by_html(cx: Context, nodes: &[Node], steps: &[Step]) -> Option<Diagnostic> {
    let source = cx.source;
    let is_prose = |node: &&Node| !matches!(node.kind, Kind::Fenced { .. } | Kind::Indented);
    let with_tags = nodes.iter().filter(is_prose).filter(|node| source.lines(node.lines).contains('<'));
    // Each open tag, with its line.
    let mut open: Vec<(&str, Line)> = Vec::new();
    for node in with_tags {
        if let Some(fault) =
            open.first().and_then(|&(name, line)| folded(cx, steps, name, line.up_to(node.lines.start)))
        {
            return Some(fault);
        }
        let (text, start) = (source.lines(node.lines), source.start(node.lines.start));
        let (unquoted, last_comment_end) =
            (language::unquoted(Language::Markdown, "", text), text.rfind("-->"));
        let tags = unquoted
            .into_iter()
            .flat_map(|bytes| text[bytes.clone()].match_indices('<').map(move |(at, _)| bytes.start + at));
        for at in tags.filter(|&at| !text[..at].ends_with('\\')) {
            let (rest, line) = (&text[at + 1..], source.line_at(start + at));
            let name = rest
                .trim_start_matches('/')
                .split(|c: char| !c.is_ascii_alphabetic())
                .next()
                .unwrap_or_default();
            match FOLDING_TAGS.iter().find(|known| known.eq_ignore_ascii_case(name)) {
                Some(name) if rest.starts_with('/') => _ = open.pop_if(|(last, _)| last == name),
                Some(name) if rest[name.len()..].starts_with(['>', ' ']) => open.push((name, line)),
                _ if rest.starts_with("!--")
                    && !text[at..].starts_with(END_MARKER)
                    && last_comment_end > Some(at) =>
                {
                    let message = "this comment is part of the plan, and a reviewer of the rendered plan would not see it";
                    let fault = Diagnostic::new(Rule::HiddenContent, source.line_span(line), message);
                    return Some(fault.help("write it as plain text, or put it in backticks"));
                }
                _ => {}
            }
        }
    }
    open.first().and_then(|&(name, line)| folded(cx, steps, name, line.up_to(source.all().end)))
}

/// The hazard of a tag that is open on `lines`, if an action or one of its blocks starts there.
fn folded(cx: Context, steps: &[Step], name: &str, lines: Lines) -> Option<Diagnostic> {
    let later = &steps[steps.partition_point(|step| step.place.lines.end <= lines.start)..];
    let starts = |step: &Step| {
        let first_block = step.action.all_blocks().next();
        [Some(step.place.lines.start), first_block.map(|block| block.span.first_line())]
    };
    let hidden = later
        .iter()
        .take(2)
        .flat_map(starts)
        .flatten()
        .find(|&line| line > lines.start && line < lines.end)?;
    let message = format!("<{name}> is left open, so the rendered plan would hide what follows it");
    let fault = Diagnostic::new(Rule::HiddenContent, cx.source.line_span(lines.start), message);
    Some(
        fault
            .related(cx.source.line_span(hidden), "hidden from here on")
            .help("put the tag in backticks, or close it"),
    )
}

pub(super) fn misleading_link(cx: Context, step: &Step) -> Option<Diagnostic> {
    let (target, line) = step.target().filter(|(target, _)| !path::is_url(target))?;
    let shown = path::other_link_text(step.written(cx, line), target.trim_end_matches('/'))?;
    let message = format!("a reviewer would see {}, but the action is on {}", quote(shown), quote(target));
    Some(
        Diagnostic::new(Rule::HiddenContent, cx.source.line_span(line), message)
            .help("write the path in both parts of the link"),
    )
}

pub(super) fn invisible_in_command(cx: Context, step: &Step) -> Option<Diagnostic> {
    // The joiners spell emoji, and the marks set the direction of Hebrew and Arabic.
    let is_hidden = |c: char| is_invisible(c) && !matches!(c, '\t' | '\n' | '\u{200c}'..='\u{200f}');
    step.commands().find_map(|(command, first_line)| {
        let (at, hidden) = command.char_indices().find(|&(_, c)| is_hidden(c))?;
        let span = cx.source.line_span(first_line + count_breaks(&command[..at]));
        let name = if hidden == '\r' {
            "a carriage return".to_owned()
        } else {
            format!("U+{:04X}", u32::from(hidden))
        };
        let message = format!("the command would run with {name} in it, which a reviewer cannot see");
        Some(
            Diagnostic::new(Rule::HiddenContent, span, message)
                .help("leave it out, or write it as an escape"),
        )
    })
}

/// The last block of an answer whose end nobody has vouched for.
pub(crate) fn may_be_cut_off(cx: Context, step: &Step) -> Option<Diagnostic> {
    let edit = step.action.edits.last();
    let block = step.action.all_blocks().next_back().filter(|_| step.def.writes())?;
    let lead_in = |block: &'_ Block| {
        let last = block.text.trim_end().lines().next_back()?;
        // A file may well be a title and nothing more.
        (ends_in_colon(last) || (is_heading(last) && split_hashes(last).0 > 1)).then(|| quote(last))
    };
    let last = lead_in(block).filter(|_| step.language(block) == Language::Markdown)?;
    if edit.is_some_and(|edit| lead_in(&edit.find).is_some()) {
        return None;
    }
    let message =
        format!("{} would end at {last}: the last fence may open a block that was cut off", step.place.label);
    let fault = Diagnostic::new(Rule::MayBeCutOff, cx.source.line_span(block.span.lines().last()), message);
    let fault = step.target().into_iter().fold(fault, |fault, (path, _)| fault.about(path));
    Some(fault.help(format!(
        "write the text in full; if it is whole, end the plan with a blank line and {}",
        quote(END_MARKER)
    )))
}
