//! Does any text break the invariants of the format `search-replace`?
#![no_main]

#[path = "../../../tests/support/invariants.rs"]
pub mod invariants;

libfuzzer_sys::fuzz_target!(|text: &str| invariants::chat_answer("search-replace", text));
