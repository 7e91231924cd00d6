//! What people and models are shown.

use plangate::{MemoryWorkspace, Validator, check};
use rstest::rstest;

use crate::{invariants, plan};

#[rstest]
#[case("misnested", include_str!("../../docs/examples/misnested.md").to_owned())]
#[case(
    "swallowed",
    plan("### `CREATE`\n- File Path: a.py\n```py\nx = 1\n\n### `EXECUTE`\n```sh\nmake\n```\n")
)]
#[case("cut_off", plan("### `EXECUTE`\n```sh\ngit checkout -- sr"))]
#[case(
    "headings",
    plan(
        "### Read:\n- Resource: a\n\n---\n\n### `CREAT`\n\n### `EDIT`\n- File Path: b\n#### `FIND:`\n```\nx\n```\n"
    )
)]
#[case(
    "fields",
    plan(
        "### `READ`\n- Resorce: a\n- Lines: all\n### `READ`\n- Resource: [a.md](/b.md)\n### `READ`\n- Resource: ../a\nThen I edit.\n"
    )
)]
#[case("wrapped", format!("Sure!\n\n```markdown\n{}```\n", plan("### `PROMPT`\nHello?\n")))]
#[case(
    "no_match",
    plan(
        "### `EDIT`\n- File Path: a.py\n- Description: Fix.\n#### `FIND:`\n```\ndef f(user):\n    if user.is_admin:\n```\n#### `REPLACE:`\n```\n```\n"
    )
)]
fn snapshots(#[case] name: &str, #[case] text: String) {
    let workspace = MemoryWorkspace::from_iter([(
        "a.py",
        "import os\n\ndef f(user):\n    if not user.is_admin:\n        stop()\n",
    )]);
    let error = Validator::new().check_in(&text, &workspace).into_plan().unwrap_err();
    insta::assert_snapshot!(
        name,
        format!("{error}\n\n======== feedback ========\n\n{}", error.report().feedback())
    );
}

#[rstest]
#[case::one_fault(800, 800, "1 to 799")]
#[case::many_faults(800, 2, "more errors left out")]
fn feedback_stays_within_4_kb(#[case] actions: usize, #[case] every: usize, #[case] says: &str) {
    let action = |nth: usize| {
        let fence = if nth.is_multiple_of(every) { "```" } else { "````" };
        format!("### `CREATE`\n- File Path: docs/page{nth}.md\n{fence}md\n```sh\nmake\n```\n{fence}\n\n")
    };
    let feedback = check(&plan(&(1..=actions).map(action).collect::<String>())).feedback();
    assert!(
        feedback.len() <= 4000 && feedback.contains(says) && !feedback.contains("plangate"),
        "{feedback}"
    );
    let tidied = plangate::tidy::tidy(&feedback, &plangate::tidy::Options::default());
    assert_eq!(tidied.diagnostics, [], "its own fences nest correctly");
}

#[rstest]
#[case("\x1b[2J\u{9b}31m")]
#[case("::error::forged")]
#[case("##[error]forged")]
fn text_from_a_plan_stays_text(#[case] hostile: &str) {
    let text = plan(&format!(
        "{hostile}\n\n### `{hostile}`\n### `READ`\n- {hostile}: a\n- Resource: `{hostile}`\n- Lines: {hostile}\n"
    ));
    assert!(!check(&text).valid);
    invariants::check(&text);
}
