//! A lesson as an outline for people.

use std::fmt;

use super::{BlockKind, Lesson};
use crate::source::text::{clip, count, escape};

impl fmt::Display for Lesson {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for day in &self.days {
            let title = day
                .title
                .as_ref()
                .map(|title| format!(": {}", escape(&clip(title, 100))))
                .unwrap_or_default();
            writeln!(f, "Day {}{title}", day.day_number)?;
            for block in &day.blocks {
                if block.kind == BlockKind::SectionHeading {
                    writeln!(f, "  {}", block.content)?;
                    continue;
                }
                let mut lines = block.content.lines();
                let label = if block.implicit { "Say (implicit)" } else { block.kind.label() };
                write!(
                    f,
                    "  {:>5}  {label:<14}  {}",
                    block.line_number,
                    escape(&clip(lines.next().unwrap_or_default(), 70))
                )?;
                match lines.count() {
                    0 => writeln!(f)?,
                    more => writeln!(f, " (+{})", count(more, "line"))?,
                }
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
