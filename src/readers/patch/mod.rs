//! Code shared by `apply-patch` and `unified-diff`: finding a patch among prose and fences, and parsing a hunk's lines.

mod hunk;
mod rows;
mod scan;

pub(super) use self::hunk::{HunkText, PREFIXES, edits, print_hunk, with_prefix};
pub(super) use self::rows::{Row, Rows};
pub(super) use self::scan::{Syntax, is_like_a_changed_line, scan};
use super::chat::Builder;
use crate::diagnostic::Rule;
use crate::source::text::quote;

/// The row that cannot be parsed, the words that follow the quoted row in the message, and the help.
pub(super) type Fault<'a> = (Row<'a>, &'static str, &'static str);

pub(super) fn report((row, problem, help): Fault, builder: &mut Builder) {
    builder.report(Rule::MalformedChange, row.line(), format!("{} {problem}", quote(row.text)), help);
}

/// What messages call a hunk's old and new lines.
pub(super) const BLOCK_NAMES: [&str; 2] = ["the old text", "the new text"];

/// Help for both formats, for the rules whose default help suggests something that a patch cannot express.
pub(super) fn help(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::ElidedContent => "write every new line out; to leave lines as they are, do not remove them",
        Rule::NotATextFile => {
            "only a text file in UTF-8 can be changed; choose such a file, or tell the user what to change"
        }
        Rule::LimitExceeded => "write a smaller patch, and leave the rest for a later answer",
        Rule::DeniedAction => "tell the user what to change, and leave this change out",
        _ => return None,
    })
}

/// The message and the help for a line whose path [`is_decorated`]. The message follows the quoted line.
pub(super) const DECORATED: &str = "has quotes, markup or a remark that would become part of the file's name";
pub(super) const PLAIN_PATH: &str = "write only the path, with / between its folders";

/// Whether a path has quotes or emphasis around it, or a remark or a date after it.
pub(super) fn is_decorated(path: &str) -> bool {
    let is_time = |word: &str| word.split(':').count() == 3 && word.starts_with(char::is_numeric);
    let is_quoted = ['`', '"', '\''].into_iter().any(|mark| path.starts_with(mark) && path.ends_with(mark));
    let has_remark = path.ends_with(')')
        && path.rsplit_once(" (").is_some_and(|(_, it)| it.starts_with(char::is_alphabetic));
    is_quoted || has_remark || path.ends_with('*') || path.split(' ').skip(1).any(is_time)
}
