//! Finds the unquoted parts of a text: code outside strings and comments, and prose outside code.

use std::ops::Range;

use super::lexer::Lexer;
use super::table::Language;
use crate::markdown::fence::{Fence, Tracker};

/// The byte ranges of `text` outside strings and comments or, for prose, outside code blocks and spans. Each range lies
/// within one line. `before` is the text that precedes `text` in its file.
pub(crate) fn unquoted(language: Language, before: &str, text: &str) -> Vec<Range<usize>> {
    let mut reader = match language {
        Language::Code(syntax) => Reader::Code(Lexer::new(syntax)),
        _ => Reader::Prose(Tracker::default()),
    };
    before.lines().for_each(|line| reader.read(line, |_| ()));
    let (mut stretches, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        reader.read(line.trim_end_matches(['\n', '\r']), |bytes| {
            // Empty lines get no range. No caller searches them, and a text may have millions.
            stretches.extend((line != "\n").then_some(start + bytes.start..start + bytes.end))
        });
        start += line.len();
    }
    stretches
}

/// Whether code ends inside a string, comment or heredoc.
pub(crate) fn ends_in_string(language: Language, text: &str) -> bool {
    let Language::Code(syntax) = language else { return false };
    let mut lexer = Lexer::new(syntax);
    text.lines().for_each(|line| lexer.read(line, |_| ()));
    lexer.is_inside("text at the margin")
}

/// The language in the fence's tag, if `first_line` opens a code block and `last_line` closes that block.
pub(crate) fn enclosed_language(first_line: &str, last_line: &str) -> Option<Language> {
    let (opener, closer) = (Fence::parse(first_line)?, Fence::parse(last_line)?);
    closer.closes(&opener).then(|| Language::Unknown.or_tag(opener.language()))
}

enum Reader<'a> {
    Code(Lexer<'a>),
    Prose(Tracker),
}

impl<'a> Reader<'a> {
    fn read(&mut self, line: &'a str, mut on_unquoted: impl FnMut(Range<usize>)) {
        match self {
            Self::Code(lexer) => lexer.read(line, on_unquoted),
            Self::Prose(blocks) => {
                if !blocks.read(Fence::parse_nested(line)) {
                    outside_code_spans(line, &mut on_unquoted);
                }
            }
        }
    }
}

/// A code span that is not closed on its line extends to the end of the line.
fn outside_code_spans(line: &str, on_unquoted: &mut impl FnMut(Range<usize>)) {
    let (mut start, mut at, mut open) = (0, 0, None);
    while let Some(found) = line[at..].find('`').map(|found| at + found) {
        let length = line[found..].bytes().take_while(|&byte| byte == b'`').count();
        at = found + length;
        if open.is_none() {
            on_unquoted(start..found);
            open = Some(length);
        } else if open.take_if(|open| *open == length).is_some() {
            start = at;
        }
    }
    if open.is_none() {
        on_unquoted(start..line.len());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_is_what_lies_outside_blocks_and_spans() {
        let text = "a `b` c ``d ` e`` f\n```\ng\n```\nh";
        let kept: String =
            unquoted(Language::Markdown, "", text).into_iter().map(|bytes| &text[bytes]).collect();
        assert_eq!(kept, "a  c  fh");
    }
}
