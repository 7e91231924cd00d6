//! What the command does with no options, where a slip would cost a user's files.

use rstest::{Context, rstest};

use crate::shell::{assert_transcript, sh};

/// `plan ACTIONS` prints a plan that has no end line, and `pg COMMAND` runs on the plan in `../p` with the root `.`.
const PRELUDE: &str = r####"mkdir w; cd w; echo one > a
    plan() { printf "# T\n## Action Plan\n$1" | tr "'" '`'; }
    pg() { plangate "$@" --format coding --root . ../p; }
    DELETE="### 'DELETE'\n- File Path: a\n"; APPEND="### 'APPEND'\n- File Path: a\n'''\nx\n'''\n"
    RUN="### 'EXECUTE'\n- cwd: .\n- Timeout: 5\n- env:\n  - K: v\n'''sh\nmake\n'''\n"
"####;

#[rstest]
#[case::no_sign_of_an_end("plan \"$DELETE\" > ../p; pg check && pg apply; test -e a", 0)]
#[case::an_unknown_stop_reason("plan \"$DELETE\" > ../p; pg apply --stop-reason compaction", 1)]
#[case::undo("plan \"$DELETE\" > ../p; pg apply --stop-reason stop; plangate undo --root . && cat a", 0)]
#[case::nothing_to_undo("plangate undo --root .", 1)]
#[case::a_hazard_names_its_flag(
    "plan \"### 'READ'\\n- Resource: .env\\n\" | plangate check --format coding -",
    1
)]
#[case::only_a_hazard_is_allowed("plangate check a --allow unsafe-path", 2)]
#[case::denied_warnings_are_errors("grep -v Status ../good.md | plangate parse - --deny-warnings", 1)]
#[case::an_approver_sees_how_a_command_runs("plan \"$RUN\" > ../p; pg preview", 0)]
#[case::feedback_at_a_pause(
    "plan \"$APPEND$RUN$DELETE\" > ../p; pg apply --stop-reason stop --output-format agent",
    3
)]
#[case::a_preview_in_json("plan \"$DELETE\" > ../p; pg preview --output-format json 2>/dev/null", 0)]
#[case::an_approved_digest(
    "plan \"$DELETE\" > ../p; pg apply --stop-reason stop --expect $(pg preview 2>&1 | sed -n 's/^digest: //p')",
    0
)]
#[case::a_resume_past_the_end("plan \"$DELETE\" > ../p; pg preview --from 2", 2)]
#[case::hashes_from_above_the_root(
    "plan \"$DELETE\" > ../p; cd ..; printf '%064d  w/a\\n' 0 > seen; plangate check --format coding --root w --seen seen p",
    1
)]
#[case::a_withheld_diff_does_not_apply(
    "echo K=1 > .env; plan \"$APPEND### 'DELETE'\\n- File Path: .env\\n\" > ../p; pg preview | git apply 2> /dev/null; cat a .env",
    0
)]
#[case::a_secret_file_is_no_plan("echo K=1 > .env; ln -s .env p.md; plangate check .", 2)]
#[case::a_link_out_of_the_project("ln -s ../bad.md p.md; plangate fix .; plangate check ../bad.md", 1)]
#[case::a_link_within_it("mkdir d; cp ../good.md g; ln -s ../g d/p.md; plangate check d", 0)]
#[case::the_roots_policy_comes_first(
    "plan \"$DELETE\" > ../p; printf '[policy]\\nprotect = [\"a\"]' > plangate.toml; mkdir ../x; cd ../x; : > plangate.toml
     plangate check --format coding --root ../w ../p",
    1)]
#[case::init_below_a_policy(
    "printf '[policy]\\nmax-actions = 0' > plangate.toml; mkdir d; cd d; plangate init; plangate check ../../good.md",
    1
)]
#[case::prose_in_a_folder(
    "printf '# Outage\\n## Action plan\\n### 1. Research\\nLook.\\n### EXECUTE\\nRoll back.\\n' > p.md; plangate fix .",
    1
)]
#[case::a_runbook_in_a_folder(
    "printf '# Outage\\n## Action plan\\n### Execute\\n~~~sh\\nmake\\n~~~\\n### Tell users\\nBy mail.\\n' > p.md; plangate fix .",
    1
)]
#[case::the_end_line_can_be_copied_from_feedback(
    "plan \"$DELETE\" > ../p; pg apply --output-format agent",
    1
)]
#[case::a_read_is_still_due(
    "plan \"### 'READ'\\n- Resource: a\\n\" > ../p; pg apply --stop-reason stop --output-format agent",
    0
)]
#[case::an_apply_without_a_record_says_so(
    "plan \"$APPEND\" > ../p; export XDG_STATE_HOME=$PWD/state; pg apply --stop-reason stop",
    0
)]
#[case::a_plan_in_a_folder("sed 's/`READ`/Read/' ../good.md > p.md; cp ../bad.md .; plangate fix .", 0)]
#[case::an_answer_in_prose("echo 'Nothing to do.' | plangate check - --output-format agent", 1)]
#[case::a_committed_journal(
    "mkdir .plangate-apply; echo old > .plangate-apply/0.old; git init -q; plan \"$APPEND\" > ../p
     echo '{\"version\":1,\"files\":[{\"path\":\"b\",\"existed\":true,\"checksum\":null}],\"folders\":[]}' > .plangate-apply/journal
     git add -A; git -c user.name=a -c user.email=a@example.com commit -qm c; pg apply --stop-reason stop; test ! -e b",
    0)]
#[case::an_option_of_another_command("plangate check a --extend-safe-fixes stray-content", 2)]
#[case::an_option_without_effect("plangate check a --max-feedback 100", 2)]
#[case::a_fix_that_is_counted_as_safe(
    "(echo Sure.; cat ../good.md) | plangate parse - --extend-safe-fixes stray-content",
    1
)]
fn with_no_options(#[context] case: Context, #[case] script: &str, #[case] status: i32) {
    let run = sh(&format!("{PRELUDE}{script}"));
    assert_transcript(&case, script, run, status);
}
