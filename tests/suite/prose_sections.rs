//! Text sections that a schema lets stand without a block, as `coding` does for its Rationale.

use plangate::{Event, Request, Safety, Schema, Validator};
use rstest::rstest;

use crate::errors;

const ACTIONS: &str = "## Action Plan\n\n### `DELETE`\n- File Path: a.py\n\n### `READ`\n- Resource: b.py\n";

fn coding() -> Validator {
    Validator::new().with_schema(Schema::named("coding").unwrap())
}

fn plan(rationale: &str) -> String {
    format!("# T\n\n## Rationale\n\n{rationale}\n{ACTIONS}")
}

#[rstest]
#[case::a_paragraph("The file is unused.\n")]
#[case::paragraphs("The file is unused:\nnothing imports it.\n\nSo we DELETE it, and `READ` the rest.\n")]
#[case::a_list("1. Delete the file.\n2. Read the other.\n   - It is short.\n")]
#[case::an_optional_key("Why:\n- Expected outcome: less code.\n\n#12 asked for it.\n")]
fn prose_becomes_the_rationale_and_prints_back(#[case] prose: &str) {
    for text in [plan(prose), plan(prose).replace('\n', "\r\n"), plan(&format!("```\n{prose}```\n"))] {
        let parsed = coding().parse(&text).unwrap();
        assert_eq!((parsed.rationale.as_deref(), parsed.actions.len()), (Some(prose), 2));
        let printed = coding().print(&parsed).unwrap();
        assert_eq!(coding().parse(&printed).unwrap().rationale, parsed.rationale);
    }
}

#[rstest]
#[case::nothing("")]
#[case::an_action("Why.\n\n### `DELETE`\n- File Path: c.py\n")]
#[case::a_bold_action("Why.\n\n**DELETE**\n- File Path: c.py\n")]
#[case::an_action_in_a_paragraph("Why.\n**DELETE**\nc.py\n")]
#[case::an_action_in_a_list("- Why.\n- ### `DELETE`\n")]
#[case::an_action_without_hashes("Why.\n\n1. `DELETE` c.py\n")]
#[case::a_field("Why.\n\n- **File Path:** c.py\n")]
#[case::a_block_after_prose("First run this.\n\n```sh\nmake\n```\n")]
#[case::prose_after_a_block("```\nWhy.\n```\n\nAnd more.\n")]
#[case::a_block_in_a_list("- Run:\n  ```sh\n  make\n  ```\n")]
#[case::a_fence_glued_to_prose("Run ```sh\nmake```\n")]
#[case::indented_code("Run:\n\n    make\n")]
#[case::indented_code_in_a_list("- Run:\n\n      make\n")]
#[case::a_label("Why.\n\n#### `FIND:`\nold\n")]
#[case::an_open_example("<example> A plan might be:\n")]
#[case::a_bold_word_over_the_actions("It could be this.\n\n**Action Plan**\n\nNone yet.\n")]
fn what_is_not_only_prose_is_refused_and_left_as_it_is(#[case] rationale: &str) {
    let text = plan(rationale);
    let report = coding().check(Request::new(&text).fix(Safety::Safe));
    assert!(!report.valid && report.fixes.is_empty(), "{report:#?}");
}

#[test]
fn a_bold_word_in_prose_does_not_start_the_message() {
    let text = "# T\n\n## Rationale\nThe log shows this.\n\n**Message:**\n\nOut of memory.\n";
    assert!(!coding().check(Request::new(text).fix(Safety::Safe)).valid);
    let parsed = coding().parse(&text.replace("**Message:**", "## Message")).unwrap();
    assert_eq!(parsed.message.as_deref(), Some("Out of memory."));
}

#[test]
fn the_rest_of_the_plan_is_still_repaired() {
    let nested = "\n### `CREATE`\n- File Path: a.md\n```md\n```sh\nmake\n```\ntext\n```\n";
    let text = plan("Why.\n\n---\n").replace("## Action Plan", "**Action Plan**") + nested;
    let parsed = coding().check(Request::new(&text).fix(Safety::Safe)).plan.unwrap();
    assert_eq!((parsed.rationale.as_deref(), parsed.actions.len()), (Some("Why.\n"), 3));
}

#[test]
fn a_stream_announces_the_actions_after_prose() {
    let validator = coding();
    let mut stream = validator.stream(Request::new(""));
    let early: Vec<_> = plan("Why:\n").as_bytes().chunks(3).flat_map(|chunk| stream.push(chunk)).collect();
    assert!(matches!(early[..], [Event::Action { number: 1, .. }]), "{early:?}");
    assert!(stream.finish(None).1.valid);
}

#[test]
fn only_a_section_that_declares_it_takes_prose() {
    let text = crate::plan("### `READ`\n- Resource: a\n").replace("~~~~~~~~text\nWhy.\n~~~~~~~~", "Why.");
    for name in ["builtin", "teddy"] {
        let report = Validator::new().with_schema(Schema::named(name).unwrap()).check(&text);
        assert_eq!(errors(&report), ["missing-section"]);
    }
    let schema =
        |keys| Schema::from_toml(&format!("extends = 'coding'\n[[section]]\nname = 'Risks'\n{keys}"));
    let text = format!("# T\n## Risks\nNone.\n{ACTIONS}");
    let parse = |keys| Validator::new().with_schema(schema(keys).unwrap()).parse(&text).ok();
    assert_eq!(parse("body = 'text'"), None);
    assert_eq!(parse("body = 'text'\nallow-prose = true").unwrap().sections.get("risks").unwrap(), "None.\n");
    assert!(schema("body = 'memos'\nallow-prose = true").unwrap_err().to_string().contains("allow-prose"));
}
