//! Tells new faults from the faults that a file already had, even if lines have moved since.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::Report;
use crate::source::Source;
use crate::source::text::clip;

/// How much of a line is stored to tell it from other lines.
const MAX_TEXT: usize = 80;

/// A fault, in a form that still matches after its line moves or the checkbox on that line is ticked.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KnownFault {
    code: String,
    message: String,
    /// The start of the fault's line. If several faults have the same code and message, this decides which is the old
    /// one.
    text: String,
    /// The line number. It decides between faults whose texts are also the same.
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

/// Turns "on line 12" into "on line N". A number inside quotation marks comes from the document, and is kept.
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

/// Removes at most one matching diagnostic from the report for each fault in `known`. Returns how many were removed.
pub(super) fn hide(known: &[KnownFault], report: &mut Report) -> usize {
    let found = faults_of(report);
    let (mut is_old, mut unmatched) = (vec![false; found.len()], Vec::from_iter(known));
    // The code and the message must always match, because only the message tells two faults on one line apart. Faults
    // that also match by text or by line number are paired first.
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
