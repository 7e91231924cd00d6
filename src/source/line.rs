//! Types for lines, so that a 0-based index cannot be confused with a 1-based line number.

use std::fmt;
use std::ops::{Add, AddAssign, Sub};

/// A line of a text. It displays as its number, counted from 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Line(u32);

impl Line {
    pub(crate) const FIRST: Self = Self(0);

    /// The line with this number, counted from 1.
    pub(crate) fn numbered(number: usize) -> Self {
        Self::FIRST + number - 1
    }

    pub(crate) fn number(self) -> usize {
        self.index() + 1
    }

    /// How many lines come before this one.
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    /// From this line up to `end`, which is left out.
    pub(crate) fn up_to(self, end: Self) -> Lines {
        Lines { start: self, end }
    }

    /// From this line to `last`, which is included.
    pub(crate) fn through(self, last: Self) -> Lines {
        self.up_to(last + 1)
    }

    pub(crate) fn alone(self) -> Lines {
        self.through(self)
    }
}

impl Add<usize> for Line {
    type Output = Self;

    fn add(self, lines: usize) -> Self {
        Self(self.0 + lines as u32)
    }
}

impl AddAssign<usize> for Line {
    fn add_assign(&mut self, lines: usize) {
        *self = *self + lines;
    }
}

/// Subtraction saturates at the first line.
impl Sub<usize> for Line {
    type Output = Self;

    fn sub(self, lines: usize) -> Self {
        Self(self.0.saturating_sub(lines as u32))
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// A range of consecutive lines. `end` is the line after the last.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Lines {
    pub(crate) start: Line,
    pub(crate) end: Line,
}

impl Lines {
    pub(crate) fn iter(self) -> impl DoubleEndedIterator<Item = Line> + Clone {
        (self.start.0..self.end.0).map(Line)
    }

    pub(crate) fn len(self) -> usize {
        self.end.index().saturating_sub(self.start.index())
    }

    pub(crate) fn is_empty(self) -> bool {
        self.end <= self.start
    }

    pub(crate) fn contains(self, line: Line) -> bool {
        self.start <= line && line < self.end
    }

    /// The last line, or `start` if the range is empty.
    pub(crate) fn last(self) -> Line {
        (self.end - 1).max(self.start)
    }

    pub(crate) fn after_first(self) -> Self {
        (self.start + 1).up_to(self.end.max(self.start + 1))
    }

    /// The range without its first and last line. For a fenced block, these are the lines between the fences.
    pub(crate) fn inner(self) -> Self {
        self.start.up_to(self.last()).after_first()
    }
}
