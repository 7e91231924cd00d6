//! Scripted lesson plans.

use plangate::lesson::{BlockKind, parse};
use proptest::prelude::*;
use rstest::rstest;
use serde_json::{Value, json};

use crate::{assert_paths, invariants, seeded};

/// A block is written `day|section|type|content`.
#[rstest]
#[case::every_marker(
    "SAY:Hello\nask :  Why?\nExpected: because\nWrite  on board: 3/4\nActivity: Pairs\n- **cut**\n  - fold\nSay: One\nSay: Two",
    &["1||say|Hello", "1||ask|Why?\nExpected: because", "1||write-on-board|3/4", "1||activity|Pairs\n- **cut**\n  - fold", "1||say|One", "1||say|Two"],
    0,
    json!({"totalBlocks": 6, "totalDays": 1, "stats.sayCount": 3, "stats.totalLines": 9, "stats.parsedLines": 9, "days.0.blocks.2.lineNumber": 4})
)]
#[case::paragraphs_and_a_marker_in_mid_line(
    "Say: One. Ask: not yet.\n\nOn Day 2 we go on.\n\n\n---\n\nAsk: Now?\n",
    &["1||say|One. Ask: not yet.\n\nOn Day 2 we go on.", "1||ask|Now?"],
    0,
    json!({})
)]
#[case::days_and_sections(
    "## Day 1: Hook\n### Plenary\nSay: A\n## i do\nSay: B\n## Day 2\nSay: C\n",
    &["1|Plenary|say|A", "1|I Do|say|B", "2||say|C"],
    0,
    json!({"days.0.title": "Hook", "stats.sectionHeadingCount": 2, "totalBlocks": 3})
)]
#[case::implicit_speech(
    "------------------------\nToday we look at fractions together.\n",
    &["1||say|Today we look at fractions together."],
    0,
    json!({"days.0.blocks.0.implicit": true, "stats.implicitSayCount": 1})
)]
#[case::text_before_day_1_belongs_to_it(
    "This lesson covers fractions for Year 6.\n## Day 1: Halves\nSay: A\n",
    &["1||say|This lesson covers fractions for Year 6.", "1||say|A"],
    0,
    json!({"totalDays": 1, "totalBlocks": 2, "days.0.title": "Halves"})
)]
#[case::an_empty_day(
    "## Day 1\n## Day 2\nSay: B\n",
    &["2||say|B"],
    1,
    json!({"warnings": ["Day 1 has no content blocks"], "totalDays": 2})
)]
#[case::empty_input("", &[], 0, json!({"totalDays": 1}))]
#[case::a_skipped_short_line("## Hook\nWhat is 3 x 4?\n", &[], 2, json!({}))]
#[case::saved_on_windows(
    "\u{feff}## Day 1: Halves\r\nSay: one\r\ntwo\r\n## Day 2 – Thirds\r\nSay: B\r\n",
    &["1||say|one\ntwo", "2||say|B"],
    0,
    json!({"days.1.title": "Thirds"})
)]
#[case::bold_markers_and_timed_sections(
    "# Year 4 Fractions Unit Plan\n## Hook (5 min)\n**Say:** Hello\n**Ask**: Why?\n",
    &["1|Hook|say|Hello", "1|Hook|ask|Why?"],
    0,
    json!({})
)]
#[case::only_bulleted_markers(
    "- Say: Hello\n- Ask: Why?\n",
    &["1||say|Hello", "1||ask|Why?"],
    0,
    json!({})
)]
#[case::a_near_marker(
    "Say: Hi\nWrite on the board: 1/2\n",
    &["1||say|Hi\nWrite on the board: 1/2"],
    1,
    json!({})
)]
#[case::a_marker_inside_a_fence(
    "Write on board:\n```\nSay: hola\n```\n",
    &["1||write-on-board|```\nSay: hola\n```"],
    0,
    json!({})
)]
#[case::three_paragraphs("Say: One.\n\nTwo.\n\n  Three.\n\n", &["1||say|One.\n\nTwo.\n\n  Three."], 0, json!({"stats.parsedLines": 3}))]
#[case::nineteen_characters("Nineteen characters\nAsk: A", &["1||ask|A"], 1, json!({}))]
#[case::twenty_characters("Twenty characters é.", &["1||say|Twenty characters é."], 0, json!({}))]
#[case::sections_repeat_across_days(
    "## Day 1\n## Hook:\nSay: A\n## Day 2 (Thirds)\nSay: B\n### HOOK\nSay: C\n## Hook\nSay: D",
    &["1|Hook|say|A", "2||say|B", "2|Hook|say|C", "2|Hook|say|D"], 0, json!({"days.1.title": "Thirds"})
)]
#[case::text_before_day_two("Say: A\n## Day 2:\nSay: B", &["1||say|A", "2||say|B"], 0, json!({"days.1.title": null}))]
#[case::a_repeated_day("## Day 1\nSay: A\n## Day 1\nSay: B", &["1||say|A", "1||say|B"], 1, json!({"totalDays": 2}))]
#[case::a_rule_inside_a_block("Say: A\n---\nB\n===", &["1||say|A\n---\nB"], 0, json!({}))]
#[case::only_one_title("# Fractions\n# Notes\nSay: A", &["1||say|A"], 1, json!({}))]
#[case::an_empty_block("Say:\nAsk:\nWhy?", &["1||say|", "1||ask|Why?"], 1, json!({}))]
#[case::odd_spaces("\u{200b}Say\u{a0}:\u{a0}A\rAsk: B", &["1||say|A", "1||ask|B"], 0, json!({}))]
#[case::a_bulleted_marker_among_plain_ones("Say: A\n- Ask: B", &["1||say|A\n- Ask: B"], 1, json!({}))]
#[case::near_headings("Say: A\n### Day 2\n## Hok\nActivity 1: B", &["1||say|A\n### Day 2\n## Hok\nActivity 1: B"], 3, json!({}))]
#[case::wrapped("```markdown\nSay: A\n```py\nAsk: x\n```\n```\n", &["1||say|A\n```py\nAsk: x\n```"], 0, json!({"days.0.blocks.0.lineNumber": 2}))]
#[case::an_unclosed_fence("Say: A\n```\nAsk: B", &["1||say|A\n```\nAsk: B"], 1, json!({}))]
fn lessons(#[case] text: &str, #[case] blocks: &[&str], #[case] warnings: usize, #[case] expected: Value) {
    let lesson = parse(text);
    let found = lesson.days.iter().flat_map(|day| {
        day.blocks.iter().filter(|block| block.kind != BlockKind::SectionHeading).map(|block| {
            let section = block.section.map_or("", |section| section.name());
            format!("{}|{section}|{}|{}", day.day_number, json!(block.kind).as_str().unwrap(), block.content)
        })
    });
    assert_eq!(found.collect::<Vec<_>>(), blocks);
    assert_eq!(lesson.warnings.len(), warnings, "{:?}", lesson.warnings);
    assert_paths(&lesson, &expected);
}

#[test]
fn warnings_are_capped() {
    let warnings = parse(&"x\n".repeat(1000)).warnings;
    assert_eq!((warnings.len(), warnings[100].as_str()), (101, "… and 901 more warnings"));
}

#[test]
fn the_outline() {
    insta::assert_snapshot!(parse(include_str!("../../docs/examples/lesson.md")));
}

#[rustfmt::skip]
const LINES: &[&str] = &[
    "", "short", "A line that is long enough to be speech.", "Say: a", "**Ask:**", "- Activity: b", "  Say: c", "Write on the board: d",
    "# Title", "## Day 1", "## Day 2 - T", "Day 3", "## Hook", "#### Plenary", "---", "```", "```markdown",
];

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_line_is_lost_in_silence(lines in prop::collection::vec(prop::sample::select(LINES), 0..14)) {
        invariants::lesson(&lines.join("\n"));
    }
}
