//! Reports for people: source snippets, what to change, and the AST diff.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use super::{Report, ast_diff};
use crate::config::Allow;
use crate::diagnostic::{Diagnostic, Rule, Safety};
use crate::markdown::DiffStatus;
use crate::source::text::{clip, count, escape, indent};
use crate::source::{Line, Source, Span};

const MAX_DIAGNOSTICS: usize = 500;
const MAX_ROWS: usize = 40;
/// The lines of a snippet are clipped to this length, because the renderer needs about 70 bytes of memory for each byte
/// of input.
const MAX_LINE: usize = 120;
/// A related line that is more than this many lines away gets its own snippet.
const MAX_RELATED_DISTANCE: usize = 2000;

#[derive(Debug, Clone, Copy)]
pub(crate) struct RenderOptions {
    pub(crate) color: bool,
    /// Whether to mention the command-line commands and flags that apply a fix or allow a hazard.
    pub(crate) names_commands: bool,
}

impl RenderOptions {
    pub(crate) const LIBRARY: Self = Self { color: false, names_commands: false };

    pub(crate) fn style(self, color: AnsiColor) -> Style {
        if self.color { color.on_default() } else { Style::new() }
    }
}

pub(crate) fn render(report: &Report, name: &str, look: RenderOptions) -> String {
    let (source, name, mut out) = (Source::new(&report.source), escape(name), String::new());
    for fix in &report.fixes {
        let style = look.style(AnsiColor::Green);
        let _ = writeln!(
            out,
            "{style}fixed[{}]{style:#}: {name}:{}: {}",
            fix.code, fix.span.start.line, fix.message
        );
        if let Some(witness) = &fix.witness {
            let _ = writeln!(out, "  witness | {witness}");
        }
        for line in crate::source::split_lines(fix.deleted.as_deref().unwrap_or_default().trim_end()) {
            let _ = writeln!(out, "  deleted | {}", escape(crate::source::split_ending(line).0));
        }
    }
    // If there are too many diagnostics to show, warnings are left out before errors.
    let mut warnings_left = MAX_DIAGNOSTICS.saturating_sub(report.errors().count());
    let fits = |diagnostic: &&Diagnostic| {
        if diagnostic.is_error() {
            return true;
        }
        let has_room = warnings_left > 0;
        warnings_left = warnings_left.saturating_sub(1);
        has_room
    };
    for diagnostic in report.diagnostics.iter().filter(fits).take(MAX_DIAGNOSTICS) {
        let _ = writeln!(out, "{}\n", snippet(&source, &name, diagnostic, look, !report.is_document));
    }
    if let Some(more) = report.diagnostics.len().checked_sub(MAX_DIAGNOSTICS).filter(|&more| more > 0) {
        let _ = writeln!(out, "… and {} in {name}\n", count(more, "more diagnostic"));
    }
    if !report.ast_diff.is_empty() {
        out.push_str("  AST diff (- expected, + found):\n");
        for (status, line) in ast_diff::lines(&report.ast_diff, MAX_ROWS) {
            let style = match status {
                DiffStatus::Ok => Style::new(),
                DiffStatus::Missing => look.style(AnsiColor::Cyan),
                DiffStatus::Unexpected => look.style(AnsiColor::Red),
            };
            let _ = writeln!(out, "  {style}{line}{style:#}");
        }
        out.push('\n');
    }
    out
}

fn snippet(
    source: &Source,
    name: &str,
    diagnostic: &Diagnostic,
    look: RenderOptions,
    is_plan: bool,
) -> String {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let mut group =
        Group::with_title(level.primary_title(escape(&diagnostic.message)).id(diagnostic.code.code()));
    let start = diagnostic.span.start;
    if !source.all().contains(diagnostic.span.first_line()) {
        group = group.element(Origin::path(name).line(start.line).char_column(start.column));
    } else {
        let primary = (diagnostic.span, AnnotationKind::Primary, diagnostic.label.as_deref());
        let related = diagnostic
            .related
            .iter()
            .map(|related| (related.span, AnnotationKind::Context, Some(related.message.as_str())));
        let (near, far): (Vec<_>, Vec<_>) =
            related.partition(|(span, ..)| span.start.line.abs_diff(start.line) <= MAX_RELATED_DISTANCE);
        group = group.element(excerpt(source, name, [vec![primary], near].concat()));
        group = group.elements(far.into_iter().map(|mark| excerpt(source, name, vec![mark])));
    }
    if let Some(detail) = &diagnostic.detail {
        group = group.element(Level::NOTE.message(detail));
    }
    let command = match diagnostic.fix.as_ref().map(|fix| fix.safety).filter(|_| look.names_commands) {
        Some(_) if diagnostic.code == Rule::InnerFence => "; `plangate tidy --unsafe-fixes` does this",
        Some(Safety::Safe) => "; `plangate fix` does this",
        Some(Safety::Unsafe) => "; `plangate fix --unsafe-fixes` can repair it",
        None => "",
    };
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(format!("{}{command}", escape(help))));
    }
    if look.names_commands && diagnostic.code.is_hazard() && diagnostic.is_error() && is_plan {
        let allowed = Allow::of(diagnostic).to_string();
        group = group
            .element(Level::NOTE.message(format!("if this is intended, pass --allow {}", escape(&allowed))));
    }
    if let Some(witness) =
        diagnostic.fix.as_ref().and_then(|fix| fix.witness.as_ref()).filter(|_| look.names_commands)
    {
        group = group.element(Level::NOTE.with_name("witness").message(witness));
    }
    if look.color { Renderer::styled() } else { Renderer::plain() }.render(&[group])
}

type Marked<'a> = (Span, AnnotationKind, Option<&'a str>);

/// A snippet with the first line of each span, escaped and clipped. It includes the lines between the spans, which the
/// renderer folds.
fn excerpt<'a>(
    source: &Source,
    name: &'a str,
    marks: Vec<Marked<'a>>,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let lines = || marks.iter().map(|(span, ..)| span.start.line);
    let (first, last) = (lines().min().unwrap_or(1), lines().max().unwrap_or(1));
    let (mut text, mut annotations) = (String::new(), Vec::new());
    for line in first..=last {
        let is_visible = lines().any(|marked| marked.abs_diff(line) <= 2);
        let clipped = clip(if is_visible { source.line(Line::numbered(line)) } else { "" }, MAX_LINE);
        let shown = escape(&clipped);
        let bytes =
            text.len() + indent(&shown).min(shown.trim_end().len())..text.len() + shown.trim_end().len();
        for (_, kind, label) in marks.iter().filter(|(span, ..)| span.start.line == line) {
            annotations.push(kind.span(bytes.clone()).label(*label));
        }
        text.extend([&shown, "\n"]);
    }
    Snippet::source(text).line_start(first).path(name).annotations(annotations)
}
