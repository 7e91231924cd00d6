//! What the parser makes of a text. Bad input is data: it has the plan so far, and its faults.

use crate::diagnostic::Findings;
use crate::markdown::Departure;
use crate::plan::{Place, Plan};
use crate::schema::{ActionId, FieldId};
use crate::source::Line;

#[derive(Debug)]
pub(super) struct Parsed {
    /// To be trusted only if `findings` has no error.
    pub(super) plan: Plan,
    pub(super) findings: Findings,
    /// Where the nodes left the format, for the AST diff.
    pub(super) departures: Vec<Departure>,
    /// One for each action heading. Those of known actions pair with `plan.actions`.
    pub(super) places: Vec<Place>,
    /// One for each place.
    pub(super) layouts: Vec<Layout>,
    /// Whether it has an action or a message. No repair can supply one, so any other text gets none.
    pub(super) is_plan: bool,
    /// The line that says that the plan ends.
    pub(super) end_marker: Option<Line>,
}

/// Which action of the schema a heading names, and where its fields stand.
#[derive(Debug, Default)]
pub(in crate::readers) struct Layout {
    /// `None` if the format has no such action.
    pub(super) action: Option<ActionId>,
    pub(super) fields: Vec<(FieldId, Line)>,
}

impl Parsed {
    pub(super) fn empty() -> Self {
        Self {
            plan: Plan::default(),
            findings: Findings::default(),
            departures: Vec::new(),
            places: Vec::new(),
            layouts: Vec::new(),
            is_plan: false,
            end_marker: None,
        }
    }
}
