//! A bare inner block, and its look-alike: the block's end, a remark by the model, and a second block.

use plangate::{Safety, check, fix};
use rstest::rstest;

use crate::{errors, plan};

const NEXT: &str = "\n### `READ`\n- Resource: b\n";

fn create(path: &str, text: &str) -> String {
    plan(&format!("### `CREATE`\n- File Path: {path}\n```\n{text}```\n{NEXT}"))
}

fn edit(find: &str, replace: &str) -> String {
    plan(&format!(
        "### `EDIT`\n- File Path: a.md\n#### `FIND:`\n```\n{find}```\n#### `REPLACE:`\n```\n{replace}```\n{NEXT}"
    ))
}

fn assert_never_joined(text: &str) {
    let fixed = fix(text, Safety::Unsafe);
    assert!(!fixed.report.valid && fixed.text == text, "{text}");
}

#[test]
fn a_remark_and_a_second_block_never_join_a_markdown_file() {
    #[rustfmt::skip]
    let remarks = [
        "Then I would run this to clean up.", "Then run:", "Cleanup", "**Expected output**", "(Optional) Tidy up",
        "then run this to clean up", "and then:", "`make` builds it", "👉 Next", "2. Build it", "---\nNext",
        "That is the file.\n\nNow the command,\nif you agree", "Danach räume ich auf.", "Ensuite, lancez :",
        "Затем выполните", "然后运行`make`", "次に実行します。", "ثم شغّل هذا", "```sh\nmake\n```\nOr else",
    ];
    for ending in ["## Todo\n", "Still to do:\n", "Done.\n\n", "Todo\n====\n", "```sh\nmake\n```\n\n", ""] {
        for remark in remarks {
            for second in ["\nrm -rf build", "\nAll tests passed.", "\n# Clean up.\nrm a", "sh\nrm a"] {
                for gap in ["", "\n"] {
                    assert_never_joined(&create(
                        "a.md",
                        &format!("{ending}```\n{remark}\n{gap}```{second}\n"),
                    ));
                }
            }
        }
    }
}

#[rstest]
#[case::a_remark_in_lower_case("## Todo\n```\nthen run\n```\nrm -rf build\n")]
#[case::a_comment_is_no_heading("Todo:\n```\nthen run\n```\n# Clean up\nrm -rf build\n")]
#[case::a_second_block_that_starts_blank("## Todo\n```\nThen run:\n```\n\nrm -rf build\n")]
#[case::a_sentence("## Todo\n```\nThen I would add this.\n```\n\nMore notes.\n")]
fn where_neither_reading_is_ruled_out_both_are_shown(#[case] file: &str) {
    let text = create("a.md", file);
    assert_never_joined(&text);
    let report = check(&text);
    assert_eq!(errors(&report), ["misnested-fence"]);
    assert!(
        report.diagnostics.iter().any(|found| found.message.contains("two ways") && found.related.len() == 2)
    );
}

#[rstest]
#[case::output("a.md", "It prints:\n```\nok\n```\nThat is all.\n")]
#[case::commands_under_headings("a.md", "## Install\n```\nnpm install\n```\n## Use\n```\ngit add .\n```\n")]
#[case::another_script("a.md", "运行：\n```\nmake\n```\n这样就完成了。\n")]
#[case::a_short_phrase_and_a_gap("a.md", "It prints:\n\n```\nHello, world!\n```\n\nThat is all.\n")]
#[case::a_tree("a.md", "## Layout\n\n```\nsrc/\n└── README.md\n```\n\n- one\n")]
#[case::in_a_list_item("a.md", "- It prints:\n  ```\n  The file was not found.\n  ```\n- Then it stops.\n")]
#[case::a_sentence_in_a_tagged_block("a.md", "It prints:\n```text\nThe file was not found.\n```\nok\n")]
#[case::code_in_a_docstring("a.py", "'''Use:\n```\nrun()\n```\n'''\n")]
fn a_bare_block_that_is_no_remark_is_repaired(#[case] path: &str, #[case] file: &str) {
    let repaired = fix(&create(path, file), Safety::Safe).report.into_plan().unwrap();
    assert_eq!(repaired.actions[0].blocks[0].text, file);
}

#[rstest]
#[case::a_heredoc("a.sh", "cat <<E\nhi\n```\nI left out the end, so use this.\n```\ncat <<E\nhi\nE\n")]
#[case::a_docstring("a.py", "'''Doc\n```\nAnd the rest\n```\n'''\n")]
fn a_string_left_open_does_not_take_in_a_remark(#[case] path: &str, #[case] file: &str) {
    assert_never_joined(&create(path, file));
}

#[test]
fn the_fences_of_a_find_do_not_prove_a_remark_after_its_replace() {
    let find = "Run:\n```\nmake\n```\nThat is all.\n";
    let with_remark = edit(find, "Run make.\n```\nThen I would clean up.\n```\nrm -rf build\n");
    assert_eq!(errors(&fix(&with_remark, Safety::Unsafe).report), ["stray-content"]);

    // This pair starts inside a block of the file, so both halves have prose between their fences.
    let (find, replace) =
        ("make\n```\nThen run:\n```\nmake test\n", "make\n```\nNow test it:\n```\nmake test\n");
    let repaired = fix(&edit(find, replace), Safety::Safe).report.into_plan().unwrap();
    assert_eq!(repaired.actions[0].edits[0].replace.text, replace);
}

#[test]
fn a_remark_after_a_wrapper_does_not_join_the_message() {
    let wrapped = |rest: &str| format!("```markdown\n{}{rest}```\n", plan("### `PROMPT`\n\nChoose:\n"));
    assert_never_joined(&wrapped("```\nYou could also run\n```\nrm -rf build\n"));
    assert!(fix(&wrapped("```\nmake\n```\nThat is all.\n"), Safety::Safe).report.valid);
}
