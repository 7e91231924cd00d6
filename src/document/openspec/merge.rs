//! Applies a delta to the requirements of a main spec, in OpenSpec's order and by its rules.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::main_spec::MainSpec;
use super::requirement::{Delta, Named, Requirement, fold};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::text::{list, nearest, quote};
use crate::source::{Line, Source, split_ending, split_lines};

/// Suggesting a name compares it with the existing names, so only the first faults get a suggestion.
const MAX_SUGGESTIONS: usize = 50;

pub(super) struct Merge<'m, 'a> {
    delta_source: &'m Source<'m>,
    /// Only the requirements that the delta names, so that the cost of a merge depends on the delta's size alone.
    requirements: BTreeMap<&'a str, Requirement<'a>>,
    /// The names in `requirements`, keyed by their [`fold`].
    folded: HashMap<String, &'a str>,
    /// Whether the main spec has requirements that the delta does not name.
    has_others: bool,
    /// `None` if the capability is new.
    main: Option<&'a MainSpec>,
    findings: &'m mut Findings,
}

impl<'m, 'a> Merge<'m, 'a> {
    pub(super) fn new(
        delta_source: &'m Source<'m>,
        main: Option<&'a MainSpec>,
        delta: &Delta,
        findings: &'m mut Findings,
    ) -> Self {
        let (requirements, folded) = (BTreeMap::new(), HashMap::new());
        let mut merge = Self { delta_source, requirements, folded, has_others: false, main, findings };
        if let Some(main) = main {
            let names: BTreeSet<_> = delta.names().map(fold).collect();
            names.iter().flat_map(|name| main.named_like(name)).for_each(|old| merge.insert(old));
            merge.has_others = main.names().len() > merge.requirements.len();
        }
        merge
    }

    /// Whether the delta applied without errors, and left the spec with no requirement.
    pub(super) fn leaves_no_requirement(&self) -> bool {
        self.requirements.is_empty() && !self.has_others && self.findings.errors() == 0
    }

    pub(super) fn apply(&mut self, delta: &Delta<'a>) {
        self.check_renames(delta);
        if self.findings.errors() == 0 {
            delta.renamed.iter().for_each(|&[from, to]| self.rename(from, to));
            delta.removed.iter().for_each(|&removed| self.remove(removed));
            delta.modified.iter().for_each(|new| self.modify(new));
            delta.added.iter().for_each(|new| self.add(new));
        }
    }

    /// Refuses a rename that another part of the delta contradicts.
    fn check_renames(&mut self, delta: &Delta<'a>) {
        let [modified, added]: [HashSet<&str>; 2] =
            [&delta.modified, &delta.added].map(|all| all.iter().map(|new| new.name).collect());
        let removed: HashSet<String> = delta.removed.iter().map(|(name, _)| fold(name)).collect();
        let (mut sources, mut targets) = (HashSet::new(), HashSet::new());
        for &[(from, line), (to, to_line)] in &delta.renamed {
            if !sources.insert(from) || !targets.insert(to) {
                self.refuse(
                    line,
                    "another rename has the same old name or the same new one".to_owned(),
                    "keep only one of the two renames",
                );
            } else if removed.contains(&fold(from)) {
                self.refuse(
                    line,
                    format!("{} is both renamed and removed", quote(from)),
                    "either rename it or remove it",
                );
            } else if modified.contains(from) {
                self.refuse(
                    line,
                    format!("{} is renamed, and MODIFIED still has this old name", quote(from)),
                    &format!("write {} under MODIFIED", quote(to)),
                );
            } else if added.contains(to) {
                self.refuse(
                    to_line,
                    format!("{} is both the new name in a rename and an added requirement", quote(to)),
                    "move the requirement from ADDED to MODIFIED",
                );
            }
        }
    }

    fn rename(&mut self, (from, line): Named, (to, to_line): Named<'a>) {
        let other = self.folded.get(&fold(to)).copied().filter(|&other| other != from || from == to);
        if !self.requirements.contains_key(from) {
            // A rename that was already applied is accepted, unless the old name still exists in another case or
            // spacing.
            let is_done = self.requirements.contains_key(to)
                && self.folded.get(&fold(from)).is_none_or(|&other| other == to);
            if !is_done {
                self.report_not_found(from, line, "rename");
            }
        } else if let Some(other) = other {
            self.report_name_taken(other, to_line, "choose another name");
        } else if let Some(requirement) = self.take(from) {
            // OpenSpec rewrites the heading, so the text cannot equal that of a requirement in the delta.
            self.insert(Requirement { name: to, text: "", ..requirement });
        }
    }

    fn remove(&mut self, (name, line): Named) {
        if self.take(name).is_some() {
            return;
        }
        match self.main.filter(|_| !self.folded.contains_key(&fold(name))) {
            Some(main) => {
                let message =
                    format!("{} has no requirement {}, so nothing would be removed", main.name, quote(name));
                let fault = Diagnostic::new(Rule::WillNotApply, self.delta_source.line_span(line), message)
                    .warning()
                    .against(Some(&main.path));
                self.findings.push(fault.help(self.suggest(name, "if it is gone already, leave it out")));
            }
            None => self.report_not_found(name, line, "remove"),
        }
    }

    fn modify(&mut self, new: &Requirement<'a>) {
        let Some(old) = self.requirements.get(new.name) else {
            return self.report_not_found(new.name, new.lines.start, "modify");
        };
        let mut kept: HashMap<&str, usize> = HashMap::new();
        new.scenarios.iter().for_each(|name| *kept.entry(name).or_default() += 1);
        let is_dropped = |name: &&&str| {
            kept.get_mut(**name).and_then(|left| left.checked_sub(1).map(|rest| *left = rest)).is_none()
        };
        let dropped: Vec<String> =
            old.scenarios.iter().filter(is_dropped).take(10).map(|name| quote(name)).collect();
        if !dropped.is_empty() {
            let message = format!("{} would lose the scenario {}", quote(new.name), list(dropped, "and"));
            self.refuse(
                new.lines.start,
                message,
                "repeat every scenario that it has now, as MODIFIED replaces the whole requirement",
            );
        }
        self.insert(new.clone());
    }

    fn add(&mut self, new: &Requirement<'a>) {
        fn lines(text: &str) -> impl Iterator<Item = &str> {
            split_lines(text.trim()).map(|line| split_ending(line).0)
        }
        let is_there = self.requirements.get(new.name).is_some_and(|old| lines(old.text).eq(lines(new.text)));
        match self.folded.get(&fold(new.name)).copied() {
            Some(_) if is_there => {}
            Some(other) => self.report_name_taken(
                other,
                new.lines.start,
                "to change it, put it under MODIFIED with that exact name; or choose another name",
            ),
            None => self.insert(new.clone()),
        }
    }

    fn insert(&mut self, requirement: Requirement<'a>) {
        self.folded.insert(fold(requirement.name), requirement.name);
        self.requirements.insert(requirement.name, requirement);
    }

    fn take(&mut self, name: &str) -> Option<Requirement<'a>> {
        self.requirements.remove(name).inspect(|_| _ = self.folded.remove(&fold(name)))
    }

    fn report_not_found(&mut self, name: &str, line: Line, verb: &str) {
        match self.main {
            Some(main) => {
                let help = self
                    .suggest(name, "use the name of an existing requirement, or put a new one under ADDED");
                self.refuse(
                    line,
                    format!("{} has no requirement {} to {verb}", main.name, quote(name)),
                    &help,
                );
            }
            None => {
                let message =
                    format!("this capability is new, so it has no requirement {} to {verb}", quote(name));
                self.refuse(
                    line,
                    message,
                    "use only ADDED for a new capability; if it is not new, correct the name of this file's folder",
                );
            }
        }
    }

    fn report_name_taken(&mut self, name: &str, line: Line, help: &str) {
        self.refuse(
            line,
            format!(
                "{} already has a requirement {}",
                self.main.map_or("this delta", |main| &main.name),
                quote(name)
            ),
            help,
        );
    }

    fn suggest(&self, name: &str, otherwise: &str) -> String {
        let names = self.requirements.keys().copied().chain(self.main.into_iter().flat_map(MainSpec::names));
        let candidates = names.filter(|&known| known.len() < 200 && known != name);
        let near =
            (self.findings.len() < MAX_SUGGESTIONS).then(|| nearest(name, candidates.take(1000))).flatten();
        near.map_or_else(|| otherwise.to_owned(), |near| format!("did you mean {}?", quote(near)))
    }

    fn refuse(&mut self, line: Line, message: String, help: &str) {
        let fault = Diagnostic::new(Rule::WillNotApply, self.delta_source.line_span(line), message);
        self.findings.push(fault.help(help).against(self.main.map(|main| &*main.path)));
    }
}
