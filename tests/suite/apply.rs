//! Applying plans, the effects that only some formats have, and printing.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use plangate::{
    Action, ApplyError, Block, Config, DiskWorkspace, Edit, MemoryWorkspace, Plan, PrintError, Report,
    Request, Schema, Validator,
};
use proptest::prelude::*;
use proptest::sample::select;
use rstest::rstest;
use tempfile::TempDir;

use crate::{errors, seeded};

const RUN: &str = "### `EXECUTE`\n```sh\nmake gen\n```\n";

fn coding() -> Validator {
    Validator::new().with_schema(Schema::named("coding").unwrap())
}

fn plan(actions: &[&str]) -> String {
    format!("# T\n## Action Plan\n{}", actions.concat())
}

fn write(kind: &str, path: &str) -> String {
    format!("### `{kind}`\n- File Path: {path}\n```\nnew\n```\n")
}

fn moving(from: &str, to: &str) -> String {
    format!("### `MOVE`\n- From: {from}\n- To: {to}\n")
}

fn project() -> (TempDir, DiskWorkspace) {
    let root = TempDir::new().unwrap();
    fs::create_dir(root.path().join("d")).unwrap();
    for (path, bytes) in [("a", &b"one\r\ntwo"[..]), ("d/b", b"one\n"), ("bin", b"\0\xff\n"), ("d/keep", b"")]
    {
        fs::write(root.path().join(path), bytes).unwrap();
    }
    fs::set_permissions(root.path().join("d/b"), fs::Permissions::from_mode(0o755)).unwrap();
    symlink(root.path().join("d/keep"), root.path().join("link")).unwrap();
    let workspace = DiskWorkspace::open(&root).unwrap();
    (root, workspace)
}

/// Each file with its bytes and whether it may be run, and each link by its name.
fn files(folder: &Path) -> Vec<(String, Vec<u8>, bool)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path, about) =
            (entry.file_name().into_string().unwrap(), entry.path(), entry.metadata().unwrap());
        match (about.is_dir(), about.is_symlink()) {
            (true, _) => found.extend(
                files(&path).into_iter().map(|(inner, bytes, runs)| (format!("{name}/{inner}"), bytes, runs)),
            ),
            (_, true) => found.push((name + "@", Vec::new(), false)),
            _ => found.push((name, fs::read(path).unwrap(), about.permissions().mode() & 0o100 != 0)),
        }
    }
    found.sort();
    found
}

#[test]
fn a_name_that_is_used_again_starts_afresh() {
    let (root, workspace) = project();
    symlink("d", root.path().join("l")).unwrap();
    let actions = [
        &moving("d/b", "c"),
        &write("CREATE", "d/b"),
        "### `DELETE`\n- File Path: l\n",
        &write("CREATE", "l/keep"),
    ];
    coding().apply(&*plan(&actions), &workspace).unwrap();
    let found = files(root.path());
    for (path, text, runs) in
        [("c", "one\n", true), ("d/b", "new\n", false), ("d/keep", "", false), ("l/keep", "new\n", false)]
    {
        assert!(found.contains(&(path.into(), text.into(), runs)), "{path}");
    }
}

#[test]
fn it_stops_at_commands_and_resumes() {
    let (root, workspace) = project();
    let text = plan(&[&write("CREATE", "x"), RUN, &RUN.replace("gen", "all"), &write("APPEND", "gen"), RUN]);
    let validator = coding();
    let first = validator.apply(&*text, &workspace).unwrap();
    assert_eq!(
        (first.commands.iter().map(|it| it.action).collect::<Vec<_>>(), first.next),
        (vec![2, 3], Some(4))
    );
    let rest = Request::new(&text).resume_from(4);
    assert!(
        matches!(validator.apply(rest, &workspace), Err(ApplyError::Invalid(_))),
        "the command has not run"
    );
    fs::write(root.path().join("gen"), "made").unwrap();
    let second = validator.apply(rest, &workspace).unwrap();
    assert_eq!((second.commands[0].action, second.next), (5, None));
    assert_eq!(fs::read(root.path().join("gen")).unwrap(), b"made\nnew\n");
    assert!(matches!(validator.apply(rest.resume_from(6), &workspace), Err(ApplyError::NoSuchAction(6))));
}

#[rstest]
#[case::after_a_skipped_command("", RUN)]
#[case::with_its_rule_off("[rules]\nfile-not-found = 'off'", "")]
fn an_unchecked_action_stops_all(#[case] config: &str, #[case] between: &str) {
    let (root, workspace) = project();
    let text = plan(&[&write("CREATE", "x"), between, &write("APPEND", "gen")]);
    let validator = coding().with_config(Config::from_toml(config).unwrap()).unwrap();
    let error = validator.apply(Request::new(&text).skip_commands(), &workspace).unwrap_err();
    assert!(error.to_string().contains("will-not-apply") && !root.path().join("x").exists(), "{error}");
}

#[rstest]
#[case("", false, false)]
#[case("", true, true)]
#[case("[rules]\nhazards = 'warning'", false, true)]
#[case("[rules]\nhazards = 'error'", true, false)]
fn hazards_are_errors_unless_allowed(#[case] config: &str, #[case] allows: bool, #[case] is_applied: bool) {
    let (_root, workspace) = project();
    let text = plan(&[&write("APPEND", "a").replace("new", "new<|im_end|>")]);
    let request = if allows { Request::new(&text).allow_hazards() } else { Request::new(&text) };
    let validator = coding().with_config(Config::from_toml(config).unwrap()).unwrap();
    assert_eq!(validator.apply(request, &workspace).is_ok(), is_applied);
}

#[rstest]
#[case::free(moving("a", "e/a"), "")]
#[case::binary(moving("bin", "e"), "")]
#[case::a_swap([moving("a", "t"), moving("bin", "a"), moving("t", "bin")].concat(), "")]
#[case::onto_itself(moving("a", "a"), "file-exists")]
#[case::onto_a_folder(moving("a", "d"), "file-exists")]
#[case::below_itself(moving("a", "a/b"), "not-a-text-file")]
#[case::a_folder(moving("d", "e"), "not-a-text-file")]
#[case::a_link(moving("link", "e"), "not-a-text-file")]
#[case::from_protected(moving("d/keep", "e"), "protected-path")]
#[case::to_protected(moving("a", "e/keep"), "protected-path")]
#[case::the_old_name_is_gone(moving("a", "e") + &write("APPEND", "a"), "file-not-found")]
#[case::append_to_binary(write("APPEND", "bin"), "not-a-text-file")]
#[case::append_through_a_link(write("APPEND", "link"), "protected-path")]
fn move_and_append_are_played_and_guarded(#[case] actions: String, #[case] expected: &str) {
    let validator = coding().with_config(Config::from_toml("[policy]\nprotect = ['keep']").unwrap()).unwrap();
    let (_root, workspace) = project();
    assert_eq!(errors(&validator.check_in(&plan(&[&actions]), &workspace)).join(" "), expected);
}

#[rstest]
#[case("", "new\n")]
#[case("a", "a\nnew\n")]
#[case("\u{feff}a\r\nb", "\u{feff}a\r\nb\r\nnew\r\n")]
fn append_keeps_the_line_endings(#[case] before: &str, #[case] after: &str) {
    let preview =
        coding().preview(&plan(&[&write("APPEND", "a")]), &MemoryWorkspace::from_iter([("a", before)]));
    assert_eq!(preview.unwrap().changes[0].after.as_deref(), Some(after.as_bytes()));
}

#[rstest]
#[case::deep(40, 1, true)]
#[case::too_deep(41, 1, false)]
#[case::too_many_folders(9, 1001, false)]
fn a_change_past_a_limit_writes_nothing(
    #[case] depth: usize,
    #[case] count: usize,
    #[case] is_applied: bool,
) {
    let (root, workspace) = project();
    let before = files(root.path());
    let actions: String =
        (0..count).map(|nth| write("CREATE", &format!("{}x", format!("{nth}/").repeat(depth)))).collect();
    match coding().apply(&*plan(&[&actions]), &workspace) {
        Err(ApplyError::Invalid(error)) => assert_eq!(errors(error.report()), ["limit-exceeded"]),
        other => assert_eq!(other.unwrap().changes.len(), count),
    }
    assert_eq!(files(root.path()) != before, is_applied);
}

#[test]
fn the_prompt_follows_the_policy() {
    let config = Config::from_toml("[policy]\ndeny-actions = ['EXECUTE']\nprotect = ['*.lock']").unwrap();
    let validator = coding().with_config(config).unwrap();
    let prompt = validator.prompt();
    assert!(!prompt.contains("EXECUTE") && prompt.contains("*.lock") && prompt.contains("Copy each FIND"));
    assert!(validator.check(&crate::invariants::prompt_example(&prompt)).valid);
}

#[test]
fn a_project_is_loaded_with_its_schema() {
    let (root, _) = project();
    let config = root.path().join("plangate.toml");
    fs::write(&config, "schema = 'd/own.toml'\n[policy]\ndeny-actions = ['MOVE']").unwrap();
    assert!(matches!(Validator::load(&config), Err(plangate::LoadError::Unreadable { .. })));
    fs::write(root.path().join("d/own.toml"), "extends = 'coding'").unwrap();
    assert_eq!(
        errors(&Validator::load(&config).unwrap().check(&plan(&[&moving("a", "b")]))),
        ["denied-action"]
    );
}

#[rstest]
#[case(include_str!("../../docs/examples/plan.md"))]
#[case(include_str!("../../docs/examples/misnested.md"))]
fn a_report_reads_back_from_its_json(#[case] text: &str) {
    let report = plangate::check(text);
    let read: Report = serde_json::from_str(&serde_json::to_string(&report).unwrap()).unwrap();
    assert_eq!(read, report);
    assert_eq!(read.feedback().lines().next(), report.feedback().lines().next());
    assert_eq!(read.to_string().lines().next(), report.to_string().lines().next());
}

#[test]
fn a_plan_that_would_be_misread_is_not_printed() {
    let (mut plan, mut action) = (Plan::new("T"), Action::new("EXECUTE"));
    action.blocks.push(Block::new("make"));
    plan.actions.push(action);
    assert!(matches!(coding().print(&plan), Err(PrintError::Altered(_))));
    plan.actions[0].blocks[0].text.push('\n');
    assert!(coding().print(&plan).is_ok());
    plan.actions[0].fields.insert("description", "x\n\n### `DELETE`\n- File Path: a");
    assert!(coding().print(&plan).map_or(true, |text| coding().parse(&text).unwrap().actions.len() == 1));
}

fn action() -> impl Strategy<Value = Action> {
    let path = || select(&["a", "d/b", "bin", "link", "new", "e/f g", "a/x", "__init__.py"][..]);
    let line = select(&["one\n", "\n", "```\n", "````sh\n", "~~~\n", "### `READ`\n", "  é \n", "\tx\n"][..]);
    let text = prop::collection::vec(line, 1..4).prop_map(|lines| lines.concat() + "end\n");
    let kind = select(&["CREATE", "CREATE", "EDIT", "APPEND", "MOVE", "DELETE", "EXECUTE"][..]);
    let note = select(&["Plain.", "`code`", "two\nlines", "a `b` **c**: d"][..]);
    (kind, path(), path(), text, note, any::<Option<bool>>()).prop_map(
        |(kind, path, other, text, note, flag)| {
            let mut action = Action::new(kind);
            match kind {
                "MOVE" => action.fields = [("from", path.into()), ("to", other.into())].into_iter().collect(),
                "EXECUTE" => {
                    _ = action
                        .fields
                        .insert("env", plangate::Map::from_iter([("A_B", format!("{other} # \"x\""))]))
                }
                _ => _ = action.fields.insert("file_path", path),
            }
            action.fields.insert("description", note);
            match kind {
                "EDIT" => action.edits.push(Edit::new("one\n", text)),
                "MOVE" | "DELETE" => {}
                _ => action.blocks.push(Block::new(text)),
            }
            if kind == "CREATE" {
                action.fields.insert("overwrite", true);
                flag.map(|flag| action.fields.insert("executable", flag));
            }
            action
        },
    )
}

fn print(actions: Vec<Action>) -> String {
    let mut plan = Plan::new("T");
    plan.actions = actions;
    coding().print(&plan).unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_printed_plan_is_read_back(actions in prop::collection::vec(action(), 1..5)) {
        let said = |action: &Action| {
            let blocks = action.blocks.iter().chain(action.edits.iter().map(|edit| &edit.replace));
            (action.kind.clone(), action.fields.clone(), blocks.map(|block| block.text.clone()).collect::<Vec<_>>())
        };
        let read = coding().parse(&print(actions.clone())).unwrap();
        prop_assert_eq!(read.actions.iter().map(said).collect::<Vec<_>>(), actions.iter().map(said).collect::<Vec<_>>());
    }

    #[test]
    fn apply_leaves_the_tree_that_git_makes_of_the_preview(actions in prop::collection::vec(action(), 1..4)) {
        let (text, (ours, our_files), (gits, git_files)) = (print(actions), project(), project());
        let applied = coding().apply(Request::new(&text).skip_commands().allow_hazards(), &our_files);
        let preview = coding().preview(&text, &git_files).ok().filter(|preview| preview.report.unchecked.is_empty());
        prop_assert_eq!(applied.is_ok(), preview.is_some(), "{}", text);
        let diff = tempfile::NamedTempFile::new().unwrap();
        fs::write(&diff, preview.map(|preview| preview.diff()).unwrap_or_default()).unwrap();
        let git = Command::new("git").args(["apply", "--allow-empty"]).arg(diff.path()).current_dir(&gits).output().unwrap();
        prop_assert!(git.status.success(), "{}\n{:?}", text, git);
        prop_assert_eq!(files(ours.path()), files(gits.path()), "{}", text);
    }
}
