//! The command, run by a shell in a scratch folder.

use rstest::{Context, rstest};

use crate::shell::{assert_transcript, sh};

#[rstest]
#[case::valid("plangate check good.md", 0)]
#[case::a_folder("plangate check .", 1)]
#[case::ignored_files("echo bad.md > .gitignore; plangate check .", 0)]
#[case::included_files(
    "echo 'include = [\"g*.md\"]' > plangate.toml; mkdir sub; cd sub; plangate check ..",
    0
)]
#[case::no_file_matched("mkdir empty; plangate check empty", 2)]
#[case::an_unreadable_file_stops_no_other("plangate check absent.md bad.md", 2)]
#[case::a_wrong_configuration("echo '[rulez]' > plangate.toml; plangate check good.md", 2)]
#[case::a_wrong_root("plangate check good.md --root absent", 2)]
#[case::denied_warnings("grep -v Status good.md | plangate check - --deny-warnings", 1)]
#[case::json_by_path("plangate check good.md bad.md --output-format json", 1)]
#[case::github("plangate check bad.md --output-format github", 1)]
#[case::sarif(
    "mv bad.md 'é b.md'; plangate check . --output-format sarif | grep -o '\"uri\":\"[^\"]*\"' | uniq",
    0
)]
#[case::colour("plangate check bad.md --color always", 1)]
#[case::parse_refuses("plangate parse bad.md", 1)]
#[case::parse_repairs("plangate parse --fix - < bad.md", 0)]
#[case::fix_filters("plangate fix - < bad.md 2>log | plangate check -", 0)]
#[case::fix_diff_applies(
    "plangate fix --diff bad.md > diff 2>log; ! plangate check bad.md && git apply diff && plangate check bad.md",
    0
)]
#[case::fix_keeps_mode_and_link(
    "chmod 640 bad.md; ln -s bad.md link; plangate fix link && test -L link && plangate check bad.md && ls -l bad.md | cut -c 1-10",
    0
)]
#[case::fix_keeps_encoding(
    "save() { sed 's/$/\r/' | iconv -f UTF-8 -t UTF-16; }; save < bad.md > win.md; plangate fix win.md && plangate fix - < bad.md | save | cmp - win.md",
    0
)]
#[case::a_read_only_file("chmod 444 bad.md; plangate fix bad.md", 2)]
#[case::a_failed_write(
    "cp bad.md was; (ulimit -f 0; plangate fix bad.md); cmp bad.md was && ! ls -A | grep plangate-",
    0
)]
#[case::a_closed_pipe(
    "seq 99999 | sed 's/.*/Say: &/' > l.md; { plangate lesson l.md; echo status $? >&2; } | head -c 1 > one",
    0
)]
#[case::preview(
    "mkdir src; echo 'name = \"world\"' > src/main.py; plangate preview good.md --root . | git apply && cat src/main.py",
    0
)]
#[case::a_stop_reason("plangate check good.md --stop-reason MAX_TOKENS", 1)]
#[case::a_required_end("plangate check bad.md --require-end", 1)]
#[case::the_prompt_asks_for_the_end("plangate prompt --require-end", 0)]
#[case::a_fix_names_its_witness("plangate fix bad.md", 0)]
#[case::tidy_reads_the_configured_schema(
    "printf 'extends = \"builtin\"\n[[action]]\nname = \"put\"' > s.toml; echo 'schema = \"s.toml\"' > plangate.toml; printf '### `put`\n```md\nNOTE: a\nTODO: b\n```\n' | plangate tidy --check -",
    0
)]
#[case::denied_hazards("sed 's/^pytest -q/&<|im_end|>/' good.md | plangate check - --deny-hazards", 1)]
#[case::preview_names_what_it_left_out(
    "printf '[rules]\nfile-not-found = \"off\"' > plangate.toml; plangate preview good.md --root .",
    0
)]
#[case::explain("plangate explain misnested-fense", 2)]
#[case::completions("plangate completions bash | grep -o -e --unsafe-fixes | uniq", 0)]
#[case::tidy_check("printf 'NOTE: a\\nTODO: b\\n' > n.md; plangate tidy --check n.md", 1)]
#[case::a_dry_tidy_counts_the_old_lines(
    "printf 'Do:\n1. a\n\n```c\n```c\n```\n```\n' > n.md; plangate tidy --check n.md",
    1
)]
#[case::a_tidy_counts_the_new_lines(
    "printf 'Do:\n1. a\n\n```c\n```c\n```\n```\n' > n.md; plangate tidy n.md",
    1
)]
#[case::tidy_in_place("printf 'NOTE: a\\nTODO: b\\n' > n.md; plangate tidy n.md && cat n.md", 0)]
#[case::tidy_rewrites_nothing_sound("ln good.md twin; plangate tidy good.md && test good.md -ef twin", 0)]
#[case::lesson_on_other_bytes("printf 'Say: caf\\351' | plangate lesson - --deny-warnings", 1)]
fn commands(#[context] case: Context, #[case] script: &str, #[case] status: i32) {
    let run = sh(script);
    assert_transcript(&case, script, run, status);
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
#[case::every_format("plangate check --format auto .", 0)]
#[case::one_format("plangate check --format kiro .", 0)]
#[case::a_users_format("plangate check --format auto --schema ../decisions.toml .", 0)]
#[case::from_a_subfolder(
    "cd .kiro/specs/g*; echo '_Requirements: 7.1_' >> tasks.md; plangate check --format auto tasks.md",
    1
)]
#[case::standard_input(
    "echo '- [ ] T1 [US9] a' | plangate check --format auto - --stdin-filename specs/001-gift-cards/tasks.md",
    1
)]
#[case::a_folder_as_neighbour(
    "cd specs/0*; rm spec.md; mkdir spec.md; plangate check --format auto tasks.md",
    1
)]
#[case::a_huge_neighbour(
    "cd specs/0*; dd of=spec.md bs=1024 seek=17000 count=0 2> /dev/null; plangate check --format auto tasks.md",
    1
)]
#[case::the_flag_is_suggested("plangate check execplans/*", 1)]
#[case::an_unknown_format("plangate check --format kior .", 2)]
#[case::a_copied_format("plangate formats kiro > k.toml; plangate check --schema k.toml .", 0)]
fn documents(#[context] case: Context, #[case] script: &str, #[case] status: i32) {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/examples");
    let run = sh(&format!("cp -R '{examples}' .; cd examples/shop; {script}"));
    assert_transcript(&case, script, run, status);
}

#[rstest]
#[case::applied("plangate apply good.md --root . && cat src/main.py", 0)]
#[case::without_a_root("plangate preview good.md || plangate apply good.md", 2)]
#[case::paused("plangate apply --root . --format coding two.md --stop-reason stop", 3)]
#[case::as_json(
    "plangate apply --root . --format coding two.md --from 2 --stop-reason stop --output-format json",
    0
)]
#[case::past_the_end("plangate apply --root . --format coding two.md --from 3", 2)]
#[case::a_warning_is_denied(
    "grep -v Status good.md | plangate apply - --root . --deny-warnings || grep world src/main.py",
    0
)]
#[case::a_failed_write("(ulimit -f 0; plangate apply good.md --root .) | cat; ls -A | grep -c plangate", 1)]
#[case::streamed("plangate parse --stream - < good.md | cut -c 1-28", 0)]
#[case::feedback("plangate parse bad.md", 1)]
#[case::no_feedback("plangate parse good.md", 0)]
#[case::denied_feedback("grep -v Status good.md | plangate check - --deny-warnings --output-format agent", 1)]
#[case::one_unsafe_fix(
    "(echo Sure.; echo; cat good.md) | plangate parse - --fix --extend-safe-fixes stray-content",
    0
)]
#[case::a_preview_as_data("plangate preview two.md --format coding --root . --output-format json", 0)]
#[case::forced_colour("CLICOLOR_FORCE=1 plangate preview good.md --root . > d; git apply d && echo done", 0)]
#[case::in_a_subfolder(
    "git init -q; mkdir sub; cd sub; plangate preview ../two.md --format coding --root . |
     git apply --allow-empty --directory=\"$(git rev-parse --show-prefix)\"; cat x",
    0
)]
fn the_loop(#[context] case: Context, #[case] script: &str, #[case] status: i32) {
    let two =
        "# T\n## Action Plan\n### `EXECUTE`\n```\nmake\n```\n### `CREATE`\n- File Path: x\n```\nmade\n```";
    let run =
        sh(&format!("mkdir src; echo 'name = \"world\"' > src/main.py; echo '{two}' > two.md; {script}"));
    assert_transcript(&case, script, run, status);
}
