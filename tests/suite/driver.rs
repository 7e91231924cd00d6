//! The whole loop, with a scripted model.

use std::cell::RefCell;

use plangate::{Command, Driver, Exit, Outcome, Status, StopReason};
use rstest::rstest;

use crate::scratch::*;

fn project() -> Scratch {
    Scratch::new(&[("a.py", "x = 1\ny = 2\nz = 3\n"), ("web/b", "b\n"), ("db.py", "PASSWORD = 'madeup7'\n")])
}

/// Drives a task with these answers, each sent line by line. Returns the part of each prompt that is news.
fn drive(driver: Driver, answers: &[String], mut run: impl FnMut(&Command) -> i32) -> (Outcome, Vec<String>) {
    let (mut answers, mut news) = (answers.iter(), Vec::new());
    let outcome = driver.run(
        "Do it.",
        |prompt, answer| {
            news.push(prompt.rsplit("# What came of it").next().unwrap().to_owned());
            let is_whole =
                answers.next().ok_or("asked too often")?.split_inclusive('\n').all(|line| answer.push(line));
            Ok(is_whole.then_some(StopReason::Finished))
        },
        |command| Ok(Exit { status: run(command), output: "printed TOKEN=madeup8\n".to_owned() }),
    );
    (outcome.unwrap(), news)
}

#[test]
fn a_miss_a_read_a_command_a_failed_resume_and_an_undo() {
    let (project, in_web) =
        (project(), run("make").replace("```sh", "- cwd: web\n- env:\n  - A: \"1\"\n```sh"));
    let answers = [
        whole(&[&edit("a.py", "x = 2\n", "x = 3\n")]),
        whole(&[&read("a.py"), &read("db.py")]),
        whole(&[&append("a.py"), &in_web, &edit("web/made", "guess\n", "x\n")]),
        whole(&[&edit("web/made", "real\n", "x\n")]),
    ];
    let (outcome, news) = drive(coding().driver(&project.workspace), &answers, |command| {
        assert_eq!(command.env["A"], "1");
        std::fs::write(std::path::Path::new(&command.cwd).join("made"), "real\n").map_or(1, |()| 0)
    });
    assert!(news[1].contains("find-not-found") && news[2].contains("x = 1\ny = 2"), "{news:?}");
    assert!(
        news[3].contains("not to be repeated: actions 1 to 2")
            && news[3].contains("only the corrected actions from 3 on")
    );
    assert!(!news.concat().contains("madeup"), "{news:?}");
    assert_eq!((outcome.status, outcome.reads.len(), outcome.commands.len()), (Status::Done, 2, 1));
    assert_eq!([project.text("a.py"), project.text("web/made")], ["x = 1\ny = 2\nz = 3\nnew\n", "x\n"]);
    (0..outcome.undo_steps).for_each(|_| _ = project.workspace.undo().unwrap());
    assert_eq!([project.text("a.py"), project.text("web/made")], ["x = 1\ny = 2\nz = 3\n", "real\n"]);
}

#[test]
fn commands_reads_and_changes_keep_their_order() {
    let project = project();
    let answers = [
        whole(&[&run("cp a.py c"), &read("c"), &delete("a.py"), &delete("c")]),
        "# T\n## Message\nDone.\n".to_owned(),
    ];
    let (outcome, _) = drive(coding().driver(&project.workspace), &answers, |_| {
        std::fs::copy(project.root.join("a.py"), project.root.join("c")).map_or(1, |_| 0)
    });
    assert_eq!(outcome.reads[0].text.as_deref(), Some("x = 1\ny = 2\nz = 3\n"));
    assert_eq!(outcome.message.as_deref(), Some("Done."));
}

#[rstest]
#[case("2", "y = 2\n")]
#[case("2-", "y = 2\nz = 3\n")]
#[case("-2", "x = 1\ny = 2\n")]
#[case("7-9", "")]
fn a_read_may_name_its_lines(#[case] lines: &str, #[case] text: &str) {
    let (project, answers) = (project(), [whole(&[&read("a.py"), &format!("- Lines: {lines}\n")])]);
    let (outcome, _) = drive(coding().driver(&project.workspace).turns(1), &answers, |_| 0);
    assert_eq!((outcome.status, outcome.reads[0].text.as_deref()), (Status::OutOfTurns, Some(text)));
}

#[rstest]
#[case("", false)]
#[case("- Allow Failure: true\n", true)]
fn a_failed_command_stops_its_plan(#[case] field: &str, #[case] goes_on: bool) {
    let project = project();
    let failing = run("make").replace("```sh", &format!("{field}```sh"));
    let answers =
        [whole(&[&append("a.py"), &failing, &delete("web/b")]), "# T\n## Message\nIt failed.\n".to_owned()];
    let (_, news) = drive(coding().driver(&project.workspace), &answers, |_| 2);
    assert_eq!(!project.root.join("web/b").exists(), goes_on);
    assert_eq!(
        news.last().unwrap().contains("not to be repeated: action 1. Not carried out: action 3."),
        !goes_on
    );
}

#[test]
fn a_model_that_sends_the_whole_plan_again_does_not_append_twice() {
    let (project, plan) = (project(), whole(&[&append("a.py"), &run("make")]));
    let (outcome, news) =
        drive(coding().driver(&project.workspace), &[plan.clone(), plan.clone(), plan], |_| 1);
    assert!(outcome.status == Status::Repeated && news[2].contains("already-applied"), "{news:?}");
    assert_eq!(project.text("a.py").matches("new").count(), 1);
}

#[rstest]
fn a_file_that_changes_after_its_read_is_not_overwritten(#[values(true, false)] user_edits: bool) {
    let project = project();
    let answers = [
        whole(&[&read("web/b"), &run("wait")]),
        whole(&[&append("web/b"), &read("a.py")]),
        whole(&[&create("web/b", "c\n")]),
    ];
    let (outcome, _) = drive(coding().driver(&project.workspace).tries(1), &answers, |_| {
        project.write("web/b", if user_edits { "b\nmine\n" } else { "b\n" });
        0
    });
    assert_eq!(crate::errors(&outcome.report.unwrap()), if user_edits { &["stale-file"][..] } else { &[] });
}

#[rstest]
fn the_user_decides_on_each_hazard(#[values(true, false)] allows: bool) {
    let (project, asked) = (project(), RefCell::new(Vec::new()));
    let (validator, answers) =
        (coding(), [whole(&[&create("a.py", ""), &create(".mcp.json", "{}\n"), &append("web/b")])]);
    let driver = validator.driver(&project.workspace).tries(1).ask(|hazard| {
        asked.borrow_mut().push(hazard.path.clone().unwrap());
        allows
    });
    let (outcome, _) = drive(driver, &answers, |_| 0);
    assert_eq!(outcome.status, if allows { Status::Done } else { Status::OutOfTries });
    assert_eq!(*asked.borrow(), ["a.py", ".mcp.json"][..1 + usize::from(allows)]);
    assert_eq!(project.text("a.py").is_empty(), allows);
}

#[test]
fn an_answer_without_a_stop_reason_is_a_dropped_stream() {
    let (project, text) = (project(), whole(&[&delete("a.py")]));
    let dropped = |_: &str, answer: &mut plangate::Answer| Ok(answer.push(&text).then_some(None).flatten());
    let outcome =
        coding().driver(&project.workspace).tries(1).run("Do it.", dropped, |_| Err("no command".into()));
    assert_eq!(crate::errors(&outcome.unwrap().report.unwrap()), ["cut-off"]);
    assert!(project.root.join("a.py").exists());
}

#[test]
fn the_model_is_not_blamed_for_an_early_stop() {
    let project = project();
    let answers =
        [whole(&[&edit("a.py", "nope\n", "x\n"), &create("c", "x\n")]), whole(&[&create("c", "x\n")])];
    let (_, news) = drive(coding().driver(&project.workspace), &answers, |_| 0);
    assert!(news[1].contains("rejected with 1 error") && news[1].contains("find-not-found"), "{}", news[1]);
    assert!(news[1].contains("stopped there on purpose") && !news[1].contains("expected"), "{}", news[1]);
}

#[test]
fn what_only_the_caller_can_do_is_handed_over() {
    let project = project();
    let answers =
        [crate::plan("### `READ`\n- Resource: https://example.com\n### `CHAT_WITH_USER`\nWhich port?\n")];
    let (outcome, _) = drive(plangate::Validator::new().driver(&project.workspace), &answers, |_| 0);
    assert_eq!((outcome.status, outcome.other_actions.len()), (Status::HandedOver, 2));
    assert_eq!(outcome.message.as_deref(), Some("Which port?"));
}
