//! Does any text break the invariants of the format `tool-calls`?
#![no_main]

#[path = "../../../tests/support/invariants.rs"]
pub mod invariants;

libfuzzer_sys::fuzz_target!(|text: &str| invariants::patch("tool-calls", text));
