//! Action plans: what they say, the state machine that reads them, and their repair.

mod model;
pub(crate) mod parser;
pub(crate) mod repair;

pub use model::{Action, Block, Edit, Map, Memo, MemoOp, Plan, Value};
