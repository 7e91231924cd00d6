//! Plans against a workspace.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use plangate::{DiskWorkspace, MemoryWorkspace, Schema, Validator};
use proptest::prelude::*;
use rstest::rstest;

use crate::{errors, plan, seeded};

type Files<'a> = &'a [(&'a str, &'a str)];

fn edit(path: &str, find: &str, replace: &str) -> String {
    let replace = if replace.is_empty() { String::new() } else { format!("{replace}\n") };
    format!(
        "### `EDIT`\n- File Path: `{path}`\n#### `FIND:`\n```\n{find}\n```\n#### `REPLACE:`\n```\n{replace}```\n"
    )
}

fn create(path: &str, text: &str) -> String {
    format!("### `CREATE`\n- File Path: `{path}`\n- Overwrite: true\n```\n{text}```\n")
}

fn with_delete() -> Validator {
    Validator::new()
        .with_schema(Schema::from_toml(include_str!("../../docs/examples/extended.toml")).unwrap())
}

fn git_apply(root: &Path, diff: &[u8]) {
    let mut git = Command::new("git");
    git.args(["-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"]).current_dir(root);
    let mut git =
        git.env("GIT_CEILING_DIRECTORIES", root.parent().unwrap()).stdin(Stdio::piped()).spawn().unwrap();
    git.stdin.take().unwrap().write_all(diff).unwrap();
    assert!(git.wait().unwrap().success(), "{}", String::from_utf8_lossy(diff));
}

#[rstest]
#[case::create_then_edit_and_read(
    &[],
    "### `CREATE`\n- **File Path:** src/a.py\n```\nx = 1\n```\n### `EDIT`\n- **File Path:** src/a.py\n#### `FIND:`\n```\nx = 1\n```\n#### `REPLACE:`\n```\nx = 2\n```\n### `READ`\n- **Resource:** src/a.py\n",
    &[("src/a.py", "x = 2\n")]
)]
#[case::a_pair_finds_what_the_one_before_wrote(
    &[("a", "alpha\n")],
    "### `EDIT`\n- **File Path:** a\n#### `FIND:`\n```\nalpha\n```\n#### `REPLACE:`\n```\nbravo\n```\n#### `FIND:`\n```\nbravo\n```\n#### `REPLACE:`\n```\ncharlie\n```\n",
    &[("a", "charlie\n")]
)]
#[case::overwrite(
    &[("a", "old\n")],
    "### `CREATE`\n- **File Path:** a\n- **Overwrite:** true\n```\nnew\n```\n",
    &[("a", "new\n")]
)]
#[case::match_all(
    &[("a", "x\ny\nx\n")],
    "### `EDIT`\n- **File Path:** a\n- **Match All:** true\n#### `FIND:`\n```\nx\n```\n#### `REPLACE:`\n```\nz\n```\n",
    &[("a", "z\ny\nz\n")]
)]
#[case::part_of_a_line_no_final_line_break(
    &[("a", "f(old, 1)")],
    "### `EDIT`\n- **File Path:** a\n#### `FIND:`\n```\nold\n```\n#### `REPLACE:`\n```\nnew\n```\n",
    &[("a", "f(new, 1)")]
)]
#[case::deleting_lines(
    &[("a", "a\nb\nc\n")],
    "### `EDIT`\n- **File Path:** a\n#### `FIND:`\n```\nb\n```\n#### `REPLACE:`\n```\n```\n",
    &[("a", "a\nc\n")]
)]
#[case::a_replace_of_one_blank_line(
    &[("a", "a\nb\nc\n")],
    "### `EDIT`\n- **File Path:** a\n#### `FIND:`\n```\nb\n```\n#### `REPLACE:`\n```\n\n```\n",
    &[("a", "a\n\nc\n")]
)]
#[case::a_crlf_file_keeps_its_endings(
    &[("a", "a\r\nb\r\nc\r\n")],
    "### `EDIT`\n- **File Path:** a\n#### `FIND:`\n```\na\nb\n```\n#### `REPLACE:`\n```\nA\nB\n```\n",
    &[("a", "A\r\nB\r\nc\r\n")]
)]
fn applies(#[case] files: Files, #[case] actions: &str, #[case] after: Files) {
    let preview =
        Validator::new().preview(&plan(actions), &MemoryWorkspace::from_iter(files.to_vec())).unwrap();
    let changes = preview
        .changes
        .iter()
        .map(|change| (&*change.path, str::from_utf8(change.after.as_ref().unwrap()).unwrap()));
    assert_eq!(changes.collect::<Vec<_>>(), after);
}

#[rstest]
#[case::a_pair_needs_what_the_one_before_removed(
    &[("a", "one\ntwo\n")],
    "### `EDIT`\n- **File Path:** a\n#### `FIND:`\n```\none\ntwo\n```\n#### `REPLACE:`\n```\nthree\n```\n#### `FIND:`\n```\ntwo\n```\n#### `REPLACE:`\n```\nfour\n```\n",
    "find-not-found",
    ""
)]
#[case::one_path_created_twice(
    &[],
    "### `CREATE`\n- **File Path:** a\n```\n1\n```\n### `CREATE`\n- **File Path:** a\n```\n2\n```\n",
    "file-exists",
    ""
)]
#[case::a_near_match_is_no_match(
    &[("a.py", "def allowed(user, request):\n    if not user.is_admin and request.method == 'DELETE':\n")],
    "### `EDIT`\n- **File Path:** a.py\n#### `FIND:`\n```\n    if user.is_admin and request.method == 'DELETE':\n```\n#### `REPLACE:`\n```\n    if True:\n```\n",
    "find-not-found",
    "not user.is_admin"
)]
#[case::a_long_name_in_a_new_folder(
    &[],
    &format!("### `CREATE`\n- **File Path:** new/{}\n```\n```\n", "é".repeat(128)),
    "invalid-value",
    "255 bytes"
)]
#[case::two_occurrences(
    &[("a", "x\ny\nx\n")],
    "### `EDIT`\n- **File Path:** a\n#### `FIND:`\n```\nx\n```\n#### `REPLACE:`\n```\nz\n```\n",
    "find-ambiguous",
    ""
)]
#[case::already_applied(
    &[("a", "limit = 20\n")],
    "### `EDIT`\n- **File Path:** a\n#### `FIND:`\n```\nsize = 10\n```\n#### `REPLACE:`\n```\nlimit = 20\n```\n",
    "find-not-found",
    "already"
)]
#[case::spaces_where_the_file_has_a_tab(
    &[("Makefile", "all:\n\tcc a.c\n")],
    "### `EDIT`\n- **File Path:** Makefile\n#### `FIND:`\n```\nall:\n    cc a.c\n```\n#### `REPLACE:`\n```\nall:\n    cc b.c\n```\n",
    "find-not-found",
    "tab"
)]
#[case::a_look_alike_character(
    &[("a", "msg = \"we’ll see\"\n")],
    "### `EDIT`\n- **File Path:** a\n#### `FIND:`\n```\nmsg = \"we'll see\"\n```\n#### `REPLACE:`\n```\nmsg = 1\n```\n",
    "find-not-found",
    "U+2019"
)]
#[case::a_dropped_folder(
    &[("src/util.py", "x\n")],
    "### `READ`\n- **Resource:** util.py\n",
    "file-not-found",
    "src/util.py"
)]
#[case::editing_a_folder(
    &[("d/a", "x\n")],
    "### `EDIT`\n- **File Path:** d\n#### `FIND:`\n```\nx\n```\n#### `REPLACE:`\n```\ny\n```\n",
    "not-a-text-file",
    ""
)]
#[case::overlapping_matches(&[("a", "aaa\n")], &edit("a", "aa", "b"), "find-ambiguous", "more than once")]
#[case::the_earlier_pair_is_named(&[("a", "one\n")], &(edit("a", "one", "two") + &edit("a", "one", "three")), "find-not-found", "earlier pair, on line 16")]
#[case::line_numbers(&[("a", "let a;\nlet b;\n")], &edit("a", "1 | let a;\n2 | let b;", "c"), "find-not-found", "line numbers")]
#[case::indentation(&[("a", "if a:\n    run()\n")], &edit("a", "if a:\n  run()", "c"), "find-not-found", "indentation")]
#[case::trailing_spaces(&[("a", "one  \ntwo\n")], &edit("a", "one\ntwo", "c"), "find-not-found", "trailing spaces")]
#[case::a_binary_file(&[("a", "x\0")], &edit("a", "x", "y"), "not-a-text-file", "binary")]
#[case::below_a_new_file(&[], &(create("a", "") + &create("a/b", "")), "not-a-text-file", "not a folder")]
#[case::over_a_new_folder(&[], &(create("a/b", "") + &create("a", "")), "not-a-text-file", "a folder")]
#[case::a_missing_cwd(&[], "### `EXECUTE`\n- cwd: web\n```\nls\n```\n", "file-not-found", "web")]
#[case::a_missing_handoff(&[], "### `RETURN`\n- Reference Files:\n  - b\n\nDone.\n", "file-not-found", "\"b\"")]
#[case::a_deleted_file(&[("a", "x")], &format!("### `DELETE`\n- File Path: a\n{}", edit("a", "x", "y")), "file-not-found", "")]
fn fails(#[case] files: Files, #[case] actions: &str, #[case] code: &str, #[case] says: &str) {
    let report = with_delete().check_in(&plan(actions), &MemoryWorkspace::from_iter(files.to_vec()));
    assert_eq!(errors(&report), [code]);
    assert!(report.to_string().contains(says) && report.feedback().contains(says), "{report}");
}

#[test]
fn a_file_that_a_command_may_make_is_only_a_warning() {
    let text = plan("### `EXECUTE`\n```\nmake\n```\n### `READ`\n- Resource: report.txt\n");
    let report = Validator::new().check_in(&text, &MemoryWorkspace::default());
    assert!(
        report.valid && report.diagnostics.iter().any(|found| found.code == plangate::Rule::FileNotFound)
    );
}

#[cfg(unix)]
#[rstest]
#[case::out_of_the_root(create("out/a", ""), &["unsafe-path"])]
#[case::dangling_and_outside(create("far", ""), &["unsafe-path"])]
#[case::a_loop(edit("loop", "x", "y"), &["unsafe-path"])]
#[case::into_git(create("hooks/pre-commit", ""), &["unsafe-path"])]
#[case::a_socket(edit("socket", "x", "y"), &["not-a-text-file"])]
#[case::a_huge_file(edit("huge", "x", "y"), &["limit-exceeded"])]
#[case::three_names_for_one_file(edit("a", "x", "y") + &edit("soft", "y", "z") + &edit("full", "z", "w"), &[])]
#[case::a_hard_link_keeps_the_old_text(edit("a", "x", "y") + &edit("hard", "x", "z"), &[])]
fn on_disk(#[case] actions: String, #[case] codes: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("a"), "x\n").unwrap();
    fs::hard_link(at("a"), at("hard")).unwrap();
    fs::File::create(at("huge")).unwrap().set_len(17 << 20).unwrap();
    let _socket = std::os::unix::net::UnixListener::bind(at("socket")).unwrap();
    let full = at("a").display().to_string();
    for (name, target) in [
        ("out", ".."),
        ("far", "/absent/b"),
        ("loop", "loop"),
        ("hooks", ".git/hooks"),
        ("soft", "a"),
        ("full", &full),
    ] {
        std::os::unix::fs::symlink(target, at(name)).unwrap();
    }
    assert_eq!(
        errors(&Validator::new().check_in(&plan(&actions), &DiskWorkspace::open(folder.path()).unwrap())),
        codes
    );
    assert_eq!(fs::read_to_string(at("a")).unwrap(), "x\n");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn git_applies_the_preview(
        tails in prop::collection::vec(prop::sample::select(&["", " é", "\t ", " --- a"][..]), 1..30),
        changes in prop::collection::btree_map(0..30_usize, prop::sample::select(&["", "new", "two\nlines"][..]), 1..6),
        newline in prop::sample::select(&["\n", "\r\n"][..]),
        has_final_break: bool,
        new_text in prop::sample::select(&["", "a\n", "\n\n"][..]),
    ) {
        let mut lines: Vec<_> = tails.iter().enumerate().map(|(nth, tail)| format!("::line<{nth}>{tail}")).collect();
        lines.push("last".to_owned());
        let stored = |lines: &[String]| (lines.join("\n") + if has_final_break { "\n" } else { "" }).replace('\n', newline);
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::write(at("my file é.txt"), stored(&lines)).unwrap();
        fs::write(at("old"), "gone").unwrap();
        fs::write(at("data"), b"\0\xff\n").unwrap();
        let mut actions = create("new dir/b c", new_text) + &create("data", "text\n") + "### `DELETE`\n- File Path: old\n";
        for (&nth, &replacement) in changes.range(..lines.len()).rev() {
            actions += &edit("my file é.txt", &lines[nth], replacement);
            lines.splice(nth..=nth, (!replacement.is_empty()).then(|| replacement.to_owned()));
        }
        let (text, files) = (plan(&actions), DiskWorkspace::open(folder.path()).unwrap());
        let allowed = ["changed-encoding:data".parse().unwrap()];
        let preview = with_delete().preview_request(plangate::Request::new(&text).workspace(&files).allow(&allowed)).unwrap();
        git_apply(folder.path(), &preview.diff());
        for change in &preview.changes {
            prop_assert_eq!(&fs::read(at(&change.path)).ok(), &change.after);
        }
        prop_assert_eq!(fs::read_to_string(at("my file é.txt")).unwrap(), stored(&lines));
        prop_assert_eq!(fs::read_to_string(at("new dir/b c")).unwrap(), new_text);
    }
}
