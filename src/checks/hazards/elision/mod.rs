//! Placeholders for text that was left out, such as `// ... rest of the code`.
//!
//! The main signal is that old lines are gone, and a new comment is in their place. The comment's [wording] is the
//! second signal.

mod alignment;
mod notice;
mod wording;

use self::alignment::{Alignment, Gap};
use self::notice::{Notice, comment};
use self::wording::Wording;
use super::hint::Hint;
use super::payload::{Hazard, Payload, Purpose};
use crate::diagnostic::Rule;
use crate::language::Language;
use crate::source::text::{indent, quote};

/// A comment that does not mention an omission, such as "Getters and setters", must replace at least this many lines.
const MIN_DROPPED_FOR_LABEL: usize = 3;

pub(super) fn elided_content(payload: &Payload) -> Option<Hazard> {
    if payload.purpose == Purpose::Command {
        return None;
    }
    let (at, line) = explicit_placeholder(payload).or_else(|| placeholder_for_dropped_lines(payload))?;
    Some(Hazard {
        rule: Rule::ElidedContent,
        at,
        message: format!(
            "the placeholder {} would go into {} in place of the real text",
            quote(line),
            payload.place()
        ),
        help: if payload.is_whole_file() {
            "write the text in full, or change only part of the file with an edit"
        } else {
            "write out every line that should stay, or match only the lines that change"
        },
    })
}

/// Whether a line of prose starts with a mark such as `...` or `[`, and says explicitly that text has been left out.
pub(crate) fn is_explicit_elision(line: &str) -> bool {
    let is_set_apart =
        ["...", "…", "(", "[", "<!--", "// ...", "_(", "*("].iter().any(|mark| line.starts_with(mark));
    is_set_apart
        && line.contains(char::is_alphabetic)
        && (Wording::of(line) == Some(Wording::Explicit) || wording::leaves_out_part_of_a_document(line))
}

fn explicit_placeholder<'a>(payload: &Payload<'a>) -> Option<(usize, &'a str)> {
    payload.suspects(Hint::Elision).map(|suspect| (suspect.start, suspect.line)).find(|&(at, line)| {
        if !line.contains(char::is_alphabetic) {
            return false;
        }
        let is_explicit = || {
            Notice::of(payload, at, line).is_some_and(|it| it.wording == Wording::Explicit && !it.is_trailing)
        };
        let is_set_apart =
            comment(payload, line.trim()).is_some() || line.trim_start().starts_with(['.', '…', '[', '(']);
        // An example may leave text out. Examples are indented in prose, and follow `///` or `//!` in code.
        let is_example = if payload.is_code() {
            ["///", "//!"].iter().any(|mark| line.trim_start().starts_with(mark))
        } else {
            indent(line) >= 4 && payload.language != Language::Unknown
        };
        is_set_apart && !is_example && is_explicit() && payload.is_unquoted(at + indent(line))
    })
}

fn placeholder_for_dropped_lines<'a>(payload: &Payload<'a>) -> Option<(usize, &'a str)> {
    let mut alignment = Alignment::of(payload)?;
    let mut lines = payload.lines().enumerate().peekable();
    while let Some((nth, (at, line))) = lines.next() {
        if !alignment.is_added(line) || alignment.gap_at(nth).dropped == 0 {
            continue;
        }
        let Some(notice) = Notice::of(payload, at, line) else { continue };
        let introduces_new_code = lines.peek().is_some_and(|&(_, (_, below))| {
            alignment.is_added(below)
                && indent(below) >= indent(line)
                && below.contains(char::is_alphanumeric)
        });
        if is_placeholder(notice, alignment.gap_at(nth), introduces_new_code) {
            return Some((at, line));
        }
    }
    None
}

/// Whether a notice is a placeholder for the dropped lines. The weaker its wording, the more evidence the gap must
/// give.
fn is_placeholder(
    notice: Notice,
    Gap { dropped, added, drops_comments }: Gap,
    introduces_new_code: bool,
) -> bool {
    match (notice.wording, notice.is_trailing) {
        (Wording::Phrase, false) if introduces_new_code && added >= dropped => false,
        (Wording::Explicit | Wording::Strong | Wording::Phrase, false) => dropped > 0,
        (Wording::Explicit | Wording::Strong | Wording::Phrase, true) => dropped > 0 && dropped + 1 >= added,
        _ if introduces_new_code => false,
        (Wording::Weak, is_trailing) => dropped > added + 1 && (!is_trailing || added <= 1),
        (Wording::Label, false) => dropped >= MIN_DROPPED_FOR_LABEL + added && added <= 1 && !drops_comments,
        (Wording::Label, true) => false,
    }
}
