//! The lines that open and close a block in a chat answer.

use crate::language::Language;
use crate::markdown::fence::Fence;
use crate::markdown::line::Tag;

/// aider asks for one of these tags in place of a fence when a file has fences of its own.
const TAGS: [&str; 5] = ["source", "code", "pre", "codeblock", "sourcecode"];
const TERMINALS: [&str; 9] =
    ["console", "terminal", "shell-session", "shellsession", "cmd", "bat", "batch", "csh", "tcsh"];

#[derive(Debug, Clone, Copy)]
pub(in crate::readers) enum Opener<'a> {
    /// A fence, which may stand in a list item or a quote.
    Fence(Fence<'a>),
    /// A tag such as `<source>`, with the language after it.
    Tag { name: &'static str, language: &'a str },
}

impl<'a> Opener<'a> {
    pub(in crate::readers) fn parse(line: &'a str) -> Option<Self> {
        Fence::parse_nested(line).map(Self::Fence).or_else(|| {
            let tag = Tag::leading(line).filter(|tag| !tag.closing && !tag.rest.contains([' ', '<']))?;
            Some(Self::Tag { name: TAGS.into_iter().find(|&name| name == tag.name)?, language: tag.rest })
        })
    }

    /// The same opener without its language. It borrows nothing from the line, so a stream can keep it.
    pub(in crate::readers) fn detached(self) -> Opener<'static> {
        match self {
            Self::Fence(fence) => Opener::Fence(Fence { info: "", ..fence }),
            Self::Tag { name, .. } => Opener::Tag { name, language: "" },
        }
    }

    pub(in crate::readers) fn is_closed_by(self, line: &str) -> bool {
        match self {
            Self::Fence(opener) if opener.indent < 4 => {
                Fence::parse(line).is_some_and(|fence| fence.closes(&opener))
            }
            Self::Fence(opener) => Fence::parse_nested(line).is_some_and(|fence| fence.closes(&opener)),
            Self::Tag { name, .. } => {
                Tag::leading(line).is_some_and(|tag| tag.closing && tag.name == name && tag.rest.is_empty())
            }
        }
    }

    pub(in crate::readers) fn language(self) -> Option<&'a str> {
        match self {
            Self::Fence(fence) => fence.language(),
            Self::Tag { language, .. } => Some(language).filter(|language| !language.is_empty()),
        }
    }

    /// Whether the block is marked as commands for a terminal.
    pub(in crate::readers) fn is_shell(self) -> bool {
        self.language().is_some_and(|tag| {
            let is_script = [Language::SHELL, Language::POWERSHELL].contains(&Language::of_tag(tag));
            // A Dockerfile uses the shell's lexer, but it is a file and not a list of commands.
            (is_script && !tag.ends_with("file"))
                || TERMINALS.iter().any(|known| known.eq_ignore_ascii_case(tag))
        })
    }
}
