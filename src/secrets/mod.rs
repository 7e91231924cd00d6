//! Keeping secrets out of reports, which go to model providers and into CI logs.
//!
//! A file that holds secrets by its name is never quoted. A line of any other file is quoted with its
//! credentials masked.

mod credentials;
mod names;

pub(crate) use credentials::{MASK, masked};
pub(crate) use names::is_secret_file;
