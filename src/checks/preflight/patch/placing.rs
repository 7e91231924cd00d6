//! Finds where the hunks of a patch go in a file, and checks that no other placement fits.
//!
//! One pass puts each hunk as early as possible, and a second pass as late as possible. Any other placement lies
//! between those two, so the placement is unique if both passes agree. Each pass reads the file once.

use std::ops::Range;

use memchr::memmem;

use super::file::{PatchedFile, lacks_line_break, split};
use crate::plan::Hunk;
use crate::workspace::Obstacle;

/// At most this many repeated anchors of a hunk are dropped, because each costs a search of the file.
const MAX_REPEATED_ANCHORS: usize = 4;

/// The conditions that a hunk's place must meet. Lines are counted from 0.
pub(super) struct HunkTarget<'a> {
    /// The old lines, with a line feed before and after each.
    framed: String,
    length: usize,
    pub(super) anchors: &'a [String],
    /// The line number that the patch gives. It is used only if the old lines match there.
    pub(super) line: Option<usize>,
    /// Whether the line number can be trusted, so that the hunk needs no old lines.
    pub(super) is_line_known: bool,
    at_end: bool,
}

/// Why a hunk has no place. Lines are counted from 1.
pub(super) enum Misplaced<'a> {
    NoMatch,
    NoAnchor(&'a str),
    NotAtEnd,
    PastTheEnd { lines: usize },
    OutOfOrder { line: usize },
    NoContext,
    Ambiguous { first: usize, last: usize },
}

/// The lines of each hunk, or else the hunks that have no place, by their indices.
type Placing<'a> = Result<Vec<Range<usize>>, Vec<(usize, Misplaced<'a>)>>;

/// With `may_reorder`, the hunks may be in any order if each matches in exactly one place. `spend` is called with the
/// cost of each search beyond the two passes.
pub(super) fn place<'a>(
    file: &PatchedFile,
    hunks: &[HunkTarget<'a>],
    may_reorder: bool,
    mut spend: impl FnMut(usize) -> Result<(), Obstacle>,
) -> Result<Placing<'a>, Obstacle> {
    let (mut places, mut misplaced, mut from) = (Vec::new(), Vec::new(), 0);
    for (nth, hunk) in hunks.iter().enumerate() {
        match hunk.earliest(file, from) {
            Ok(start) => {
                from = start + hunk.length;
                places.push(start..from);
            }
            Err(why) => {
                let anchor_search = if hunk.anchors.is_empty() { 0 } else { 128 * file.len() };
                spend(4 * file.plain.len() + anchor_search)?;
                misplaced.push((nth, why));
            }
        }
    }
    if misplaced.is_empty() {
        let mut end = file.len();
        for (nth, (hunk, place)) in hunks.iter().zip(&places).enumerate().rev() {
            let last = hunk.last_match(file, end).unwrap_or(place.start);
            if last != place.start {
                misplaced.push((nth, Misplaced::Ambiguous { first: place.start + 1, last: last + 1 }));
            }
            end = hunk.latest_anchor(file, last);
        }
    } else if may_reorder && misplaced.iter().all(|(_, why)| matches!(why, Misplaced::OutOfOrder { .. })) {
        spend(2 * hunks.len() * file.plain.len())?;
        return Ok(in_any_order(file, hunks).ok_or(misplaced));
    }
    Ok(if misplaced.is_empty() { Ok(places) } else { Err(misplaced) })
}

/// The place of each hunk, if each matches in exactly one place and no two places overlap.
fn in_any_order(file: &PatchedFile, hunks: &[HunkTarget]) -> Option<Vec<Range<usize>>> {
    let only_place = |hunk: &HunkTarget| {
        let first = hunk.earliest(file, 0).ok()?;
        (hunk.last_match(file, file.len())? == first).then_some(first..first + hunk.length)
    };
    let places: Vec<_> = hunks.iter().map(only_place).collect::<Option<_>>()?;
    let mut sorted = places.clone();
    sorted.sort_by_key(|lines| (lines.start, lines.end));
    sorted.is_sorted_by(|one, next| one.end <= next.start).then_some(places)
}

impl<'a> HunkTarget<'a> {
    pub(super) fn new(hunk: &Hunk<'a>) -> Self {
        let lines = || hunk.old.text.split_inclusive('\n');
        let lacks_final_break = lacks_line_break(hunk.old.text) || lacks_line_break(hunk.new.text);
        Self {
            framed: ["\n"].into_iter().chain(lines().flat_map(|line| [split(line, '\n').0, "\n"])).collect(),
            length: lines().count(),
            anchors: hunk.position.map_or(&[], |position| &position.anchors),
            line: hunk.position.and_then(|position| position.line?.checked_sub(1)),
            is_line_known: false,
            at_end: lacks_final_break || hunk.position.is_some_and(|position| position.at_end),
        }
    }

    /// In a diff, the text after `@@` is only a heading and not an anchor. If the heading first occurs below the hunk's
    /// lines, the line number is probably wrong, and is dropped.
    pub(super) fn check_line_against_heading(&mut self, file: &PatchedFile) {
        let heading = std::mem::take(&mut self.anchors).first();
        let found = heading.and_then(|heading| memmem::find(file.plain.as_bytes(), heading.as_bytes()));
        let length = self.length;
        self.line.take_if(|line| found.is_some_and(|at| file.line_after(at) > line.saturating_add(length)));
    }

    /// Models repeat an anchor, such as `@@ class A`, for each hunk under it. If the file has that anchor only once,
    /// the search for the previous hunk has already passed it, so the repeat is dropped.
    pub(super) fn drop_repeated_anchors(&mut self, previous: &Hunk, file: &PatchedFile) {
        let shared = previous.position.iter().flat_map(|it| &it.anchors).zip(self.anchors);
        let is_only = |anchor: &str| memmem::find_iter(file.plain.as_bytes(), anchor).nth(1).is_none();
        let passed = shared
            .take_while(|(earlier, own)| earlier == own && is_only(own))
            .take(MAX_REPEATED_ANCHORS)
            .count();
        self.anchors = &self.anchors[passed..];
    }

    fn matches_at(&self, file: &PatchedFile, line: usize) -> bool {
        line <= file.len() && file.plain[file.offset(line)..].starts_with(&self.framed)
    }

    /// The one line at which the hunk must start, if its line number or the end of the file settles that.
    fn fixed_line(&self, file: &PatchedFile) -> Option<usize> {
        if self.at_end {
            return Some(file.len().saturating_sub(self.length));
        }
        self.line.filter(|&line| (self.length > 0 || self.is_line_known) && self.matches_at(file, line))
    }

    fn first_match(&self, file: &PatchedFile, from: usize) -> Option<usize> {
        let start = file.offset(from);
        memmem::find(&file.plain.as_bytes()[start..], self.framed.as_bytes())
            .map(|at| file.line_after(start + at))
    }

    /// The start of the hunk's last match that ends before the line `end`.
    fn last_match(&self, file: &PatchedFile, end: usize) -> Option<usize> {
        let search = || memmem::rfind(&file.plain.as_bytes()[..=file.offset(end)], self.framed.as_bytes());
        self.fixed_line(file).or_else(|| search().map(|at| file.line_after(at)))
    }

    fn earliest(&self, file: &PatchedFile, from: usize) -> Result<usize, Misplaced<'a>> {
        if self.length == 0 {
            match self.line.filter(|_| self.is_line_known) {
                Some(line) if line > file.len() => return Err(Misplaced::PastTheEnd { lines: file.len() }),
                Some(line) if self.at_end && line < file.len() => return Err(Misplaced::NotAtEnd),
                None if !self.at_end && file.len() > 0 => return Err(Misplaced::NoContext),
                _ => {}
            }
        }
        // The last anchor may also be the hunk's own first line.
        let (mut after_anchors, mut next) = (from, from);
        for anchor in self.anchors {
            after_anchors = (next..file.len())
                .find(|&line| is_anchor(file, line, anchor))
                .ok_or(Misplaced::NoAnchor(anchor))?;
            next = after_anchors + 1;
        }
        let found = match self.fixed_line(file) {
            Some(line) => Some(line).filter(|&line| line >= after_anchors && self.matches_at(file, line)),
            None => self.first_match(file, after_anchors),
        };
        found.ok_or_else(|| match (self.first_match(file, 0), self.anchors.last()) {
            (None, _) => Misplaced::NoMatch,
            _ if self.at_end && !self.matches_at(file, file.len().saturating_sub(self.length)) => {
                Misplaced::NotAtEnd
            }
            (_, Some(anchor)) if self.first_match(file, from).is_some() => Misplaced::NoAnchor(anchor),
            (Some(first), _) => Misplaced::OutOfOrder { line: self.fixed_line(file).unwrap_or(first) + 1 },
        })
    }

    /// The last line that the hunk's first anchor can be on, if the hunk starts at `start`. With no anchor, `start`.
    fn latest_anchor(&self, file: &PatchedFile, start: usize) -> usize {
        let (mut line, mut end) = (start, file.len().min(start + 1));
        for anchor in self.anchors.iter().rev() {
            line = (0..end).rfind(|&line| is_anchor(file, line, anchor)).unwrap_or(line);
            end = line;
        }
        line
    }
}

fn is_anchor(file: &PatchedFile, line: usize, anchor: &str) -> bool {
    file.plain[file.bytes(line..line + 1)].trim() == anchor.trim()
}
