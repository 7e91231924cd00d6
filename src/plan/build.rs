//! Building a plan in code, to [print](crate::Validator::print) it.

use super::map::Map;
use super::model::{Action, Block, Edit, Memo, MemoOp, Plan, Value};
use crate::source::Span;

impl Plan {
    /// A plan with only a title.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// A copy of the plan without the effects, targets and spans that parsing adds. This lets a built plan be compared
    /// with a parsed one.
    pub(crate) fn without_parse_details(&self) -> Self {
        let mut plan = self.clone();
        for action in &mut plan.actions {
            (action.effect, action.target) = (None, None);
            action.map_spans(|_| Span::START);
        }
        plan
    }
}

impl Action {
    /// An action with no fields and no body. `kind` is its main name, such as `CREATE`.
    pub fn new(kind: impl Into<String>) -> Self {
        Self { kind: kind.into(), ..Self::default() }
    }
}

impl Block {
    /// A block with no language. `text` must be empty, or end with a line break.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl Edit {
    /// A FIND and REPLACE pair. Each text must be empty, or end with a line break.
    pub fn new(find: impl Into<String>, replace: impl Into<String>) -> Self {
        Self { find: Block::new(find), replace: Block::new(replace), position: None }
    }
}

impl Memo {
    /// A memo with no comment.
    pub fn new(op: MemoOp, text: impl Into<String>) -> Self {
        Self { op, text: text.into(), comment: None }
    }
}

macro_rules! values {
    ($($variant:ident from $type:ty),*) => {
        $(impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        })*
    };
}

values!(Text from &str, Text from String, Bool from bool, Integer from u64, List from Vec<String>, Map from Map<String>);
