//! Does any text break the invariants of the format `unified-diff`?
#![no_main]

#[path = "../../../tests/support/invariants.rs"]
pub mod invariants;

libfuzzer_sys::fuzz_target!(|text: &str| invariants::patch("unified-diff", text));
