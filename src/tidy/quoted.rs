//! Finds Markdown that a document quotes as a file's content. Such text must stay the same byte for byte.

use super::document::{Context, Document};
use crate::markdown::fence::Fence;
use crate::markdown::line::{ends_in_colon, is_heading, split_hashes, strip_bullet};
use crate::markdown::tree::Shape;
use crate::schema::documents::Subject;
use crate::schema::{Format, MARKDOWN};
use crate::source::text::words;
use crate::source::{Line, Source};

const TEXT_EXTENSIONS: [&str; 9] = ["md", "markdown", "mdx", "mdc", "txt", "tmpl", "tpl", "j2", "prompt"];
const FILE_NAMES: [&str; 3] = ["README", "CHANGELOG", "CONTRIBUTING"];
/// In the line above a block, one of these words shows that the block is text to find or to write.
#[rustfmt::skip]
const EDIT_WORDS: &[&str] = &[
    "add", "append", "change", "content", "contents", "create", "delete", "exact", "exactly", "file", "find", "insert",
    "overwrite", "paste", "prepend", "remove", "replace", "save", "update", "verbatim", "write",
];

/// The first line of each `markdown` block and each block quote that holds text of a file, in order.
pub(super) fn first_lines(document: &Document, context: &Context) -> Vec<Line> {
    let (source, mut found) = (document.source, Vec::new());
    // Recognizing a format compiles its patterns, which is slow, so it is done only when a block needs the result.
    let mut is_plan = None;
    // Text such as "In README.md, replace this … with this" names the file only once. So a file name applies to every
    // block up to the next heading.
    let mut is_about_a_file = false;
    let mut quote_end = 0;
    for element in &document.elements {
        let text = || &source.text[element.bytes()];
        match element.shape {
            Shape::Heading => is_about_a_file = names_a_file(text()),
            Shape::Paragraph | Shape::Cell if !is_about_a_file => is_about_a_file = names_a_file(text()),
            // One line can nest any number of quotes. To bound the cost, only the outermost quote checks the line
            // above.
            Shape::Quote if is_about_a_file && element.bytes().start >= quote_end => {
                quote_end = element.bytes().end;
                let first = element.lines(source).start;
                let above = non_blank_line_above(source, first);
                if ends_in_colon(above) && asks_for_an_edit(above) {
                    found.push(first);
                }
            }
            Shape::Fenced { .. } => {
                let lines = element.lines(source);
                if !Fence::parse_nested(source.line(lines.start)).is_some_and(|fence| fence.is_markdown()) {
                    continue;
                }
                let above = non_blank_line_above(source, lines.start);
                is_about_a_file |= asks_for_an_edit(above);
                // A fence around the whole text holds the document itself, and not a file that it quotes.
                let is_wrapper =
                    above.is_empty() && source.non_blank(lines.end.up_to(source.all().end)).next().is_none();
                // The name may also stand in the fence's own line, or in a comment on the line after it.
                if is_about_a_file
                    || lines.iter().take(2).any(|line| names_a_file(source.line(line)))
                    || (!is_wrapper && *is_plan.get_or_insert_with(|| is_plan_document(document, context)))
                {
                    found.push(lines.start);
                }
            }
            _ => {}
        }
    }
    found
}

/// The last non-blank line before `line`, or "" at the top of the document.
fn non_blank_line_above<'a>(source: &Source<'a>, line: Line) -> &'a str {
    source.previous_non_blank(line).map_or("", |above| source.line(above))
}

/// A heading such as "File formats" names a topic, and is not an instruction.
fn asks_for_an_edit(line: &str) -> bool {
    !is_heading(line)
        && words(line).any(|word| EDIT_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)))
}

fn names_a_file(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').any(|word| {
        let word = word.trim_end_matches('.');
        match word.rsplit_once('.') {
            Some((_, extension)) => TEXT_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension)),
            None => FILE_NAMES.contains(&word),
        }
    })
}

/// Whether the document is in a format of plan documents, or has the title or the tasks of a plan.
fn is_plan_document(document: &Document, context: &Context) -> bool {
    let source = document.source;
    let shows_a_plan = document.elements.iter().any(|element| {
        let text = &source.text[element.bytes()];
        match element.shape {
            Shape::Heading => is_plan_heading(text),
            Shape::Item => strip_bullet(text)
                .is_some_and(|item| ["[ ]", "[x]", "[X]"].iter().any(|mark| item.starts_with(mark))),
            _ => false,
        }
    });
    if shows_a_plan || context.path.rsplit('/').take(2).any(has_the_word_plan) {
        return true;
    }
    let file = Subject::new(context.path, source);
    let shipped = Format::of_documents().map(|format| -> &_ { format });
    let mut formats = context.schema.0.documents().into_iter().chain(shipped);
    // The `markdown` format matches any file, so matching it is no sign of a plan.
    formats.any(|format| format.name != MARKDOWN && format.find_kind(&file).is_some())
}

fn is_plan_heading(heading: &str) -> bool {
    let (level, text) = split_hashes(heading);
    let mut words = words(text);
    let is_step = words
        .next()
        .is_some_and(|first| ["task", "step", "phase"].iter().any(|known| known.eq_ignore_ascii_case(first)))
        && words.next().is_some_and(|second| second.contains(|c: char| c.is_ascii_digit()));
    is_step || (level <= 1 && has_the_word_plan(text))
}

fn has_the_word_plan(text: &str) -> bool {
    words(text).any(|word| word.eq_ignore_ascii_case("plan") || word.eq_ignore_ascii_case("plans"))
}
