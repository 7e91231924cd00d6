//! The keys of a document's YAML front matter, as nodes.
//!
//! Each key is parsed separately. Models often write invalid YAML in one key, and the formats' own tools still read the
//! other keys.

use super::STEPS_PER_LINE;
use super::state::Machine;
use crate::diagnostic::{Diagnostic, Rule};
use crate::document::rows::{Item, Prose};
use crate::document::yaml::{self, Value};
use crate::markdown::tree::after_front_matter;
use crate::markdown::{Budget, TooComplex};
use crate::schema::documents::Shape;
use crate::source::{Line, Lines};

impl Machine<'_> {
    pub(super) fn read_front_matter(&mut self, budget: &Budget) -> Result<(), TooComplex> {
        let (source, all) = (self.source, Line::FIRST.up_to(after_front_matter(self.source)));
        let is_key = |&line: &Line| source.line(line).starts_with(|c: char| c.is_alphanumeric() || c == '_');
        let mut keys = all.iter().filter(is_key).peekable();
        while let Some(line) = keys.next() {
            budget.spend(STEPS_PER_LINE)?;
            let lines = line.up_to(keys.peek().copied().unwrap_or(all.last()));
            self.out.ignores.read(line - 1, source.above(line));
            self.out.ignores.attach(lines);
            let item = Some(Item { end: lines.end, number: 0, checked: None });
            let key = Prose { shape: Some(Shape::Key), text: source.line(line).trim_end(), level: 0, item };
            if let Some(found) = self.find_node(line, key) {
                budget.spend(source.lines(lines).len())?;
                self.open_node(line, key, found)?;
                self.take_value(lines);
                lines.iter().for_each(|line| self.check_line(line, key));
                self.close_items(lines.end);
            }
        }
        Ok(())
    }

    fn take_value(&mut self, lines: Lines) {
        let (Some(entry), text) = (self.out.tree.entries.last_mut(), self.source.lines(lines)) else {
            return;
        };
        match yaml::mapping(text).and_then(|mut keys| keys.pop()) {
            Some((key, value)) => {
                entry.title = key;
                value.items().iter().filter_map(Value::text).for_each(|text| entry.add_field("value", text));
            }
            None => {
                let message = "this key is not valid YAML of at most 64 KiB, so its value is not checked";
                let fault = Diagnostic::new(Rule::MalformedItem, self.source.line_span(lines.start), message);
                self.out.findings.push(fault.warning().help("put each entry in quotes"));
            }
        }
    }
}
