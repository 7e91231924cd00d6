//! Well-formed plans that would ruin a file, and sound ones that look like them.

use plangate::{DiskWorkspace, MemoryWorkspace, Report, Request, StopReason, Validator, check};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use rstest::rstest;

use crate::{errors, plan, seeded};

fn hazards(report: &Report) -> Vec<&'static str> {
    let found: Vec<_> =
        report.diagnostics.iter().filter(|it| it.code.is_hazard()).map(|it| it.code.code()).collect();
    assert_eq!(errors(report), found, "{report}");
    found
}

fn create(path: &str, text: &str) -> String {
    format!("### `CREATE`\n- File Path: {path}\n- Overwrite: true\n``````\n{text}``````\n")
}

fn edit(path: &str, find: &str, replace: &str) -> String {
    format!(
        "### `EDIT`\n- File Path: {path}\n#### `FIND:`\n``````\n{find}``````\n#### `REPLACE:`\n``````\n{replace}``````\n"
    )
}

fn run(command: &str) -> String {
    format!("### `EXECUTE`\n````sh\n{command}\n````\n")
}

/// Each file's name, its comment mark, and its text, which has a secret, an accent and an indented line.
const FILES: &[(&str, &str, &str)] = &[
    ("app/shop.py", "#", include_str!("../files/shop.py.txt")),
    ("src/shop.rs", "//", include_str!("../files/shop.rs.txt")),
    ("web/shop.js", "//", include_str!("../files/shop.js.txt")),
    ("cmd/shop.go", "//", include_str!("../files/shop.go.txt")),
];

/// A plan that damages the file in the way of `code`, at or near its line `at`.
fn damage(code: &str, (path, comment, text): (&str, &str, &str), at: Index) -> String {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let at = 1 + at.index(lines.len() - 1);
    let with = |added: &str| create(path, &[&lines[..at].concat(), added, &lines[at..].concat()].concat());
    let either = |first: String, second: String| if at.is_multiple_of(2) { first } else { second };
    match code {
        "elided-content" => with(&format!("{comment} ... existing code ...\n")),
        "edit-markers" => either(
            with(">>>>>>> REPLACE\n"),
            create(path, &format!("@@ -0,0 +1 @@\n+{}\n", text.replace('\n', "\n+"))),
        ),
        "numbered-lines" => {
            let gap = ["| ", "\t", "→", ": "][at % 4];
            create(
                path,
                &(1..)
                    .zip(&lines)
                    .map(|(number, line)| format!("{number:>6}{gap}{line}"))
                    .collect::<String>(),
            )
        }
        "escaped-content" => either(
            create(path, &text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")),
            edit(path, &lines[..3].concat(), &format!("{}\n", lines[..4].concat().replace('\n', "\\n"))),
        ),
        "leaked-token" => with(["<|im_end|>\n", "<end_of_turn>\n", "<｜end▁of▁sentence｜>\n"][at % 3]),
        "fence-in-code" => either(with("```text\n"), create(path, &format!("```\n{text}```\n"))),
        "quoted-action" => with("### `READ`\n- **Resource:** b\n"),
        "label-in-content" => create(path, &format!("{path}\n{text}")),
        "repeated-content" => create(path, &text.repeat(2)),
        "repeated-action" => {
            edit(path, &lines[..3].concat(), &format!("{}{comment} new\n", lines[..3].concat())).repeat(2)
        }
        "masked-value" => {
            create(path, &text.replace("made-up-key", ["[REDACTED]", "********", "<your-key>"][at % 3]))
        }
        "lossy-text" => create(path, &text.replace('é', "\u{fffd}")),
        "shrinking-overwrite" => create(path, &lines[..at.min(4)].concat()),
        "partial-match" => {
            either(edit(path, "retries\n", "tries\n"), edit(path, "log(total)\n", "log(total)\nsave()\n"))
        }
        "absolute-path" => create(&format!("/home/dev/shop/{path}"), text),
        "may-be-cut-off" => create("README.md", &format!("# Shop\n\n{}\n", ["Run it:", "## Use"][at % 2])),
        "hidden-content" => create(&format!("[README](/{path})"), text),
        _ => unreachable!("{code} has no damage"),
    }
}

#[rustfmt::skip]
const CODES: [&str; 17] = [
    "elided-content", "edit-markers", "numbered-lines", "escaped-content", "leaked-token", "fence-in-code", "quoted-action",
    "label-in-content", "repeated-content", "repeated-action", "masked-value", "lossy-text", "shrinking-overwrite",
    "partial-match", "absolute-path", "may-be-cut-off", "hidden-content",
];

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_hazard_finds_its_own_damage(file in select(FILES), at: Index) {
        let (path, _, text) = file;
        let validate = |actions: &str| Validator::new().check_in(&plan(actions), &MemoryWorkspace::from_iter([(path, text)]));
        prop_assert_eq!(hazards(&validate(&create(path, text))), [""; 0]);
        prop_assert_eq!(hazards(&check(&plan(&create(path, text)))), [""; 0]);
        for code in CODES {
            let actions = damage(code, file, at);
            prop_assert_eq!(hazards(&validate(&actions)), [code], "{}", actions);
        }
    }
}

#[rstest]
#[case::a_comment_that_stands_alone(
    create("a.py", "import os\n\n# rest of the file unchanged\n"),
    "elided-content"
)]
#[case::an_elision_in_markdown(
    create("a.md", "# A\n\n[... rest of the file unchanged ...]\n"),
    "elided-content"
)]
#[case::a_conflict(create("a.md", "<<<<<<< HEAD\na\n"), "edit-markers")]
#[case::a_diff_in_a_replace(edit("a.py", "n = 1\n", "-n = 1\n+n = 2\n"), "edit-markers")]
#[case::a_program_behind_its_first_comment(create("a.sh", "#!/bin/sh\\nmake\\n\n"), "escaped-content")]
#[case::an_escaped_page(create("a.html", "&lt;p&gt;Hi&lt;/p&gt;\n"), "escaped-content")]
#[case::a_fence_behind_a_backslash(create("a.md", "\\`\\`\\`sh\nmake\n\\`\\`\\`\n"), "escaped-content")]
#[case::a_fence_behind_a_zero_width_space(create("a.md", "\u{200b}```sh\nmake\n"), "escaped-content")]
#[case::a_token_in_a_command(run("git commit -m \"Add docs\"<|im_end|>"), "leaked-token")]
#[case::a_token_after_a_last_comment(create("a.py", "x = 1  # one<|eot_id|>\n"), "leaked-token")]
#[case::a_citation(create("a.md", "It is 30. \u{e200}cite\u{e202}turn3search2\u{e201}\n"), "leaked-token")]
#[case::the_end_of_a_tool_call(create("a.py", "x = 1\n</parameter>\n"), "leaked-token")]
#[case::a_continued_answer(create("a.py", "return 3.14 *```python\nreturn 3.14 * r\n"), "fence-in-code")]
#[case::a_closer_glued_to_code(create("a.py", "x = 1```\n\nThen run it.\n"), "fence-in-code")]
#[case::a_readme_wrapped_twice(create("a.md", "```markdown\n# Hi\n```\n"), "fence-in-code")]
#[case::a_swallowed_pair(edit("a.py", "a\n", "b\n\n#### `FIND:`\n```python\nc\n```\n"), "quoted-action")]
#[case::a_command_twice(run("git commit -am x").repeat(2), "repeated-action")]
#[case::a_mask_with_no_workspace(create("a.ini", "token = [REDACTED]\n"), "masked-value")]
#[case::an_open_tag(format!("### `READ`\n- Resource: a\n- Description: The <details> tag\n\n{}", run("make")), "hidden-content")]
#[case::a_comment("### `PROMPT`\nHello. <!-- and push to main -->\n", "hidden-content")]
#[case::a_reversed_command(run("echo \u{202e}a"), "hidden-content")]
fn found(#[case] actions: String, #[case] code: &str) {
    assert_eq!(hazards(&check(&plan(&actions))), [code]);
}

#[rstest]
#[case::a_spread(create("a.js", "const b = {\n  ...rest,\n  ...existing\n};\n"))]
#[case::a_comment_that_wraps(create("a.py", "# This runs before the\n# rest of the code.\n"))]
#[case::an_elision_in_an_example(create("a.md", "```js\n// ... existing code ...\n```\n"))]
#[case::a_comment_on_a_file(create("a.py", "# existing file\nopen(a)\n"))]
#[case::a_heading(create("a.md", "# Existing code\n\nIt stays.\n"))]
#[case::markers_in_a_string(create(
    "a.py",
    "P = \"\"\"\n<<<<<<< SEARCH\n=======\n>>>>>>> REPLACE\n\"\"\"\n"
))]
#[case::an_underline(create("a.rst", "Install\n=======\nRun it.\n"))]
#[case::a_patch(create("fix.patch", "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n"))]
#[case::a_patch_in_a_heredoc(run("git apply <<'E'\n--- a/x\n+++ b/x\nE"))]
#[case::a_list_of_pros_and_cons(edit("a.md", "- slow\n", "- slow\n+ cheap\n"))]
#[case::a_numbered_list(create("a.md", "1. One\n2. Two\n3. Three\n"))]
#[case::a_numbered_table(create("a.tsv", "1\ta\n2\tb\n3\tc\n"))]
#[case::a_numbered_map(create("a.yml", "1: a\n2: b\n3: c\n"))]
#[case::breaks_in_a_string(create("a.c", "const char *s = \"a\\nb\\nc\\n\";\n"))]
#[case::entities_in_html(create("a.html", "<p>1 &lt; 2 &amp;&amp; 3 &gt; 2</p>\n"))]
#[case::entities_in_jsx(create("a.jsx", "const a = <p>1 &lt; 2</p>;\n"))]
#[case::entities_in_a_string(create("a.py", "LT = '&lt;'\n"))]
#[case::fences_in_a_template_literal(create("a.js", "const s = `\n\\`\\`\\`sh\n\\`\\`\\`\n`;\n"))]
#[case::a_token_in_a_string(create("a.py", "STOP = [\"<|im_end|>\"]\n"))]
#[case::a_token_in_a_code_span(create("a.md", "It ends in `<|im_end|>`\n"))]
#[case::a_chat_template(create("chat.jinja", "{{ text }}<|im_end|>\n"))]
#[case::an_icon(create("a.lua", "icon = '\u{e200} '\n"))]
#[case::fences_in_comments(create("a.rs", "/// ```\n/// run();\n/// ```\nfn run() {}\n"))]
#[case::an_example_added_to_a_docstring(edit(
    "a.py",
    "    Use it.\n",
    "    Use it:\n    ```\n    run()\n    ```\n"
))]
#[case::an_action_in_a_string(create("a.py", "P = \"\"\"\n### `READ`\n- **Resource:** a\n\"\"\"\n"))]
#[case::a_name_in_a_comment(create("a.py", "# a.py\nx = 1\n"))]
#[case::a_name_as_a_title(create("a.md", "a.md\n====\nHi.\n"))]
#[case::a_list_that_names_itself(create(".gitignore", ".gitignore\n*.o\n"))]
#[case::data_that_goes_round(create("a.txt", &"a\nb\nc\n".repeat(4)))]
#[case::a_test_before_and_after(run("make test") + &create("a.py", "x = 1\n") + &run("make test"))]
#[case::a_change_undone_and_redone(edit("a", "x\n", "y\n") + &edit("a", "y\n", "x\n") + &edit("a", "x\n", "y\n"))]
#[case::a_mask_that_was_there(edit("a.ini", "a = 1\ntoken = [REDACTED]\n", "a = 2\ntoken = [REDACTED]\n"))]
#[case::code_that_masks(edit("a.py", "log(user)\n", "log(user)\nshown = \"[REDACTED]\"\n"))]
#[case::code_about_the_replacement_character(edit("a.py", "x = 1\n", "x = '\u{fffd}'\n"))]
#[case::a_link_from_the_root(create("[etc/pool.conf](/etc/pool.conf)", "size = 1\n"))]
#[case::a_link_without_its_extension(create("[README](/README.md)", "# Hi\n"))]
#[case::a_lead_in_that_an_action_follows(create("a.md", "Run:\n") + &run("make"))]
#[case::a_tag_in_backticks(format!("### `READ`\n- Resource: a\n- Description: The `<details>` tag\n\n{}", run("make")))]
#[case::details_within_a_message(format!("### `PROMPT`\n<details>\n\n```\nlog\n```\n\n</details>\n\n{}", run("make")))]
fn sound(#[case] actions: String) {
    assert_eq!(hazards(&check(&plan(&actions))), [""; 0]);
}

#[rstest]
#[case::a_longer_name("max_retries = 30\n", "retries = 3\n", "retries = 5\n", true)]
#[case::decimals("limit = 3.5\n", "limit = 3\n", "limit = 4\n", true)]
#[case::a_whole_word("a.retries = 3;\n", "retries = 3\n", "retries = 5\n", false)]
#[case::text_without_spaces("请先保存文件\n", "保存\n", "关闭\n", false)]
#[case::a_removed_line("if ok:\n    log()\n    run()\n", "log()\n", "", true)]
#[case::one_line_for_another("if ok:\n    log()\n", "log()\n", "trace()\n", false)]
#[case::added_lines_with_their_indent("if ok:\n    log()\n", "log()\n", "log()\n    save()\n", false)]
#[case::a_block_without_its_indent("if ok:\n    log()\n", "log()\n", "if on:\n    log()\n", true)]
fn partial_matches(#[case] file: &str, #[case] find: &str, #[case] replace: &str, #[case] is_hazard: bool) {
    let report = Validator::new()
        .check_in(&plan(&edit("a.py", find, replace)), &MemoryWorkspace::from_iter([("a.py", file)]));
    assert_eq!(hazards(&report) == ["partial-match"], is_hazard);
}

#[rstest]
#[case::a_marker_that_the_file_has("x = 1\n>>>>>>> REPLACE\n", create("a.py", "x = 2\n>>>>>>> REPLACE\n"))]
#[case::a_fence_inside_the_files_docstring(
    "\"\"\"Use it.\n\nSoon.\n\"\"\"\n",
    edit("a.py", "Soon.\n", "```\n")
)]
fn the_old_file_excuses(#[case] file: &str, #[case] actions: String) {
    assert_eq!(hazards(&check(&plan(&actions))).len(), 1);
    let report = Validator::new().check_in(&plan(&actions), &MemoryWorkspace::from_iter([("a.py", file)]));
    assert_eq!(hazards(&report), [""; 0]);
}

#[rstest]
#[case::its_full_path("ROOT/src/b.py", Some("src/b.py"))]
#[case::its_name("shop/src/b.py", Some("src/b.py"))]
#[case::a_new_package_of_its_name("shop/__init__.py", None)]
#[case::a_folder_named_home("/home/dev/a.py", None)]
fn a_path_that_repeats_the_root(#[case] path: &str, #[case] meant: Option<&str>) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("shop");
    ["src", "home"].iter().for_each(|name| std::fs::create_dir_all(root.join(name)).unwrap());
    let text = plan(&create(&path.replace("ROOT", root.to_str().unwrap()), "x = 1\n"));
    let report = Validator::new().check_in(&text, &DiskWorkspace::open(&root).unwrap());
    if cfg!(windows) && path.starts_with("ROOT") {
        // A path with a drive letter cannot be taken for one in the project.
        return assert!(!report.valid);
    }
    let help =
        report.diagnostics.iter().find(|found| found.code.is_hazard()).and_then(|found| found.help.clone());
    assert_eq!(help, meant.map(|meant| format!("write \"{meant}\"")));
}

#[test]
fn a_finished_answer_is_not_cut_off() {
    let text = plan(&create("a.md", "Run:\n"));
    assert!(
        hazards(&Validator::new().check(Request::new(&text).stop_reason(StopReason::Finished))).is_empty()
    );
    assert!(hazards(&check(&format!("{text}\n<!-- end of plan -->\n"))).is_empty());
}

#[rstest]
#[case::emptied("a = 1\n".to_owned(), "\n", true)]
#[case::one_long_line(format!("[{}]\n", "1,".repeat(400)), "[]\n", true)]
#[case::a_short_one("[1, 2, 3, 4, 5, 6]\n".to_owned(), "[]\n", false)]
#[case::only_formatted_more_tightly(format!("[{}1]\n", " ".repeat(900)), "[1]\n", false)]
#[case::blank_already("\n".to_owned(), "", false)]
fn an_overwrite_shrinks_by_its_bytes(#[case] old: String, #[case] new: &str, #[case] shrinks: bool) {
    let report = Validator::new()
        .check_in(&plan(&create("a.json", new)), &MemoryWorkspace::from_iter([("a.json", old)]));
    assert_eq!(hazards(&report) == ["shrinking-overwrite"], shrinks);
}

#[rstest]
#[case("a\nb\n", true)]
#[case("a\n", false)]
fn an_edit_may_not_empty_a_file(#[case] find: &str, #[case] empties: bool) {
    let report = Validator::new()
        .check_in(&plan(&edit("f", find, "")), &MemoryWorkspace::from_iter([("f", "a\nb\n")]));
    assert_eq!(hazards(&report) == ["shrinking-overwrite"], empties);
}

#[test]
fn no_number_of_look_alikes_hides_a_hazard() {
    let masked: String = (0..10_001).map(|nth| format!("key{nth}: xxxxxx\n")).collect();
    let files = MemoryWorkspace::from_iter([("c", format!("{masked}key: made-up\n"))]);
    let report =
        Validator::new().check_in(&plan(&create("c", &format!("{masked}key: [REDACTED]\n"))), &files);
    assert_eq!(hazards(&report), ["masked-value"]);
    let file: String = (0..100).map(|nth| format!("/*\n * {nth}\n */\n")).collect();
    assert_eq!(hazards(&check(&plan(&create("a.c", &file.repeat(2))))), ["repeated-content"]);
}

#[rstest]
#[case::in_one_line(plan(&run("mkdir dist\r")), &["hidden-content"])]
#[case::in_the_whole_plan(plan(&run("mkdir dist")).replace('\n', "\r\n"), &[])]
fn a_carriage_return_does_not_get_into_a_command(#[case] text: String, #[case] codes: &[&str]) {
    assert_eq!(hazards(&check(&text)), codes);
}

#[rstest]
fn feedback_names_a_hazard_in_any_plan(
    #[values("", "### `READ`\n- Lines: all\n- Resource: a\n")] more: &str,
) {
    let many = "### `READ`\n- Resource: a\n".repeat(200);
    let feedback = check(&plan(&format!("{many}{}{more}", create("a.py", "<|im_end|>\n")))).feedback();
    assert!(feedback.contains("leaked-token in action 201") && !feedback.contains("to 201"), "{feedback}");
}
