//! Finds tasks that are marked as parallel but cannot run together.

use std::collections::HashMap;

use super::dependencies::Dependencies;
use super::{Context, paths_in};
use crate::diagnostic::{Diagnostic, Rule};
use crate::document::tree::{DraftNode, EntryId};
use crate::schema::documents::ParallelDef;
use crate::source::text::{list, quote};

/// A message names at most this many tasks.
const MAX_NAMED: usize = 4;

/// At most this many shared files are reported for one group.
const MAX_FILES: usize = 20;

type Task<'t, 'a> = (EntryId, &'t DraftNode<'a>);

pub(super) fn conflicts(cx: &Context, def: &ParallelDef, dependencies: &Dependencies) -> Vec<Diagnostic> {
    let tasks: Vec<Task> = cx.tree.of_kind(def.kind.get_ref()).collect();
    let is_parallel = |(_, task): &Task| task.field(&def.field).is_some();
    // A heading, or a task that is not parallel, ends a group.
    let groups = tasks.chunk_by(|a, b| is_parallel(a) && is_parallel(b) && a.1.parent == b.1.parent);
    let in_group =
        |group| [shared_files(cx, def, group), Vec::from_iter(dependency_in_group(cx, group, dependencies))];
    groups.filter(|group| group.len() > 1).flat_map(in_group).flatten().collect()
}

fn shared_files(cx: &Context, def: &ParallelDef, group: &[Task]) -> Vec<Diagnostic> {
    let mut writers = HashMap::<_, Vec<&DraftNode>>::new();
    for &(_, task) in group {
        for path in paths_in(&task.title, &def.writes) {
            let known = writers.entry(path).or_default();
            known.extend(known.last().is_none_or(|last| last.lines != task.lines).then_some(task));
        }
    }
    let mut shared: Vec<_> = writers.into_iter().filter(|(_, tasks)| tasks.len() > 1).collect();
    shared.sort_by_key(|&(path, _)| path);
    let fault = |(path, tasks): (&str, Vec<&DraftNode>)| {
        let mut names: Vec<_> =
            tasks.iter().take(MAX_NAMED).map(|it| quote(it.id.as_ref().unwrap_or(&it.title))).collect();
        names.extend((tasks.len() > MAX_NAMED).then(|| format!("{} more", tasks.len() - MAX_NAMED)));
        let message = format!("{} may run in parallel, but each writes {}", list(names, "and"), quote(path));
        Diagnostic::new(Rule::ParallelConflict, cx.source.line_span(tasks[1].lines.start), message)
            .related(cx.source.line_span(tasks[0].lines.start), "the first to write it")
            .help("leave only one of them marked as parallel, or give each a file of its own")
    };
    shared.into_iter().take(MAX_FILES).map(fault).collect()
}

/// Reports the first task that depends on another task of its parallel group. One report is enough to show that the
/// group is marked wrongly.
fn dependency_in_group(cx: &Context, group: &[Task], dependencies: &Dependencies) -> Option<Diagnostic> {
    group.iter().find_map(|&(id, task)| {
        let in_group = |&other: &usize| group.binary_search_by_key(&other, |(id, _)| id.index()).ok();
        let others = dependencies.needed_by(id).iter().filter(|&&other| other != id.index());
        let (_, needed) = group[others.filter_map(in_group).next()?];
        let message =
            format!("{} may run in parallel with {}, but depends on it", task.label(), needed.label());
        let fault = Diagnostic::new(Rule::ParallelConflict, cx.source.line_span(task.lines.start), message);
        Some(
            fault
                .related(cx.source.line_span(needed.lines.start), "the task that it depends on")
                .help("do not mark it as parallel"),
        )
    })
}
