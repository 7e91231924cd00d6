//! Matches a line to a node definition, exactly or as a near miss.

use regex::Captures;

use super::state::Machine;
use crate::diagnostic::{Diagnostic, Level, Rule};
use crate::document::rows::Prose;
use crate::document::tree::DraftNode;
use crate::markdown::Departure;
use crate::schema::documents::{NearMiss, NodeDef, Pattern, Shape};
use crate::schema::is_crossed_out;
use crate::source::text::{list, quote};
use crate::source::{Line, Splice};

pub(super) struct Match<'a> {
    pub(super) def: &'a NodeDef,
    /// The heading level. For a near miss, this is the intended level.
    pub(super) level: usize,
    groups: Option<(&'a Pattern, Captures<'a>)>,
}

impl<'a> Match<'a> {
    /// The match for a line that is written exactly as `def` requires.
    fn of(def: &'a NodeDef, prose: Prose<'a>) -> Self {
        let groups = def.pattern.as_ref().and_then(|pattern| Some((pattern, pattern.captures(prose.text)?)));
        Self { def, level: prose.level, groups }
    }
}

impl<'a> Machine<'a> {
    /// The node that a line starts. A near miss or a misplaced node is reported, and then read as that node.
    pub(super) fn find_node(&mut self, line: Line, prose: Prose<'a>) -> Option<Match<'a>> {
        let mut misplaced = None;
        for def in self.exact_matches(line, prose) {
            if self.is_allowed_here(def) {
                return Some(Match::of(def, prose));
            }
            misplaced = misplaced.or(Some(def).filter(|def| def.misplaced != Level::Off));
        }
        if let Some(def) = misplaced {
            self.report_misplaced(line, def);
            return Some(Match::of(def, prose));
        }
        if let Some((near, found)) = self.near_miss(line, prose) {
            self.report_near_miss(line, prose, near, &found);
            return Some(found);
        }
        let takes_any_text = |def: &&&NodeDef| {
            def.pattern.is_none() && self.has_form_of(def, line, prose) && self.is_allowed_here(def)
        };
        self.nodes.iter().find(takes_any_text).map(|def| Match::of(def, prose))
    }

    /// The level that a heading was meant to have, if it is a near miss.
    pub(super) fn near_miss_level(&self, line: Line, prose: Prose<'a>) -> Option<usize> {
        if self.exact_matches(line, prose).next().is_some() {
            return None;
        }
        self.near_miss(line, prose).map(|(_, found)| found.level).filter(|&level| level > 0)
    }

    fn exact_matches(&self, line: Line, prose: Prose<'a>) -> impl Iterator<Item = &'a NodeDef> {
        self.nodes.iter().copied().filter(move |def| {
            let Some(pattern) = def.pattern.as_ref() else { return false };
            let id = || pattern.captures(prose.text)?.name("id");
            self.has_form_of(def, line, prose)
                && pattern.is_match(prose.text)
                && !(def.only_if_new && id().is_some_and(|id| self.is_taken(def, id.as_str())))
        })
    }

    pub(super) fn has_form_of(&self, def: &NodeDef, line: Line, prose: Prose) -> bool {
        let next_line = || self.source.next_non_blank(line).map_or("", |next| self.source.line(next));
        prose.shape.is_some_and(|shape| def.shapes.contains(&shape))
            && (prose.level == 0 || def.levels.is_empty() || def.levels.contains(&prose.level))
            && def.followed_by.as_ref().is_none_or(|pattern| pattern.is_match(next_line()))
    }

    pub(super) fn is_allowed_here(&self, def: &NodeDef) -> bool {
        def.within.is_empty() || self.holder(def).is_some()
    }

    fn near_miss(&self, line: Line, prose: Prose) -> Option<(&'a NearMiss, Match<'a>)> {
        let text = self.source.line(line);
        self.near_misses.iter().find_map(|&(near, def)| {
            let is_in_place = match near.directly_in.is_empty() {
                true => self.is_allowed_here(def),
                false => {
                    self.open_defs().next().is_some_and(|innermost| innermost.is_among(&near.directly_in))
                }
            };
            if !is_in_place {
                return None;
            }
            let groups = near.pattern.captures(text)?;
            let [above, below] = [self.source.previous_non_blank(line), self.source.next_non_blank(line)];
            let is_beside = |pattern: &Pattern| {
                above.into_iter().chain(below).any(|it| pattern.is_match(self.source.line(it)))
            };
            if !near.beside.as_ref().is_none_or(is_beside) {
                return None;
            }
            let level = match def.shapes.contains(&Shape::Heading) {
                true if def.levels.contains(&prose.level) || def.levels.is_empty() => prose.level,
                true => def.levels[def.levels.len() / 2],
                false => 0,
            };
            Some((near, Match { def, level, groups: Some((&near.pattern, groups)) }))
        })
    }

    fn report_misplaced(&mut self, line: Line, def: &NodeDef) {
        let holders = self.nodes.iter().filter(|holder| holder.is_among(&def.within));
        let holders = list(holders.map(|holder| holder.form()), "or");
        let message = format!("{} is not allowed here", quote(self.source.line(line)));
        let fault = Diagnostic::new(Rule::StrayContent, self.source.line_span(line), message);
        self.report(def.misplaced, fault.help(format!("put it under {holders}")));
    }

    fn report_near_miss(&mut self, line: Line, prose: Prose, near: &NearMiss, found: &Match) {
        let (written, span) = (self.source.line(line), self.source.line_span(line));
        let rewritten = near.rewrite.as_ref().zip(found.groups.as_ref()).map(|(template, (_, groups))| {
            let mut rewritten = String::new();
            groups.expand(template, &mut rewritten);
            rewritten
        });
        let proper = rewritten.as_deref().map_or_else(|| found.def.form(), quote);
        let rule = if found.level > 0 { Rule::MalformedHeading } else { Rule::MalformedItem };
        // Without a rewrite, `proper` is only an example, whose id and words must not be copied.
        let form = format!("{} {proper}", if rewritten.is_some() { "as" } else { "in the form" });
        let message =
            format!("{} would be dropped or misread, because it is not written {form}", quote(written));
        let fault = Diagnostic::new(rule, span, message)
            .help(format!("write it {form}; if it is only prose, reword it"));
        // Only a real heading is fixed: bold text may be prose, and a heading in a list may be part of its item.
        let is_heading = prose.shape == Some(Shape::Heading)
            || (prose.shape == Some(Shape::Line) && written.starts_with('#'));
        let witness = "the heading has the expected words, and is in a place where the format allows it";
        let fault = match rewritten
            .filter(|rewritten| is_heading && !is_crossed_out(written) && rewritten != written)
        {
            Some(rewritten) => {
                fault.safe_fix(witness, self.source, [Splice::replace(span.bytes(), rewritten)])
            }
            None => fault,
        };
        if near.severity == Level::Error {
            self.out.departures.push(Departure::Missing { before: line, expected: proper });
        }
        self.report(near.severity, fault);
    }

    pub(super) fn build_node(&self, line: Line, prose: Prose, found: Match<'a>) -> DraftNode<'a> {
        let Match { def, level, groups } = found;
        let group = |name| {
            groups.as_ref().and_then(|(_, groups)| groups.name(name)).map(|group| group.as_str().trim())
        };
        let has_title_group =
            groups.as_ref().is_some_and(|(pattern, _)| pattern.group_names().any(|name| name == "title"));
        let title = if has_title_group {
            group("title").unwrap_or_default()
        } else {
            group("id").unwrap_or(prose.text)
        };
        let made_id = def.id.as_ref().map(|template| {
            let parent = self.holder(def).and_then(|open| self.out.tree.entries[open.entry].id.as_deref());
            let number = prose.item.map(|item| item.number.to_string());
            template
                .replace("{number}", &number.unwrap_or_default())
                .replace("{parent}", parent.unwrap_or_default())
                .replace("{title}", title)
        });
        let mut entry = DraftNode {
            def,
            parent: self.open.last().map(|open| open.entry),
            id: made_id.or(group("id").map(str::to_owned)),
            title: title.to_owned(),
            checked: prose.item.and_then(|item| item.checked),
            fields: Vec::new(),
            blocks: Vec::new(),
            lines: line.alone(),
            level,
        };
        let names = groups.iter().flat_map(|(pattern, _)| pattern.group_names());
        for (name, value) in
            names.filter(|name| !["id", "title"].contains(name)).filter_map(|name| Some((name, group(name)?)))
        {
            entry.add_field(name, value);
        }
        entry
    }
}
