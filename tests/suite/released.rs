//! Files as version 0.1.0 stored them. They must never need a change.

use std::path::Path;

use plangate::{Rule, Schema, Validator};

use crate::plan;
use crate::scratch::{Scratch, create};

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released");

#[test]
fn its_settings_open() {
    let runbook = Schema::from_toml(include_str!("../released/runbook.toml")).unwrap();
    assert!(Validator::new().with_schema(runbook).check(include_str!("../released/runbook.md")).valid);
    let validator = Validator::load(Path::new(RELEASED).join("plangate.toml")).unwrap();
    let report = validator.check(&plan("### `DELETE`\n- File Path: Cargo.lock\n"));
    assert_eq!(report.diagnostics.iter().map(|found| found.code).collect::<Vec<_>>(), [Rule::ProtectedPath]);
}

/// That apply was killed after it had deleted `gone`, created `a/new`, changed `kept` and set `late` aside.
#[test]
fn its_interrupted_apply_is_rolled_back() {
    let (project, stored) = (Scratch::new(&[]), Path::new(RELEASED).join("interrupted"));
    for path in [
        "a/new",
        "kept",
        "work-folder/journal",
        "work-folder/0.old",
        "work-folder/2.old",
        "work-folder/3.old",
        "work-folder/3.new",
    ] {
        project.write(
            &path.replace("work-folder", ".plangate-apply"),
            std::fs::read(stored.join(path)).unwrap(),
        );
    }
    assert!(project.apply(&[&create("x", "x\n")]).unwrap().recovered);
    assert_eq!(project.paths(), ["gone", "kept", "late", "x"]);
    assert_eq!(["gone", "kept", "late"].map(|path| project.text(path)), ["gone\n", "kept\n", "late\n"]);
}
