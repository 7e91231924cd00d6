//! Plan documents: each format's faults beside their look-alikes, the tree, and repair.

use plangate::{Config, Document, MemoryWorkspace, Report, Request, Safety, Schema, Severity, Validator};
use proptest::prelude::*;
use proptest::sample::select;
use rstest::rstest;
use serde_json::json;

use crate::{assert_paths, invariants, seeded};

const KIRO_TASKS: &str = ".kiro/specs/cards/tasks.md";
const KIRO_REQUIREMENTS: &str = ".kiro/specs/cards/requirements.md";
const SPECKIT_TASKS: &str = "specs/001-cards/tasks.md";
const SPECKIT_SPEC: &str = "specs/001-cards/spec.md";
const SUPERPOWERS: &str = "docs/superpowers/plans/cards.md";
const EXECPLAN: &str = include_str!("../../docs/examples/shop/execplans/gift-cards.md");
const DECISION: &str = include_str!("../../docs/examples/shop/docs/decisions/0001-no-expiry.md");
const MISNESTED: &str = include_str!("../../docs/examples/misnested-document.md");

fn project() -> MemoryWorkspace {
    MemoryWorkspace::from_iter([
        (KIRO_REQUIREMENTS, include_str!("../../docs/examples/shop/.kiro/specs/gift-cards/requirements.md")),
        (SPECKIT_SPEC, include_str!("../../docs/examples/shop/specs/001-gift-cards/spec.md")),
    ])
}

fn validate(path: &str, text: &str) -> Report {
    Validator::new().detect_format().check(Request::new(text).path(path).workspace(&project()))
}

/// Each diagnostic as `code@line`, with a `?` after a warning.
pub(crate) fn faults(report: &Report) -> String {
    let mark = |severity| if severity == Severity::Warning { "?" } else { "" };
    let found = report.diagnostics.iter();
    let found = found.map(|it| format!("{}{}@{}", it.code.code(), mark(it.severity), it.span.start.line));
    found.collect::<Vec<_>>().join(" ")
}

fn ids(document: &Document, kind: &str) -> Vec<String> {
    document.descendants().filter(|node| node.kind == kind).filter_map(|node| node.id.clone()).collect()
}

#[rstest]
#[case::unknown_criterion(KIRO_TASKS, "- [ ] 1. A\n  - _Requirements: 1.1, 1.3_\n", "unknown-reference@2")]
#[case::words_and_a_range(KIRO_TASKS, "- [ ] 1. A\n  - _Requirements: all of them, 1.1-1.2_\n", "")]
#[case::a_range_past_the_end(KIRO_TASKS, "- [ ] 1. A\n  - _Requirements: 1.1-1.9_\n", "unknown-reference@2")]
#[case::a_version_among_words(KIRO_TASKS, "- [ ] 1. A\n  - _Requirements: Python 3.11_\n", "")]
#[case::a_translated_reference(KIRO_TASKS, "- [ ] 1. A\n  - _要件: 1.1、4.1_\n", "unknown-reference@2")]
#[case::a_reference_in_code(KIRO_TASKS, "- [ ] 1. A\n  - Write `_Requirements: 9.9_`\n", "")]
#[case::a_repeated_task(KIRO_TASKS, "- [ ] 1. A\n- [ ] 1. B\n", "duplicate-id@2")]
#[case::a_task_in_a_block(KIRO_TASKS, "- [ ] 1. A\n\n```\n- [ ] 1. B\n```\n", "")]
#[case::a_task_in_a_quote(KIRO_TASKS, "- [ ] 1. A\n\n> - [ ] 1. B\n", "")]
#[case::a_box_without_its_space(KIRO_TASKS, "- [ ] 1. A\n- [] 2. B\n", "malformed-item@2")]
#[case::a_link_is_no_box(KIRO_TASKS, "- [ ] 1. A\n- [x](x.md) 2. B\n", "")]
#[case::a_repeated_requirement(KIRO_REQUIREMENTS, "### Requirement 1\n### Requirement 1\n", "duplicate-id@2")]
#[case::a_translated_repeat(KIRO_REQUIREMENTS, "### 要件 1\n### 要件1：b\n", "duplicate-id@2")]
#[case::a_note_on_a_requirement(KIRO_REQUIREMENTS, "### Requirement 1\n### Requirement 1 notes\n", "")]
#[case::a_figure_starts_a_task(KIRO_TASKS, "- [ ] 2. A\n- [ ] 2 users can log in\n", "")]
#[case::figures_in_a_remark(KIRO_TASKS, "- [ ] 1. A\n  - _Requirements: 1.1 (5, 10, 30 s)_\n", "")]
#[case::another_features_task(SPECKIT_TASKS, "- [ ] T001 [US01] A (depends on T042 from feature 2)\n", "")]
#[case::two_stories_in_a_tag(SPECKIT_TASKS, "- [ ] T001 [US1,US9] A\n", "unknown-reference@1")]
#[case::part_of_a_story(SPECKIT_SPEC, "### User Story 1 - A\n#### User Story 1 Scenarios\n", "")]
#[case::a_subtask(SUPERPOWERS, "#### Task 1: A\n##### Task 1a: B\n", "")]
#[case::wrapped_whole("a.md", &format!("```md\n{EXECPLAN}```\n"), "missing-section@1")]
#[case::a_retrospective_is_no_plan("a.md", "## Progress\n## Surprises\n", "")]
#[case::no_break_spaces(
    KIRO_TASKS,
    "- [ ] 1. A\n- [\u{a0}] 2. B\n-\u{a0}[ ] 3. C\n",
    "malformed-item@2 malformed-item@3"
)]
#[case::a_wide_space(KIRO_REQUIREMENTS, "###\u{3000}要件 1\n", "malformed-heading@1")]
#[case::odd_spaces_in_words(KIRO_TASKS, "# A\u{a0}B\n- [ ] 1. 5\u{a0}kg\n  - a\u{200b}b\n", "")]
#[case::an_empty_file(KIRO_TASKS, "", "missing-section?@1")]
#[case::unknown_story(SPECKIT_TASKS, "- [ ] T001 [US2] A\n", "unknown-reference@1")]
#[case::unknown_dependency(SPECKIT_TASKS, "- [ ] T001 A (depends on T009)\n", "unknown-reference@1")]
#[case::a_later_dependency(SPECKIT_TASKS, "- [ ] T002 A (depends on T001)\n- [ ] **T001** B\n", "")]
#[case::prose_cites_another_feature(SPECKIT_TASKS, "- [ ] T001 As in T090 and US7\n- [P] tasks\n", "")]
#[case::a_suffix_is_another_id(
    SPECKIT_TASKS,
    "- [ ] T001 A\n- [ ] T001a B\n- [ ] T001 C\n",
    "duplicate-id@3"
)]
#[case::a_template_title(SPECKIT_SPEC, "# Feature Specification: [FEATURE NAME]\n", "placeholder@1")]
#[case::an_open_question(SPECKIT_SPEC, "# A\n- **FR-001**: [NEEDS CLARIFICATION: who?]\n", "placeholder?@2")]
#[case::the_marker_quoted(SPECKIT_SPEC, "# A\nNo `[NEEDS CLARIFICATION: x]` is left.\n", "")]
#[case::a_repeated_number(SUPERPOWERS, "### Task 1: A\n## Task 1: B\n", "duplicate-id@2")]
#[case::a_repeated_step(SUPERPOWERS, "### Task 1: A\n**Step 1: a**\n\n**Step 1: b**\n", "duplicate-id?@4")]
#[case::steps_of_two_tasks(SUPERPOWERS, "### Task 1: A\n**Step 1: a**\n### Task 2: B\n**Step 1: b**\n", "")]
#[case::a_task_in_a_sound_block(SUPERPOWERS, "### Task 1: A\n````md\n### Task 1: B\n```\n```\n````\n", "")]
#[case::cut_off(SUPERPOWERS, "### Task 1: A\n```py\nx = 1\n", "unclosed-fence@2")]
#[case::misnested(SUPERPOWERS, MISNESTED, "misnested-fence@9")]
#[case::misnested_in_an_item("a.md", "- a\n  ```md\n  ```sh\n  b\n  ```\n  c\n  ```\n", "misnested-fence@2")]
#[case::misnested_in_a_quote("a.md", "> ```md\n> ```sh\n> b\n> ```\n> c\n> ```\n", "misnested-fence@1")]
#[case::two_blocks("a.md", "```md\na\n```\nb\n```sh\nc\n```\n", "")]
#[case::a_whole_execplan("a.md", EXECPLAN, "")]
#[case::no_decision_log("a.md", &EXECPLAN.replace("## Decision Log", "## Notes"), "missing-section@1")]
#[case::loose_headings("a.md", &EXECPLAN.replace(" & ", " and ").replace("## P", "## 1. P"), "")]
fn a_fault_is_told_from_its_look_alike(#[case] path: &str, #[case] text: &str, #[case] expected: &str) {
    let report = validate(path, text);
    assert_eq!(faults(&report), expected, "{report}");
    // The verdict does not depend on how the file was saved.
    assert_eq!(faults(&validate(path, &format!("\u{feff}{}", text.replace('\n', "\r\n")))), expected);
}

#[rstest]
#[case(
    KIRO_TASKS,
    "task",
    "- [ ] 1.環境\n- [ ] 2．実装\n- [x]\\* 3. A\n- [ ] Task 4: A\n- [ ] 5) 2FA\n- [ ] 5.1 a\n- [ ] 6 A\n- [ ] 7 up\n",
    "1 2 3 4 5 5.1 6"
)]
#[case(
    KIRO_REQUIREMENTS,
    "requirement",
    "### 1. 機能\n#### 要件 1\n### 需求 2（可选）\n## Requirement 3a: x\n### Extra 4\na\n### NFR 1: A\n### S3 layout\n### OAuth 2.0 notes\n",
    "1 2 3a 4"
)]
#[case(KIRO_REQUIREMENTS, "criterion", "### Requirement 1\n1. in\n   2.5 seconds\n\n1.7 WHEN a\n", "1.1 1.7")]
#[case(
    SPECKIT_TASKS,
    "task",
    "- [ ] [T001] A\n- [ ] `T002` A\n- [ ] T003[P] A\n- [x] ✅ T004：A\n- [ ] [P] T005. A\n- [ ] See T006\n",
    "T001 T002 T003 T004 T005"
)]
#[case(
    SPECKIT_SPEC,
    "story",
    "### Session 2025-01-15\n### Phase 3 scope\n### User Story 1(P1)\n### ストーリー2（P2）\n",
    "1 2"
)]
#[case(SUPERPOWERS, "step", "### Task 1 A\n- [ ] Step 1: a\n\n**Step 2 — b**\n\nStep 3 is next.\n", "1 2")]
fn nodes_are_those_that_a_reader_sees(
    #[case] path: &str,
    #[case] kind: &str,
    #[case] text: &str,
    #[case] expected: &str,
) {
    let report = validate(path, text);
    assert_eq!(
        report.document.as_ref().filter(|_| report.valid).map(|it| ids(it, kind).join(" ")).as_deref(),
        Some(expected),
        "{report}"
    );
}

#[test]
fn a_criterion_has_the_number_that_a_reader_sees() {
    let text = "### 要件 2\n\n1. a\n   1. part of a\n1. b\n\n<!--\n3. hidden\n-->\n";
    assert_eq!(ids(&validate(KIRO_REQUIREMENTS, text).document.unwrap(), "criterion"), ["2.1", "2.2"]);
}

#[test]
fn a_step_holds_the_blocks_after_it() {
    let text = include_str!("../../docs/examples/shop/docs/superpowers/plans/gift-cards.md");
    let document = validate(SUPERPOWERS, text).document.unwrap();
    let steps: Vec<_> = document.descendants().filter(|node| node.kind == "step").collect();
    let expected = json!({
        "0.title": "Write the class", "0.checked": false, "0.blocks.0.text": "class Card:\n    balance: int\n",
        "1.id": "2", "1.blocks.#": 0, "1.fields.expected": "PASS",
    });
    assert_paths(&steps, &expected);
}

#[test]
fn a_misnested_document_is_repaired_and_keeps_its_tasks() {
    let validator = Validator::new().with_schema(Schema::named("superpowers").unwrap());
    let fixed = validator.fix(MISNESTED, Safety::Safe);
    assert_eq!(
        fixed.text,
        MISNESTED.replace("```markdown", "````markdown").replace("expire.\n", "expire.\n`")
    );
    assert_eq!(ids(&fixed.report.document.unwrap(), "task"), ["1", "2"]);
}

#[rstest]
#[case(KIRO_TASKS, "# A\n", "kiro")]
#[case("anywhere.md", MISNESTED, "superpowers")]
#[case("anywhere.md", EXECPLAN, "execplan")]
#[case("PLANS.md", EXECPLAN, "markdown")]
#[case("openspec/specs/001-cards/spec.md", "# A\n", "openspec")]
#[case("README.md", "## Requirements\n\n## Tasks\n\n- [ ] 1. Write\n", "markdown")]
#[case("docs/plans/a.md", include_str!("../../docs/examples/plan.md"), "builtin")]
fn the_format_is_detected(#[case] path: &str, #[case] text: &str, #[case] format: &str) {
    assert_paths(&validate(path, text), &json!({ "format": format }));
}

#[test]
fn an_absent_neighbour_is_one_warning() {
    let text = "- [ ] 1. A\n  - _Requirements: 1.1_\n- [ ] 2. B\n  - _Requirements: 1.2_\n";
    assert_eq!(faults(&validate(".kiro/specs/other/tasks.md", text)), "file-not-found?@2");
}

#[rstest]
#[case::sound(DECISION, "")]
#[case::too_few(&DECISION.replace("- **A**", "A"), "missing-section@5")]
#[case::too_many(&format!("Status: proposed\n{DECISION}"), "stray-content@4")]
#[case::unknown(&DECISION.replace("option B", "option C"), "unknown-reference@12")]
#[case::near(&DECISION.replace("## Decision", "### decision:"), "malformed-heading@10")]
#[case::forbidden(&format!("{DECISION}TBD\n"), "placeholder?@13")]
fn a_users_format_needs_no_code(#[case] text: &str, #[case] expected: &str) {
    let schema = Schema::from_toml(include_str!("../../docs/examples/decisions.toml")).unwrap();
    let validator = Validator::new().with_schema(schema);
    assert_eq!(faults(&validator.check(text)), expected);
    assert!(validator.prompt().contains("## Options"));
}

#[test]
fn a_shipped_format_can_be_extended() {
    let schema = "extends = 'kiro'\n[[node]]\nname = 'risks'\nfiles = ['tasks']\npattern = '^Risks$'\nmissing = 'error'";
    let validator = Validator::new().with_schema(Schema::from_toml(schema).unwrap());
    let report = validator.check(Request::new("- [ ] 1. A\n- [ ] 1. B\n").path(KIRO_TASKS));
    assert_eq!(faults(&report), "missing-section@1 duplicate-id@2");
}

#[rstest]
#[case("extends = 'kiro'\n[[node]]\nname = 'a'\nwithin = ['tsak']", 4, "did you mean `task`")]
#[case("extends = 'kiro'\n[[node]]\nname = 'a'\npattern = '('", 4, "regular expression")]
#[case(
    "extends = 'kiro'\n[[reference]]\nname = 'a'\npattern = 'x'\nto = ['task']\nseverity = 'error'",
    4,
    "ids"
)]
#[case("extends = 'kiro'\n[[node]]\nname = 'task'\nduplicate = 'warning'", 3, "whole")]
#[case("extends = 'kior'", 1, "kiro")]
#[case("[[node]]\nname = 'a'", 1, "no kind of file")]
fn a_wrong_schema_names_its_line(#[case] schema: &str, #[case] line: usize, #[case] message: &str) {
    let error = Schema::from_toml(schema).unwrap_err();
    assert!(error.line == line && error.to_string().contains(message), "{error}");
}

#[test]
fn the_configuration_can_name_the_format() {
    let validator = Validator::new().with_config(Config::from_toml("format = 'execplan'").unwrap()).unwrap();
    assert!(validator.check(EXECPLAN).valid && !Validator::new().check(EXECPLAN).valid);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn invariants_hold_on_any_mix_of_lines(lines in prop::collection::vec(select(&[
        "## ADDED Requirements", "## Removed Requirement", "### Requirement: A", "## Requirement: B", "#### Scenario: S",
        "It SHALL.", "- [ ] 1. A", "  - _Requirements: 1.1_", "- [ ] T001 [US1] é", "### Task 1: A", "**Step 1: a**",
        "```", "```md", "  ```sh", "> ```", "<!--", "-->", "", "1. a",
    ][..]), 0..14)) {
        invariants::document(&lines.join("\n"));
    }
}

#[test]
fn a_summary_is_read_after_tidy_has_made_it_a_list() {
    let text = plangate::tidy::tidy("# T\n\n**Goal:** a\n**Architecture:** b\n", &Default::default()).text;
    let report = Validator::new().with_schema(Schema::named("superpowers").unwrap()).check(&text);
    assert!(text.contains("- **Goal"));
    assert_eq!(report.document.unwrap().descendants().filter(|node| node.kind == "summary").count(), 2);
}
