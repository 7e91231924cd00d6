//! The formats `apply-patch` and `unified-diff`: what is read, what is refused, and the look-alikes of both.

use plangate::{Event, MemoryWorkspace, Report, Request, Safety, StopReason};
use rstest::rstest;

use crate::chat::format;
use crate::errors;
use crate::scratch::Scratch;

const CART: &str =
    "class Cart:\n    def total(self):\n        return 0\n\n    def size(self):\n        return 1\n";
const TWICE: &str = "def f():\n    return 0\n\ndef g():\n    return 0\n";
/// The lines of a hunk for `cart.py`, and the names above them in a diff.
const HUNK: &str = "-        return 0\n+        return 5\n";
const NAMES: &str = "--- a/cart.py\n+++ b/cart.py\n";

fn files() -> MemoryWorkspace {
    MemoryWorkspace::from_iter([
        ("cart.py", CART),
        ("twice.py", TWICE),
        ("empty.txt", ""),
        ("open.txt", "a\nb"),
        ("crlf.txt", "\u{feff}a\r\nb\r\n"),
        ("mac.txt", "a\rb\r"),
        ("notes.md", "Run:\n```\nmake\n```\n"),
        ("q.sql", "-- one\nx\n"),
        ("src/a.txt", "a\n"),
    ])
}

/// Spells out `{hunk}`, `{names}`, and `{patch}`, which is a whole patch for `cart.py`.
fn spelled(text: &str) -> String {
    let patch = "*** Begin Patch\n*** Update File: cart.py\n@@\n{hunk}*** End Patch\n";
    text.replace("{patch}", patch).replace("{hunk}", HUNK).replace("{names}", NAMES)
}

fn in_a_patch(text: &str) -> String {
    format!("*** Begin Patch\n{text}*** End Patch\n")
}

fn check(name: &str, text: &str) -> Report {
    format(name).check(Request::new(&spelled(text)).workspace(&files()).stop_reason(StopReason::Finished))
}

/// Each changed file as `path:text`, or as its path if it is gone.
pub(crate) fn result(name: &str, request: Request, files: &MemoryWorkspace) -> Result<String, String> {
    let preview = format(name).preview(request, files).map_err(|error| error.to_string())?;
    let show = |change: &plangate::Change| match &change.after {
        Some(text) => format!("{}:{}", change.path, String::from_utf8_lossy(text)),
        None => change.path.clone(),
    };
    Ok(preview.changes.iter().map(show).collect::<Vec<_>>().join("|"))
}

fn applied(name: &str, text: &str) -> Result<String, String> {
    result(name, Request::new(&spelled(text)).fix(Safety::Safe), &files())
}

#[rstest]
#[case::bare("apply-patch", "{patch}")]
#[case::among_prose("apply-patch", "The total is wrong.\n{patch}\n- It is 5 now.\n\n```sh\npytest\n```\n")]
#[case::fenced("apply-patch", "```diff\n{patch}```\n")]
#[case::a_heredoc("apply-patch", "apply_patch <<'EOF'\n{patch}EOF\n")]
#[case::a_heredoc_with_no_end("apply-patch", "apply_patch << \"PATCH\"\n{patch}")]
#[case::a_heredoc_among_prose(
    "apply-patch",
    "Here it is:\n\napply_patch <<EOF\n{patch}EOF\n\nThat is all.\n"
)]
#[case::a_fenced_heredoc("apply-patch", "```bash\ncd . && apply_patch <<'EOF'\n{patch}EOF\n```\nthen test\n")]
#[case::numbers(
    "apply-patch",
    "*** Begin Patch\n*** Update File: cart.py\n@@ -9,1 +9,1 @@\n{hunk}\n*** End Patch"
)]
#[case::two_anchors(
    "apply-patch",
    "*** Begin Patch\n*** Update File: cart.py\n@@ class Cart:\n@@ def total(self):\n{hunk}*** End Patch"
)]
#[case::dots("apply-patch", "*** Begin Patch\n *** Update File: cart.py\n@@ ... @@\n{hunk}*** End Patch")]
#[case::a_bold_label("apply-patch", "**Update file:** the total.\n{patch}")]
#[case::wrong_counts_before_prose("unified-diff", "{names}@@ -3,7 +3,9 @@ def total(self):\n{hunk}\nDone.\n")]
#[case::wrong_counts(
    "unified-diff",
    "Here:\n\n```diff\n{names}@@ -40,7 +40,9 @@\n     def total(self):\n{hunk}```\n"
)]
#[case::too_few_counted("unified-diff", "{names}@@ -2,1 +2,1 @@\n     def total(self):\n{hunk}")]
#[case::no_numbers("unified-diff", "{names}@@ ... @@\n{hunk}\nThat is all.\n\n- One change.\n")]
#[case::empty_context("unified-diff", "```\n{names}@@\n{hunk}\n     def size(self):\n\n```\n")]
#[case::no_prefixes(
    "unified-diff",
    "--- cart.py\t2020-01-01\n+++ cart.py\t2020-01-02\n@@ -3 +3 @@\n{hunk}Done.\n"
)]
#[case::a_backup(
    "unified-diff",
    "diff -u cart.py.orig cart.py\n--- cart.py.orig\n+++ cart.py\n@@ -3 +3 @@\n{hunk}"
)]
#[case::a_made_up_hash(
    "unified-diff",
    "diff --git a/cart.py b/cart.py\nindex 1234567..89abcde 100644\n{names}@@ -1 +1 @@\n{hunk}"
)]
#[case::a_mail(
    "unified-diff",
    "Subject: Fix\n\n---\n cart.py | 2 +-\n\ndiff --git a/cart.py b/cart.py\n{names}@@ -3 +3 @@\n{hunk}-- \n2.39.0\n"
)]
#[case::in_a_list(
    "unified-diff",
    "1. Do:\n\n   ```diff\n   --- a/cart.py\n   +++ b/cart.py\n   @@ @@\n   -        return 0\n   +        return 5\n   ```\n"
)]
#[case::too_little_indent("unified-diff", "{names}@@\n def total(self):\n-    return 0\n+    return 5\n")]
fn a_patch_is_read(
    #[case] name: &str,
    #[case] text: &str,
    #[values("\n", "\r\n")] ending: &str,
    #[values("", "\u{feff}")] mark: &str,
) {
    let text = mark.to_owned() + &spelled(text).replace('\n', ending);
    assert_eq!(applied(name, &text), Ok(format!("cart.py:{}", CART.replace('0', "5"))));
}

#[rstest]
#[case::add("*** Add File: a.md\n+```\n+\n+*** End Patch\n", "a.md:```\n\n*** End Patch\n")]
#[case::added_again("*** Add File: a\n+1\n*** Delete File: a\n*** Add File: a\n+2\n", "a:2\n")]
#[case::a_name_with_a_number("*** Add File: report (1)\n", "report (1):")]
#[case::an_anchor_again(
    "*** Update File: twice.py\n@@ def g():\n-def g():\n+def h():\n@@ def g():\n-    return 0\n+    1\n",
    "twice.py:def f():\n    return 0\n\ndef h():\n    1\n"
)]
#[case::add_nothing("*** Add File: a\n", "a:")]
#[case::add_overwrites("*** Add File: crlf.txt\n+c\n", "crlf.txt:\u{feff}c\r\n")]
#[case::delete("*** Delete File: open.txt\n", "open.txt")]
#[case::only_move("*** Update File: open.txt\n*** Move to: b/c\n", "b/c:a\nb|open.txt")]
#[case::edit_and_move("*** Update File: open.txt\n*** Move to: c\n-b\n+c\n", "c:a\nc|open.txt")]
#[case::an_anchor(
    "*** Update File: twice.py\n@@ def g():\n-    return 0\n+    pass\n",
    "twice.py:def f():\n    return 0\n\ndef g():\n    pass\n"
)]
#[case::the_order(
    "*** Update File: twice.py\n@@\n-    return 0\n+    1\n@@\n-    return 0\n+    2\n",
    "twice.py:def f():\n    1\n\ndef g():\n    2\n"
)]
#[case::a_later_chunk(
    "*** Update File: twice.py\n@@\n-    return 0\n+    1\n@@\n-def g():\n+def h():\n",
    "twice.py:def f():\n    1\n\ndef h():\n    return 0\n"
)]
#[case::the_end_chooses(
    "*** Update File: twice.py\n-    return 0\n+    2\n*** End of File\n",
    "twice.py:def f():\n    return 0\n\ndef g():\n    2\n"
)]
#[case::added_at_the_end("*** Update File: open.txt\n@@\n+c\n*** End of File\n", "open.txt:a\nb\nc")]
#[case::added_to_nothing("*** Update File: empty.txt\n@@\n+c\n", "empty.txt:c\n")]
#[case::the_last_line_goes("*** Update File: open.txt\n-b\n", "open.txt:a")]
#[case::crlf("*** Update File: crlf.txt\n+z\n a\n", "crlf.txt:\u{feff}z\r\na\r\nb\r\n")]
#[case::lone_returns("*** Update File: mac.txt\n a\n+z\n", "mac.txt:a\rz\rb\r")]
fn a_patch_gives_these_files(#[case] text: &str, #[case] expected: &str) {
    assert_eq!(applied("apply-patch", &in_a_patch(text)).as_deref(), Ok(expected));
}

#[rstest]
#[case::an_exact_line(
    "--- a/twice.py\n+++ b/twice.py\n@@ -5 +5 @@\n-    return 0\n+    1\n",
    "twice.py:def f():\n    return 0\n\ndef g():\n    1\n"
)]
#[case::out_of_order("--- a/open.txt\n+++ b/open.txt\n@@\n-b\n+d\n@@\n-a\n+c\n", "open.txt:c\nd")]
#[case::no_final_break(
    "--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+one\n\\ No newline at end of file\n",
    "n:one"
)]
#[case::a_final_break(
    "--- a/open.txt\n+++ b/open.txt\n@@\n-b\n\\ No newline at end of file\n+b\n",
    "open.txt:a\nb\n"
)]
#[case::a_new_file_by_its_numbers("--- a/n\n+++ b/n\n@@ -0,0 +1,9 @@\n+one\n", "n:one\n")]
#[case::deleted("--- a/open.txt\n+++ /dev/null\n@@\n-a\n-b\n", "open.txt")]
#[case::deleted_with_no_hunk("--- a/open.txt\n+++ /dev/null\n", "open.txt")]
#[case::a_fence_as_context(
    "```diff\n--- a/notes.md\n+++ b/notes.md\n@@\n ```\n-make\n+just\n ```\n```\n",
    "notes.md:Run:\n```\njust\n```\n"
)]
#[case::like_names("--- a/q.sql\n+++ b/q.sql\n@@\n--- one\n+++ two\n x\n", "q.sql:++ two\nx\n")]
#[case::one_line_too_many(
    "--- a/q.sql\n+++ b/q.sql\n@@ -2,2 +2,2 @@\n-x\n+y\n--- a/open.txt\n+++ b/open.txt\n@@\n-a\n",
    "open.txt:b|q.sql:-- one\ny\n"
)]
#[case::a_quoted_name("--- /dev/null\n+++ \"b/\\303\\251 \\\"a\\\"\"\n@@\n+x\n", "é \"a\":x\n")]
#[case::a_verified_line(
    "diff --git a/src/a.txt b/src/a.txt\nindex 7898192..1\n--- a/src/a.txt\n+++ b/src/a.txt\n@@ -1,0 +2 @@\n+b\n",
    "src/a.txt:a\nb\n"
)]
fn a_diff_gives_these_files(#[case] text: &str, #[case] expected: &str) {
    assert_eq!(applied("unified-diff", text).as_deref(), Ok(expected));
}

#[rstest]
#[case::two_places("*** Update File: twice.py\n-    return 0\n+    1\n", "find-ambiguous", "last at line 5")]
#[case::two_places_after_an_anchor(
    "*** Update File: twice.py\n@@ def f():\n-    return 0\n",
    "find-ambiguous",
    "line 2"
)]
#[case::no_context("*** Update File: cart.py\n@@\n+import os\n", "find-ambiguous", "only adds lines")]
#[case::only_an_anchor(
    "*** Update File: cart.py\n@@ class Cart:\n+    x = 1\n",
    "find-ambiguous",
    "only adds lines"
)]
#[case::a_missing_anchor(
    "*** Update File: cart.py\n@@ class Shop:\n{hunk}",
    "find-not-found",
    "\"class Shop:\""
)]
#[case::an_anchor_below("*** Update File: cart.py\n@@ def size(self):\n{hunk}", "find-not-found", "def size")]
#[case::out_of_order(
    "*** Update File: open.txt\n@@\n-b\n@@\n-a\n",
    "find-not-found",
    "not after the previous chunk"
)]
#[case::not_the_end(
    "*** Update File: cart.py\n{hunk}*** End of File\n",
    "find-not-found",
    "more lines after it"
)]
#[case::part_of_a_line("*** Update File: cart.py\n-class Cart\n", "find-not-found", "part of a line")]
#[case::no_prefix("*** Add File: a.py\n+x = 1\ny = 2\n", "malformed-change", "\"y = 2\"")]
#[case::an_empty_line("*** Add File: a.py\n+x = 1\n\n+y = 2\n", "malformed-change", "also an empty one")]
#[case::no_prefix_in_a_chunk(
    "*** Update File: cart.py\n@@\nclass Cart:\n{hunk}",
    "malformed-change",
    "\"class Cart:\""
)]
#[case::no_chunk("*** Update File: cart.py\n", "malformed-change", "no change under it")]
#[case::an_empty_chunk("*** Update File: cart.py\n{hunk}@@\n", "malformed-change", "no lines under it")]
#[case::text_under_delete("*** Delete File: cart.py\n+x\n", "malformed-change", "a deleted file")]
#[case::an_unknown_marker("*** Rename File: cart.py\n", "malformed-change", "Rename File")]
#[case::added_twice("*** Add File: a\n+1\n*** Add File: a\n+2\n", "duplicate-path", "would be lost")]
#[case::added_onto_a_move(
    "*** Update File: open.txt\n*** Move to: c\n*** Add File: c\n",
    "duplicate-path",
    "would be lost"
)]
#[case::a_marker_as_text("*** Add File: a\n+1\n+*** Add File: b\n+2\n", "edit-markers", "Add File: b")]
#[case::the_header_of_a_diff("*** Add File: a\n+++ b/a\n+1\n", "malformed-change", "unified diff")]
#[case::a_path_in_backticks(
    "*** Update File: cart.py\n*** Move to: `c`\n",
    "malformed-change",
    "only the path"
)]
#[case::a_remark("*** Add File: a.py (new)\n", "malformed-change", "only the path")]
#[case::numbered_lines(
    "*** Update File: notes.md\n Run:\n+   2→a\n+   3→b\n ```\n",
    "numbered-lines",
    "line 4"
)]
#[case::no_file("", "malformed-change", "no file")]
#[case::a_move_onto_a_file("*** Update File: cart.py\n*** Move to: twice.py\n", "file-exists", "twice.py")]
#[case::a_move_out("*** Update File: cart.py\n*** Move to: ../c\n", "unsafe-path", "../c")]
#[case::a_full_path("*** Add File: /etc/shop.conf\n+x\n", "unsafe-path", "absolute path")]
#[case::an_elision(
    "*** Update File: cart.py\n-        return 0\n+        # ... existing code ...\n",
    "elided-content",
    "line 4: +  "
)]
fn a_patch_is_refused(#[case] text: &str, #[case] code: &str, #[case] says: &str) {
    assert_refused("apply-patch", &in_a_patch(text), code, says);
}

#[rstest]
#[case::a_command_after(
    "apply-patch",
    "apply_patch <<'EOF'\n{patch}EOF\n\nrm -rf build\n",
    "malformed-change",
    "rm -rf"
)]
#[case::a_command_before(
    "apply-patch",
    "cd src\napply_patch <<'EOF'\n{patch}EOF\n",
    "malformed-change",
    "cd src"
)]
#[case::a_command_beside(
    "apply-patch",
    "apply_patch <<'EOF' && make\n{patch}EOF\n",
    "malformed-change",
    "make"
)]
#[case::another_command("apply-patch", "cat > p <<'EOF'\n{patch}EOF\n", "malformed-change", "cat > p")]
#[case::a_fenced_command(
    "apply-patch",
    "```sh\napply_patch <<'EOF'\n{patch}EOF\nmake\n```\n",
    "stray-content",
    "make"
)]
#[case::a_missing_folder(
    "apply-patch",
    "cd shop && apply_patch <<'E'\n*** Begin Patch\n*** Add File: a\n*** End Patch\nE",
    "file-not-found",
    "shop"
)]
#[case::an_escape(
    "apply-patch",
    "apply_patch <<E\n*** Begin Patch\n*** Add File: a\n+\\$x\n*** End Patch\nE",
    "malformed-change",
    "backslash"
)]
#[case::cut_off("apply-patch", "*** Begin Patch\n*** Update File: cart.py\n{hunk}", "cut-off", "End Patch")]
#[case::no_start(
    "apply-patch",
    "*** Delete File: cart.py\n*** End Patch\n",
    "malformed-change",
    "Begin Patch"
)]
#[case::lines_after_the_end("apply-patch", "{patch}+x\n", "malformed-change", "\"+x\"")]
#[case::in_thinking("apply-patch", "<think>\n{patch}</think>\nDone.\n", "stray-content", "thinking")]
#[case::a_diff("apply-patch", "{names}@@\n{hunk}", "wrong-format", "unified-diff")]
#[case::a_whole_file("apply-patch", "a.py\n```python\nx = 1\n```\n", "malformed-change", "whole-file")]
#[case::misspelled(
    "apply-patch",
    "**Begin patch**\nUpdate cart.py\n{hunk}",
    "malformed-change",
    "exactly the line"
)]
#[case::quoted(
    "apply-patch",
    "> *** Begin Patch\n> *** Delete File: a\n",
    "malformed-change",
    "inside a quote"
)]
#[case::only_signs("unified-diff", "In cart.py:\n```\n{hunk}```\n", "malformed-change", "name its file")]
#[case::in_colour("unified-diff", "\x1b[1mdiff --git a/a b/a\x1b[m\n", "malformed-change", "colour")]
#[case::a_new_file_that_goes_on(
    "unified-diff",
    "--- /dev/null\n+++ b/n\n@@ -0,0 +1,3 @@\n+a\n\nb\n",
    "malformed-change",
    "fewer lines"
)]
#[case::one_name(
    "unified-diff",
    "{names}@@\n{hunk}+++ b/c\n@@\n-class Cart:\n",
    "malformed-change",
    "no line ---"
)]
#[case::a_date(
    "unified-diff",
    "--- /dev/null\n+++ b/n 2020-01-01 10:00:01\n@@\n+a\n",
    "malformed-change",
    "only the path"
)]
#[case::a_bare_command(
    "unified-diff",
    "patch -R <<'E'\n{names}@@ -3 +3 @@\n{hunk}E\n",
    "malformed-change",
    "patch -R"
)]
#[case::under_another_heading(
    "unified-diff",
    "--- a/twice.py\n+++ b/twice.py\n@@ -2 +2 @@ def g():\n-    return 0\n+    1\n",
    "find-ambiguous",
    "line 5"
)]
#[case::not_an_empty_file(
    "unified-diff",
    "diff --git a/q.sql b/q.sql\ndeleted file mode 100644\nindex e69de29..0000000\n",
    "find-not-found",
    "whole text"
)]
#[case::a_patch("unified-diff", "```diff\n{patch}```\n", "wrong-format", "apply-patch")]
#[case::markers(
    "unified-diff",
    "```\n<<<<<<< SEARCH\na\n=======\n>>>>>>> REPLACE\n```\n",
    "wrong-format",
    "search-replace"
)]
#[case::a_near_line(
    "unified-diff",
    "--- a/twice.py\n+++ b/twice.py\n@@ -4 +4 @@\n-    return 0\n+    1\n",
    "find-ambiguous",
    "line 5"
)]
#[case::an_unverified_line(
    "unified-diff",
    "diff --git a/cart.py b/cart.py\nindex 1234567..1\n{names}@@ -1,0 +2 @@\n+    x = 1\n",
    "find-ambiguous",
    "only adds"
)]
#[case::no_names(
    "unified-diff",
    "cart.py\n```diff\n@@ -3 +3 @@\n{hunk}```\n",
    "malformed-change",
    "--- a/PATH"
)]
#[case::a_second_block(
    "unified-diff",
    "```diff\n{names}@@\n{hunk}```\n\n```diff\n@@\n-x\n```\n",
    "malformed-change",
    "--- a/PATH"
)]
#[case::no_hunk_header("unified-diff", "{names}{hunk}", "malformed-change", "outside any hunk")]
#[case::no_prefix("unified-diff", "```diff\n{names}@@\n{hunk}x = 1\n```\n", "malformed-change", "\"x = 1\"")]
#[case::no_prefix_when_bare(
    "unified-diff",
    "--- /dev/null\n+++ b/n\n@@\n+a\nb\n",
    "malformed-change",
    "\"b\""
)]
#[case::lines_after_prose(
    "unified-diff",
    "{names}@@\n{hunk}\ndef size(self):\n-        return 1\n",
    "malformed-change",
    "has ended"
)]
#[case::a_list_after_it(
    "unified-diff",
    "{names}@@ -3 +3 @@\n{hunk}\n+ It is 5 now.\n",
    "malformed-change",
    "or prose"
)]
#[case::an_open_fence("unified-diff", "```diff\n{names}@@\n{hunk}", "unclosed-fence", "cut off")]
#[case::short_of_its_counts(
    "unified-diff",
    "{names}@@ -5,2 +5,2 @@\n-    def size(self):\n-        return 1\n",
    "malformed-change",
    "cut off"
)]
#[case::two_names(
    "unified-diff",
    "--- a/cart.py\n+++ b/shop.py\n@@\n{hunk}",
    "malformed-change",
    "rename from"
)]
#[case::a_new_file_that_exists(
    "unified-diff",
    "--- /dev/null\n+++ b/cart.py\n@@\n+x = 1\n",
    "file-exists",
    "old lines"
)]
#[case::part_of_a_deleted_file(
    "unified-diff",
    "--- a/open.txt\n+++ /dev/null\n@@\n-a\n",
    "find-not-found",
    "whole text"
)]
#[case::a_link(
    "unified-diff",
    "diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+x\n",
    "malformed-change",
    "link"
)]
#[case::binary(
    "unified-diff",
    "diff --git a/p b/p\nindex 1..2 100644\nBinary files a/p and b/p differ\n",
    "malformed-change",
    "binary"
)]
#[case::only_in("unified-diff", "Only in b: new.txt\n{names}@@\n{hunk}", "malformed-change", "Only in")]
#[case::as_a_commands_input(
    "unified-diff",
    "```sh\ngit apply <<E\n{names}@@ -3 +3 @@\n{hunk}E\n```\n",
    "stray-content",
    "git apply"
)]
fn an_answer_is_refused(#[case] name: &str, #[case] text: &str, #[case] code: &str, #[case] says: &str) {
    assert_refused(name, text, code, says);
}

fn assert_refused(name: &str, text: &str, code: &str, says: &str) {
    let report = check(name, text);
    let feedback = report.feedback();
    assert!(errors(&report).first() == Some(&code) && feedback.contains(says), "{feedback}");
    assert!(!feedback.contains("FIND") && applied(name, text).is_err(), "{feedback}");
}

#[rstest]
#[case::at_its_true_depth(" def size(self):\n+        x = 1\n     return 1\n")]
#[case::after_the_block(" return 1\n+print(1)\n")]
#[case::removed_and_added_differ(" def size(self):\n-    return 1\n+        return 2\n")]
#[case::context_without_its_prefix("    def size(self):\n+        x = 1\n        return 1\n")]
fn added_lines_that_may_be_right_are_not_indented(#[case] hunk: &str) {
    let report = check("unified-diff", &format!("{NAMES}@@\n{hunk}"));
    assert!(errors(&report) == ["find-not-found"] && report.diagnostics[0].fix.is_none(), "{report}");
}

#[test]
fn paths_count_from_the_folder_of_a_cd_or_are_full() {
    let scratch = Scratch::new(&[("my src/a", "a\n")]);
    let full = format!("*** Add File: {}/b\n+b\n", scratch.root.display());
    let text = format!(
        "cd 'my src' && apply_patch <<'EOF'\n{}EOF\n",
        in_a_patch(&format!("*** Update File: a\n*** Move to: c\n{full}"))
    );
    format("apply-patch").apply(&text, &scratch.workspace).unwrap();
    assert_eq!(scratch.paths(), ["b", "my src/", "my src/c"]);
    let text = format!(
        "cd {} && apply_patch <<'EOF'\n{}",
        scratch.root.display(),
        in_a_patch("*** Delete File: b\n")
    );
    format("apply-patch").apply(&text, &scratch.workspace).unwrap();
    assert_eq!(scratch.paths(), ["my src/", "my src/c"]);
}

#[rstest]
#[case("apply-patch", "{patch}", None, true)]
#[case("apply-patch", "{patch}", Some(StopReason::OutOfTokens), false)]
#[case("unified-diff", "{names}@@\n{hunk}", None, false)]
#[case("unified-diff", "{names}@@\n{hunk}", Some(StopReason::Finished), true)]
#[case("unified-diff", "{names}@@\n{hunk}\n<!-- end of plan -->\n", None, true)]
fn only_a_patch_with_an_end_is_whole_by_itself(
    #[case] name: &str,
    #[case] text: &str,
    #[case] stop_reason: Option<StopReason>,
    #[case] is_applied: bool,
) {
    let (scratch, text) = (Scratch::new(&[("cart.py", CART)]), spelled(text));
    let request = stop_reason.into_iter().fold(Request::new(&text), Request::stop_reason);
    assert_eq!(format(name).apply(request, &scratch.workspace).is_ok(), is_applied);
    assert_eq!(scratch.text("cart.py") != CART, is_applied);
}

#[rstest]
#[case(
    "apply-patch",
    "*** Begin Patch\n*** Update File: cart.py\n{hunk}*** Delete File: x\n",
    "*** Delete File: y\n"
)]
#[case("unified-diff", "```diff\n{names}@@\n{hunk}```\n", "```diff\n--- a/x\n+++ /dev/null\n```\n")]
fn a_stream_tells_of_each_part_as_it_ends(#[case] name: &str, #[case] sound: &str, #[case] faulty: &str) {
    let (validator, files) = (format(name), files());
    let mut stream = validator.stream(Request::new("").workspace(&files));
    assert!(matches!(stream.push(spelled(sound))[..], [Event::Action { number: 1, .. }]));
    assert!(matches!(stream.push(faulty).last(), Some(Event::Doomed { .. })));
}

#[rstest]
fn the_prompts_example_is_valid_and_prose_is_a_message(#[values("apply-patch", "unified-diff")] name: &str) {
    let prompt = format(name).prompt();
    let example = prompt.split_once("markdown\n").unwrap().1.trim_end().trim_end_matches('`');
    let plan = format(name).parse(example).unwrap();
    assert_eq!(
        (plan.actions.len(), plan.rationale.as_deref()),
        (2, Some("The greeting needs a name, and a test."))
    );
    assert_eq!(format(name).parse("Which file?\n").unwrap().message.as_deref(), Some("Which file?"));
}
