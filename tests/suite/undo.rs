//! Undoing an apply, and not applying the same change twice.

use std::fs;

use plangate::{ApplyError, DiskWorkspace, Request, UndoError};
use rstest::rstest;

use crate::errors;
use crate::scratch::*;

fn project() -> Scratch {
    Scratch::new(&[("a", "one\n"), ("b", "two\n")])
}

#[test]
fn applies_are_undone_last_first() {
    let project = project();
    project.apply(&[&append("a"), &delete("b"), &create("new/c", "x\n")]).unwrap();
    project.apply(&[&moving("a", "d")]).unwrap();
    assert_eq!(project.workspace.undo().unwrap().removed, ["d"]);
    assert_eq!(project.text("a"), "one\nnew\n");
    assert_eq!(project.workspace.undo().unwrap().restored, ["a", "b"]);
    assert_eq!(
        (project.paths(), project.text("a")),
        (vec!["a".to_owned(), "b".to_owned()], "one\n".to_owned())
    );
    assert!(matches!(project.workspace.undo(), Err(UndoError::Nothing)));
}

#[rstest]
#[case::an_edited_file("a")]
#[case::a_file_in_the_place_of_a_deleted_one("b")]
#[case::an_edited_new_file("new/c")]
fn later_work_stops_the_whole_undo(#[case] path: &str) {
    let project = project();
    project.apply(&[&append("a"), &delete("b"), &create("new/c", "x\n")]).unwrap();
    project.write(path, "mine\n");
    let before = project.paths();
    assert!(matches!(project.workspace.undo(), Err(UndoError::Changed { paths, .. }) if paths == [path]));
    assert_eq!((project.paths(), project.text(path)), (before, "mine\n".to_owned()));
}

#[test]
fn later_work_in_other_files_stays_with_its_folder() {
    let project = project();
    project.apply(&[&create("new/deep/c", "x\n")]).unwrap();
    project.write("new/mine", "mine\n");
    project.workspace.undo().unwrap();
    assert_eq!(project.paths(), ["a", "b", "new/", "new/mine"]);
}

#[test]
fn an_apply_that_was_taken_back_by_hand_does_not_cost_the_one_before() {
    let project = project();
    project.apply(&[&append("b")]).unwrap();
    project.apply(&[&append("a")]).unwrap();
    project.write("a", "one\n");
    assert!(project.workspace.undo().unwrap().restored.is_empty());
    assert_eq!(project.text("b"), "two\nnew\n");
}

#[rstest]
#[case::an_overwrite(create("a", "other\n"), false)]
#[case::a_delete(delete("a"), false)]
#[case::an_edit(edit("a", "one\n", "1\n"), false)]
#[case::a_new_file(create("c", "x\n"), true)]
#[case::an_append(append("a"), true)]
#[case::a_move(moving("a", "c"), true)]
fn without_a_record_only_what_loses_nothing_is_applied(
    #[case] action: String,
    #[case] is_applied: bool,
    #[values("root/state", "file/state")] state: &str,
) {
    let project = project();
    fs::write(project.outer.path().join("file"), "").unwrap();
    let workspace =
        DiskWorkspace::open(&project.root).unwrap().with_state_folder(project.outer.path().join(state));
    let text = whole(&[&action]);
    match coding().apply(&*text, &workspace) {
        Ok(applied) => assert!(is_applied && !applied.undoable),
        Err(error) => {
            assert!(!is_applied && error.to_string().contains("--no-undo"), "{error}");
            assert_eq!((project.paths().len(), project.text("a")), (2, "one\n".to_owned()));
            coding().apply(Request::new(&text).no_undo(), &workspace).unwrap();
        }
    }
    assert!(!project.root.join("state").exists());
}

fn records(project: &Scratch) -> Vec<std::path::PathBuf> {
    let folders = fs::read_dir(project.outer.path().join("state/plangate/undo")).unwrap();
    folders
        .flat_map(|folder| fs::read_dir(folder.unwrap().path()).unwrap())
        .map(|it| it.unwrap().path())
        .collect()
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_a_record() {
    use std::os::unix::fs::MetadataExt;
    let project = project();
    project.apply(&[&delete("a")]).unwrap();
    let record = &records(&project)[0];
    let files = fs::read_dir(record).unwrap().map(|file| file.unwrap().path());
    for path in files.chain(record.ancestors().take(4).map(Into::into)) {
        assert_eq!(path.metadata().unwrap().mode() & 0o077, 0, "{path:?}");
    }
}

#[rstest]
#[case::a_damaged_copy("0", "other\n", "damaged")]
#[case::a_newer_format("record.json", "{\"version\": 2}", "unknown to this version")]
fn a_record_that_cannot_be_trusted_changes_nothing(
    #[case] name: &str,
    #[case] text: &str,
    #[case] says: &str,
) {
    let project = project();
    project.apply(&[&delete("a")]).unwrap();
    fs::write(records(&project)[0].join(name), text).unwrap();
    let error = project.workspace.undo().unwrap_err().to_string();
    assert!(error.contains(says) && project.paths() == ["b"], "{error}");
}

#[test]
fn the_oldest_records_are_dropped() {
    let project = project();
    (0..52).for_each(|nth| _ = project.apply(&[&create("a", &format!("{nth}\n"))]).unwrap());
    assert_eq!(std::iter::from_fn(|| project.workspace.undo().ok()).count(), 50);
    assert_eq!(project.text("a"), "1\n");
}

#[cfg(unix)]
#[test]
fn a_record_is_dropped_after_thirty_days() {
    let project = project();
    let days_ago =
        |days: u64| std::time::SystemTime::now() - std::time::Duration::from_secs(days * 24 * 60 * 60);
    for (path, age) in [("c", 31), ("d", 29), ("e", 0)] {
        project.apply(&[&create(path, "x\n")]).unwrap();
        fs::File::open(records(&project).iter().max().unwrap()).unwrap().set_modified(days_ago(age)).unwrap();
    }
    assert_eq!(records(&project).len(), 2);
}

#[rstest]
#[case::an_append(vec![append("a")], vec![append("a")], true)]
#[case::an_edit_that_still_matches(vec![edit("a", "one\n", "one\nmore\n")], vec![edit("a", "one\n", "one\nmore\n")], true)]
#[case::with_more_actions(vec![append("a"), run("make")], vec![append("a"), append("b")], true)]
#[case::a_swap(vec![moving("a", "t"), moving("b", "a"), moving("t", "b")], vec![moving("a", "t"), moving("b", "a"), moving("t", "b")], true)]
#[case::another_file(vec![append("a")], vec![append("b")], false)]
#[case::an_overwrite_that_changes_nothing(vec![create("a", "x\n")], vec![create("a", "x\n")], false)]
#[case::after_an_overwrite(vec![append("a")], vec![create("a", "x\n"), append("a")], false)]
fn the_same_change_is_not_made_twice(
    #[case] first: Vec<String>,
    #[case] second: Vec<String>,
    #[case] is_repeat: bool,
) {
    let (project, second) = (project(), second.concat());
    project.apply(&[&first.concat()]).unwrap();
    assert_eq!(errors(&project.check(&[&second])) == ["already-applied"], is_repeat);
    assert_eq!(project.apply(&[&second]).is_err(), is_repeat);
}

#[test]
fn a_change_is_made_again_after_an_undo_an_edit_or_on_request() {
    let (project, text) = (project(), whole(&[&append("a")]));
    coding().apply(&*text, &project.workspace).unwrap();
    project.workspace.undo().unwrap();
    coding().apply(&*text, &project.workspace).unwrap();
    coding()
        .apply(Request::new(&text).allow(&["already-applied".parse().unwrap()]), &project.workspace)
        .unwrap();
    assert_eq!(project.text("a"), "one\nnew\nnew\n");
    project.write("a", "mine\n");
    coding().apply(&*text, &project.workspace).unwrap();
}

#[test]
fn a_plan_that_changed_one_file_in_two_parts_is_not_applied_again() {
    let (project, text) = (project(), whole(&[&append("a"), &run("make"), &edit("a", "one\n", "one\n2\n")]));
    let apply = |from| coding().apply(Request::new(&text).resume_from(from), &project.workspace);
    assert!(apply(1).is_ok() && apply(3).is_ok());
    assert!(apply(1).unwrap_err().to_string().contains("already-applied"));
    project.write("a", "one\n");
    assert!(apply(1).is_ok());
}

#[test]
fn a_plan_may_make_one_change_on_both_sides_of_a_command() {
    let (project, text) = (project(), whole(&[&append("a"), &run("make"), &append("a")]));
    coding().apply(&*text, &project.workspace).unwrap();
    let Err(ApplyError::Invalid(again)) = coding().apply(&*text, &project.workspace) else {
        panic!("applied twice")
    };
    assert!(again.report().feedback().contains("resumes from action 3"), "{again}");
    coding().apply(Request::new(&text).resume_from(3), &project.workspace).unwrap();
    assert!(coding().apply(Request::new(&text).resume_from(3), &project.workspace).is_err());
    assert_eq!(project.text("a"), "one\nnew\nnew\n");
}
