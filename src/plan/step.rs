//! An action as the checks see it: its name, its place in the answer, and its operations.

use super::operation::{Operation, PathRef, Script};
use crate::source::{Line, Lines};

#[derive(Debug, Clone)]
pub(crate) struct Step<'a> {
    /// The action's main name. Empty for an action that the format does not define, which also has no aliases.
    pub(crate) name: &'a str,
    pub(crate) aliases: &'a [String],
    pub(crate) place: &'a Place,
    /// What the action does, in order. If the action has an error, these operations are only a guess.
    pub(crate) operations: Vec<Operation<'a>>,
}

/// Where an action is in the answer.
#[derive(Debug, Clone)]
pub(crate) struct Place {
    /// What messages call the action, such as `CREATE a.py`.
    pub(crate) label: String,
    pub(crate) lines: Lines,
    /// The action was parsed without an error, so its operations can be checked.
    pub(crate) is_well_formed: bool,
}

/// How certain the boundaries of an answer's actions and blocks are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Structure {
    Sure,
    /// Some fences are wrong, but one interpretation is clearly the most likely.
    Likely,
    Unknown,
}

impl<'a> Step<'a> {
    pub(crate) fn names(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        [self.name].into_iter().chain(self.aliases.iter().map(String::as_str))
    }

    pub(crate) fn writes(&self) -> bool {
        self.operations.iter().any(Operation::writes)
    }

    pub(crate) fn written_paths(&self) -> impl Iterator<Item = PathRef<'a>> {
        self.operations.iter().flat_map(Operation::written_paths)
    }

    pub(crate) fn scripts(&self) -> impl Iterator<Item = &Script<'a>> {
        self.operations.iter().filter_map(|operation| match operation {
            Operation::Run(script) => script.as_ref(),
            _ => None,
        })
    }
}

/// The number, counted from 1, and the place of the action that contains `line`.
pub(crate) fn place_at(places: &[Place], line: Line) -> Option<(usize, &Place)> {
    let number = places.partition_point(|place| place.lines.start <= line);
    places[..number].last().filter(|place| place.lines.contains(line)).map(|place| (number, place))
}
