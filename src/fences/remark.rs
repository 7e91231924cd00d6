//! Tells an inner block that has no language from a remark that the model wrote after its block. Both give the same
//! fence lines.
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
//! On the left, code lies between B and C, and prose follows. On the right, prose lies between B and C, and code
//! follows, because B closes the file and C opens a second block. The heuristics use only the shape of the lines, such
//! as capitals and punctuation, so they need no word list.

use super::witness::has_text_below;
use crate::markdown::fence::Fence;
use crate::markdown::line::{ends_in_colon, is_rule, split_hashes, strip_bullet};
use crate::source::{Line, Source};

/// Longer lines are not analyzed, because the search may ask about the same line many times.
const MAX_LINE: usize = 2000;
/// How many lines after a fence are searched for text. The limit keeps repeated queries cheap.
const MAX_GAP: usize = 4;
/// A line with fewer words is as likely to be a command or its output as a sentence.
const SENTENCE_WORDS: usize = 4;
/// A remark has at most this many lines. Longer prose is taken as quoted text, such as a licence.
const REMARK_LINES: usize = 3;

/// What the text between two fences is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Between {
    InnerBlock,
    /// The text may be an inner block or a remark.
    Unclear,
    Remark,
}

/// How much a line looks like prose, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Style {
    Code,
    /// It starts or ends as prose does, such as `Expected output` or `then run:`.
    Words,
    /// It starts and ends as prose does, such as `Run it.`
    Phrase,
    /// A `Phrase` with at least `SENTENCE_WORDS` words.
    Sentence,
}

/// Classifies the text between the bare fence `first`, in a Markdown block, and the fence `second` that would close it.
pub(super) fn in_markdown(source: &Source, first: Line, second: Line) -> Between {
    let length = source.non_blank(first.up_to(second).after_first()).take(REMARK_LINES + 1).count();
    let Some((top, bottom)) = edges(source, first, second) else { return Between::InnerBlock };
    let [least, most] = styles(top, bottom);
    let may_be_remark = most > Style::Code;
    let is_sentence = least > Style::Code && most == Style::Sentence && length <= REMARK_LINES;
    let below =
        source.non_blank((second + 1).through(second + MAX_GAP)).next().map_or("", |line| source.line(line));
    let is_markup = Fence::parse(below).is_some() || split_hashes(below).0 >= 2 || is_rule(below);

    if has_text_below(source, second) {
        if is_sentence || (length == 1 && ends_in_colon(top)) {
            return Between::Remark;
        }
        // The second fence has text directly below it, as an opener does. To count as a closer, it needs code above it
        // and prose below it. A file seldom ends in a colon, so if a colon precedes the first fence, weaker signs of
        // prose are enough.
        let needed = if follows_colon(source, first) { Style::Words } else { Style::Phrase };
        let prose_follows = is_markup || (style(below) >= needed && !below.starts_with('#'));
        return if prose_follows && !may_be_remark { Between::InnerBlock } else { Between::Unclear };
    }
    // If the second fence were an opener, its block would be empty or start with a blank line. That is rare but
    // happens.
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
    let mut lines = source.non_blank(first.up_to(second).after_first());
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
    // A shell prompt or a code comment is followed by words too, but is not prose.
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

/// Whether the text starts with bold, with a code span, or, after any symbols, with a word that is not in lower case.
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

/// Whether the text is an ordinary word with optional punctuation, rather than a path, an option or an expression.
fn is_word(text: &str) -> bool {
    let letters =
        text.trim_start_matches(['*', '_', '(']).trim_end_matches(['*', '_', ')', ',', '.', ':', '!', '?']);
    letters.starts_with(char::is_alphabetic)
        && letters.chars().all(|c| c.is_ascii_alphabetic() || !c.is_ascii() || matches!(c, '\'' | '-'))
}

fn has_no_case(c: char) -> bool {
    c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase()
}
