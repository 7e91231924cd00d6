//! Action plans: what they say, the state machine that reads them, and their repair.

mod context;
mod ending;
pub(crate) mod hazards;
mod model;
mod parsed;
mod parser;
pub(crate) mod path;
mod repair;
mod step;

pub(crate) use context::Context;
pub(crate) use ending::{END_MARKER, EndOfAnswer};
pub use ending::{StopReason, UnknownStopReason};
pub use model::{Action, Block, Edit, Map, Memo, MemoOp, Plan, Value};
pub(crate) use parsed::{Departure, Parsed, Place, place_at};
pub(crate) use parser::parse;
pub(crate) use repair::{Structure, find_causes};
pub(crate) use step::Step;
