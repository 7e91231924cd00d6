//! Feedback for the model that wrote the plan, as Markdown with a size limit.

use std::collections::HashSet;
use std::fmt::Write;

use super::{Report, ast_diff, progress};
use crate::diagnostic::Diagnostic;
use crate::markdown::fence::{Fence, enclose};
use crate::plan::place_at;
use crate::readers::END_MARKER;
use crate::schema::ChatFormat;
use crate::source::text::{clip, count, escape};
use crate::source::{Line, Source};

const MAX_ROWS: usize = 12;
/// The bytes reserved for the closing lines of the feedback.
const CLOSING_BYTES: usize = 550;

pub(super) fn render(whole: &Report, limit: usize) -> String {
    let report = whole.before_stop.as_deref().unwrap_or(whole);
    if report.diagnostics.is_empty() {
        return format!("The {} is valid.\n", report.noun());
    }
    let hazards = report.diagnostics.iter().filter(|found| !found.is_error() && found.code.is_hazard());
    let mut out = opening(report, report.errors().count(), hazards.count());
    if whole.before_stop.is_some() {
        out += "The answer was stopped there on purpose, so what came after it has not been checked.\n";
    }
    let diff = diff(report);
    let mut closing =
        add_faults(report, &mut out, limit.saturating_sub(CLOSING_BYTES + diff.len().min(limit / 4)));
    if !report.valid && report.is_document {
        closing += "\nCorrect these places in the file, and change nothing else.\n";
    } else if !report.valid {
        closing += &actions_to_keep(report);
        closing += &match report.done {
            0 if report.is_chat_answer() => format!(
                "\nReply with the whole corrected answer: every {} again, including those with no error.\n",
                part_noun(report)
            ),
            0 => "\nReply with the whole corrected plan, and nothing before or after it.\n".to_owned(),
            done => format!(
                "\nReply with a new plan that has only the corrected actions from {} on, and nothing before or after it.\n",
                done + 1
            ),
        };
    }
    if out.len() + diff.len() + closing.len() <= limit {
        out.push_str(&diff);
    }
    out + &closing
}

#[cfg(feature = "cli")]
pub(super) fn render_faults(report: &Report, limit: usize) -> String {
    let mut out = String::new();
    let left_out = add_faults(report, &mut out, limit);
    out + &diff(report) + &left_out
}

/// Adds a section for each diagnostic, as long as `out` stays within `room` bytes. Returns a line that says how many
/// were left out.
fn add_faults(report: &Report, out: &mut String, room: usize) -> String {
    let source = Source::new(&report.source);
    let (errors, warnings): (Vec<_>, Vec<_>) = report.diagnostics.iter().partition(|found| found.is_error());
    // Hazards that were lowered to warnings come before other warnings, because they matter more and there may not be
    // room for all.
    let (hazards, others): (Vec<_>, Vec<_>) = warnings.into_iter().partition(|found| found.code.is_hazard());
    let (noun, faults) = if report.valid {
        ("warning", [hazards, others].concat())
    } else {
        ("error", [errors, hazards].concat())
    };
    for (shown, fault) in faults.iter().enumerate() {
        let section = section(report, &source, fault, shown + 1);
        if shown > 0 && out.len() + section.len() > room {
            let left_out = count(faults.len() - shown, &format!("more {noun}"));
            let parts = if report.is_document { "part" } else { part_noun(report) };
            return format!("\n{left_out} left out. Look for the same faults in the other {parts}s.\n");
        }
        out.push_str(&section);
    }
    String::new()
}

fn part_noun(report: &Report) -> &'static str {
    report.chat_format().map_or("action", ChatFormat::part)
}

fn opening(report: &Report, errors: usize, hazards: usize) -> String {
    let (errors, warnings) = (count(errors, "error"), count(report.diagnostics.len(), "warning"));
    let noun = report.noun();
    let verdict = match (report.valid, report.is_document) {
        (false, true) => format!("The document was rejected with {errors}."),
        (true, is_document) if is_document || hazards == 0 => {
            format!("The {noun} is valid, with {warnings}.")
        }
        (true, _) => {
            format!("The {noun} is valid, but has {} that may damage files.", count(hazards, "hazard"))
        }
        (false, false) if report.done == 0 => {
            format!("The {noun} was rejected with {errors}, and none of it was carried out.")
        }
        (false, false) => format!(
            "Already carried out, and not to be repeated: {}. The rest of the plan was rejected with {errors}, and \
             none of the rest was carried out.",
            progress::actions(1, report.done)
        ),
    };
    match hazards {
        1.. if !report.valid && !report.is_document => {
            format!("{verdict} It also has {}.\n", count(hazards, "hazard"))
        }
        _ => verdict + "\n",
    }
}

fn section(report: &Report, source: &Source, fault: &Diagnostic, number: usize) -> String {
    let line = fault.span.first_line();
    let place = match (&fault.call, report.chat_format()) {
        (Some(call), _) => {
            let id = call.id.as_ref().map(|id| format!(" ({})", escape_markdown(&clip(id, 60))));
            Some(format!(" in call {}{}", call.index + 1, id.unwrap_or_default()))
        }
        (None, Some(ChatFormat::ToolCalls)) => None,
        // Search linearly, because the actions of a git diff may not be in source order.
        (None, Some(_)) => report
            .places
            .iter()
            .find(|place| place.lines.contains(line))
            .map(|it| format!(" in {}", escape_markdown(&it.label))),
        (None, None) => place_at(&report.places, line)
            .map(|(number, place)| format!(" in action {number}, {}", escape_markdown(&place.label))),
    };
    let mut out = format!(
        "\n## {number}. {}{}\n\n{}.\n",
        fault.code,
        place.unwrap_or_default(),
        as_sentence(&fault.message)
    );
    let quote = |line: Line| format!("line {line}: {}", escape(&clip(source.line(line), 120)));
    let mut evidence = Vec::new();
    // Do not quote the source line for a tool call, because one line of JSON may hold many calls. The diagnostic's
    // detail has its own quotes.
    if source.all().contains(line) && fault.call.is_none() {
        evidence.push(
            quote(line) + &fault.label.as_ref().map(|label| format!("  <- {label}")).unwrap_or_default(),
        );
        // Fences and markers all look alike, so also quote the next line to show which block is meant.
        let opens_block = Fence::parse(source.line(line)).is_some()
            || ["<<<<<", "@@"].iter().any(|it| source.line(line).starts_with(it));
        if opens_block && line < source.all().last() {
            evidence.push(quote(line + 1));
        }
    }
    for related in fault.related.iter().filter(|_| fault.call.is_none()) {
        evidence.retain(|quoted| *quoted != quote(related.span.first_line()));
        evidence.push(format!("{}  <- {}", quote(related.span.first_line()), related.message));
    }
    evidence.extend(fault.detail.as_deref().map(|detail| clip(detail, 1200).into_owned()));
    if !evidence.is_empty() {
        let _ = write!(out, "\n{}", enclose("text", &evidence.join("\n")));
    }
    if let Some(help) = &fault.help {
        let _ = writeln!(
            out,
            "\nTo correct it: {}{}",
            escape_markdown(help),
            if help.ends_with('?') { "" } else { "." }
        );
    }
    out
}

fn diff(report: &Report) -> String {
    let lines: Vec<_> =
        ast_diff::lines(&report.ast_diff, MAX_ROWS).into_iter().map(|(_, line)| line).collect();
    match lines.is_empty() {
        true => String::new(),
        false => format!(
            "\n## How Markdown read the plan (- expected, + found)\n\n{}",
            enclose("diff", &lines.join("\n"))
        ),
    }
}

fn actions_to_keep(report: &Report) -> String {
    let faults = report.diagnostics.iter().filter(|found| found.is_error() || found.code.is_hazard());
    let faulty = faults.filter_map(|fault| Some(place_at(&report.places, fault.span.first_line())?.0));
    let in_doubt =
        (1..).zip(&report.places).filter(|(_, place)| !place.is_well_formed).map(|(number, _)| number);
    let faulty: HashSet<usize> = faulty.chain(in_doubt).chain(report.unchecked.iter().copied()).collect();
    let mut runs: Vec<(usize, usize)> = Vec::new();
    for number in (report.done + 1..=report.places.len()).filter(|number| !faulty.contains(number)) {
        match runs.last_mut() {
            Some((_, last)) if *last + 1 == number => *last = number,
            _ => runs.push((number, number)),
        }
    }
    let describe = |&(first, last): &(usize, usize)| match first == last {
        true => format!("{first} ({})", escape_markdown(&clip(&report.places[first - 1].label, 30))),
        false => format!("{first} to {last}"),
    };
    match clip(&runs.iter().take(20).map(describe).collect::<Vec<_>>().join(", "), 200) {
        // A chat answer gets no list, because its blocks have no numbers and the model must send all of them again.
        listed if listed.is_empty() || report.is_chat_answer() => String::new(),
        listed => format!(
            "\nActions with no error, to keep as they are: {listed}{}.\n",
            if runs.len() > 20 { " and more" } else { "" }
        ),
    }
}

/// Shortens and escapes text for the feedback, so that a tag in it is not read as HTML.
fn escape_markdown(text: &str) -> String {
    let text = escape(&clip(text, 400)).into_owned();
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let opens_tag =
            c == '<' && text[at + 1..].starts_with(|next: char| !next.is_whitespace() && next != '<');
        escaped.extend(opens_tag.then_some('\\').into_iter().chain([c]));
    }
    // A model copies the end line from the feedback, so show that line as code and without the escaping backslash.
    escaped.replace(&format!("\"\\{END_MARKER}\""), &format!("`{END_MARKER}`"))
}

fn as_sentence(message: &str) -> String {
    let mut sentence = escape_markdown(message);
    // Capitalize only these common words. Any other first word may be a name, whose letter case matters.
    if ["the ", "this ", "there ", "a ", "no "].iter().any(|word| sentence.starts_with(word)) {
        sentence[..1].make_ascii_uppercase();
    }
    sentence
}
