//! Which old lines a block drops, and where.
//!
//! A line that occurs exactly once in both the old and the new text is an anchor. The lines between two anchors form a
//! gap. This is less precise than a diff, but takes linear time on any input.

use foldhash::{HashMap, HashMapExt, HashSet};

use super::notice::{comment, is_stub};
use crate::checks::hazards::payload::Payload;
use crate::source::text::{identifiers, trimmed_lines};

/// This many lines of a gap, and this many words of a line, are compared to find the lines that are only reworded.
const MAX_COMPARED: usize = 24;
/// Longer texts are not aligned, which bounds memory. No model writes such a block.
const MAX_LINES: usize = 200_000;

pub(super) struct Alignment<'p, 'a> {
    payload: &'p Payload<'a>,
    /// The lines that are not blank, without their indent.
    old: Vec<&'a str>,
    new: Vec<&'a str>,
    old_places: Places<'a>,
    new_places: Places<'a>,
    /// For each line that occurs once in both texts, its index in `new` and its index in `old`.
    anchors: Vec<(usize, usize)>,
    /// A cache of the last gap that was measured, with the number of anchors before it.
    latest: Option<(usize, Gap)>,
    /// How many more old lines may be read. Gaps overlap where lines were reordered, so the time needs this bound.
    allowance: usize,
}

/// The number of each line, or `None` for a line that occurs more than once.
type Places<'a> = HashMap<&'a str, Option<usize>>;

/// How many lines of code or prose are dropped and added between two anchors. A reworded line counts as neither dropped
/// nor added.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub(super) dropped: usize,
    pub(super) added: usize,
    /// Whether a comment is dropped too. If so, a new comment may only be a rewording of it.
    pub(super) drops_comments: bool,
}

impl<'p, 'a> Alignment<'p, 'a> {
    /// `None` if the block drops no line.
    pub(super) fn of(payload: &'p Payload<'a>) -> Option<Self> {
        let lines = |text: &'a str| {
            let lines: Vec<_> = trimmed_lines(text).take(MAX_LINES).collect();
            Some(lines).filter(|lines| (1..MAX_LINES).contains(&lines.len()))
        };
        let (old, new) = (lines(payload.replaced()?)?, lines(payload.text)?);
        let new_places = places(&new);
        old.iter().find(|line| !new_places.contains_key(*line))?;
        let (old_places, allowance) = (places(&old), 8 * old.len());
        let anchors = new.iter().filter_map(|line| new_places[line].zip(*old_places.get(line)?)).collect();
        Some(Self { payload, old, new, old_places, new_places, anchors, latest: None, allowance })
    }

    pub(super) fn is_added(&self, line: &str) -> bool {
        !self.old_places.contains_key(line.trim())
    }

    /// The gap that holds the `nth` new line that is not blank.
    pub(super) fn gap_at(&mut self, nth: usize) -> Gap {
        let passed = self.anchors.partition_point(|anchor| anchor.0 < nth);
        if let Some((_, gap)) = self.latest.filter(|latest| latest.0 == passed) {
            return gap;
        }
        let (new_start, old_start) =
            self.anchors[..passed].last().map_or((0, 0), |anchor| (anchor.0 + 1, anchor.1 + 1));
        let (new_end, old_end) =
            self.anchors.get(passed).copied().unwrap_or((self.new.len(), self.old.len()));
        let old = self
            .old
            .get(old_start..old_end)
            .filter(|lines| lines.len() <= self.allowance)
            .unwrap_or_default();
        self.allowance -= old.len();
        let dropped: Vec<&str> =
            old.iter().copied().filter(|line| !self.new_places.contains_key(line)).collect();
        let added: Vec<&str> =
            self.new[new_start..new_end].iter().copied().filter(|line| self.is_added(line)).collect();
        self.latest.insert((passed, self.measure(&dropped, &added))).1
    }

    fn measure(&self, dropped: &[&str], added: &[&str]) -> Gap {
        let is_comment = |line: &&str| comment(self.payload, line).is_some();
        let is_content = |line: &&&str| line.contains(char::is_alphanumeric) && !is_comment(line);
        let words = |line| identifiers(line).take(MAX_COMPARED).collect::<HashSet<_>>();
        let mut unpaired: Vec<_> = added.iter().copied().take(MAX_COMPARED).map(words).collect();
        let mut reworded = 0;
        for old in dropped.iter().filter(is_content).copied().take(MAX_COMPARED).map(words) {
            if let Some(at) = unpaired.iter().position(|new| 2 * old.intersection(new).count() > old.len()) {
                unpaired.swap_remove(at);
                reworded += 1;
            }
        }
        Gap {
            dropped: dropped.iter().filter(is_content).count() - reworded,
            added: added
                .iter()
                .filter(is_content)
                .filter(|line| !is_stub(line))
                .count()
                .saturating_sub(reworded),
            drops_comments: dropped.iter().any(is_comment),
        }
    }
}

fn places<'a>(lines: &[&'a str]) -> Places<'a> {
    let mut places = Places::with_capacity(lines.len());
    for (nth, line) in lines.iter().enumerate() {
        places.entry(line).and_modify(|place| *place = None).or_insert(Some(nth));
    }
    places
}
