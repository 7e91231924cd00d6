//! The lesson parser. It is a state machine that reads one line at a time, and has at most one block open.

use std::collections::HashSet;

use super::line::{Line, classify, is_space};
use super::notes::{is_bracketed_note, is_note_label, is_private, is_styled_heading, suggests_notes};
use super::scan::{Scanner, Visible};
use super::{Block, BlockKind, Day, Lesson, Note, NoteKind, Section, Stats};
use crate::markdown::line::{is_rule, split_hashes};
use crate::source::text::quote;
use crate::source::{BOM, count_breaks};

/// When no block is open, a line with fewer characters than this is more likely a stray note than speech.
const MIN_SPEECH_LENGTH: usize = 20;
const MAX_WARNINGS: usize = 100;

/// Parses a lesson. It never fails: whatever is unclear becomes a warning with its line.
pub fn parse(text: &str) -> Lesson {
    let text = text.trim_start_matches(BOM);
    let mut scanner = Scanner::new(text);
    let has_plain_marker = scanner.clone().any(|line| {
        !line.is_fenced
            && line.text.contains([':', '：'])
            && matches!(classify(&line.text), Line::Marker { is_plain: true, .. })
    });
    let mut machine = Machine { has_plain_marker, ..Machine::default() };
    let mut lines = scanner.by_ref().peekable();
    while let Some(line) = lines.next() {
        machine.step(&line, lines.peek());
    }
    for (number, problem) in scanner.finish() {
        machine.warn(|| format!("Line {number}: {problem}"));
    }
    machine.has_text |= !scanner.notes.is_empty();
    machine.notes.append(&mut scanner.notes);
    machine.stats.total_lines = count_breaks(text) + 1;
    machine.finish()
}

#[derive(Default)]
struct Machine {
    /// Some marker in the lesson has no bullet or indent. Markers that have one are then read as text.
    has_plain_marker: bool,
    title: Option<String>,
    days: Vec<Day>,
    notes: Vec<Note>,
    /// The numbers of the day headings so far.
    day_numbers: HashSet<u32>,
    section: Option<Section>,
    open: Option<OpenBlock>,
    /// The open note, which collects the text under its heading. A note and a block are never open at the same time.
    aside: Option<Note>,
    /// The level of the open note's heading, if it has one. A deeper heading is part of the note.
    aside_level: Option<usize>,
    /// The last line of text was skipped.
    is_skipping: bool,
    /// What the line above was.
    previous: Option<Line>,
    warnings: Vec<String>,
    omitted_warnings: usize,
    has_text: bool,
    stats: Stats,
}

struct OpenBlock {
    block: Block,
    /// The length of the content without the blank lines and rules at its end.
    content_len: usize,
    /// The number of horizontal rules after `content_len`. They count as parsed lines only if text follows them.
    trailing_rules: usize,
}

impl Machine {
    fn step(&mut self, visible: &Visible, next: Option<&Visible>) {
        let (number, text) = (visible.number, &*visible.text);
        let line = match classify(text) {
            line if !visible.is_fenced || line == Line::Blank => line,
            _ => Line::Text(None),
        };
        self.has_text |= line != Line::Blank;
        match &line {
            Line::Day { number: day, title } => self.day(number, *day, title.clone()),
            Line::Section { section, remark } => {
                self.section(number, *section, remark.clone());
                if remark.as_deref().is_some_and(is_private) {
                    self.start_aside(number, text);
                }
            }
            Line::Marker { kind, content, is_plain } if *is_plain || !self.has_plain_marker => {
                if self.aside.as_ref().and_then(|note| note.content.lines().next()).is_some_and(is_private) {
                    self.warn(|| format!("Line {number}: this marker ends the private note above it"));
                }
                self.start(*kind, content.clone(), number, false)
            }
            Line::Heading { level, resembles } => self.heading(number, text, *level, *resembles),
            _ if let Some(aside) = &mut self.aside => {
                aside.content.extend(["\n", text]);
                if let Line::Text(Some(what)) = line {
                    self.warn(|| {
                        format!("Line {number}: {} is read as a note. It looks like {what}", quote(text))
                    })
                }
            }
            Line::Marker { .. } => self.text(
                number,
                text,
                Some("a marker, but it is bulleted or indented while others are not"),
                false,
            ),
            Line::Symbols if self.is_drawing(text, next) => self.text(number, text, None, false),
            Line::Blank | Line::Symbols => {
                if let Some(open) = self.open.as_mut().filter(|open| open.content_len > 0) {
                    open.block.content.extend(["\n", text]);
                    open.trailing_rules += usize::from(line == Line::Symbols);
                }
            }
            Line::Text(_) if !visible.is_fenced && is_bracketed_note(text) => self.notes.push(Note {
                kind: NoteKind::Aside,
                content: text.trim().to_owned(),
                line_number: number,
            }),
            Line::Text(_) if !visible.is_fenced && is_note_label(text, self.is_read_by_class()) => {
                self.start_aside(number, text)
            }
            Line::Text(_)
                if !visible.is_fenced
                    && self.may_start_styled_heading()
                    && is_styled_heading(text, next.map_or("", |next| &next.text)) =>
            {
                // A bold line may also be emphasized speech, so the user gets a warning.
                if !is_private(text) {
                    self.warn_of_note(number, text, "a heading");
                }
                self.start_aside(number, text)
            }
            Line::Text(resembles) => self.text(number, text, *resembles, visible.is_fenced),
        }
        self.previous = Some(line);
    }

    fn open_kind(&self) -> Option<BlockKind> {
        self.open.as_ref().map(|open| open.block.kind)
    }

    /// Whether the class reads the open block, as on the board or in an activity. Such a block may contain headings.
    fn is_read_by_class(&self) -> bool {
        matches!(self.open_kind(), Some(BlockKind::WriteOnBoard | BlockKind::Activity))
    }

    /// Whether the line starts a paragraph of speech, where bold or underlined text may be a heading.
    fn may_start_styled_heading(&self) -> bool {
        let starts_paragraph = matches!(self.previous, Some(Line::Blank | Line::Symbols));
        !self.is_read_by_class()
            && self.open.as_ref().is_none_or(|open| open.content_len > 0 && starts_paragraph)
    }

    fn warn_of_note(&mut self, number: usize, text: &str, what: &str) {
        self.warn(|| {
            format!(
                "Line {number}: {} and the text under it are read as a note. It looks like {what}",
                quote(text)
            )
        });
    }

    /// Whether a line of symbols is content, such as `* * * *` drawn on the board, and not a rule that separates parts
    /// of the lesson.
    fn is_drawing(&self, text: &str, next: Option<&Visible>) -> bool {
        let text = text.trim_matches(is_space);
        let is_dashes = text.len() >= 3 && text.chars().all(|c| c == '-');
        let is_stacked = self.previous == Some(Line::Symbols)
            || next.is_some_and(|next| classify(&next.text) == Line::Symbols);
        let is_usual_rule = (text.len() >= 3 && text.chars().all(|c| c == '='))
            || (is_rule(text) && (!text.contains("* ") || text == "* * *"));
        match self.open_kind() {
            Some(BlockKind::WriteOnBoard) => !is_dashes || self.previous != Some(Line::Blank),
            Some(_) => !is_usual_rule || (is_stacked && !is_dashes),
            // A long row of symbols is a banner, and must not start implicit speech.
            None => !is_usual_rule && text.chars().count() < MIN_SPEECH_LENGTH,
        }
    }

    /// Handles a heading that is neither a day nor a section.
    fn heading(&mut self, number: usize, text: &str, level: usize, resembles: Option<&str>) {
        let name = split_hashes(text.trim_matches(is_space)).1;
        let is_at_top = self.title.is_none() && self.days.is_empty() && self.open.is_none();
        let is_for_teacher = is_private(name) || is_note_label(name, self.is_read_by_class());
        if level == 1 && is_at_top && resembles.is_none() && !is_for_teacher {
            self.close();
            self.title = Some(name.to_owned());
            return;
        }
        let is_content = match &self.open {
            Some(open) if self.is_read_by_class() && !is_for_teacher => {
                let is_attached = self.previous != Some(Line::Blank);
                let is_subheading = open.block.kind == BlockKind::Activity && level > 2;
                open.content_len == 0 || ((is_attached || is_subheading) && !suggests_notes(name))
            }
            _ => false,
        };
        if is_content {
            return self.text(number, text, resembles, false);
        }
        let is_subheading = self.aside_level.is_some_and(|outer| outer < level);
        if !is_for_teacher && !suggests_notes(name) && (!is_subheading || resembles.is_some()) {
            let what = resembles.unwrap_or("a heading, but not of a day or a known section");
            self.warn_of_note(number, text, what);
        }
        match &mut self.aside {
            Some(aside) if is_subheading => aside.content.extend(["\n", text]),
            _ => {
                self.start_aside(number, text);
                self.aside_level = Some(level);
            }
        }
    }

    fn start_aside(&mut self, line_number: usize, text: &str) {
        self.close();
        let content = text.trim_start_matches(is_space).to_owned();
        self.aside = Some(Note { kind: NoteKind::Aside, content, line_number });
    }

    fn section(&mut self, number: usize, section: Section, remark: Option<String>) {
        self.close();
        self.section = Some(section);
        self.start(BlockKind::SectionHeading, section.name().to_owned(), number, false);
        if let Some(open) = &mut self.open {
            open.block.remark = remark;
        }
        self.close();
    }

    fn text(&mut self, number: usize, text: &str, resembles: Option<&str>, is_fenced: bool) {
        let is_kept = self.open.is_some()
            || is_fenced
            || text.trim_matches(is_space).chars().count() >= MIN_SPEECH_LENGTH;
        match (resembles, is_kept) {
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
                open.block.content.extend([if open.content_len > 0 { "\n" } else { "" }, text]);
                open.content_len = open.block.content.len();
                self.stats.parsed_lines += 1 + std::mem::take(&mut open.trailing_rules);
            }
            None if is_kept => {
                self.start(BlockKind::Say, text.trim_start_matches(is_space).to_owned(), number, true)
            }
            None => self.skip(number, text.trim_matches(is_space)),
        }
    }

    /// Keeps a line that is not speech as a note. Consecutive skipped lines share one note, which bounds memory use.
    fn skip(&mut self, line_number: usize, text: &str) {
        match self.notes.last_mut() {
            Some(note) if self.is_skipping && note.kind == NoteKind::Skipped => {
                note.content.extend(["\n", text])
            }
            _ => self.notes.push(Note { kind: NoteKind::Skipped, content: text.to_owned(), line_number }),
        }
        self.is_skipping = true;
    }

    fn day(&mut self, line: usize, number: u32, title: Option<String>) {
        self.close();
        self.section = None;
        self.stats.parsed_lines += 1;
        let is_first = self.day_numbers.is_empty();
        if !self.day_numbers.insert(number) {
            self.warn(|| format!("Line {line}: Day {number} is repeated"));
        }
        match self.days.last_mut() {
            // Text before the first day belongs to Day 1.
            Some(day) if is_first && number == 1 => day.title = title,
            before => {
                self.day_numbers.extend(before.map(|day| day.day_number));
                self.days.push(Day { day_number: number, title, blocks: Vec::new() });
            }
        }
    }

    fn start(&mut self, kind: BlockKind, content: String, line_number: usize, implicit: bool) {
        self.close();
        self.stats.parsed_lines += 1;
        self.stats.implicit_say_count += usize::from(implicit);
        *match kind {
            BlockKind::Say => &mut self.stats.say_count,
            BlockKind::Ask => &mut self.stats.ask_count,
            BlockKind::WriteOnBoard => &mut self.stats.write_on_board_count,
            BlockKind::Activity => &mut self.stats.activity_count,
            BlockKind::SectionHeading => &mut self.stats.section_heading_count,
        } += 1;
        self.open = Some(OpenBlock {
            content_len: content.len(),
            trailing_rules: 0,
            block: Block { kind, content, line_number, section: self.section, implicit, remark: None },
        });
    }

    fn close(&mut self) {
        (self.aside_level, self.is_skipping) = (None, false);
        if let Some(mut aside) = self.aside.take() {
            aside.content.truncate(aside.content.trim_end().len());
            self.notes.push(aside);
        }
        let Some(OpenBlock { mut block, content_len, .. }) = self.open.take() else { return };
        block.content.truncate(block.content[..content_len].trim_end().len());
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
            self.omitted_warnings += 1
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
        if self.omitted_warnings > 0 {
            self.warnings.push(format!("… and {} more warnings", self.omitted_warnings));
        }
        self.notes.sort_by_key(|note| note.line_number);
        Lesson {
            title: self.title,
            notes: self.notes,
            total_blocks: days.iter().map(content).sum(),
            total_days: days.len(),
            days,
            warnings: self.warnings,
            stats: self.stats,
        }
    }
}
