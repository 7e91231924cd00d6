//! A function or a class that an overwrite would drop, with no sign that the model means to remove it.

use std::collections::HashSet;

use memchr::memmem;

use super::{FileResult, Results};
use crate::diagnostic::{Diagnostic, Rule};
use crate::language::definitions::{Definition, Family, Kind};
use crate::source::text::{identifiers, is_among, list, quote, trimmed_lines};

/// Only this many definitions that are gone, and this many that are new, are compared. That keeps the time linear.
const MAX_COMPARED: usize = 32;
/// This many lines of a dropped definition are sampled to see whether it has moved.
const SAMPLED_LINES: usize = 8;
/// Only this many occurrences of a definition's name are examined.
const MAX_USES: usize = 1_000;
const LISTED_NAMES: usize = 5;

pub(super) fn check(results: &Results, file: &FileResult) -> Option<Diagnostic> {
    let (family, old) = (Family::of_path(file.path)?, file.written.overwritten.as_deref()?);
    let (before, after) = (family.definitions(file.path, old), family.definitions(file.path, file.text));
    let [old_names, new_names] =
        [&before, &after].map(|all| all.iter().map(|it| it.name).collect::<HashSet<_>>());
    let mut added: Vec<_> =
        after.iter().filter(|it| !old_names.contains(it.name)).take(MAX_COMPARED).collect();
    let gone = before.iter().filter(|it| it.kind == Kind::Item && !new_names.contains(it.name));
    let unexplained = gone.filter(|it| !results.answer.mentions(it.name) && !results.answer.defines(it.name));
    let mut lost = Vec::new();
    for definition in unexplained.take(MAX_COMPARED) {
        let body = &old[definition.bytes.clone()];
        let renamed = added
            .iter()
            .position(|new| is_renamed((definition.name, body), (new.name, &file.text[new.bytes.clone()])));
        match renamed {
            Some(at) => _ = added.swap_remove(at),
            None if is_accounted_for(results, file, definition, old) => {}
            None => lost.push(quote(definition.name)),
        }
    }
    lost.dedup();
    let more = (lost.len() > LISTED_NAMES).then(|| "more".to_owned());
    let names = list(lost.iter().take(LISTED_NAMES).cloned().chain(more), "and");
    let message = format!(
        "{} would no longer define {names}, and the answer does not mention the removal",
        file.name()
    );
    let help = "keep every definition that you do not mean to remove; to remove one, mention its name outside the code block";
    (!lost.is_empty()).then(|| results.cx.fault(Rule::LostDefinition, file.first_line(), message).help(help))
}

/// Whether a new definition is an old one renamed. It must have 85% of the old identifiers, or 50% if one name contains
/// the other. Names that differ only in case or underscores need no shared identifiers.
fn is_renamed((old_name, old): (&str, &str), (new_name, new): (&str, &str)) -> bool {
    // Other files import a default export under a name of their own.
    if [old, new].iter().all(|text| text.starts_with("export default ")) {
        return true;
    }
    let words: HashSet<&str> = identifiers(new).collect();
    let own: HashSet<&str> = identifiers(old).filter(|word| *word != old_name).collect();
    let [old_name, new_name] = [old_name, new_name].map(|name| name.to_lowercase().replace('_', ""));
    let is_alike = new_name.contains(&old_name) || old_name.contains(&new_name);
    let percent = if old_name == new_name {
        0
    } else if is_alike {
        50
    } else {
        85
    };
    100 * own.intersection(&words).count() >= percent * own.len()
}

/// Whether a definition that is gone from the top level was clearly moved, replaced or removed on purpose.
fn is_accounted_for(results: &Results, file: &FileResult, definition: &Definition, old: &str) -> bool {
    let (name, body) = (definition.name, &old[definition.bytes.clone()]);
    let mut uses = lines_with(file.text, name).peekable();
    if uses.peek().is_some() {
        return uses.any(|line| binds_or_explains(line, name));
    }
    // A private helper that is dropped together with all its calls is removed on purpose.
    let rest = [&old[..definition.bytes.start], &old[definition.bytes.end..]];
    let mut old_uses = rest.into_iter().flat_map(|text| lines_with(text, name)).peekable();
    if definition.is_private
        && (name.starts_with('_') || old_uses.peek().is_some())
        && !old_uses.any(|line| is_export(line, name))
    {
        return true;
    }
    // The definition has moved if the answer writes most of its distinctive lines, in this file or in another.
    let is_distinctive =
        |line: &&str| !rest.iter().any(|text| memmem::find(text.as_bytes(), line.as_bytes()).is_some());
    let own: Vec<&str> = trimmed_lines(body).skip(1).take(SAMPLED_LINES).filter(is_distinctive).collect();
    3 * own.iter().filter(|line| results.answer.writes(line)).count() > 2 * own.len()
}

/// The lines that have `name` as a word, without their indent. Of a long line, only the part around the name is given.
fn lines_with<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    memmem::find_iter(text.as_bytes(), name).take(MAX_USES).filter_map(move |at| {
        let near =
            text.ceil_char_boundary(at.saturating_sub(200))..text.floor_char_boundary(at + name.len() + 200);
        let start = text[near.start..at].rfind('\n').map_or(near.start, |newline| near.start + newline + 1);
        let line = text[start..near.end].lines().next()?.trim();
        identifiers(line).any(|word| word == name).then_some(line)
    })
}

/// Whether a line with a name in it imports that name, defines it in another way, or is a comment. A call does none of these.
fn binds_or_explains(line: &str, name: &str) -> bool {
    let Some((before, after)) = line.split_once(name) else { return false };
    let starts_statement = |list: &str| identifiers(before).take(2).any(|word| is_among(word, list));
    let is_defined = identifiers(before)
        .last()
        .is_some_and(|word| is_among(word, "as class const def fn func function let"));
    let is_alone_in_a_list = before.is_empty() && ["", ","].contains(&after);
    starts_statement("from import use")
        || is_defined
        || is_alone_in_a_list
        || (before.is_empty() && after.starts_with(" = "))
        || after.contains("require(")
        || after.contains(" from ")
        || ["#", "//", "/*", "* "].iter().any(|mark| before.starts_with(mark))
}

/// Whether a line with a name in it may be a list of exports, or an item in one.
fn is_export(line: &str, name: &str) -> bool {
    let is_item = line.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with([',', ':']));
    is_item
        || line.contains("exports")
        || ["export {", "export default"].iter().any(|start| line.starts_with(start))
}
