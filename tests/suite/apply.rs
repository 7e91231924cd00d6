//! Applying plans, the effects that only some formats have, and printing.

use plangate::{
    Action, ApplyError, Block, Config, Edit, MemoryWorkspace, Plan, PrintError, Report, Request, Validator,
};
use proptest::prelude::*;
use proptest::sample::select;
use rstest::rstest;

use crate::scratch::{Scratch, append, coding, create, moving, run, whole};
use crate::{errors, seeded};

fn project() -> Scratch {
    let project = Scratch::new(&[("a", "one\r\ntwo"), ("d/b", "one\n"), ("d/keep", "")]);
    project.write("bin", b"\0\xff\n");
    #[cfg(unix)]
    {
        project.chmod("d/b", 0o755);
        project.link("link", project.root.join("d/keep"));
    }
    project
}

/// Each path with its bytes and its permissions.
fn tree(project: &Scratch) -> Vec<(String, Vec<u8>, Option<std::fs::Permissions>)> {
    let read = |path: String| {
        let file = project.root.join(&path);
        (path, std::fs::read(&file).unwrap_or_default(), file.metadata().ok().map(|it| it.permissions()))
    };
    project.paths().into_iter().map(read).collect()
}

#[cfg(unix)]
#[test]
fn a_name_that_is_used_again_starts_afresh() {
    let project = project();
    project.link("l", "d");
    let reused =
        [moving("d/b", "c"), create("d/b", "new\n"), crate::scratch::delete("l"), create("l/keep", "new\n")];
    project.apply(&[&reused.concat()]).unwrap();
    for (path, text, runs) in
        [("c", "one\n", true), ("d/b", "new\n", false), ("d/keep", "", false), ("l/keep", "new\n", false)]
    {
        assert_eq!((&*project.text(path), project.mode(path) & 0o100 != 0), (text, runs), "{path}");
    }
}

#[test]
fn it_stops_at_commands_and_resumes() {
    let (project, validator) = (project(), coding());
    let text =
        whole(&[&create("x", "new\n"), &run("make gen"), &run("make all"), &append("gen"), &run("make")]);
    let first = validator.apply(&*text, &project.workspace).unwrap();
    assert_eq!(
        (first.commands.iter().map(|it| it.action).collect::<Vec<_>>(), first.next),
        (vec![2, 3], Some(4))
    );
    let rest = Request::new(&text).resume_from(4);
    let Err(ApplyError::Invalid(refusal)) = validator.apply(rest, &project.workspace) else {
        panic!("the command has not run")
    };
    assert!(
        refusal
            .report()
            .feedback()
            .starts_with("Already carried out, and not to be repeated: actions 1 to 3.")
    );
    project.write("gen", "made");
    let second = validator.apply(rest, &project.workspace).unwrap();
    assert_eq!((second.commands[0].action, second.next), (5, None));
    assert_eq!(project.text("gen"), "made\nnew\n");
}

#[rstest]
fn a_request_that_does_not_fit_the_plan_is_an_error(#[values(0, 2)] action: usize) {
    let (project, text) = (project(), whole(&[&append("a")]));
    let request = Request::new(&text).resume_from(action);
    assert_eq!(errors(&coding().check(request)), ["invalid-request"]);
    assert!(coding().preview_request(request.workspace(&project.workspace)).is_err());
    assert!(matches!(coding().apply(request, &project.workspace), Err(ApplyError::Request(_))));
    assert!(coding().preview_request(Request::new(&text)).is_err(), "it has no workspace");
}

#[rstest]
#[case::after_a_skipped_command("", run("make gen"))]
#[case::with_its_rule_off("[rules]\nfile-not-found = 'off'", String::new())]
fn an_unchecked_action_stops_all(#[case] config: &str, #[case] between: String) {
    let (project, text) = (project(), whole(&[&create("x", "new\n"), &between, &append("gen")]));
    let validator = coding().with_config(Config::from_toml(config).unwrap()).unwrap();
    let error = validator.apply(Request::new(&text).skip_commands(), &project.workspace).unwrap_err();
    assert!(error.to_string().contains("will-not-apply") && !project.root.join("x").exists(), "{error}");
}

#[rstest]
#[case::free(moving("a", "e/a"), "")]
#[case::binary(moving("bin", "e"), "")]
#[case::a_swap([moving("a", "t"), moving("bin", "a"), moving("t", "bin")].concat(), "")]
#[case::onto_itself(moving("a", "a"), "file-exists")]
#[case::onto_a_folder(moving("a", "d"), "file-exists")]
#[case::below_itself(moving("a", "a/b"), "not-a-text-file")]
#[cfg_attr(unix, case::a_link(moving("link", "e"), "not-a-text-file"))]
#[case::from_protected(moving("d/keep", "e"), "protected-path")]
#[case::to_protected(moving("a", "e/keep"), "protected-path")]
#[case::the_old_name_is_gone(moving("a", "e") + &append("a"), "file-not-found")]
#[case::append_to_binary(append("bin"), "not-a-text-file")]
#[cfg_attr(unix, case::append_through_a_link(append("link"), "protected-path"))]
fn move_and_append_are_played_and_guarded(#[case] actions: String, #[case] expected: &str) {
    let project = project();
    project.write("plangate.toml", "[policy]\nprotect = ['keep']");
    assert_eq!(errors(&project.check(&[&actions])).join(" "), expected);
}

#[rstest]
#[case("", "new\n")]
#[case("a", "a\nnew\n")]
#[case("\u{feff}a\r\nb", "\u{feff}a\r\nb\r\nnew\r\n")]
fn append_keeps_the_line_endings(#[case] before: &str, #[case] after: &str) {
    let preview = coding().preview(&whole(&[&append("a")]), &MemoryWorkspace::from_iter([("a", before)]));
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
    let project = project();
    let before = tree(&project);
    let actions: String =
        (0..count).map(|nth| create(&format!("{}x", format!("{nth}/").repeat(depth)), "new\n")).collect();
    assert_eq!(errors(&project.check(&[&actions])), if is_applied { &[][..] } else { &["limit-exceeded"] });
    assert_eq!((project.apply(&[&actions]).is_ok(), tree(&project) != before), (is_applied, is_applied));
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
    let project = project();
    let config = project.root.join("own-settings.toml");
    project.write("own-settings.toml", "schema = 'd/own.toml'\n[policy]\ndeny-actions = ['MOVE']");
    assert!(matches!(Validator::load(&config), Err(plangate::LoadError::Unreadable { .. })));
    project.write("d/own.toml", "extends = 'coding'");
    let (validator, text) = (Validator::load(&config).unwrap(), whole(&[&moving("own-settings.toml", "b")]));
    assert_eq!(errors(&validator.check_in(&text, &project.workspace)), ["denied-action", "control-file"]);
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
    let path = || select(&["a", "d/b", "bin", "link", "new", "e/f g", "a/x", "d", "__init__.py"][..]);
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
        let read = coding().check(Request::new(&print(actions.clone())).allow_hazards()).into_plan().unwrap();
        prop_assert_eq!(read.actions.iter().map(said).collect::<Vec<_>>(), actions.iter().map(said).collect::<Vec<_>>());
    }

    #[test]
    fn undo_after_apply_gives_the_same_tree(plans in prop::collection::vec(prop::collection::vec(action(), 1..4), 1..4)) {
        let (project, mut trees) = (project(), Vec::new());
        for text in plans.into_iter().map(print) {
            let before = tree(&project);
            match coding().apply(Request::new(&text).skip_commands().allow_hazards(), &project.workspace) {
                Ok(applied) if applied.undoable => trees.push(before),
                _ => prop_assert_eq!(tree(&project), before),
            }
        }
        while let Some(before) = trees.pop() {
            project.workspace.undo().unwrap();
            prop_assert_eq!(tree(&project), before);
        }
    }

    #[cfg(unix)]
    #[test]
    fn apply_leaves_the_tree_that_git_makes_of_the_preview(actions in prop::collection::vec(action(), 1..4)) {
        let (text, ours, gits) = (print(actions), project(), project());
        let request = Request::new(&text).allow_hazards();
        let applied = coding().apply(request.skip_commands(), &ours.workspace);
        let preview = coding().preview_request(request.workspace(&gits.workspace)).ok().filter(|preview| preview.report.unchecked.is_empty());
        prop_assert_eq!(applied.is_ok(), preview.is_some(), "{}", text);
        std::fs::write(gits.outer.path().join("diff"), preview.map(|preview| preview.diff()).unwrap_or_default()).unwrap();
        gits.git("apply --allow-empty ../diff");
        // A diff has no word for an empty folder, and none for a mode but whether a file may be run.
        let files = |project: &Scratch| {
            let files = tree(project).into_iter().filter(|(path, ..)| !path.ends_with('/'));
            files.map(|(path, bytes, _)| (!path.ends_with('@') && project.mode(&path) & 0o100 != 0, path, bytes)).collect::<Vec<_>>()
        };
        prop_assert_eq!(files(&ours), files(&gits), "{}", text);
    }
}
