//! Scripted lesson plans.

use plangate::lesson::NoteKind::{Aside, Comment, FrontMatter};
use plangate::lesson::{BlockKind, NoteKind, parse};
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
#[case::a_skipped_short_line("## Hook\nWhat is 3 x 4?\n", &[], 2, json!({"notes.0.type": "skipped", "notes.0.content": "What is 3 x 4?"}))]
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
#[case::only_one_title("# Fractions\n# Notes\nSay: A", &["1||say|A"], 0, json!({"title": "Fractions", "notes.0.content": "# Notes"}))]
#[case::an_empty_block("Say:\nAsk:\nWhy?", &["1||say|", "1||ask|Why?"], 1, json!({}))]
#[case::odd_spaces("\u{200b}Say\u{a0}:\u{a0}A\rAsk: B", &["1||say|A", "1||ask|B"], 0, json!({}))]
#[case::a_bulleted_marker_among_plain_ones("Say: A\n- Ask: B", &["1||say|A\n- Ask: B"], 1, json!({}))]
#[case::near_headings("Say: A\n### Day 2\n## Hok\nActivity 1: B", &["1||say|A"], 3, json!({"notes.1.content": "## Hok\nActivity 1: B"}))]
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

#[rstest]
#[case("## You Do (no scissors today)", Some("no scissors today"))]
#[case("## Hook: 2 volunteers hold the rope for 5 min", Some("2 volunteers hold the rope for 5 min"))]
#[case("### **We Do** – in pairs", Some("in pairs"))]
#[case("## **Plenary:** Find A*", Some("Find A*"))]
#[case("## I Do **(5 min)**:", Some("5 min"))]
#[case("## Hook (quick) then (slow)", Some("(quick) then (slow)"))]
#[case("## Hook 10 minutes", Some("10 minutes"))]
#[case("## You Do (take notes)", Some("take notes"))]
#[case("## **Hook:**", None)]
#[case("## Hook -", None)]
fn a_section_keeps_its_remark(#[case] heading: &str, #[case] remark: Option<&str>) {
    let lesson = parse(&format!("{heading}\nSay: A"));
    assert_eq!((lesson.days[0].blocks[0].remark.as_deref(), lesson.warnings.len()), (remark, 0));
}

#[rstest]
#[case("## Day 1: Fill in ___", "Fill in ___")]
#[case("## Day 1: __init__ and A*", "__init__ and A*")]
#[case("## Day 1: **Halves**", "Halves")]
#[case("## **Day 1: 2**3**", "2**3")]
#[case("## **Day 1:** -5 and below", "-5 and below")]
fn a_day_keeps_its_title(#[case] heading: &str, #[case] title: &str) {
    assert_eq!(parse(heading).days[0].title.as_deref(), Some(title));
}

#[rstest]
#[case::an_array("Write on board: 3 x 2\n* * *\n* * *\nAsk: A", "3 x 2\n* * *\n* * *")]
#[case::only_marks("Write on board:\n\n***\n\n# # #", "***\n\n# # #")]
#[case::signs("Write on board: Which?\n<\n=\n-", "Which?\n<\n=\n-")]
#[case::the_line_under_a_sum("Write on board: 12\n+ 3\n----\nAsk: A", "12\n+ 3\n----")]
#[case::a_rule_after_the_board("Write on board: 12\n\n---\n\nAsk: A", "12")]
#[case::a_sign_in_a_question("Ask: What is this?\n=", "What is this?\n=")]
#[case::an_array_in_an_activity("Activity: Count\n***\n***", "Count\n***\n***")]
#[case::a_rule_after_speech("Say: A\n\n* * *\n\nAsk: B", "A")]
#[case::a_power("**Write on board: 2**3 = 8**", "2**3 = 8")]
#[case::a_power_after_the_bold("**Write on board:** 2**3", "2**3")]
#[case::a_power_in_unclosed_bold("**Write on board: 2**3", "2**3")]
#[case::a_product("*Write on board: 3 * 4 = (1+2)*(4)*", "3 * 4 = (1+2)*(4)")]
#[case::a_gap("_Write on board: x_1 + ___ = 5_", "x_1 + ___ = 5")]
#[case::bold_that_ends_early("**Say: Look** at **this**", "Look at **this**")]
#[case::nested_emphasis("**Say: It is *big***", "It is *big*")]
#[case::mixed_marks("**_Say:_** A", "A")]
#[case::a_space_in_the_bold("**Say: ** A", "A")]
#[case::a_heading_on_the_board("Write on board:\n# Notes\n## Halves", "# Notes\n## Halves")]
#[case::a_heading_in_an_activity("Activity: Fold\n\n### Steps\n1. Cut", "Fold\n\n### Steps\n1. Cut")]
#[case::a_number_sign("Ask: What is the\n# of apples\n#1?", "What is the\n# of apples\n#1?")]
#[case::a_comment_in_a_span("Say: Type `<!-- a -->` now", "Type `<!-- a -->` now")]
#[case::a_comment_in_a_fence(
    "Write on board:\n```\n<!-- a -->\n# Notes\n```",
    "```\n<!-- a -->\n# Notes\n```"
)]
#[case::half_a_comment("Say: Type <!-- first\nAsk: B", "Type <!-- first")]
#[case::a_link("Say: A\n[map]: #top", "A\n[map]: #top")]
#[case::rules_around_speech("---\nSay: A\n---\nAsk: B", "A")]
#[case::rules_around_an_activity("---\nActivity: A\n---\nAsk: B", "A")]
#[case::speech_about_notes("Say: A\nNote: it is red.\nTake notes:", "A\nNote: it is red.\nTake notes:")]
#[case::a_bold_word("Say: The word is\n**Reflection**", "The word is\n**Reflection**")]
fn content_is_kept_as_written(#[case] text: &str, #[case] content: &str) {
    let lesson = parse(text);
    assert_eq!((lesson.days[0].blocks[0].content.as_str(), lesson.notes.as_slice()), (content, &[][..]));
}

/// Each text holds the word `hidden` in a note, and the blocks `A` and `B`.
#[rstest]
#[case::a_comment("Say: A\n<!-- hidden -->\nAsk: B", Comment, 0)]
#[case::comments_in_a_line("<!-- hidden --> Say: <!-- b --> A <!-- c -->\nAsk: B", Comment, 0)]
#[case::markup_in_a_comment("Say: A <!--\n\nSay: hidden\n```\n## Day 2\n-->\nAsk: B", Comment, 0)]
#[case::an_unclosed_comment("Say: A\nAsk: B\n<!--\nSay: hidden", Comment, 1)]
#[case::a_link_comment("Say: A\n[//]: # (hidden)\nAsk: B", Comment, 0)]
#[case::yaml("---\n# a comment\nactivity: hidden\ntags:\n  - a\n...\nSay: A\nAsk: B", FrontMatter, 0)]
#[case::a_note_in_brackets("Say: A\n\n(Teacher note: hidden)\nAsk: B", Aside, 0)]
#[case::yaml_under_a_comment("<!-- hidden -->\n---\nby: me\n---\nSay: A\nAsk: B", Comment, 0)]
#[case::toml("\n+++\nauthor = 'hidden'\n+++\nSay: A\nAsk: B", FrontMatter, 0)]
#[case::wrapped_yaml("```md\n---\nby: hidden\n---\nSay: A\nAsk: B\n```", FrontMatter, 0)]
#[case::unclosed_yaml("---\nby: hidden\n\nSay: A\n---\nAsk: B", FrontMatter, 0)]
#[case::notes("Say: A\n\n### Teacher notes\n#### Seats\nhidden\n- Ask: Tom\nAsk: B", Aside, 0)]
#[case::notes_that_name_a_section("Say: A\n## Notes for the Hook\nhidden\n## Plenary\nAsk: B", Aside, 0)]
#[case::notes_at_the_top("# Teacher notes\nhidden from all of the class\nSay: A\nAsk: B", Aside, 0)]
#[case::notes_under_the_board("Write on board: A\n### Answer key\nhidden\nAsk: B", Aside, 0)]
#[case::a_marker_in_private_notes("Say: A\n### Do not read aloud\nhidden\nAsk: B", Aside, 1)]
#[case::a_private_section(
    "Say: A\nAsk: B\n## Plenary (teacher only)\nhidden from all of the class",
    Aside,
    0
)]
#[case::any_other_heading("Say: A\n#### Seating\nhidden\nAsk: B", Aside, 1)]
#[case::a_late_level_one_heading("## Hook\n# SAFETY: hidden\nSay: A\nAsk: B", Aside, 1)]
#[case::a_word_with_a_hyphen("Say: A\n## Hook-up hidden\nAsk: B", Aside, 1)]
#[case::a_label("Say: A\n**Note to self:** hidden\nAsk: B", Aside, 0)]
#[case::a_bold_heading("Say: A\n\n**Materials**\nhidden\nAsk: B", Aside, 1)]
#[case::an_underlined_heading("Say: A\n\nAnswer key\n----\nhidden\nAsk: B", Aside, 1)]
fn notes_are_not_speech(#[case] text: &str, #[case] kind: NoteKind, #[case] warnings: usize) {
    let lesson = parse(text);
    let blocks = lesson.days[0].blocks.iter().filter(|block| block.kind != BlockKind::SectionHeading);
    assert_eq!(blocks.map(|block| block.content.as_str()).collect::<Vec<_>>(), ["A", "B"]);
    assert!(lesson.notes[0].kind == kind && lesson.notes[0].content.contains("hidden"), "{:?}", lesson.notes);
    assert_eq!(lesson.warnings.len(), warnings, "{:?}", lesson.warnings);
}

#[test]
fn the_outline_lists_notes_apart() {
    let outline = parse("Say: A\n<!-- one\ntwo -->").to_string();
    assert!(
        outline.contains("Notes (not for the class)\n      2  Comment         one (+1 line)"),
        "{outline}"
    );
}

#[cfg(all(feature = "cli", unix))]
#[test]
fn bytes_that_are_not_utf8_are_named_in_a_warning() {
    let (output, _) = crate::shell::sh("printf 'Say: caf\\351 \\275 é' | plangate lesson -");
    assert!(output.contains("caf\u{fffd} \u{fffd} é") && output.contains("not UTF-8"), "{output}");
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

/// Each `@` becomes a word that no other line has.
#[rustfmt::skip]
const WORDED_LINES: &[&str] = &[
    "", "", "@", "A line that is long enough to be speech, @", "Say: @", "**Ask: @**@ @**", "*Write on board: @ * @*",
    "- Activity: @", "Activity: @", "# @", "## @", "### Teacher notes @", "**Note to self:** @", "## Day 1: @", "## Day 2 (@)",
    "## Hook (@)", "### We Do: 2 @ 5 min", "<!-- @ -->", "@ <!-- @", "<!-- @", "@ --> @", "`@ <!--` @", "[//]: # (@)", "---", "+++",
    "@: @", "* * *", "=", "```",
];

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_line_is_lost_in_silence(lines in prop::collection::vec(prop::sample::select(LINES), 0..14)) {
        invariants::lesson(&lines.join("\n"));
    }

    #[test]
    fn every_word_is_kept_once(lines in prop::collection::vec(prop::sample::select(WORDED_LINES), 0..16)) {
        let (mut text, mut words) = (String::new(), Vec::new());
        for piece in lines.join("\n").split_inclusive('@') {
            let word = format!("w{}w", words.len());
            text += &piece.replace('@', &word);
            if piece.ends_with('@') {
                words.push(word);
            }
        }
        let mut lesson = parse(&text);
        // A warning quotes its line, which must not count as keeping it.
        lesson.warnings.clear();
        let kept = json!(lesson).to_string();
        for word in words {
            prop_assert_eq!(kept.matches(&word).count(), 1, "{} of {:?} in {}", word, text, kept);
        }
    }
}

#[test]
fn speech_goes_on_after_a_note_in_brackets() {
    let lesson = parse("Say: A\n(Teacher note: hidden)\n(a note of music)\nB");
    assert_eq!(lesson.days[0].blocks[0].content, "A\n(a note of music)\nB");
}

#[test]
fn skipped_lines_in_a_row_are_one_note() {
    let lesson = parse("a\n\nb\n## Hook\nc\nSay: A");
    assert_eq!(lesson.notes.iter().map(|note| &*note.content).collect::<Vec<_>>(), ["a\nb", "c"]);
}
