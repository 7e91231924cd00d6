//! Does any change to any file break the checks that compare its old and new text?
#![no_main]

#[path = "../../../tests/support/invariants.rs"]
pub mod invariants;

libfuzzer_sys::fuzz_target!(|text: &str| invariants::change(text));
