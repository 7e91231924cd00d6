//! A file that would be emptied, or that an overwrite would leave with under half of its text.

use std::collections::HashSet;

use super::{FileResult, Results};
use crate::diagnostic::{Diagnostic, Rule};
use crate::source::text::{count, trimmed_lines};

/// An overwrite that drops fewer lines and fewer bytes than these limits is taken to be a normal rewrite of a small
/// file.
const MIN_DROPPED_LINES: usize = 10;
const MIN_DROPPED_BYTES: usize = 500;

pub(super) fn check(results: &Results, file: &FileResult) -> Option<Diagnostic> {
    let is_emptied = file.text.trim_start().is_empty();
    // An edit quotes the lines that it removes, so the removal is intended. An edited file is reported only if it is
    // emptied.
    let old = file.written.overwritten.as_deref().or(file.original_text().filter(|_| is_emptied))?;
    if 2 * file.text.len() >= old.len() && !is_emptied {
        return None;
    }
    let (before, after) = (Size::of(trimmed_lines(old)), Size::of(trimmed_lines(file.text)));
    let stays: HashSet<&str> = trimmed_lines(file.text).collect();
    let moved = Size::of(
        trimmed_lines(old)
            .filter(|line| !stays.contains(line) && results.answer.writes_elsewhere(line, file.path)),
    );
    let (lines, bytes) = (after.lines + moved.lines, after.bytes + moved.bytes);
    let problem = if 2 * bytes >= before.bytes {
        return None;
    } else if is_emptied {
        "would be emptied".to_owned()
    } else if 2 * lines < before.lines && before.lines - lines >= MIN_DROPPED_LINES {
        format!("would shrink from {} lines of text to {}", before.lines, count(after.lines, "line"))
    } else if before.bytes >= bytes + MIN_DROPPED_BYTES {
        format!("would shrink from {} bytes to {}", old.len(), count(file.text.len(), "byte"))
    } else {
        return None;
    };
    let help = match file.written.overwritten {
        Some(_) => {
            "write the whole file, or change only part of it with an edit; to drop text, remove it with an edit"
        }
        None => "write the text that should stay, or delete the file if it is not needed",
    };
    Some(
        results
            .cx
            .fault(Rule::ShrinkingOverwrite, file.first_line(), format!("{} {problem}", file.name()))
            .help(help),
    )
}

/// An amount of text. White space does not count, as a file that is only formatted more tightly loses nothing.
struct Size {
    lines: usize,
    bytes: usize,
}

impl Size {
    fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        lines.fold(Self { lines: 0, bytes: 0 }, |sum, line| Self {
            lines: sum.lines + 1,
            bytes: sum.bytes + line.bytes().filter(|byte| !byte.is_ascii_whitespace()).count(),
        })
    }
}
