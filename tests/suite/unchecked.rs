//! What pre-flight and policy admit that they could not check, and what they still find beside a slip.

use plangate::{Config, MemoryWorkspace, Report, Schema, Validator, check};
use rstest::rstest;

use crate::{errors, plan};

fn edit(path: &str, find: &str) -> String {
    format!(
        "### `EDIT`\n- File Path: {path}\n#### `FIND:`\n```\n{find}\n```\n#### `REPLACE:`\n```\nnew\n```\n"
    )
}

fn run(command: &str) -> String {
    format!("### `EXECUTE`\n```sh\n{command}\n```\n")
}

fn judge(config: &str, actions: &str) -> Report {
    let workspace = MemoryWorkspace::from_iter([("a.py", "one\ntwo\ntwo\ntoken = made-up-secret\n")]);
    Validator::new()
        .with_config(Config::from_toml(config).unwrap())
        .unwrap()
        .check_in(&plan(actions), &workspace)
}

const SLIP: &str = "### `EXECUTE`\n- Timeout: 120s\n```sh\nmake\n```\n";
const CREATE: &str = "### `CREATE`\n- File Path: a.py\n```\nx\n```\n";

#[rstest]
#[case::all_played(edit("a.py", "one") + &run("make"), &[], &[])]
#[case::a_file_that_a_command_may_make(run("make") + &edit("b.py", "x"), &[], &[2])]
#[case::a_file_that_a_command_names(run("sed -i s/a/b/ a.py") + &edit("a.py", "nope"), &[], &[2])]
#[case::one_that_it_removes(run("rm a.py") + CREATE, &[], &[2])]
#[case::one_that_it_does_not_name(run("black data.py") + &edit("a.py", "nope"), &["find-not-found"], &[2])]
#[case::one_that_a_later_command_names(edit("a.py", "nope") + &run("black a.py"), &["find-not-found"], &[1])]
#[case::a_slip_hides_no_other_fault(edit("a.py", "nope") + SLIP, &["find-not-found", "invalid-value"], &[1, 2])]
#[case::nor_does_a_remark(run("make") + "\nNow edit.\n\n" + &edit("a.py", "nope"), &["stray-content", "find-not-found"], &[1, 2])]
#[case::a_slip_causes_no_other_fault(
    "### `CREATE`\n- File Path: b.py\n- Overwrite: maybe\n```\nx\n```\n".to_owned() + &edit("b.py", "x"),
    &["invalid-value"], &[1, 2]
)]
#[case::nor_does_an_unknown_action("### `WRITE`\n- File Path: b.py\n".to_owned() + &edit("b.py", "x"), &["unknown-action"], &[1, 2])]
#[case::an_unsure_structure("### `EXECUTE`\n```sh\nmake\n\n".to_owned() + &edit("a.py", "nope").replace("```\nn", "```py\nn"), &["unclosed-fence"], &[1, 2])]
fn unchecked_actions(#[case] actions: String, #[case] codes: &[&str], #[case] unchecked: &[usize]) {
    let report = judge("", &actions);
    assert_eq!((&errors(&report)[..], &report.unchecked[..]), (codes, unchecked), "{report}");
    assert_eq!(check(&plan(&actions)).unchecked, [0; 0], "without a workspace there is no pre-flight");
}

#[rstest]
fn a_lowered_rule_leaves_its_action_unchecked(#[values("warning", "off")] level: &str) {
    let report = judge(&format!("[rules]\nfind-not-found = '{level}'"), &edit("a.py", "nope"));
    assert!(report.valid && report.unchecked == [1]);
}

#[test]
fn feedback_keeps_only_what_was_checked() {
    let feedback = judge("", &(run("make") + &edit("b.py", "x") + SLIP)).feedback();
    assert!(feedback.contains("to keep as they are: 1 (EXECUTE)."), "{feedback}");
}

#[test]
fn a_slip_hides_nothing_from_the_policy() {
    let report = judge("[policy]\nprotect = ['*.py']", &(SLIP.to_owned() + &edit("a.py", "one")));
    assert_eq!(errors(&report), ["invalid-value", "protected-path"]);
}

#[rstest]
#[case(String::new(), false)]
#[case(edit("a.py", "one"), true)]
fn a_line_number_says_if_it_counts_after_an_edit(#[case] before: String, #[case] says_so: bool) {
    for find in ["two", "token = made-up-secrets"] {
        let report = judge("", &format!("{before}{}", edit("a.py", find)));
        assert_eq!(report.to_string().contains("after the earlier edits"), says_so, "{report}");
    }
}

#[rstest]
#[case("token = [REDACTED]", false)]
#[case("token = ma***et", false)]
#[case("token = made-up-secrets", true)]
fn a_masked_find_is_not_answered_with_the_secret(#[case] find: &str, #[case] shows_line: bool) {
    let report = judge("", &edit("a.py", find));
    assert_eq!(serde_json::to_string(&report).unwrap().contains("| token = made-up-secret"), shows_line);
}

const SCHEMA: &str = r#"
    extends = "builtin"
    [[action]]
    name = "RENAME"
    effect = "delete"
    fields = [{ name = "From", type = "path", required = true }, { name = "To", type = "path" }]
    [[action]]
    name = "SHELL"
    effect = "run"
    fields = [{ name = "Command", required = true }, { name = "Host" }]
"#;

#[rstest]
#[case::a_second_path("### `RENAME`\n- From: a\n- To: Cargo.lock\n", &["protected-path"])]
#[case::a_second_path_under_git("### `RENAME`\n- From: a\n- To: .git/hooks/x\n", &["unsafe-path"])]
#[case::a_command_in_a_field("### `SHELL`\n- Command: sudo make\n", &["denied-command"])]
#[case::another_field("### `SHELL`\n- Command: make\n- Host: sudo\n", &[])]
#[case::a_trailing_dot("### `RENAME`\n- From: `Cargo.lock.`\n", &["protected-path"])]
#[case::a_trailing_space("### `RENAME`\n- From: `.github /ci.yml`\n", &["protected-path"])]
#[case::a_stream("### `RENAME`\n- From: Cargo.lock::$DATA\n", &["protected-path"])]
#[case::a_short_name("### `RENAME`\n- From: CARGO~1.LOC\n", &["protected-path"])]
#[case::a_short_name_of_a_folder("### `RENAME`\n- From: GITHUB~1/ci.yml\n", &["protected-path"])]
#[case::a_short_name_of_another_file("### `RENAME`\n- From: NOTES~1.TXT\n", &[])]
fn the_policy_sees_every_path_and_command(#[case] action: &str, #[case] codes: &[&str]) {
    let config =
        Config::from_toml("[policy]\nprotect = ['*.lock', '.github/**']\ndeny-commands = ['sudo']").unwrap();
    let validator =
        Validator::new().with_schema(Schema::from_toml(SCHEMA).unwrap()).with_config(config).unwrap();
    assert_eq!(errors(&validator.check(&plan(action))), codes);
}

#[rstest]
#[case("50-", true)]
#[case("-20", true)]
#[case("-", false)]
#[case("0-", false)]
#[case("-0", false)]
fn a_range_of_lines_may_be_open(#[case] lines: &str, #[case] is_valid: bool) {
    assert_eq!(check(&plan(&format!("### `READ`\n- Resource: a\n- Lines: {lines}\n"))).valid, is_valid);
}
