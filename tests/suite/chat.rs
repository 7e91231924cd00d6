//! The formats of chat answers: what is read, what is refused, and the look-alikes of both.

use plangate::{DiskWorkspace, MemoryWorkspace, Report, Request, Safety, Schema, StopReason, Validator};
use rstest::rstest;

use crate::errors;
use crate::scratch::Scratch;

const CART: &str =
    "class Cart:\n    def total(self):\n        return 0\n\n    def size(self):\n        return 1\n";

pub(crate) fn format(name: &str) -> Validator {
    Validator::new().with_schema(Schema::named(name).unwrap())
}

/// Spells out the markers `<`, `=` and `>` where they stand alone on a line, and the fences that are written `'''`.
fn spelled(text: &str) -> String {
    let line = |line| match line {
        "<" => "<<<<<<< SEARCH",
        "=" => "=======",
        ">" => ">>>>>>> REPLACE",
        other => other,
    };
    text.split('\n').map(line).collect::<Vec<_>>().join("\n").replace('\'', "`")
}

fn files() -> MemoryWorkspace {
    MemoryWorkspace::from_iter([
        ("cart.py", CART),
        ("empty.py", ""),
        ("twice.py", "x = 1\nmax = 1\nx = 1\ny = 1"),
        ("configure", "a\n"),
    ])
}

fn check(name: &str, text: &str) -> Report {
    format(name).check(Request::new(&spelled(text)).workspace(&files()).stop_reason(StopReason::Finished))
}

/// Each changed file as `path:text`, with safe fixes made.
fn result(name: &str, text: &str) -> Result<Vec<String>, String> {
    let text = spelled(text);
    let preview = format(name)
        .preview(Request::new(&text).fix(Safety::Safe).stop_reason(StopReason::Finished), &files())
        .map_err(|error| error.to_string())?;
    Ok(preview
        .changes
        .iter()
        .map(|it| format!("{}:{}", it.path, String::from_utf8_lossy(it.after.as_ref().unwrap())))
        .collect())
}

#[rstest]
#[case::prose_and_a_command(
    "The total is wrong.\n\ncart.py\n'''python\n@\n'''\n\nThen run:\n\n'''sh\npytest\n'''\n"
)]
#[case::the_path_inside("'''python\ncart.py\n@\n'''\n")]
#[case::the_path_inside_and_outside("cart.py\n'''python\ncart.py\n@\n'''\n")]
#[case::a_decorated_path("### **'cart.py':**\n\n'''\n@\n'''")]
#[case::no_fence("cart.py\n@\n")]
#[case::a_fence_left_open("cart.py\n'''python\n@\n\n<!-- end of plan -->\n")]
#[case::tags_for_fences("cart.py\n<source>python\n@\n</source>\n")]
#[case::after_thinking("<think>\nIt is:\n'''python\nreturn 0\n'''\n</think>\n\ncart.py\n'''\n@\n'''\n")]
#[case::an_example_under_a_label(
    "Expected:\n'''\n5\n'''\n\nIn 'cart.py':\n'''python\nself.total\n'''\ncart.py\n'''\n@\n'''\n"
)]
#[case::a_label_with_a_slash("cart.py\n'''\n@\n'''\n\n**Linux/macOS:**\n'''bash\nmake\n'''\n")]
#[case::a_command_on_a_file("cart.py\n'''\n@\n'''\n\nCheck the updated 'cart.py':\n'''sh\npytest\n'''\n")]
#[case::thinking_that_ends_in_a_line("<think>\nEasy.</think>Here:\n\ncart.py\n'''\n@\n'''\n")]
#[case::a_sentence_about_a_tag("cart.py\n'''\n@\n'''\n\nIt skips a </think> tag, and '<think>'.\n")]
#[case::an_underlined_heading("Summary\n=\n\ncart.py\n'''\n@\n'''\n")]
#[case::markers_in_a_sentence("It starts at '<<<<<<< SEARCH' and ends below.\n\ncart.py\n'''\n@\n'''\n")]
fn a_block_is_read(
    #[case] text: &str,
    #[values("\n", "\r\n")] ending: &str,
    #[values("", "\u{feff}")] mark: &str,
) {
    let text = mark.to_owned()
        + &spelled(&text.replace('@', "<\n        return 0\n=\n        return 5\n>")).replace('\n', ending);
    assert_eq!(result("search-replace", &text), Ok(vec![format!("cart.py:{}", CART.replace('0', "5"))]));
}

#[rstest]
#[case::two_in_one_fence(
    "twice.py\n'''\n<\nmax = 1\n=\nz\n>\n\n<\nz\nx = 1\n=\n>\n'''\n",
    "twice.py:x = 1\ny = 1"
)]
#[case::the_last_line("twice.py\n'''\n<\ny = 1\n=\ny = 2\n>\n'''\n", "twice.py:x = 1\nmax = 1\nx = 1\ny = 2")]
#[case::fences_in_a_new_file("a.md\n'''\n<\n=\n'''sh\nmake\n'''\n>\n'''\n", "a.md:```sh\nmake\n```\n")]
#[case::an_underline("a.rst\n'''\n<\n=\nExamples\n========\n>\n'''\n", "a.rst:Examples\n========\n")]
#[case::longer_markers(
    "a.rst\n'''\n<<<<<<<<< SEARCH\n=========\nExample\n=\n>>>>>>>>> REPLACE\n'''\n",
    "a.rst:Example\n=======\n"
)]
#[case::a_comment_with_the_name("a.py\n'''\n<\n=\n# a.py\nx = 1\n>\n'''\n", "a.py:# a.py\nx = 1\n")]
#[case::an_empty_file_is_filled("empty.py\n'''\n<\n\n=\nx = 1\n>\n'''\n", "empty.py:x = 1\n")]
#[case::a_word_that_is_a_file("configure\n'''\n<\na\n=\nb\n>\n'''\n", "configure:b\n")]
fn a_block_gives_this_file(#[case] text: &str, #[case] file: &str) {
    assert_eq!(result("search-replace", text), Ok(vec![file.to_owned()]));
}

#[rstest]
#[case::two_dividers("a.py\n'''\n<\na\n=\nb\n=\nc\n>\n'''\n", "malformed-change", "two dividers")]
#[case::no_divider("a.py\n'''\n<\na\n======\nb\n>\n'''\n", "malformed-change", "no divider")]
#[case::no_search("a.py\n'''\na\n=\nb\n>\n'''\n", "malformed-change", "no SEARCH marker")]
#[case::no_replace(
    "a.py\n'''\n<\na\n=\nb\n'''\n\nb.py\n'''\n<\n=\nb\n>\n'''\n",
    "malformed-change",
    "no REPLACE marker"
)]
#[case::cut_off("a.py\n'''\n<\na\n=\nb", "malformed-change", "cut off")]
#[case::a_short_marker(
    "a.py\n'''\n<\na\n=\nb\n>>>>>> REPLACE\n'''\n",
    "malformed-change",
    "different lengths"
)]
#[case::indented(
    "a.py\n  '''\n  <<<<<<< SEARCH\n  =======\n  >>>>>>> REPLACE\n  '''\n",
    "malformed-change",
    "left margin"
)]
#[case::another_dialect(
    "a.py\n'''\n------- SEARCH\na\n=\nb\n+++++++ REPLACE\n'''\n",
    "malformed-change",
    "------- SEARCH"
)]
#[case::no_markers("a.py\n'''python\nx = 1\n'''\n", "malformed-change", "whole-file")]
#[case::no_markers_under_an_inner_path("'''python\na.py\nx = 1\n'''\n", "malformed-change", "whole-file")]
#[case::no_fence_and_no_markers("a.py\nimport os\n", "malformed-change", "not in a fenced block")]
#[case::announced("Create a new file 'n.py':\n'''python\nq = 1\n'''\n", "malformed-change", "n.py")]
#[case::named_on_the_fence("'''python:n.py\nq = 1\n'''\n", "malformed-change", "n.py")]
#[case::named_in_a_comment("'''python\n# n.py\nq = 1\n'''\n", "malformed-change", "n.py")]
#[case::in_xml("<file path=\"b.py\">\nx = 5\n</file>\n", "wrong-format", "XML tags")]
#[case::a_bare_closer("a.py\n'''\n<\n=\nx\n>>>>>>>\n'''\n", "malformed-change", "is not one")]
#[case::in_other_thinking(
    "◁think▷\na.py\n'''\n<\n=\nx\n>\n'''\nNo.◁/think▷Done.\n",
    "stray-content",
    "thinking"
)]
#[case::text_beside_a_block("a.py\n'''\n<\n=\nx\n>\ny = 2\n'''\n", "stray-content", "y = 2")]
#[case::a_sentence("Add it to a.py now\n'''\n<\n=\nx\n>\n'''\n", "missing-path", "no path above")]
#[case::a_word_for_a_new_file("python\n'''\n<\n=\nx\n>\n'''\n", "missing-path", "./")]
#[case::the_path_of_an_earlier_fence(
    "a.py\n'''\n<\n=\nx\n>\n'''\n'''\n<\nx\n=\ny\n>\n'''\n",
    "missing-path",
    "no path above"
)]
#[case::two_paths("a.py\n'''\nb.py\n<\n=\nx\n>\n'''\n", "missing-path", "two paths")]
#[case::a_list_of_files("- a.py\n- b.py\n\n'''\n<\n=\nx\n>\n'''\n", "missing-path", "b.py")]
#[case::in_thinking("<think>\na.py\n'''\n<\n=\nx\n>\n'''\n</think>\nDone.\n", "stray-content", "thinking")]
#[case::in_thinking_with_no_opener(
    "a.py\n'''\n<\n=\nx\n>\n'''\n</think>\nDone.\n",
    "stray-content",
    "thinking"
)]
#[case::after_the_end("Done.\n\n<!-- end of plan -->\nMore.\n", "stray-content", "follows the end")]
#[case::a_diff("'''diff\n-a\n+b\n'''\n", "wrong-format", "unified-diff")]
#[case::a_patch_in_a_shell_block(
    "'''sh\napply_patch <<E\n*** Begin Patch\nE\n'''\n",
    "wrong-format",
    "apply-patch"
)]
#[case::a_tool_call(
    "{\"name\": \"Edit\", \"input\": {\"old_string\": \"a\"}}\n",
    "wrong-format",
    "tool-calls"
)]
#[case::an_action_plan("### 'DELETE'\n- File Path: a.py\n", "wrong-format", "coding")]
#[case::outside("../a.py\n'''\n<\n=\nx\n>\n'''\n", "unsafe-path", "..")]
#[case::in_git(".git/config\n'''\n<\n=\nx\n>\n'''\n", "unsafe-path", ".git")]
#[case::two_matches(
    "twice.py\n'''\n<\nx = 1\n=\nx = 2\n>\n'''\n",
    "find-ambiguous",
    "SEARCH occurs more than once"
)]
#[case::part_of_a_line("twice.py\n'''\n<\nax = 1\n=\nax = 2\n>\n'''\n", "find-not-found", "part of a line")]
#[case::a_miss(
    "cart.py\n'''\n<\n        return 9\n=\n        return 2\n>\n'''\n",
    "find-not-found",
    "- SEARCH"
)]
#[case::an_empty_search_on_text("cart.py\n'''\n<\n=\nimport os\n>\n'''\n", "file-exists", "empty SEARCH")]
#[case::one_insertion_twice(
    "configure\n'''\n<\na\n=\na\nb\n>\n<\na\n=\na\nb\n>\n'''\n",
    "repeated-action",
    "second time"
)]
#[case::a_hazard("a.py\n'''\n<\n=\n# ... existing code ...\n>\n'''\n", "elided-content", "REPLACE")]
#[case::nothing(" \n", "empty-plan", "empty")]
fn a_block_is_refused(#[case] text: &str, #[case] code: &str, #[case] says: &str) {
    let report = check("search-replace", text);
    assert_eq!(errors(&report), [code], "{report}");
    assert!(report.feedback().contains(says), "{}", report.feedback());
    assert!(result("search-replace", text).is_err());
}

#[rstest]
#[case::every_line(
    "def total(self):\n    return 0",
    "def total(self):\n\n    return 5",
    Some("    def total(self):\n\n        return 5\n\n")
)]
#[case::over_a_blank_line(
    "    return 0\n\ndef size(self):",
    "    return 5\n\ndef size(self):",
    Some("        return 5\n\n    def size")
)]
#[case::one_line(
    "return 0",
    "if self.x:\n    return 5\nreturn 0",
    Some("        if self.x:\n            return 5\n        return 0\n")
)]
#[case::a_deletion("def total(self):\n    return 0\n", "", Some("class Cart:\n    def size"))]
#[case::different_indents("def total(self):\nreturn 0", "def total(self):\nreturn 5", None)]
#[case::new_lines_at_the_true_depth("return 0", "        return 5", None)]
#[case::only_the_first_line_is_stripped("return 0", "x = 5\n        return x", None)]
#[case::perhaps_a_new_function("return 1", "return 1\n\ndef helper():\n    pass", None)]
#[case::a_string_at_the_margin(
    "def total(self):\n    return 0",
    "def total(self):\n    return \"\"\"\ntext\n\"\"\"",
    None
)]
#[case::a_method_beside_a_method(
    "def size(self):\n    return 1",
    "def size(self):\n    return 1\n\ndef no(self):\n    pass",
    Some("\n    def no(self):\n")
)]
#[case::a_function_after_a_statement("return 1", "return 1\ndef helper():\n    pass", None)]
#[case::tabs_among_spaces("def size(self):\n    return 1", "def size(self):\n\treturn 2", None)]
#[case::too_deep("            return 0", "            return 5", None)]
fn a_missing_indent_is_repaired_only_if_it_is_plain(
    #[case] old: &str,
    #[case] new: &str,
    #[case] repaired: Option<&str>,
) {
    let text = format!("cart.py\n'''\n<\n{old}\n=\n{new}{}>\n'''\n", if new.is_empty() { "" } else { "\n" });
    assert_eq!(errors(&check("search-replace", &text)), ["find-not-found"]);
    match (result("search-replace", &text), repaired) {
        (Ok(files), Some(part)) => assert!(files[0].contains(part), "{files:?}"),
        (found, _) => assert!(found.is_err() && repaired.is_none(), "{found:?}"),
    }
}

#[test]
fn an_indent_that_fits_two_places_is_not_repaired() {
    let (files, text) = (
        MemoryWorkspace::from_iter([("a.py", "if a:\n  x()\n  if b:\n    x()\n")]),
        spelled("a.py\n'''\n<\nx()\n=\ny()\n>\n'''\n"),
    );
    assert!(!format("search-replace").check_in(Request::new(&text).fix(Safety::Safe), &files).valid);
}

#[test]
fn many_blocks_that_build_on_each_other_are_indented_at_once() {
    let block = |n: usize| format!("cart.py\n'''\n<\nreturn {}\n=\nreturn {}\n>\n'''\n", n * 10, n * 10 + 10);
    assert!(
        result("search-replace", &(0..30).map(block).collect::<String>()).unwrap()[0]
            .contains("        return 300\n")
    );
}

#[rstest]
#[case::with_a_command("Here.\n\na.py\n'''python\nx = 1\n'''\n\nInstall with:\n'''bash\npip install .\n'''\n", &["a.py:x = 1\n"])]
#[case::a_script_under_its_path("run.sh\n'''bash\nmake\n'''\n", &["run.sh:make\n"])]
#[case::an_empty_file("pkg/__init__.py\n'''\n'''\n", &["pkg/__init__.py:"])]
#[case::no_gap("a.py\n'''\nx\n'''\nb.py\n'''\ny\n'''\n", &["a.py:x\n", "b.py:y\n"])]
#[case::a_longer_fence("a.md\n''''\nb.py\n'''py\nx\n'''\n''''\n", &["a.md:b.py\n```py\nx\n```\n"])]
#[case::tags_for_fences("a.md\n<source>\n'''\nx\n'''\nEnd.\n</source>\n", &["a.md:```\nx\n```\nEnd.\n"])]
#[case::code_in_thinking("<think>\n'''python\nx = 0\n'''\n</think>\na.py\n'''\nx = 1\n'''\n", &["a.py:x = 1\n"])]
#[case::a_nested_block("a.md\n'''markdown\nType:\n\n'''sh\nmake\n'''\n\nWait.\n'''\n", &["a.md:Type:\n\n```sh\nmake\n```\n\nWait.\n"])]
#[case::a_bare_nested_block("a.md\n'''\nType:\n\n'''\nmake -j\n'''\n\nThen wait for it.\n'''\n", &["a.md:Type:\n\n```\nmake -j\n```\n\nThen wait for it.\n"])]
#[case::a_product_over_a_command("a.py\n'''\nx\n'''\n\n### Node.js\n'''bash\nnpm i\n'''\n", &["a.py:x\n"])]
#[case::a_nested_script_name("a.md\n'''\n'''sh\n./run.sh\n'''\n\nEnd.\n'''\n", &["a.md:```sh\n./run.sh\n```\n\nEnd.\n"])]
#[case::nested_and_more("a.md\n'''\n'''sh\nmake\n'''\nEnd.\n'''\n\nRun:\n'''sh\nls\n'''\n\nb.py\n'''\nx\n'''\n", &["a.md:```sh\nmake\n```\nEnd.\n", "b.py:x\n"])]
#[case::nested_in_a_string("a.py\n'''python\ns = \"\"\"\n'''sh\nmake\n'''\n\"\"\"\n'''\n", &["a.py:s = \"\"\"\n```sh\nmake\n```\n\"\"\"\n"])]
fn whole_files_are_read(#[case] text: &str, #[case] expected: &[&str], #[values("\n", "\r\n")] ending: &str) {
    assert_eq!(result("whole-file", &text.replace('\n', ending)).unwrap(), expected);
}

#[rstest]
#[case::never_closed("a.py\n'''python\nx = 1\n", "unclosed-fence")]
#[case::a_lost_closer("a.py\n'''python\nx = 1\n\nb.py\n'''python\ny = 1\n'''\n", "unclosed-fence")]
#[case::no_path("Change it to this:\n\n'''python\nx = 1\n'''\n", "missing-path")]
#[case::an_unmarked_command("Run:\n'''\nmake\n'''\n", "missing-path")]
#[case::a_script_with_no_path("Save this as run.sh:\n'''bash\n#!/bin/sh\nmake\n'''\n", "missing-path")]
#[case::a_script_under_a_list_item("1. run.sh\n'''bash\nmake\n'''\n", "missing-path")]
#[case::an_announced_script("Create 'run.sh':\n'''bash\nset -e\n'''\n", "missing-path")]
#[case::a_command_under_its_file("**cart.py**\n'''\npython cart.py\n'''\n", "missing-path")]
#[case::the_end_of_a_sentence("To use it, run\n'./run.sh':\n'''bash\nmake\n'''\n", "missing-path")]
#[case::a_path_with_no_block("p/__init__.py\n\np/a.py\n'''\nx\n'''\n", "malformed-change")]
#[case::a_page_in_pieces("a.md\n'''\n## Install\n'''\n'''bash\nmake\n'''\n\n## Licence\n", "misnested-fence")]
#[case::a_method("**Cart.total**\n'''python\nreturn 5\n'''\n", "missing-path")]
#[case::twice("a.py\n'''\nx = 1\n'''\n\n./a.py\n'''\nx = 2\n'''\n", "duplicate-path")]
#[case::a_listing_in_a_page(
    "a.md\n'''\nLayout\n'''\nsrc/main.py\n'''\nThat is all.\n'''\n",
    "misnested-fence"
)]
#[case::in_a_list("a.py\n    '''\n    x = 1\n    '''\n", "indented-block")]
#[case::blocks("a.py\n'''\n<\n=\nx\n>\n'''\n", "wrong-format")]
#[case::a_diff("cart.py\n'''diff\n-a\n+b\n'''\n", "wrong-format")]
#[case::a_fragment(
    "cart.py\n'''python\nclass Cart:\n    # ... rest of code unchanged ...\n'''\n",
    "elided-content"
)]
#[case::in_thinking("<think>\na.py\n'''\nx\n'''\n</think>\n", "stray-content")]
fn a_whole_file_is_refused(#[case] text: &str, #[case] code: &str) {
    let report = check("whole-file", text);
    assert_eq!(errors(&report), [code], "{report}");
    assert!(!report.feedback().contains("an edit") && result("whole-file", text).is_err());
}

#[rstest]
fn prose_alone_is_a_message(#[values("search-replace", "whole-file")] name: &str) {
    let plan = check(name, "<think>\nHm.\n</think>\nPlease add:\n\nsrc/a.py\n\nOr run:\n\n'''sh\nls\n'''\n")
        .plan
        .unwrap();
    assert_eq!(
        (plan.actions.len(), plan.message.as_deref()),
        (0, Some("Please add:\n\nsrc/a.py\n\nOr run:\n\n```sh\nls\n```"))
    );
}

#[rstest]
#[case("search-replace", "@\n'''\n<\n=\nx\n>\n'''\n")]
#[case("whole-file", "@\n'''\nx\n'''\n")]
fn an_answer_is_applied_as_a_plan_is(#[case] name: &str, #[case] text: &str) {
    let project =
        Scratch::new(&[("plangate.toml", "[policy]\nprotect = ['*.lock']\ndeny-actions = ['DELETE']")]);
    let answer =
        |path: &str| spelled(text).replace('@', &path.replace("ROOT", project.root.to_str().unwrap()));
    let apply =
        |text: &str, root: &DiskWorkspace| format(name).apply(text, root).map_err(|error| error.to_string());
    assert!(apply(&answer("a.txt"), &project.workspace).unwrap_err().contains("cut-off"));
    let whole = |path| apply(&(answer(path) + crate::scratch::END), &project.workspace);
    assert!(whole("a.lock").unwrap_err().contains("protected-path"));
    assert!(whole("ROOT-old/a.txt").unwrap_err().contains("unsafe-path"));
    assert_eq!(whole("ROOT/src/a.txt").unwrap().changes[0].path, "src/a.txt");
    project.workspace.undo().unwrap();
    assert_eq!(project.paths(), ["plangate.toml"]);
}

#[rstest]
#[case("a.py\n'''\n<\n=\nx\n>\n'''\n", "search-replace")]
#[case("a.py\n'''\nx\n'''\n", "whole-file")]
fn a_plans_format_names_the_right_one(#[case] text: &str, #[case] name: &str) {
    assert!(check("coding", text).feedback().contains(name));
    assert_ne!(Validator::new().detect_format().check(&spelled(text)).format.as_deref(), Some(name));
}

#[rstest]
fn the_example_in_the_prompt_is_valid(#[values("search-replace", "whole-file")] name: &str) {
    let report = format(name).require_end().check(&crate::invariants::prompt_example(&format(name).prompt()));
    assert!(report.diagnostics.is_empty() && report.plan.unwrap().actions.len() == 2);
}

#[rstest]
#[case("search-replace", "a.py\n'''\n<\n=\nx\n>\n'''\n", "cart.py\n'''\n<\nnone\n=\nx\n>\n'''\n")]
#[case("whole-file", "a.py\n'''\nx\n'''\n", "cart.py\n'''\n# ... existing code ...\n'''\n")]
fn a_stream_reports_each_block_as_it_ends(#[case] name: &str, #[case] sound: &str, #[case] faulty: &str) {
    let (validator, files) = (format(name), files());
    let mut stream = validator.stream(Request::new("").workspace(&files).fix(Safety::Safe));
    assert!(matches!(stream.push(spelled(sound))[..], [plangate::Event::Action { number: 1, .. }]));
    assert!(matches!(stream.push(spelled(faulty)).last(), Some(plangate::Event::Doomed { .. })));
}

#[test]
fn the_driver_sends_a_miss_back_and_applies_the_next_answer() {
    let (project, mut prompts) = (Scratch::new(&[("cart.py", CART)]), Vec::new());
    let model = |prompt: &str, answer: &mut plangate::Answer| {
        let old = if prompts.is_empty() { "9" } else { "0" };
        prompts.push(prompt.to_owned());
        answer
            .push(spelled(&format!("cart.py\n'''\n<\n        return {old}\n=\n        return 5\n>\n'''\n")));
        Ok(Some(StopReason::Finished))
    };
    let outcome = format("search-replace")
        .driver(&project.workspace)
        .run("Fix it.", model, |_| unreachable!())
        .unwrap();
    assert_eq!((outcome.status, project.text("cart.py")), (plangate::Status::Done, CART.replace('0', "5")));
    assert!(prompts[1].contains("SEARCH does not occur") && !prompts[1].contains("FIND"), "{}", prompts[1]);
}
