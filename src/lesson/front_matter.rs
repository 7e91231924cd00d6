//! Finds YAML or TOML front matter. A lesson may also start with a `---` rule, which is not front matter.

use super::BlockKind;
use super::line::{Line, classify, is_space};
use crate::markdown::line::has_key;
use crate::source::{split_ending, split_lines};

pub(super) struct FrontMatter {
    /// The number of blank lines before the front matter.
    pub(super) blank_lines: usize,
    /// How many lines it has, with its delimiters.
    pub(super) length: usize,
    pub(super) content: String,
}

pub(super) fn find(text: &str) -> Option<FrontMatter> {
    let lines = || split_lines(text).map(|line| split_ending(line).0);
    let blank_lines = lines().take_while(|line| line.chars().all(is_space)).count();
    let opener = lines().nth(blank_lines)?.trim_end();
    if !matches!(opener, "---" | "+++") {
        return None;
    }
    let inside = || lines().skip(blank_lines + 1);
    let closes = |line: &str| line.trim_end() == opener || (opener == "---" && line.trim_end() == "...");
    let is_setting = |line: &str| has_key(line) && !matches!(classify(line), Line::Marker { .. });
    let end = inside().enumerate().find(|(_, line)| closes(line) || is_lesson_line(line));
    let (count, delimiters) = match end {
        Some((count, line)) if closes(line) => (count, 2),
        // If the closing line is missing, the front matter is the run of settings directly under the opening line.
        _ => (inside().take_while(|line| is_setting(line)).count(), 1),
    };
    let first = inside().take(count).find(|line| !line.trim().is_empty() && !line.starts_with('#'))?;
    let is_table = opener == "+++" && first.starts_with('[');
    if !(has_key(first) || is_table) || !inside().take(count).any(is_setting) {
        return None;
    }
    let content = inside().take(count).collect::<Vec<_>>().join("\n");
    Some(FrontMatter { blank_lines, length: count + delimiters, content })
}

/// Whether the line is certainly part of the lesson. `Activity:` and lower-case markers do not count, because they may
/// be YAML keys.
fn is_lesson_line(line: &str) -> bool {
    match classify(line) {
        Line::Day { .. } | Line::Section { .. } => !line.starts_with(is_space),
        Line::Marker { kind, is_plain, .. } => {
            is_plain && kind != BlockKind::Activity && !line.starts_with(char::is_lowercase)
        }
        _ => false,
    }
}
