//! What the parser makes of a text. Bad input is data: it has the plan so far, and its faults.

use super::model::Plan;
use crate::diagnostic::Findings;
use crate::schema::{ActionId, FieldId};
use crate::source::{Line, Lines};

#[derive(Debug)]
pub(crate) struct Parsed {
    /// To be trusted only if `findings` has no error.
    pub(crate) plan: Plan,
    pub(crate) findings: Findings,
    /// Where the nodes left the format, for the AST diff.
    pub(crate) departures: Vec<Departure>,
    /// One for each action heading. Those of known actions pair with `plan.actions`.
    pub(crate) places: Vec<Place>,
    /// Whether it has an action or a message. No repair can supply one, so any other text gets none.
    pub(crate) is_plan: bool,
    /// The line that says that the plan ends.
    pub(super) end_marker: Option<Line>,
}

#[derive(Debug)]
pub(crate) enum Departure {
    /// The nodes on these lines have no place.
    Unexpected(Lines),
    Missing {
        before: Line,
        expected: String,
    },
}

/// Where an action stands in the source.
#[derive(Debug, Clone)]
pub(crate) struct Place {
    /// `None` if the format has no such action.
    pub(crate) action: Option<ActionId>,
    /// Its kind and target, such as `CREATE a.py`.
    pub(crate) label: String,
    pub(crate) lines: Lines,
    /// Each field that was given, with its line.
    pub(crate) fields: Vec<(FieldId, Line)>,
    /// It was read without an error, so that what it says can be checked.
    pub(crate) is_sound: bool,
}

impl Place {
    pub(crate) fn in_doubt(self) -> Self {
        Self { is_sound: false, ..self }
    }
}

impl Parsed {
    pub(super) fn empty() -> Self {
        Self {
            plan: Plan::default(),
            findings: Findings::default(),
            departures: Vec::new(),
            places: Vec::new(),
            is_plan: false,
            end_marker: None,
        }
    }
}

/// The place that holds a line, with the number of its action, counted from 1.
pub(crate) fn place_at(places: &[Place], line: Line) -> Option<(usize, &Place)> {
    let number = places.partition_point(|place| place.lines.start <= line);
    places[..number].last().filter(|place| place.lines.contains(line)).map(|place| (number, place))
}
