//! Parses fence lines, and tracks which block they open or close.

use std::fmt;

use super::line::strip_bullet;
use crate::source::text::{self, MARGIN};
use crate::source::{Line, Lines, Source, Splice};

/// A line that can open a fenced block. A bare fence, which has no info string, can also close a block.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fence<'a> {
    /// The number of bytes before the backticks or tildes.
    pub(crate) indent: usize,
    pub(crate) mark: u8,
    pub(crate) length: usize,
    pub(crate) info: &'a str,
}

impl<'a> Fence<'a> {
    pub(crate) const SHORTEST: usize = 3;

    /// Reads a line as CommonMark does outside any list or quote.
    pub(crate) fn parse(line: &'a str) -> Option<Self> {
        Self::starting_at(line, line.len() - text::dedent(line, 3).len())
    }

    /// Reads a fence that may follow any indent, quote marks and list markers.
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
        let info = text::trim(&rest[length..]);
        (length >= Self::SHORTEST && !(mark == b'`' && info.bytes().any(|byte| byte == mark)))
            .then_some(Self { indent, mark, length, info })
    }

    pub(crate) fn is_bare(&self) -> bool {
        self.info.is_empty()
    }

    pub(crate) fn language(&self) -> Option<&'a str> {
        self.info.split_whitespace().next()
    }

    pub(crate) fn is_markdown(&self) -> bool {
        self.language()
            .is_some_and(|tag| tag.eq_ignore_ascii_case("markdown") || tag.eq_ignore_ascii_case("md"))
    }

    /// Whether this fence has the same character as `outer`, and is at least as long. Such a fence cannot be nested in
    /// the block that `outer` opens.
    pub(crate) fn collides_with(&self, outer: &Fence) -> bool {
        self.mark == outer.mark && self.length >= outer.length
    }

    pub(crate) fn closes(&self, outer: &Fence) -> bool {
        self.is_bare() && self.collides_with(outer)
    }

    /// The backticks or tildes, without the indent and the info string.
    pub(crate) fn run(&self) -> String {
        char::from(self.mark).to_string().repeat(self.length)
    }

    /// This fence, made long enough to hold every fence in `inner`.
    pub(crate) fn around<'b>(self, inner: impl IntoIterator<Item = Fence<'b>>) -> Self {
        let inner = inner.into_iter().filter(|inner| inner.mark == self.mark);
        Self { length: inner.map(|inner| inner.length + 1).fold(self.length, usize::max), ..self }
    }

    /// The edit that replaces this fence's backticks or tildes with those of `other`. `start` is the offset of this
    /// fence's line.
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
    lines: Lines,
) -> impl DoubleEndedIterator<Item = (Line, Fence<'a>)> {
    lines.iter().filter_map(|line| Some((line, fence_on(source, line)?)))
}

#[inline]
fn fence_on<'a>(source: &Source<'a>, line: Line) -> Option<Fence<'a>> {
    if source.may_start_with(line, |byte| matches!(byte, b'`' | b'~')) {
        Fence::parse(source.line(line))
    } else {
        None
    }
}

/// Tracks, line by line, whether a fenced block is open.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tracker {
    opener: Option<Fence<'static>>,
}

impl Tracker {
    /// Advances by one line, given that line's fence if it has one. Returns whether the line is part of a block. The
    /// opening and closing fences count as part of the block.
    pub(crate) fn read(&mut self, fence: Option<Fence>) -> bool {
        let was_open = self.is_open();
        match (self.opener, fence) {
            (None, Some(fence)) => self.opener = Some(Fence { info: "", ..fence }),
            (Some(opener), Some(fence)) if fence.closes(&opener) => self.opener = None,
            _ => {}
        }
        was_open || fence.is_some()
    }

    pub(crate) fn is_open(&self) -> bool {
        self.opener.is_some()
    }
}

/// The opening line of the block that is still open after `lines`. Assumes that no fence is in a list or a quote.
pub(crate) fn open_at(source: &Source, lines: Lines) -> Option<Line> {
    left_open(scan(source, lines)).map(|(line, _)| line)
}

/// The fence that opens a block which no later fence closes.
pub(crate) fn left_open<'a>(fences: impl Iterator<Item = (Line, Fence<'a>)>) -> Option<(Line, Fence<'a>)> {
    let mut blocks = Tracker::default();
    fences.fold(None, |opener, (line, fence)| {
        blocks.read(Some(fence));
        opener.or(Some((line, fence))).filter(|_| blocks.is_open())
    })
}

/// The first non-blank line, if it is a fence. Such a fence may wrap the whole text.
pub(crate) fn wrapper(source: &Source) -> Option<Line> {
    source.non_blank(source.all()).next().filter(|&first| Fence::parse(source.line(first)).is_some())
}

/// The lines from which to detect a text's format. These are the lines outside fenced blocks, or all lines if a fence
/// may wrap the whole text.
pub(crate) fn lines_for_detection(source: &Source) -> Vec<Line> {
    if wrapper(source).is_some() { source.all().iter().collect() } else { outside_blocks(source).collect() }
}

/// The lines outside fenced blocks. Assumes that no fence is in a list or a quote.
pub(crate) fn outside_blocks(source: &Source) -> impl Iterator<Item = Line> {
    let mut blocks = Tracker::default();
    source.all().iter().filter(move |&line| !blocks.read(fence_on(source, line)))
}

/// Wraps `text` in a fence that is longer than every fence inside it. `text` must have no final line break.
pub(crate) fn enclose(language: &str, text: &str) -> String {
    let shortest = Fence { indent: 0, mark: b'`', length: Fence::SHORTEST, info: language };
    let run = shortest.around(text.lines().filter_map(Fence::parse)).run();
    format!("{run}{language}\n{text}\n{run}\n")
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
}
