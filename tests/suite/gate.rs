//! The command as a gate and as an agent's hook, in a real git repository.

use rstest::{Context, rstest};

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

#[rstest]
#[case::github("github", "::error file=plans/bad.md,line=16,")]
#[case::the_place_is_in_the_message("github", "::plans/bad.md:16:1: misnested-fence: the block")]
#[case::sarif("sarif", "\"uri\":\"plans/bad.md\"")]
#[case::a_fix("sarif", "\"insertedContent\":{\"text\":\"````")]
#[case::escapes("sarif", r"{{0}}\\[a\\]")]
fn reports_count_from_the_top(#[case] format: &str, #[case] expected: &str) {
    let script =
        format!("cd plans; (echo '{{0}}[a]'; cat good.md) > x.md; plangate check . --output-format {format}");
    let (output, _) = in_a_repository(&script);
    assert!(output.contains(expected), "{output}");
}

#[rstest]
#[case::an_error("PostToolUse", "plans/bad.md", "{\"decision\":\"block\",\"reason\":\"plangate checked")]
#[case::gemini(
    "AfterTool",
    "plans/bad.md",
    "{\"hookSpecificOutput\":{\"additionalContext\":\"plangate checked"
)]
#[case::a_warning("PostToolUse", ".kiro/specs/a/tasks.md", "{\"hookSpecificOutput\"")]
#[case::valid("PostToolUse", "plans/good.md", "")]
#[case::other_markdown("PostToolUse", "README.md", "")]
#[case::a_plan_in_another_kind_of_file("PostToolUse", "bad.txt", "")]
#[case::deleted("PostToolUse", "plans/gone.md", "")]
fn the_hook_speaks_only_of_plans(#[case] event: &str, #[case] path: &str, #[case] start: &str) {
    let files =
        "mkdir -p .kiro/specs/a; touch .kiro/specs/a/tasks.md; echo '```' > README.md; cp ../bad.md bad.txt";
    let call =
        format!(r#"{{"hook_event_name": "{event}", "cwd": "r", "tool_input": {{"file_path": "{path}"}}}}"#);
    let (output, status) = in_a_repository(&format!("{files}; cd ..; echo '{call}' | plangate hook"));
    assert!(status == 0 && output.starts_with(start) && output.is_empty() == start.is_empty(), "{output}");
}

#[rstest]
#[case::init("plangate init", 0)]
#[case::then_check("echo Hello > README.md; plangate init; plangate check .", 0)]
#[case::never_overwrites("echo mine > plangate.toml; plangate init; cat plangate.toml", 0)]
fn setting_up(#[context] case: Context, #[case] script: &str, #[case] status: i32) {
    let run = in_a_repository(script);
    assert_transcript(&case, script, run, status);
}
