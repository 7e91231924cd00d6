//! Finds content that a person who reviews the rendered plan would not see.

use super::context::Context;
use super::parsed::Parsed;
use super::path;
use super::view::written_value;
use crate::diagnostic::{Diagnostic, Rule};
use crate::language::{self, Language};
use crate::markdown::{Kind, Node};
use crate::paths::is_url;
use crate::plan::Action;
use crate::readers::END_MARKER;
use crate::source::text::quote;
use crate::source::{Line, Lines};

/// Elements whose content a browser folds away or does not show.
const FOLDING_TAGS: [&str; 8] =
    ["details", "script", "style", "template", "textarea", "select", "noscript", "dialog"];

/// Reports an HTML comment in the plan's prose, or a folding tag that is still open where an action or its block
/// starts.
pub(super) fn hidden_by_html(cx: Context, nodes: &[Node], parsed: &Parsed) -> Option<Diagnostic> {
    let (source, actions) = (cx.source, &parsed.plan.actions);
    let is_prose = |node: &&Node| !matches!(node.kind, Kind::Fenced { .. } | Kind::Indented);
    let with_tags = nodes.iter().filter(is_prose).filter(|node| source.lines(node.lines).contains('<'));
    // Each open tag, with its line.
    let mut open: Vec<(&str, Line)> = Vec::new();
    for node in with_tags {
        if let Some(fault) = open
            .first()
            .and_then(|&(name, line)| hidden_by_open_tag(cx, actions, name, line.up_to(node.lines.start)))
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
    open.first().and_then(|&(name, line)| hidden_by_open_tag(cx, actions, name, line.up_to(source.all().end)))
}

/// Reports the tag `name`, which is open on `lines`, if an action or its first block starts on those lines.
fn hidden_by_open_tag(cx: Context, actions: &[Action], name: &str, lines: Lines) -> Option<Diagnostic> {
    let later = &actions[actions.partition_point(|action| action.span.lines().end <= lines.start)..];
    let starts = |action: &Action| {
        [Some(action.span.first_line()), action.all_blocks().next().map(|block| block.span.first_line())]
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

/// Reports each link whose text does not show the path that its action affects.
pub(super) fn misleading_links<'a>(
    cx: Context<'a>,
    parsed: &'a Parsed,
) -> impl Iterator<Item = Diagnostic> + 'a {
    parsed.actions(cx).filter(|(_, place)| place.is_well_formed).filter_map(move |(view, _)| {
        let (target, line) = view.target().filter(|(target, _)| !is_url(target))?;
        let shown = path::misleading_link_text(written_value(cx, line), target.trim_end_matches('/'))?;
        let message =
            format!("a reviewer would see {}, but the action's path is {}", quote(shown), quote(target));
        let fault = Diagnostic::new(Rule::HiddenContent, cx.source.line_span(line), message);
        Some(fault.about(target).help("write the path in both parts of the link"))
    })
}
