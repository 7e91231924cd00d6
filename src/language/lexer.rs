//! Reads a program line by line, and separates its code from its strings and comments.

use std::collections::VecDeque;
use std::ops::Range;

use super::syntax::{Quote, Special, Syntax};
use crate::source::text::{indent, is_blank};

#[derive(Debug)]
pub(crate) struct Lexer<'a> {
    syntax: &'static Syntax,
    /// The string, comment or YAML block that is still open at the end of the last line read.
    open: Option<Open>,
    /// How many nested comments are open inside the `open` comment.
    depth: usize,
    /// The words that end the heredocs which have begun, first to last.
    heredocs: VecDeque<&'a str>,
}

#[derive(Debug, Clone, Copy)]
enum Open {
    Quote {
        quote: &'static Quote,
        /// Whether the quote opened inside a word, as in `don't`. Such a quote may be a typo or prose.
        is_apostrophe: bool,
    },
    /// A YAML block, whose lines are indented more than its key.
    IndentedUnder(usize),
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(syntax: &'static Syntax) -> Self {
        Self { syntax, open: None, depth: 0, heredocs: VecDeque::new() }
    }

    /// Whether the next line, `line`, starts inside a string, comment or heredoc.
    pub(crate) fn is_inside(&self, line: &str) -> bool {
        match self.open {
            Some(Open::Quote { .. }) => true,
            Some(Open::IndentedUnder(key)) => is_blank(line) || indent(line) > key,
            None => !self.heredocs.is_empty(),
        }
    }

    /// Whether the start of the next line, such as a fence, is certainly inside a string, comment or heredoc.
    pub(crate) fn quotes(&self, line: &str) -> bool {
        match self.open {
            // A line that starts with the closing mark is not quoted. For example, a fence ends a string that a
            // backtick opened.
            Some(Open::Quote { quote, is_apostrophe }) => {
                !is_apostrophe && !line.trim_start().starts_with(quote.close)
            }
            _ => self.is_inside(line),
        }
    }

    /// Reads the next line, and calls `on_code` with each stretch of it outside strings and comments.
    pub(crate) fn read(&mut self, line: &'a str, mut on_code: impl FnMut(Range<usize>)) {
        let mut at = match self.open {
            Some(Open::Quote { quote, .. }) => match quote.end(line, 0, &mut self.depth) {
                Some(end) => end,
                None => return,
            },
            Some(Open::IndentedUnder(_)) if self.is_inside(line) => return,
            None if !self.heredocs.is_empty() => {
                self.heredocs.pop_front_if(|word| ends_heredoc(line, word, self.syntax.special));
                return;
            }
            _ => 0,
        };
        self.open = None;
        // If a string does not close on its line, no later string with the same mark does either. `unclosed` records
        // such marks, which keeps the time for a line linear.
        let (mut code_start, mut unclosed) = (at, Vec::new());
        while at < line.len() {
            match self.quoted_until(line, at, &mut unclosed) {
                Some(end) => {
                    on_code(code_start..at);
                    (code_start, at) = (end, end);
                }
                None => at = line.ceil_char_boundary(at + self.plain_length(line, at)),
            }
        }
        on_code(code_start..line.len());
        if self.syntax.special == Special::Yaml && opens_yaml_block(line) {
            self.open = Some(Open::IndentedUnder(indent(line)));
        }
    }

    /// Where the string or comment that starts at `at` ends on this line.
    fn quoted_until(&mut self, line: &'a str, at: usize, unclosed: &mut Vec<&'static str>) -> Option<usize> {
        let (before, rest) = line.split_at(at);
        let follows_word = before.ends_with(char::is_alphanumeric);
        let opens = |quote: &&Quote| {
            // An `r` at the end of a name does not start a raw string, except after the `b` of a byte string.
            let is_in_name =
                quote.open.starts_with(char::is_alphabetic) && follows_word && !before.ends_with('b');
            rest.starts_with(quote.open) && !is_in_name && !unclosed.contains(&quote.open)
        };
        if let Some(quote) = self.syntax.quotes.iter().find(opens) {
            let end = quote.end(line, at + quote.open.len(), &mut self.depth);
            if end.is_some() {
                return end;
            } else if quote.spans_lines {
                self.open = Some(Open::Quote { quote, is_apostrophe: follows_word && quote.open.len() == 1 });
                return Some(line.len());
            }
            unclosed.push(quote.open);
            return None;
        }
        let needs_space =
            matches!(self.syntax.special, Special::Shell | Special::Yaml | Special::SpacedComments);
        let may_start_comment = !needs_space || before.chars().next_back().is_none_or(char::is_whitespace);
        if may_start_comment && self.syntax.line_comments.iter().any(|mark| rest.starts_with(mark)) {
            return Some(line.len());
        }
        match self.syntax.special {
            Special::Characters => character_length(rest).map(|length| at + length),
            Special::Regexes | Special::HeredocsAndRegexes
                if !unclosed.contains(&"/") && starts_regex(before, rest) =>
            {
                let length = regex_length(rest);
                unclosed.extend(length.is_none().then_some("/"));
                length.map(|length| at + length)
            }
            Special::Heredocs | Special::HeredocsAndRegexes | Special::Shell => {
                self.heredocs.extend(heredoc_word(before, rest, self.syntax.special));
                None
            }
            _ => None,
        }
    }

    /// How many bytes from `at` on cannot start a string or comment.
    fn plain_length(&self, line: &str, at: usize) -> usize {
        let is_escape = self.syntax.special == Special::Shell && line.as_bytes()[at] == b'\\';
        let length = (1 + usize::from(is_escape)).min(line.len() - at);
        // Every mark starts with punctuation, or with the `r` of a raw string.
        length
            + line.as_bytes()[at + length..]
                .iter()
                .take_while(|byte| !byte.is_ascii_punctuation() && !b"rR".contains(byte))
                .count()
    }
}

impl Quote {
    /// The place just past the closing mark, if that is on this line at or after `from`.
    fn end(&self, line: &str, from: usize, depth: &mut usize) -> Option<usize> {
        let mut at = from;
        while let Some(rest @ [first, ..]) = line.as_bytes().get(at..) {
            if self.doubles && rest.starts_with(&[*first; 2]) && rest.starts_with(self.close.as_bytes()) {
                at += 2;
            } else if rest.starts_with(self.close.as_bytes()) {
                at += self.close.len();
                let Some(outer) = depth.checked_sub(1) else { return Some(at) };
                *depth = outer;
            } else if self.nests && rest.starts_with(self.open.as_bytes()) {
                (at, *depth) = (at + self.open.len(), *depth + 1);
            } else {
                at += 1 + usize::from(self.has_escapes && *first == b'\\');
            }
        }
        None
    }
}

/// The length of `'x'` or `'\x'`.
fn character_length(text: &str) -> Option<usize> {
    let inner = text.strip_prefix('\'')?;
    let mut rest = inner.strip_prefix('\\').unwrap_or(inner).chars();
    rest.next();
    rest.as_str().strip_prefix('\'').map(|after| text.len() - after.len())
}

/// Whether a slash is where a value is expected, so that it starts a regular expression and is not a division.
fn starts_regex(before: &str, rest: &str) -> bool {
    rest.starts_with('/') && {
        let before = before.trim_end();
        before.is_empty()
            || before.ends_with(['(', ',', '=', ':', '[', '!', '&', '|', '?', '~'])
            || before.ends_with("return")
    }
}

fn regex_length(text: &str) -> Option<usize> {
    let (mut bytes, mut is_in_class) = (text.bytes().enumerate().skip(1), false);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'[' | b']' => is_in_class = byte == b'[',
            b'/' if !is_in_class => return Some(at + 1),
            _ => {}
        }
    }
    None
}

/// In a shell, an end word that is indented with spaces is part of the text.
pub(super) fn ends_heredoc(line: &str, end_word: &str, special: Special) -> bool {
    (special != Special::Shell || !line.starts_with(' '))
        && line.trim().trim_end_matches([';', ',', ')']) == end_word
}

/// The word that ends the heredoc which `rest` opens. A shift such as `1 << n` opens none.
pub(super) fn heredoc_word<'a>(before: &str, rest: &'a str, special: Special) -> Option<&'a str> {
    let after = rest.strip_prefix("<<")?;
    let after = match special {
        // `<<<` is a string on one line, and `((` starts arithmetic.
        Special::Shell if before.ends_with('<') => return None,
        Special::Shell if before.rfind(['(', ')', '<']).is_some_and(|at| before[..=at].ends_with("((")) => {
            return None;
        }
        Special::Shell => after.trim_start_matches('-').trim_start(),
        _ => after.trim_start_matches(['-', '~']),
    };
    let word = after.trim_start_matches(['\'', '"', '\\']);
    let word = &word[..word.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(word.len())];
    let is_word =
        word.starts_with(|c: char| c.is_uppercase() || (special == Special::Shell && !c.is_numeric()));
    is_word.then_some(word)
}

/// Whether a line ends in `: |` or `- >`, with any indicators after it.
fn opens_yaml_block(line: &str) -> bool {
    let line = line.trim_end().trim_end_matches(|c: char| c.is_ascii_digit() || c == '-' || c == '+');
    line.strip_suffix(['|', '>'])
        .is_some_and(|key| key.ends_with(' ') && key.trim_end().ends_with([':', '-']))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::super::table::Language;
    use super::*;

    fn lexer<'a>(tag: &str) -> Lexer<'a> {
        let Language::Code(syntax) = Language::of_tag(tag) else { panic!("{tag} is no code") };
        Lexer::new(syntax)
    }

    #[rstest]
    #[case::a_docstring("py", "\"\"\"Use it so:", true)]
    #[case::a_closed_docstring("py", "\"\"\"Use it.\"\"\"", false)]
    #[case::quotes_in_a_comment("py", "# like \"\"\"", false)]
    #[case::quotes_in_a_string("py", "mark = '\"\"\"'", false)]
    #[case::a_string_that_cannot_span_lines("py", "s = \"open", false)]
    #[case::a_heredoc("sh", "cat > a <<'EOF'\nhi", true)]
    #[case::a_closed_heredoc("sh", "cat <<- EOF\nhi\n\tEOF", false)]
    #[case::the_second_of_two_heredocs("sh", "paste <<A <<B\nA", true)]
    #[case::a_shift("sh", "echo $((1 << bits))", false)]
    #[case::a_shift_in_a_string("sh", "python -c 'print(1 << n)'", false)]
    #[case::a_here_string("sh", "cat <<< word", false)]
    #[case::a_message("sh", "git commit -m \"Fix it", true)]
    #[case::a_heredoc_in_a_substitution("sh", "gh pr create --body \"$(cat <<'EOF'", true)]
    #[case::an_apostrophe("sh", "echo don't", false)]
    #[case::an_apostrophe_in_a_comment("sh", "make # it's quick", false)]
    #[case::an_escaped_quote("sh", "echo \\\"", false)]
    #[case::a_doc_comment("rs", "/*! Use it so:", true)]
    #[case::a_glob_in_a_doc_comment("rs", "/*! Like `a/**/b`:", true)]
    #[case::a_raw_string("rs", "let s = r#\"say \"hi\"", true)]
    #[case::a_quote_as_a_character("rs", "fn f<'a>() -> char { '\"' }", false)]
    #[case::a_glob_in_a_string("js", "glob('src/*')", false)]
    #[case::a_glob_in_a_regex("js", "s.split(/[/*]/)", false)]
    #[case::a_template_which_the_fence_would_end("js", "const s = `", false)]
    #[case::an_appended_constant("rb", "list << NAME", false)]
    #[case::a_squiggly_heredoc("rb", "text = <<~DOC", true)]
    fn a_fence_after_this_code_is_quoted(#[case] tag: &str, #[case] code: &str, #[case] expected: bool) {
        let mut lexer = lexer(tag);
        code.lines().for_each(|line| lexer.read(line, |_| ()));
        assert_eq!(lexer.quotes("```"), expected);
    }

    #[test]
    fn a_yaml_block_ends_at_its_keys_indent() {
        let mut lexer = lexer("yaml");
        lexer.read("body: |-", |_| ());
        assert!(lexer.quotes("  ```") && !lexer.quotes("```"));
    }

    #[test]
    fn code_is_what_lies_outside_strings_and_comments() {
        let (line, mut code) = ("é(\"a\\\"\", /* b */ '\"') // c", String::new());
        lexer("c").read(line, |bytes| code += &line[bytes]);
        assert_eq!(code, "é(,  ) ");
    }
}
