//! Markdown structure. Only this module uses comrak, and only this module parses fence lines.

mod budget;
mod diff;
pub(crate) mod fence;
pub(crate) mod line;
mod node;
mod outline;
mod skeleton;
pub(crate) mod tree;

pub(crate) use budget::{Budget, TooComplex};
pub(crate) use diff::{Departure, align};
pub use diff::{DiffRow, DiffStatus};
pub(crate) use node::{Kind, Node};
pub(crate) use outline::{outline, outline_with};
pub(crate) use skeleton::{Cut, StandIn};
