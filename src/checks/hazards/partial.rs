//! A FIND that matches only part of a word or a line, where the model meant the whole word or line.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Rule};
use crate::source::Span;
use crate::source::text::{indent, is_blank, quote};

/// A longer run of spaces is not treated as an indent. The limit keeps the time linear when one run has many matches.
const MAX_INDENT: usize = 128;

/// Reports a FIND whose match, `bytes` of `text`, is partial in a way that `replacement` would damage. `span` is the
/// FIND's place in the answer.
///
/// `may_quote` says whether a message may show some bytes of the text, which may be a secret.
pub(in crate::checks) fn partial_match(
    text: &str,
    bytes: Range<usize>,
    replacement: &str,
    span: Span,
    may_quote: impl FnOnce(Range<usize>) -> bool,
) -> Option<Diagnostic> {
    let fault = |message: String, help| Some(Diagnostic::new(Rule::PartialMatch, span, message).help(help));
    if let Some(cut) = [bytes.start, bytes.end].into_iter().find(|&at| is_in_word(text, at, true)) {
        let in_word = |c| is_word(c) || c == '.' || c == '-';
        let word = text[..cut].trim_end_matches(in_word).len()
            ..text.len() - text[cut..].trim_start_matches(in_word).len();
        let shown = word.start..text.floor_char_boundary(word.end.min(word.start + 400));
        let word = if may_quote(shown.clone()) { quote(&text[shown]) } else { "a word".to_owned() };
        let message = format!("this matches only part of {word}, and the rest of the word would stay");
        return fault(message, "copy whole lines, exactly as the file has them");
    }
    let (before, find, after) = (&text[..bytes.start], &text[bytes.clone()], &text[bytes.end..]);
    let is_space = |byte: &u8| matches!(byte, b' ' | b'\t');
    let margin = before.bytes().rev().take(MAX_INDENT).take_while(is_space).count();
    let starts_line = find.starts_with('\n')
        || before[..before.len() - margin].chars().next_back().is_none_or(|c| c == '\n');
    let ends_line = find.ends_with('\n')
        || after.bytes().take(MAX_INDENT).find(|byte| !is_space(byte)).is_none_or(|byte| byte == b'\n');
    let [old_breaks, new_breaks] = [find, replacement].map(|text| text.matches('\n').count());

    // A FIND that ends in a space, such as `export ` or `# `, removes a prefix on purpose.
    if replacement.is_empty() && starts_line && !ends_line && !find.ends_with([' ', '\t']) {
        let message = "this matches only the start of a line, so the end of that line would be left behind";
        return fault(
            message.to_owned(),
            "copy the whole line, and replace it with the part that should stay",
        );
    }
    if !(starts_line && ends_line) && old_breaks != new_breaks {
        let side = if starts_line { "after" } else { "before" };
        let message = format!(
            "the line has more text {side} this match, and the change adds or removes lines, so that text may end up on the wrong line"
        );
        return fault(message, "copy whole lines into both blocks, exactly as the file has them");
    }
    let consequence = if margin == 0 || !starts_line || find.starts_with('\n') {
        return None;
    } else if replacement.is_empty() {
        if !ends_line {
            return None;
        }
        "that indent would be left behind"
    } else if indent(replacement) > indent(find) {
        "the new text would be indented twice"
    } else if new_breaks > old_breaks && !keeps_indent(find, replacement, margin + indent(find)) {
        "the added lines would lack that indent"
    } else {
        return None;
    };
    fault(
        format!("this matches after the indent of a line, so {consequence}"),
        "write every line of both blocks with its full indent",
    )
}

/// Whether replacing `bytes` of `text` changes a word that the match covers only in part.
///
/// A model that writes an exact string knows that it may match inside a line, but may not know that it matches inside a
/// longer word.
pub(in crate::checks) fn changes_part_of_a_word(text: &str, bytes: Range<usize>, replacement: &str) -> bool {
    let find = &text[bytes.clone()];
    let first_word = |text: &'_ str| text.split(|c| !is_word(c)).next().map(str::to_owned);
    let last_word = |text: &'_ str| text.rsplit(|c| !is_word(c)).next().map(str::to_owned);
    // A string such as `old_` is plainly meant as a prefix.
    (is_in_word(text, bytes.start, false)
        && !find.starts_with('_')
        && first_word(find) != first_word(replacement))
        || (is_in_word(text, bytes.end, false)
            && !find.ends_with('_')
            && last_word(find) != last_word(replacement))
}

/// Whether the later lines of `replacement` are indented to fit a first line whose indent is `width`.
fn keeps_indent(find: &str, replacement: &str, width: usize) -> bool {
    fn second(text: &str) -> Option<&str> {
        text.lines().skip(1).find(|line| !is_blank(line))
    }
    let opens_block =
        replacement.lines().next().is_some_and(|first| first.trim_end().ends_with([':', '{', '(', '[']));
    second(replacement).is_none_or(|line| {
        indent(line) >= width + usize::from(opens_block)
            || second(find).is_some_and(|old| indent(old) == indent(line))
    })
}

/// Whether `bytes` of `text` start or end inside a word or a number.
pub(in crate::checks) fn cuts_word(text: &str, bytes: Range<usize>, hyphens_join: bool) -> bool {
    is_in_word(text, bytes.start, hyphens_join) || is_in_word(text, bytes.end, hyphens_join)
}

fn is_in_word(text: &str, at: usize, hyphens_join: bool) -> bool {
    let ((left, right), is_digit) = (text.split_at(at), |c: char| c.is_ascii_digit());
    let has_decimals =
        left.ends_with(is_digit) && right.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_digit));
    // In `\nname`, the `n` belongs to the escape and not to the name.
    let is_escape = left.strip_suffix(['n', 't']).is_some_and(|rest| rest.ends_with('\\'));
    let around_hyphen = left
        .strip_suffix('-')
        .map(|left| (left, right))
        .or(right.strip_prefix('-').map(|right| (left, right)));
    let has_hyphen = around_hyphen.is_some_and(|(left, right)| {
        left.ends_with(is_word) && right.starts_with(|c| is_word(c) && !is_digit(c))
    });
    has_decimals
        || (hyphens_join && has_hyphen)
        || (left.ends_with(is_word) && right.starts_with(is_word) && !is_escape)
}

/// The scripts of East and South-East Asia put no space between words.
fn is_word(c: char) -> bool {
    c == '_' || (c.is_alphanumeric() && !matches!(c, '\u{e00}'..='\u{1dff}' | '\u{2e80}'..))
}
