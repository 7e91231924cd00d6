//! Action plans: what they say, the state machine that reads them, and their repair.

mod build;
mod context;
mod ending;
pub(crate) mod hazards;
mod map;
mod model;
mod parsed;
mod parser;
pub(crate) mod path;
mod print;
mod repair;
mod step;

pub(crate) use context::Context;
pub(crate) use ending::{END_MARKER, EndOfAnswer};
pub use ending::{StopReason, StopWord};
pub use map::Map;
pub use model::{Action, Block, Body, Edit, Memo, MemoOp, Plan, Value};
pub(crate) use parsed::{Departure, Parsed, Place, place_at};
pub(crate) use parser::parse;
pub(crate) use print::print;
pub(crate) use repair::{Structure, find_causes};
pub(crate) use step::{Access, Step, Touch};
