//! Markdown structure: the only code that names comrak, and the one scanner of fence lines.

mod budget;
pub(crate) mod fence;
pub(crate) mod line;
mod outline;
mod skeleton;
pub(crate) mod tree;

pub(crate) use budget::{Budget, TooComplex};
pub(crate) use outline::{Kind, Node, outline, outline_with};
pub(crate) use skeleton::{Cut, StandIn};
