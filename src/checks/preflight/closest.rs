//! The lines of a file that are most like a FIND, in time linear in the file.
//!
//! Similarity is used only to explain why a FIND failed. A similar text is never accepted as a match.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt::Write;

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use crate::source::text::{clip, escape};

/// Only this much of a FIND, and of each line, is compared.
const MAX_LINES: usize = 200;
const MAX_CHARS: usize = 400;
pub(super) const SHOWN_CHANGES: usize = 4;
const SHOWN_CHARS: usize = 100;
const BUCKETS: usize = 1 << 13;

#[derive(Debug)]
pub(super) struct Closest<'a> {
    /// Counted from 1.
    pub(super) line: usize,
    /// From 0 to 1.
    pub(super) score: f32,
    pub(super) lines: Vec<&'a str>,
    wanted: Vec<&'a str>,
    ops: Vec<DiffOp>,
}

pub(super) fn find<'a>(text: &'a str, find: &'a str) -> Option<Closest<'a>> {
    let wanted: Vec<&str> = find.split('\n').take(MAX_LINES).collect();
    let lines = || {
        let mut start = 0;
        let ends =
            memchr::memchr_iter(b'\n', text.as_bytes()).chain((!text.ends_with('\n')).then_some(text.len()));
        ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
    };
    let start = by_equal_lines(lines(), &wanted).or_else(|| by_trigrams(lines(), &wanted))?;
    // Lines may have been added or dropped, so take a margin and let the diff trim it.
    let margin = wanted.len() / 4 + usize::from(wanted.len() > 1);
    let first = start.saturating_sub(margin);
    let around: Vec<&str> = lines().skip(first).take(start - first + wanted.len() + margin).collect();
    let trimmed = |lines: &[&'a str]| lines.iter().map(|line| line.trim()).collect::<Vec<_>>();
    let ops = capture_diff_slices(Algorithm::Myers, &trimmed(&wanted), &trimmed(&around));
    let anchors = || {
        ops.iter().filter(|op| {
            op.tag() == DiffTag::Equal && wanted[op.old_range()].iter().any(|line| line.trim().len() > 1)
        })
    };
    let from = anchors()
        .next()
        .map_or(start - first, |op| op.new_range().start.saturating_sub(op.old_range().start));
    let to = anchors()
        .next_back()
        .map_or(from + wanted.len(), |op| op.new_range().end + wanted.len() - op.old_range().end);
    let lines = around.get(from..to.min(around.len()))?.to_vec();
    let line = first + from + 1;
    let lines =
        if wanted.len() == 1 { lines.iter().map(|line| closest_part(line, find)).collect() } else { lines };
    let ops = capture_diff_slices(Algorithm::Myers, &wanted, &lines);
    let mut closest = Closest { line, score: 0.0, lines, wanted, ops };
    closest.score = closest.similarity();
    Some(closest)
}

/// The start of the window in which the most lines of the FIND match at their own positions. `None` unless at least
/// half of the lines match.
fn by_equal_lines<'a>(lines: impl Iterator<Item = &'a str>, wanted: &[&str]) -> Option<usize> {
    let fingerprint = |line: &str| {
        let bytes = line.as_bytes();
        (bytes.len() * 961
            + usize::from(bytes[bytes.len() / 2]) * 31
            + usize::from(bytes[bytes.len() * 3 / 4]))
            % BUCKETS
    };
    let mut index: Vec<(&str, usize)> =
        wanted.iter().map(|line| line.trim_ascii()).zip(0..).filter(|(line, _)| !line.is_empty()).collect();
    index.sort_unstable();
    let mut may_match = [false; BUCKETS];
    index.iter().for_each(|(line, _)| may_match[fingerprint(line)] = true);
    // Each matching line votes for the start of a window. `votes` is a ring buffer of each recent start and its count.
    let (mut votes, mut best) = ([(0, 0); MAX_LINES], (0, Reverse(0)));
    for (at, line) in lines
        .map(str::trim_ascii)
        .enumerate()
        .filter(|(_, line)| !line.is_empty() && may_match[fingerprint(line)])
    {
        let equal = index[index.partition_point(|&(known, _)| known < line)..]
            .iter()
            .take(8)
            .take_while(|&&(known, _)| known == line);
        for start in equal.map(|&(_, nth)| at.saturating_sub(nth)) {
            let slot = &mut votes[start % MAX_LINES];
            *slot = (start, if slot.0 == start { slot.1 + 1 } else { 1 });
            best = best.max((slot.1, Reverse(start)));
        }
    }
    (best.0 > 0 && 2 * best.0 >= index.len()).then_some(best.1.0)
}

/// The start of the window that shares most runs of three bytes with the FIND.
fn by_trigrams<'a>(lines: impl Iterator<Item = &'a str>, wanted: &[&str]) -> Option<usize> {
    fn trigrams(line: &str) -> impl Iterator<Item = usize> {
        let hash =
            |three: &[u8]| three.iter().fold(0, |hash, byte| hash * 37 + usize::from(byte | 0x20)) % BUCKETS;
        let bytes = line.trim_ascii().as_bytes();
        bytes.windows(bytes.len().clamp(1, 3)).map(hash)
    }
    let mut known = [false; BUCKETS];
    wanted.iter().flat_map(|line| trigrams(line)).for_each(|hash| known[hash] = true);
    let (mut window, mut sum, mut best) = (vec![0_i64; wanted.len()], 0, (0, Reverse(0)));
    // A line gains 8 points for each shared trigram, and loses 1 for each other byte. Both counts are capped at the
    // length of the FIND's longest line.
    let most = wanted.iter().map(|line| line.len() as i64).max()?;
    for (at, line) in lines.enumerate() {
        let hits = trigrams(line).filter(|&hash| known[hash]).count() as i64;
        let score = 8 * hits.min(most) - (line.trim_ascii().len() as i64 - hits).min(most);
        sum += score - std::mem::replace(&mut window[at % wanted.len()], score);
        best = best.max((sum, Reverse((at + 1).saturating_sub(wanted.len()))));
    }
    (best.0 > 0).then_some(best.1.0)
}

/// The part of a very long line that is most like a one-line FIND.
fn closest_part<'a>(line: &'a str, find: &str) -> &'a str {
    if line.len() <= MAX_CHARS {
        return line;
    }
    let third = find.floor_char_boundary(find.len() / 3);
    let head = line.find(&find[..third]).filter(|_| third > 0);
    let tail =
        || line.find(&find[find.floor_char_boundary(2 * third)..]).map(|at| at.saturating_sub(2 * third));
    let start = line.floor_char_boundary(head.or_else(tail).unwrap_or_default());
    &line[start..line.floor_char_boundary(start + find.len() + 20)]
}

fn chars(line: &str) -> Vec<char> {
    line.chars().take(MAX_CHARS).collect()
}

impl Closest<'_> {
    /// Each line of the FIND that differs, the file's line in its place, and that line's number.
    pub(super) fn differences(&self) -> impl Iterator<Item = (Option<&str>, Option<&str>, usize)> {
        self.ops.iter().filter(|op| op.tag() != DiffTag::Equal).flat_map(move |op| {
            let (wanted, found) = (&self.wanted[op.old_range()], &self.lines[op.new_range()]);
            let number = self.line + op.new_range().start;
            (0..wanted.len().max(found.len()))
                .map(move |nth| (wanted.get(nth).copied(), found.get(nth).copied(), number + nth))
        })
    }

    fn similarity(&self) -> f32 {
        let size =
            |lines: &[&str]| lines.iter().map(|line| line.chars().take(MAX_CHARS).count() + 1).sum::<usize>();
        let changed = |(wanted, found, _): (Option<&str>, Option<&str>, _)| {
            let ops = capture_diff_slices(
                Algorithm::Myers,
                &chars(wanted.unwrap_or_default()),
                &chars(found.unwrap_or_default()),
            );
            let changes = ops.iter().filter(|op| op.tag() != DiffTag::Equal);
            changes.map(|op| op.old_range().len() + op.new_range().len()).sum::<usize>()
        };
        1.0 - self.differences().map(changed).sum::<usize>() as f32
            / (size(&self.wanted) + size(&self.lines)) as f32
    }

    /// The lines that differ, with `^` under the characters that do. `shown` gives what to show for a line of the file.
    pub(super) fn render<'s>(&'s self, old_name: &str, shown: impl Fn(&'s str) -> Cow<'s, str>) -> String {
        let mut out = String::new();
        let mut differences = self.differences();
        for (wanted, found, number) in differences.by_ref().take(SHOWN_CHANGES) {
            let visible = |line: Option<&str>| {
                chars(&escape(&clip(line.unwrap_or_default(), MAX_CHARS)).replace('\t', "→"))
            };
            // One extra character is kept, so that `clip` marks the line as cut off.
            let found = found.map(|line| {
                shown(&line[..line.char_indices().nth(MAX_CHARS + 1).map_or(line.len(), |(at, _)| at)])
            });
            let (old, new) = (visible(wanted), visible(found.as_deref()));
            let mut ops = capture_diff_slices(Algorithm::Myers, &old, &new);
            ops.retain(|op| op.tag() != DiffTag::Equal && wanted.is_some() && found.is_some());
            let first = ops.first().map_or(0, |op| op.old_range().start);
            let skip = if first > SHOWN_CHARS - 20 { first - 20 } else { 0 };
            let mut row = |head: &str, line: &[char], is_marked: &dyn Fn(usize) -> bool| {
                let shown = skip.min(line.len())..line.len().min(skip + SHOWN_CHARS);
                let marks: String = shown.clone().map(|at| if is_marked(at) { '^' } else { ' ' }).collect();
                let _ = writeln!(out, "{head:<12}| {}", String::from_iter(&line[shown]));
                if marks.contains('^') {
                    let _ = writeln!(out, "{:<12}| {}", "", marks.trim_end());
                }
            };
            if wanted.is_some() {
                row(&format!("- {old_name}"), &old, &|at| ops.iter().any(|op| op.old_range().contains(&at)));
            }
            if found.is_some() {
                row(&format!("+ line {number}"), &new, &|at| {
                    ops.iter().any(|op| op.new_range().contains(&at))
                });
            }
        }
        match differences.count() {
            0 => out.trim_end_matches('\n').to_owned(),
            more => format!("{out}… and {more} more that differ"),
        }
    }
}
