//! A team adopts the gate: baselines, exclusions, nested configurations, and reports for CI.

use rstest::{Context, rstest};

use crate::gate::in_a_repository;
use crate::shell::assert_transcript;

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

#[rstest]
#[case::green("", 0)]
#[case::lines_move_and_boxes_are_ticked(r"tasks 'Text.\n\n- [x] 1. A\n- [x] 1. B\n'", 0)]
#[case::saved_on_windows(r"sed -i 's/$/\r/' $K/tasks.md plangate-baseline.json", 0)]
#[case::a_message_that_was_reworded("sed -i 's/is already/was once/' plangate-baseline.json", 1)]
#[case::a_message_about_another_id(r#"sed -i 's/task ."1/task \\"7/' plangate-baseline.json"#, 1)]
#[case::from_a_folder_below("cd .kiro", 0)]
#[case::a_new_fault(r#"tasks "$TWICE- [] 2. C\n""#, 1)]
#[case::one_more_of_the_same(r"tasks '- [ ] 1. A\n- [ ] 1. New\n- [ ] 1. B\n'", 1)]
#[case::the_same_in_another_file("cp -r $K .kiro/specs/b", 1)]
#[case::a_newer_version("sed -i 's/: 1,/: 2,/' plangate-baseline.json", 2)]
#[case::a_merge_conflict("echo '=======' >> plangate-baseline.json", 2)]
#[case::deleted("rm plangate-baseline.json", 2)]
fn after_init_only_new_faults_count(#[context] case: Context, #[case] change: &str, #[case] status: i32) {
    let script = &format!("{change}\ncheck .");
    let run = in_a_project(&format!("plangate init > /dev/null\n{script}"));
    assert_transcript(&case, script, run, status);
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
#[case::named("config; check . --write-baseline b.json; check . --baseline b.json", 0)]
#[case::new_faults_are_counted(
    "config; check . --write-baseline b.json; cp -r $K .kiro/specs/b; check . --write-baseline b.json",
    0
)]
#[case::another_fault_on_the_same_line_is_new(
    r"move() { printf '# T\n## Action Plan\n### `MOVE`\n- %s: a\n' $1 > p.md; }
move To; check p.md --format coding --write-baseline b.json; move From; check p.md --format coding --baseline b.json",
    1
)]
#[case::turned_off("plangate init; check . --no-baseline", 1)]
#[case::standard_input("plangate init; check --stdin-filename $K/tasks.md - < $K/tasks.md", 0)]
#[case::in_fix("plangate init; plangate fix .", 0)]
#[case::none_if_green("tasks '- [ ] 1. A'; plangate init; test ! -e plangate-baseline.json", 0)]
#[case::other_files_keep_theirs(
    "cp -r $K .kiro/specs/b; config; check . --write-baseline b.json; check $K --write-baseline b.json; check . --baseline b.json",
    0
)]
#[case::no_other_file_is_overwritten("config; echo mine > b; check . --write-baseline b; cat b", 0)]
#[case::parse_hides_nothing("plangate init; plangate parse $K/tasks.md", 1)]
fn baselines(#[context] case: Context, #[case] script: &str, #[case] status: i32) {
    let run = in_a_project(script);
    assert_transcript(&case, script, run, status);
}

#[rstest]
#[case::excluded(r#"config 'exclude = ["a/"]'; check . -v"#, 0)]
#[case::another_folder(r#"config 'exclude = ["/a/"]'; check ."#, 1)]
#[case::an_exception(r#"config 'exclude = [".kiro", "!tasks.md"]'; check ."#, 1)]
#[case::negated_in_include(r#"config 'include = ["**/*.md", "!**/tasks.md"]'; check ."#, 0)]
#[case::named_all_the_same(r#"config 'exclude = ["a/"]'; check $K/tasks.md"#, 1)]
#[case::named_by_pre_commit(r#"config 'exclude = ["a/"]'; check --only-plans $K/tasks.md"#, 0)]
#[case::pre_commit_knows_documents("check --only-plans $K/requirements.md", 0)]
#[case::pre_commit_knows_action_plans("cp ../bad.md .; check --only-plans bad.md", 1)]
#[case::no_plan_yet("rm -r .kiro; plangate init; check .", 0)]
#[case::no_plan_in_a_named_format("check . --format speckit", 2)]
#[case::other_markdown("config; echo Hi > README.md; check . --verbose", 1)]
#[case::a_warning_is_turned_off(r#"tasks ''; config '[rules]\nmissing-section = "off"'; check ."#, 0)]
#[case::its_errors_stay(r#"tasks '- [] 1. A'; config '[rules]\nmalformed-item = "off"'; check ."#, 1)]
#[case::a_curly_quote("echo 'format = “auto”' > plangate.toml; check .", 2)]
#[case::a_nested_configuration(r#"config; config '[rules]\nduplicate-id = "warning"' .kiro; check ."#, 0)]
#[case::a_linked_folder("config; mv $K feature; ln -s ../../feature $K; check .", 1)]
#[case::a_folder_under_two_names("config; ln -s a .kiro/specs/b; ln -s .. $K/up; check .", 1)]
#[case::another_letter_case("config; mv $K/tasks.md $K/Tasks.MD; check .", 1)]
#[case::a_note_in_another_encoding(r"config; tasks '- [ ] 1. A'; printf 'caf\351' > n.md; plangate fix .", 0)]
#[case::an_action_plan_that_is_cut_off("config; rm -r .kiro; head -n 8 ../good.md > a.md; check .", 1)]
#[case::a_record_with_a_rationale(
    r"config; rm -r .kiro; printf '# A\n- **Status:** new\n\n## Rationale\n```\nx\n```\n' > a.md; check .",
    0
)]
fn which_files_and_faults_count(#[context] case: Context, #[case] script: &str, #[case] status: i32) {
    let run = in_a_project(script);
    assert_transcript(&case, script, run, status);
}

#[rstest]
#[case::a_broken_neighbour(
    r"config; tasks '- [ ] 1. A\n  - _Requirements: 1.2_\n'; check $K/requirements.md",
    1
)]
#[case::not_the_neighbours_own_faults("config; check $K/requirements.md", 0)]
#[case::fix_in_check(
    r"config; tasks '- [ ] 1. A'; echo '###Requirement 2' >> $K/requirements.md; check . --fix && cat $K/requirements.md",
    0
)]
#[case::sarif_without_a_start(
    "plangate check . --format nope --output-format sarif > log; status=$?; sed 's/,\"results.*//' log; exit $status",
    2
)]
#[case::an_annotation_without_a_start("plangate check . --format nope --output-format github", 2)]
#[case::an_unreadable_file_hides_no_other(
    "config; ln -s gone b.md; plangate check . --output-format github",
    2
)]
#[case::a_nested_repository(
    "config; mkdir lib; mv .kiro lib; git init -q lib; plangate check . --output-format github",
    1
)]
fn reports_for_a_gate(#[context] case: Context, #[case] script: &str, #[case] status: i32) {
    let run = in_a_project(script);
    assert_transcript(&case, script, run, status);
}

#[rstest]
#[case::both_apply("", 1)]
#[case::an_own_code_is_lowered(r#"[rules]\nno-maybe = "off""#, 0)]
#[case::a_misspelt_one(r#"[rules]\nno-maybee = "off""#, 2)]
fn several_schemas(#[context] case: Context, #[case] rules: &str, #[case] status: i32) {
    let script = format!(
        r#"rule() {{ printf "extends = '$1'\n[[rule]]\nname = 'r'\nforbid = '$2'\ncode = 'no-$2'\nseverity = '$3'\nmessage = 'm'\nhelp = 'h'\n"; }}
        rule kiro maybe error > k.toml; rule openspec later warning > o.toml
        printf 'schema = ["k.toml", "o.toml"]\n{rules}' > plangate.toml
        tasks '- [ ] 1. maybe\n'; mkdir -p openspec/changes/c; tasks '- [ ] 1.1 later\n' openspec/changes/c; check ."#
    );
    let run = in_a_project(&script);
    assert_transcript(&case, rules, run, status);
}
