//! How callers show that an answer is whole.

use plangate::{Config, Request, Safety, StopReason, Validator};
use proptest::prelude::*;
use proptest::sample::select;
use rstest::rstest;

use crate::{errors, invariants, plan, scratch, seeded};

const END: &str = "<!-- end of plan -->";
const READ: &str = "### `READ`\n- Resource: a\n";

#[rstest]
#[case("stop", &[])]
#[case("END_TURN", &[])]
#[case("tool-calls", &[])]
#[case("FinishReason.STOP", &[])]
#[case("length", &["cut-off"])]
#[case("MAX_TOKENS", &["cut-off"])]
#[case("content_filter", &["cut-off"])]
#[case("pause_turn", &["cut-off"])]
#[case("CONTINUATION", &["cut-off"])]
#[case("", &["cut-off"])]
fn the_stop_reason_decides(#[case] word: &str, #[case] codes: &[&str]) {
    let text = plan(READ);
    let request = Request::new(&text).fix(Safety::Unsafe).stop_reason(word.parse().unwrap());
    assert_eq!(errors(&Validator::new().check(request)), codes);
}

#[rstest]
#[case::nothing_shows_the_end("", None, false)]
#[case::the_model_finished("", Some(StopReason::Finished), true)]
#[case::the_marker_follows("\n\n<!-- end of plan -->", None, true)]
#[case::the_marker_may_be_quoted("\n<!-- end of plan -->", None, false)]
fn a_last_fence_under_a_lead_in(
    #[case] end: &str,
    #[case] reason: Option<StopReason>,
    #[case] is_valid: bool,
) {
    let text =
        plan(&format!("### `CREATE`\n- File Path: a.md\n```markdown\n```sh\nmake\n```\nRun:\n```{end}"));
    let request = reason.into_iter().fold(Request::new(&text).fix(Safety::Safe), Request::stop_reason);
    assert_eq!(Validator::new().check(request).valid, is_valid);
}

#[rstest]
#[case::absent(READ.to_owned(), &["cut-off"])]
#[case::present(format!("{READ}\n{END}\n"), &[])]
#[case::without_a_gap(format!("{READ}{END}"), &[])]
#[case::with_crlf(format!("{READ}\n{END}\r\n\r\n"), &[])]
#[case::followed_by_text(format!("{READ}\n{END} Bye.\n"), &["stray-content"])]
#[case::only_in_a_block(format!("### `EXECUTE`\n```\n{END}\n```\n"), &["cut-off"])]
#[case::in_an_open_block(format!("### `EXECUTE`\n```\nmake\n\n{END}\n"), &["unclosed-fence", "cut-off"])]
#[case::after_a_misnested_block(format!("### `CREATE`\n- File Path: a.md\n```\n```sh\nx\n```\n```\n\n{END}\n"), &["misnested-fence"])]
#[case::under_a_possible_opener(format!("### `CREATE`\n- File Path: a.md\n```\nEnd with:\n```\n{END}\n"), &["cut-off"])]
#[case::in_an_open_string(format!("### `CREATE`\n- File Path: a.py\n```\nHELP = \"\"\"\n```\n{END}\n"), &["cut-off"])]
fn a_required_end(#[case] actions: String, #[case] codes: &[&str]) {
    let configured = Validator::new().with_config(Config::from_toml("require-end = true").unwrap()).unwrap();
    for validator in [Validator::new().require_end(), configured] {
        assert_eq!(errors(&validator.check(&plan(&actions))), codes);
    }
}

#[test]
fn the_marker_is_no_part_of_a_message_and_may_be_wrapped() {
    let text = format!("```markdown\n{}```\n", plan(&format!("### `PROMPT`\nHello.\n\n{END}\n")));
    let plan = Validator::new().require_end().fix(&text, Safety::Safe).report.into_plan().unwrap();
    assert_eq!(plan.actions[0].message.as_deref(), Some("Hello."));
}

#[test]
fn the_prompt_always_teaches_the_marker() {
    assert!(
        Validator::new().require_end().check(&invariants::prompt_example(&Validator::new().prompt())).valid
    );
}

#[rstest]
#[case::in_a_path_to_delete("### `DELETE`\n- File Path: app.py", None, false)]
#[case::in_a_destination("### `MOVE`\n- From: a.py\n- To: src/m ", None, false)]
#[case::after_a_line_break("### `DELETE`\n- File Path: app.py\n", None, true)]
#[case::after_a_backtick("### `DELETE`\n- File Path: `app.py`", None, true)]
#[case::after_a_link("### `DELETE`\n- File Path: [app.py](/app.py)", None, true)]
#[case::in_a_description("### `DELETE`\n- File Path: app.py\n- Description: It is", None, true)]
#[case::in_a_path_to_read("### `READ`\n- Resource: app.py", None, true)]
#[case::when_the_model_finished("### `DELETE`\n- File Path: app.py", Some(StopReason::Finished), true)]
fn a_text_that_stops(#[case] actions: &str, #[case] reason: Option<StopReason>, #[case] is_valid: bool) {
    let text = format!("# T\n## Action Plan\n{actions}");
    let report = scratch::coding().check(reason.into_iter().fold(Request::new(&text), Request::stop_reason));
    assert_eq!(errors(&report), if is_valid { &[][..] } else { &["cut-off"] });
}

#[test]
fn no_prefix_of_an_answer_is_applied() {
    let project = scratch::Scratch::new(&[("app.py", "x\n"), ("app.py.bak", "y\n")]);
    let text =
        scratch::whole(&["### `DELETE`\n- File Path: app.py.bak\n", ACTIONS[4], &scratch::append("app.py")]);
    let apply =
        |end| scratch::coding().apply(Request::new(&text[..end]).fix(Safety::Unsafe), &project.workspace);
    assert_eq!((0..text.len()).find(|&end| apply(end).is_ok()), Some(text.trim_end().len()));
}

/// Sound actions, some of which quote the marker or other actions.
#[rustfmt::skip]
const ACTIONS: &[&str] = &[
    READ,
    "### `EXECUTE`\n```sh\nmake\n```\n",
    "### `RESEARCH`\n```\na\n```\n```\n<!-- end of plan -->\n```\n",
    "### `EDIT`\n- File Path: a.md\n#### `FIND:`\n```\nEnd:\n```\n#### `REPLACE:`\n```\n<!-- end of plan -->\n```\n",
    "### `CREATE`\n- File Path: a.md\n````markdown\nEnd with:\n```\n<!-- end of plan -->\n```\n````\n",
    "### `CREATE`\n- File Path: b.md\n````markdown\n### `READ`\n- Resource: b\n\n<!-- end of plan -->\n````\n",
    "### `PROMPT`\nEnd with `<!-- end of plan -->`:\n\n- like\n  ```\n  <!-- end of plan -->\n  ```\n\n> <!-- end of plan -->\n",
];

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_prefix_of_a_plan_with_a_required_end_is_valid(
        actions in prop::collection::vec(select(ACTIONS), 1..4),
        is_wrapped: bool,
    ) {
        let text = plan(&format!("{}\n{END}", actions.join("\n")));
        let text = if is_wrapped { format!("`````markdown\n{text}\n`````") } else { text };
        let validator = Validator::new().require_end();
        prop_assert!(validator.fix(&text, Safety::Safe).report.valid);
        for end in 0..text.len() {
            prop_assert!(!validator.fix(&text[..end], Safety::Unsafe).report.valid, "{}", &text[..end]);
        }
    }
}

#[rstest]
#[case::as_its_find_does("## Use", true)]
#[case::before_its_find_does("## Install", false)]
fn a_last_replace_ends_at_a_heading(#[case] last: &str, #[case] is_valid: bool) {
    let text = plan(&crate::scratch::edit(
        "a.md",
        "```sh\nmake\n```\n## Use\n",
        &format!("```sh\nmake all\n```\n{last}\n"),
    ));
    assert_eq!(Validator::new().check(Request::new(&text).fix(Safety::Safe)).valid, is_valid);
}
