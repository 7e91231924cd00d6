//! Whether the ids that a document names exist, in it or in a neighbour.

use std::collections::BTreeSet;

use super::machine::Reference;
use super::neighbours::{Neighbours, unchecked};
use super::tree::Tree;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::schema::documents::ReferenceDef;
use crate::source::text::{list, quote};
use crate::source::{Source, Span};

/// A longer entry is a sentence.
const MAX_ENTRY: usize = 200;

pub(super) fn resolve(
    source: &Source,
    tree: &Tree,
    references: &[Reference],
    neighbours: &Neighbours,
    findings: &mut Findings,
) {
    for def in &neighbours.format.keys.references {
        let own = references.iter().filter(|reference| std::ptr::eq(reference.def, def));
        let mut named = own.flat_map(|reference| ids(reference).map(|id| (id, reference.line))).peekable();
        let (Some(&(_, first)), Some(severity)) = (named.peek(), def.severity.severity()) else { continue };
        let (known, place) = match targets(def, tree, neighbours, source.line_span(first)) {
            Ok(found) => found,
            Err(fault) => {
                findings.push(*fault);
                continue;
            }
        };
        let kinds = list(&def.to, "or");
        // A line may name many ids, and its span takes a look at all of it.
        let mut span = source.line_span(first);
        for (id, line) in named.filter(|(id, _)| known.contains(*id) == def.must_be_new) {
            span = if span.first_line() == line { span } else { source.line_span(line) };
            let (rule, message, help) = match def.must_be_new {
                true => (
                    Rule::DuplicateId,
                    format!("{place} already has a {kinds} {}", quote(id)),
                    "choose an id that is free".to_owned(),
                ),
                false => (
                    Rule::UnknownReference,
                    format!("{place} has no {kinds} {}", quote(id)),
                    suggest(id, &known),
                ),
            };
            findings.push(Diagnostic { severity, ..Diagnostic::new(rule, span, message).help(help) });
        }
    }
}

fn ids<'a>(reference: &Reference<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let (pattern, list) = (reference.def.entry.as_ref(), reference.list);
    // A comma in a remark in brackets ends no entry.
    let mut depth = 0_usize;
    let ends_entry = move |c| {
        depth = (depth + usize::from("(（".contains(c))).saturating_sub(usize::from(")）".contains(c)));
        depth == 0 && ",;、，".contains(c)
    };
    let entries = list.split(ends_entry).flat_map(|entry| entry.split(" and ")).map(str::trim);
    entries.filter(|entry| (1..=MAX_ENTRY).contains(&entry.len())).flat_map(move |entry| match pattern {
        Some(pattern) => pattern
            .captures(entry)
            .map(|groups| groups.iter().skip(1).flatten().map(|id| id.as_str()).collect())
            .unwrap_or_default(),
        None => vec![entry],
    })
}

/// The ids that may be named, and what to call the file that has them.
fn targets(
    def: &ReferenceDef,
    own: &Tree,
    neighbours: &Neighbours,
    span: Span,
) -> Result<(BTreeSet<String>, String), Box<Diagnostic>> {
    let collect = |tree: &Tree| -> BTreeSet<String> {
        let wanted = tree.entries.iter().filter(|entry| def.to.iter().any(|kind| kind == entry.def.kind()));
        wanted.filter_map(|entry| entry.id.clone()).collect()
    };
    let Some(usual) = def.neighbours.first() else { return Ok((collect(own), "this file".to_owned())) };
    let file =
        def.neighbours.iter().find_map(|name| neighbours.open(name, name, span).transpose()).transpose()?;
    let Some(file) = file else {
        let message = format!("references to {} are not checked, as it was not found", quote(usual));
        return Err(unchecked(span, message, neighbours.place.is_some()).into());
    };
    let known = neighbours.read(&file, span, |_, reading| collect(&reading.tree))?;
    if known.is_empty() && !def.must_be_new {
        // It is laid out in a way of its own, which is one fault and not one for each reference.
        let message = format!(
            "references to {} are not checked, as no {} was found in it",
            file.name,
            list(&def.to, "or")
        );
        return Err(Diagnostic::new(Rule::UnknownReference, span, message)
            .warning()
            .help("number them as the format does")
            .into());
    }
    Ok((known, file.name))
}

/// Ids are mostly numbers, so the nearest is a neighbour in their order.
fn suggest(id: &str, known: &BTreeSet<String>) -> String {
    use std::ops::Bound::{Excluded, Unbounded};
    let [before, after] = [
        known.range::<str, _>((Unbounded, Excluded(id))).next_back(),
        known.range::<str, _>((Excluded(id), Unbounded)).next(),
    ];
    let shared = |other: &&String| other.chars().zip(id.chars()).take_while(|(a, b)| a == b).count();
    match after.into_iter().chain(before).max_by_key(shared) {
        Some(nearest) => format!("name one that exists; the nearest is {}", quote(nearest)),
        None => "name one that exists".to_owned(),
    }
}
