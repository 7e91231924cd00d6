//! Keeping secrets out of reports, which go to model providers and into CI logs.
//!
//! A file whose name marks it as secret is never quoted. A line of any other file is quoted with its credentials
//! masked. A credential is recognized by its shape, or as the value of a key such as `password`.

mod harmless;
mod keys;
mod mask;
mod names;
mod shapes;
mod values;

pub(crate) use mask::{MASK, masked};
pub(crate) use names::is_secret_file;

use crate::source::text::is_among;

fn compile(pattern: &str) -> regex::Regex {
    // Unicode classes would make each pattern many times slower to compile, and credentials are ASCII.
    let ascii = pattern.replace(r"\w", "[0-9A-Za-z_]").replace(r"\b", r"(?-u:\b)");
    regex::Regex::new(&ascii).expect("the patterns are constants")
}
