//! Streams: events come early, and are never false.

use plangate::{Config, Event, MemoryWorkspace, Report, Request, Rule, Safety, Schema, Validator};
use proptest::prelude::*;
use proptest::sample::select;
use rstest::rstest;

use crate::{plan, seeded};

const READ: &str = "### `READ`\n- **Resource:** a.py\n";
const MISS: &str =
    "### `EDIT`\n- File Path: a.py\n#### `FIND:`\n```\nabsent\n```\n#### `REPLACE:`\n```\né\n```\n";
const RUN: &str = "### `EXECUTE`\n```sh\nsed -i s/x/absent/ a.py\n```\n";
const MISNESTED: &str = "### `CREATE`\n- File Path: b.md\n```md\n```sh\nmake\n```\ntext\n```\n";
const QUOTED_START: &str = "### `CREATE`\n- File Path: c.md\n```md\n## Action Plan\n\n```\n";
const IN_A_STRING: &str = "### `CREATE`\n- File Path: c.py\n```python\ns = '''\n```\n";

fn workspace() -> MemoryWorkspace {
    MemoryWorkspace::from_iter([("a.py", "x\n")])
}

/// The events before the end, those at the end, and the report.
fn run(validator: &Validator, request: Request, text: &str, size: usize) -> (Vec<Event>, Vec<Event>, Report) {
    let mut stream = validator.stream(request);
    let early = text.as_bytes().chunks(size).flat_map(|chunk| stream.push(chunk)).collect();
    let (late, report) = stream.finish(None);
    (early, late, report)
}

fn doom(events: &[Event]) -> Option<&'static str> {
    events.iter().find_map(|event| {
        if let Event::Doomed { diagnostic, .. } = event { Some(diagnostic.code.code()) } else { None }
    })
}

#[rstest]
#[case::a_miss(plan(&[READ, MISS, READ].concat()), None, Some("find-not-found"))]
#[case::a_miss_under_repair(plan(&[MISS, READ].concat()), Some(Safety::Safe), Some("find-not-found"))]
#[case::a_miss_that_a_command_may_explain(plan(&[RUN, MISS, READ].concat()), None, None)]
#[case::a_denied_action(plan(&[&READ.replace("READ", "PRUNE"), READ].concat()), Some(Safety::Safe), Some("denied-action"))]
#[case::an_unknown_action(plan(&["### `FLY`\n", READ].concat()), None, Some("unknown-action"))]
#[case::chatter(format!("Sure.\n\n{}", plan(READ)), Some(Safety::Safe), Some("stray-content"))]
#[case::chatter_that_may_be_dropped(format!("Sure.\n\n{}", plan(READ)), Some(Safety::Unsafe), None)]
#[case::a_fence_that_will_be_repaired(plan(&[MISNESTED, READ, READ].concat()), Some(Safety::Safe), None)]
#[case::a_miss_in_a_string(plan(&[IN_A_STRING, MISS, READ, "```\n'''\n```\n"].concat()), Some(Safety::Safe), None)]
#[case::a_miss_in_a_long_block(plan(&["### `RESEARCH`\n````\n", MISS, READ, "````\n"].concat()), None, None)]
#[case::a_miss_in_a_message(plan(&[MISS, READ].concat()).replace("Action Plan", "Message"), None, None)]
fn a_doom_comes_before_the_end(
    #[case] text: String,
    #[case] fixes: Option<Safety>,
    #[case] expected: Option<&str>,
) {
    let config = Config::from_toml("[policy]\ndeny-actions = ['PRUNE']").unwrap();
    let (validator, workspace) = (Validator::new().with_config(config).unwrap(), workspace());
    let request = fixes.into_iter().fold(Request::new("").workspace(&workspace), Request::fix);
    assert_eq!(doom(&run(&validator, request, &text, 7).0), expected);
}

#[test]
fn an_action_is_announced_when_the_next_one_starts() {
    let validator = Validator::new().with_schema(Schema::named("teddy").unwrap());
    let (early, late, report) = run(&validator, Request::new(""), &plan(&[MISS, RUN, READ].concat()), 1);
    assert_eq!((early.len(), late.len()), (2, 1));
    let announced = early.into_iter().chain(late).map(|event| match event {
        Event::Action { action, .. } => action,
        other => panic!("{other:?}"),
    });
    assert_eq!(announced.collect::<Vec<_>>(), report.plan.unwrap().actions);
}

#[test]
fn feedback_after_an_early_stop_leaves_out_the_cut() {
    let (validator, files) = (Validator::new(), workspace());
    let mut stream = validator.stream(Request::new("").workspace(&files));
    assert_eq!(
        doom(&stream.push(plan(&[MISS, "### `CREATE`\n- File Path: b\n```\nhalf"].concat()))),
        Some("find-not-found")
    );
    let feedback = stream.finish(None).1.feedback();
    assert!(feedback.contains("1. find-not-found") && !feedback.contains("unclosed-fence"), "{feedback}");
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn any_chunking_gives_the_whole_texts_report_and_actions_and_no_false_doom(
        (start, end) in select(&[
            ("", ""), ("", ""), ("\u{feff}", ""), ("Sure.\n", ""), ("---\n", ""), ("````md\n", ""), ("````md\n", "````\n"), ("```md\n", "```\n"),
        ][..]),
        parts in prop::collection::vec(select(&[
            READ, READ, MISS, RUN, MISNESTED, QUOTED_START, IN_A_STRING, "### READ\n- Resource: a.py\n", "\n---\n",
            "```\n", "```\n```\n", "```\n'''\n```\n", "````\n", "\nDone.\n", "### `PROMPT`\n\nWhy?\nAnd how?\n",
            "### `EXECUTE`\n```sh\none\n```\n", "### `EXECUTE`\n```\ntwo\n```\n", "### `EXECUTE`\n```sh\nthree\n", "### `RESEARCH`\n```\na\rb\n```\n",
        ][..]), 1..6),
        size in 1..40_usize,
        fixes in select(&[None, Some(Safety::Safe), Some(Safety::Safe), Some(Safety::Unsafe)][..]),
        also in select(vec![vec![], vec![Rule::StrayContent], vec![Rule::UnclosedFence]]),
        ending in select(&["\n", "\r\n"][..]),
    ) {
        let (text, validator, files) = (format!("{start}{}{end}", plan(&parts.concat())).replace('\n', ending), Validator::new(), workspace());
        let request = |text| fixes.into_iter().fold(Request::new(text).workspace(&files).extend_safe_fixes(&also), Request::fix);
        let (early, late, report) = run(&validator, request(""), &text, size);
        prop_assert_eq!(&report, &validator.check(request(&text)));
        let events = [early, late].concat();
        prop_assert_eq!(doom(&events).is_none(), report.valid, "{}", text);
        if let Some(plan) = report.plan {
            let announced = events.into_iter().filter_map(|event| if let Event::Action { number, action, .. } = event { Some((number, action)) } else { None });
            prop_assert_eq!(announced.collect::<Vec<_>>(), (1..).zip(plan.actions).collect::<Vec<_>>(), "{}", text);
        }
    }
}
