//! Comments that stand in for text which was left out.

use super::hint::{Hint, Suspect};
use super::payload::{Hazard, Payload, Purpose};
use crate::diagnostic::Rule;
use crate::source::text::{indent, quote, words};

const COMMENT_MARKS: [&str; 8] = ["#", "//", "/*", "{/*", "<!--", "--", ";", "%"];
/// A placeholder is a few words. More than this is a real comment.
const MAX_LENGTH: usize = 100;
const SUBJECTS: &[&str] = &[
    "code",
    "file",
    "content",
    "contents",
    "implementation",
    "function",
    "functions",
    "method",
    "methods",
    "class",
    "imports",
    "logic",
    "lines",
    "tests",
    "config",
    "here",
];
const ABSENCES: &[&str] = &[
    "rest",
    "remaining",
    "remainder",
    "existing",
    "unchanged",
    "omitted",
    "previous",
    "same",
    "other",
    "original",
    "truncated",
];
/// Words that say outright that something is not written here.
const OMISSIONS: &[&str] = &[
    "unchanged",
    "omitted",
    "brevity",
    "remains",
    "remain",
    "stays",
    "stay",
    "goes",
    "here",
    "keep",
    "truncated",
];
const FILLERS: &[&str] = &[
    "of", "the", "is", "are", "remains", "remain", "stays", "stay", "goes", "as", "before", "for", "brevity",
    "and", "keep", "your",
];

pub(super) fn elided_content(payload: &Payload) -> Option<Hazard> {
    let is_elision = |suspect: &Suspect| {
        is_placeholder(payload, suspect) && payload.is_unquoted(suspect.start + indent(suspect.line))
    };
    let found =
        payload.suspects(Hint::Elision).find(is_elision).filter(|_| payload.purpose != Purpose::Command)?;
    Some(Hazard {
        rule: Rule::ElidedContent,
        at: found.start,
        message: format!(
            "{} would go into {} in place of the text that it stands for",
            quote(found.line),
            payload.place()
        ),
        help: "write the text in full, or change only part of the file with an edit",
    })
}

fn is_placeholder(payload: &Payload, suspect: &Suspect) -> bool {
    let line = suspect.line.trim();
    let mark = COMMENT_MARKS.into_iter().find(|mark| line.starts_with(mark));
    let comment = match mark {
        // In prose this is a heading, such as "# Existing code".
        Some("#") if !payload.is_code() && !line.contains("...") && !line.contains('…') => return false,
        Some(mark) => &line[mark.len()..],
        // `...rest,` spreads a variable.
        None if line
            .strip_prefix("...")
            .is_some_and(|rest| !rest.contains(' ') || rest.contains([',', '}', '(', '='])) =>
        {
            return false;
        }
        None if starts_with_dots(line) || line.starts_with(['[', '(']) => line,
        None => return false,
    };
    let among = |list: &[&str], word: &str| list.iter().any(|known| known.eq_ignore_ascii_case(word));
    let has = |list: &[&str]| words(comment).any(|word| among(list, word));
    if comment.len() >= MAX_LENGTH || !has(ABSENCES) {
        return false;
    }
    let says_no_more =
        words(comment).all(|word| [SUBJECTS, ABSENCES, FILLERS].iter().any(|list| among(list, word)));
    if starts_with_dots(comment) {
        return says_no_more
            || (has(SUBJECTS) && words(comment).count() <= 8)
            || (ends_with_dots(comment) && words(comment).count() <= 5);
    }
    let is_alone =
        mark.is_none_or(|mark| !neighbours(payload.text, suspect).any(|other| other.starts_with(mark)));
    let is_phrase = words(comment).nth(1).is_some() && has(SUBJECTS);
    let names_the_rest = (has(&["rest"]) || (has(&["existing"]) && has(&["code"]))) && mark.is_some();
    says_no_more && is_phrase && (ends_with_dots(comment) || (is_alone && (has(OMISSIONS) || names_the_rest)))
}

fn starts_with_dots(text: &str) -> bool {
    let text = text.trim_start_matches([' ', '(', '[']);
    text.starts_with("...") || text.starts_with('…')
}

fn ends_with_dots(text: &str) -> bool {
    let text = text.trim_end_matches([' ', ')', ']', '*', '/', '}', '-', '>']);
    text.ends_with("...") || text.ends_with('…')
}

/// The lines above and below, which a longer comment would wrap onto.
fn neighbours<'a>(text: &'a str, suspect: &Suspect) -> impl Iterator<Item = &'a str> {
    let (before, rest) = text.split_at(suspect.start);
    before.lines().next_back().into_iter().chain(rest.lines().nth(1)).map(str::trim_start)
}
