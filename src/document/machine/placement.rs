//! Checks a new node against the nodes before it: its id, its numbering, the maximum count, and the order.

use super::state::{Machine, Open};
use crate::diagnostic::{Diagnostic, Level, Rule};
use crate::document::tree::DraftNode;
use crate::source::text::quote;

impl<'a> Machine<'a> {
    pub(super) fn check_placement(&mut self, entry: &DraftNode<'a>) {
        if let Some(id) = &entry.id {
            self.check_unique(entry, id);
            self.check_number(entry, id);
        }
        self.check_count(entry);
        self.check_order(entry);
    }

    fn check_unique(&mut self, entry: &DraftNode<'a>, id: &str) {
        let (def, line) = (entry.def, entry.lines.start);
        let key = self.id_key(def, id);
        let first = (def.duplicate != Level::Off).then(|| *self.ids.entry(key).or_insert(line));
        if let Some(first) = first.filter(|&first| first < line) {
            let message = format!("there is already a {}", entry.label());
            let fault = Diagnostic::new(Rule::DuplicateId, self.source.line_span(line), message)
                .related(self.source.line_span(first), "the first one")
                .help("give each its own id, or merge the two");
            self.report(def.duplicate, fault);
        }
    }

    /// Renumbering a group makes all of its ids wrong, so only the first wrong id in a group is reported.
    fn check_number(&mut self, entry: &DraftNode, id: &str) {
        let (entries, numbered_by) = (&self.out.tree.entries, entry.def.numbered_by.as_slice());
        let is_group = |open: &Open| entries[open.entry].def.is_among(numbered_by);
        let first_part = id.split_once('.').map(|(first, _)| first.trim_start_matches('0'));
        let has_its_number = |open: &Open| {
            entries[open.entry].id.as_deref().map(|it| it.trim_start_matches('0')) == first_part
        };
        let fits = self.open.iter().any(|open| is_group(open) && has_its_number(open));
        let Some(open) = self.open.iter_mut().find(|open| is_group(open)).filter(|_| !fits) else { return };
        let group = &entries[open.entry];
        if let Some(number) = group.id.as_deref().filter(|_| !open.seen.has_misplaced_id) {
            open.seen.has_misplaced_id = true;
            let message = format!("{} is in group {number}, which its number does not match", entry.label());
            let fault = Diagnostic::new(Rule::MisplacedId, self.source.line_span(entry.lines.start), message)
                .related(self.source.line_span(group.lines.start), "this group")
                .help(format!("move it to its own group, or start its number with \"{number}.\""));
            self.out.findings.push(fault);
        }
    }

    fn check_count(&mut self, entry: &DraftNode) {
        let (def, line) = (entry.def, entry.lines.start);
        let count = self.holder(def).map_or(&self.document, |open| &open.seen).count(def.kind());
        if let Some(max) = def.max.filter(|&max| count >= max) {
            let (text, kind) = (quote(self.source.line(line)), def.kind());
            let message = format!("{text} is one {kind} too many: the format allows {max} here");
            let fault = Diagnostic::new(Rule::StrayContent, self.source.line_span(line), message);
            self.report_line(fault.help("merge it with the one before"));
        }
    }

    /// Reports an error if a node that must follow `entry` has already appeared in the same parent.
    fn check_order(&mut self, entry: &DraftNode<'a>) {
        let line = entry.lines.start;
        let since = self.holder(entry.def).map(|open| self.out.tree.entries[open.entry].lines.start);
        let followers = self.nodes.iter().filter(|other| entry.def.is_among(&other.after));
        let lines = followers.filter_map(|other| self.last_lines.get(other.name.get_ref().as_str()).copied());
        if let Some(early) = lines.filter(|&early| Some(early) > since).min() {
            let [late_text, early_text] = [line, early].map(|line| quote(self.source.line(line)));
            let message = format!("{late_text} must come before {early_text}");
            let fault = Diagnostic::new(Rule::StrayContent, self.source.line_span(line), message);
            let fault = fault.related(self.source.line_span(early), "this must follow it");
            self.report_line(fault.help("move it up, together with its content"));
        }
        if !entry.def.after.is_empty() {
            self.last_lines.insert(entry.name(), line);
        }
    }
}
