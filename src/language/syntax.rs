//! How each family of languages writes strings and comments.

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Syntax {
    /// The marks that start a comment which ends with its line.
    pub(super) line_comments: &'static [&'static str],
    /// Strings and block comments. Where one opener starts with another, the longer comes first.
    pub(super) quotes: &'static [Quote],
    pub(super) special: Special,
}

/// A string or comment between two marks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Quote {
    pub(super) open: &'static str,
    pub(super) close: &'static str,
    pub(super) spans_lines: bool,
    /// Whether a backslash escapes the next character.
    pub(super) has_escapes: bool,
    /// Whether these quotes nest, as Rust's block comments do.
    pub(super) nests: bool,
    /// Whether a doubled closing mark is an escape for that mark, as in C#'s `@"a""b"`.
    pub(super) doubles: bool,
}

/// A lexing rule that a pair of opening and closing marks cannot express.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Special {
    None,
    /// `<<EOF` quotes the lines up to `EOF`.
    Heredocs,
    /// Heredocs, backslashes outside strings, and `#` only at the start of a word.
    Shell,
    /// `key: |` quotes the lines that are indented under it.
    Yaml,
    /// A comment starts only after white space, as a value such as `url(http://a)` or `80;` needs no quotes.
    SpacedComments,
    /// `'"'` is a character literal, and `'a` does not start a string.
    Characters,
    /// `/"/` is a regular expression.
    Regexes,
    HeredocsAndRegexes,
}

const fn string(mark: &'static str) -> Quote {
    Quote { open: mark, close: mark, spans_lines: false, has_escapes: true, nests: false, doubles: false }
}

const fn long_string(mark: &'static str) -> Quote {
    Quote { spans_lines: true, ..string(mark) }
}

const fn raw(open: &'static str, close: &'static str) -> Quote {
    Quote { open, close, spans_lines: true, has_escapes: false, nests: false, doubles: false }
}

const fn syntax(
    line_comments: &'static [&'static str],
    quotes: &'static [Quote],
    special: Special,
) -> Syntax {
    Syntax { line_comments, quotes, special }
}

const DOUBLE: Quote = string("\"");
const SINGLE: Quote = string("'");
const TRIPLE: Quote = long_string("\"\"\"");
const SLASH_STAR: Quote = raw("/*", "*/");
const MARKUP_COMMENT: Quote = raw("<!--", "-->");

pub(super) const PYTHON: Syntax =
    syntax(&["#"], &[TRIPLE, long_string("'''"), DOUBLE, SINGLE], Special::None);
pub(super) const TOML: Syntax = syntax(
    &["#"],
    &[TRIPLE, raw("'''", "'''"), DOUBLE, Quote { has_escapes: false, ..SINGLE }],
    Special::None,
);
pub(super) const SHELL: Syntax = syntax(&["#"], &[long_string("\""), raw("'", "'")], Special::Shell);
pub(super) const POWERSHELL: Syntax = syntax(
    &["#"],
    &[raw("<#", "#>"), raw("@\"", "\"@"), raw("@'", "'@"), raw("\"", "\""), raw("'", "'")],
    Special::None,
);
pub(super) const YAML: Syntax = syntax(&["#"], &[DOUBLE, SINGLE], Special::Yaml);
pub(super) const RUBY: Syntax =
    syntax(&["#"], &[raw("=begin", "=end"), DOUBLE, SINGLE, string("`")], Special::HeredocsAndRegexes);
pub(super) const PHP: Syntax = syntax(&["//", "#"], &[SLASH_STAR, DOUBLE, SINGLE], Special::Heredocs);
pub(super) const HASH_COMMENTS: Syntax = syntax(&["#"], &[DOUBLE, SINGLE], Special::None);
pub(super) const INI: Syntax = syntax(&["#", ";"], &[DOUBLE], Special::SpacedComments);
pub(super) const JULIA: Syntax = syntax(&["#"], &[raw("#=", "=#"), TRIPLE, DOUBLE], Special::Characters);
pub(super) const C: Syntax = syntax(&["//"], &[SLASH_STAR, raw("R\"(", ")\""), DOUBLE], Special::Characters);
pub(super) const JAVA: Syntax = syntax(&["//"], &[SLASH_STAR, TRIPLE, DOUBLE], Special::Characters);
pub(super) const CSHARP: Syntax = syntax(
    &["//"],
    &[SLASH_STAR, raw("\"\"\"", "\"\"\""), Quote { doubles: true, ..raw("@\"", "\"") }, DOUBLE],
    Special::Characters,
);
pub(super) const DART: Syntax =
    syntax(&["//"], &[SLASH_STAR, TRIPLE, long_string("'''"), DOUBLE, SINGLE], Special::None);
pub(super) const GO: Syntax = syntax(&["//"], &[SLASH_STAR, raw("`", "`"), DOUBLE], Special::Characters);
pub(super) const RUST: Syntax = syntax(
    &["//"],
    &[
        Quote { nests: true, ..SLASH_STAR },
        raw("r####\"", "\"####"),
        raw("r###\"", "\"###"),
        raw("r##\"", "\"##"),
        raw("r#\"", "\"#"),
        raw("r\"", "\""),
        long_string("\""),
    ],
    Special::Characters,
);
pub(super) const JAVASCRIPT: Syntax =
    syntax(&["//"], &[SLASH_STAR, MARKUP_COMMENT, long_string("`"), DOUBLE, SINGLE], Special::Regexes);
pub(super) const JSON: Syntax = syntax(&["//"], &[SLASH_STAR, DOUBLE], Special::None);
pub(super) const CSS: Syntax = syntax(&["//"], &[SLASH_STAR, DOUBLE, SINGLE], Special::SpacedComments);
pub(super) const SQL: Syntax = syntax(&["--"], &[SLASH_STAR, raw("'", "'"), DOUBLE], Special::None);
pub(super) const LUA: Syntax =
    syntax(&["--"], &[raw("--[[", "]]"), raw("[[", "]]"), raw("[=[", "]=]"), DOUBLE, SINGLE], Special::None);
pub(super) const HASKELL: Syntax = syntax(&["--"], &[raw("{-", "-}"), TRIPLE, DOUBLE], Special::Characters);
pub(super) const NIX: Syntax =
    syntax(&["#"], &[SLASH_STAR, raw("''", "''"), long_string("\"")], Special::None);
pub(super) const MARKUP: Syntax = syntax(&[], &[MARKUP_COMMENT, raw("<![CDATA[", "]]>")], Special::None);
