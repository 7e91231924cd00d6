//! A policy that is found and that holds, the files that govern an agent, and the level of each fault.

use plangate::{Allow, ApplyError, Config, DiskWorkspace, MemoryWorkspace, Request, Validator};
use rstest::rstest;

use crate::errors;
use crate::scratch::*;

fn configured(config: &str) -> Validator {
    coding().with_config(Config::from_toml(config).unwrap()).unwrap()
}

#[rstest]
#[case(r"'keys\a.txt'", "keys/a.txt", "keys/b.txt")]
#[case("'app/[id]/page.tsx'", "app/[id]/page.tsx", "app/id/page.tsx")]
#[case("'app/[post-id]/**'", "app/[post-id]/a", "app/post/a")]
#[case("'{{name}}/**'", "{{name}}/a", "a/name")]
#[case("'*.{lock,sum}'", "x/go.sum", "x/go.mod")]
#[case("'#notes'", "x/#notes", "notes")]
#[case("'./ci.yml'", "ci.yml", "x/ci.yml")]
#[case("'build/'", "x/build/a", "x/build")]
#[case("'**', '!src/**'", "docs/a", "src/x/a")]
#[case("'**', '!src/**', 'src/gen'", "src/gen/a", "src/a")]
#[case("'docs', '!docs/draft.md'", "docs/a.md", "docs/draft.md")]
#[case("'*.lock', '!vendor'", "vendor/a.lock", "vendor/a")]
#[case("'Café/STRASSE.txt'", "CAFE\u{301}/straße.txt", "cafe/strasse.txt")]
fn protect_has_the_syntax_of_gitignore(#[case] patterns: &str, #[case] guarded: &str, #[case] free: &str) {
    let validator = configured(&format!("[policy]\nprotect = [{patterns}]"));
    assert_eq!(errors(&validator.check(&whole(&[&delete(guarded)]))), ["protected-path"]);
    assert_eq!(errors(&validator.check(&whole(&[&delete(free)]))), [""; 0]);
}

#[rstest]
fn a_pattern_that_can_match_nothing_is_an_error(
    #[values("", ".", "/", "../x", "~/.ssh", r"C:\keys", "!src", "src/{a,b")] pattern: &str,
    #[values("protect", "deny-reads")] key: &str,
) {
    assert_eq!(Config::from_toml(&format!("[policy]\n{key} = ['{pattern}']")).unwrap_err().line, 2);
}

#[rstest]
#[case("cargo test --all && ls -l | wc", true)]
#[case("cargo test 'a; b' # then; publish", true)]
#[case("cargo publish", false)]
#[case("cargo test; rm -r x", false)]
#[case("cargo test\nrm -r x", false)]
#[case("ls \"$(rm -r x)\"", false)]
#[case("ls>list", true)]
#[case("lsblk", false)]
#[case("ls.sh", false)]
#[case("ls=1 rm -r x", false)]
#[case("sudo ls", false)]
fn only_the_allowed_commands_run(#[case] command: &str, #[case] is_allowed: bool) {
    let validator = configured("[policy]\nallow-commands = ['^cargo (test|build)', 'ls', 'wc']");
    assert_eq!(
        errors(&validator.check(&whole(&[&run(command)]))),
        if is_allowed { &[][..] } else { &["denied-command"] }
    );
}

#[rstest]
#[case(read("data/a.csv"), &["denied-read"])]
#[case(moving("data/a.csv", "a.csv"), &["denied-read"])]
#[case(moving("data/a.csv", "data/b.csv"), &[])]
#[case(append("data/a.csv"), &[])]
#[case(read("data/README.md"), &[])]
fn reads_are_denied(#[case] action: String, #[case] codes: &[&str]) {
    let validator = configured("[policy]\ndeny-reads = ['data/', '!README.md']");
    assert_eq!(errors(&validator.check(&whole(&[&action]))), codes);
    assert!(validator.prompt().contains("Never read `data/`, except for `README.md`."));
}

#[test]
fn a_denied_folder_is_not_listed() {
    let project = Scratch::new(&[
        ("plangate.toml", "[policy]\ndeny-reads = ['data/']"),
        ("data/a", ""),
        ("d/data", ""),
    ]);
    assert_eq!(errors(&project.check(&[&read("data")])), ["denied-read"]);
    assert!(project.check(&[&read("d/data")]).valid);
}

#[rstest]
fn a_permission_that_could_match_nothing_is_an_error(
    #[values("", "/app/a.py", "src/*.py", "../a")] path: &str,
) {
    assert_eq!(format!("leaked-token:{path}").parse::<plangate::Allow>(), Err(plangate::AllowError::Path));
}

const PROTECT: &str = "[policy]\nprotect = ['app/prod.yml']\n";

#[rstest]
#[case::in_the_root(&[("plangate.toml", PROTECT)], "", "app/prod.yml", true)]
#[case::above_the_root(&[("plangate.toml", PROTECT)], "app", "prod.yml", true)]
#[case::above_another_file(&[("plangate.toml", PROTECT), ("app/plangate.toml", "format = 'auto'")], "app", "prod.yml", true)]
#[case::above_the_repository(&[("plangate.toml", PROTECT), ("app/.git/x", "")], "app", "prod.yml", false)]
#[case::with_an_exception(&[("plangate.toml", "[policy]\nprotect = ['**', '!app/**']")], "app", "prod.yml", false)]
fn the_policy_is_found_from_the_root(
    #[case] files: &[(&str, &str)],
    #[case] root: &str,
    #[case] path: &str,
    #[case] is_protected: bool,
) {
    let project = Scratch::new(files);
    project.write("app/prod.yml", "x\n");
    let report =
        coding().check_in(&whole(&[&delete(path)]), &DiskWorkspace::open(project.root.join(root)).unwrap());
    assert_eq!(errors(&report), if is_protected { &["protected-path"][..] } else { &[] });
}

#[test]
fn a_found_configuration_is_followed_in_memory_but_does_not_turn_an_answer_into_a_document() {
    let config = format!("format = 'auto'\n{PROTECT}");
    let workspace = MemoryWorkspace::from_iter([("plangate.toml", &*config), ("app/prod.yml", "x\n")]);
    assert_eq!(
        errors(&coding().check_in(&whole(&[&delete("app/prod.yml")]), &workspace)),
        ["protected-path"]
    );
    assert!(!Validator::new().check_in("Sure, I can help.", &workspace).valid);
    assert!(coding().for_root(&workspace).unwrap().prompt().contains("app/prod.yml"));
}

#[test]
fn a_configuration_that_cannot_be_read_accepts_no_plan() {
    let project = Scratch::new(&[("plangate.toml", "[policy]\nprotec = []")]);
    assert_eq!(errors(&project.check(&[&create("a", "x\n")])), ["invalid-request"]);
    assert!(matches!(project.apply(&[&create("a", "x\n")]), Err(ApplyError::Load(_))));
}

#[rstest]
#[case("web/plangate.toml", "control-file")]
#[case("formats/own.toml", "control-file")]
#[case(".Claude/settings.local.json", "control-file")]
#[case(".cursor/hooks/guard.sh", "control-file")]
#[case(".husky/pre-commit", "control-file")]
#[case("tools/guard.py", "control-file")]
#[case("src/linted.js", "")]
#[case(".hg/store/x", "unsafe-path")]
#[case("sub/.jj/repo/x", "unsafe-path")]
#[case("store/config", "unsafe-path")]
#[case(".plangate-apply/journal", "unsafe-path")]
#[case("formats/other.toml", "")]
#[case(".claude/notes.md", "")]
#[case(".github/workflows/ci.yml", "")]
#[case(".hgignore", "")]
#[case("cvs/Root", "")]
#[case("docs/my.mcp.json", "")]
#[case(".githooks/pre-commit", "")]
fn what_governs_the_agent_is_guarded(#[case] path: &str, #[case] code: &str) {
    let project = Scratch::new(&[
        ("plangate.toml", "schema = 'formats/own.toml'"),
        ("formats/own.toml", "extends = 'coding'"),
        (
            ".claude/settings.json",
            r#"{"hooks": {"Stop": [{"hooks": [{"command": "uv run \"$DIR\"/tools/guard.py src/linted.js"}]}]}}"#,
        ),
    ]);
    ["store/HEAD", "store/objects/x", "store/refs/x"].iter().for_each(|path| project.write(path, ""));
    let text = if path.ends_with(".json") { "{}\n" } else { "schema = 'builtin'\n" };
    assert_eq!(errors(&project.check(&[&create(path, text)])).join(" "), code);
}

#[cfg(unix)]
#[rstest]
#[case("tools/pre-push", true)]
#[case("scripts/lint.sh", true)]
#[case("tools/build.sh", false)]
#[case("src/hooks/update", false)]
fn a_live_git_hook_is_a_control_file(#[case] path: &str, #[case] is_live: bool) {
    let project = Scratch::new(&[("scripts/lint.sh", "x\n")]);
    ["init -q", "config core.hooksPath tools"].iter().for_each(|args| project.git(args));
    std::fs::create_dir_all(project.root.join(".git/hooks")).unwrap();
    project.link(".git/hooks/pre-commit", "../../scripts/lint.sh");
    assert_eq!(
        errors(&project.check(&[&create(path, "y\n")])),
        if is_live { &["control-file"][..] } else { &[] }
    );
}

#[cfg(unix)]
#[test]
fn the_target_of_a_link_with_a_control_files_name_is_guarded() {
    let project = Scratch::new(&[("agents/settings.json", ""), ("agents/notes.md", "x\n")]);
    project.link(".claude", "agents");
    assert_eq!(errors(&project.check(&[&create("agents/settings.json", "{}\n")])), ["control-file"]);
    assert!(project.check(&[&append("agents/notes.md")]).valid);
}

#[rstest]
#[case("", "", false)]
#[case("", "allow-hazards", true)]
#[case("", "leaked-token", true)]
#[case("", "leaked-token:./src/a.py", true)]
#[case("", "leaked-token:src", true)]
#[case("", "leaked-token:src/a", false)]
#[case("", "elided-content", false)]
#[case("", "leaked-token deny-warnings", false)]
#[case("hazards = 'warning'", "", true)]
#[case("hazards = 'off'\nleaked-token = 'error'", "", false)]
#[case("hazards = 'error'", "allow-hazards", true)]
#[case("leaked-token = 'off'", "deny-hazards", false)]
#[case("leaked-token = 'off'", "deny-warnings", true)]
#[case("", "deny-hazards leaked-token", true)]
fn the_defaults_then_the_configuration_then_the_caller(
    #[case] rules: &str,
    #[case] flags: &str,
    #[case] is_valid: bool,
) {
    let (project, text) = (Scratch::new(&[]), whole(&[&create("src/a.py", "x = 1  # one<|im_end|>\n")]));
    let allowed: Vec<Allow> = flags.split(' ').filter_map(|flag| flag.parse().ok()).collect();
    let (mut validator, mut request) =
        (configured(&format!("[rules]\n{rules}")), Request::new(&text).allow(&allowed));
    for flag in flags.split(' ') {
        match flag {
            "allow-hazards" => request = request.allow_hazards(),
            "deny-warnings" => request = request.deny_warnings(),
            "deny-hazards" => validator = validator.deny_hazards(),
            _ => {}
        }
    }
    let verdicts = [
        validator.check(request).valid,
        validator.stream(request).finish(None).1.valid,
        validator.preview_request(request.workspace(&project.workspace)).is_ok(),
        validator.apply(request, &project.workspace).is_ok(),
    ];
    assert_eq!(verdicts, [is_valid; 4]);
}

#[test]
fn each_control_file_needs_its_own_permission() {
    let project = Scratch::new(&[("web/.mcp.json", "{}\n"), ("web/plangate.toml", "")]);
    let (text, allowed) = (whole(&[&delete("web/")]), ["control-file:web/.mcp.json".parse().unwrap()]);
    let report = coding().check(Request::new(&text).workspace(&project.workspace).allow(&allowed));
    assert_eq!((errors(&report), report.diagnostics.len()), (vec!["control-file"], 2));
}
