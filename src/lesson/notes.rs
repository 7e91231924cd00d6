//! Recognizes headings and labels that are meant for the teacher and not for the class.

use crate::source::text::words;

/// A heading or a label is never longer than this many bytes.
const MAX_LABEL: usize = 120;
const AUDIENCE_WORDS: [&str; 9] =
    ["teacher", "teachers", "self", "staff", "instructor", "facilitator", "tutor", "substitute", "private"];
const FILLER_WORDS: [&str; 9] = ["s", "to", "for", "the", "my", "only", "note", "notes", "teaching"];
#[rustfmt::skip]
const TOPICS: &[&str] = &[
    "answers", "assessment", "differentiation", "equipment", "materials", "misconceptions", "note", "notes",
    "objective", "objectives", "prep", "preparation", "reflection", "reminder", "reminders", "resources", "standards",
];
#[rustfmt::skip]
const PRIVATE_PHRASES: &[&str] = &[
    " not read aloud ", " not read out ", " t read aloud ", " t read out ", " not to be read ", " not for students ",
    " not for pupils ", " not for the class ", " teacher only ", " teachers only ", " staff only ", " private note",
];

/// The words at the start of `text` in lower case, each with a space on both sides.
fn spaced_words(text: &str) -> String {
    let lower = text[..text.floor_char_boundary(MAX_LABEL)].to_lowercase();
    words(&lower).flat_map(|word| [" ", word]).chain([" "]).collect()
}

/// Whether a heading says outright that the class must not hear what is under it.
pub(super) fn is_private(heading: &str) -> bool {
    let spaced = spaced_words(heading);
    PRIVATE_PHRASES.iter().any(|phrase| spaced.contains(phrase))
}

/// Whether a heading names something that teachers write for themselves, such as "Materials".
pub(super) fn suggests_notes(heading: &str) -> bool {
    let spaced = spaced_words(heading);
    spaced.contains(" answer key ")
        || words(&spaced).any(|word| TOPICS.contains(&word) || AUDIENCE_WORDS.contains(&word))
}

/// Whether a line is a heading for notes that is written without `#`: it is bold, is underlined by `next`, or ends in a
/// colon.
pub(super) fn is_styled_heading(line: &str, next: &str) -> bool {
    let (line, next) = (line.trim(), next.trim());
    let is_bold = ["**", "__"].iter().any(|marks| line.starts_with(marks) && line.ends_with(marks));
    let is_underlined = next.len() >= 3 && ['-', '='].iter().any(|&mark| next.chars().all(|c| c == mark));
    let is_name = || words(line).count() <= 3 && !line.contains(['.', '?', '!']);
    if is_bold || is_underlined {
        is_private(line) || (is_name() && suggests_notes(line))
    } else {
        line.ends_with(':') && is_private(line)
    }
}

/// Whether a line opens with a label such as `**Teacher notes**` or `Note to self:`.
///
/// A plain "Notes" counts only alone on its line, and not in a block that the class reads (`is_read_by_class`).
pub(super) fn is_note_label(line: &str, is_read_by_class: bool) -> bool {
    let (label, rest) = line.split_once([':', '：', '(']).unwrap_or((line, ""));
    if label.len() > MAX_LABEL || !label.as_bytes().windows(4).any(|four| four.eq_ignore_ascii_case(b"note"))
    {
        return false;
    }
    let spaced = spaced_words(label);
    if !words(&spaced).all(|word| AUDIENCE_WORDS.contains(&word) || FILLER_WORDS.contains(&word)) {
        return false;
    }
    words(&spaced).any(|word| AUDIENCE_WORDS.contains(&word) || word == "teaching")
        || is_private(line)
        || (!is_read_by_class && spaced == " notes " && words(rest).next().is_none())
}

/// Whether a line is one whole note in brackets, such as `(Teacher note: wait here)`.
pub(super) fn is_bracketed_note(line: &str) -> bool {
    let inside = line.trim().trim_matches(['*', '_']).strip_prefix(['(', '[']);
    inside.and_then(|it| it.strip_suffix([')', ']'])).is_some_and(|note| is_note_label(note, true))
}
