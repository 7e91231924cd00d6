//! Checks plans that run in waves. A plan may depend only on plans of earlier waves, and two plans of one wave may not
//! write the same file.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::Context;
use super::dependencies::{self, find_cycles};
use crate::diagnostic::{Diagnostic, Rule};
use crate::document::neighbours::Neighbours;
use crate::document::tree::Tree;
use crate::paths;
use crate::schema::documents::{Name, Pattern, WavesDef};
use crate::source::text::{is_among, list, quote};
use crate::source::{Line, Span};

/// A message names at most this many files.
const MAX_NAMED: usize = 3;

/// A plan's number and its folder's number (`group`). Each is split at its dots, without leading zeros.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Id {
    group: Option<Vec<(usize, String)>>,
    number: Vec<(usize, String)>,
}

#[derive(Clone)]
struct Plan {
    file: String,
    id: Id,
    wave: Option<u32>,
    /// Each dependency as written, with its parsed id.
    needs: Vec<(String, Id)>,
    writes: BTreeSet<String>,
}

impl Id {
    fn parse(pattern: &Pattern, text: &str) -> Option<Self> {
        // Comparing the length first sorts numbers by value.
        let part = |text: &str| {
            let digits = text.trim_start_matches('0');
            (digits.len(), digits.to_lowercase())
        };
        let groups = pattern.captures(text)?;
        let parts = |name| Some(groups.name(name)?.as_str().split('.').map(part).collect());
        Some(Self { group: parts("group"), number: parts("id")? })
    }
}

impl Plan {
    fn read(file: &str, tree: &Tree, def: &WavesDef) -> Option<Self> {
        let values = |key: &Name| {
            let node = tree.entries.iter().find(|node| node.name() == key.get_ref());
            node.and_then(|node| node.field("value")).unwrap_or_default().lines()
        };
        let is_file = |path: &&str| !path.ends_with('/') && !is_among(&path.to_lowercase(), "none n/a tbd");
        Some(Self {
            file: file.to_owned(),
            id: Id::parse(&def.file_name, file)?,
            wave: values(&def.wave).next().and_then(|wave| wave.parse().ok()),
            needs: values(&def.needs)
                .filter_map(|it| Some((it.to_owned(), Id::parse(&def.entry, it)?)))
                .collect(),
            writes: values(&def.writes).filter(is_file).map(paths::clean).collect(),
        })
    }

    /// A dependency without a group refers to the plan's own group.
    fn resolve(&self, need: &Id) -> Id {
        Id { group: need.group.clone().or_else(|| self.id.group.clone()), number: need.number.clone() }
    }
}

pub(super) fn faults(cx: &Context, def: &WavesDef) -> Vec<Diagnostic> {
    let own = cx.neighbours.place.and_then(|place| Plan::read(paths::file_name(place.path), cx.tree, def));
    let Some(own) = own else { return Vec::new() };
    let span = |key: &Name| {
        let node = cx.tree.entries.iter().find(|node| node.name() == key.get_ref());
        cx.source.line_span(node.map_or(Line::FIRST, |node| node.lines.start))
    };
    let folder = plans_in_folder(&cx.neighbours, def);
    // The text being checked may be unsaved, so it replaces the version on disk.
    let plans: Vec<&Plan> =
        [&own].into_iter().chain(folder.iter().filter(|plan| plan.file != own.file)).collect();
    let mut faults = check_dependencies(cx, def, &plans, span(&def.needs));
    let in_wave = plans[1..].iter().filter(|other| own.wave.is_some() && other.wave == own.wave);
    faults.extend(in_wave.filter_map(|other| shared_files(&own, other, span(&def.writes))));
    faults
}

fn plans_in_folder(neighbours: &Neighbours, def: &WavesDef) -> Arc<Vec<Plan>> {
    neighbours.cached(def.name.get_ref(), |neighbours| {
        let files = neighbours.list(".").into_iter().filter(|file| def.file_name.is_match(file));
        // An unreadable plan still exists, so other plans may depend on it.
        let read = |file: String| {
            let plan = neighbours.peek(&file, |_, reading| Plan::read(&file, &reading.tree, def));
            plan.unwrap_or_else(|| Plan::read(&file, &Tree::default(), def))
        };
        files.filter_map(read).collect()
    })
}

/// Checks the dependencies of `plans[0]`.
fn check_dependencies(cx: &Context, def: &WavesDef, plans: &[&Plan], span: Span) -> Vec<Diagnostic> {
    let places: HashMap<_, _> = plans.iter().map(|plan| &plan.id).zip(0..).collect();
    let find = |plan: &Plan, need| places.get(&plan.resolve(need)).copied();
    let needs: Vec<Vec<usize>> =
        plans.iter().map(|plan| plan.needs.iter().filter_map(|(_, id)| find(plan, id)).collect()).collect();
    let (own, mut faults) = (plans[0], Vec::new());
    find_cycles(&needs, 0..1, |cycle| {
        let message = dependencies::describe(cycle, |plan| plans[plan].file.clone());
        if cycle[0] == 0 {
            faults.push(Diagnostic::new(Rule::DependencyCycle, span, message).help(dependencies::HELP));
        }
    });
    let is_in_cycle = !faults.is_empty();
    for (written, need) in &own.needs {
        match find(own, need).map(|at| plans[at]) {
            Some(other) => faults.extend(check_wave_order(cx, own, other, span).filter(|_| !is_in_cycle)),
            // A bare number is not reported, because it may refer to a folder and not to a plan.
            None if need.group.is_some() && !may_lie_elsewhere(&cx.neighbours, def, &own.id, need) => {
                let message = format!("there is no plan {}", quote(written));
                faults.push(
                    Diagnostic::new(Rule::UnknownReference, span, message)
                        .help("correct the plan's number, or add that plan"),
                );
            }
            None => {}
        }
    }
    faults
}

fn check_wave_order(cx: &Context, own: &Plan, needed: &Plan, span: Span) -> Option<Diagnostic> {
    let (wave, theirs) = own.wave.zip(needed.wave).filter(|(own, theirs)| own <= theirs)?;
    let message = format!(
        "this plan is in wave {wave}, but depends on {}, which is in wave {theirs}",
        quote(&needed.file)
    );
    let fault = Diagnostic::new(Rule::ParallelConflict, span, message)
        .help("give it a later wave than every plan that it depends on");
    Some(fault.against(cx.neighbours.path_of(&needed.file).as_deref()))
}

/// Whether the plan `need` is in a sibling folder, or belongs to an earlier folder that may have been archived.
fn may_lie_elsewhere(neighbours: &Neighbours, def: &WavesDef, own: &Id, need: &Id) -> bool {
    let ids = neighbours.cached(&format!("../{}", def.name), |neighbours| {
        let folders = neighbours.list("..").into_iter().filter(|name| name.ends_with('/'));
        let files = folders.flat_map(|folder| neighbours.list(&format!("../{folder}")));
        files.filter_map(|file| Id::parse(&def.file_name, &file)).collect::<Vec<_>>()
    });
    let is_earlier = own.group.is_none() || need.group < own.group;
    ids.contains(need) || (is_earlier && !ids.iter().any(|id| id.group == need.group))
}

fn shared_files(own: &Plan, other: &Plan, span: Span) -> Option<Diagnostic> {
    let shared: Vec<_> =
        own.writes.intersection(&other.writes).take(MAX_NAMED).map(|path| quote(path)).collect();
    let message =
        format!("{} is in the same wave, and also writes {}", quote(&other.file), list(&shared, "and"));
    let fault = Diagnostic::new(Rule::ParallelConflict, span, message);
    (!shared.is_empty())
        .then(|| fault.help("move one of the two plans to a later wave, and make it depend on the other"))
}
