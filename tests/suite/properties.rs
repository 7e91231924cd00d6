//! Random plans, sound and damaged, whose meaning is known.

use plangate::{Plan, Request, Safety, StopReason, Validator, fix};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{invariants, plan, seeded};

#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "text", "", "\t x  ", "x\r", "```", "```sh", "````", "~~~~~~", "   ```", "    ```", "s = '```'", "### `EXECUTE`",
    "#### `REPLACE:`", "## Action Plan", "- **File Path:** b", "---", "<!--", "</think>", "&amp; \u{2028}\u{c}", "[a]: b",
];
/// Whole pieces of a Markdown file, whose fences balance.
#[rustfmt::skip]
const BALANCED: &[&str] = &[
    "Some prose.\n", "\n", "## Usage\n", "```sh\nmake\n```\n", "Like so:\n```\nplain\n```\nDone.\n", "````md\n```\n````\n",
    "## Action Plan\n### `EXECUTE`\n- **Description:** Quoted.\n```sh\nrm -r quoted\n```\n",
    "## Action Plan\n### `EDIT`\n- **File Path:** quoted\n#### `FIND:`\n```py\na\n```\n#### `REPLACE:`\n```py\nb\n```\n",
];
const PATHS: &[&str] =
    &["a.py", "pkg/__init__.py", "app/(auth)/[id]/page.tsx", "my file.txt", "100%25.md", "é/&#46;.rs"];

/// An action's kind, path and blocks.
type Meaning = (String, String, Vec<String>);

fn actions(payload: impl Strategy<Value = String>) -> impl Strategy<Value = Vec<Meaning>> {
    let action = (0..3, select(PATHS), payload).prop_map(|(kind, path, text)| match kind {
        0 => ("CREATE".into(), path.into(), vec![text]),
        1 => ("EDIT".into(), path.into(), vec![format!("old\n{text}"), format!("new\n{text}")]),
        _ => ("EXECUTE".into(), String::new(), vec!["make\n".into()]),
    });
    prop::collection::vec(action, 1..5)
}

fn awkward() -> impl Strategy<Value = String> {
    prop::collection::vec(select(AWKWARD), 0..8)
        .prop_map(|lines| lines.iter().map(|line| format!("{line}\n")).collect())
}

fn balanced() -> impl Strategy<Value = String> {
    prop::collection::vec(select(BALANCED), 1..4).prop_map(|pieces| pieces.concat())
}

fn render(actions: &[Meaning], fence: &str) -> String {
    let mut text = String::new();
    for (kind, path, blocks) in actions {
        text += &format!("\n### `{kind}`\n- **Description:** A step.\n");
        if !path.is_empty() {
            text += &format!("- **File Path:** [{path}](/{path})\n");
        }
        for (block, label) in blocks.iter().zip(["#### `FIND:`\n", "#### `REPLACE:`\n"]) {
            let language = if kind == "EXECUTE" { "sh" } else { "markdown" };
            text +=
                &format!("{}{fence}{language}\n{block}{fence}\n", if kind == "EDIT" { label } else { "" });
        }
    }
    plan(&text)
}

fn meaning(plan: &Plan) -> Vec<Meaning> {
    let read = |action: &plangate::Action| {
        let halves = action.edits.iter().flat_map(|edit| [&edit.find, &edit.replace]);
        let path = action.fields.get("file_path").and_then(|path| path.as_str()).unwrap_or_default();
        (
            action.kind.clone(),
            path.to_owned(),
            action.blocks.iter().chain(halves).map(|block| block.text.clone()).collect(),
        )
    };
    plan.actions.iter().map(read).collect()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_sound_plan_reads_back_and_is_left_alone(actions in actions(awkward()), fence in select(&["`````", "~~~~~~~"][..])) {
        let text = render(&actions, fence);
        let read = Validator::new().check(Request::new(&text).allow_hazards()).into_plan().unwrap();
        prop_assert_eq!(meaning(&read), actions);
        prop_assert_eq!(fix(&text, Safety::Unsafe).text, text);
    }

    #[test]
    fn no_fix_turns_quoted_text_into_an_action(actions in actions(balanced())) {
        let text = render(&actions, "```");
        let is_markdown = actions.iter().all(|(_, path, _)| path.is_empty() || path.ends_with(".md"));
        for level in [Safety::Safe, Safety::Unsafe] {
            let report = Validator::new().check(Request::new(&text).fix(level).allow_hazards().stop_reason(StopReason::Finished));
            match &report.plan {
                Some(plan) => prop_assert_eq!(&meaning(plan), &actions),
                None => prop_assert!(text.contains("uoted") || !is_markdown, "Markdown has a witness: {report}"),
            }
        }
    }

    #[test]
    fn a_plan_cut_off_in_a_block_stays_invalid(actions in actions(balanced()), cut in 1..40_usize) {
        let text = render(&actions, "`````");
        let inside = text.rfind("`````markdown").max(text.rfind("`````sh")).unwrap() + 7;
        let kept = text.floor_char_boundary((text.len() - 1 - cut).max(inside));
        prop_assert!(!fix(&text[..kept], Safety::Unsafe).report.valid);
    }

    #[test]
    fn invariants_hold_on_damaged_plans(actions in actions(awkward()), fence in select(&["```", "~~~~~~"][..]), lost in 0..40_usize) {
        let text = render(&actions, fence);
        let text: String = text.split_inclusive('\n').enumerate().filter(|&(nth, _)| nth != lost).map(|(_, line)| line).collect();
        invariants::check(&text);
        invariants::fix(&text);
        invariants::stream(&text);
    }
}

#[test]
fn an_odd_space_before_a_language_breaks_nothing() {
    for space in ["\u{c}", "\u{a0}", "\u{2001}"] {
        let blocks = format!("```md\n```{space}é\n```\n```\n");
        invariants::fix(&plan(&format!("### `CREATE`\n- File Path: a.md\n{blocks}")));
        invariants::tidy(&format!("Run: ```{space}é\n\n{blocks}"));
        invariants::lesson(&blocks);
    }
}
