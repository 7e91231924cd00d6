//! Tells new faults from those that a text had before, though its lines have moved.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::Report;
use crate::source::Source;
use crate::source::text::clip;

/// This much of a line tells it from others.
const MAX_TEXT: usize = 80;

/// What stays the same about a fault when its line moves, or when the box on that line is ticked.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownFault {
    code: String,
    message: String,
    /// The start of its line. It only decides which of several faults that are alike is the old one.
    text: String,
    /// The number of its line, which decides where the texts are alike too.
    #[serde(skip)]
    line: Option<usize>,
}

pub(super) fn faults_of(report: &Report) -> Vec<KnownFault> {
    let source = Source::new(&report.source);
    let unticked = |text: &str| text.replace("[x]", "[ ]").replace("[X]", "[ ]");
    let known = report.diagnostics.iter().map(|found| KnownFault {
        code: found.code.to_string(),
        message: without_line_numbers(&unticked(&found.message)),
        text: unticked(&clip(source.line(found.span.first_line()).trim(), MAX_TEXT)),
        line: Some(found.span.start.line),
    });
    known.collect()
}

/// Turns "on line 12" into "on line N". A number in a quotation is the document's own, and stays.
fn without_line_numbers(message: &str) -> String {
    let (mut plain, mut is_quoted, mut follows_line) = (Vec::new(), false, false);
    for word in message.split(' ') {
        let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_number = follows_line && rest.len() < word.len();
        plain.push(if is_number { format!("N{rest}") } else { word.to_owned() });
        is_quoted ^= word.matches('"').count() % 2 == 1;
        let goes_on = follows_line && (is_number || ["and", "or", "to"].contains(&word));
        follows_line = !is_quoted && (goes_on || ["line", "lines"].contains(&word));
    }
    plain.join(" ")
}

/// Drops one of the report's diagnostics for each of `known`, and says how many it has dropped.
pub(super) fn hide(known: &[KnownFault], report: &mut Report) -> usize {
    let found = faults_of(report);
    let (mut is_old, mut unmatched) = (vec![false; found.len()], Vec::from_iter(known));
    // The best matches come first.
    for (by_text, by_line) in [(true, true), (true, false), (false, true), (false, false)] {
        let key = |it: &KnownFault| {
            (
                it.code.clone(),
                it.message.clone(),
                by_text.then(|| it.text.clone()),
                by_line.then_some(it.line),
            )
        };
        let mut waiting = HashMap::<_, Vec<_>>::new();
        unmatched.drain(..).for_each(|it| waiting.entry(key(it)).or_default().push(it));
        for (fault, is_old) in found.iter().zip(&mut is_old).filter(|(_, is_old)| !**is_old) {
            *is_old = waiting.get_mut(&key(fault)).and_then(Vec::pop).is_some();
        }
        unmatched.extend(waiting.into_values().flatten());
    }
    report.keep(|at, _| !is_old[at]);
    known.len() - unmatched.len()
}
