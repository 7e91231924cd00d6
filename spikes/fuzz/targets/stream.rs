//! Does any text break the invariants of `stream`?
#![no_main]

#[path = "../../../tests/support/invariants.rs"]
pub mod invariants;

libfuzzer_sys::fuzz_target!(|text: &str| invariants::stream(text));
