//! A Markdown document, or the inside of a `markdown` fence, split into what may and may not change.

use std::cell::OnceCell;

use super::{quoted, template};
use crate::fences::{self, Collision, HiddenOpener, margin};
use crate::language::{Language, ends_in_string};
use crate::markdown::fence::Fence;
use crate::markdown::line::{code_span, split_hashes};
use crate::markdown::tree::{Element, Shape};
use crate::markdown::{Budget, TooComplex};
use crate::schema::{Schema, SectionBody, Target};
use crate::source::text::{MARGIN, strip_margin};
use crate::source::{Line, Lines, Source, Splice};

/// `markdown` fences nested deeper than this are protected, which keeps the cost linear.
const MAX_DEPTH: usize = 8;

/// What is known of a document besides its text.
pub(super) struct Context<'a> {
    pub(super) schema: &'a Schema,
    /// The file's path with `/` separators. It is empty if the text is not from a file.
    pub(super) path: &'a str,
}

pub(super) struct Document<'a> {
    pub(super) source: &'a Source<'a>,
    pub(super) elements: Vec<Element>,
    /// Sorted, and not overlapping.
    pub(super) blocks: Vec<Block<'a>>,
    pub(super) collisions: Vec<Collision<'a>>,
    pub(super) is_plan: bool,
    pub(super) hidden_opener: Option<HiddenOpener>,
    /// The lowest list letter that the prose refers to, with 0 for `a`. It is cached, because every nested document
    /// needs it.
    pub(super) first_letter_referred_to: OnceCell<Option<usize>>,
    /// The enclosing document, and the line of that document where this one starts.
    parent: Option<(&'a Document<'a>, Line)>,
    depth: usize,
}

/// Lines that are not this document's prose.
pub(super) struct Block<'a> {
    pub(super) lines: Lines,
    pub(super) opener: Option<Fence<'a>>,
    /// The block's content is tidied as a separate document. Every other block is protected.
    pub(super) is_nested_document: bool,
}

/// Calls `each` on the document and on every one nested in it.
pub(super) fn visit(
    text: &str,
    context: &Context,
    budget: &Budget,
    each: &mut dyn FnMut(&Document),
) -> Result<(), TooComplex> {
    visit_within(text, context, None, budget, each)
}

fn visit_within(
    text: &str,
    context: &Context,
    parent: Option<(&Document, Line)>,
    budget: &Budget,
    each: &mut dyn FnMut(&Document),
) -> Result<(), TooComplex> {
    let source = Source::new(text);
    budget.spend(source.all().len())?;
    let (elements, mut collisions) = fences::read_document(&source, budget)?;
    let depth = parent.map_or(0, |(parent, _)| parent.depth + 1);
    let is_plan = is_plan(&source, &elements, context.schema);
    let hidden_opener = HiddenOpener::find(&source, &elements);
    collisions.retain(|collision| hidden_opener.is_none_or(|hidden| collision.lines.start < hidden.line));
    let templates = template::regions(&source, &elements);
    for collision in &mut collisions {
        // A fence between template tags may be code, so it is reported and never lengthened.
        let next = templates.get(templates.partition_point(|lines| lines.end <= collision.lines.start));
        if next.is_some_and(|lines| lines.start < collision.lines.end) {
            collision.lengthen = None;
        }
    }
    let mut document = Document {
        source: &source,
        elements,
        blocks: Vec::new(),
        collisions,
        is_plan,
        hidden_opener,
        first_letter_referred_to: OnceCell::new(),
        parent,
        depth,
    };
    document.blocks = document.find_blocks(templates, &quoted::first_lines(&document, context));
    each(&document);
    for block in document.blocks.iter().filter(|block| block.is_nested_document) {
        let margin =
            margin(&source.line(block.lines.start)[..block.opener.map_or(0, |opener| opener.indent)]);
        let inside = block.lines.inner();
        let inner: String = inside
            .iter()
            .flat_map(|line| [strip_margin(source.line(line), &margin), source.ending(line)])
            .collect();
        visit_within(&inner, context, Some((&document, inside.start)), budget, each)?;
    }
    Ok(())
}

/// Whether the document is an action plan. A plan's blocks hold file content or FIND text, so they must not change.
fn is_plan(source: &Source, elements: &[Element], schema: &Schema) -> bool {
    let format = &schema.of_plans().definitions;
    let headings = elements.iter().filter(|element| element.shape == Shape::Heading && element.depth == 0);
    headings.map(|heading| heading.lines(source).start).any(|line| {
        let is_of_format = format.heading(source, line).is_some_and(|heading| match heading.target {
            Target::Section(section) => {
                heading.is_certain && format.sections[section].body == SectionBody::Actions
            }
            _ => heading.is_certain_action() && heading.is_name_alone,
        });
        // A heading that is an upper-case name in backticks is probably an action, even if its format is not
        // configured.
        let is_name = |name: &str| {
            name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_uppercase() || b"_:-".contains(&byte))
        };
        let (level, text) = split_hashes(source.line(line));
        is_of_format || (level >= 3 && code_span(text).is_some_and(is_name))
    })
}

impl<'a> Document<'a> {
    fn find_blocks(&self, templates: Vec<Lines>, quoted_files: &[Line]) -> Vec<Block<'a>> {
        let source = self.source;
        let mut found = Vec::new();
        for element in &self.elements {
            let lines = || element.lines(source);
            let is_quoted_file = || quoted_files.binary_search(&lines().start).is_ok();
            match element.shape {
                Shape::Fenced { closed } => {
                    let opener = Fence::parse_nested(source.line(lines().start));
                    let is_nested_document =
                        closed && opener.is_some_and(|opener| opener.is_markdown()) && lines().len() > 2;
                    let end = if closed || element.depth > 0 { lines().end } else { source.all().end };
                    found.push(Block {
                        lines: lines().start.up_to(end),
                        opener,
                        is_nested_document: is_nested_document
                            && !self.is_plan
                            && !is_quoted_file()
                            && self.depth < MAX_DEPTH,
                    });
                }
                Shape::Quote if is_quoted_file() => {
                    found.push(Block { lines: lines(), opener: None, is_nested_document: false })
                }
                Shape::Verbatim { .. } => {
                    found.push(Block { lines: lines(), opener: None, is_nested_document: false })
                }
                _ => {}
            }
        }
        // If it is unclear where a block with colliding fences ends, every line that may belong to it is protected.
        let unsure = self.collisions.iter().filter(|collision| collision.lengthen.is_none());
        found.extend(unsure.map(|collision| Block {
            lines: collision.lines,
            opener: Some(collision.outer),
            is_nested_document: false,
        }));
        let after_hidden_opener = self.hidden_opener.map(|hidden| hidden.line.up_to(source.all().end));
        found.extend(
            self.display_math()
                .chain(self.likely_code())
                .chain(templates)
                .chain(after_hidden_opener)
                .map(|lines| Block { lines, opener: None, is_nested_document: false }),
        );
        found.sort_by_key(|block| block.lines.start);
        let mut blocks: Vec<Block> = Vec::with_capacity(found.len());
        for block in found {
            match blocks.last_mut().filter(|last| block.lines.start < last.lines.end) {
                Some(last) => {
                    (last.lines.end, last.is_nested_document) = (last.lines.end.max(block.lines.end), false)
                }
                None => blocks.push(block),
            }
        }
        blocks
    }

    /// Code that Markdown reads as prose, because its block ended before the bare fence that was meant to close it.
    fn likely_code(&self) -> Vec<Lines> {
        let source = self.source;
        let fenced = self.elements.iter().filter(|element| matches!(element.shape, Shape::Fenced { .. }));
        let opener = |lines: Lines| Fence::parse_nested(source.line(lines.start));
        let gap = |(block, next): (&Element, &Element)| {
            let (lines, later) = (block.lines(source), next.lines(source));
            let first =
                opener(lines).filter(|first| opener(later).is_some_and(|second| second.closes(first)))?;
            // A block ends early if its text is indented less than its list item, or if a string in its code contains a
            // fence.
            match block.shape {
                Shape::Fenced { closed: false } => Some(lines.end.up_to(source.all().end)),
                _ => ends_in_string(Language::Unknown.or_tag(first.language()), source.lines(lines.inner()))
                    .then(|| lines.end.up_to(later.start)),
            }
        };
        fenced.clone().zip(fenced.skip(1)).filter_map(gap).filter(|lines| !lines.is_empty()).collect()
    }

    /// Formulas between `$$` lines or `\[` and `\]` lines that Markdown takes for prose.
    fn display_math(&self) -> impl Iterator<Item = Lines> {
        let paragraphs = self.elements.iter().filter(|element| element.shape == Shape::Paragraph);
        let prose = paragraphs.filter(|element| self.source.text[element.bytes()].contains(['$', '\\']));
        let mut open: Option<(Line, &str)> = None;
        prose.flat_map(|element| element.lines(self.source).iter()).filter_map(move |line| {
            let text = self.source.line(line).trim_start_matches(MARGIN).trim_end();
            match open {
                Some((first, closer)) if text.ends_with(closer) => {
                    open = None;
                    return Some(first.through(line));
                }
                None if text.starts_with("$$") && text.matches("$$").count() == 1 => {
                    open = Some((line, "$$"));
                }
                None if text == "\\[" => open = Some((line, "\\]")),
                _ => {}
            }
            None
        })
    }

    pub(super) fn touches_block(&self, lines: Lines) -> bool {
        let next = self.blocks.get(self.blocks.partition_point(|block| block.lines.end <= lines.start));
        next.is_some_and(|block| block.lines.start < lines.end)
    }

    pub(super) fn protected_texts(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter(|block| !block.is_nested_document).map(|block| {
            let last = Fence::parse_nested(self.source.line(block.lines.last()));
            self.source.lines(match block.opener {
                Some(opener) if last.is_some_and(|last| last.closes(&opener)) => block.lines.inner(),
                Some(_) => block.lines.after_first(),
                None => block.lines,
            })
        })
    }

    /// The elements of these shapes that may change, each with its index.
    pub(super) fn prose(&self, is_wanted: fn(Shape) -> bool) -> impl Iterator<Item = (usize, &Element)> {
        let wanted = self.elements.iter().enumerate().filter(move |(_, element)| is_wanted(element.shape));
        wanted.filter(|(_, element)| !self.touches_block(element.lines(self.source)))
    }

    /// The elements inside the one at `at`.
    pub(super) fn inside(&self, at: usize) -> &[Element] {
        let rest = &self.elements[at + 1..];
        &rest[..rest.iter().take_while(|element| element.depth > self.elements[at].depth).count()]
    }

    /// The index of the first element after the one at `at` and its descendants.
    pub(super) fn after(&self, at: usize) -> usize {
        at + 1 + self.inside(at).len()
    }

    pub(super) fn parent(&self) -> Option<&Document<'a>> {
        self.parent.map(|(parent, _)| parent)
    }

    pub(super) fn outermost(&self) -> &Source<'a> {
        self.parent.map_or(self.source, |(parent, _)| parent.outermost())
    }

    /// Converts a line of this document to a line of the outermost document.
    pub(super) fn outer_line(&self, line: Line) -> Line {
        self.parent.map_or(line, |(parent, first)| parent.outer_line(first + line.index()))
    }

    /// Converts an edit within one line of this document to an edit of the outermost document.
    pub(super) fn to_outermost(&self, edit: Splice) -> Splice {
        let Some((parent, first)) = self.parent else { return edit };
        let line = self.source.line_at(edit.bytes.start);
        let shift = parent.source.end(first + line.index()) - self.source.end(line);
        let margin = parent
            .source
            .text
            .get(parent.source.start(first + line.index())..self.source.start(line) + shift)
            .unwrap_or_default();
        // An edit that starts with a line break adds a line, which needs the container's margin too.
        let text = match edit.text.trim_start_matches(['\r', '\n']) {
            rest if rest.len() == edit.text.len() => edit.text,
            rest => format!(
                "{}{}",
                &edit.text[..edit.text.len() - rest.len()],
                format!("{margin}{rest}").trim_end()
            ),
        };
        parent.to_outermost(Splice::replace(edit.bytes.start + shift..edit.bytes.end + shift, text))
    }
}
