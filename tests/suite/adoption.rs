//! A team adopts the gate: baselines, exclusions, nested configurations, and reports for CI.

use rstest::rstest;

use crate::gate::in_a_repository;

/// A repository with one Kiro feature. `tasks` writes its list, and `check` prints one line for each fault.
fn in_a_project(script: &str) -> (String, i32) {
    in_a_repository(&format!(
        r##"rm -r plans; K=.kiro/specs/a; mkdir -p $K
        tasks() {{ printf "# Tasks\n\n$1" > ${{2:-$K}}/tasks.md; }}
        check() {{ plangate check --output-format concise "$@"; }}
        config() {{ printf "format = 'auto'\n$1" > ${{2:-.}}/plangate.toml; }}
        printf '### Requirement 1\n\n1. It SHALL work\n' > $K/requirements.md
        TWICE='- [ ] 1. A\n- [ ] 1. B\n'; tasks "$TWICE"; {script}"##
    ))
}

fn assert_run(script: &str, status: i32, expected: &str) {
    let (output, found) = in_a_project(script);
    assert!(found == status && output.contains(expected), "{found}: {output}");
}

#[rstest]
#[case::green("", 0, "1 known fault in the baseline")]
#[case::lines_move_and_boxes_are_ticked(r"tasks 'Text.\n\n- [x] 1. A\n- [x] 1. B\n'", 0, "1 known fault")]
#[case::saved_on_windows(r"sed -i 's/$/\r/' $K/tasks.md plangate-baseline.json", 0, "1 known fault")]
#[case::from_a_folder_below("cd .kiro", 0, "1 known fault")]
#[case::a_new_fault(r#"tasks "$TWICE- [] 2. C\n""#, 1, "tasks.md:5:1: error[malformed-item]")]
#[case::one_more_of_the_same(
    r"tasks '- [ ] 1. A\n- [ ] 1. New\n- [ ] 1. B\n'",
    1,
    "tasks.md:4:1: error[duplicate-id]"
)]
#[case::the_same_in_another_file("cp -r $K .kiro/specs/b", 1, "specs/b/tasks.md:4:1")]
#[case::a_newer_version("sed -i 's/: 1,/: 2,/' plangate-baseline.json", 2, "format version 2 is unknown")]
#[case::a_merge_conflict("echo '=======' >> plangate-baseline.json", 2, "cannot use the baseline")]
#[case::deleted("rm plangate-baseline.json", 2, "cannot read")]
fn after_init_only_new_faults_count(#[case] change: &str, #[case] status: i32, #[case] expected: &str) {
    assert_run(&format!("plangate init > /dev/null\n{change}\ncheck ."), status, expected);
}

#[test]
fn a_baseline_has_a_version_and_a_line_for_each_fault() {
    let (output, status) =
        in_a_project("config; check . --write-baseline b.json > /dev/null 2>&1 && cat b.json");
    let expected = r#"{
  "version": 1,
  "files": {
    ".kiro/specs/a/tasks.md": [
      {"code":"duplicate-id","message":"there is already a task \"1\"","text":"- [ ] 1. B"}
    ]
  }
}
"#;
    assert_eq!((output.as_str(), status), (expected, 0));
}

#[rstest]
#[case::named("config; check . --write-baseline b.json; check . --baseline b.json", 0, "1 known fault")]
#[case::turned_off("plangate init; check . --no-baseline", 1, "error[duplicate-id]")]
#[case::standard_input(
    "plangate init; check --stdin-filename $K/tasks.md - < $K/tasks.md",
    0,
    "1 known fault"
)]
#[case::in_fix("plangate init; plangate fix .", 0, "1 known fault")]
#[case::none_if_green(
    "tasks '- [ ] 1. A'; plangate init; test ! -e plangate-baseline.json",
    0,
    "Found 2 files"
)]
#[case::other_files_keep_theirs(
    "cp -r $K .kiro/specs/b; config; check . --write-baseline b.json; check $K --write-baseline b.json; check . --baseline b.json",
    0,
    "2 known faults"
)]
#[case::no_other_file_is_overwritten("config; echo mine > b; check . --write-baseline b; cat b", 0, "\nmine")]
#[case::parse_hides_nothing("plangate init; plangate parse $K/tasks.md", 1, "duplicate-id")]
fn baselines(#[case] script: &str, #[case] status: i32, #[case] expected: &str) {
    assert_run(script, status, expected);
}

#[rstest]
#[case::excluded(
    r#"config 'exclude = ["a/"]'; check . -v"#,
    0,
    "passed over .kiro/specs/a/tasks.md: excluded"
)]
#[case::another_folder(r#"config 'exclude = ["/a/"]'; check ."#, 1, "duplicate-id")]
#[case::an_exception(r#"config 'exclude = [".kiro", "!tasks.md"]'; check ."#, 1, "1 file excluded")]
#[case::negated_in_include(
    r#"config 'include = ["**/*.md", "!**/tasks.md"]'; check ."#,
    0,
    "1 file excluded"
)]
#[case::named_all_the_same(r#"config 'exclude = ["a/"]'; check $K/tasks.md"#, 1, "duplicate-id")]
#[case::named_by_pre_commit(
    r#"config 'exclude = ["a/"]'; check --only-plans $K/tasks.md"#,
    0,
    "no plan found"
)]
#[case::pre_commit_knows_documents("check --only-plans $K/requirements.md", 0, "1 valid")]
#[case::pre_commit_knows_action_plans("cp ../bad.md .; check --only-plans bad.md", 1, "misnested-fence")]
#[case::no_plan_yet("rm -r .kiro; plangate init; check .", 0, "no plan found")]
#[case::no_plan_in_a_named_format("check . --format speckit", 2, "no file matched")]
#[case::other_markdown(
    "config; echo Hi > README.md; check . --verbose",
    1,
    "passed over README.md: in no format"
)]
#[case::a_warning_is_turned_off(
    r#"tasks ''; config '[rules]\nmissing-section = "off"'; check ."#,
    0,
    "0 warnings"
)]
#[case::its_errors_stay(
    r#"tasks '- [] 1. A'; config '[rules]\nmalformed-item = "off"'; check ."#,
    1,
    "error[malformed-item]"
)]
#[case::a_curly_quote("echo 'format = “auto”' > plangate.toml; check .", 2, "U+201C, a curly quote")]
#[case::a_nested_configuration(
    r#"config; config '[rules]\nduplicate-id = "warning"' .kiro; check ."#,
    0,
    "warning[duplicate-id]"
)]
#[case::a_linked_folder("config; mv $K feature; ln -s ../../feature $K; check .", 1, "2 plans checked")]
#[case::a_folder_under_two_names(
    "config; ln -s a .kiro/specs/b; ln -s .. $K/up; check .",
    1,
    "2 plans checked"
)]
#[case::another_letter_case("config; mv $K/tasks.md $K/Tasks.MD; check .", 1, "duplicate-id")]
#[case::a_note_in_another_encoding(
    r"config; tasks '- [ ] 1. A'; printf 'caf\351' > n.md; plangate fix .",
    0,
    "1 other file"
)]
#[case::an_action_plan_that_is_cut_off(
    "config; rm -r .kiro; head -n 8 ../good.md > a.md; check .",
    1,
    "a.md:"
)]
#[case::a_record_with_a_rationale(
    r"config; rm -r .kiro; printf '# A\n- **Status:** new\n\n## Rationale\n```\nx\n```\n' > a.md; check .",
    0,
    "no plan found"
)]
fn which_files_and_faults_count(#[case] script: &str, #[case] status: i32, #[case] expected: &str) {
    assert_run(script, status, expected);
}

#[rstest]
#[case::a_broken_neighbour(
    r"config; tasks '- [ ] 1. A\n  - _Requirements: 1.2_\n'; check $K/requirements.md",
    1,
    ".kiro/specs/a/tasks.md:4:1: error[unknown-reference]"
)]
#[case::not_the_neighbours_own_faults("config; check $K/requirements.md", 0, "1 plan checked")]
#[case::fix_in_check(
    r"config; tasks '- [ ] 1. A'; echo '###Requirement 2' >> $K/requirements.md; check . --fix && cat $K/requirements.md",
    0,
    "\n### Requirement 2"
)]
#[case::sarif_without_a_start(
    "plangate check . --format nope --output-format sarif",
    2,
    "\"executionSuccessful\":false"
)]
#[case::an_annotation_without_a_start(
    "plangate check . --format nope --output-format github",
    2,
    "::error title=plangate::there"
)]
#[case::an_unreadable_file_hides_no_other(
    "config; ln -s gone b.md; plangate check . --output-format github",
    2,
    "duplicate-id"
)]
#[case::a_nested_repository(
    "config; mkdir lib; mv .kiro lib; git init -q lib; plangate check . --output-format github",
    1,
    "file=lib/.kiro"
)]
fn reports(#[case] script: &str, #[case] status: i32, #[case] expected: &str) {
    assert_run(script, status, expected);
}

#[rstest]
#[case::both_apply("", 1, "error[no-maybe]")]
#[case::the_other_too("", 1, "warning[no-later]")]
#[case::an_own_code_is_lowered(r#"[rules]\nno-maybe = "off""#, 0, "1 warning")]
#[case::a_misspelt_one(r#"[rules]\nno-maybee = "off""#, 2, "did you mean `no-maybe`")]
fn several_schemas(#[case] rules: &str, #[case] status: i32, #[case] expected: &str) {
    let script = format!(
        r#"rule() {{ printf "extends = '$1'\n[[rule]]\nname = 'r'\nforbid = '$2'\ncode = 'no-$2'\nseverity = '$3'\nmessage = 'm'\nhelp = 'h'\n"; }}
        rule kiro maybe error > k.toml; rule openspec later warning > o.toml
        printf 'schema = ["k.toml", "o.toml"]\n{rules}' > plangate.toml
        tasks '- [ ] 1. maybe\n'; mkdir -p openspec/changes/c; tasks '- [ ] 1.1 later\n' openspec/changes/c; check ."#
    );
    assert_run(&script, status, expected);
}
