//! The functions, classes and constants that a program defines at its top level.
//!
//! A definition is recognized by the first words of an unindented line. That needs no parser, so it works for many
//! languages, and the old text of a file does not have to be parsed.

use std::ops::Range;

use super::{Language, Lexer};
use crate::source::text::{identifiers, is_among};

const MODIFIERS: &str = "abstract async data declare default export final internal local open private pub pub(crate) pub(super) \
    public sealed static suspend unsafe";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A function or a class, or in Rust, Go and TypeScript another type.
    Item,
    Variable,
}

#[derive(Debug, Clone)]
pub(crate) struct Definition<'a> {
    pub(crate) name: &'a str,
    pub(crate) kind: Kind,
    /// Its first line, without any decorators.
    pub(crate) head: &'a str,
    /// The bytes from its first line to the next unindented statement.
    pub(crate) bytes: Range<usize>,
    /// Whether the language allows another definition of this name, because this one is an overload, is conditional, or
    /// extends an earlier one.
    pub(crate) may_repeat: bool,
    /// Whether the definition is meant to be used only in its own file.
    pub(crate) is_private: bool,
}

/// How a family of languages writes definitions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    Python,
    JavaScript,
    Rust,
    Go,
    Shell,
    /// Ruby, PHP and Lua, where a function has one definition.
    Scripting,
    /// Java, C#, Kotlin, Swift and similar languages, where a function may have several.
    Overloading,
}

impl Family {
    pub(crate) fn of_path(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1 {
            "py" | "pyw" => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => Self::JavaScript,
            "rs" => Self::Rust,
            "go" => Self::Go,
            "sh" | "bash" | "zsh" => Self::Shell,
            "rb" | "php" | "lua" => Self::Scripting,
            "java" | "cs" | "kt" | "swift" | "scala" | "dart" => Self::Overloading,
            _ => return None,
        })
    }

    fn keywords(self) -> &'static str {
        match self {
            Self::Python => "def class",
            Self::JavaScript => "function function* class interface type enum const let var",
            Self::Rust => "fn struct enum trait union type",
            Self::Go => "func type",
            Self::Shell => "function",
            Self::Scripting => "def function class module trait interface",
            Self::Overloading => "class interface enum record struct object protocol trait fun func def",
        }
    }

    /// The name that a line would define if it stood outside all strings and comments.
    fn defined_by(self, line: &str) -> Option<(&str, Kind)> {
        if !line.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return None;
        }
        let mut rest = line;
        while let Some((word, after)) = rest.split_once(' ') {
            if is_among(word, self.keywords()) {
                return self.after_keyword(word, after.trim_start_matches([' ', '*']));
            }
            if !is_among(word, MODIFIERS) && (self, word) != (Self::Rust, "const") {
                break;
            }
            rest = after;
        }
        let (name, after) = split_name(line);
        let is_assigned = after.split_once('=').is_some_and(|(target, value)| {
            (target.trim().is_empty() || target.starts_with(':')) && !value.starts_with('=')
        });
        match self {
            Self::Shell if after.trim_start().starts_with("()") => Some((name, Kind::Item)),
            Self::Python if is_assigned && !is_among(name, "else try finally except") => {
                Some((name, Kind::Variable))
            }
            _ => None,
        }
    }

    /// The names that a text seems to define. This needs no lexer, so a line in a string counts too.
    pub(crate) fn apparent_names(self, text: &str) -> impl Iterator<Item = &str> {
        text.lines().filter_map(move |line| Some(self.defined_by(line)?.0))
    }

    fn after_keyword<'a>(self, keyword: &str, rest: &'a str) -> Option<(&'a str, Kind)> {
        // A Go method stands at the top level, with its receiver before its name.
        let rest = rest
            .strip_prefix('(')
            .filter(|_| self == Self::Go)
            .and_then(|rest| rest.split_once(") "))
            .map_or(rest, |it| it.1);
        // A Lua module exports `function M.name()`.
        let member = rest
            .split('(')
            .next()
            .and_then(|path| path.rfind(['.', ':']))
            .filter(|_| (self, keyword) == (Self::Scripting, "function"));
        let (name, after) = split_name(member.map_or(rest, |at| &rest[at + 1..]));
        let is_variable = is_among(keyword, "const let var");
        let is_function = after.trim_end().ends_with(['{', '(', '>'])
            && (after.contains("=>") || after.contains("function"))
            || after.trim_start_matches([' ', '=']).starts_with('(') && after.contains("=>");
        let kind = if is_variable && !is_function { Kind::Variable } else { Kind::Item };
        (!name.is_empty()
            && !after.starts_with(['.', '-'])
            && !after.starts_with("::")
            && !is_among(name, "enum extends"))
        .then_some((name, kind))
    }

    /// The definitions of a text, in order.
    pub(crate) fn definitions<'a>(self, path: &str, text: &'a str) -> Vec<Definition<'a>> {
        let Language::Code(syntax) = Language::of_path(path) else { return Vec::new() };
        let (mut lexer, mut found) = (Lexer::new(syntax), Vec::<Definition>::new());
        let (mut start, mut is_open, mut is_conditional) = (0, false, false);
        let is_module = self == Self::JavaScript
            && (text.starts_with("export ") || text.contains("\nexport") || text.contains("module.exports"));
        for line in text.split_inclusive('\n') {
            let head = line.trim_end();
            if !lexer.is_inside(head)
                && head.starts_with(|c: char| c.is_alphabetic() || "_@#".contains(c))
                && !is_among(head, "end where")
            {
                let defined = self.defined_by(head);
                found.extend(defined.map(|(name, kind)| Definition {
                    name,
                    kind,
                    head,
                    bytes: start..start,
                    may_repeat: is_conditional || self.may_repeat(name, head),
                    is_private: self.is_private(name, head, is_module),
                }));
                let is_attribute = head.starts_with(['@', '#']);
                is_open = defined.is_some() || (is_open && head.starts_with("# "));
                is_conditional = is_attribute && (is_conditional || selects_among_definitions(head));
            }
            lexer.read(head, |_| ());
            start += line.len();
            if let Some(last) = found.last_mut().filter(|_| is_open) {
                last.bytes.end = start;
            }
        }
        found
    }

    fn may_repeat(self, name: &str, head: &str) -> bool {
        let has = |words: &str| {
            identifiers(head).take_while(|word| *word != name).any(|word| is_among(word, words))
        };
        name == "_"
            || match self {
                Self::JavaScript => {
                    has("interface type enum declare var") || (has("function") && head.ends_with(';'))
                }
                Self::Go => name == "init" || head.starts_with("func ("),
                Self::Scripting => {
                    has("class module")
                        || head.split('(').next().is_some_and(|path| path.contains(['.', ':']))
                }
                Self::Overloading => true,
                Self::Python | Self::Rust | Self::Shell => false,
            }
    }

    fn is_private(self, name: &str, head: &str, is_module: bool) -> bool {
        match self {
            Self::JavaScript if is_module => !head.starts_with("export "),
            Self::Rust => !head.starts_with("pub"),
            Self::Go => name.starts_with(char::is_lowercase),
            _ => name.starts_with('_') || head.starts_with("private ") || head.starts_with("local "),
        }
    }
}

/// Whether a decorator or an attribute marks one of several definitions of a name.
fn selects_among_definitions(line: &str) -> bool {
    !line.starts_with("# ")
        && ["cfg", "overload", "dispatch", "register", "multimethod", "setter"]
            .iter()
            .any(|word| line.contains(word))
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Family;

    #[rstest]
    #[case(
        "a.py",
        "async def a():\n    def b(): ...\nclass C(D):\n    e = 1\nF: int = 1\nif F == 2: g()\n",
        "a C F"
    )]
    #[case("a.py", "s = \"\"\"\ndef a(): ...\n\"\"\"\n", "s")]
    #[case(
        "a.ts",
        "export default async function a() {}\nconst b = (x) => x;\nconst { c } = d;\ntype E = 1;\n",
        "a b E"
    )]
    #[case(
        "a.rs",
        "pub(crate) const fn a() {}\nimpl B {\n    fn c() {}\n}\nstruct B;\n/*\nfn d() {}\n*/\n",
        "a B"
    )]
    #[case("a.go", "func (s *S) A() {}\nfunc b() {}\ntype S struct{}\n", "A b S")]
    #[case("a.sh", "a() {\n  b\n}\nfunction c {\n  a\n}\na\n", "a c")]
    fn top_level_names(#[case] path: &str, #[case] text: &str, #[case] expected: &str) {
        let found = Family::of_path(path).unwrap().definitions(path, text);
        assert_eq!(found.iter().map(|it| it.name).collect::<Vec<_>>().join(" "), expected);
    }
}
