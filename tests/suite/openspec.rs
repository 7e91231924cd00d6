//! OpenSpec: what its own parser would misread, and what its archive step would refuse.

use plangate::{MemoryWorkspace, Report, Request, Safety, Schema, Validator};
use rstest::rstest;

use crate::documents::faults;

const MAIN: &str = include_str!("../../docs/examples/shop/openspec/specs/cart/spec.md");
const MAIN_PATH: &str = "openspec/specs/cart/spec.md";
const DELTA_PATH: &str = "openspec/changes/c/specs/cart/spec.md";
const RENAME: &str =
    "## RENAMED Requirements\n- FROM: `### Requirement: Checkout`\n- TO: `### Requirement: Pay`\n";
const REMOVE_ALL: &str =
    "## REMOVED Requirements\n### Requirement: Checkout\n### Requirement: Paper vouchers\n";

/// Five lines: a section with one requirement.
fn section(verb: &str, name: &str, scenario: &str) -> String {
    format!("## {verb} Requirements\n### Requirement: {name}\nIt SHALL.\n#### Scenario: {scenario}\n- a\n")
}

fn added() -> String {
    section("ADDED", "Cards", "S")
}

fn validator() -> Validator {
    Validator::new().with_schema(Schema::named("openspec").unwrap())
}

fn simulate(delta: &str, files: &[(&str, &str)]) -> Report {
    let workspace = MemoryWorkspace::from_iter(files.iter().copied());
    validator().check(Request::new(delta).path(DELTA_PATH).workspace(&workspace))
}

#[rstest]
#[case::added(added(), "")]
#[case::a_taken_name(section("ADDED", "Checkout", "S"), "will-not-apply@2")]
#[case::a_name_taken_but_for_case(section("ADDED", "checkout", "S"), "will-not-apply@2")]
#[case::added_again_unchanged(format!("## ADDED Requirements\n{}", &MAIN[MAIN.find("### R").unwrap()..]), "")]
#[case::modified(section("MODIFIED", "Checkout", "A card is accepted"), "")]
#[case::a_lost_scenario(section("MODIFIED", "Checkout", "S"), "will-not-apply@2")]
#[case::an_absent_name(section("MODIFIED", "Check out", "A card is accepted"), "will-not-apply@2")]
#[case::modified_by_its_new_name(RENAME.to_owned() + &section("MODIFIED", "Pay", "A card is accepted"), "")]
#[case::modified_by_its_old_name(RENAME.to_owned() + &section("MODIFIED", "Checkout", "A card is accepted"), "will-not-apply@2")]
#[case::half_a_rename(RENAME.replace("- TO", "Not to") + &added(), "will-not-apply@2")]
#[case::nothing_left(REMOVE_ALL.to_owned(), "will-not-apply@1")]
#[case::a_listed_removal("## REMOVED Requirements\n- `### Requirement: Checkout`\n".to_owned(), "")]
#[case::a_bare_removal("## REMOVED Requirements\n- Checkout\n".to_owned(), "malformed-item@2")]
#[case::a_remark_that_removes("## REMOVED Requirements\n### Requirement: Checkout\n- See\n  - `### Requirement: B`\n".to_owned(), "will-not-apply@4")]
#[case::closing_marks(added().replace("Requirements", "Requirements ##"), "malformed-heading@1")]
#[case::closing_marks_on_a_name(added().replace("Cards", "Cards ###"), "")]
#[case::nothing_is_removed(added() + "## REMOVED Requirements\n- None\n", "")]
#[case::a_removal_in_a_comment(added() + "<!--\n## REMOVED Requirements\n-->\n", "hidden-content@7")]
#[case::a_plain_comment(added() + "<!--\nREMOVED later\n-->\n", "")]
#[case::a_removal_in_a_sound_block(added() + "````md\n```\n" + REMOVE_ALL + "```\n````\n", "")]
#[case::a_removal_in_a_misnested_block(added() + "```md\n```sh\n```\n" + REMOVE_ALL + "```\n", "misnested-fence@6")]
#[case::a_bold_heading(added().replace("### Requirement: Cards", "**Requirement: Cards**"), "malformed-heading@2")]
#[case::an_indented_heading(added().replace("### R", " ### R"), "malformed-heading@2")]
#[case::no_scenario("## ADDED Requirements\n### Requirement: A\nIt SHALL.\n".to_owned(), "missing-section@2")]
#[case::not_binding(added().replace("SHALL", "may"), "missing-recommended-field?@2")]
fn a_delta_is_played_on_its_main_spec(#[case] delta: String, #[case] expected: &str) {
    let report = simulate(&delta, &[(MAIN_PATH, MAIN)]);
    assert_eq!(faults(&report), expected, "{report}");
}

#[test]
fn a_new_capability_takes_only_added() {
    assert_eq!(faults(&simulate(&added(), &[])), "");
    assert_eq!(faults(&simulate(&section("MODIFIED", "Cards", "S"), &[])), "will-not-apply@2");
}

#[test]
fn a_capability_can_be_retired() {
    let settings = ("openspec/changes/c/.openspec.yaml", "schema: spec-driven\nretire_capabilities: true\n");
    assert!(simulate(REMOVE_ALL, &[(MAIN_PATH, MAIN), settings]).valid);
    for wrong in ["created: yesterday", "goal: ["] {
        assert!(
            !simulate(REMOVE_ALL, &[(MAIN_PATH, MAIN), (settings.0, &format!("{}{wrong}", settings.1))])
                .valid
        );
    }
    assert!(
        !simulate(REMOVE_ALL, &[(MAIN_PATH, MAIN), (settings.0, &settings.1.replace("spec-", "absent-"))])
            .valid
    );
    assert!(!simulate(REMOVE_ALL, &[(MAIN_PATH, &format!("{MAIN}\n## Notes\nKeep.\n")), settings]).valid);
}

#[test]
fn a_broken_main_spec_blocks_the_change() {
    for broken in [MAIN.replace("## Purpose", "## About"), format!("{MAIN}### Notes\nWords.\n")] {
        let report = simulate(&added(), &[(MAIN_PATH, &broken)]);
        assert!(
            !report.valid && report.diagnostics[0].message.contains("must be repaired first"),
            "{report}"
        );
    }
    assert!(simulate(&added(), &[(MAIN_PATH, &format!("{MAIN}## Notes\n### More\n"))]).valid);
}

#[test]
fn an_archived_change_is_never_played() {
    let (delta, workspace) =
        (section("MODIFIED", "Gone", "S"), MemoryWorkspace::from_iter([(MAIN_PATH, MAIN)]));
    let request = Request::new(&delta).path("openspec/changes/archive/c/specs/cart/spec.md");
    assert_eq!(faults(&validator().check(request.workspace(&workspace))), "");
}

#[rstest]
#[case::a_heading_is_respelt("#### Requirement: Cards", true)]
#[case::bold_text_may_be_prose("**Requirement: Cards**", false)]
fn only_a_heading_is_fixed(#[case] written: &str, #[case] is_fixed: bool) {
    let slipped = added().replace("### Requirement: Cards", written);
    assert_eq!(validator().fix(&slipped, Safety::Safe).text, if is_fixed { added() } else { slipped });
}
