//! A program and stored files as they were written against version 0.1.0. They must never need a change.

use plangate::{Config, MemoryWorkspace, Rule, Safety, Schema, Validator};

use crate::plan;

#[test]
fn its_files_open() {
    let runbook = Schema::from_toml(include_str!("../released/runbook.toml")).unwrap();
    assert!(Validator::new().with_schema(runbook).check(include_str!("../released/runbook.md")).valid);
    let config = Config::from_toml(include_str!("../released/plangate.toml")).unwrap();
    assert_eq!(config.schema_path(), Some("extended.toml"));
    let schema = Schema::from_toml(include_str!("../released/extended.toml")).unwrap();
    let validator = Validator::new().with_schema(schema).with_config(config).unwrap();
    let report = validator.check(&plan("### `DELETE`\n- File Path: Cargo.lock\n"));
    assert_eq!(report.diagnostics.iter().map(|found| found.code).collect::<Vec<_>>(), [Rule::ProtectedPath]);
}

#[test]
fn its_calls_work() {
    let fixed = plangate::fix(&plan("### CREATE\n- File Path: a\n```\nx\n```\n"), Safety::Safe);
    let action = &plangate::parse(&fixed.text).unwrap().actions[0];
    assert_eq!(action.fields.get("file_path").and_then(|value| value.as_str()), Some("a"));
    let preview = Validator::new().preview(&fixed.text, &MemoryWorkspace::default()).unwrap();
    let (commands, diff): (&Vec<String>, Vec<u8>) = (&preview.commands, preview.diff());
    assert!(commands.is_empty() && diff.ends_with(b"+x\n"));
    let json =
        serde_json::json!({"version": 1, "valid": true, "ast_diff": [], "fixes.0.code": "malformed-heading"});
    crate::assert_paths(&fixed.report, &json);
}
