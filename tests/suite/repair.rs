//! What is repaired, at which level, and what must be left.

use plangate::Safety::{self, Safe, Unsafe};
use plangate::{check, fix};
use rstest::rstest;
use serde_json::{Value, json};

use crate::{assert_paths, errors, plan};

const RUN: &str = "\n### `EXECUTE`\n```sh\nmake\n```\n";

fn create(block: &str) -> String {
    plan(&format!("### `CREATE`\n- File Path: a\n{block}"))
}

fn edit(find: &str, replace: &str) -> String {
    plan(&format!("### `EDIT`\n- File Path: a\n#### `FIND:`\n{find}#### `REPLACE:`\n{replace}"))
}

fn first_block(text: &str) -> Value {
    json!({"actions.0.blocks.0.text": text})
}

#[rstest]
#[case::a_nested_plan_stays_quoted(
    plan("### `CREATE`\n- **File Path:** p.md\n````markdown\n# Inner\n## Action Plan\n### `EXECUTE`\n- **Description:** Greet.\n````shell\necho hi\n````\n````\n"),
    "misnested-fence",
    Some(Safe),
    json!({"actions.#": 1, "actions.0.blocks.0.text": "# Inner\n## Action Plan\n### `EXECUTE`\n- **Description:** Greet.\n````shell\necho hi\n````\n"})
)]
#[case::two_inner_blocks_one_bare_then_an_action(
    plan("### `CREATE`\n- **File Path:** a.md\n```markdown\n```sh\nmake\n```\nIt prints:\n```\nok\n```\n```\n\n### `EXECUTE`\n- **Description:** Run.\n```sh\nmake\n```\n"),
    "misnested-fence",
    Some(Safe),
    json!({"actions.#": 2, "actions.0.blocks.0.text": "```sh\nmake\n```\nIt prints:\n```\nok\n```\n"})
)]
#[case::half_a_fence_in_find_and_in_replace(
    plan("### `EDIT`\n- **File Path:** a.md\n#### `FIND:`\n```markdown\nmake\n```\n```\n#### `REPLACE:`\n```markdown\nmake all\n```\n```\n"),
    "misnested-fence",
    Some(Safe),
    json!({"actions.0.edits.0.find.text": "make\n```\n", "actions.0.edits.0.replace.text": "make all\n```\n"})
)]
#[case::an_underline_of_tildes(
    plan("### `CREATE`\n- **File Path:** a.rst\n~~~~~~rst\nInstall\n~~~~~~~\nRun it.\n~~~~~~\n"),
    "misnested-fence",
    Some(Safe),
    json!({"actions.0.blocks.0.text": "Install\n~~~~~~~\nRun it.\n"})
)]
#[case::a_missing_closer(
    plan("### `CREATE`\n- **File Path:** a.py\n```python\nx = 1\n\n### `EXECUTE`\n- **Description:** Run.\n```shell\npython a.py\n```\n"),
    "unclosed-fence",
    Some(Unsafe),
    json!({"actions.#": 2, "actions.0.blocks.0.text": "x = 1\n"})
)]
#[case::a_cut_off_plan_is_never_closed(
    plan("### `CREATE`\n- **File Path:** a.py\n```python\ndef f():\n    retu"),
    "unclosed-fence",
    None,
    json!({})
)]
#[case::a_second_block_is_never_deleted(
    plan("### `EXECUTE`\n- **Description:** Two.\n```sh\none\n```\n\n```sh\ntwo\n```\n"),
    "stray-content",
    None,
    json!({})
)]
#[case::headings_without_their_marks(
    plan("### EDIT\n- **File Path:** a\n#### FIND:\n```\nx\n```\n#### REPLACE:\n```\ny\n```\n"),
    "malformed-heading",
    Some(Safe),
    json!({"actions.0.edits.0.replace.text": "y\n"})
)]
#[case::a_block_indented_under_the_list(
    plan("### `CREATE`\n- **File Path:** a.py\n  ```python\n  if x:\n      y()\n  ```\n"),
    "indented-block",
    Some(Safe),
    json!({"actions.0.blocks.0.text": "if x:\n    y()\n"})
)]
#[case::thinking_before_the_title(
    "<think>\nFirst a draft.\n\n# Draft\n</think>\n# T\n- **Agent:** A\n\n## Rationale\n```\nWhy.\n```\n\n## Action Plan\n\n### `READ`\n- **Resource:** a\n",
    "stray-content",
    Some(Unsafe),
    json!({"title": "T"})
)]
#[case::tool_call_tags_at_the_end(
    plan("### `EXECUTE`\n- **Description:** Run.\n```sh\nmake\n```\n</parameter>\n</invoke>\n"),
    "stray-content",
    Some(Unsafe),
    json!({"actions.0.blocks.0.text": "make\n"})
)]
#[case::only_bare_inner_fences(
    create("```md\nA:\n```\nb\n```\nC\n```\n"),
    "misnested-fence",
    Some(Safe),
    first_block("A:\n```\nb\n```\nC\n")
)]
#[case::a_heredoc(
    plan("### `EXECUTE`\n```sh\ncat <<E\n```\nb\n```\nE\n```\n"),
    "misnested-fence",
    Some(Safe),
    first_block("cat <<E\n```\nb\n```\nE\n")
)]
#[case::a_fence_in_the_rationale(
    "# T\n- A: b\n## Rationale\n```text\nSee:\n```py\nx\n```\n```\n## Message\nHi\n",
    "misnested-fence", Some(Safe), json!({"rationale": "See:\n```py\nx\n```\n"})
)]
#[case::a_fence_that_opened_in_a_comment(
    create("```rust\n/*! ```ignore\nx\n``` */\n```\n"),
    "misnested-fence",
    Some(Safe),
    first_block("/*! ```ignore\nx\n``` */\n")
)]
#[case::an_action_shown_in_a_bare_fence(
    create("```markdown\nLike so:\n```\n### `READ`\n- Resource: b\n```\nDone.\n```\n"),
    "misnested-fence", None, json!({})
)]
#[case::a_short_closer(create("````py\nx\n```\n") + RUN, "unclosed-fence", Some(Unsafe), first_block("x\n"))]
#[case::a_closer_glued_to_code(create("```py\nx```\n") + RUN, "unclosed-fence", Some(Unsafe), first_block("x\n"))]
#[case::a_closer_glued_to_prose(create("```py\nx\n``` Done.\n") + RUN, "unclosed-fence", Some(Unsafe), first_block("x\n"))]
#[case::a_closer_glued_to_a_heading(create("```py\nx\n```### `READ`\n- Resource: b\n"), "unclosed-fence", Some(Unsafe), json!({"actions.#": 2}))]
#[case::nested_and_unclosed(create("```md\n```sh\nx\n```\n") + RUN, "unclosed-fence", Some(Unsafe), first_block("```sh\nx\n```\n"))]
#[case::nested_and_cut_off(create("```md\n```sh\nx\n```\n"), "unclosed-fence", None, json!({}))]
#[case::cut_off_in_a_bare_inner_block(create("```md\nRun\n```\nmake ins"), "stray-content", None, json!({}))]
#[case::cut_off_in_a_quoted_plan(create("````md\n# T\n## Action Plan\n") + RUN, "unclosed-fence", None, json!({}))]
#[case::a_replace_that_was_cut_off(edit("```md\na\n```\n", "```md\n```sh\nx\n```\n"), "unclosed-fence", None, json!({}))]
#[case::cut_off_in_a_programs_example(create("```rust\n/*!\n```\nuse a::b;\n"), "stray-content", None, json!({}))]
#[case::prose_after_half_a_fence(
    edit("```md\n```sh\na\n```\n", "```md\n```sh\nb\n```\n\nThen I run it.\n") + RUN,
    "misnested-fence", Some(Unsafe), json!({"actions.0.edits.0.replace.text": "```sh\nb\n"})
)]
#[case::a_second_block_after_a_replace(edit("```\na\n```\n", "```\nb\n```\n\n```\nmake\n```\n"), "stray-content", None, json!({}))]
#[case::a_doubled_closer(plan(RUN) + "```\n", "stray-content", None, json!({}))]
#[case::a_doubled_closer_in_code(edit("```py\na\n```\n", "```py\nb\n```\n```\n"), "stray-content", None, json!({}))]
#[case::output_shown_after_a_command(plan(RUN) + "It prints:\n```\nok\n```\n", "stray-content", None, json!({}))]
#[case::a_wrapper_that_was_cut_off(format!("```markdown\n{}", plan(RUN)), "wrapped-plan", None, json!({}))]
#[case::everything_at_once(
    format!("Sure!\n\n```markdown\n{}```\n\nEnjoy!\n", create("```md\n```sh\nx\n```\n```\n\n---\n") + RUN).replace('\n', "\r\n"),
    "stray-content", Some(Unsafe), json!({"actions.#": 2, "actions.0.blocks.0.text": "```sh\nx\n```\n"})
)]
#[case::a_label_that_joins_the_list(edit("```\na\n```\n", "```\nb\n```\n").replace("#### `FIND:`", "FIND:"), "malformed-heading", Some(Safe), json!({"actions.0.edits.#": 1}))]
#[case::a_title_without_its_space(plan(RUN).replacen("# ", "#", 1), "malformed-heading", Some(Safe), json!({"title": "A plan"}))]
#[case::a_heading_with_more_words(plan("### `READ` the notes\n- Resource: a\n"), "malformed-heading", None, json!({}))]
#[case::a_heading_in_a_message_never_runs(plan("### `PROMPT`\nTry:\n### Execute\n```sh\nrm a\n```\n"), "malformed-heading", None, json!({}))]
#[case::bold_text_in_a_message_never_runs(plan("### `PROMPT`\nTry:\n\n**EXECUTE**\n```sh\nrm a\n```\n"), "malformed-heading", None, json!({}))]
#[case::an_example_never_runs(plan(RUN) + "\n<example>\n" + RUN + "</example>\n", "stray-content", None, json!({}))]
fn repairs(#[case] text: String, #[case] code: &str, #[case] level: Option<Safety>, #[case] expected: Value) {
    assert_eq!(errors(&check(&text)).first(), Some(&code), "{}", check(&text));
    let weakest = [Safe, Unsafe].into_iter().find(|&level| fix(&text, level).report.valid);
    assert_eq!(weakest, level, "{}", check(&text));
    assert_paths(&fix(&text, level.unwrap_or(Unsafe)).report.plan, &expected);
}

#[test]
fn two_readings_are_both_shown_and_nothing_is_fixed() {
    let text = edit("```md\na\n```\n", "```md\nb\n```\n### Execute\n```sh\nrm a\n```\n");
    let fixed = fix(&text, Unsafe);
    assert_eq!(fixed.text, text);
    let fault = fixed.report.diagnostics.iter().find(|found| found.message.contains("two ways")).unwrap();
    assert_eq!(fault.related.len(), 2);
}

#[test]
fn deleted_text_is_reported() {
    let fixed = fix(&format!("Sure!\n\n{}", plan(RUN)), Unsafe);
    assert_eq!(fixed.text, plan(RUN));
    assert_eq!(fixed.report.fixes[0].deleted.as_deref(), Some("Sure!\n\n"));
}

#[test]
fn a_safe_fix_waits_for_an_unsure_fence_before_it() {
    let text = create("````py\nx\n") + RUN + "\n---\n" + &RUN.replace("make", "make all");
    assert_eq!(fix(&text, Safe).text, text);
    assert_eq!(fix(&text, Unsafe).report.into_plan().unwrap().actions.len(), 3);
}
