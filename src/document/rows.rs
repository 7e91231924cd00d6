//! Classifies each line of a document by how Markdown renders it.

use crate::markdown::line::{is_heading, split_hashes, strip_bullet};
use crate::markdown::tree::{Element, Shape as Markup};
use crate::schema::documents::Shape;
use crate::source::text::MARGIN;
use crate::source::{Line, Lines, Source};

#[derive(Debug, Clone, Copy)]
pub(super) enum Row<'a> {
    Blank,
    Prose(Prose<'a>),
    /// The first line of a fenced block.
    Block {
        lines: Lines,
        is_closed: bool,
    },
    /// Any other line of code.
    Code,
    /// A line of HTML, which may be a comment, or of front matter.
    Raw,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Prose<'a> {
    /// `None` for a line in a quote and for a heading in a list, because such lines never start a node.
    pub(super) shape: Option<Shape>,
    /// What follows the `#`, the bullet or the box.
    pub(super) text: &'a str,
    /// The number of `#`, for a heading.
    pub(super) level: usize,
    pub(super) item: Option<Item>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Item {
    /// The first line after the item.
    pub(super) end: Line,
    /// The rendered number. Markdown counts up from the list's first item, and ignores the numbers of later items.
    pub(super) number: usize,
    pub(super) checked: Option<bool>,
}

impl<'a> Prose<'a> {
    /// Classifies `text` as if it were the only line of a document.
    pub(super) fn alone(text: &'a str, line: Line) -> Self {
        let plain = Self { shape: Some(Shape::Line), text: text.trim(), level: 0, item: None };
        match (is_heading(text), split_hashes(text)) {
            (true, (level, text)) => Self { shape: Some(Shape::Heading), text, level, item: None },
            _ if strip_bullet(text).is_some() => {
                list_item(plain, Item { end: line + 1, number: 1, checked: None })
            }
            _ => plain,
        }
    }
}

/// The rows of `source`, whose tree is `elements`.
pub(super) fn rows<'a>(
    source: &'a Source<'a>,
    elements: &[Element],
) -> impl Iterator<Item = (Line, Row<'a>)> {
    let mut walk = Walk {
        source,
        elements,
        covered: (Line::FIRST, Row::Code),
        numbers: Vec::new(),
        quoted_until: Line::FIRST,
    };
    source.all().iter().map(move |line| (line, walk.row(line)))
}

struct Walk<'a, 'tree> {
    source: &'a Source<'a>,
    /// The elements that start on the current line or later.
    elements: &'tree [Element],
    /// The end of the latest code or raw element, and the row that its lines get.
    covered: (Line, Row<'a>),
    /// The number of the next item, for the latest list at each depth.
    numbers: Vec<usize>,
    quoted_until: Line,
}

impl<'a> Walk<'a, '_> {
    fn row(&mut self, line: Line) -> Row<'a> {
        let (source, next_start) = (self.source, self.source.start(line + 1));
        let count = self.elements.iter().take_while(|element| element.bytes().start < next_start).count();
        let (starting, text) = (self.elements.split_off(..count).unwrap_or_default(), source.line(line));
        let (mut item, mut heading, mut block) = (None, None, None);
        for element in starting {
            let depth = element.depth as usize;
            match element.shape {
                Markup::List { .. } => {
                    self.numbers.resize(depth + 1, 0);
                    let digits =
                        source.text[element.bytes()].trim_start().split(|c: char| !c.is_ascii_digit()).next();
                    self.numbers[depth] = digits.and_then(|digits| digits.parse().ok()).unwrap_or(1);
                }
                Markup::Item => {
                    let Some(number) = self.numbers.get_mut(depth.wrapping_sub(1)) else { continue };
                    *number += 1;
                    item = item.or(Some(Item {
                        end: element.lines(source).end,
                        number: *number - 1,
                        checked: None,
                    }));
                }
                Markup::Quote => self.quoted_until = self.quoted_until.max(element.lines(source).end),
                Markup::Heading => heading = Some(depth == 0 && is_heading(text)),
                Markup::Fenced { closed } => {
                    self.covered = (element.lines(source).end, Row::Code);
                    block = Some(Row::Block { lines: element.lines(source), is_closed: closed });
                }
                Markup::Verbatim { is_code } => {
                    self.covered = (element.lines(source).end, if is_code { Row::Code } else { Row::Raw })
                }
                _ => {}
            }
        }
        let plain = Prose {
            shape: Some(Shape::Line),
            text: text.trim_start_matches(MARGIN).trim_end(),
            level: 0,
            item: None,
        };
        match (block, item, heading) {
            (Some(block), ..) => block,
            _ if plain.text.is_empty() => Row::Blank,
            _ if line < self.covered.0 => self.covered.1,
            _ if line < self.quoted_until && item.is_none_or(|_| text.trim_start().starts_with('>')) => {
                Row::Prose(Prose { shape: None, ..plain })
            }
            (_, Some(item), _) => Row::Prose(list_item(plain, item)),
            (_, _, Some(true)) => {
                let (level, text) = split_hashes(text);
                Row::Prose(Prose { shape: Some(Shape::Heading), text, level, item: None })
            }
            (_, _, Some(false)) if plain.text.starts_with('#') => Row::Prose(Prose { shape: None, ..plain }),
            _ => Row::Prose(plain),
        }
    }
}

/// Strips the `*` that marks an optional task. Formatters may escape it as `\*`.
fn after_star(text: &str) -> &str {
    text.strip_prefix('*').or(text.strip_prefix("\\*")).unwrap_or(text)
}

fn list_item(line: Prose, item: Item) -> Prose {
    let text = strip_bullet(line.text).unwrap_or(line.text);
    // Kiro has `[-]` for a task that has begun, and `[ ]*` for an optional one.
    let may_follow_box = |rest: &'_ str| rest.is_empty() || rest.starts_with([' ', '\t']);
    let (shape, checked, text) = match text.as_bytes() {
        [b'[', mark @ (b' ' | b'x' | b'X' | b'-' | b'~'), b']', ..]
            if may_follow_box(after_star(&text[3..])) =>
        {
            (Shape::Checkbox, Some(mark.eq_ignore_ascii_case(&b'x')), after_star(&text[3..]).trim_start())
        }
        _ if line.text.starts_with(|c: char| c.is_ascii_digit()) => (Shape::Numbered, None, text),
        _ => (Shape::Bullet, None, text),
    };
    Prose { shape: Some(shape), text, level: 0, item: Some(Item { checked, ..item }) }
}
