//! Finds lines that fail to match a node only because of an invisible character, which is common in pasted text.

use super::state::Machine;
use crate::diagnostic::{Diagnostic, Level, Rule};
use crate::document::rows::Prose;
use crate::schema::documents::{NodeDef, Shape};
use crate::source::Line;
use crate::source::text::is_invisible;

/// The character that starts a terminal's colour code.
const ESCAPE: char = '\u{1b}';

fn is_odd(c: char) -> bool {
    c == ESCAPE || (!c.is_ascii() && (c.is_whitespace() || is_invisible(c)))
}

/// A line as it looks: with plain spaces, and without colour codes and invisible characters.
fn as_shown(written: &str) -> String {
    let mut parts = written.split(ESCAPE);
    let first = parts.next();
    let after_code = parts.map(|part| {
        let code = part
            .strip_prefix('[')
            .map(|code| code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';'));
        code.and_then(|code| code.strip_prefix(['m', 'K'])).unwrap_or(part)
    });
    let chars = first.into_iter().chain(after_code).flat_map(str::chars);
    chars.filter_map(|c| if is_odd(c) { c.is_whitespace().then_some(' ') } else { Some(c) }).collect()
}

impl Machine<'_> {
    /// Colour codes may hide any id or word from the format's patterns. They are reported once for the whole document.
    pub(super) fn check_colours(&mut self, line: Line) {
        if self.checks_prose && !self.has_colours && self.source.line(line).contains(ESCAPE) {
            self.has_colours = true;
            let message = "the text has a terminal's colour codes, so not all of it can be checked";
            let fault = Diagnostic::new(Rule::HiddenContent, self.source.line_span(line), message);
            self.report(
                Level::Warning,
                fault.help("save it without them, or put that output in a fenced block"),
            );
        }
    }

    /// Reports the line if, written with plain spaces, it would match a different node than `found`.
    pub(super) fn check_spaces(&mut self, line: Line, found: Option<&NodeDef>) {
        let written = self.source.line(line);
        // If the generic section is the only node for this kind of file, there is no structure to lose.
        let may_be_lost = found.is_none_or(|def| def.pattern.is_none()) && self.nodes.len() > 1;
        if !may_be_lost || (written.is_ascii() && !written.contains(ESCAPE)) {
            return;
        }
        let Some(odd) = written.chars().find(|&c| is_odd(c)) else { return };
        let plain = as_shown(written);
        let prose = Prose::alone(&plain, line);
        let would_fit = |def: &&&NodeDef| {
            self.has_form_of(def, line, prose)
                && self.is_allowed_here(def)
                && def.pattern.as_ref().is_none_or(|pattern| pattern.is_match(prose.text))
        };
        let meant = self
            .nodes
            .iter()
            .find(would_fit)
            .filter(|def| found.is_none_or(|found| found.kind() != def.kind()));
        let Some(&meant) = meant else { return };
        let rule =
            if prose.shape == Some(Shape::Heading) { Rule::MalformedHeading } else { Rule::MalformedItem };
        let cause = match odd {
            ESCAPE => "a terminal's colour code".to_owned(),
            _ => format!("the character U+{:04X}", u32::from(odd)),
        };
        let message = format!("this {} line is not recognised, because it contains {cause}", meant.kind());
        self.has_colours |= odd == ESCAPE;
        let level = if meant.pattern.is_some() { Level::Error } else { Level::Warning };
        self.report(
            level,
            Diagnostic::new(rule, self.source.line_span(line), message)
                .help("type the line again, as plain text with plain spaces"),
        );
    }
}
