//! What the two formats of patches share: finding a patch among prose and fences, and the lines of a hunk.

mod hunk;
mod rows;
mod scan;

pub(super) use self::hunk::{HunkText, PREFIXES, edits, print_hunk, with_prefix};
pub(super) use self::rows::{Row, Rows};
pub(super) use self::scan::{Syntax, is_like_a_changed_line, scan};
use crate::diagnostic::Rule;

/// What messages call a hunk's old and new lines.
pub(super) const HALVES: [&str; 2] = ["the old text", "the new text"];

/// The help for both formats, where the usual help suggests something that a patch cannot say.
pub(super) fn help(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::ElidedContent => "write every new line out; to leave lines as they are, do not remove them",
        Rule::NotATextFile => {
            "only a text file in UTF-8 can be changed; name one, or tell the user what to change"
        }
        Rule::LimitExceeded => "write a smaller patch, and leave the rest for a later answer",
        Rule::DeniedAction => "tell the user what to change, and leave this change out",
        _ => return None,
    })
}
