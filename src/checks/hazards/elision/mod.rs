//! Comments and notices that stand in for text which was left out.
//!
//! The evidence is a comparison: old lines are gone, and a new comment stands where they stood. The comment's
//! [wording] is the second signal.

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

/// A comment whose words say nothing about leaving text out must stand in the place of this many lines.
const LEAST_UNDER_A_LABEL: usize = 3;

pub(super) fn elided_content(payload: &Payload) -> Option<Hazard> {
    if payload.purpose == Purpose::Command {
        return None;
    }
    let (at, line) = in_plain_words(payload).or_else(|| in_place_of_dropped_lines(payload))?;
    Some(Hazard {
        rule: Rule::ElidedContent,
        at,
        message: format!(
            "{} would go into {} in place of the text that it stands for",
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

/// Whether a line of prose is set apart, and says in so many words that text has been left out.
pub(crate) fn is_plain_elision(line: &str) -> bool {
    let is_set_apart =
        ["...", "…", "(", "[", "<!--", "// ...", "_(", "*("].iter().any(|mark| line.starts_with(mark));
    is_set_apart
        && line.contains(char::is_alphabetic)
        && (Wording::of(line) == Some(Wording::Plain) || wording::leaves_out_part_of_a_document(line))
}

fn in_plain_words<'a>(payload: &Payload<'a>) -> Option<(usize, &'a str)> {
    payload.suspects(Hint::Elision).map(|suspect| (suspect.start, suspect.line)).find(|&(at, line)| {
        if !line.contains(char::is_alphabetic) {
            return false;
        }
        let is_plain =
            Notice::of(payload, at, line).is_some_and(|it| it.wording == Wording::Plain && !it.is_trailing);
        let is_set_apart =
            comment(payload, line.trim()).is_some() || line.trim_start().starts_with(['.', '…', '[', '(']);
        // Prose indents its examples, and documentation in a program has its own comment marks.
        let is_example = if payload.is_code() {
            ["///", "//!"].iter().any(|mark| line.trim_start().starts_with(mark))
        } else {
            indent(line) >= 4 && payload.language != Language::Unknown
        };
        is_plain && is_set_apart && !is_example && payload.is_unquoted(at + indent(line))
    })
}

fn in_place_of_dropped_lines<'a>(payload: &Payload<'a>) -> Option<(usize, &'a str)> {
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
        if stands_for(notice, alignment.gap_at(nth), introduces_new_code) {
            return Some((at, line));
        }
    }
    None
}

/// The less a notice's words say, the more the lines around it must show.
fn stands_for(
    notice: Notice,
    Gap { dropped, added, drops_comments }: Gap,
    introduces_new_code: bool,
) -> bool {
    match (notice.wording, notice.is_trailing) {
        (Wording::Phrase, false) if introduces_new_code && added >= dropped => false,
        (Wording::Plain | Wording::Strong | Wording::Phrase, false) => dropped > 0,
        (Wording::Plain | Wording::Strong | Wording::Phrase, true) => dropped > 0 && dropped + 1 >= added,
        _ if introduces_new_code => false,
        (Wording::Weak, is_trailing) => dropped > added + 1 && (!is_trailing || added <= 1),
        (Wording::Label, false) => dropped >= LEAST_UNDER_A_LABEL + added && added <= 1 && !drops_comments,
        (Wording::Label, true) => false,
    }
}
