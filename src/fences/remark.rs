//! Tells a bare inner block from a remark that the model made after its block, which has the same fence lines.
//!
//! `````text
//! A  ```markdown          A  ```markdown
//!    It prints:              ## Todo
//! B  ```                  B  ```
//!    ok                      Then I would clean up.
//! C  ```                  C  ```
//!    That is all.            rm -rf build
//! D  ```                  D  ```
//! `````
//!
//! On the left, code lies between B and C and prose follows. On the right the two have changed places, as B closes
//! the file and C opens a second block. Only the shape of the lines is looked at, so no list of words is needed.

use super::witness::has_text_below;
use crate::markdown::fence::Fence;
use crate::markdown::line::{ends_in_colon, is_rule, split_hashes, strip_bullet};
use crate::source::{Line, Source};

/// A longer line is not looked into, as the search may ask about one line many times.
const MAX_LINE: usize = 2000;
/// Text after a fence is looked for within this many lines, for the same reason.
const MAX_GAP: usize = 4;
/// Fewer words than this are as often a command or its output as a sentence.
const SENTENCE_WORDS: usize = 4;
/// A remark is short. More lines of sentences are a quotation, such as a licence.
const REMARK_LINES: usize = 3;

/// What the text between two fences is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Between {
    InnerBlock,
    /// Nothing rules out either of the other two.
    Unclear,
    Remark,
}

/// How much a line looks like prose, from the least on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Style {
    Code,
    /// It starts or ends as prose does, such as `Expected output` or `then run:`.
    Words,
    /// It starts and ends as prose does, such as `Run it.`
    Phrase,
    /// A phrase of several words.
    Sentence,
}

/// What lies between the bare fence `first` of a Markdown text and the fence `second` that would close it.
pub(super) fn in_markdown(source: &Source, first: Line, second: Line) -> Between {
    let length = source.filled(first.up_to(second).after_first()).take(REMARK_LINES + 1).count();
    let Some((top, bottom)) = edges(source, first, second) else { return Between::InnerBlock };
    let [least, most] = styles(top, bottom);
    let may_be_remark = most > Style::Code;
    let is_sentence = least > Style::Code && most == Style::Sentence && length <= REMARK_LINES;
    let below =
        source.filled((second + 1).through(second + MAX_GAP)).next().map_or("", |line| source.line(line));
    let is_markup = Fence::parse(below).is_some() || split_hashes(below).0 >= 2 || is_rule(below);

    if has_text_below(source, second) {
        if is_sentence || (length == 1 && ends_in_colon(top)) {
            return Between::Remark;
        }
        // The second fence stands as an opener would, so the lines on both sides must speak against that. A file
        // seldom ends in a colon, so after a colon weaker signs of prose are enough.
        let needed = if follows_colon(source, first) { Style::Words } else { Style::Phrase };
        let prose_follows = is_markup || (style(below) >= needed && !below.starts_with('#'));
        return if prose_follows && !may_be_remark { Between::InnerBlock } else { Between::Unclear };
    }
    // A second block would be empty or start with a blank line, which is rare but does happen.
    let code_follows = !is_markup && !below.is_empty() && style(below) == Style::Code;
    if is_sentence || (least > Style::Code && code_follows) { Between::Unclear } else { Between::InnerBlock }
}

/// Whether only prose lies between two fences, and the second has text below it as an opener does.
pub(super) fn leads_to_block(source: &Source, first: Line, second: Line) -> bool {
    has_text_below(source, second) && is_prose(source, first, second)
}

/// Whether the text between two fences starts and ends with a line that may be prose.
pub(super) fn is_prose(source: &Source, first: Line, second: Line) -> bool {
    edges(source, first, second).is_some_and(|(top, bottom)| styles(top, bottom)[0] > Style::Code)
}

/// The first and the last line of text between two fences.
fn edges<'a>(source: &Source<'a>, first: Line, second: Line) -> Option<(&'a str, &'a str)> {
    let mut lines = source.filled(first.up_to(second).after_first());
    let top = lines.next()?;
    Some((source.line(top), source.line(lines.next_back().unwrap_or(top))))
}

fn follows_colon(source: &Source, fence: Line) -> bool {
    let above = source.above(fence);
    ends_in_colon(if above.trim().is_empty() { source.above(fence - 1) } else { above })
}

/// The styles of two lines, with the less prose-like first.
fn styles(top: &str, bottom: &str) -> [Style; 2] {
    let first = style(top);
    let second = if top == bottom { first } else { style(bottom) };
    [first.min(second), first.max(second)]
}

fn style(line: &str) -> Style {
    if line.len() > MAX_LINE {
        return Style::Words;
    }
    let text = strip_bullet(line).unwrap_or(line).trim();
    // A shell's prompt and a comment of code are followed by words too.
    if text.starts_with("$ ") || text.starts_with("//") || !text.contains(char::is_alphabetic) {
        return Style::Code;
    }
    let words = text.split_whitespace().filter(|word| is_word(word)).count();
    // Some scripts put no spaces between their words.
    let is_long =
        words >= SENTENCE_WORDS || text.chars().filter(|&c| has_no_case(c)).count() >= SENTENCE_WORDS;
    let is_all_words = is_long && words == text.split_whitespace().count();
    match (starts_as_prose(text), ends_as_prose(text)) {
        (true, true) if is_long => Style::Sentence,
        (true, true) => Style::Phrase,
        (false, false) if !is_all_words => Style::Code,
        _ => Style::Words,
    }
}

/// Whether the text starts with emphasis or a code span, or, after any symbols, with a word that is not in lower case.
fn starts_as_prose(text: &str) -> bool {
    let unmarked = text.trim_start_matches(|c: char| !c.is_alphabetic());
    let is_capitalized =
        unmarked.starts_with(char::is_uppercase) && unmarked.split_whitespace().next().is_some_and(is_word);
    is_capitalized || unmarked.starts_with(has_no_case) || text.starts_with('`') || text.starts_with("**")
}

fn ends_as_prose(text: &str) -> bool {
    let text = text.trim_end_matches(['*', '_', ')', '"', '”', '»']);
    // In `git add .` and `cd ..` the dots are a path.
    let has_full_stop = text.ends_with('.') && !text.trim_end_matches('.').ends_with([' ', '/']);
    has_full_stop || text.ends_with([':', '!', '?', '…', '。', '：', '！', '？', '।', '؟', '۔'])
}

/// Whether the text is letters with only the punctuation of prose, and so no path, option or expression.
fn is_word(text: &str) -> bool {
    let letters =
        text.trim_start_matches(['*', '_', '(']).trim_end_matches(['*', '_', ')', ',', '.', ':', '!', '?']);
    letters.starts_with(char::is_alphabetic)
        && letters.chars().all(|c| c.is_ascii_alphabetic() || !c.is_ascii() || matches!(c, '\'' | '-'))
}

fn has_no_case(c: char) -> bool {
    c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase()
}
