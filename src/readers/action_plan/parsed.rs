//! The parser's result. Invalid input is not an `Err`: it gives a partial plan and diagnostics.

use crate::diagnostic::Findings;
use crate::markdown::Departure;
use crate::plan::{Place, Plan};
use crate::schema::{ActionId, FieldId};
use crate::source::Line;

#[derive(Debug)]
pub(super) struct Parsed {
    /// The plan can be trusted only if `findings` has no error.
    pub(super) plan: Plan,
    pub(super) findings: Findings,
    /// Where the nodes do not follow the format, for the AST diff.
    pub(super) departures: Vec<Departure>,
    /// One place for each action heading. The places of known actions correspond, in order, to `plan.actions`.
    pub(super) places: Vec<Place>,
    /// One for each place.
    pub(super) layouts: Vec<Layout>,
    /// Whether the text has an action or a message. No repair can add either, so a text without them gets no fixes.
    pub(super) is_plan: bool,
    /// The line of the end marker.
    pub(super) end_marker: Option<Line>,
}

/// Which action of the schema a heading names, and the line of each of its fields.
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
