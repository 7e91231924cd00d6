//! Hazards that show when a block is compared with the text that it replaces, and meanings that a plan could lose.

use plangate::{MemoryWorkspace, Request, Safety, Validator};
use proptest::prelude::*;
use proptest::sample::select;
use rstest::rstest;

use crate::scratch::{Scratch, check_with_file, coding, create, edit, moving, run, whole};
use crate::{errors, plan, seeded};

fn faults(path: &str, old: &str, actions: &str) -> String {
    errors(&check_with_file(path, old, actions)).join(" ")
}

const PAY: &str = "function pay() {\n  check();\n  charge();\n  send();\n}\n";

#[rstest]
#[case("log();\n  // ...", true)]
#[case("log();\n  /* … */", true)]
#[case("log();\n  // same as before", true)]
#[case("log();\n  // [Previous code remains the same]", true)]
#[case("log();\n  // ... resto del código ...", true)]
#[case("log();\n  // 其余代码保持不变", true)]
#[case("log();\n  // keep the other steps", true)]
#[case("log(); // ... then as before", true)]
#[case("// Payment and mail", true)]
#[case("log();\n  // ⋯", true)]
#[case("// Keep the steps you have now", true)]
#[case("// [your current steps]\n  log();", true)]
#[case("// demais instruções", true)]
#[case("// Handled by the gateway", false)]
#[case("// 未知的折扣码保持金额不变\n  apply();", false)]
#[case("// The gateway now checks and charges.", false)]
#[case("// Removed the existing steps.", false)]
#[case("// Keep the original order.\n  gateway.pay();", false)]
#[case("// check();\n  // charge();\n  // send(...all);", false)]
#[case("check(a);\n  // Sending...\n  charge(a);\n  send(a);", false)]
#[case("log('...');", false)]
#[case("run(\n  ...steps\n  );", false)]
fn a_comment_in_the_place_of_dropped_lines(#[case] body: &str, #[case] is_hazard: bool) {
    let (new, expected) =
        (format!("function pay() {{\n  {body}\n}}\n"), if is_hazard { "elided-content" } else { "" });
    assert_eq!(faults("a.js", PAY, &edit("a.js", PAY, &new)), expected);
    assert_eq!(faults("a.js", PAY, &create("a.js", &new)), expected);
    assert_eq!(faults("a.js", PAY, &run(&format!("cat > a.js <<'E'\n{new}E"))), expected);
    assert_eq!(errors(&coding().check(&whole(&[&edit("a.js", PAY, &new)]))).join(" "), expected);
}

#[rstest]
#[case("a.py", "def f():\n    a()\n    b()\n", "def f():\n    ...\n", "elided-content")]
#[case("a.py", "def f():\n    a()\n", "def f():\n    a()\n\ndef g():\n    ...\n", "")]
#[case("a.txt", "one\ntwo\nthree\nfour\n", "one\ntwo\n[Showing lines 1-2 of 4.]\n", "elided-content")]
#[case("a.md", "# A\none\ntwo\n# B\nsix\n", "# A\n_(unchanged)_\n# B\nten\n", "elided-content")]
#[case("a.md", "# A\none\ntwo\n", "# A\nBoth lists keep the same order.\nsix\n", "")]
#[case("t.py", "run()\n", "run()\n# original file remains unchanged\nassert same()\n", "")]
#[case(
    "a.rs",
    "fn f() {\n    a();\n    b();\n}\n",
    "fn f() {\n    todo!(\"same as before\")\n}\n",
    "elided-content"
)]
#[case("a.py", "def f():\n    a()\n    b()\n", "def f():\n    pass  # see original\n", "elided-content")]
#[case(
    "a.py",
    "def f():\n    a()\n    b()\n",
    "def f():\n    \"\"\"Same as before.\"\"\"\n",
    "elided-content"
)]
#[case("a.py", "def f():\n    a()\n    b()\n", "def f():\n    \"\"\"Do nothing.\"\"\"\n", "")]
#[case("a.json", "{\n\"a\": 1,\n\"b\": 2\n}\n", "{\n\"...\": \"those\",\n\"c\": 3\n}\n", "elided-content")]
#[case("a.py", "def f(\n    a, b\n):\n    ...\n", "def f(): ...\n", "")]
#[case("a.rst", "Run it.\n", "Run it::\n\n    ... output omitted ...\n", "")]
#[case("a.js", "a();\n", "a();\n// ...\nb();\n", "")]
fn other_placeholders(#[case] path: &str, #[case] old: &str, #[case] new: &str, #[case] expected: &str) {
    assert_eq!(faults(path, old, &create(path, new)), expected);
}

const STEPS: &str = "Steps:\n1. Check the cart\n2. Charge the card\n3. Send the mail\nDone.\n";

#[rstest]
#[case("Steps:\n", "Steps:\n0. Log in\n1. Check the cart\n2. Charge the card\n", true)]
#[case("Done.\n", "3. Send the mail\n4. Log out\nDone.\n", true)]
#[case("Steps:\n", "Steps:\n1. Check the cart\n2. Charge the card\n3. Send the mail\n4. Log out\n", true)]
#[case("Steps:\n1. Check the cart\n", "Steps:\n0. Log in\n1. Check the cart\n", false)]
#[case("Steps:\n", "Refunds:\n1. Check the cart\n2. Charge the card\n3. Send the mail\nSteps:\n", false)]
#[case("3. Send the mail\n", "3. Send the mail\n3. Send the mail\n", false)]
fn a_replacement_repeats_its_neighbours(#[case] find: &str, #[case] replace: &str, #[case] is_hazard: bool) {
    assert_eq!(
        faults("a", STEPS, &edit("a", find, replace)),
        if is_hazard { "repeated-content" } else { "" }
    );
}

#[rstest]
#[case(STEPS, format!("{STEPS}More.\n"), true)]
#[case(STEPS, STEPS.replace("Charge", "Debit"), true)]
#[case(STEPS, "Steps:\n1. Refund the card\n".to_owned(), false)]
#[case("north,12345\nnorth,12345\n", "north,12345\n".to_owned(), false)]
fn an_append_repeats_the_file(#[case] old: &str, #[case] added: String, #[case] is_hazard: bool) {
    let append = format!("### `APPEND`\n- File Path: a\n```\n{added}```\n");
    assert_eq!(faults("a", old, &append), if is_hazard { "repeated-content" } else { "" });
}

#[rstest]
#[case("a.js", PAY, "function pay() {\n-  check();\n+  log();\n  charge();\n  send();\n}\n", "edit-markers")]
#[case("a.md", "- slow\nfast\n", "Notes:\n- slow\n+ cheap\nfast\n", "")]
#[case("needs.txt", "flask\n", "needs.txt\nflask\n", "label-in-content")]
#[case("a.conf", "a;\n", "server {\\n  listen 80;\\n}\\n\n", "escaped-content")]
#[case("a.txt", &STEPS.repeat(2), &(STEPS.repeat(3) + "Steps:\n4. Log out\n"), "repeated-content")]
#[case("a.sh", "A=3\n", "<think>\nFive.\n</think>\nA=5\n", "leaked-token")]
#[case("a.md", "Answer so:\n", "Answer so:\n<think>\nFive.\n</think>\n", "")]
fn leftovers_of_the_model(#[case] path: &str, #[case] old: &str, #[case] new: &str, #[case] expected: &str) {
    assert_eq!(faults(path, old, &create(path, new)), expected);
}

/// `%` is the value.
#[rstest]
#[case(".env", "A=%", "made-up-1", "***", true)]
#[case(".env", "A=%", "made-up-1", "<API_KEY>", true)]
#[case(".env", "A=%", "sk-madeup1234", "sk-...1234", true)]
#[case(".env", "DB_PASSWORD=%", "madeup7Qx2", "", true)]
#[case("a.json", "{\"key\": \"%\"}", "made-up-1", "your-key-here", true)]
#[case("a.py", "URL = 'db://me:%@host/a'", "madeup7Qx2", "****", true)]
#[case("a.xml", "<token>%</token>", "made-up-1", "xxxx", true)]
#[case("a.lock", "sum = %", "9f86d081884c7d659a2feaa0c55ad015", "9f86d081884c7d659a2faaa0c55ad015", true)]
#[case("a.lock", "sum = %", "9f86d081884c7d659a2feaa0c55ad015", "60303ae22b998861bce3b28f33eec1be", false)]
#[case("a.py", "KEY = '%'", "9f86d081884c7d659a2feaa0c55ad015", "TU_CLAVE_AQUI", true)]
#[case("a.py", "from a import %", "RemovedInDjango50Warning", "RemovedInDjango60Warning", false)]
#[case("a.po", "msgid \"%\"", "file", "<command>", false)]
#[case("a.json", "{\"password\": \"%\"}", "madeup7Qx2", "{password}", true)]
#[case("a.yml", "password: \"%\"", "madeup7Qx2", "{{ password }}", false)]
#[case("a.yml", "model: %", "gpt-4o-mini-2024-07-18", "gpt-4o-mini-2024-07-19", false)]
#[case("a.yml", "password: %", "madeup7Qx2", "${DB_PASSWORD}", false)]
#[case("a.yml", "key: %", "<KEY>", "your-key", false)]
#[case("a.js", "label = '%';", "Loading", "Loading...", false)]
#[case("a.js", "label = '%';", "Name", "Your name", false)]
#[case("a.py", "items = %", "load()", "existing", false)]
fn a_value_is_masked(
    #[case] path: &str,
    #[case] line: &str,
    #[case] real: &str,
    #[case] new: &str,
    #[case] is_hazard: bool,
) {
    let [old, new] = [real, new].map(|value| line.replace('%', value) + "\n");
    assert_eq!(faults(path, &old, &create(path, &new)), if is_hazard { "masked-value" } else { "" });
    assert_eq!(faults(path, &old, &edit(path, &old, &new)), "", "the model saw the real value");
}

#[rstest]
#[case("Café — 5 €\n", "CafÃ© â€” 6 â‚¬\n", true)]
#[case("Müller\n", "Herr M?ller\n", true)]
#[case("name: 保存\n", "name: ??\n", true)]
#[case("Café\n", "Café is garbled as CafÃ©\n", false)]
#[case("Café\n", "Café?\n", false)]
#[case("a = '€'\n", "a = b ? c : d\n", false)]
#[case("CafÃ©\n", "Café\n", false)]
fn characters_are_garbled(#[case] old: &str, #[case] new: &str, #[case] is_hazard: bool) {
    for action in [create("a", new), edit("a", old, new)] {
        assert_eq!(faults("a", old, &action), if is_hazard { "lossy-text" } else { "" });
    }
}

#[rstest]
#[case("box:\n    size = 1\n", "size = 1\n", "    size = 2\n", true)]
#[case("from a import B, C\n", "from a import B\n", "from a import B\nimport d\n", true)]
#[case("export function f() {\n", "function f() {\n", "function g() {}\nfunction f() {\n", true)]
#[case("flask==2.0\n", "flask\n", "", true)]
#[case("pytest-cov\n", "pytest\n", "pytest==8\n", true)]
#[case("export function f() {\n", "export \n", "", false)]
#[case("get(url, retries=3)\n", ", retries=3\n", "", false)]
#[case("a = 1  \n", "a = 1\n", "a = 1\nb = 2\n", false)]
#[case("last = count-1\n", "count\n", "size\n", false)]
fn a_find_is_part_of_a_line(
    #[case] old: &str,
    #[case] find: &str,
    #[case] replace: &str,
    #[case] is_hazard: bool,
) {
    assert_eq!(faults("a", old, &edit("a", find, replace)), if is_hazard { "partial-match" } else { "" });
}

#[test]
fn one_whole_line_wins_in_the_coding_format() {
    let (old, action) = ("max = 1\nx = 1\n", edit("a", "x = 1\n", "x = 2\n"));
    let project = Scratch::new(&[("a", old)]);
    project.apply(&[&action]).unwrap();
    assert_eq!(project.text("a"), "max = 1\nx = 2\n");
    assert_eq!(faults("a", "x = 1\nmax = 1\nx = 1\n", &action), "find-ambiguous");
    let builtin = Validator::new().check_in(&plan(&action), &MemoryWorkspace::from_iter([("a", old)]));
    assert_eq!(errors(&builtin), ["find-ambiguous"]);
}

#[rstest]
#[case("a.py", "user(users, user_id, a.user)\n", Ok("owner(users, user_id, a.owner)\n"))]
#[case("a.css", ".user, .user-name {}\n", Ok(".owner, .user-name {}\n"))]
#[case("a.py", "user-name\n", Err("partial-match"))]
#[case("a.py", "users\n", Err("find-not-found"))]
fn a_rename_of_whole_words(#[case] path: &str, #[case] old: &str, #[case] expected: Result<&str, &str>) {
    let action =
        edit(path, "user\n", "owner\n").replacen("####", "- Match All: true\n- Whole Words: true\n####", 1);
    let project = Scratch::new(&[(path, old)]);
    let result =
        project.apply(&[&action]).map(|_| project.text(path)).map_err(|_| faults(path, old, &action));
    assert_eq!(result.as_deref().map_err(String::as_str), expected);
}

#[rstest]
#[case(moving("gen/a", "/home/me/shop/c"), "absolute-path")]
#[case(moving("gen/a", "/lib/c"), "")]
#[case(run("make").replace("```sh", "- cwd: /tmp/build\n```sh"), "absolute-path file-not-found")]
#[case(run("make").replace("```sh", "- cwd: /gen\n```sh"), "")]
#[case(create("${ROOT}/a", "x\n"), "invalid-value")]
#[case(create("src/.../a", "x\n"), "invalid-value")]
#[case(create("routes/$id/[...all].txt", "x\n"), "")]
#[case(create("b", "x\n") + &run("rm b") + &moving("gen/a", "b"), "")]
#[case(create("b", "x\n") + &run("touch gen/a") + &moving("gen/a", "b"), "file-exists")]
#[case(run("rm -rf gen/") + &create("gen/a", "y\n").replace("true", "false"), "")]
#[case(run("mkdir -p gen") + &create("gen/a", "y\n").replace("true", "false"), "file-exists")]
fn every_path_of_an_action_is_checked(#[case] actions: String, #[case] expected: &str) {
    assert_eq!(faults("gen/a", "x\n", &actions), expected);
}

#[rstest]
#[case(run("$ make\nBuilding"), "invalid-value")]
#[case(run("(venv) me@host:~/shop$ make"), "invalid-value")]
#[case(run("$CC a.c"), "")]
#[case(run("cat <<E\n$ make\nE"), "")]
#[case(run("rm -rf dist").replace("```sh", "- **Description:** Clean. - **cwd:** web\n```sh"), "stray-content")]
#[case(run("make").replace("```sh", "- **Description:** **Note:** set `**cwd:**` later.\n```sh"), "")]
fn a_meaning_is_not_lost(#[case] actions: String, #[case] expected: &str) {
    assert_eq!(errors(&coding().check(&whole(&[&actions]))).join(" "), expected);
}

#[rstest]
#[case(run("make"), &["conflicting-sections"])]
#[case(format!("````\n{}````\n", run("make")), &[])]
fn an_action_under_a_message(#[case] text: String, #[case] expected: &[&str]) {
    assert_eq!(errors(&coding().check(&format!("# T\n## Message\nLike this.\n\n{text}"))), expected);
}

#[rstest]
#[case::a_string_that_opens("    plan = \"\"\"", true)]
#[case::a_string_as_an_argument("    parse(\n        \"\"\"", true)]
#[case::a_mark_that_may_end_a_string("    \"\"\"", false)]
fn a_plan_in_a_python_string_is_repaired(#[case] opening: &str, #[case] is_proved: bool) {
    let closing = if opening.contains('(') { "\"\"\")" } else { "\"\"\"" };
    let new =
        format!("def test_b():\n{opening}\n# T\n## Action Plan\n{}{closing}\n\ndef test_a():\n", run("make"));
    let (text, project) = (
        whole(&[&edit("t.py", "def test_a():\n", &new)]),
        Scratch::new(&[("t.py", "def test_a():\n    pass\n")]),
    );
    assert_eq!(coding().apply(Request::new(&text).fix(Safety::Safe), &project.workspace).is_ok(), is_proved);
    assert_eq!(project.text("t.py") == format!("{new}    pass\n"), is_proved);
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", " ", "    ", "def f():", "function g() {", "}", "(", "key", " = ", ": ", "\"", "'", "é", "Ã©", "?", "…", "...", "// ",
    "# ", "same as before", "***", "<", ">", "[REDACTED]", "9f86d081884c7d659a2feaa0", "保存", "-", "+", "\\", "“",
];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_change_gets_a_consistent_verdict(
        path in select(&["a.py", "a.js", "a.c", "a.sh", "a.json", "a.yml", "a.md", "a"][..]),
        [before, find, after, new] in prop::array::uniform4(prop::collection::vec(select(PIECES), 0..10).prop_map(|it| it.concat())),
    ) {
        crate::invariants::change(&format!("{path}\0{before}{find}{after}\0{find}\0{before}{new}"));
    }
}
