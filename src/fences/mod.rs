//! The one engine for fences that collide: how a text was meant to read, and whether that can be proved.
//!
//! # A worked example
//!
//! These two have the same fence lines, and Markdown ends the first block of each at B:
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
//! 2. [`walk`] goes on from A and offers each place where that block may end. B is one: the plain reading.
//! 3. To end at D the block must hold B and C, so [`witness`] looks for a fact that puts them inside it. On
//!    the left there is one: the block is Markdown, B stands where an opener stands, C closes it, and
//!    [`remark`] finds that "ok" is not the model's own remark. On the right there is none, as plain text has
//!    no blocks.
//! 4. [`search`] joins the ends into readings of the whole text. It asks the [`Grammar`] what may follow what,
//!    and takes the reading whose faults have the least [`weight`]. On the left that is A to D, with no fault.
//!    On the right it is A to B, with a stray remark and a stray block.
//! 5. [`diagnose`] words the faults. The left one gets a safe fix, which names its witness.
//!
//! Weights only choose what to say. A block with a witness weighs nothing, so two proved readings always tie,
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
