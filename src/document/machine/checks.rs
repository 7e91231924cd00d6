//! What a line adds to the open nodes, and what a node must have had when it closes.

use super::state::{Machine, Open, Reference, Seen};
use crate::diagnostic::{Diagnostic, Rule};
use crate::document::rows::Prose;
use crate::language::{self, Language};
use crate::markdown::Departure;
use crate::markdown::fence;
use crate::schema::documents::{Level, NodeDef, Part, Shape, TextRule};
use crate::source::text::{escape, quote};
use crate::source::{Line, Lines};

impl<'a> Machine<'a> {
    /// Takes a line's fields and references, and holds it to the rules.
    pub(super) fn check_line(&mut self, line: Line, prose: Prose) {
        let text = self.source.line(line);
        let unquoted = std::cell::LazyCell::new(|| language::unquoted(Language::Markdown, "", text));
        let is_prose = |at: usize| {
            unquoted
                .get(unquoted.partition_point(|bytes| bytes.end <= at))
                .is_some_and(|bytes| bytes.contains(&at))
        };
        if let Some(open) = self.open.last() {
            let entry = &mut self.out.tree.entries[open.entry.index()];
            for (pattern, groups) in entry.def.fields.iter().filter_map(|pattern| {
                Some((
                    pattern,
                    pattern
                        .all_captures(text)
                        .find(|groups| !text.contains('`') || is_prose(groups.get_match().start()))?,
                ))
            }) {
                for (name, value) in pattern.group_names().filter_map(|name| Some((name, groups.name(name)?)))
                {
                    entry.add_field(name, value.as_str());
                }
            }
        }
        for &def in &self.references {
            if def.within.is_empty() || self.open_defs().any(|open| open.is_among(&def.within)) {
                let lists = def.pattern.all_captures(text).filter_map(|groups| groups.name("ids"));
                self.out.references.extend(
                    lists.filter(|list| is_prose(list.start())).map(|list| Reference {
                        def,
                        line,
                        list: list.as_str(),
                    }),
                );
            }
        }
        let part = if prose.shape == Some(Shape::Heading) { Part::Headings } else { Part::Text };
        for at in 0..self.rules.len() {
            let rule = self.rules[at];
            let is_innermost = self.open_defs().next().is_some_and(|open| open.is_among(&rule.within));
            if rule.on != part || !(rule.within.is_empty() || is_innermost) {
                continue;
            }
            let seen = self
                .open
                .last_mut()
                .filter(|_| is_innermost)
                .map_or(&mut self.document, |open| &mut open.seen);
            let name = rule.name.get_ref().as_str();
            if !seen.met.contains(&name)
                && rule.require.as_ref().is_some_and(|pattern| pattern.is_match(text))
            {
                seen.met.push(name);
            }
            let mut finds = rule
                .forbid
                .iter()
                .flat_map(|pattern| pattern.all_captures(text))
                .map(|groups| groups.get_match());
            if let Some(found) = finds.find(|found| is_prose(found.start())) {
                self.break_rule(rule, line, &quote(found.as_str()));
            }
        }
    }

    pub(super) fn finish_node(&mut self, open: &Open) {
        let entry = &self.out.tree.entries[open.entry];
        let (def, lines) = (entry.def, entry.lines);
        if lines.len() == 1 && def.empty != Level::Off {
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
        let seen = std::mem::take(&mut self.document);
        self.report_absent(&seen, None, self.source.all());
    }

    /// Reports what the node `open`, or else the document, should have had on `lines`.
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
        // Of several unmet rules the first is the cause: a text that is absent lacks any word.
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
        for def in absent {
            let (model, message) =
                (def.model(), def.min.filter(|&min| min > 1).map(|min| format!("fewer than {min} of")));
            let message = format!("{owner} has {} {model}", message.as_deref().unwrap_or("no"));
            let fault = Diagnostic::new(Rule::MissingSection, self.source.line_span(lines.start), message);
            self.report(def.missing, fault.help(format!("add {model}, with its content")));
            self.out.departures.extend(
                (def.missing == Level::Error)
                    .then_some(Departure::Missing { before: lines.end, expected: model }),
            );
        }
        unmet.inspect(|rule| self.break_rule(rule, lines.start, &owner));
    }

    fn break_rule(&mut self, rule: &TextRule, line: Line, subject: &str) {
        let fault = Diagnostic::new(
            rule.code,
            self.source.line_span(line),
            format!("{subject} {}", escape(&rule.message)),
        );
        self.report(rule.severity, fault.help(escape(&rule.help)));
    }
}
