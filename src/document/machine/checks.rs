//! Collects a line's fields and references, and checks the line against the format's rules.

use super::inline;
use super::state::{Machine, Reference};
use crate::diagnostic::Diagnostic;
use crate::document::rows::Prose;
use crate::schema::documents::{Part, Pattern, ReferenceDef, Shape, TextRule};
use crate::source::Line;
use crate::source::text::{escape, quote};

impl<'a> Machine<'a> {
    pub(super) fn check_line(&mut self, line: Line, prose: Prose<'a>) {
        let text = self.source.line(line);
        let is_prose = inline::is_prose(text);
        self.take_fields(text, &is_prose);
        self.take_references(line, prose, &is_prose);
        self.read_commands(line);
        let part = if prose.shape == Some(Shape::Heading) { Part::Headings } else { Part::Text };
        for at in 0..self.rules.len() {
            if self.rules[at].on == part {
                self.apply_rule(self.rules[at], line, &is_prose);
            }
        }
    }

    fn take_fields(&mut self, text: &str, is_prose: impl Fn(usize) -> bool) {
        let Some(open) = self.open.last() else { return };
        let entry = &mut self.out.tree.entries[open.entry.index()];
        for pattern in &entry.def.fields {
            let Some(groups) = pattern.all_captures(text).find(|it| is_prose(it.get_match().start())) else {
                continue;
            };
            for (name, value) in pattern.group_names().filter_map(|name| Some((name, groups.name(name)?))) {
                entry.add_field(name, value.as_str());
            }
        }
    }

    fn take_references(&mut self, line: Line, prose: Prose<'a>, is_prose: impl Fn(usize) -> bool) {
        let text = self.source.line(line);
        if let Some((_, def)) =
            self.wrapped.take().filter(|it| it.0 == line && prose.shape == Some(Shape::Line))
        {
            let list = prose.text.split(['_', '*', ')']).next().unwrap_or_default();
            self.add_reference(def, line, prose, list);
        }
        for at in 0..self.references.len() {
            let def = self.references[at];
            if self.is_within(&def.within) {
                // A list may start with an id in backticks. The byte before the list then decides whether it is prose.
                let lists = def.pattern.all_captures(text).filter_map(|groups| groups.name("ids"));
                lists
                    .filter(|it| {
                        is_prose(it.start().saturating_sub(usize::from(it.as_str().starts_with('`'))))
                    })
                    .for_each(|it| self.add_reference(def, line, prose, it.as_str()));
            }
        }
    }

    fn add_reference(&mut self, def: &'a ReferenceDef, line: Line, prose: Prose, list: &'a str) {
        let holder = self.open.last().map(|open| open.entry);
        self.out.references.push(Reference { def, line, list, holder });
        let list = list.trim_end();
        if prose.text.ends_with(list) && (list.ends_with([',', '、', '，']) || list.ends_with(" and")) {
            self.wrapped = Some((line + 1, def));
        }
    }

    fn apply_rule(&mut self, rule: &'a TextRule, line: Line, is_prose: impl Fn(usize) -> bool) {
        let text = self.source.line(line);
        let is_innermost = self.open_defs().next().is_some_and(|open| open.is_among(&rule.within));
        if !(rule.within.is_empty() || is_innermost) || self.is_exempt(rule) {
            return;
        }
        let seen =
            self.open.last_mut().filter(|_| is_innermost).map_or(&mut self.document, |open| &mut open.seen);
        let (name, is_not_hidden) = (rule.name.get_ref().as_str(), inline::is_not_hidden(text));
        let is_met =
            |pattern: &Pattern| pattern.all_captures(text).any(|it| is_not_hidden(it.get_match().start()));
        if !seen.met.contains(&name) && rule.require.as_ref().is_some_and(is_met) {
            seen.met.push(name);
        }
        if let Some(found) = rule.forbidden_in(text, is_prose) {
            self.report_rule_violation(rule, line, &quote(found));
        }
    }

    pub(super) fn is_exempt(&self, rule: &TextRule) -> bool {
        !rule.outside.is_empty() && self.is_within(&rule.outside)
    }

    pub(super) fn report_rule_violation(&mut self, rule: &TextRule, line: Line, subject: &str) {
        let message = format!("{subject} {}", escape(&rule.message));
        let fault = Diagnostic::new(rule.code(), self.source.line_span(line), message);
        self.report(rule.severity, fault.help(escape(&rule.help)));
    }
}
