//! What a plan says, in any format: the public model, and the operations that the checks work on.

mod build;
mod command;
mod effect;
mod map;
mod model;
mod operation;
mod step;
mod stop_reason;
mod wording;

pub use command::Command;
pub use effect::Effect;
pub use map::Map;
pub use model::{Action, Block, Body, Edit, EditPosition, Memo, MemoOp, Plan, Value};
pub(crate) use operation::{Bounds, Hunk, IfExists, Operation, PathRef, Placement, Script, Search, Text};
pub(crate) use step::{Place, Step, Structure, place_at};
pub use stop_reason::{StopReason, StopWord};
pub(crate) use wording::Wording;
