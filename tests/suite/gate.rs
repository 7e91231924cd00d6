//! The command as a gate and as an agent's hook, in a real git repository.

use rstest::{Context, rstest};
use serde_json::Value;

use crate::shell::{assert_transcript, sh};

pub(crate) fn in_a_repository(script: &str) -> (String, i32) {
    sh(&format!(
        "export HOME=$PWD XDG_CONFIG_HOME=$PWD; git init -q r; cd r; mkdir plans; cp ../*.md plans; {script}"
    ))
}

#[rstest]
#[case::in_dot_ignore("echo bad.md > .ignore", 1)]
#[case::tracked("git add .; echo bad.md > .gitignore", 1)]
#[case::tracked_in_an_ignored_folder(
    "mkdir plans/d; mv plans/bad.md plans/d; git add .; echo d > .gitignore",
    1
)]
#[case::named_above_the_repository("echo bad.md > ../.gitignore", 1)]
#[case::tracked_and_named_globally("git add .; mkdir ../git; echo bad.md > ../git/ignore", 1)]
#[case::a_link_under_include(
    "mv plans/bad.md b.txt; ln -s ../b.txt plans/b.md; echo 'include = [\"plans/*.md\"]' > plangate.toml",
    1
)]
#[case::a_broken_link("rm plans/bad.md; ln -s absent plans/b.md", 2)]
#[case::a_pattern_with_braces("echo '{{name' > .gitignore", 1)]
#[case::beside_an_ignored_file(
    "mkdir plans/d; mv plans/bad.md plans/d; touch plans/d/x; echo x > .gitignore",
    1
)]
#[case::untracked_and_ignored("echo bad.md > .gitignore", 0)]
#[case::in_an_ignored_folder("mkdir plans/d; mv plans/bad.md plans/d; echo d/ > .gitignore", 0)]
#[case::no_ignore("echo bad.md > .gitignore; set -- --no-ignore", 1)]
fn only_what_git_ignores_is_skipped(#[context] case: Context, #[case] setup: &str, #[case] status: i32) {
    let script = &format!("{setup}; plangate check plans --output-format concise \"$@\"");
    let run = in_a_repository(script);
    assert_transcript(&case, script, run, status);
}

/// `x.md` has braces and brackets, which SARIF must escape. The long list of rules in SARIF is left out.
#[rstest]
#[case::github("github")]
#[case::sarif("sarif")]
fn reports_count_from_the_top(#[context] case: Context, #[case] format: &str) {
    let script = &format!(
        "cd plans; (echo '{{0}}[a]'; cat good.md) > x.md; plangate check . --output-format {format}"
    );
    let (mut output, status) = in_a_repository(script);
    if format == "sarif" {
        output = format!("{:#}", serde_json::from_str::<Value>(&output).unwrap()["runs"][0]["results"]);
    }
    assert_transcript(&case, script, (output, status), 1);
}

#[rstest]
#[case::an_error("PostToolUse", "plans/bad.md", true)]
#[case::gemini("AfterTool", "plans/bad.md", true)]
#[case::a_warning("PostToolUse", ".kiro/specs/a/tasks.md", true)]
#[case::valid("PostToolUse", "plans/good.md", false)]
#[case::other_markdown("PostToolUse", "README.md", false)]
#[case::a_plan_in_another_kind_of_file("PostToolUse", "bad.txt", false)]
#[case::deleted("PostToolUse", "plans/gone.md", false)]
fn the_hook_speaks_only_of_plans(
    #[context] case: Context,
    #[case] event: &str,
    #[case] path: &str,
    #[case] replies: bool,
) {
    let files =
        "mkdir -p .kiro/specs/a; touch .kiro/specs/a/tasks.md; echo '```' > README.md; cp ../bad.md bad.txt";
    let call =
        format!(r#"{{"hook_event_name": "{event}", "cwd": "r", "tool_input": {{"file_path": "{path}"}}}}"#);
    let script = &format!("{files}; cd ..; echo '{call}' | plangate hook");
    let run = in_a_repository(script);
    assert_eq!(!run.0.is_empty(), replies, "{}", run.0);
    assert_transcript(&case, script, run, 0);
}

#[rstest]
#[case::init("plangate init", 0)]
#[case::then_check("echo Hello > README.md; plangate init; plangate check .", 0)]
#[case::never_overwrites("echo mine > plangate.toml; plangate init; cat plangate.toml", 0)]
fn setting_up(#[context] case: Context, #[case] script: &str, #[case] status: i32) {
    let run = in_a_repository(script);
    assert_transcript(&case, script, run, status);
}
