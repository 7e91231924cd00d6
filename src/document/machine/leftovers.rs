//! Finds leftovers in a document's prose: conflict markers, elisions, model tokens and headings glued to other text.

use super::inline::is_prose;
use super::state::Machine;
use crate::checks::is_explicit_elision;
use crate::diagnostic::{Diagnostic, Rule};
use crate::document::rows::Prose;
use crate::markdown::line::{glued_heading, is_conflict_marker, strip_bullet};
use crate::schema::documents::Shape;
use crate::source::text::{indent, quote};
use crate::source::{Line, Splice, token};

impl<'a> Machine<'a> {
    pub(super) fn check_leftovers(&mut self, line: Line) {
        self.check_colours(line);
        let text = self.source.line(line).trim_end();
        let (rule, message, help) = if !self.checks_prose {
            return;
        } else if self.is_unreported_marker(text) {
            let message = format!("{} is the marker of a merge conflict or of an edit", quote(text));
            (Rule::EditMarkers, message, "keep the text that is meant, and remove the markers")
        } else if !self.has_open_tag()
            && is_explicit_elision(strip_bullet(text).filter(|_| indent(text) < 4).unwrap_or(text))
        {
            let message = format!("{} is a placeholder for text that was left out", quote(text));
            (Rule::ElidedContent, message, "replace it with the full text")
        } else if let Some(token) =
            leaked_token(text, || self.source.non_blank(line.up_to(self.source.all().end)).nth(1).is_none())
        {
            let message = format!("{} is a model's special token, not part of the document", quote(token));
            (Rule::LeakedToken, message, "remove it; if the text is about it, put it in backticks")
        } else {
            return;
        };
        self.report_line(Diagnostic::new(rule, self.source.line_span(line), message).help(help));
    }

    /// Each conflict is reported once, so a `>>>>>>>` counts only if no `<<<<<<<` came before it.
    fn is_unreported_marker(&mut self, text: &str) -> bool {
        let [is_first, is_last] = ["<<<<<<<", ">>>>>>>"].map(|run| is_conflict_marker(text, run));
        self.is_in_conflict |= is_first;
        is_first || (is_last && !std::mem::take(&mut self.is_in_conflict))
    }

    /// Elisions are not reported inside a tag, because a tag may hold an unfenced code example that leaves code out.
    fn has_open_tag(&self) -> bool {
        self.open_defs().any(|def| def.shapes.contains(&Shape::Tag))
    }

    /// Reports a heading at the end of a sentence, if it would be a node on a line of its own.
    pub(super) fn check_glued_heading(&mut self, line: Line, prose: Prose) {
        let (source, text) = (self.source, self.source.line(line));
        let Some(at) = glued_heading(text).filter(|&at| prose.shape.is_some() && is_prose(text)(at)) else {
            return;
        };
        let heading = Prose::alone(&text[at..], line);
        let mut defs =
            self.nodes.iter().filter(|def| def.kind() != "section" && self.has_form_of(def, line, heading));
        if !defs.any(|def| def.pattern.as_ref().is_some_and(|it| it.is_match(heading.text))) {
            return;
        }
        let message =
            format!("{} follows other text on its line, so it is not a heading", quote(&text[at..]));
        let gap = source.start(line) + text[..at].trim_end().len()..source.start(line) + at;
        let fault = Diagnostic::new(Rule::MalformedHeading, source.line_span(line), message)
            .help("start it on a line of its own; if it is only prose, put it in backticks");
        // If a space comes before the heading, the sentence may only be mentioning it, so there is no fix.
        self.report_line(match gap.is_empty() {
            true => {
                let witness = "a heading of the format is glued to the end of a sentence";
                fault.safe_fix(witness, source, [Splice::replace(gap, source.newline(line).repeat(2))])
            }
            false => fault,
        });
    }
}

/// Finds a model's special token that starts a line, or ends a sentence or the file. A token elsewhere is ignored,
/// because a plan about models may mention tokens in its prose.
fn leaked_token(text: &str, is_last_line: impl Fn() -> bool) -> Option<&str> {
    let is_prose = is_prose(text);
    let ends_sentence = |at: usize| {
        let before = &text[..at];
        !before.ends_with(' ') || before.trim_end().ends_with(['.', '!', '?', '。'])
    };
    let is_at_an_edge = |bytes: &std::ops::Range<usize>| {
        (bytes.start == 0 && text.starts_with('<'))
            || (bytes.end == text.len() && (ends_sentence(bytes.start) || is_last_line()))
    };
    let found = token::find(text).find(|bytes| is_at_an_edge(bytes) && is_prose(bytes.start));
    found.map(|bytes| &text[bytes]).or(Some(text).filter(|text| token::TOOL_CALL_ENDS.contains(text)))
}
