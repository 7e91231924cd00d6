//! The check for a language without a parser: its brackets and quotes must match, outside strings and comments.

use super::Verdict;
use crate::language::{Language, Lexer, unquoted};
use crate::source::text::is_among;

/// The lexer knows every kind of string and comment in these languages, so even a new file can be checked.
const EXACT: &str = "c h cc cpp cxx hh hpp cs css scss go java proto sol";
/// The lexer misreads some strings in these languages, so a file is checked only if its brackets matched before the
/// plan.
const APPROXIMATE: &str = "cjs cts cu dart gradle groovy hcl js json5 jsx kt kts less lua mjs mm mts nix php pl pm ps1 psm1 py \
    pyi r rb rs scala sql svelte swift tf tfvars ts tsx vue zig";
const SHELLS: &str = "sh bash zsh ksh";
/// In these languages, markup or a regular expression may have an unmatched quote.
const LONE_QUOTES: &str = "cjs cts js jsx mjs mts pl pm svelte ts tsx vue zig";
/// In these languages, any string may span several lines.
const LONG_STRINGS: &str = "php r rb";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Rules {
    language: Language,
    is_exact: bool,
    quotes: UnclosedQuote,
}

/// How to treat a quote that is not closed on its line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum UnclosedQuote {
    Ignored,
    /// A later line must close the quote.
    LongString,
    Fault,
}

impl Rules {
    pub(super) fn of_extension(extension: &str) -> Option<Self> {
        [EXACT, APPROXIMATE, SHELLS].iter().any(|list| is_among(extension, list)).then(|| Self {
            language: Language::of_tag(extension),
            is_exact: is_among(extension, EXACT),
            quotes: match extension {
                _ if is_among(extension, LONE_QUOTES) => UnclosedQuote::Ignored,
                _ if is_among(extension, LONG_STRINGS) => UnclosedQuote::LongString,
                _ => UnclosedQuote::Fault,
            },
        })
    }

    pub(super) fn is_exact(self, text: &str) -> bool {
        if self.language == Language::SHELL {
            return curly_quote(text).is_some();
        }
        // The lexer misreads `#if 0` blocks, strings continued with a backslash, raw strings with custom delimiters,
        // and interpolated strings.
        let may_mislead = ["#if 0", "\\\n", "R\"", "$\""];
        self.is_exact && !may_mislead.iter().any(|mark| text.contains(mark))
    }

    pub(super) fn check(mut self, text: &str) -> Verdict {
        // After `?>`, a PHP file continues as HTML, where quotes need not match.
        if self.quotes == UnclosedQuote::LongString && text.contains("?>") {
            self.quotes = UnclosedQuote::Ignored;
        }
        let Language::Code(syntax) = self.language else { return Verdict::Valid };
        if let Some(at) = curly_quote(text).filter(|_| self.language == Language::SHELL) {
            return Verdict::invalid_at(text, at, CURLY_QUOTE_REASON);
        }
        let (mut lexer, mut open, mut last_line_in_code) = (Lexer::new(syntax), Vec::new(), 1);
        let (has_preprocessor, mut is_in_first_branch) = (text.contains("#endif"), in_first_branches());
        for (number, line) in (1..).zip(text.lines()) {
            // A one-line macro may expand to an unmatched bracket.
            let is_macro = line.starts_with("#define ") && !line.ends_with('\\');
            let counts = (!has_preprocessor || is_in_first_branch(line)) && !is_macro;
            if !lexer.is_inside(line) {
                last_line_in_code = number;
            }
            let mut fault = None;
            lexer.read(line, |code| {
                if counts && fault.is_none() {
                    fault = self.read(&line[code], number, &mut open);
                }
            });
            if let Some(reason) = fault {
                return Verdict::Invalid { reason, line: number };
            }
        }
        match open.pop() {
            _ if lexer.is_inside("") => Verdict::Invalid {
                reason: "a string, comment or heredoc is never closed".into(),
                line: last_line_in_code,
            },
            Some((opener, line)) => Verdict::Invalid { reason: format!("`{opener}` is never closed"), line },
            None => Verdict::Valid,
        }
    }

    /// Follows the brackets in a stretch of code, and returns its first fault.
    fn read(self, code: &str, line: usize, open: &mut Vec<(char, usize)>) -> Option<String> {
        code.chars().find_map(|c| match (c, open.last()) {
            (_, Some(&(quote @ ('"' | '\''), _))) => {
                open.pop_if(|_| c == quote);
                None
            }
            ('"' | '\'', _) if self.quotes == UnclosedQuote::LongString => {
                open.push((c, line));
                None
            }
            _ => self.read_mark(c, line, open),
        })
    }

    fn read_mark(self, c: char, line: usize, open: &mut Vec<(char, usize)>) -> Option<String> {
        let (is_shell, checks_quotes) =
            (self.language == Language::SHELL, self.quotes != UnclosedQuote::Ignored);
        match c {
            // A pattern of `case` has a closing parenthesis and no opening one, and `[` is a command.
            '(' | ')' | '[' | ']' | '"' if is_shell => None,
            '(' | '[' | '{' => {
                open.push((c, line));
                None
            }
            ')' | ']' | '}' => match open.pop() {
                Some((opener, _)) if matches!((opener, c), ('(', ')') | ('[', ']') | ('{', '}')) => None,
                Some((opener, from)) => Some(format!("`{c}` does not close the `{opener}` of line {from}")),
                None => Some(format!("`{c}` has no matching opening bracket")),
            },
            '"' if checks_quotes => Some("a string does not end on its line".to_owned()),
            // PowerShell accepts curly quotes as string delimiters.
            '“' | '‘' if checks_quotes && !is_shell && self.language != Language::POWERSHELL => {
                Some(CURLY_QUOTE_REASON.to_owned())
            }
            _ => None,
        }
    }
}

/// Returns a filter that rejects the lines in a preprocessor's `#else` and `#elif` branches. Each branch may open the
/// same bracket, so only the first branch is counted.
fn in_first_branches() -> impl FnMut(&str) -> bool {
    let (mut depth, mut skipped_at) = (0_usize, None);
    move |line| {
        match line.trim_start().strip_prefix('#').and_then(|rest| rest.split_whitespace().next()) {
            Some("if" | "ifdef" | "ifndef") => depth += 1,
            Some("else" | "elif" | "elseif") if depth > 0 => _ = skipped_at.get_or_insert(depth),
            Some("endif") => {
                skipped_at.take_if(|at| *at == depth);
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
        skipped_at.is_none()
    }
}

const CURLY_QUOTE_REASON: &str = "a curly quote stands where a string should start";

/// Where a shell script has a curly quote at the start of a word, outside its strings, comments and heredocs.
pub(crate) fn curly_quote(script: &str) -> Option<usize> {
    if script.is_ascii() {
        return None;
    }
    unquoted(Language::SHELL, "", script).into_iter().find_map(|code| {
        let mut quotes =
            script[code.clone()].match_indices(['“', '”', '‘', '’']).map(|(at, _)| code.start + at);
        quotes.find(|&at| script[..at].ends_with([' ', '\t', '=', '(']))
    })
}
