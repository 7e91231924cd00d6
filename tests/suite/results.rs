//! The files that a plan would leave: their syntax, their definitions and their encoding.

use plangate::{Event, MemoryWorkspace, Report, Request, Rule, Schema, Validator};
use rstest::rstest;

use crate::errors;
use crate::scratch::{Scratch, check_with_file, coding, create, delete, edit, moving, run, whole};

fn codes(report: &Report) -> String {
    report.diagnostics.iter().map(|found| found.code.code()).collect::<Vec<_>>().join(" ")
}

/// Each row is a file that parses, a line of it, and a line in its place that breaks the file.
#[rstest]
#[case("a.py", "def f():\n    a()\n    b()\n", "    b()", "      b()")]
#[case("a.py", "def f():\n    a()\n    return 1\n", "    return 1", "return 1")]
#[case("a.js", "function f() {\n  a();\n}\n", "  a();", "  if (b) {")]
#[case("a.js", "let a = 1;\n", "let a = 1;", "let a: number = 1;")]
#[case("a.tsx", "const A = () => (\n  <p>Hi</p>\n);\n", "  <p>Hi</p>", "  <b><p>Hi</p>")]
#[case("a.ts", "type A = {\n  b: 1;\n};\n", "  b: 1;", "  b: ;")]
#[case("a.rs", "fn f() {\n    let a = 1;\n    g(a);\n}\n", "    let a = 1;", "    let a = 1")]
#[case("a.rs", "fn f() {\n    g();\n}\n", "    g();", "    g(;")]
#[case("a.json", "{\n\"a\": 1\n}\n", "\"a\": 1", "\"a\": 1,")]
#[case("a.json", "{ // One.\n\"a\": 1,\n\"b\": 2\n}\n", "\"a\": 1,", "\"a\": 1")]
#[case("tsconfig.json", "{\n\"a\": 1,\n\"b\": 2\n}\n", "\"a\": 1,", "\"a\": 1")]
#[case("a.ipynb", "{\"cells\": [\n\"x\"\n]}\n", "\"x\"", "\"say \"x\"\"")]
#[case("a.jsonl", "{}\n[1]\n", "[1]", "[1")]
#[case("a.toml", "a = 1\nb = 2\n", "b = 2", "a = 2")]
#[case("a.yml", "a:\n  b: \"{{ c }}\"\n  d: 1\n", "  d: 1", " d: 1")]
#[case("ci.yml", "a:\n  b: ${{ c }}\n  d: 1\n", "  d: 1", "\td: [1")]
#[case("a.cs", "class A {\n  string s = @\"a \"\"{\n\";\n  int b;\n}\n", "  int b;", "  int b; }")]
#[case("a.c", "void f() {\n  puts(\"a\\n\");\n}\n", "  puts(\"a\\n\");", "  puts(\"a\n\");")]
#[case("a.go", "func f() {\n\tg(\"a\")\n}\n", "\tg(\"a\")", "\tg(“a”)")]
#[case("a.css", "a {\n  b: url(http://c/d);\n  e: f;\n}\n", "  e: f;", "  e: calc(f;")]
#[case("a.sh", "case $1 in a) b;; esac\necho \"a\"\n", "echo \"a\"", "echo \"a")]
#[case("a.sh", "cp \"$a\" b\n", "cp \"$a\" b", "cp “$a” b")]
#[case("a.sh", "f() {\ncat <<END\nhi\nEND\n}\n", "hi\nEND", "hi\n  END")]
#[case("a.php", "<?php\n$a = 'one (\n';\nf('no');\n", "f('no');", "f('can't');")]
#[case("bin/tool", "#!/usr/bin/env python3\nrun()\n", "run()", "run(")]
fn an_edit_breaks_the_syntax(
    #[case] path: &str,
    #[case] old: &str,
    #[case] line: &str,
    #[case] broken: &str,
) {
    let change = |old: &str, find: &str, replace: &str| {
        codes(&check_with_file(path, old, &edit(path, &format!("{find}\n"), &format!("{replace}\n"))))
    };
    assert_eq!(change(old, line, broken), "broken-syntax");
    let damaged = old.replace(line, broken);
    assert_eq!(change(&damaged, broken, line), "", "the repair");
    assert_eq!(change(&damaged, broken, &format!("{broken} ")), "", "the file was broken before");
}

#[rstest]
#[case("a.py", "Here is the new file.\n\nA = 5\n", false)]
#[case("a.py", "type P[T] = list[T]\nprint(f\"{d[\"k\"]}\")\n", true)]
#[case("package.json", "// The package.\n{}\n", false)]
#[case("tsconfig.build.json", "// Strict.\n{\"a\": 1,}\n", true)]
#[case(".vscode/extensions.json", "// Ours.\n{}\n", true)]
#[case("a.js", "export const A = () => <p>Don't go</p>;\n", true)]
#[case("a.cjs", "if (done) return;\n", true)]
#[case("a.js", "// @flow\nlet a: number = 1;\n", true)]
#[case("a.d.ts", "export const a: number;\n", true)]
#[case("chart/a.yaml", "{{- if .Values.on }}\nkind: Service\n{{- end }}\n", true)]
#[case("a.yaml", "a: !Ref b\n---\na: &c 1\nd: *c\n", true)]
#[case("{{name}}/a.py", "import {{ name }}\n", true)]
#[case("tests/fixtures/invalid.json", "{\"a\":\n", true)]
#[case("tests/fixtures/users.json", "{\"a\":\n", false)]
#[case("tests/test_invalid.py", "def f(:\n", false)]
#[case("A.java", "class A {\n  char c = '{';\n", false)]
#[case("a.c", "#if A\nif (a) {\n#else\nif (b) {\n#endif\n}\n", true)]
#[case("a.rb", "a = %w(b) + /\\(/\n", true)]
#[case("a.sh", "echo \"Saved “notes”.\" it’s # “done”\n", true)]
#[case("a.ps1", "Write-Host “Hi”\n", true)]
#[case("a.txt", "def f(:\n", true)]
fn a_new_file_needs_no_workspace(#[case] path: &str, #[case] text: &str, #[case] is_sound: bool) {
    let expected = if is_sound { "" } else { "broken-syntax" };
    assert_eq!(codes(&coding().check(&whole(&[&create(path, text)]))), expected);
    assert_eq!(codes(&check_with_file(path, "", &create(path, text))), expected);
}

#[rstest]
#[case("a.c", "#ifdef A\nif (a) {\n#else\nif (b) {\n#endif\n}\n")]
#[case("a.rb", "a =~ /[(\"']/\n")]
#[case("a.sh", "cat <<-END\n\t}\n\tEND\n")]
fn a_bracket_that_is_no_code_needs_no_partner(#[case] path: &str, #[case] added: &str) {
    assert_eq!(codes(&check_with_file(path, "f()\n", &edit(path, "f()\n", &format!("f()\n{added}")))), "");
}

#[rstest]
#[case("git commit -m “Fix it”", "broken-syntax")]
#[case("git commit -m \"Fix “it”\"", "")]
fn curly_quotes_in_a_command(#[case] command: &str, #[case] expected: &str) {
    assert_eq!(codes(&coding().check(&whole(&[&run(command)]))), expected);
}

const PAY: &str = "function pay() {\n  check();\n  charge();\n}\n";

#[test]
fn only_the_last_text_counts_also_in_a_stream() {
    let opens = edit("a.js", "  check();\n", "  if (due) {\n  check();\n");
    let text = whole(&[&opens, &run("make"), &edit("a.js", "  charge();\n", "  charge();\n  }\n")]);
    let (validator, files) = (coding(), MemoryWorkspace::from_iter([("a.js", PAY)]));
    let mut stream = validator.stream(Request::new("").workspace(&files));
    assert!(!stream.push(&text).iter().any(|event| matches!(event, Event::Doomed { .. })));
    assert_eq!(codes(&stream.finish(None).1), "");
    assert_eq!(
        codes(&check_with_file("a.js", PAY, &(opens.clone() + &moving("a.js", "b.js")))),
        "broken-syntax"
    );
    assert_eq!(codes(&check_with_file("a.js", PAY, &(opens + &delete("a.js")))), "");
}

#[test]
fn the_message_names_the_action_and_quotes_the_result() {
    let old = "a = 1\ntoken = 'madeup7Qx2'\nb = 2\nc = 3\n";
    let actions = edit("a.py", "b = 2\n", "b = 2\n  d = 4\n") + &edit("a.py", "a = 1\n", "a = 0\n");
    let report = check_with_file("a.py", old, &actions);
    let [found] = &report.diagnostics[..] else { panic!("{report}") };
    assert_eq!(
        found.message,
        "after EDIT a.py, the file would not be valid Python, at its line 4: Unexpected indentation"
    );
    let shown =
        "  line 2    | token = '[REDACTED]'\n  line 3    | b = 2\n> line 4    |   d = 4\n  line 5    | c = 3";
    assert_eq!(found.detail.as_deref(), Some(shown));
    assert_eq!(whole(&[&actions]).lines().nth(found.span.start.line - 1), Some("  d = 4"));
}

#[rstest]
#[case("search-replace", "a.js\n```\n<<<<<<< SEARCH\n  check();\n=======\n  check(;\n>>>>>>> REPLACE\n```\n")]
#[case("whole-file", "a.js\n```\nfunction pay() {\n  check(;\n  charge();\n}\n```\n")]
fn every_format_is_checked(#[case] format: &str, #[case] answer: &str) {
    let validator = Validator::new().with_schema(Schema::named(format).unwrap());
    assert_eq!(
        errors(&validator.check_in(answer, &MemoryWorkspace::from_iter([("a.js", PAY)]))),
        ["broken-syntax"]
    );
}

#[test]
fn an_allowed_hazard_does_not_hide_the_syntax() {
    let text = whole(&[&create("a.py", "x = 1\n>>>>>>> REPLACE\n")]);
    assert_eq!(errors(&coding().check(&text)), ["edit-markers"]);
    let allowed = ["edit-markers".parse().unwrap()];
    assert_eq!(errors(&coding().check(Request::new(&text).allow(&allowed))), ["broken-syntax"]);
}

/// The last two shapes may get past the quick estimate of depth. Then only the size of the stack saves the process.
#[rstest]
fn no_text_overflows_a_parser(
    #[values("a.py", "a.ts", "a.rs", "a.json", "tsconfig.json", "a.toml", "a.yml")] path: &str,
    #[values(("- ", 200_000), ("[", 100_000), ("(", 1_900), ("(\")\",", 4_000))] shape: (&str, usize),
) {
    let start = match path {
        "a.rs" => "const A: u8 = ",
        "a.py" | "a.ts" | "a.toml" => "a = ",
        _ => "",
    };
    let report = coding().check(&whole(&[&create(path, &format!("{start}{}1\n", shape.0.repeat(shape.1)))]));
    let is_reported =
        |found: &plangate::Diagnostic| matches!(found.code, Rule::UncheckedSyntax | Rule::BrokenSyntax);
    assert!(report.diagnostics.iter().all(is_reported));
    assert!(!report.diagnostics.is_empty() || path == "a.yml", "YAML takes the parentheses for a word");
}

#[test]
fn a_large_file_is_not_parsed_and_other_hazards_still_apply() {
    let text = "x = 1\n".repeat(200_000);
    let report = coding().check(&whole(&[&create("a.py", &format!("{text}(\n"))]));
    assert!(report.valid && codes(&report) == "unchecked-syntax", "{report}");
    assert_eq!(
        errors(&coding().check(&whole(&[&create("a.py", &format!("{text}=======\n"))]))),
        ["edit-markers"]
    );
}

const KEPT: &str = "def plural(word):\n    ending = 's'\n    return word + ending\n\n\n";
const SPELL: &str = "def spell(n):\n    names = load()\n    return names[n]\n";

#[rstest]
#[case::dropped("", String::new(), "lost-definition")]
#[case::dropped_for_another("def count(items):\n    return len(items)\n", String::new(), "lost-definition")]
#[case::still_called("print(spell(1))\n", String::new(), "lost-definition")]
#[case::named_only_as_a_file("", run("cat spell.py"), "lost-definition")]
#[case::renamed("def write_out(n):\n    names = load()\n    return names[n]\n", String::new(), "")]
#[case::imported("from numbers import spell\n", String::new(), "")]
#[case::made_a_method("class Words:\n    def spell(n):\n        return n\n", String::new(), "")]
#[case::moved("", create("b.py", SPELL), "")]
#[case::mentioned("", "### `READ`\n- Resource: a.py\n- Description: `spell` is gone.\n".to_owned(), "")]
fn an_overwrite_drops_a_function(#[case] instead: &str, #[case] more: String, #[case] expected: &str) {
    let (old, overwrite) = (format!("{KEPT}{SPELL}"), create("a.py", &format!("{KEPT}{instead}")));
    assert_eq!(codes(&check_with_file("a.py", &old, &format!("{overwrite}{more}"))), expected);
    assert_eq!(
        codes(&check_with_file("a.py", &old, &format!("{}{overwrite}{more}", delete("a.py")))),
        expected
    );
}

#[rstest]
#[case("export function a() { b(); }\nexport function b() { c(); }\n", "lost-definition")]
#[case("export function a() { b(); }\nfunction b() { c(); }\n", "")]
#[case("function a() { b(); }\nfunction b() { c(); }\nmodule.exports = { a, b };\n", "lost-definition")]
fn a_private_helper_may_go_with_its_calls(#[case] old: &str, #[case] expected: &str) {
    assert_eq!(
        codes(&check_with_file("a.ts", old, &create("a.ts", "export function a() { d(); }\n"))),
        expected
    );
}

/// The new text goes under the file's first line.
#[rstest]
#[case("a.py", "import os\ndef fee():\n    return 2\n", "def fee():\n    return 1\n", true)]
#[case("a.py", "import os\ndef fee(a):\n    return 2\n", "@overload\ndef fee(a: int): ...\n", false)]
#[case(
    "a.py",
    "import os\ndef fee():\n    return 2\n",
    "if os.name:\n    def fee():\n        return 1\n",
    false
)]
#[case("a.py", "import os\ndef fee():\n    return 2\n", "def fee():\n    return 1\nold_fee = fee\n", false)]
#[case("a.py", "import os\ndef fee():\n    return 2\n", "HELP = \"\"\"\ndef fee():\n\"\"\"\n", false)]
#[case("a.py", "import os\nLIMIT = 3\n", "LIMIT = 5\n", true)]
#[case("a.py", "import os\nLIMIT = LIMIT + 3\n", "LIMIT = 5\n", false)]
#[case(
    "a.js",
    "'use strict';\nfunction fee() {\n  return 2;\n}\n",
    "function fee() {\n  return 1;\n}\n",
    true
)]
#[case(
    "a.ts",
    "import 'a';\nfunction fee(a: any) {\n  return 2;\n}\n",
    "function fee(a: string): number;\n",
    false
)]
#[case("a.rs", "use a;\nfn fee() {}\n", "fn fee() { a() }\n", true)]
#[case("a.rs", "use a;\n#[cfg(unix)]\nfn fee() {}\n", "#[cfg(windows)]\nfn fee() { a() }\n", false)]
#[case("a.go", "package a\nfunc (a A) Fee() {}\n", "func (b B) Fee() {}\n", false)]
#[case("a.lua", "M = {}\nfunction M.fee() end\n", "function N.fee() end\n", false)]
#[case("a.json", "{\n\"port\": 80\n}\n", "\"port\": 81,\n", true)]
#[case("a.json", "{\n\"port\": 80\n}\n", "\"db\": {\"port\": 81},\n", false)]
#[case("a.yml", "a: 1\nport: 80\n", "port: 81\n", true)]
#[case("a.yml", "a: 1\nport: 80\n", "db:\n  port: port\n", false)]
fn a_name_is_defined_twice(
    #[case] path: &str,
    #[case] old: &str,
    #[case] added: &str,
    #[case] is_hazard: bool,
) {
    let first = old.split_inclusive('\n').next().unwrap();
    let report = check_with_file(path, old, &edit(path, first, &format!("{first}{added}")));
    assert_eq!(codes(&report), if is_hazard { "duplicate-definition" } else { "" });
}

#[test]
fn text_that_moves_to_another_file_is_not_lost() {
    let old: String = (0..30).map(|nth| format!("Step {nth} of the guide.\n")).collect();
    let shrinks = create("a.txt", "See b.txt.\n");
    assert_eq!(codes(&check_with_file("a.txt", &old, &(shrinks.clone() + &create("b.txt", &old)))), "");
    assert_eq!(codes(&check_with_file("a.txt", &old, &(moving("a.txt", "b.txt") + &shrinks))), "");
    assert_eq!(
        codes(&check_with_file("a.txt", &old, &(shrinks + &create("b.txt", "Other.\n")))),
        "shrinking-overwrite"
    );
    let thrown_away = create("a.txt", "See b.txt.\n") + &create("b.txt", &old) + &delete("b.txt");
    assert_eq!(codes(&check_with_file("a.txt", &old, &thrown_away)), "shrinking-overwrite");
    let (project, text) = (
        Scratch::new(&[("a.txt", &old)]),
        whole(&[&create("b.txt", &old), &run("make"), &create("a.txt", "Moved.\n")]),
    );
    for from in [1, 3] {
        coding().apply(Request::new(&text).resume_from(from), &project.workspace).unwrap();
    }
    let halves =
        [20, 12].map(|kept| create("a.txt", &old.split_inclusive('\n').take(kept).collect::<String>()));
    assert_eq!(codes(&check_with_file("a.txt", &old, &halves.concat())), "shrinking-overwrite");
}

#[rstest]
#[case("a.txt", b"caf\xe9\n", "changed-encoding")]
#[case("a.txt", b"\xff\xfea\0\n\0", "changed-encoding")]
#[case("a.docx", b"PK\x03\x04\0\0", "changed-encoding")]
#[case("a.txt", "café\n".as_bytes(), "")]
#[case("a.docx", b"A stand-in for a test.\n", "")]
fn an_overwrite_changes_the_encoding(#[case] path: &str, #[case] old: &[u8], #[case] expected: &str) {
    let project = Scratch::new(&[]);
    project.write(path, old);
    assert_eq!(codes(&project.check(&[&create(path, "new text\n")])), expected);
    assert_eq!(codes(&project.check(&[&delete(path), &create(path, "new text\n")])), expected);
}

#[rstest]
#[case("a.XLSX", "a,b\n", "changed-encoding")]
#[case("a.pdf", "%PDF-1.4\n", "")]
#[case("a.svg", "<svg/>\n", "")]
fn text_under_a_binary_name(#[case] path: &str, #[case] text: &str, #[case] expected: &str) {
    assert_eq!(codes(&coding().check(&whole(&[&create(path, text)]))), expected);
}

#[rstest]
#[case("\u{feff}a\r\nb\r\n", "\u{feff}a\r\nc\r\nb\r\n")]
#[case("a\nb\r\nx\r\n", "a\nc\r\nb\r\n")]
#[case("a\nb\n", "a\nc\nb\n")]
fn an_overwrite_keeps_endings_and_the_byte_order_mark(#[case] old: &str, #[case] expected: &str) {
    for before in [String::new(), delete("f")] {
        let project = Scratch::new(&[("f", old)]);
        project.apply(&[&before, &create("f", "a\nc\nb\n")]).unwrap();
        assert_eq!(project.text("f"), expected);
    }
}

#[rstest]
#[case::undeclared("", "", "", false)]
#[case::older("pyproject.toml", "[project]\nrequires-python = \">=3.11,<3.14\"\n", "", false)]
#[case::newer("pyproject.toml", "[project]\nrequires-python = \">=3.12.3\"\n", "", true)]
#[case::pinned("app/.python-version", "3.13\n", "", true)]
#[case::another_project("lib/.python-version", "3.13\n", "", false)]
#[case::other_new_syntax("", "", "type A = int\n", true)]
#[case::as_before("app/a.py", "x = f\"{'\\t'}\"\n", "x = 1\n", true)]
fn a_backslash_in_an_f_string_needs_a_newer_python(
    #[case] path: &str,
    #[case] text: &str,
    #[case] more: &str,
    #[case] is_valid: bool,
) {
    let code = format!("{more}print(f\"{{'\\n'.join(x)}}\")\n");
    assert_eq!(check_with_file(path, text, &create("app/a.py", &code)).valid, is_valid);
    assert!(check_with_file(path, text, &create("app/a.py", "print(f\"{x}\\n\")\n")).valid);
}
