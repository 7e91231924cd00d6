//! Fence lines, and how they pair up.

use std::fmt;
use std::ops::Range;

use super::line::strip_bullet;
use crate::source::text::{self, MARGIN, SPACE};
use crate::source::{Source, Splice};

/// A line that can open a fenced block, or close one if it is bare.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fence<'a> {
    /// The bytes before the run of marks.
    pub(crate) indent: usize,
    pub(crate) mark: u8,
    pub(crate) length: usize,
    pub(crate) info: &'a str,
}

impl<'a> Fence<'a> {
    /// Reads a line as CommonMark does outside any list or quote.
    pub(crate) fn parse(line: &'a str) -> Option<Self> {
        Self::starting_at(line, line.len() - text::dedent(line, 3).len())
    }

    /// Reads a fence behind any indent, quote marks and list markers.
    pub(crate) fn parse_nested(line: &'a str) -> Option<Self> {
        let mut rest = line.trim_start_matches(MARGIN);
        while let Some(item) = strip_bullet(rest) {
            rest = item.trim_start_matches(MARGIN);
        }
        Self::starting_at(line, line.len() - rest.len())
    }

    pub(crate) fn starting_at(line: &'a str, indent: usize) -> Option<Self> {
        let rest = line.get(indent..)?;
        let mark = rest.bytes().next().filter(|mark| matches!(mark, b'`' | b'~'))?;
        let length = rest.bytes().take_while(|&byte| byte == mark).count();
        let info = rest[length..].trim_matches(SPACE);
        (length >= 3 && !(mark == b'`' && info.contains('`'))).then_some(Self { indent, mark, length, info })
    }

    pub(crate) fn is_bare(&self) -> bool {
        self.info.is_empty()
    }

    pub(crate) fn language(&self) -> Option<&'a str> {
        self.info.split_whitespace().next()
    }

    pub(crate) fn is_markdown(&self) -> bool {
        self.has_language(&["markdown", "md"])
    }

    /// Whether the block is tagged as a kind of text in which fence lines are at home.
    pub(crate) fn holds_prose(&self) -> bool {
        self.is_markdown()
            || self.has_language(&["mdx", "gfm", "rmd", "rst", "text", "txt", "plaintext", "adoc"])
    }

    fn has_language(&self, names: &[&str]) -> bool {
        self.language().is_some_and(|language| names.iter().any(|name| name.eq_ignore_ascii_case(language)))
    }

    /// Whether this line is too long to stand inside the block that `outer` opens.
    pub(crate) fn collides_with(&self, outer: &Fence) -> bool {
        self.mark == outer.mark && self.length >= outer.length
    }

    pub(crate) fn closes(&self, outer: &Fence) -> bool {
        self.is_bare() && self.collides_with(outer)
    }

    /// The run of marks alone.
    pub(crate) fn run(&self) -> String {
        char::from(self.mark).to_string().repeat(self.length)
    }

    /// This fence, made long enough to hold every fence in `inner`.
    pub(crate) fn around<'b>(self, inner: impl IntoIterator<Item = Fence<'b>>) -> Self {
        let inner = inner.into_iter().filter(|inner| inner.mark == self.mark);
        Self { length: inner.map(|inner| inner.length + 1).fold(self.length, usize::max), ..self }
    }

    /// The edit that gives this fence, on the line that starts at `start`, the run of `other`.
    pub(crate) fn resize(&self, start: usize, other: &Fence) -> Splice {
        Splice::replace(start + self.indent..start + self.indent + self.length, other.run())
    }
}

impl fmt::Display for Fence<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.length, if self.mark == b'`' { "backticks" } else { "tildes" })
    }
}

/// The fence lines among `lines`.
pub(crate) fn scan<'a>(
    source: &Source<'a>,
    lines: Range<usize>,
) -> impl DoubleEndedIterator<Item = (usize, Fence<'a>)> {
    lines
        .filter(|&line| source.may_start_with(line, |byte| matches!(byte, b'`' | b'~')))
        .filter_map(|line| Some((line, Fence::parse(source.line(line))?)))
}

/// `text`, which has no final line break, as a block whose fence nothing in it can close.
pub(crate) fn enclose(language: &str, text: &str) -> String {
    let shortest = Fence { indent: 0, mark: b'`', length: 3, info: language };
    let run = shortest.around(text.lines().filter_map(Fence::parse)).run();
    format!("{run}{language}\n{text}\n{run}\n")
}

/// The blocks that are open, paired as an author means them: a tagged fence opens a block even
/// inside another one, where CommonMark sees only text.
#[derive(Debug, Default)]
pub(crate) struct Nest<'a> {
    open: Vec<Fence<'a>>,
}

impl<'a> Nest<'a> {
    pub(crate) fn feed(&mut self, fence: Fence<'a>) {
        // As in ``` */, which ends a block that opened in the middle of a line.
        let is_closer = fence.info.starts_with(['*', '"', '\'', ')', ']', '}', ',', ';', '-']);
        match self.open.last() {
            Some(top) if !fence.collides_with(top) => {}
            Some(_) if fence.is_bare() || is_closer => self.open.truncate(self.open.len() - 1),
            None if is_closer => {}
            _ => self.open.push(fence),
        }
    }

    pub(crate) fn depth(&self) -> usize {
        self.open.len()
    }

    pub(crate) fn is_balanced(&self) -> bool {
        self.open.is_empty()
    }

    pub(crate) fn has_open_tag(&self) -> bool {
        self.open.iter().any(|fence| !fence.is_bare())
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("```", Some((3, "")))]
    #[case("   ~~~~ a `b` ", Some((4, "a `b`")))]
    #[case("``", None)]
    #[case("    ```", None)]
    #[case("\t```", None)]
    #[case("```a```", None)]
    #[case("x ```", None)]
    fn fence_lines(#[case] line: &str, #[case] expected: Option<(usize, &str)>) {
        assert_eq!(Fence::parse(line).map(|fence| (fence.length, fence.info)), expected);
    }

    #[rstest]
    #[case(&["```md", "```sh", "```", "```"], 0)]
    #[case(&["````", "```sh", "````"], 0)]
    #[case(&["```md", "```sh", "```"], 1)]
    fn nesting(#[case] lines: &[&str], #[case] depth: usize) {
        let mut nest = Nest::default();
        lines.iter().for_each(|line| nest.feed(Fence::parse(line).unwrap()));
        assert_eq!(nest.depth(), depth);
    }
}
