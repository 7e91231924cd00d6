//! Fixes inside one line of prose.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use super::document::Document;
use crate::markdown::line::glued_heading;
use crate::markdown::tree::Shape;
use crate::source::Splice;

/// A code span, or a run of backticks that nothing closes.
#[derive(Debug)]
pub(super) struct Backticks {
    pub(super) bytes: Range<usize>,
    length: usize,
    is_span: bool,
}

/// Pairs the backticks of the element at `at` as CommonMark does. comrak cannot be used, because it misses code spans
/// after an unmatched run of backticks.
pub(super) fn backticks(document: &Document, at: usize) -> Vec<Backticks> {
    let bytes = document.elements[at].bytes();
    let text = &document.source.text.as_bytes()[..bytes.end];
    let (mut runs, mut by_length) = (Vec::<Range<usize>>::new(), HashMap::<usize, VecDeque<usize>>::new());
    for tick in memchr::memchr_iter(b'`', &text[bytes.start..]).map(|tick| bytes.start + tick) {
        match runs.last_mut().filter(|run| run.end == tick) {
            Some(run) => run.end += 1,
            None => runs.push(tick..tick + 1),
        }
    }
    runs.iter().enumerate().for_each(|(nth, run)| by_length.entry(run.len()).or_default().push_back(nth));
    let (mut found, mut next) = (Vec::new(), 0);
    while let Some(run) = runs.get(next) {
        let is_escaped = text[..run.start].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
        let (start, length) = (run.start + usize::from(is_escaped), run.len() - usize::from(is_escaped));
        let closer = by_length.get_mut(&length).and_then(|same| {
            while same.pop_front_if(|nth| *nth <= next).is_some() {}
            same.front().copied()
        });
        if length > 0 {
            found.push(Backticks {
                bytes: start..runs[closer.unwrap_or(next)].end,
                length,
                is_span: closer.is_some(),
            });
        }
        next = closer.unwrap_or(next) + 1;
    }
    found
}

/// Returns a function that tells whether a byte is in a link, tag or formula of the element at `at`. Call it with
/// increasing offsets.
fn markup_checker(document: &Document, at: usize) -> impl FnMut(usize) -> bool {
    let mut inlines = document.inside(at).iter().map(|inline| inline.bytes()).peekable();
    move |byte| {
        while inlines.next_if(|inline| inline.end <= byte).is_some() {}
        inlines.peek().is_some_and(|inline| inline.contains(&byte))
    }
}

fn has_text(shape: Shape) -> bool {
    matches!(shape, Shape::Paragraph | Shape::Heading | Shape::Cell)
}

/// Splits only top-level paragraphs. In a list, a quote or a block, the heading would have to leave its container.
pub(super) fn glued_headings(document: &Document) -> Vec<Splice> {
    let (source, mut edits) = (document.source, Vec::new());
    let paragraphs = document.prose(|shape| shape == Shape::Paragraph);
    for (at, paragraph) in paragraphs.filter(|(_, it)| {
        it.depth == 0 && document.parent().is_none() && source.text[it.bytes()].contains("##")
    }) {
        let (spans, mut is_in_markup) = (backticks(document, at), markup_checker(document, at));
        for line in paragraph.lines(source).iter() {
            // A `##` after a space may only be mentioned, as in "add a ## Usage section".
            let column = glued_heading(source.line(line))
                .filter(|&at| !source.line(line)[..at].ends_with([' ', '\t']));
            let Some(start) = column.map(|column| source.start(line) + column) else { continue };
            let span = spans.get(spans.partition_point(|span| span.bytes.end <= start));
            if !is_in_markup(start) && !span.is_some_and(|span| span.bytes.contains(&start)) {
                edits.push(Splice::insert(start, source.newline(line).repeat(2)));
            }
        }
    }
    edits
}

pub(super) fn dunder_references(document: &Document) -> Vec<Splice> {
    let (text, mut edits) = (document.source.text, Vec::new());
    for (at, heading) in document
        .prose(|shape| shape == Shape::Heading)
        .filter(|(_, heading)| text[heading.bytes()].contains("__"))
    {
        let spans = backticks(document, at);
        // The backticks of a new code span would pair with the unmatched backtick.
        if spans.iter().take(64).any(|backticks| !backticks.is_span) {
            continue;
        }
        let mut spans_left = spans.iter().peekable();
        let is_name = |c: char| c.is_alphanumeric() || "_./-".contains(c);
        let mut start = heading.bytes().start;
        let (mut link_target_depth, mut in_tag) = (0, false);
        for piece in text[heading.bytes()].split_inclusive(|c| !is_name(c)) {
            let name = piece.trim_end_matches(|c| !is_name(c)).trim_end_matches(['.', '-']);
            let end = start + name.len() + if text[start + name.len()..].starts_with("()") { 2 } else { 0 };
            while spans_left.next_if(|span| span.bytes.end <= start).is_some() {}
            let is_code = spans_left.peek().is_some_and(|span| span.bytes.start <= end)
                || text[..start].ends_with(['`', '\\', ':', '$', '{']);
            let is_label = text[..start].ends_with("][")
                || (text[..start].ends_with('[') && !text[end..].starts_with("]("));
            if has_dunder(name)
                && link_target_depth == 0
                && !(is_code || in_tag || is_label || text[end..].starts_with('\\'))
            {
                edits.extend([Splice::insert(start, "`"), Splice::insert(end, "`")]);
            }
            start += piece.len();
            match piece.chars().next_back() {
                Some('(') if link_target_depth > 0 || text[..start].ends_with("](") => link_target_depth += 1,
                Some(')') if link_target_depth > 0 => link_target_depth -= 1,
                Some(bracket @ ('<' | '>')) => in_tag = bracket == '<' && !text[start..].starts_with(' '),
                _ => {}
            }
        }
    }
    edits
}

/// Whether a part of the name is `__word__`. On its own, a word such as `__Note__` or `__never__` is taken as bold
/// text: it is capitalized, or is often emphasized.
fn has_dunder(name: &str) -> bool {
    const OFTEN_EMPHASIZED: [&str; 12] = [
        "after",
        "always",
        "before",
        "important",
        "must",
        "never",
        "not",
        "only",
        "optional",
        "really",
        "required",
        "very",
    ];
    name.split(['.', '/']).filter_map(|part| part.strip_prefix("__")?.strip_suffix("__")).any(|word| {
        let is_word = word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let is_capitalized = word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
        is_word
            && !((is_capitalized || OFTEN_EMPHASIZED.iter().any(|known| known.eq_ignore_ascii_case(word)))
                && name.len() == word.len() + 4)
    })
}

pub(super) fn inline_backticks(document: &Document) -> Vec<Splice> {
    let (text, mut edits) = (document.source.text, Vec::new());
    for (at, element) in document.prose(has_text).filter(|(_, element)| text[element.bytes()].contains("```"))
    {
        let (found, mut in_markup) = (backticks(document, at), markup_checker(document, at));
        // A new double-backtick span would pair with the unmatched double backtick.
        if found.iter().any(|backticks| !backticks.is_span && backticks.length == 2) {
            continue;
        }
        for backticks in found.iter().filter(|backticks| backticks.length >= 3) {
            let (start, end, length) = (backticks.bytes.start, backticks.bytes.end, backticks.length);
            let inner = text.get(start + length..end - length).unwrap_or_default();
            // In "open with ```py and close with ```" Markdown sees one span, and the author two fences.
            let is_two_fences = inner.starts_with(char::is_alphabetic)
                && inner.ends_with(' ')
                && inner.trim().contains(' ')
                && !inner.contains(['`', '\n', '\r']);
            let runs = [
                (!backticks.is_span || is_two_fences).then_some(start),
                is_two_fences.then_some(end - length),
            ];
            for start in runs.into_iter().flatten() {
                let rest = &text[start + length..element.bytes().end];
                let word = rest
                    .bytes()
                    .take_while(|byte| byte.is_ascii_alphanumeric() || b"+#".contains(byte))
                    .count();
                let end = start + length + word;
                let is_glued = text[..start].ends_with(['`', '\\']) || text[end..].starts_with('`');
                if !is_glued && !in_markup(start) {
                    edits.extend([Splice::insert(start, "`` "), Splice::insert(end, " ``")]);
                }
            }
        }
    }
    edits
}

/// Markdown does not close bold text that ends in punctuation if a letter follows, as in `**提示：**先`. This is common in
/// Chinese and Japanese, which put no space there.
pub(super) fn bold_punctuation(document: &Document) -> Vec<Splice> {
    let (text, mut edits) = (document.source.text, Vec::new());
    for (at, element) in document
        .prose(has_text)
        .filter(|(_, element)| !document.is_plan && text[element.bytes()].contains("**"))
    {
        let (spans, mut in_markup) = (backticks(document, at), markup_checker(document, at));
        let in_code = |byte| {
            spans
                .get(spans.partition_point(|span| span.bytes.end <= byte))
                .is_some_and(|span| span.bytes.contains(&byte))
        };
        let stars =
            text[element.bytes()].match_indices("**").map(|(offset, _)| element.bytes().start + offset);
        let stars: Vec<usize> = stars.filter(|&byte| !in_code(byte) && !in_markup(byte)).collect();
        for &[open, close] in stars.as_chunks().0.iter().filter(|_| stars.len().is_multiple_of(2)) {
            let inner = &text[open + 2..close];
            let Some(words) = inner.strip_suffix(['：', '，', '。', '！', '？', '；', '、']) else {
                continue;
            };
            let is_plain = words.starts_with(char::is_alphanumeric)
                && words.ends_with(char::is_alphanumeric)
                && !words.contains(['\n', '\r']);
            if is_plain && text[close + 2..].starts_with(char::is_alphanumeric) {
                edits.push(Splice::replace(
                    open + 2 + words.len()..close + 2,
                    format!("**{}", &inner[words.len()..]),
                ));
            }
        }
    }
    edits
}

pub(super) fn backtick_spaces(document: &Document) -> Vec<Splice> {
    let (text, mut edits) = (document.source.text, Vec::new());
    let has_backtick = |bytes: Range<usize>| text[bytes].contains('`');
    // In a plan a code span is a value, which quotes would change.
    for (at, _) in
        document.prose(has_text).filter(|(_, element)| !document.is_plan && has_backtick(element.bytes()))
    {
        let (found, mut in_markup) = (backticks(document, at), markup_checker(document, at));
        // If one backtick is unmatched, the spans that were found may be the prose between the real spans.
        if found.iter().any(|backticks| !backticks.is_span && backticks.length == 1) {
            continue;
        }
        for Range { start, end } in
            found.iter().filter(|backticks| backticks.length == 1).map(|backticks| backticks.bytes.clone())
        {
            let inner = &text[start + 1..end - 1];
            let is_glued = text[..start].ends_with(|c: char| c.is_alphanumeric() || c == '>')
                || text[end..].starts_with(|c: char| c.is_alphanumeric() || c == '<');
            let has_space = inner.starts_with(' ') || inner.ends_with(' ');
            // Text such as ". For " is the prose between two spans whose backticks pair up wrongly.
            let is_prose = inner.starts_with(['.', ',', ';', ':', ')'])
                && inner.ends_with(' ')
                && inner.contains(char::is_alphabetic);
            if has_space
                && !is_stray_space(&text[..start], inner)
                && !is_prose
                && !is_glued
                && !inner.contains(['\n', '\r', '`', '"'])
                && !in_markup(start)
            {
                edits.extend([Splice::insert(start + 1, "\""), Splice::insert(end - 1, "\"")]);
            }
        }
    }
    edits
}

/// Whether the space in a code span is a typo. Adding quotes would make such a space look like part of the code.
fn is_stray_space(before: &str, inner: &str) -> bool {
    // As in "`serde` + ` toml`".
    let is_in_a_row = ["` + ", "` / ", "`, "].iter().any(|joint| before.ends_with(joint));
    let is_name =
        inner.strip_prefix(' ').is_some_and(|name| name.len() > 1 && name.chars().all(char::is_alphanumeric));
    // These operators are written with a space on both sides or on neither, so a single space is a typo.
    let is_operator = ["??", "&&", "||", "==", "!=", "<=", ">=", "+="].contains(&inner.trim());
    // A trailing space may be intended after a keyword or a label, but not after an identifier such as `FD_SET`.
    let is_identifier = inner.trim().split('_').count() > 1
        && inner
            .trim()
            .split(['_', '.'])
            .all(|part| !part.is_empty() && part.chars().all(char::is_alphanumeric));
    is_identifier || (is_in_a_row && is_name) || (is_operator && inner.len() == 3)
}
