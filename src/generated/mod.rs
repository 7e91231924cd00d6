//! Tests that keep generated files in step with the code. `UPDATE_DOCS=1 cargo test` rewrites those files.

mod docs;
#[cfg(feature = "cli")]
mod types;
