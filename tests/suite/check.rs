//! What is accepted, with what meaning, and what is refused.

use plangate::{Rule, Safety, Severity, Validator, check};
use rstest::rstest;
use serde_json::{Value, json};

use crate::{HEADER, assert_paths, errors, plan};

const EXAMPLE: &str = include_str!("../../docs/examples/plan.md");

#[rstest]
#[case::three_backticks_inside_four(
    plan("### `CREATE`\n- **File Path:** [docs/a.md](/docs/a.md)\n- **Description:** Add a page.\n````markdown\n## Action Plan\n### `EXECUTE`\n```shell\necho hello\n```\n````\n"),
    json!({"actions.#": 1, "actions.0.fields": {"file_path": "docs/a.md", "description": "Add a page."}, "actions.0.blocks.0.language": "markdown", "actions.0.blocks.0.text": "## Action Plan\n### `EXECUTE`\n```shell\necho hello\n```\n"})
)]
#[case::every_action(
    "# Fix __init__.py\n- **Status:** ON-TRACK 🟢\n- **Goal:** Any key will do\n\n## Rationale\n~~~~~~\n1. Synthesis\n~~~~~~\n\n## Memos\n```\n[+] Tests use pytest. # new rule\n[-] Tests use nose.\n```\n\n## Action Plan\n\n### `READ`\n- **Resource:** [docs](https://example.com/a%20b/../c?x=1&copy=2)\n- **Lines:** `2-25`\n\n### `PRUNE`\n- **File Path:** old.md\n\n### `RESEARCH`\n- **Description:** Look around.\n```text\nfirst query\nsecond query\n```\n```text\nthird query\n```\n\n### `EDIT`\n- **File Path:** `pkg/__init__.py`\n- **Match All:** `TRUE`\n\n#### `FIND:`\n```\na\n\n```\n#### `REPLACE:`\n```\n```\n\n### `EXECUTE`\n- **Description:** Run the tests\n  that matter.\n- **Expected Outcome:** Prints Description: ok\n- **Allow Failure:** false\n- **Timeout:** `120`\n- **cwd:** src/__tests__\n- **env:**\n  - `GLOB`: \"a*b*c\"\n```shell\ncd sub && make\n```\n\n### `PROMPT`\nIs this right?\n\n- one\n- two\n\n### `INVOKE`\n- **Agent:** Architect\n- **Handoff Resources:**\n  - [docs/a.md](/docs/a.md)\n\nOver to you.\n\n### `RETURN`\nDone.\n",
    json!({"title": "Fix __init__.py", "metadata.Goal": "Any key will do", "rationale": "1. Synthesis\n", "memos.0": {"op": "add", "text": "Tests use pytest.", "comment": "new rule"}, "memos.1.op": "remove", "actions.#": 8, "actions.0.fields.resource": "https://example.com/a%20b/../c?x=1&copy=2", "actions.1.fields.resource": "old.md", "actions.2.blocks.#": 2, "actions.3.fields": {"file_path": "pkg/__init__.py", "match_all": true}, "actions.3.edits.0.find.text": "a\n\n", "actions.3.edits.0.replace.text": "", "actions.4.fields.expected_outcome": "Prints Description: ok", "actions.4.fields.timeout": 120, "actions.4.fields.cwd": "src/__tests__", "actions.4.fields.env": {"GLOB": "a*b*c"}, "actions.4.blocks.0.text": "cd sub && make\n", "actions.5.kind": "CHAT_WITH_USER", "actions.5.message": "Is this right?\n\n- one\n- two", "actions.6.fields": {"agent": "Architect", "handoff_resources": ["docs/a.md"]}, "actions.7.message": "Done."})
)]
#[case::a_message_instead_of_actions(
    "# T\n- **Agent:** A\n\n## Rationale\n```\nWhy.\n```\n\n## Message\n\nAll done.\n\n## Next\n\n---\n\nRest.\n",
    json!({"message": "All done.\n\n## Next\n\n---\n\nRest.", "actions.#": 0})
)]
#[case::block_text_is_byte_exact(
    plan("### `CREATE`\n- **File Path:** a\n```\n\tx  \r\n    ```\ns = '```'\n~~~~~~^^^\n\u{c}\u{2028}&amp;\n\n\n```\n"),
    json!({"actions.0.blocks.0.text": "\tx  \r\n    ```\ns = '```'\n~~~~~~^^^\n\u{c}\u{2028}&amp;\n\n\n"})
)]
#[case::keys_as_models_type_them(
    plan("### `CREATE`\n* file path: pkg/__init__.py\n* **Overwrite**: True\n* **Description:**New\n```\n```"),
    json!({"actions.0.fields": {"file_path": "pkg/__init__.py", "overwrite": true, "description": "New"}})
)]
#[case::awkward_paths(
    plan("### `READ`\n- **Resource:** [app/(auth)/[id]/page.tsx](/app/(auth)/[id]/page.tsx)\n### `READ`\n- **Resource:** [my file.txt](/my file.txt)\n### `READ`\n- **Resource:** [my file.txt](/my%20file.txt)\n### `READ`\n- **Resource:** [variables.tf](/variables.tf)\n### `READ`\n- **Resource:** [pkg\\__init__.py](pkg\\__init__.py)\n### `READ`\n- **Resource:** [b.py](/lib/b.py)\n"),
    json!({"actions.0.fields.resource": "app/(auth)/[id]/page.tsx", "actions.1.fields.resource": "my file.txt", "actions.2.fields.resource": "my file.txt", "actions.3.fields.resource": "variables.tf", "actions.4.fields.resource": "pkg/__init__.py", "actions.5.fields.resource": "lib/b.py"})
)]
#[case::a_list_after_a_gap_opens_the_message(
    plan("### `INVOKE`\n- **Agent:** A\n\n- first\n- second\n"),
    json!({"actions.0.message": "- first\n- second"})
)]
#[case::a_message_keeps_its_own_markup(
    plan("### `PROMPT`\n- Note: a\n\n---\n\n### Create a project\n> ### `EXECUTE`\n"),
    json!({"actions.#": 1, "actions.0.message": "- Note: a\n\n---\n\n### Create a project\n> ### `EXECUTE`"})
)]
#[case::a_description_stands_in_for_the_message(plan("### `RETURN`\n- **Description:** Done.\n"), json!({"actions.0.message": null}))]
#[case::a_value_over_two_lines(
    plan("### `READ`\n- Resource: a\n- Description: one\n  two\n"),
    json!({"actions.0.fields.description": "one\ntwo"})
)]
#[case::mixed_bullets_and_an_indented_fence(
    plan("### `EXECUTE`\n- cwd: /\n* Tail: 5\n ```\n  a\n\tb\n ```\n"),
    json!({"actions.0.fields": {"cwd": ".", "tail": 5}, "actions.0.blocks.0.text": " a\n\tb\n"})
)]
#[case::an_underlined_title_and_an_indented_rationale(
    "T\n===\n- A: b\n\n## Rationale\n\n    Why.\n\n## Message\nHi",
    json!({"title": "T", "rationale": "Why.\n", "message": "Hi"})
)]
#[case::a_field_that_leads_in_to_the_body(plan("### `EXECUTE`\n- Description: Run this:\n```\nmake\n```\n"), json!({"actions.0.blocks.0.text": "make\n"}))]
#[case::a_remark_in_quotes(plan("### `EXECUTE`\n- env:\n  - A: \"1 # a (b)\"\n```\nmake\n```\n"), json!({"actions.0.fields.env.A": "1 # a (b)"}))]
#[case::tags_and_tokens_that_are_only_mentioned(
    plan("### `PROMPT`\nUse the <code> tag, then `</think>` and `<|im_end|>`\n\n### `READ`\n- Resource: a\n"),
    json!({"actions.#": 2})
)]
#[case::an_action_in_a_messages_heredoc(plan("### `PROMPT`\n```sh\ncat <<E\n### `READ`\nE\n```\n"), json!({"actions.#": 1}))]
fn accepted(#[case] text: String, #[case] expected: Value) {
    assert_paths(&plangate::parse(&text).unwrap(), &expected);
}

#[rstest]
#[case::a_plan_nested_with_the_same_fence(
    plan("### `CREATE`\n- **File Path:** p.md\n````markdown\n# Inner\n## Action Plan\n### `EXECUTE`\n- **Description:** Greet.\n````shell\necho hi\n````\n````\n"),
    &["misnested-fence"],
    Some(3)
)]
#[case::a_fence_fault_is_reported_behind_a_broken_header(
    "# T\n\n## Action Plan\n\n### `CREATE`\n- **File Path:** p.md\n````markdown\n# Inner\n````shell\necho hi\n````\n````\n",
    &["missing-section", "missing-section", "misnested-fence"],
    None
)]
#[case::a_missing_closer_swallows_the_next_action(
    plan("### `CREATE`\n- **File Path:** a.py\n```python\nx = 1\n\n### `EXECUTE`\n- **Description:** Run.\n```shell\npython a.py\n```\n"),
    &["unclosed-fence"],
    Some(3)
)]
#[case::cut_off_inside_a_command(
    plan("### `EXECUTE`\n- **Description:** Undo.\n```shell\ngit checkout -- sr"),
    &["unclosed-fence"],
    Some(3)
)]
#[case::a_rule_between_actions(
    plan("### `READ`\n- **Resource:** a\n\n---\n\n### `READ`\n- **Resource:** b\n"),
    &["stray-content"],
    Some(4)
)]
#[case::prose_after_research(
    plan("### `RESEARCH`\n- **Description:** Look.\n```\nq\n```\nThen I will read.\n\n### `READ`\n- **Resource:** b\n"),
    &["stray-content"],
    Some(6)
)]
#[case::prose_that_joins_the_last_field(
    plan("### `READ`\n- **Resource:** a\n- **Description:** Read.\nThen I will edit.\n"),
    &["stray-content"],
    Some(4)
)]
#[case::a_second_block_in_execute(
    plan("### `EXECUTE`\n- **Description:** Two.\n```sh\none\n```\n\n```sh\ntwo\n```\n"),
    &["stray-content"],
    Some(7)
)]
#[case::a_link_definition_between_actions(
    plan("### `READ`\n- **Resource:** a\n\n[note]: important\n"),
    &["stray-content"],
    None
)]
#[case::two_headings_in_a_row(
    plan("### `CREATE`\n### `READ`\n- **Resource:** a\n"),
    &["empty-action"],
    Some(1)
)]
#[case::a_near_heading_after_research_is_no_query(
    plan("### `RESEARCH`\n- **Description:** Look.\n```\nq\n```\n### Execute\n- **Description:** Clean.\n```sh\nmake clean\n```\n"),
    &["malformed-heading"],
    None
)]
#[case::every_independent_fault_in_one_run(
    plan("### `CREAT`\n- **File Path:** a\n```\nx\n```\n### `EDIT`\n- **File Path:** b\n#### `FIND:`\n```\nx\n```\n### `EXECUTE`\n- **Timeout:** 5 minutes\n```\nmake\n```\n### `READ`\n- **Description:** No resource.\n"),
    &["unknown-action", "missing-body", "invalid-value", "missing-field"],
    None
)]
#[case::a_key_that_only_contains_a_known_key(
    plan("### `CREATE`\n- **File Path:** a\n- **Do Not Overwrite:** true\n```\nx\n```\n"),
    &["unknown-field"],
    None
)]
#[case::a_bool_with_a_remark(
    plan("### `EXECUTE`\n- **Background:** true (dev server)\n```\nnpm start\n```\n"),
    &["invalid-value"],
    None
)]
#[case::two_resources(
    plan("### `READ`\n- **Resource:** a\n- **Resource:** b\n"),
    &["duplicate-field"],
    None
)]
#[case::a_link_that_shows_one_path_and_writes_another(
    plan("### `CREATE`\n- **File Path:** [docs/notes.txt](/.github/workflows/ci.yml)\n```\nx\n```\n"),
    &["path-mismatch"],
    None
)]
#[case::a_remark_after_the_path(
    plan("### `CREATE`\n- **File Path:** src/a.rs (new file)\n```\nx\n```\n"),
    &["invalid-value"],
    None
)]
#[case::paths_that_leave_the_project(
    plan("### `READ`\n- **Resource:** a/../../b\n### `READ`\n- **Resource:** C:\\x.txt\n### `CREATE`\n- **File Path:** .git/hooks/pre-commit\n```\nx\n```\n"),
    &["unsafe-path", "unsafe-path", "unsafe-path"],
    None
)]
#[case::a_url_under_file_path(
    plan("### `READ`\n- **File Path:** https://example.com/a\n"),
    &["invalid-value"],
    None
)]
#[case::an_empty_command(
    plan("### `EXECUTE`\n- **Description:** Nothing.\n```sh\n\n```\n"),
    &["empty-block"],
    None
)]
#[case::no_actions(plan(""), &["missing-section"], None)]
#[case::no_rationale(
    "# T\n- **Agent:** A\n\n## Action Plan\n\n### `READ`\n- **Resource:** a\n",
    &["missing-section"],
    None
)]
#[case::actions_and_a_message(
    plan("### `READ`\n- **Resource:** a\n\n## Message\nHello.\n"),
    &["conflicting-sections"],
    None
)]
#[case::empty_input(" \n", &["empty-plan"], None)]
#[case::an_action_inside_html(plan("### `PROMPT`\nHi\n\n<!--\n### `EXECUTE`\n```\nls\n```\n"), &["malformed-heading"], Some(5))]
#[case::a_rule_ends_a_message(plan("### `PROMPT`\nHi\n\n---\n"), &["stray-content"], Some(4))]
#[case::a_section_ends_a_message(plan("### `PROMPT`\nHi\n## Notes\nMore.\n"), &["stray-content"], Some(3))]
#[case::a_tag_hides_no_action(
    plan("### `EXECUTE`\n```\na\n```\n</invoke>\n### `READ`\n- Lines: 9-2\n- Resource: a\n"),
    &["stray-content", "invalid-value"],
    Some(5)
)]
#[case::prose_where_the_block_belongs(plan("### `EXECUTE`\n- Description: Run.\n\nmake\n"), &["missing-body"], Some(1))]
#[case::a_field_indented_into_another(plan("### `READ`\n- Resource: a\n- Description: b\n  - Lines: 3\n"), &["stray-content"], Some(4))]
#[case::a_misspelt_required_key(plan("### `READ`\n- Resorce: a\n"), &["unknown-field"], Some(2))]
#[case::a_number_past_64_bits(plan("### `EXECUTE`\n- Tail: 99999999999999999999\n```\na\n```\n"), &["invalid-value"], Some(2))]
#[case::a_variable_given_twice(plan("### `EXECUTE`\n- env:\n  - A: 1\n  - A: 2\n```\na\n```\n"), &["duplicate-field"], Some(4))]
#[case::fields_without_bullets(plan("### `CREATE`\n**File Path:** a\n```\nx\n```\n"), &["stray-content"], Some(2))]
#[case::a_find_without_its_closer(
    plan("### `EDIT`\n- File Path: a\n#### `FIND:`\n```py\na\n#### `REPLACE:`\n```py\nb\n```\n"),
    &["unclosed-fence"],
    Some(4)
)]
#[case::two_finds_in_a_row(
    plan("### `EDIT`\n- File Path: a\n#### `FIND:`\n```\na\n```\n#### `FIND:`\n```\nb\n```\n#### `REPLACE:`\n```\nc\n```\n"),
    &["missing-body"],
    Some(3)
)]
#[case::a_message_and_then_actions(
    plan("### `READ`\n- Resource: a\n").replace("## Action Plan", "## Message\nHi\n## Action Plan"),
    &["conflicting-sections"],
    Some(13)
)]
#[case::a_replace_alone(plan("### `EDIT`\n- File Path: a\n#### `REPLACE:`\n```\na\n```\n"), &["missing-body"], Some(3))]
#[case::cut_off_in_the_rationale("# T\n- A: b\n\n## Rationale\n```\nWh", &["unclosed-fence"], Some(5))]
#[case::no_plan_at_all("I cannot help with that.", &["missing-section"], Some(1))]
#[case::a_nul_byte("# T\n\0", &["invalid-encoding"], Some(2))]
fn refused(#[case] text: String, #[case] codes: &[&str], #[case] line: Option<usize>) {
    let report = check(&text);
    assert_eq!(errors(&report), codes, "{report}");
    assert!(report.plan.is_none());
    if let Some(line) = line {
        let first = report.diagnostics.iter().find(|found| found.code.code() == codes[0]).unwrap();
        assert_eq!(
            first.span.start.line - if text.starts_with(HEADER) { HEADER.lines().count() } else { 0 },
            line
        );
    }
}

#[rstest]
#[case::a_language("c++", None, None)]
#[case::flags("rust,ignore", None, None)]
#[case::a_path_in_the_language("tsx:app/[id]/page.tsx", None, None)]
#[case::attributes("py title=\"my file.py\" {1,3-4} [a.py]", None, None)]
#[case::braces_alone("{r setup, include=FALSE}", None, None)]
#[case::the_files_path("sh ./scripts/a.sh", None, Some(Severity::Error))]
#[case::the_files_name("sh a.sh", None, Some(Severity::Error))]
#[case::another_file("sh ./configure", Some(Severity::Error), Some(Severity::Error))]
#[case::an_image("FROM python:3.12", Some(Severity::Error), Some(Severity::Error))]
#[case::words("import os", Some(Severity::Error), Some(Severity::Error))]
#[case::half_a_command("sh rm -rf build &&", Some(Severity::Error), Some(Severity::Error))]
#[case::a_variable("sh DRY_RUN=1", Some(Severity::Error), Some(Severity::Error))]
#[case::a_shebang("#!/bin/sh", Some(Severity::Error), Some(Severity::Error))]
#[case::a_call("print(1)", Some(Severity::Error), Some(Severity::Error))]
#[case::an_open_brace("json {", Some(Severity::Error), Some(Severity::Error))]
#[case::json("json {\"a\": 1}", Some(Severity::Error), Some(Severity::Error))]
fn text_on_an_opening_fence(
    #[case] info: &str,
    #[case] in_a_file: Option<Severity>,
    #[case] in_a_command: Option<Severity>,
) {
    for (head, expected) in
        [("### `CREATE`\n- **File Path:** scripts/a.sh\n", in_a_file), ("### `EXECUTE`\n", in_a_command)]
    {
        let report = check(&plan(&format!("{head}```{info}\nmake\n```\n")));
        let found = report.diagnostics.iter().find(|found| found.code == Rule::StrayContent);
        assert_eq!(found.map(|found| found.severity), expected, "{report}");
    }
}

#[rstest]
#[case::without_fences("- **Description:** List.\nls -la\n", &["missing-body"])]
#[case::on_one_line("- **Description:** List.\n```ls -la```\n\n### `PROMPT`\nHi.\n", &["missing-body"])]
#[case::on_the_fence("```sh ls\n```\n", &["stray-content"])]
#[case::after_a_block("```sh\ncd a\n```\n\n```ls -la```\n", &["stray-content"])]
#[case::glued_to_a_field("- **Description:** List. ```sh\nls -la\n```\n", &["stray-content", "unclosed-fence"])]
fn a_misplaced_command_is_never_deleted(#[case] content: &str, #[case] codes: &[&str]) {
    let text = plan(&format!("### `EXECUTE`\n{content}"));
    let fixed = plangate::fix(&text, Safety::Unsafe);
    assert_eq!((fixed.text, &errors(&fixed.report)[..]), (text, codes));
}

#[rstest]
fn a_withdrawn_action_is_not_repaired_into_one_that_runs(
    #[values("### ~~`EXECUTE`~~", "### <!-- `EXECUTE` -->", "### ❌ `EXECUTE`", "~~**EXECUTE**~~")]
    heading: &str,
) {
    let text = plan(&format!("{heading}\n- **Description:** Clean.\n```sh\nrm -r a\n```\n"));
    let fixed = plangate::fix(&text, Safety::Unsafe);
    assert_eq!((fixed.text, errors(&fixed.report)), (text, vec!["malformed-heading"]));
}

#[rstest]
#[case::a_heading_after_a_message("### `PROMPT`\nHi.\n\n### `EXE")]
#[case::hashes("### `READ`\n- **Resource:** a\n\n##")]
#[case::a_second_fence("### `RESEARCH`\n```\na\n```\n\n``")]
fn a_stump_shows_that_the_plan_was_cut_off(#[case] actions: &str) {
    assert!(!plangate::fix(&plan(actions), Safety::Unsafe).report.valid);
}

#[rstest]
#[case("<think>", false)]
#[case("<example>", false)]
#[case("<example>\nlike this\n</example>", true)]
#[case("```html\n<example>\n```", true)]
fn an_action_in_a_tag_that_a_message_opened_is_refused(#[case] end: &str, #[case] is_valid: bool) {
    let text = plan(&format!("### `PROMPT`\nHi.\n\n{end}\n\n### `EXECUTE`\n```sh\nrm -r a\n```\n"));
    assert_eq!(plangate::fix(&text, Safety::Unsafe).report.valid, is_valid);
}

#[rstest]
#[case("**cwd:** sub", &["stray-content"])]
#[case("**TIMEOUT:** 5", &[])]
#[case("cwd: sub", &[])]
fn a_field_indented_under_env_is_no_variable(#[case] item: &str, #[case] codes: &[&str]) {
    let text = plan(&format!("### `EXECUTE`\n- **env:**\n  - A: 1\n  - {item}\n```sh\nmake\n```\n"));
    assert_eq!(errors(&check(&text)), codes);
}

#[rstest]
#[case("a()", true)]
#[case("# ... rest of code unchanged ...", false)]
fn a_placeholder_is_refused_unless_find_has_it(#[case] find: &str, #[case] is_refused: bool) {
    let pair = format!(
        "#### `FIND:`\n```\n{find}\n```\n#### `REPLACE:`\n```\nb()\n# ... rest of code unchanged ...\n```\n"
    );
    let report = check(&plan(&format!("### `EDIT`\n- File Path: a.py\n{pair}")));
    assert_eq!(errors(&report), if is_refused { &["elided-content"][..] } else { &[] });
}

#[rstest]
#[case::crlf(EXAMPLE.replace('\n', "\r\n").into_bytes())]
#[case::cr(EXAMPLE.replace('\n', "\r").into_bytes())]
#[case::bom_and_no_final_break(format!("\u{feff}{}", EXAMPLE.trim_end()).into_bytes())]
#[case::utf16_le(format!("\u{feff}{EXAMPLE}").encode_utf16().flat_map(u16::to_le_bytes).collect())]
#[case::utf16_be(format!("\u{feff}{EXAMPLE}").encode_utf16().flat_map(u16::to_be_bytes).collect())]
fn saved_in_another_way(#[case] bytes: Vec<u8>) {
    let expected = json!({
        "title": "Add a greeting",
        "metadata.Status": "Green 🟢",
        "actions.0.blocks.0.text": "```sh\nhello --name Ada\n```\n",
        "actions.2.blocks.0.text": "pytest -q\n",
    });
    assert_paths(&check_bytes(&bytes).into_plan().unwrap(), &expected);
}

#[rstest]
#[case::latin_1(b"# T\ncaf\xe9".to_vec(), "invalid-encoding", "line 2, column 4")]
#[case::half_a_utf16_unit(vec![0xff, 0xfe, b'a'], "invalid-encoding", "half a UTF-16")]
#[case::too_large(vec![b'a'; (16 << 20) + 1], "limit-exceeded", "16 MiB")]
#[case::too_dense(b"*_".repeat(600_000), "limit-exceeded", "step limit")]
fn unreadable(#[case] bytes: Vec<u8>, #[case] code: &str, #[case] says: &str) {
    let report = check_bytes(&bytes);
    assert_eq!(errors(&report), [code]);
    assert!(report.to_string().contains(says), "{report}");
}

#[test]
fn ten_thousand_actions_pass_on_another_thread() {
    let (validator, text) =
        (Validator::new(), plan(&"### `READ`\n- **Resource:** [a](/a)\n\n".repeat(10_000)));
    let read = std::thread::scope(|scope| scope.spawn(|| validator.parse(&text)).join().unwrap());
    assert_eq!(read.unwrap().actions.len(), 10_000);
}

/// A stream is what takes bytes as they were saved.
fn check_bytes(bytes: &[u8]) -> plangate::Report {
    let validator = Validator::new();
    let mut stream = validator.stream("");
    stream.push(bytes);
    stream.finish(None).1
}
