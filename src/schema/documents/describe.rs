//! Describes how to write a node, for help texts and the prompt. A description never suggests a value that the author
//! must choose.

use super::keys::{NodeDef, Shape};
use super::pattern::Pattern;
use crate::source::text::{escape, list, quote};

/// A longer pattern tells a reader less than its example does.
const MAX_SHOWN_PATTERN: usize = 70;

impl NodeDef {
    /// Such as `"## Risks"`, `"Status: …"` or `a heading that matches PATTERN`.
    pub(crate) fn form(&self) -> String {
        let text = match (&self.example, self.pattern.as_ref().and_then(Pattern::literal)) {
            (Some(example), _) => self.without_title(example),
            (None, Some(text)) => format!("{}{text}", self.marks()),
            (None, None) => return self.in_words(),
        };
        quote(&text) + self.place()
    }

    /// Says where the node must be, if its text does not show that.
    pub(crate) fn place(&self) -> &'static str {
        if self.shapes == [Shape::Key] { " in the YAML front matter" } else { "" }
    }

    /// Describes the node by its shape and its pattern, which together say exactly what is accepted.
    pub(crate) fn in_words(&self) -> String {
        let shapes = self.shapes.iter().map(|shape| match shape {
            Shape::Heading if self.levels.is_empty() => "heading".to_owned(),
            Shape::Heading => format!("heading of level {}", list(&self.levels, "or")),
            Shape::Checkbox => "checkbox".to_owned(),
            Shape::Bullet => "list item".to_owned(),
            Shape::Numbered => "numbered item".to_owned(),
            Shape::Line => "line".to_owned(),
            Shape::Key => "front matter key".to_owned(),
            Shape::Tag => "tag".to_owned(),
        });
        let pattern =
            self.pattern.as_ref().map(|it| format!(" whose text matches `{}`", escape(it.as_str())));
        format!("a {}{}", list(shapes, "or"), pattern.unwrap_or_default())
    }

    /// Whether the pattern lists the allowed values, which the node's example alone would not show.
    pub(crate) fn has_choices(&self) -> bool {
        let lists_values = |pattern: &str| pattern.contains('|') && pattern.len() <= MAX_SHOWN_PATTERN;
        self.example.is_some() && self.pattern.as_ref().is_some_and(|it| lists_values(it.as_str()))
    }

    fn marks(&self) -> String {
        match self.shapes.first() {
            Some(Shape::Heading) => format!("{} ", "#".repeat(self.levels.first().copied().unwrap_or(2))),
            Some(Shape::Checkbox) => "- [ ] ".to_owned(),
            Some(Shape::Bullet) => "- ".to_owned(),
            Some(Shape::Numbered) => "1. ".to_owned(),
            Some(Shape::Tag) => "<".to_owned(),
            _ => String::new(),
        }
    }

    fn without_title(&self, example: &str) -> String {
        let text = example.strip_prefix(&self.marks()).unwrap_or(example.trim_start_matches(['#', ' ']));
        let groups = self.pattern.as_ref().and_then(|pattern| pattern.captures(text));
        match groups
            .and_then(|groups| groups.name("title"))
            .filter(|title| title.start() > 0 && !title.is_empty())
        {
            Some(title) => {
                let start = example.len() - text[title.start()..].trim_start().len();
                format!("{}…{}", &example[..start], &text[title.end()..])
            }
            None => example.to_owned(),
        }
    }
}
