//! The engine for colliding fences. It finds where each block was meant to end, and whether that can be proved.
//!
//! An inner fence *collides* with its block's fence if it has the same character and is at least as long. A *reading*
//! is one choice of where every block ends. A *witness* is a fact in the text which proves that a colliding fence is
//! inside the block. An *opener* is an opening fence, and a *closer* is a closing fence.
//!
//! # A worked example
//!
//! These two texts have the same fence lines, and Markdown ends the first block of each at B:
//!
//! `````text
//! A  ```markdown          A  ```text
//!    It prints:              flask
//!                         B  ```
//! B  ```
//!    ok                      Install it with pip.
//! C  ```
//!                         C  ```
//!    That is all.            pip install flask
//! D  ```                  D  ```
//! `````
//!
//! 1. [`marks`] lists the lines that can be structure: A to D, any headings, and the end.
//! 2. [`walk`] starts at A and lists each place where that block may end. B, where Markdown ends it, is one of them.
//! 3. To end at D, the block must contain B and C, so [`witness`] looks for a fact that puts them inside it. The left
//!    text has a witness: the block is Markdown, B looks like an opener, C closes B, and [`remark`] finds that "ok"
//!    is not the model's own remark. The right text has no witness, because plain text has no inner blocks.
//! 4. [`search`] combines the ends into readings of the whole text. It asks the [`Grammar`] what may follow what,
//!    and picks the reading whose errors have the lowest [`weight`]. On the left, that is A to D, with no error.
//!    On the right, it is A to B, with a stray remark and a stray block.
//! 5. [`diagnose`] writes the diagnostics. The left text gets a safe fix, which names its witness.
//!
//! Weights only choose the diagnosis. A block with a witness has no weight, so two proved readings always tie,
//! and a tie is never repaired.

mod containers;
mod diagnose;
mod ends;
mod grammar;
mod hidden;
mod marks;
mod nest;
mod numbering;
mod pair;
mod reading;
mod remains;
mod remark;
mod search;
#[cfg(test)]
mod tests;
mod walk;
mod weight;
mod witness;
mod wrapper;

pub(crate) use containers::{Collision, margin, read_document, unclosed};
pub(crate) use diagnose::diagnose;
pub(crate) use grammar::{BlockRole, FoundHeading, Grammar, Move, Rank, Slot};
pub(crate) use hidden::HiddenOpener;
pub(crate) use reading::{Ending, Input, Reading};
pub(crate) use search::best_reading;
pub(crate) use witness::{follows_lead_in, has_text_below};
pub(crate) use wrapper::{Wrapper, read_wrapped, whole_wrapper};
