//! Tests through the public interface, in one binary so that they link once.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

#[cfg(all(feature = "cli", unix))]
mod adoption;
mod apply;
mod chat;
mod chat_properties;
mod check;
#[cfg(all(feature = "cli", unix))]
mod cli;
mod comparisons;
mod disk;
mod documents;
mod driver;
#[cfg(feature = "cli")]
mod editor;
mod ending;
#[cfg(all(feature = "cli", unix))]
mod gate;
#[cfg(unix)]
mod git_diffs;
mod hazards;
#[cfg(all(feature = "cli", feature = "syntax", unix))]
mod hook;
#[cfg(all(feature = "cli", unix))]
mod hook_setup;
#[path = "../support/invariants.rs"]
#[allow(unreachable_pub, reason = "the fuzz targets export these")]
mod invariants;
mod lesson;
mod look_alikes;
#[cfg(all(feature = "cli", unix))]
mod manual;
mod openspec;
mod own_formats;
#[cfg(all(feature = "cli", unix))]
mod pages;
mod patches;
mod plans;
mod policy;
mod preflight;
mod properties;
mod prose_sections;
#[cfg(all(feature = "cli", unix))]
mod release;
mod released;
mod remarks;
mod repair;
mod reports;
#[cfg(feature = "syntax")]
mod results;
mod review;
#[cfg(all(feature = "cli", unix))]
mod safety;
mod scratch;
mod secrets;
#[cfg(feature = "cli")]
mod server;
mod settings;
#[cfg(all(feature = "cli", unix))]
mod shell;
mod stream;
mod tidy;
mod tool_calls;
mod unchecked;
mod undo;

use plangate::{Report, Severity};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

const HEADER: &str = "# A plan\n- **Status:** Green\n- **Plan Type:** Implementation\n- **Agent:** Developer\n\n\
                      ## Rationale\n~~~~~~~~text\nWhy.\n~~~~~~~~\n\n## Action Plan\n\n";

fn plan(actions: &str) -> String {
    format!("{HEADER}{actions}")
}

fn errors(report: &Report) -> Vec<&'static str> {
    report
        .diagnostics
        .iter()
        .filter(|found| found.severity == Severity::Error)
        .map(|found| found.code.code())
        .collect()
}

/// Each key of `expected` is a dotted path into `found`, in which `#` takes a length.
fn assert_paths(found: &impl serde::Serialize, expected: &Value) {
    let found = serde_json::to_value(found).unwrap();
    for (path, expected) in expected.as_object().unwrap() {
        let value =
            found.pointer(&format!("/{}", path.trim_end_matches(".#").replace('.', "/"))).expect(path);
        let value = if path.ends_with('#') { value.as_array().unwrap().len().into() } else { value.clone() };
        assert_eq!(&value, expected, "{path}");
    }
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
