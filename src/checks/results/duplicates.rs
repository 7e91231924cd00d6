//! A top-level name that a file would define a second time, so that one of the two definitions has no effect.

use std::collections::{HashMap, HashSet};

use super::FileResult;
use crate::checks::Context;
use crate::diagnostic::{Diagnostic, Rule};
use crate::language::definitions::{Definition, Family, Kind};
use crate::source::text::{identifiers, line_of, quote};

/// Only this many repeated names of one file are looked into, which keeps the time linear.
const MAX_SUSPECTS: usize = 64;

pub(super) fn check(cx: Context, file: &FileResult) -> Option<Diagnostic> {
    let (family, old) = (Family::of_path(file.path)?, file.original_text()?);
    let suspects = suspects(family, file, old);
    if suspects.is_empty() {
        return None;
    }
    let (before, after) = (family.definitions(file.path, old), family.definitions(file.path, file.text));
    let (first, second) = suspects.into_iter().find_map(|name| {
        let named = |all| non_repeatable_definitions(all, name);
        let (before, after) = (named(&before), named(&after));
        let pairs = after.windows(2).filter(|_| !before.is_empty() && after.len() > before.len());
        pairs
            .map(|pair| (pair[0], pair[1]))
            .find(|&(first, second)| is_shadowed(family, file.text, first, second, &before))
    })?;
    let [first_line, second_line] = [first, second].map(|it| line_of(file.text, it.bytes.start));
    let is_first_new = file
        .written
        .blocks
        .iter()
        .any(|block| block.new.text.contains(file.text[first.bytes.clone()].trim_end()));
    let message = format!(
        "{} would define {} twice, at its lines {first_line} and {second_line}, and only one of them can take effect",
        file.name(),
        quote(first.name)
    );
    let line = file.trace(if is_first_new { first.bytes.start } else { second.bytes.start }).1;
    Some(
        cx.fault(Rule::DuplicateDefinition, line, message)
            .help("change the existing definition, or give the new one another name"),
    )
}

/// The names that a block seems to define, and that the file seems to define more often than before. This needs no
/// lexer, so it is a fast first filter.
fn suspects<'a>(family: Family, file: &FileResult<'a>, old: &str) -> Vec<&'a str> {
    let written: HashSet<&str> =
        file.written.blocks.iter().flat_map(|block| family.apparent_names(block.new.text)).collect();
    if written.is_empty() {
        return Vec::new();
    }
    let mut counts = HashMap::<&str, usize>::new();
    family
        .apparent_names(file.text)
        .filter(|name| written.contains(name))
        .for_each(|name| *counts.entry(name).or_default() += 1);
    counts.retain(|_, count| *count > 1);
    for name in family.apparent_names(old) {
        if let Some(count) = counts.get_mut(name) {
            *count = count.saturating_sub(1);
        }
    }
    family
        .apparent_names(file.text)
        .filter(|name| counts.remove(name).is_some_and(|more| more > 0))
        .take(MAX_SUSPECTS)
        .collect()
}

fn non_repeatable_definitions<'d, 'a>(all: &'d [Definition<'a>], name: &str) -> Vec<&'d Definition<'a>> {
    all.iter().filter(|it| it.name == name && !it.may_repeat).collect()
}

/// Whether `second` overrides `first` before `first` is used. A script may use a name and then redefine it on purpose.
fn is_shadowed(
    family: Family,
    text: &str,
    first: &Definition,
    second: &Definition,
    before: &[&Definition],
) -> bool {
    let uses_it = |code: &str| identifiers(code).any(|word| word == first.name);
    let between = &text[first.bytes.end..second.bytes.start];
    match (first.kind, second.kind) {
        _ if matches!(family, Family::Rust | Family::Go) => true,
        // An overload's signature has no body.
        _ if family == Family::JavaScript => {
            !text[first.bytes.clone()].trim_end().ends_with(';') || !first.head.contains("function")
        }
        (Kind::Item, Kind::Item) => {
            let is_extended = identifiers(second.head).filter(|word| *word == first.name).count() > 1;
            let mut runs_between =
                between.lines().filter(|line| line.starts_with(char::is_alphabetic) || line.starts_with('_'));
            let is_conditional =
                family != Family::Python && between.lines().any(|line| line.starts_with("el"));
            !is_extended && !is_conditional && !runs_between.any(uses_it)
        }
        // Assigning again further down is the usual way to override a value. So this is a fault only if the later
        // assignment is the old one, which would override the new value.
        (Kind::Variable, Kind::Variable) => {
            before.iter().any(|old| old.head == second.head)
                && !uses_it(between)
                && !uses_it(&text[second.bytes.start + second.name.len()..second.bytes.end])
        }
        _ => false,
    }
}
