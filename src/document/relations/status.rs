//! What is said to be done, while a part of it is open or another file says otherwise.

use std::collections::{BTreeMap, HashMap};

use super::Context;
use crate::diagnostic::{Diagnostic, Rule};
use crate::document::tree::DraftNode;
use crate::paths;
use crate::schema::documents::StatusDef;
use crate::source::text::quote;

pub(super) fn contradictions(cx: &Context, def: &StatusDef) -> Vec<Diagnostic> {
    let Some(kind) = &def.status else { return open_parts_of_tasks(cx, def) };
    let Some((_, status)) = cx.tree.of_kind(kind.get_ref()).next() else { return Vec::new() };
    let open = (meaning(def, &status.title) == Some(0)).then(|| open_tasks(cx, def).next()).flatten();
    let open =
        open.map(|task| open_part(cx, status, &format!("the status is {}", quote(&status.title)), task));
    open.into_iter().chain(other_status(cx, def, status)).collect()
}

/// Which of the format's statuses a text is. The first is "done".
fn meaning(def: &StatusDef, status: &str) -> Option<usize> {
    def.values.iter().position(|pattern| pattern.is_match(status))
}

/// The tasks that are required, and not ticked.
fn open_tasks<'a>(cx: &'a Context, def: &'a StatusDef) -> impl Iterator<Item = &'a DraftNode<'a>> {
    let mut is_optional = Vec::with_capacity(cx.tree.entries.len());
    cx.tree.entries.iter().filter(move |node| {
        // The document's title says nothing of its tasks.
        let says_so = node.level != 1
            && def.optional.as_ref().is_some_and(|it| it.is_match(cx.source.line(node.lines.start)));
        let is_exempt = says_so || node.parent.is_some_and(|parent| is_optional[parent.index()]);
        is_optional.push(is_exempt);
        !is_exempt && node.checked == Some(false) && node.def.kind() == def.kind.get_ref()
    })
}

/// A task's parts are those inside it, and those whose number continues its own, as 2.1 does 2.
fn open_parts_of_tasks(cx: &Context, def: &StatusDef) -> Vec<Diagnostic> {
    let tasks = cx.tree.of_kind(def.kind.get_ref());
    let by_id: HashMap<_, _> = tasks.filter_map(|(_, task)| Some((task.id.as_deref()?, task))).collect();
    let mut faults = BTreeMap::new();
    for part in open_tasks(cx, def) {
        let by_number = || by_id.get(part.id.as_ref()?.rsplit_once('.')?.0).copied();
        let whole = cx.tree.around(part).find(|outer| outer.checked.is_some()).or_else(by_number);
        if let Some(whole) = whole.filter(|whole| whole.checked == Some(true)) {
            let claim = || format!("{} is ticked", whole.label());
            faults.entry(whole.lines.start).or_insert_with(|| open_part(cx, whole, &claim(), part));
        }
    }
    faults.into_values().collect()
}

fn open_part(cx: &Context, whole: &DraftNode, claim: &str, part: &DraftNode) -> Diagnostic {
    let message = format!("{claim}, but not all of its parts are done");
    Diagnostic::new(Rule::InconsistentStatus, cx.source.line_span(whole.lines.start), message)
        .related(cx.source.line_span(part.lines.start), format!("{} is open", part.label()))
        .help("tick what is done, and mark what is optional; else this is not done yet")
}

/// Compares the status with that in a neighbour's list.
fn other_status(cx: &Context, def: &StatusDef, status: &DraftNode) -> Option<Diagnostic> {
    let (span, own) = (cx.source.line_span(status.lines.start), meaning(def, &status.title)?);
    let list = cx.neighbours.cached(def.name.get_ref(), |neighbours| {
        let Some(file) = neighbours.open_first(&def.neighbours, span)? else { return Ok(None) };
        let entries = file.text.lines().filter_map(|line| def.entry.as_ref()?.captures(line));
        let statuses = entries.filter_map(|it| {
            Some((it.name("name")?.as_str().to_owned(), it.name("status")?.as_str().to_owned()))
        });
        Ok::<_, Box<Diagnostic>>(Some((statuses.collect::<HashMap<_, _>>(), file.name, file.path)))
    });
    let (statuses, name, path) = match &*list {
        Ok(list) => list.as_ref()?,
        Err(fault) => return Some(Diagnostic { span, ..(**fault).clone() }),
    };
    let (stem, _) = paths::file_name(cx.neighbours.place?.path).rsplit_once('.')?;
    let listed =
        statuses.get(stem).filter(|listed| meaning(def, listed).is_some_and(|other| other != own))?;
    let message = format!("the status is {}, but {name} has {}", quote(&status.title), quote(listed));
    Some(
        Diagnostic::new(Rule::InconsistentStatus, span, message)
            .help("correct the one that is out of date")
            .against(Some(path)),
    )
}
