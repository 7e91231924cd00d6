//! Lines of one paragraph that Markdown would run together, and that are meant as the items of a list.

use std::ops::Range;

use unicode_properties::UnicodeEmoji;

use super::document::Document;
use super::paragraph::{
    Paragraph, ProseLine, blank_after, blank_before_table, list_after, list_before, list_below, paragraphs,
};
use crate::markdown::fence::Fence;
use crate::markdown::line::{is_heading, is_rule, strip_bullet};
use crate::markdown::tree::Element;
use crate::source::Splice;
use crate::source::text::{SPACE, strip_margin};

/// A line of at least this length that ends in mid-sentence is taken to be hard-wrapped.
const WRAPPED_LENGTH: usize = 72;

/// The runs of consecutive lines of the same kind, as ranges of `paragraph.lines`. A run has at least two lines.
fn runs(paragraph: &Paragraph, kind: impl Fn(&str) -> Option<u8>) -> Vec<Range<usize>> {
    let kinds: Vec<_> =
        paragraph.lines.iter().map(|line| kind(line.text).filter(|_| line.is_standalone)).collect();
    let (mut runs, mut start) = (Vec::new(), 0);
    for same in kinds.chunk_by(|a, b| a == b) {
        let run = start..start + same.len();
        // Lines that end in hard breaks already render separately. This test also rules out a run of one line.
        let has_hard_breaks = paragraph.lines[start..run.end - 1]
            .iter()
            .all(|line| ["  ", "\\", "<br>", "<br/>", "<br />"].iter().any(|end| line.text.ends_with(end)));
        let is_mid_sentence =
            paragraph.lines.get(run.end).is_some_and(|next| next.text.starts_with(char::is_lowercase));
        if same[0].is_some()
            && !has_hard_breaks
            && !(is_mid_sentence && start > 0 && !paragraph.lines[start - 1].text.ends_with(':'))
        {
            runs.push(run.clone());
        }
        start = run.end;
    }
    runs
}

/// Turns a run of lines into list items. If a new sentence follows, adds a blank line so that the sentence does not
/// join the last item. `has_next_run` says that another run follows directly.
fn itemize(
    document: &Document,
    paragraph: &Paragraph,
    run: Range<usize>,
    bullet: &str,
    has_next_run: bool,
) -> Vec<Splice> {
    let last = &paragraph.lines[run.end - 1];
    let starts_new_sentence =
        |next: &&ProseLine| next.is_standalone && !continues_line(last.text, next.text) && !has_next_run;
    let blank_line = paragraph
        .lines
        .get(run.end)
        .filter(starts_new_sentence)
        .map(|_| blank_after(document, paragraph, last.number));
    paragraph.lines[run].iter().map(|line| Splice::insert(line.start, bullet)).chain(blank_line).collect()
}

/// Whether `next` continues the sentence or the value on `line`.
fn continues_line(line: &str, next: &str) -> bool {
    const JOINING_WORDS: [&str; 14] =
        ["an", "and", "as", "at", "by", "for", "from", "in", "is", "of", "or", "the", "to", "with"];
    let line = line.trim_end_matches(['*', '_', ')', '"', ' ']);
    let is_unfinished = line.len() >= WRAPPED_LENGTH
        || line.ends_with([',', ';', ':', '('])
        || next.starts_with(['`', '('])
        || line.rsplit(' ').next().is_some_and(|word| JOINING_WORDS.contains(&word));
    next.starts_with(char::is_lowercase) || (is_unfinished && !line.ends_with(['.', '!', '?', '。']))
}

/// A bullet that neither neighbouring list uses. With the same bullet, the new items would merge into that list.
fn unused_bullet(document: &Document, lists: [Option<&Element>; 2]) -> &'static str {
    let marks = lists.map(|list| document.source.text[list?.bytes()].trim_start().get(..1));
    ["- ", "* "].into_iter().find(|bullet| !marks.contains(&Some(bullet.trim_end()))).unwrap_or("+ ")
}

/// The edits that nest a list under the item above it. `None` if the list has a protected line or a tab indent, or is
/// really two lists.
fn indent(document: &Document, paragraph: &Paragraph, list: &Element, bullet: &str) -> Option<Vec<Splice>> {
    let (source, lines) = (document.source, list.lines(document.source));
    let rests =
        lines.iter().map(|line| (source.end(line), strip_margin(source.line(line), &paragraph.margin)));
    let has_tab = rests.clone().any(|(_, rest)| rest.trim_start_matches(' ').starts_with('\t'));
    let is_indented = rests.clone().next().is_some_and(|(_, rest)| rest.starts_with("  "));
    let edit = |(end, rest): (usize, &str)| match rest {
        _ if is_indented || rest.trim().is_empty() => None,
        _ if rest.starts_with(SPACE) || strip_bullet(rest).is_some() => {
            Some(Splice::insert(end - rest.len(), "  "))
        }
        // Markdown joins an unindented line to the item above it. A `**Label:**` line there is meant as the next outer
        // item.
        _ => after_label(rest).map(|_| Splice::insert(end - rest.len(), bullet)),
    };
    // Markdown reads a list of files followed by `- [ ]` steps as one list. A mix of plain items and checkboxes shows
    // that.
    let items =
        rests.clone().filter(|(_, rest)| !rest.starts_with(SPACE)).filter_map(|(_, rest)| strip_bullet(rest));
    let mut boxes = items.map(|item| ["[ ]", "[x]", "[X]"].iter().any(|mark| item.starts_with(mark)));
    let is_two_lists = boxes.next().is_some_and(|first| boxes.any(|other| other != first));
    (!document.touches_block(lines) && !has_tab && !is_two_lists).then(|| rests.filter_map(edit).collect())
}

/// The text after `**Label:**` or `**Label**:`.
fn after_label(text: &str) -> Option<&str> {
    let (label, rest) = text.strip_prefix("**")?.split_once("**")?;
    let value = if label.ends_with(':') { rest } else { rest.strip_prefix(':')? };
    (label.len() > 1 && !label.starts_with(' ')).then(|| value.trim())
}

pub(super) fn metadata_runs(paragraph: &Paragraph) -> Vec<Range<usize>> {
    runs(paragraph, |text| after_label(text).map(|_| 0))
}

pub(super) fn metadata_blocks(document: &Document) -> Vec<Splice> {
    // `last_child_list` is the list most recently nested under an item. The next paragraph's items may use the same
    // bullet as that item, and join its list.
    let (mut edits, mut last_child_list) = (Vec::new(), None);
    for paragraph in paragraphs(document).filter(|paragraph| paragraph.lines.len() > 1) {
        let (runs, length) = (metadata_runs(&paragraph), paragraph.lines.len());
        let Some(last_run) = runs.last() else { continue };
        let announces_list = after_label(paragraph.lines[length - 1].text) == Some("");
        let after = list_after(document, &paragraph).filter(|_| last_run.end == length);
        let child_list = after.filter(|_| announces_list || list_below(document, &paragraph).is_some());
        let before =
            list_before(document, &paragraph).filter(|&at| runs[0].start == 0 && Some(at) != last_child_list);
        let bullet = unused_bullet(
            document,
            [before.map(|at| &document.elements[at]), after.filter(|_| child_list.is_none())],
        );
        for run in runs {
            let list = child_list.filter(|_| run.end == length);
            if let Some(indents) =
                list.map_or(Some(Vec::new()), |list| indent(document, &paragraph, list, bullet))
            {
                edits.extend(itemize(document, &paragraph, run, bullet, false).into_iter().chain(indents));
                last_child_list = list.map(|_| document.after(paragraph.at));
            }
        }
        edits.extend(blank_before_table(document, &paragraph));
    }
    edits
}

pub(super) fn warning_lines(document: &Document) -> Vec<Splice> {
    let mut edits = Vec::new();
    for paragraph in paragraphs(document).filter(|paragraph| paragraph.lines.len() > 1) {
        let runs = runs(&paragraph, warning_kind);
        let Some((first, last)) = runs.first().zip(runs.last()) else { continue };
        let before =
            list_before(document, &paragraph).filter(|_| first.start == 0).map(|at| &document.elements[at]);
        let after = list_after(document, &paragraph).filter(|_| last.end == paragraph.lines.len());
        let bullet = unused_bullet(document, [before, after]);
        for (nth, run) in runs.iter().enumerate() {
            let has_next_run = runs.get(nth + 1).is_some_and(|next| next.start == run.end);
            edits.extend(itemize(document, &paragraph, run.clone(), bullet, has_next_run));
        }
        edits.extend(blank_before_table(document, &paragraph));
    }
    edits
}

fn warning_kind(text: &str) -> Option<u8> {
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c))
    };
    let is_capitals = |name: &str| name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
    let first = text.chars().next()?;
    if first > '\u{2122}' && (first.is_emoji_char() || matches!(first, '✓' | '✗' | '✘' | '☐' | '☒'))
    {
        Some(0)
    } else if let Some((tag, rest)) = text.strip_prefix('[').and_then(|text| text.split_once(']')) {
        (is_name(tag) && (is_capitals(tag) || !tag.contains(' ')) && rest.starts_with(' ')).then_some(1)
    } else {
        let (word, _) = text.split_once(": ")?;
        (is_name(word) && is_capitals(word) && !word.contains(' ')).then_some(2)
    }
}

pub(super) fn bullet_glyphs(document: &Document) -> Vec<Splice> {
    const GLYPHS: [char; 7] = ['•', '●', '◦', '▪', '‣', '⁃', '∙'];
    let mut edits = Vec::new();
    for paragraph in paragraphs(document) {
        // Only one kind of glyph is converted. Two kinds mean two levels or two states, which a single bullet would
        // lose.
        let glyph =
            paragraph.lines.iter().find_map(|line| line.text.chars().next().filter(|c| GLYPHS.contains(c)));
        let Some(glyph) = glyph else { continue };
        let is_item = |line: &&ProseLine| {
            // A row of dots, such as `● ● ○`, is a rating.
            let rest =
                line.text.strip_prefix(glyph).filter(|rest| !rest.trim_start().starts_with([glyph, '○']));
            line.is_standalone
                && rest.is_some_and(|rest| rest.starts_with(' ') && !opens_block(rest.trim_start()))
        };
        let first = paragraph.lines.iter().position(|line| is_item(&line)).unwrap_or_default();
        // The items must reach the paragraph's end, or the prose after them would join the last item. A single glyph
        // line after prose may be a separator that was wrapped to the start of a line.
        let items = &paragraph.lines[first..];
        if items.iter().all(|line| is_item(&line)) && (first == 0 || items.len() > 1) {
            edits.extend(
                items.iter().map(|line| Splice::replace(line.start..line.start + glyph.len_utf8(), "-")),
            );
            edits.extend(blank_before_table(document, &paragraph));
        }
    }
    edits
}

/// Whether this text would start a nested block in a list item, as "> 5 ms" would start a quote.
fn opens_block(text: &str) -> bool {
    text.starts_with(['>', '<'])
        || is_heading(text)
        || is_rule(text)
        || strip_bullet(text).is_some()
        || Fence::parse(text).is_some()
}

pub(super) fn is_lone_label(paragraph: &Paragraph) -> bool {
    matches!(&paragraph.lines[..], [line] if line.is_standalone && after_label(line.text) == Some(""))
}

pub(super) fn label_lists(document: &Document) -> Vec<Splice> {
    let nest_list = |paragraph: Paragraph| {
        let indents = indent(document, &paragraph, list_after(document, &paragraph)?, "- ")?;
        Some(indents.into_iter().chain([Splice::insert(paragraph.lines[0].start, "- ")]))
    };
    paragraphs(document).filter(is_lone_label).filter_map(nest_list).flatten().collect()
}
