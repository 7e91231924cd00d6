//! A lesson as an outline for people.

use std::fmt;

use super::{BlockKind, Lesson};
use crate::source::text::{clip, count, escape};

impl fmt::Display for Lesson {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(title) = &self.title {
            writeln!(f, "{}\n", escape(&clip(title, 100)))?;
        }
        for day in &self.days {
            let title = day
                .title
                .as_ref()
                .map(|title| format!(": {}", escape(&clip(title, 100))))
                .unwrap_or_default();
            writeln!(f, "Day {}{title}", day.day_number)?;
            for block in &day.blocks {
                if block.kind == BlockKind::SectionHeading {
                    match &block.remark {
                        Some(remark) => writeln!(f, "  {} ({})", block.content, escape(&clip(remark, 100)))?,
                        None => writeln!(f, "  {}", block.content)?,
                    }
                    continue;
                }
                let label = if block.implicit { "Say (implicit)" } else { block.kind.label() };
                row(f, block.line_number, label, &block.content)?;
            }
            writeln!(f)?;
        }
        if !self.notes.is_empty() {
            writeln!(f, "Notes (not for the class)")?;
            for note in &self.notes {
                row(f, note.line_number, note.kind.label(), &note.content)?;
            }
            writeln!(f)?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(f, "warning: {warning}"))?;
        let stats = &self.stats;
        write!(
            f,
            "{}, {}: {} Say, {} Ask, {} Write on Board, {} Activity; {}",
            count(self.total_days, "day"),
            count(self.total_blocks, "block"),
            stats.say_count,
            stats.ask_count,
            stats.write_on_board_count,
            stats.activity_count,
            count(self.warnings.len(), "warning"),
        )
    }
}

/// Writes the first line of a block or a note, and counts the other lines.
fn row(f: &mut fmt::Formatter, number: usize, label: &str, content: &str) -> fmt::Result {
    let mut lines = content.lines();
    write!(f, "  {number:>5}  {label:<14}  {}", escape(&clip(lines.next().unwrap_or_default(), 70)))?;
    match lines.count() {
        0 => writeln!(f),
        more => writeln!(f, " (+{})", count(more, "line")),
    }
}
