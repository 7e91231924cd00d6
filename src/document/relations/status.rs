//! Finds work that is marked as done while a subtask is open, and statuses that differ between two files.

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
    let is_done = status_index(def, &status.title) == Some(0);
    let open = if is_done { open_tasks(cx, def).next() } else { None };
    let open =
        open.map(|task| open_part(cx, status, &format!("the status is {}", quote(&status.title)), task));
    open.into_iter().chain(other_status(cx, def, status)).collect()
}

/// The index of `status` among the format's statuses. Index 0 means "done".
fn status_index(def: &StatusDef, status: &str) -> Option<usize> {
    def.values.iter().position(|pattern| pattern.is_match(status))
}

/// The tasks that are required, and not ticked.
fn open_tasks<'a>(cx: &'a Context, def: &'a StatusDef) -> impl Iterator<Item = &'a DraftNode<'a>> {
    let mut is_optional = Vec::with_capacity(cx.tree.entries.len());
    cx.tree.entries.iter().filter(move |node| {
        // A word such as "optional" in the document's title does not make its tasks optional.
        let is_marked_optional = node.level != 1
            && def.optional.as_ref().is_some_and(|it| it.is_match(cx.source.line(node.lines.start)));
        let is_exempt = is_marked_optional || node.parent.is_some_and(|parent| is_optional[parent.index()]);
        is_optional.push(is_exempt);
        !is_exempt && node.checked == Some(false) && node.def.kind() == def.kind.get_ref()
    })
}

/// Reports ticked tasks with an open subtask. A subtask is nested in its task, or extends the task's number, as 2.1
/// extends 2.
fn open_parts_of_tasks(cx: &Context, def: &StatusDef) -> Vec<Diagnostic> {
    let tasks = cx.tree.of_kind(def.kind.get_ref());
    let by_id: HashMap<_, _> = tasks.filter_map(|(_, task)| Some((task.id.as_deref()?, task))).collect();
    let mut faults = BTreeMap::new();
    for part in open_tasks(cx, def) {
        let by_number = || by_id.get(part.id.as_ref()?.rsplit_once('.')?.0).copied();
        let whole = cx.tree.ancestors(part).find(|outer| outer.checked.is_some()).or_else(by_number);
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
        .help("tick each open part that is done, or mark it as optional; otherwise do not mark this as done")
}

/// Compares the document's status with the status that a neighbouring file lists for it.
fn other_status(cx: &Context, def: &StatusDef, status: &DraftNode) -> Option<Diagnostic> {
    let (span, own) = (cx.source.line_span(status.lines.start), status_index(def, &status.title)?);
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
        statuses.get(stem).filter(|listed| status_index(def, listed).is_some_and(|other| other != own))?;
    let message = format!("the status is {}, but {name} has {}", quote(&status.title), quote(listed));
    Some(
        Diagnostic::new(Rule::InconsistentStatus, span, message)
            .help("update whichever status is out of date")
            .against(Some(path)),
    )
}
