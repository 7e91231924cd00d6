//! Checks that the ids which a document refers to exist, in the document or in a neighbour.

use std::collections::HashSet;

use super::Context;
use super::coverage::{self, Targets};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::document::machine::Reference;
use crate::document::neighbours::unchecked;
use crate::schema::documents::ReferenceDef;
use crate::source::Span;
use crate::source::text::{is_invisible, list, quote};

/// Help lists this many of the ids that exist.
const MAX_LISTED: usize = 8;
/// A longer list entry is taken for prose, and ignored.
const MAX_ENTRY: usize = 200;

pub(super) fn resolve(cx: &Context, references: &[Reference], findings: &mut Findings) {
    let source = cx.source;
    for def in &cx.neighbours.format.keys.references {
        let own = references.iter().filter(|reference| std::ptr::eq(reference.def, def));
        let mut named = own.clone().flat_map(|it| entries(it).flatten().map(|id| (id, it.line))).peekable();
        let (Some(&(_, first)), Some(severity)) = (named.peek(), def.severity.severity()) else { continue };
        let targets = match targets(cx, def, source.line_span(first)) {
            Ok(found) => found,
            Err(fault) => {
                findings.push(*fault);
                continue;
            }
        };
        findings.extend(coverage::uncovered(cx, def, own, &targets));
        let (known, place) = (targets.ids().collect::<HashSet<_>>(), &targets.name);
        let help_on_unknown = std::cell::LazyCell::new(|| list_known(&targets));
        let kinds = list(&def.to, "or");
        // The span is reused within a line, because a line may have many ids and computing a span scans the line.
        let mut span = source.line_span(first);
        for (id, line) in named.filter(|(id, _)| known.contains(*id) == def.must_be_new) {
            span = if span.first_line() == line { span } else { source.line_span(line) };
            let (rule, message, help) = match def.must_be_new {
                true => (
                    Rule::DuplicateId,
                    format!("{place} already has a {kinds} {}", quote(id)),
                    "choose an id that is not in use".to_owned(),
                ),
                false => (
                    Rule::UnknownReference,
                    format!("{place} has no {kinds} {}", quote(id)),
                    help_on_unknown.clone(),
                ),
            };
            let fault = Diagnostic::new(rule, span, message).help(help).against(targets.path.as_deref());
            findings.push(Diagnostic { severity, ..fault });
        }
    }
}

/// The ids in each entry of a list. A range has two.
pub(in crate::document) fn entries<'a>(
    reference: &Reference<'a>,
) -> impl Iterator<Item = Vec<&'a str>> + use<'a> {
    let (pattern, list) = (reference.def.entry.as_ref(), reference.list);
    // A comma inside parentheses does not end an entry.
    let mut depth = 0_usize;
    let ends_entry = move |c| {
        depth = (depth + usize::from("(（".contains(c))).saturating_sub(usize::from(")）".contains(c)));
        depth == 0 && ",;、，".contains(c)
    };
    let entries =
        list.split(ends_entry).flat_map(|entry| entry.split(" and ")).flat_map(|entry| entry.split(" & "));
    let entries =
        entries.map(|entry| entry.trim_matches(|c: char| c.is_whitespace() || c == '`' || is_invisible(c)));
    entries.filter(|entry| (1..=MAX_ENTRY).contains(&entry.len())).map(move |entry| match pattern {
        Some(pattern) => pattern
            .captures(entry)
            .map(|groups| groups.iter().skip(1).flatten().map(|id| id.as_str()).collect())
            .unwrap_or_default(),
        None => vec![entry],
    })
}

fn targets(cx: &Context, def: &ReferenceDef, span: Span) -> Result<Targets, Box<Diagnostic>> {
    let neighbours = &cx.neighbours;
    let targets = match (def.neighbours.first(), neighbours.open_first(&def.neighbours, span)?) {
        (None, _) => Targets::of(cx.tree, def),
        (Some(usual), None) => {
            let message = format!("references to {} are not checked, as it was not found", quote(usual));
            return Err(unchecked(span, message, neighbours.place.is_some()).into());
        }
        (_, Some(file)) => {
            let targets = neighbours.read(&file, span, |_, reading| Targets::of(&reading.tree, def))?;
            Targets { name: file.name, path: Some(file.path), ..targets }
        }
    };
    if targets.ids().next().is_none() && !def.must_be_new && (targets.path.is_some() || !def.dependency) {
        // The target file does not follow the format's layout. Report that once, not once for each reference.
        let (name, kinds) = (&targets.name, list(&def.to, "or"));
        let message = format!("references to {name} are not checked, as no {kinds} was found in it");
        let fault = Diagnostic::new(Rule::UnknownReference, span, message).warning();
        return Err(fault
            .help(format!("number each {kinds} in the way that the format expects"))
            .against(targets.path.as_deref())
            .into());
    }
    Ok(targets)
}

/// Only the author knows which id was meant, so the help proposes none.
fn list_known(targets: &Targets) -> String {
    let ids: Vec<_> = targets.ids().collect();
    let known = match ids[..] {
        [] => return "add it, or remove the reference".to_owned(),
        [first, .., last] if ids.len() > MAX_LISTED => format!("{} to {}", quote(first), quote(last)),
        _ => list(ids.iter().map(|id| quote(id)), "and"),
    };
    format!("correct the id, or add the missing item; {} has {known}", targets.name)
}
