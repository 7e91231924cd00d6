//! The state machine: one line at a time, with at most one block open.

use std::collections::HashSet;

use super::line::{Line, classify, is_space};
use super::{Block, BlockKind, Day, Lesson, Section, Stats};
use crate::fences::whole_wrapper;
use crate::markdown::fence::{Fence, Tracker};
use crate::source::text::quote;
use crate::source::{BOM, MAX_INPUT, Source, count_breaks, split_ending, split_lines};

/// Shorter text with no block open is more likely a stray note than speech.
const SHORTEST_SPEECH: usize = 20;
const MAX_WARNINGS: usize = 100;

/// Parses a lesson. It never fails: whatever is unclear becomes a warning with its line.
pub fn parse(text: &str) -> Lesson {
    let text = text.trim_start_matches(BOM);
    let wrapper = (text.len() <= MAX_INPUT).then(|| whole_wrapper(&Source::new(text))).flatten();
    let wrapper = wrapper.map(|fences| fences.map(|line| line.number()));
    let lines = || {
        let numbered = (1..).zip(split_lines(text).map(|line| split_ending(line).0));
        let mut fenced = Fenced::default();
        let unwrapped =
            numbered.filter(move |(number, _)| wrapper.is_none_or(|fences| !fences.contains(number)));
        unwrapped.map(move |(number, line)| (number, line, fenced.holds(number, line), fenced.opener))
    };
    let is_plain_marker = |line: &str| {
        line.contains([':', '：']) && matches!(classify(line), Line::Marker { is_plain: true, .. })
    };
    let has_plain_marker = lines().any(|(_, line, is_fenced, _)| !is_fenced && is_plain_marker(line));
    let mut machine = Machine { has_plain_marker, ..Machine::default() };
    let mut unclosed = None;
    for (number, line, is_fenced, opener) in lines() {
        machine.step(number, line, is_fenced);
        unclosed = opener;
    }
    if let Some(opener) = unclosed {
        machine.warn(|| {
            format!("Line {opener}: this code fence is never closed, so all that follows it is text")
        });
    }
    machine.stats.total_lines = count_breaks(text) + 1;
    machine.finish()
}

#[derive(Default)]
struct Fenced {
    blocks: Tracker,
    /// The number of the line that opened the block which is still open.
    opener: Option<usize>,
}

impl Fenced {
    /// Whether the line is a fence, or inside one.
    fn holds(&mut self, number: usize, line: &str) -> bool {
        let (fence, was_open) = (Fence::parse_nested(line), self.blocks.is_open());
        // A fence may open right after a marker.
        let after_marker = || {
            Fence::parse(line.split_once(':')?.1.trim_start_matches(['*', ' ']))
                .filter(|_| !was_open && matches!(classify(line), Line::Marker { .. }))
        };
        self.blocks.read(fence.or_else(after_marker));
        self.opener = self.opener.or(Some(number)).filter(|_| self.blocks.is_open());
        was_open || fence.is_some()
    }
}

#[derive(Default)]
struct Machine {
    has_plain_marker: bool,
    days: Vec<Day>,
    /// The numbers of the day headings so far.
    numbers: HashSet<u32>,
    section: Option<Section>,
    open: Option<Open>,
    warnings: Vec<String>,
    more_warnings: usize,
    has_text: bool,
    /// The title or a block with content has come, so a level-1 heading is now text.
    is_past_title: bool,
    stats: Stats,
}

struct Open {
    block: Block,
    /// The length of the content without the blank lines and rules at its end.
    kept: usize,
    /// The rules past `kept`, which count as parsed only if text follows them.
    rules: usize,
}

impl Machine {
    fn step(&mut self, number: usize, text: &str, is_fenced: bool) {
        let line = match classify(text) {
            line if !is_fenced || line == Line::Blank => line,
            _ => Line::Text(None),
        };
        self.has_text |= line != Line::Blank;
        match line {
            Line::Day { number: day, title } => self.day(number, day, title),
            Line::Section(section) => {
                self.close();
                self.section = Some(section);
                self.start(BlockKind::SectionHeading, section.name().to_owned(), number, false);
                self.close();
            }
            Line::Marker { kind, content, is_plain } if is_plain || !self.has_plain_marker => {
                self.start(kind, content, number, false)
            }
            Line::Marker { .. } => self.text(
                number,
                text,
                Some("a marker, but it is bulleted or indented while others are not"),
                false,
            ),
            Line::Blank | Line::Rule => {
                if let Some(open) = self.open.as_mut().filter(|open| open.kept > 0) {
                    open.block.content.extend(["\n", text]);
                    open.rules += usize::from(line == Line::Rule);
                }
            }
            Line::Title if !self.is_past_title => self.is_past_title = true,
            Line::Title => self.text(number, text, None, false),
            Line::Text(nearly) => self.text(number, text, nearly, is_fenced),
        }
    }

    fn text(&mut self, number: usize, text: &str, nearly: Option<&str>, is_fenced: bool) {
        let is_kept = self.open.is_some()
            || is_fenced
            || text.trim_matches(is_space).chars().count() >= SHORTEST_SPEECH;
        match (nearly, is_kept) {
            (Some(what), true) => {
                self.warn(|| format!("Line {number}: {} is read as text. It looks like {what}", quote(text)))
            }
            (Some(what), false) => {
                self.warn(|| format!("Line {number}: {} is skipped. It looks like {what}", quote(text)))
            }
            (None, false) => self.warn(|| {
                format!(
                    "Line {number}: {} is skipped, as it is short and no marker comes before it",
                    quote(text)
                )
            }),
            (None, true) => {}
        }
        match &mut self.open {
            Some(open) => {
                open.block.content.extend([if open.kept > 0 { "\n" } else { "" }, text]);
                open.kept = open.block.content.len();
                self.stats.parsed_lines += 1 + std::mem::take(&mut open.rules);
            }
            None if is_kept => {
                self.start(BlockKind::Say, text.trim_start_matches(is_space).to_owned(), number, true)
            }
            None => {}
        }
    }

    fn day(&mut self, line: usize, number: u32, title: Option<&str>) {
        self.close();
        self.section = None;
        self.stats.parsed_lines += 1;
        let (is_first, title) = (self.numbers.is_empty(), title.map(str::to_owned));
        if !self.numbers.insert(number) {
            self.warn(|| format!("Line {line}: Day {number} is repeated"));
        }
        match self.days.last_mut() {
            // Text before the first day belongs to Day 1.
            Some(day) if is_first && number == 1 => day.title = title,
            before => {
                self.numbers.extend(before.map(|day| day.day_number));
                self.days.push(Day { day_number: number, title, blocks: Vec::new() });
            }
        }
    }

    fn start(&mut self, kind: BlockKind, content: String, line_number: usize, implicit: bool) {
        self.close();
        self.stats.parsed_lines += 1;
        self.is_past_title |= kind != BlockKind::SectionHeading;
        self.stats.implicit_say_count += usize::from(implicit);
        *match kind {
            BlockKind::Say => &mut self.stats.say_count,
            BlockKind::Ask => &mut self.stats.ask_count,
            BlockKind::WriteOnBoard => &mut self.stats.write_on_board_count,
            BlockKind::Activity => &mut self.stats.activity_count,
            BlockKind::SectionHeading => &mut self.stats.section_heading_count,
        } += 1;
        self.open = Some(Open {
            kept: content.len(),
            rules: 0,
            block: Block { kind, content, line_number, section: self.section, implicit },
        });
    }

    fn close(&mut self) {
        let Some(Open { mut block, kept, .. }) = self.open.take() else { return };
        block.content.truncate(block.content[..kept].trim_end().len());
        if block.content.is_empty() {
            self.warn(|| format!("Line {}: the {} block is empty", block.line_number, block.kind.label()));
        }
        match self.days.last_mut() {
            Some(day) => day.blocks.push(block),
            None => self.days.push(Day { day_number: 1, title: None, blocks: vec![block] }),
        }
    }

    fn warn(&mut self, warning: impl FnOnce() -> String) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning())
        } else {
            self.more_warnings += 1
        }
    }

    fn finish(mut self) -> Lesson {
        self.close();
        let mut days = std::mem::take(&mut self.days);
        if days.is_empty() {
            days.push(Day { day_number: 1, title: None, blocks: Vec::new() });
        }
        let content =
            |day: &Day| day.blocks.iter().filter(|block| block.kind != BlockKind::SectionHeading).count();
        let has_text = self.has_text;
        for day in days.iter().filter(|day| has_text && content(day) == 0) {
            self.warn(|| format!("Day {} has no content blocks", day.day_number));
        }
        self.warnings
            .extend((self.more_warnings > 0).then(|| format!("… and {} more warnings", self.more_warnings)));
        Lesson {
            total_blocks: days.iter().map(content).sum(),
            total_days: days.len(),
            days,
            warnings: self.warnings,
            stats: self.stats,
        }
    }
}
