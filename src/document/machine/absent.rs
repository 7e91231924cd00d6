//! Reports required content that is missing when a node, or the document, closes.

use super::state::{Extent, Machine, Open, Seen};
use crate::diagnostic::{Diagnostic, Level, Rule};
use crate::document::rows::Prose;
use crate::markdown::Departure;
use crate::markdown::fence;
use crate::schema::documents::{NodeDef, TextRule};
use crate::source::Lines;
use crate::source::text::quote;

impl Machine<'_> {
    pub(super) fn finish_node(&mut self, open: &Open) {
        let entry = &self.out.tree.entries[open.entry];
        let (def, lines) = (entry.def, entry.lines);
        let is_tag = matches!(open.extent, Extent::Tag(_));
        if def.empty != Level::Off && !is_tag && has_only_comments(self.source.lines(lines.after_first())) {
            let fault = Diagnostic::new(
                Rule::MissingSection,
                self.source.line_span(lines.start),
                format!("{} is empty", entry.label()),
            );
            self.report(def.empty, fault.help("write its text under this line"));
        }
        self.report_absent(&open.seen, Some(open), lines);
    }

    pub(super) fn finish_document(&mut self) {
        self.close_until(self.source.all().end, |_| true);
        let seen = std::mem::take(&mut self.document);
        self.report_absent(&seen, None, self.source.all());
    }

    /// Reports what is missing from the node `open`, or from the document if `open` is `None`.
    fn report_absent(&mut self, seen: &Seen, open: Option<&Open>, lines: Lines) {
        if self.is_cut_short {
            return;
        }
        let entry = open.map(|open| &self.out.tree.entries[open.entry]);
        let is_about = |within: &[_]| entry.map_or(within.is_empty(), |entry| entry.def.is_among(within));
        let lacks = |def: &&NodeDef| {
            def.missing != Level::Off
                && is_about(&def.within)
                && seen.count(def.kind()) < def.min.unwrap_or(1)
        };
        let is_unmet = |rule: &&TextRule| {
            rule.require.is_some()
                && is_about(&rule.within)
                && !seen.met.contains(&rule.name.get_ref().as_str())
        };
        let absent: Vec<_> = self.nodes.iter().copied().filter(lacks).collect();
        // Only the first unmet rule is reported. For example, a requirement with no text also lacks the word SHALL.
        let unmet = self.rules.iter().copied().find(is_unmet);
        if absent.is_empty() && unmet.is_none() {
            return;
        }
        let owner = entry.map_or_else(|| "the document".to_owned(), |entry| entry.label());
        if let Some(opener) =
            fence::wrapper(self.source).filter(|_| open.is_none() && self.out.tree.entries.is_empty())
        {
            let message = "the whole document is inside one code block, so it has no sections";
            let fault = Diagnostic::new(Rule::MissingSection, self.source.line_span(opener), message);
            return self.report(Level::Error, fault.help("remove this fence, and the last one"));
        }
        absent.into_iter().for_each(|def| self.report_missing(def, &owner, lines));
        if let Some(rule) = unmet {
            self.report_rule_violation(rule, lines.start, &owner);
        }
    }

    /// Reports that `owner` has too few `def` nodes. If a line has the node's label, such as `Status:`, with an invalid
    /// value, that line is reported instead.
    fn report_missing(&mut self, def: &NodeDef, owner: &str, lines: Lines) {
        let (source, form) = (self.source, def.form());
        let label = def.pattern.as_ref().and_then(|pattern| Some((pattern.label()?, pattern)));
        let attempt = label.and_then(|(label, pattern)| {
            lines.iter().find(|&line| {
                let text = Prose::alone(source.line(line), line).text;
                text.starts_with(label) && !pattern.is_match(text)
            })
        });
        let amount =
            def.min.filter(|&min| min > 1).map_or("no".to_owned(), |min| format!("fewer than {min} of"));
        let wanted = if form.starts_with('"') { &form } else { def.kind() };
        let message = match attempt {
            Some(line) => format!("{} is not a valid {}", quote(source.line(line)), def.kind()),
            None => format!("{owner} has {amount} {wanted}"),
        };
        let help = match attempt {
            Some(_) => format!("make it {}", def.in_words()),
            None if def.has_choices() => format!("add {}", def.in_words()),
            None => format!("add {form}, with its content"),
        };
        let span = source.line_span(attempt.unwrap_or(lines.start));
        self.report(def.missing, Diagnostic::new(Rule::MissingSection, span, message).help(help));
        if def.missing == Level::Error {
            self.out.departures.push(Departure::Missing { before: lines.end, expected: form });
        }
    }
}

fn has_only_comments(mut text: &str) -> bool {
    while let Some((_, rest)) = text.trim_start().strip_prefix("<!--").and_then(|rest| rest.split_once("-->"))
    {
        text = rest;
    }
    text.trim_start().is_empty()
}
