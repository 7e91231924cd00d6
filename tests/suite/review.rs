//! What a reviewer would find in plan documents, each fault beside its look-alikes.

use plangate::{MemoryWorkspace, Report, Request, Safety, Validator};
use rstest::rstest;

use crate::documents::faults;

const KIRO: &str = ".kiro/specs/a/tasks.md";
const SPECKIT: &str = "specs/001-a/tasks.md";
const SPECKIT_PLAN: &str = "specs/001-a/plan.md";
const SUPERPOWERS: &str = "docs/superpowers/plans/a.md";
const OPENSPEC_TASKS: &str = "openspec/changes/b/tasks.md";
const DELTA: &str = "openspec/changes/b/specs/loans/spec.md";
const GSD: &str = ".planning/phases/02-cart/02-02-PLAN.md";
const BMAD: &str = "_bmad-output/implementation-artifacts/1-1-cards.md";
const TASK: &str = "<task type=\"auto\">\n<name>Task 1: A</name>\n<action>B</action>\n<verify>C</verify>\n<done>D</done>\n</task>\n";

fn requirement(section: &str, name: &str, text: &str) -> String {
    format!(
        "## {section}Requirements\n\n### Requirement: {name}\nIt SHALL {text}.\n\n#### Scenario: S\n- **WHEN** a\n"
    )
}

fn gsd(wave: u32, needs: &str, writes: &str) -> String {
    format!("---\nwave: {wave}\ndepends_on: [{needs}]\nfiles_modified: [{writes}]\n---\n{TASK}")
}

fn check_with(path: &str, text: &str, files: &[(&str, &str)]) -> Report {
    let main = format!("## Purpose\nLoans.\n\n{}", requirement("", "Period", "be 14 days"));
    let (earlier, first) = (gsd(1, "", "a.py"), gsd(1, "", "b.py"));
    let usual = [
        (
            ".kiro/specs/a/requirements.md",
            "### Requirement 1\n1. A\n2. B\n### Requirement 2\n1. C\n### Requirement 3\n1. D\n",
        ),
        ("openspec/specs/loans/spec.md", &main),
        (".planning/phases/01-base/01-01-PLAN.md", &earlier),
        (".planning/phases/02-cart/02-01-PLAN.md", &first),
        ("app/src/card.py", ""),
        (".gitignore", "local/\n"),
    ];
    let workspace = MemoryWorkspace::from_iter(usual.iter().chain(files).copied());
    Validator::new().detect_format().check(Request::new(text).path(path).workspace(&workspace))
}

/// Also holds the text to the same result as Windows saves it.
fn assert_faults(path: &str, text: &str, files: &[(&str, &str)], expected: &str) {
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let report = check_with(path, &text, files);
        assert_eq!(faults(&report), expected, "{text:?}\n{report}");
    }
}

#[rstest]
#[case::one_file("- [ ] T1 [P] Create t/a.py\n- [ ] T2 [P] Add tests to `t/a.py`\n", "parallel-conflict?@2")]
#[case::a_task_between("- [ ] T1 [P] Create t/a.py\n- [ ] T2 Run\n- [ ] T3 [P] Add tests to t/a.py\n", "")]
#[case::one_only_reads("- [ ] T1 [P] Create t/a.py\n- [ ] T2 [P] Review t/a.py\n", "")]
#[case::a_shared_source("- [ ] T1 [P] Test s/a.py in t/a.py\n- [ ] T2 [P] Test s/a.py in t/b.py\n", "")]
#[case::a_shared_contract(
    "- [ ] T1 [P] Add A as defined in c/api.md\n- [ ] T2 [P] Add B per c/api.md\n- [ ] T3 [P] Add C per c/api.md\n",
    ""
)]
#[case::one_needs_the_other("- [ ] T1 [P] A\n- [ ] T2 [P] B (depends on T1)\n", "parallel-conflict?@2")]
#[case::both_need_a_third("- [ ] T1 A\n- [ ] T2 [P] B (depends on T1)\n- [ ] T3 [P] C (depends on T1)\n", "")]
#[case::a_file_at_the_top(
    "- [ ] T1 [P] Add deps in package.json\n- [ ] T2 [P] Add scripts in\u{a0}package.json\n",
    "parallel-conflict?@2"
)]
#[case::a_shared_subject(
    "- [ ] T1 [P] Test for add() in s/a.py in t/a.py\n- [ ] T2 [P] Test for sub() in s/a.py in t/b.py\n",
    ""
)]
#[case::tests_for_one_file("- [ ] T1 [P] Write tests for s/a.py\n- [ ] T2 [P] Write docs for s/a.py\n", "")]
#[case::a_framework("- [x] T1 [P] Create React/Next.js app\n- [x] T2 [P] Port it to React/Next.js\n", "")]
#[case::in_bold_and_code(
    "- [ ] T1 A\n  - **Depends on**: `T2`\n- [ ] T2 B (depends on task T1)\n",
    "dependency-cycle@1"
)]
#[case::through_a_range(
    "- [ ] T1 A\n- [ ] T2 B (depends on T4)\n- [ ] T3 C\n- [ ] T4 D (depends on T1-T3)\n",
    "dependency-cycle@2"
)]
#[case::a_later_clause(
    "- [ ] T1 A\n- [ ] T2 B (depends on T1, blocks T3, T4)\n- [ ] T3 C\n- [ ] T4 D (depends on T2)\n",
    ""
)]
#[case::no_longer_meant(
    "- [ ] T1 A <!-- depends on T2 --> ~~(depends on T2)~~\n- [ ] T2 B (depends on T1)\n",
    ""
)]
#[case::ignored_by_git("- [x] T1 Create local/a.yaml\n", "")]
#[case::a_circle(
    "- [ ] T1 A (depends on T3)\n- [ ] T2 B (depends on T1)\n- [ ] T3 C (depends on T2)\n",
    "dependency-cycle@1"
)]
#[case::on_itself("- [ ] T1 A (depends on T1)\n", "dependency-cycle@1")]
#[case::a_diamond("- [ ] T1 A (depends on T2, T3)\n- [ ] T2 B (depends on T3)\n- [ ] T3 C\n", "")]
#[case::said_of_another_task("- [ ] T1 A (T2 depends on T1)\n- [ ] T2 B (depends on T1)\n", "")]
#[case::absent("- [x] T1 Create a/b.py\n- [x] T2 Create the form in a/c.py\n", "done-but-missing?@1")]
#[case::from_a_packages_folder("- [x] T1 Create src/card.py\n", "")]
#[case::not_ticked("- [ ] T1 Create a/b.py\n", "")]
#[case::never_committed("- [x] T1 Create app/.env.local\n", "")]
#[case::only_if_needed("- [x] T1 Create a/b.py if needed\n", "")]
#[case::deleted("- [x] T1 Delete a/b.py\n", "")]
#[case::no_id("- [ ] T1 A\n- [ ] Add the view\n", "malformed-item?@2")]
#[case::no_box("- [ ] T1 A\n- T2 Add the view\n", "malformed-item?@2")]
#[case::a_checklist("- [ ] T1 A\n\n## Done when\n\n- [ ] It works\n- T1 Is first\n", "")]
fn speckit_tasks(#[case] text: &str, #[case] expected: &str) {
    assert_faults(SPECKIT, text, &[], expected);
}

#[test]
fn a_file_that_has_moved_is_named() {
    let report = check_with(SPECKIT, "- [x] T1 Create lib/card.py\n", &[]);
    assert!(report.diagnostics[0].message.ends_with("there is a \"app/src/card.py\""), "{report}");
}

#[rstest]
#[case::uncovered("- [ ] 1. A\n  - _Requirements: 1.1, 3.1_\n", "uncovered-requirement?@1")]
#[case::a_range("- [ ] 1. A\n  - _Requirements: 1.2-3.1_\n", "")]
#[case::all("- [ ] 1. A\n  - _Requirements: 1.1_\n- [ ] 2. B\n  - _Requirements: All_\n", "")]
#[case::none_cited("- [ ] 1. A\n", "")]
#[case::a_list_that_wraps("- [ ] 1. A\n  - _Requirements: 1.1, 2.1,\n    3.1, 3.2_\n", "unknown-reference@3")]
#[case::a_list_that_has_ended("- [ ] 1. A\n  - _Requirements: 1, 2, 3_\n    9.9\n", "")]
#[case::validates("- [ ] 1. A\n  - **Validates: Requirements 1.9, 2.1, 3.1**\n", "unknown-reference@2")]
#[case::an_open_part("- [x] 1. A\n  - [ ] 1.1 B\n  - [ ] 1.2 C\n", "inconsistent-status?@1")]
#[case::a_flat_list("- [x] 1. A\n- [ ] 1.1 B\n", "inconsistent-status?@1")]
#[case::an_optional_part("- [x] 1. A\n  - [ ]* 1.1 B\n", "")]
#[case::an_optional_field("- [x] 1. A\n  - [ ] 1.1 Add an optional field\n", "inconsistent-status?@1")]
#[case::ids_in_code_or_brackets(
    "- [ ] 1. A\n  - _Requirements: `1.1`, `2.9`_\n- [ ] 2. B (Requirements: 3.1)\n",
    "unknown-reference@2"
)]
#[case::colours_in_a_reference(
    "- [ ] 1. A\n  - _Requirements: \u{1b}[1m9.1\u{1b}[0m_\n",
    "hidden-content?@2"
)]
#[case::left_out_as_an_item("- [ ] 1. A\n- ... (rest of the tasks unchanged)\n", "elided-content@2")]
#[case::the_next_task("- [x] 1. A\n- [ ] 11. B\n", "")]
#[case::a_conflict("- [ ] 1. A\n<<<<<<< HEAD\n- [ ] 2. B\n=======\n>>>>>>> topic\n", "edit-markers@2")]
#[case::an_underlined_title("Tasks\n=======\n\n- [ ] 1. A\n", "")]
#[case::left_out("- [ ] 1. A\n\n[Remaining tasks unchanged]\n", "elided-content@3")]
#[case::a_remark("- [ ] 1. A\n\n(The rest of the API is unchanged.)\n", "")]
#[case::a_token("- [ ] 1. A.<|im_end|>\n", "leaked-token@1")]
#[case::about_a_token("- [ ] 1. Stop at <|im_end|>\n- [ ] 2. Strip `<|im_end|>`\n", "")]
#[case::a_page_between_rules("---\n# Tasks\n\n- [ ] 1. A\n- [ ] 1. B\n\n---\n", "duplicate-id@5")]
#[case::front_matter("---\n# A comment\n\nsteps:\n- a\n---\n- [ ] 1. A\n", "")]
#[case::colour_codes("- [ ] 1. A\n\n\u{1b}[32m- [ ] 2. B\u{1b}[0m\n", "malformed-item@3")]
fn kiro_tasks(#[case] text: &str, #[case] expected: &str) {
    assert_faults(KIRO, text, &[], expected);
}

#[rstest]
#[case::the_next_item(
    "- [ ] 1. A\n<!-- plangate-ignore duplicate-id -->\n- [ ] 1. B\n- [ ] 1. C\n",
    "duplicate-id@4"
)]
#[case::with_a_reason(
    "- [ ] 1. A\n<!-- plangate-ignore duplicate-id -- kept for links -->\n- [ ] 1. B\n",
    ""
)]
#[case::after_a_dash("- [ ] 1. A\n<!-- plangate-ignore duplicate-id — for links -->\n- [ ] 1. B\n", "")]
#[case::on_several_lines("- [ ] 1. A\n<!--\nplangate-ignore duplicate-id\n-->\n- [ ] 1. B\n", "")]
#[case::its_own_line(
    "- [ ] 1. A\n- [ ] 1. B <!-- plangate-ignore duplicate-id -->\n- [ ] 1. C\n",
    "duplicate-id@3"
)]
#[case::a_section(
    "<!-- plangate-ignore duplicate-id -->\n## A\n- [ ] 1. A\n- [ ] 1. B\n## B\n- [ ] 1. C\n",
    "duplicate-id@6"
)]
#[case::another_code(
    "- [ ] 1. A\n<!-- plangate-ignore placeholder -->\n- [ ] 1. B\n",
    "unused-ignore?@2 duplicate-id@3"
)]
#[case::no_code("<!-- plangate-ignore -->\n- [ ] 1. A\n", "unused-ignore?@1")]
#[case::in_a_block(
    "- [ ] 1. A\n```\n<!-- plangate-ignore duplicate-id -->\n```\n- [ ] 1. B\n",
    "duplicate-id@5"
)]
#[case::in_a_code_span(
    "- [ ] 1. A\n- [ ] 1. Write `<!-- plangate-ignore duplicate-id -->`\n",
    "duplicate-id@2"
)]
fn ignore_comments(#[case] text: &str, #[case] expected: &str) {
    assert_faults(KIRO, text, &[], expected);
}

#[rstest]
#[case::dotted_numbers(
    SUPERPOWERS,
    "### Task 1.1 A\n- [ ] **Step 1.1** — B\n- [ ] **Step 1.2** — C\n### Task 1.2 D\n",
    ""
)]
#[case::notes(SUPERPOWERS, "# Conventions\n\nUse tabs.\n", "")]
#[case::a_plan_with_no_task(SUPERPOWERS, "# Cart Implementation Plan\n", "missing-section?@1")]
#[case::glued(SUPERPOWERS, "### Task 1: A\n\nCommit.### Task 2: B\n", "malformed-heading@3")]
#[case::a_heading_in_quotes(SUPERPOWERS, "### Task 1: A\n\nIt wrote \"Done.### Task 2: B\" there.\n", "")]
#[case::a_leading_zero(OPENSPEC_TASKS, "## 01. A\n- [ ] 1.1 B\n### 2. C\n- [ ] 2.1 D\n", "")]
#[case::a_heading_in_code(SUPERPOWERS, "### Task 1: A\n\nWrite `x.### Task 2: B`.\n", "")]
#[case::a_template("docs/superpowers/plans/plan-template.md", "### Task 1: [Component Name]\n", "")]
#[case::an_open_question(SPECKIT_PLAN, "**Testing**: NEEDS CLARIFICATION\n", "placeholder?@1")]
#[case::none_left(
    SPECKIT_PLAN,
    "- [x] All NEEDS CLARIFICATION resolved\n- No [NEEDS CLARIFICATION] markers\n",
    ""
)]
#[case::another_group(OPENSPEC_TASKS, "## 2. A\n- [ ] 1.1 B\n- [ ] 1.2 C\n", "misplaced-id?@2")]
#[case::a_longer_number(OPENSPEC_TASKS, "## 1. A\n- [ ] 11.1 B\n", "misplaced-id?@2")]
#[case::a_group_with_no_number(OPENSPEC_TASKS, "## 1. A\n- [ ] 1.1 B\n## Later\n- [ ] 2.1 C\n", "")]
#[case::a_grouped_change(
    "openspec/changes/q1/b/specs/loans/spec.md",
    "## ADDED Requirements\n",
    "will-not-apply@1"
)]
#[case::openspecs_own_purpose(
    "openspec/specs/b/spec.md",
    "## Purpose\nTBD - created by archiving change b.\n## Requirements\n",
    ""
)]
#[case::only_a_comment(
    "openspec/specs/b/spec.md",
    "## Purpose\n<!-- Say why -->\n## Requirements\n",
    "missing-section@1"
)]
#[case::chinese(
    DELTA,
    "## ADDED Requirements\n### Requirement: 续借\n系统必须允许续借。\n#### Scenario: S\n- a\n",
    ""
)]
fn other_documents(#[case] path: &str, #[case] text: &str, #[case] expected: &str) {
    assert_faults(path, text, &[], expected);
}

#[rstest]
#[case::the_documents_own("### Task 2: B", None)]
#[case::an_example("### Task 7: B", Some(Safety::Safe))]
fn a_fix_swallows_no_task(#[case] heading: &str, #[case] expected: Option<Safety>) {
    let text =
        format!("### Task 1: A\n\n```markdown\n# G\n\n```sh\na\n```\n\n{heading}\n\n```sh\nb\n```\n```\n");
    let report = check_with(SUPERPOWERS, &text, &[]);
    assert_eq!((report.valid, report.diagnostics[0].fix.as_ref().map(|fix| fix.safety)), (false, expected));
}

#[rstest]
#[case::glued("Commit.### Task 2: B", Some(Safety::Safe))]
#[case::after_a_space("See below. ### Task 2: B", None)]
fn only_a_glued_heading_is_moved(#[case] line: &str, #[case] expected: Option<Safety>) {
    let report = check_with(SUPERPOWERS, &format!("### Task 1: A\n\n{line}\n"), &[]);
    assert_eq!(faults(&report), "malformed-heading@3");
    assert_eq!(report.diagnostics[0].fix.as_ref().map(|fix| fix.safety), expected);
}

#[test]
fn a_document_with_errors_keeps_its_tree() {
    let report = check_with(SUPERPOWERS, "### Task 1: A\n- [ ] Write it\n- [x] Run it\n### Task 1: B\n", &[]);
    let steps = report.document.as_ref().unwrap().descendants().filter(|node| node.kind == "step");
    assert_eq!((report.valid, steps.map(|step| &*step.title).collect()), (false, vec!["Write it", "Run it"]));
}

#[rstest]
#[case::both_modify("a", "MODIFIED ", "be 21 days", "parallel-conflict?@3")]
#[case::one_removes("a", "REMOVED ", "go", "parallel-conflict?@3")]
#[case::the_same_text("a", "MODIFIED ", "be 28 days", "")]
#[case::archived("archive/a", "MODIFIED ", "be 21 days", "")]
#[case::its_own_saved_text("b", "MODIFIED ", "be 21 days", "")]
fn two_open_changes(#[case] change: &str, #[case] section: &str, #[case] text: &str, #[case] expected: &str) {
    let other =
        (format!("openspec/changes/{change}/specs/loans/spec.md"), requirement(section, "Period", text));
    assert_faults(
        DELTA,
        &requirement("MODIFIED ", "Period", "be 28 days"),
        &[(&other.0, &other.1)],
        expected,
    );
}

#[rstest]
#[case::in_a_broken_file("skip_specs: true\nschema: [\n", "will-not-apply@1")]
#[case::turned_off("schema: spec-driven\nskip_specs: false\n", "")]
fn a_delta_beside_skip_specs(#[case] settings: &str, #[case] expected: &str) {
    let delta = requirement("MODIFIED ", "Period", "be 28 days");
    assert_faults(DELTA, &delta, &[("openspec/changes/b/.openspec.yaml", settings)], expected);
}

#[rstest]
#[case::no_delta("design.md", "", "no delta")]
#[case::a_delta("specs/a/b/spec.md", "", "")]
#[case::none_is_needed(".openspec.yaml", "schema: spec-driven\nskip_specs: true\naffected_areas: [a]\n", "")]
#[case::areas_as_text(
    ".openspec.yaml",
    "schema: spec-driven\nskip_specs: true\naffected_areas: a\n",
    "a list"
)]
#[case::a_switch_in_quotes(".openspec.yaml", "schema: spec-driven\nskip_specs: 'true'\n", "true or false")]
#[case::not_yaml(".openspec.yaml", "schema: [\n", "YAML")]
fn the_folder_of_a_change(#[case] file: &str, #[case] text: &str, #[case] expected: &str) {
    let file = format!("openspec/changes/b/{file}");
    let report = check_with("openspec/changes/b/proposal.md", "## Why\n## What Changes\n", &[(&file, text)]);
    let messages: String = report.diagnostics.iter().map(|found| &*found.message).collect();
    assert!(messages.contains(expected) && messages.is_empty() == expected.is_empty(), "{report}");
}

#[rstest]
#[case::sound(gsd(2, "\"02-01\", 1-1", "b.py"), "")]
#[case::by_its_number_alone(gsd(1, "\"01\"", "c.py"), "parallel-conflict?@3")]
#[case::absent(gsd(2, "02-07", "c.py"), "unknown-reference@3")]
#[case::absent_from_an_earlier_phase(gsd(2, "01-07", "c.py"), "unknown-reference@3")]
#[case::in_an_archived_phase(gsd(2, "00-07, the database", "c.py"), "")]
#[case::one_wave_and_one_file(gsd(1, "", "./b.py"), "parallel-conflict?@4")]
#[case::the_file_of_another_phase(gsd(1, "", "a.py"), "")]
#[case::on_itself(gsd(2, "02-02", "c.py"), "dependency-cycle@3")]
#[case::a_key_that_is_not_yaml(gsd(2, "", "a/[id]/b.py"), "malformed-item?@4")]
#[case::another_key_is_not_yaml(format!("---\nwave: 2\nlinks: \"a\\.b\"\n---\n{TASK}"), "")]
#[case::cut_off(TASK.replace("</task>", ""), "malformed-item@1")]
#[case::not_closed(TASK.replace("</task>", "") + TASK, "malformed-item@1")]
#[case::no_action(TASK.replace("<action>B</action>", ""), "missing-section@1")]
#[case::a_name_as_an_attribute(TASK.replace("<name>Task 1: A</name>", "").replace("type=", "name="), "")]
#[case::on_one_line(TASK.replace('\n', ""), "")]
#[case::criteria_for_a_check(TASK.replace("verify", "acceptance_criteria"), "")]
#[case::a_checkpoint("<task type=\"checkpoint:decision\">\n<decision>A</decision>\n</task>\n".to_owned(), "")]
#[case::an_open_fence(TASK.replace('B', "\n```sh\nmake\n") + &TASK.replace('B', "\n```\na\n```\n"), "")]
#[case::a_task_in_an_example(TASK.replace('B', "\n```xml\n<task>\n</task>\n```\nUse `<task>`.\n"), "")]
fn gsd_plans(#[case] text: String, #[case] expected: &str) {
    assert_faults(GSD, &text, &[], expected);
}

#[test]
fn two_gsd_plans_in_a_circle() {
    let other = gsd(3, "02-02", "d.py");
    assert_faults(
        GSD,
        &gsd(2, "02-03", "c.py"),
        &[(".planning/phases/02-cart/02-03-PLAN.md", &other)],
        "dependency-cycle@3",
    );
}

#[rstest]
#[case::sound("Status: done", "[x] A (AC: #1-#2, all)", "done", "")]
#[case::no_such_criterion("Status: review", "[x] A (AC: 1, 3)", "review", "unknown-reference@11")]
#[case::an_open_task("Status: done", "[ ] A", "done", "inconsistent-status?@2")]
#[case::a_deferred_task("Status: done", "[ ] A (deferred)", "done", "")]
#[case::the_sprint_disagrees("**Status:** review", "[x] A", "done", "inconsistent-status?@2")]
#[case::in_other_words("Status: Ready for Review", "[x] A", "review # by A", "")]
fn bmad_stories(#[case] status: &str, #[case] task: &str, #[case] listed: &str, #[case] expected: &str) {
    let text = format!(
        "# Story 1.1: A\n{status}\n\n## Acceptance Criteria\n1. A\n   1. B\n   2. C\n   3. D\n2. E\n## Tasks\n- {task}\n"
    );
    let sprint =
        format!("location: {{root}}/a\ndevelopment_status:\n  1-1-cards: {listed}\n  1-1-cards-2: backlog\n");
    assert_faults(
        BMAD,
        &text,
        &[("_bmad-output/implementation-artifacts/sprint-status.yaml", &sprint)],
        expected,
    );
}

#[test]
fn tags_on_one_line_lie_within_their_parents() {
    crate::invariants::document("<task>\n<done><task><done><done>\n");
}
