//! The command, run by a shell in a scratch folder.

use std::fs;
use std::path::Path;
use std::process::Command;

use rstest::rstest;

/// Runs `script` beside `good.md` and `bad.md`, and returns its output and exit status.
pub(crate) fn sh(script: &str) -> (String, i32) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("good.md"), include_str!("../../docs/examples/plan.md")).unwrap();
    fs::write(folder.path().join("bad.md"), include_str!("../../docs/examples/misnested.md")).unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_plangate")).parent().unwrap();
    let (mut shell, state) = (Command::new("sh"), tempfile::tempdir().unwrap());
    shell
        .args(["-c", &format!("exec 2>&1; {script}")])
        .current_dir(folder.path())
        .env("XDG_STATE_HOME", state.path())
        .env_remove("CLICOLOR_FORCE");
    let output = shell
        .env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()))
        .output()
        .unwrap();
    (String::from_utf8_lossy(&output.stdout).into_owned(), output.status.code().unwrap())
}

#[rstest]
#[case::valid("plangate check good.md", 0, "1 plan checked: 1 valid")]
#[case::a_folder("plangate check .", 1, "2 plans checked: 1 valid, 1 invalid")]
#[case::ignored_files("echo bad.md > .gitignore; plangate check .", 0, "1 plan checked")]
#[case::included_files(
    "echo 'include = [\"g*.md\"]' > plangate.toml; mkdir sub; cd sub; plangate check ..",
    0,
    "1 plan checked"
)]
#[case::no_file_matched("mkdir empty; plangate check empty", 2, "no file matched")]
#[case::an_unreadable_file_stops_no_other("plangate check absent.md bad.md", 2, "misnested-fence")]
#[case::a_wrong_configuration(
    "echo '[rulez]' > plangate.toml; plangate check good.md",
    2,
    "plangate.toml:1:2: unknown key"
)]
#[case::a_wrong_root("plangate check good.md --root absent", 2, "cannot use the root absent")]
#[case::denied_warnings(
    "grep -v Status good.md | plangate check - --deny-warnings",
    1,
    "missing-recommended-field"
)]
#[case::json_by_path(
    "plangate check good.md bad.md --output-format json",
    1,
    "{\"version\":1,\"files\":[{\"path\":\"bad.md\""
)]
#[case::github("plangate check bad.md --output-format github", 1, "::error file=bad.md,line=16,")]
#[case::sarif("mv bad.md 'é b.md'; plangate check . --output-format sarif", 1, "\"uri\":\"%C3%A9%20b.md\"")]
#[case::colour("plangate check bad.md --color always", 1, "\x1b[")]
#[case::parse_refuses("plangate parse bad.md", 1, "\"plan\":null")]
#[case::parse_repairs("plangate parse --fix - < bad.md", 0, "\"fixes\":[{\"code\":\"misnested-fence\"")]
#[case::fix_filters("plangate fix - < bad.md 2>log | plangate check -", 0, "1 valid")]
#[case::fix_diff_applies(
    "plangate fix --diff bad.md > diff 2>log; ! plangate check bad.md && git apply diff && plangate check bad.md",
    0,
    "1 valid"
)]
#[case::fix_keeps_mode_and_link(
    "chmod 640 bad.md; ln -s bad.md link; plangate fix link && test -L link && plangate check bad.md && ls -l bad.md",
    0,
    "-rw-r-----"
)]
#[case::fix_keeps_encoding(
    "save() { sed 's/$/\r/' | iconv -f UTF-8 -t UTF-16; }; save < bad.md > win.md; plangate fix win.md && plangate fix - < bad.md | save | cmp - win.md",
    0,
    "1 file changed"
)]
#[case::a_read_only_file("chmod 444 bad.md; plangate fix bad.md", 2, "read-only")]
#[case::a_failed_write(
    "cp bad.md was; (ulimit -f 0; plangate fix bad.md); cmp bad.md was && ! ls -A | grep plangate-",
    0,
    "the file is unchanged"
)]
#[case::a_closed_pipe(
    "seq 99999 | sed 's/.*/Say: &/' > l.md; { plangate lesson l.md; echo status $? >&2; } | head -c 1 > one",
    0,
    "status 0"
)]
#[case::preview(
    "mkdir src; echo 'name = \"world\"' > src/main.py; plangate preview good.md --root . | git apply && cat src/main.py",
    0,
    "name = \"Ada\""
)]
#[case::a_stop_reason("plangate check good.md --stop-reason MAX_TOKENS", 1, "error[cut-off]")]
#[case::a_required_end("plangate check bad.md --require-end", 1, "error[cut-off]")]
#[case::the_prompt_asks_for_the_end("plangate prompt --require-end", 0, "<!-- end of plan -->")]
#[case::a_fix_names_its_witness("plangate fix bad.md", 0, "witness | the block is Markdown")]
#[case::tidy_reads_the_configured_schema(
    "printf 'extends = \"builtin\"\n[[action]]\nname = \"put\"' > s.toml; echo 'schema = \"s.toml\"' > plangate.toml; printf '### `put`\n```md\nNOTE: a\nTODO: b\n```\n' | plangate tidy --check -",
    0,
    "would tidy 0 of 1"
)]
#[case::denied_hazards(
    "sed 's/^pytest -q/&<|im_end|>/' good.md | plangate check - --deny-hazards",
    1,
    "error[leaked-token]"
)]
#[case::preview_names_what_it_left_out(
    "printf '[rules]\nfile-not-found = \"off\"' > plangate.toml; plangate preview good.md --root .",
    0,
    "could not be checked:\n  2. EDIT src/main.py"
)]
#[case::explain("plangate explain misnested-fense", 2, "did you mean `misnested-fence`?")]
#[case::completions("plangate completions bash", 0, "--unsafe-fixes")]
#[case::tidy_check("printf 'NOTE: a\\nTODO: b\\n' > n.md; plangate tidy --check n.md", 1, "would tidy n.md")]
#[case::a_dry_tidy_counts_the_old_lines(
    "printf 'Do:\n1. a\n\n```c\n```c\n```\n```\n' > n.md; plangate tidy --check n.md",
    1,
    "n.md:5:1"
)]
#[case::a_tidy_counts_the_new_lines(
    "printf 'Do:\n1. a\n\n```c\n```c\n```\n```\n' > n.md; plangate tidy n.md",
    1,
    "n.md:6:1"
)]
#[case::tidy_in_place("printf 'NOTE: a\\nTODO: b\\n' > n.md; plangate tidy n.md && cat n.md", 0, "- NOTE: a")]
#[case::tidy_rewrites_nothing_sound(
    "ln good.md twin; plangate tidy good.md && test good.md -ef twin",
    0,
    "tidied 0 of 1"
)]
#[case::lesson_on_other_bytes("printf 'Say: caf\\351' | plangate lesson - --deny-warnings", 1, "not UTF-8")]
fn transcripts(#[case] script: &str, #[case] status: i32, #[case] says: &str) {
    let (output, found) = sh(script);
    assert!(found == status && output.contains(says), "status {found}:\n{output}");
}

#[rstest]
fn no_name_or_text_forges_output(
    #[values("human", "json", "agent", "github", "sarif")] format: &str,
    #[values("check", "fix --unsafe-fixes", "tidy --check")] command: &str,
) {
    let hostile = "\x1b[2J\u{9b}\n::error::forged ##[error]";
    let write = format!("printf 'NOTE: a\\nTODO: b\\n\\n%s\\n' '{hostile}' | cat - bad.md > '{hostile}.md'");
    let (output, status) = sh(&format!("{write}; plangate {command} . '{hostile}' --output-format {format}"));
    assert!(status == 2 && output.contains("forged"), "{output}");
    assert!(!output.contains(['\x1b', '\u{9b}']) && !output.contains("##["), "{output}");
    assert!(output.lines().all(|line| !line.trim_start().starts_with("::error::")), "{output}");
}

#[rstest]
#[case::every_format(
    "plangate check --format auto .",
    0,
    "12 valid, 0 invalid (0 errors, 0 warnings); 1 other"
)]
#[case::one_format("plangate check --format kiro .", 0, "2 plans checked")]
#[case::a_users_format("plangate check --format auto --schema ../decisions.toml .", 0, "13 valid")]
#[case::from_a_subfolder(
    "cd .kiro/specs/g*; echo '_Requirements: 7.1_' >> tasks.md; plangate check --format auto tasks.md",
    1,
    "has no criterion"
)]
#[case::standard_input(
    "echo '- [ ] T1 [US9] a' | plangate check --format auto - --stdin-filename specs/001-gift-cards/tasks.md",
    1,
    "has no story"
)]
#[case::a_folder_as_neighbour(
    "cd specs/0*; rm spec.md; mkdir spec.md; plangate check --format auto tasks.md",
    1,
    "a folder"
)]
#[case::a_huge_neighbour(
    "cd specs/0*; dd of=spec.md bs=1024 seek=17000 count=0; plangate check --format auto tasks.md",
    1,
    "limit-exceeded"
)]
#[case::the_flag_is_suggested("plangate check execplans/*", 1, "--format execplan")]
#[case::an_unknown_format("plangate check --format kior .", 2, "kiro")]
#[case::a_copied_format("plangate formats kiro > k.toml; plangate check --schema k.toml .", 0, "2 valid")]
fn documents(#[case] script: &str, #[case] status: i32, #[case] expected: &str) {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/examples");
    let (output, found) = sh(&format!("cp -R '{examples}' .; cd examples/shop; {script}"));
    assert!(found == status && output.contains(expected), "{found}: {output}");
}

#[rstest]
#[case::applied("plangate apply good.md --root . && cat src/main.py", 0, "Now run 1 command")]
#[case::without_a_root("plangate preview good.md || plangate apply good.md", 2, "--root <DIR>")]
#[case::paused("plangate apply --root . --format coding two.md --stop-reason stop", 3, "go on with --from 2")]
#[case::as_json(
    "plangate apply --root . --format coding two.md --from 2 --stop-reason stop --output-format json",
    0,
    r#""applied":[{"path":"x","change":"create","executable":false,"moved_from":null}],"removed_folders":[],"commands":[],"next":null"#
)]
#[case::past_the_end("plangate apply --root . --format coding two.md --from 3", 2, "no action 3")]
#[case::a_warning_is_denied(
    "grep -v Status good.md | plangate apply - --root . --deny-warnings || grep world src/main.py",
    0,
    "0 files changed"
)]
#[case::a_failed_write(
    "(ulimit -f 0; plangate apply good.md --root .) | cat; ls -A | grep -c plangate",
    1,
    "nothing is changed"
)]
#[case::streamed(
    "plangate parse --stream - < good.md | cut -c 1-28",
    0,
    "{\"event\":\"action\",\"number\":2\n"
)]
#[case::feedback("plangate parse bad.md", 1, "\"feedback\":\"The plan was rejected")]
#[case::no_feedback("plangate parse good.md", 0, "\"feedback\":null")]
#[case::denied_feedback(
    "grep -v Status good.md | plangate check - --deny-warnings --output-format agent",
    1,
    "was rejected"
)]
#[case::one_unsafe_fix(
    "(echo Sure.; echo; cat good.md) | plangate parse - --fix --extend-safe-fixes stray-content",
    0,
    "\"valid\":true"
)]
#[case::a_preview_as_data(
    "plangate preview two.md --format coding --root . --output-format json",
    0,
    r#"{"action":2,"kind":"CREATE","paths":["x"],"commands":[]}"#
)]
#[case::forced_colour(
    "CLICOLOR_FORCE=1 plangate preview good.md --root . > d; git apply d && echo done",
    0,
    "done"
)]
#[case::in_a_subfolder(
    "git init -q; mkdir sub; cd sub; plangate preview ../two.md --format coding --root . |
     git apply --allow-empty --directory=\"$(git rev-parse --show-prefix)\"; cat x",
    0,
    "made"
)]
fn the_loop(#[case] script: &str, #[case] status: i32, #[case] expected: &str) {
    let two =
        "# T\n## Action Plan\n### `EXECUTE`\n```\nmake\n```\n### `CREATE`\n- File Path: x\n```\nmade\n```";
    let (output, found) =
        sh(&format!("mkdir src; echo 'name = \"world\"' > src/main.py; echo '{two}' > two.md; {script}"));
    assert!(found == status && output.contains(expected), "{found}: {output}");
}
