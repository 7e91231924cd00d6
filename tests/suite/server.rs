//! The language server, through its standard input and output.

use plangate::{Request, Rule, Safety, Validator};
use rstest::rstest;
use serde_json::{Value, json};

use crate::editor::{Editor, apply_edits, framed, summary};

const GOOD: &str = include_str!("../../docs/examples/plan.md");
const BAD: &str = include_str!("../../docs/examples/misnested.md");
const TASKS: &str = ".kiro/specs/cards/tasks.md";
const REQUIREMENTS: &str = ".kiro/specs/cards/requirements.md";
const TASKS_TEXT: &str = include_str!("../../docs/examples/shop/.kiro/specs/gift-cards/tasks.md");
const REQUIREMENTS_TEXT: &str =
    include_str!("../../docs/examples/shop/.kiro/specs/gift-cards/requirements.md");
const NOTHING: [&str; 0] = [];

fn without_second_criterion() -> String {
    REQUIREMENTS_TEXT.lines().filter(|line| !line.starts_with("2.")).map(|line| format!("{line}\n")).collect()
}

fn with_open_tasks() -> Editor {
    let mut editor = Editor::start(&[(TASKS, TASKS_TEXT), (REQUIREMENTS, REQUIREMENTS_TEXT)]);
    editor.open(TASKS, TASKS_TEXT);
    assert_eq!(editor.news(), ["tasks.md:"]);
    editor
}

fn on_lines(first: u32, last: u32, only: Value) -> Value {
    let range = json!({"start": {"line": first, "character": 0}, "end": {"line": last, "character": 0}});
    json!({"range": range, "context": {"diagnostics": [], "only": only}})
}

#[test]
fn the_unsaved_text_is_checked_and_not_the_file() {
    let mut editor = Editor::start(&[("plan.md", GOOD)]);
    editor.open("plan.md", BAD);
    let published = editor.messages().remove(0)["params"].take();
    let (found, expected) = (&published["diagnostics"][0], &Validator::new().check(BAD).diagnostics[0]);
    assert_eq!((&published["version"], &found["severity"]), (&json!(1), &json!(1)));
    assert_eq!(found["range"]["start"], json!({"line": 15, "character": 0}));
    assert_eq!(found["message"], format!("{}\nhelp: {}", expected.message, expected.help.as_ref().unwrap()));
    assert_eq!(found["relatedInformation"][0]["location"]["range"]["start"]["line"], 18);

    editor.change("plan.md", json!({"text": GOOD}));
    assert_eq!(editor.news(), ["plan.md:"]);
}

#[test]
fn a_flood_of_faults_and_tasks_is_cut_short() {
    let mut editor = Editor::start(&[]);
    editor.open(TASKS, &"- [ ] 1. A\n".repeat(10_002));
    let found = editor.messages()[0]["params"]["diagnostics"].take();
    assert!(found[999]["message"].to_string().contains("and 9001 more") && found[1000].is_null());
    assert_eq!(editor.ask("documentSymbol", TASKS, json!({})).as_array().unwrap().len(), 10_000);
}

#[test]
fn a_change_may_have_a_range() {
    let mut editor = with_open_tasks();
    let at = |line, character| json!({"line": line, "character": character});
    editor.change(TASKS, json!({"range": {"start": at(4, 6), "end": at(4, 6)}, "text": "😀 "}));
    editor.change(TASKS, json!({"range": {"start": at(4, 24), "end": at(4, 25)}, "text": "7"}));
    let message = editor.messages().pop().unwrap()["params"]["diagnostics"][0]["message"].to_string();
    assert!(message.contains(r#"requirement \"7.1\""#), "{message}");
}

#[test]
fn a_rule_links_to_its_explanation() {
    let mut editor = Editor::start(&[]);
    editor.open("plan.md", BAD);
    let link = editor.messages()[0]["params"]["diagnostics"][0]["codeDescription"]["href"].take();
    let page = url::Url::parse(link.as_str().unwrap()).unwrap().to_file_path().unwrap();
    assert!(std::fs::read_to_string(page).unwrap().starts_with("## misnested-fence\n"));
}

#[test]
fn an_explanation_is_no_plan() {
    let mut editor = Editor::start(&[]);
    let pages: Vec<_> = include_str!("../../docs/reference/rules.md").split("\n- **Severity:**").collect();
    assert!(pages.len() > Rule::all().count());
    pages.iter().zip(0..).for_each(|(page, number)| editor.open(&format!("{number}.md"), page));
    assert_eq!(editor.news(), NOTHING);
}

#[rstest]
#[case::no_configuration(None, "README.md", include_str!("../../README.md"), None)]
#[case::an_unclosed_fence_in_prose(Some("format = 'auto'"), "notes.md", "# Notes\n```\nx\n", None)]
#[case::prose_under_a_format_of_answers(Some("format = 'coding'"), "README.md", "# Shop\n", None)]
#[case::prose_under_a_format_of_documents(Some("format = 'kiro'"), "README.md", "# Shop\n", None)]
#[case::not_markdown(None, "plan.txt", BAD, None)]
#[case::excluded(Some("exclude = ['old/']"), "old/plan.md", BAD, None)]
#[case::not_excluded(Some("exclude = ['old/']"), "new/plan.md", BAD, Some("misnested-fence"))]
#[case::not_included(Some("include = ['plans/*.md']"), "plan.md", BAD, None)]
#[case::included_prose(Some("include = ['plans/*.md']"), "plans/a.md", "# Shop\n", Some("missing-section"))]
#[case::in_a_folder_that_is_not_saved_yet(Some("include = ['new/*.md']"), "new/a/plan.md", BAD, None)]
#[case::a_name_with_escapes(None, "my plans/é #1%.md", BAD, Some("misnested-fence"))]
#[case::without_a_name(None, "untitled:1", BAD, Some("misnested-fence"))]
#[case::prose_without_a_name(None, "untitled:1", "# Shop\n", None)]
#[case::policy(Some("[policy]\nprotect = ['src/']"), "plan.md", GOOD, Some("protected-path"))]
fn only_plans_get_diagnostics(
    #[case] config: Option<&str>,
    #[case] path: &str,
    #[case] text: &str,
    #[case] code: Option<&str>,
) {
    let mut editor = Editor::start(&Vec::from_iter(config.map(|text| ("plangate.toml", text))));
    editor.open(path, text);
    let first_code = |message: &Value| message["params"]["diagnostics"][0]["code"].clone();
    let found: Vec<_> = editor.messages().iter().map(first_code).collect();
    assert_eq!(found, Vec::from_iter(code));
    editor.close(path);
    assert_eq!(editor.messages().len(), found.len());
}

#[test]
fn a_plan_that_becomes_prose_loses_its_diagnostics() {
    let mut editor = Editor::start(&[]);
    editor.open("a.md", BAD);
    assert_eq!(editor.news(), ["a.md: misnested-fence"]);
    for expected in [&["a.md:"][..], &NOTHING] {
        editor.change("a.md", json!({"text": "# Notes\n"}));
        assert_eq!(editor.news(), expected);
    }
}

#[test]
fn an_unsaved_neighbour_counts_until_it_is_closed() {
    let mut editor = with_open_tasks();
    editor.open(REQUIREMENTS, REQUIREMENTS_TEXT);
    assert_eq!(editor.news(), ["requirements.md:"]);
    editor.change(REQUIREMENTS, json!({"text": without_second_criterion()}));
    assert_eq!(editor.news(), ["requirements.md:", "tasks.md: unknown-reference"]);
    editor.close(REQUIREMENTS);
    assert_eq!(editor.news(), ["requirements.md:", "tasks.md:"]);
}

#[test]
fn a_neighbour_may_lie_in_a_folder_that_is_not_saved_yet() {
    let mut editor = Editor::start(&[]);
    editor.open(TASKS, TASKS_TEXT);
    assert_eq!(editor.news(), ["tasks.md: file-not-found"]);
    editor.open(REQUIREMENTS, REQUIREMENTS_TEXT);
    assert_eq!(editor.news(), ["requirements.md:", "tasks.md:"]);
}

#[cfg(unix)]
#[test]
fn a_neighbour_may_be_open_under_another_name() {
    let mut editor = with_open_tasks();
    editor.project.link("specs", ".kiro/specs");
    editor.open("specs/cards/requirements.md", &without_second_criterion());
    assert_eq!(editor.news().last().unwrap(), "tasks.md: unknown-reference");
    let found = editor.ask("definition", TASKS, json!({"position": {"line": 4, "character": 22}}));
    assert_eq!(found["uri"], editor.uri("specs/cards/requirements.md"));
}

#[rstest]
#[case::a_neighbour(REQUIREMENTS, Some(without_second_criterion()), "tasks.md: unknown-reference")]
#[case::a_deleted_neighbour(REQUIREMENTS, None, "tasks.md: file-not-found")]
#[case::a_new_configuration(".kiro/plangate.toml", Some("exclude = ['specs/']".to_owned()), "tasks.md:")]
fn a_change_on_disk_is_noticed(
    #[case] path: &str,
    #[case] text: Option<String>,
    #[case] expected: &str,
    #[values(true, false)] editor_reports_it: bool,
) {
    let mut editor = with_open_tasks();
    match text {
        // A file that is written in place would be empty for a moment.
        Some(text) => {
            editor.project.write("new", text);
            std::fs::rename(editor.project.root.join("new"), editor.project.root.join(path)).unwrap();
        }
        None => std::fs::remove_file(editor.project.root.join(path)).unwrap(),
    }
    if editor_reports_it {
        editor.notify(
            "workspace/didChangeWatchedFiles",
            json!({"changes": [{"uri": editor.uri(path), "type": 2}]}),
        );
        assert_eq!(editor.news(), [expected]);
    } else {
        assert_eq!(summary(&editor.next()), expected);
    }
}

#[test]
fn a_baseline_hides_known_faults_and_their_fixes_but_no_new_one() {
    let mut editor = Editor::start(&[("plangate.toml", "baseline = 'known.json'"), ("sub/plan.md", BAD)]);
    editor.project.write("sub/plangate.toml", "");
    let mut record = std::process::Command::new(env!("CARGO_BIN_EXE_plangate"));
    record.args(["check", ".", "--write-baseline", "known.json"]).current_dir(&editor.project.root);
    assert!(record.output().unwrap().status.success());

    editor.open("sub/plan.md", &format!("\n\n{BAD}"));
    editor.open("sub/other.md", BAD);
    assert_eq!(editor.news(), ["plan.md:", "other.md: misnested-fence"]);
    assert_eq!(editor.ask("codeAction", "sub/plan.md", on_lines(0, 99, Value::Null)), json!([]));
}

#[rstest]
#[case::a_mistake("[rulez]", "unknown key")]
#[case::an_absent_baseline("baseline = 'known.json'", "known.json")]
#[case::an_absent_schema("schema = 'own.toml'", "own.toml")]
fn broken_settings_are_reported_once_and_can_be_corrected(#[case] config: &str, #[case] cause: &str) {
    let mut editor = Editor::start(&[("plangate.toml", config)]);
    editor.open("plan.md", BAD);
    editor.open("README.md", "# Shop\n");
    let messages = editor.messages();
    assert_eq!(
        Vec::from_iter(messages.iter().map(summary)),
        ["window/showMessage", "plan.md: invalid-request"]
    );
    assert!(messages.iter().all(|it| it.to_string().contains(cause)), "{messages:?}");
    editor.project.write("plangate.toml", "");
    assert_eq!(summary(&editor.next()), "plan.md: misnested-fence");
}

#[rstest]
#[case::a_fence("plan.md", BAD.to_owned())]
#[case::crlf("plan.md", BAD.replace('\n', "\r\n"))]
#[case::a_byte_order_mark("plan.md", format!("\u{feff}{BAD}"))]
#[case::after_emoji(REQUIREMENTS, format!("# Cards 🎁\nWrap 🎁🎁.{}", &REQUIREMENTS_TEXT[REQUIREMENTS_TEXT.find("### Req").unwrap()..]))]
fn a_fix_gives_the_text_of_the_command(
    #[case] path: &str,
    #[case] text: String,
    #[values(Value::Null, json!(["quickfix"]), json!(["source.fixAll"]))] only: Value,
) {
    let mut editor = Editor::start(&[]);
    editor.open(path, &text);
    let actions = editor.ask("codeAction", path, on_lines(0, 99, only));
    assert_eq!(actions.as_array().unwrap().len(), 1, "{actions}");
    let fixed = apply_edits(&text, &actions[0]["edit"]["changes"][editor.uri(path)]);
    assert_eq!(
        fixed,
        Validator::new().detect_format().fix(Request::new(&text).path(path), Safety::Safe).text
    );
    editor.change(path, json!({"text": fixed}));
    assert_eq!(editor.messages()[0]["params"]["diagnostics"], json!([]));
}

#[rstest]
#[case::on_another_line(BAD.to_owned(), on_lines(0, 3, Value::Null))]
#[case::of_another_kind(BAD.to_owned(), on_lines(0, 99, json!(["refactor", "quick", "source.fixAll.other"])))]
#[case::a_guess(GOOD.replace("## Action Plan\n", "## Action Plan\nSure!\n"), on_lines(0, 99, json!(["quickfix", "source"])))]
fn other_fixes_are_not_offered(#[case] text: String, #[case] params: Value) {
    assert!(Validator::new().check(&text).diagnostics[0].fix.is_some());
    let mut editor = Editor::start(&[]);
    editor.open("plan.md", &text);
    assert_eq!(editor.ask("codeAction", "plan.md", params), json!([]));
}

#[test]
fn a_fix_names_the_version_that_it_is_for() {
    let mut editor = Editor::spawn(&[]);
    editor.request(
        "initialize",
        json!({"capabilities": {"workspace": {"workspaceEdit": {"documentChanges": true}}}}),
    );
    editor.open("plan.md", GOOD);
    editor.change("plan.md", json!({"text": BAD}));
    let actions = editor.ask("codeAction", "plan.md", on_lines(15, 15, Value::Null));
    assert_eq!(actions[0]["edit"]["documentChanges"][0]["textDocument"]["version"], 2);
}

fn outline(symbols: &Value, indent: &str) -> String {
    let row = |it: &Value| {
        let (name, range) = (it["name"].as_str().unwrap(), &it["range"]);
        let children = outline(&it["children"], &format!("{indent}  "));
        format!("{indent}{name} {}-{}\n{children}", range["start"]["line"], range["end"]["line"])
    };
    symbols.as_array().into_iter().flatten().map(row).collect()
}

#[rstest]
#[case::tasks(
    TASKS,
    TASKS_TEXT,
    "Implementation Plan 0-6\n  1 Take gift cards 2-6\n    1.1 Lower the total 3-4\n    1.2 Test an empty card 5-6\n"
)]
#[case::a_title_that_holds_its_id(TASKS, "- [ ] 1.1 Drop API 1.1\n", "1.1 Drop API 1.1 0-0\n")]
#[case::an_invalid_action_plan("plan.md", BAD, "CREATE docs/run.md 12-20\n")]
#[case::prose("README.md", "# Shop\n- [ ] Milk\n", "")]
fn tasks_and_actions_form_the_outline(#[case] path: &str, #[case] text: &str, #[case] expected: &str) {
    let mut editor = Editor::start(&[]);
    editor.open(path, text);
    assert_eq!(outline(&editor.ask("documentSymbol", path, json!({})), ""), expected);
}

const SPECKIT_TASKS: &str = "specs/001-cards/tasks.md";
const DELTA: &str = "openspec/changes/c/specs/cart/spec.md";

/// `|` is the cursor.
#[rstest]
#[case::a_criterion(TASKS, "- [ ] 1. A\n  - _Requirements: 1.1, 1.|2_", Some("requirements.md:11"))]
#[case::after_an_emoji(TASKS, "- [ ] 1. 😀😀😀😀😀 _Requirements: |1.1, 1.2_", Some("requirements.md:10"))]
#[case::a_requirement(TASKS, "- [ ] 1. A\n  - _Requirements: |1_", Some("requirements.md:4"))]
#[case::the_end_of_a_range(TASKS, "- [ ] 1. A\n  - _Requirements: 1.1-|1.2_", Some("requirements.md:11"))]
#[case::an_unknown_id(TASKS, "- [ ] 1. A\n  - _Requirements: 1.1, |9.9_", None)]
#[case::a_number_in_prose(TASKS, "- [ ] 1. Move to API |1.2 _Requirements: 1.1_", None)]
#[case::in_a_code_block(TASKS, "- [ ] 1. A\n```\n_Requirements: |1.1_\n```", None)]
#[case::a_story(SPECKIT_TASKS, "- [ ] T001 [|US1] A", Some("spec.md:4"))]
#[case::a_task(SPECKIT_TASKS, "- [ ] T001 A\n- [ ] T002 B (depends on T0|01)", Some("tasks.md:0"))]
#[case::a_requirement_in_prose(SPECKIT_TASKS, "- [ ] T001 A, for F|R-002.", Some("spec.md:11"))]
#[case::a_range_in_prose(SPECKIT_TASKS, "- [ ] T001 A, for FR-001-|FR-002", Some("spec.md:11"))]
#[case::a_story_in_prose(SPECKIT_TASKS, "- [ ] T001 A, after U|S1", Some("spec.md:4"))]
#[case::a_folder(SPECKIT_TASKS, "- [ ] T001 A, in src/T0|01/a.py", None)]
#[case::a_longer_id(SPECKIT_TASKS, "- [ ] T001 A, for F|R-0021", None)]
#[case::a_removed_requirement(DELTA, "## REMOVED Requirements\n### Requirement: P|ay", Some("spec.md:2"))]
#[case::a_modified_requirement(
    DELTA,
    "## MODIFIED Requirements\n|### Requirement: Pay\nIt SHALL.",
    Some("spec.md:2")
)]
#[case::an_added_requirement(DELTA, "## ADDED Requirements\n|### Requirement: Pay\nIt SHALL.", None)]
fn an_id_leads_to_its_definition(#[case] path: &str, #[case] marked: &str, #[case] expected: Option<&str>) {
    let mut editor = Editor::start(&[
        (REQUIREMENTS, REQUIREMENTS_TEXT),
        ("specs/001-cards/spec.md", include_str!("../../docs/examples/shop/specs/001-gift-cards/spec.md")),
        ("openspec/specs/cart/spec.md", "# Cart\n## Requirements\n### Requirement: Pay\nIt SHALL pay.\n"),
    ]);
    editor.open(path, &marked.replace('|', ""));
    let before: Vec<_> = marked.split('|').next().unwrap().split('\n').collect();
    let position =
        json!({"line": before.len() - 1, "character": before.last().unwrap().encode_utf16().count()});
    let found = editor.ask("definition", path, json!({"position": position}));
    let name = found["uri"].as_str().and_then(|uri| uri.rsplit('/').next());
    assert_eq!(name.map(|name| format!("{name}:{}", found["range"]["start"]["line"])).as_deref(), expected);
}

#[rstest]
#[case::not_json(framed("{nope"), "error -32700 for null")]
#[case::empty(framed(""), "error -32700 for null")]
#[case::not_utf8(framed(b"{\"method\":\"\xff\"}"), "error -32700 for null")]
#[case::deep(framed("[".repeat(100_000)), "error -32700 for null")]
#[case::no_method(framed(r#"{"id":7}"#), "error -32600 for 7")]
#[case::a_list(framed(r#"["exit"]"#), "error -32600 for null")]
#[case::an_id_that_is_an_object(framed(r#"{"id":{},"method":"shutdown"}"#), "error -32600 for null")]
#[case::an_unknown_method(framed(r#"{"id":7,"method":"x"}"#), "error -32601 for 7")]
#[case::wrong_params(
    framed(r#"{"id":7,"method":"textDocument/definition","params":3}"#),
    "error -32602 for 7"
)]
#[case::a_wrong_notification(framed(r#"{"method":"textDocument/didOpen"}"#), "window/logMessage")]
#[case::no_length(b"Content-Type: x\r\n\r\n{\"a\": 1}".into(), "error -32700 for null")]
#[case::a_length_in_words(b"Content-Length: two\r\n\r\n{}".into(), "error -32700 for null")]
#[case::a_length_past_the_limit(b"Content-Length: 99999999999\r\n\r\n{}".into(), "error -32700 for null")]
#[case::a_length_that_is_too_short(b"Content-Length: 3\r\n\r\n{\"a\": 1}".into(), "error -32700 for null")]
#[case::no_header(b"{\"id\": 7}\n".into(), "error -32700 for null")]
fn a_malformed_message_gets_an_error_and_the_server_goes_on(#[case] bytes: Vec<u8>, #[case] expected: &str) {
    let mut editor = Editor::start(&[]);
    editor.write(&bytes);
    editor.open("plan.md", BAD);
    assert_eq!(editor.news(), [expected, "plan.md: misnested-fence"]);
}

#[rstest]
#[case::an_unknown_notification(framed(r#"{"method":"$/x"}"#))]
#[case::a_response(framed(r#"{"id":1,"result":null}"#))]
#[case::more_headers(b"content-length: 14\r\nContent-Type: a/b\r\n\r\n{\"method\":\"x\"}".into())]
fn an_unusual_message_is_no_error(#[case] bytes: Vec<u8>) {
    let mut editor = Editor::start(&[]);
    editor.write(&bytes);
    assert_eq!(editor.news(), NOTHING);
}

#[test]
fn requests_are_served_between_initialize_and_shutdown() {
    let mut editor = Editor::spawn(&[]);
    let codes = ["shutdown", "initialize", "initialize", "shutdown", "shutdown"]
        .map(|method| editor.request(method, Value::Null)["error"]["code"].as_i64());
    assert_eq!(codes, [Some(-32002), None, Some(-32600), None, Some(-32600)]);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.quit(), 0);
}

#[test]
fn the_server_ends_with_its_input() {
    assert_eq!(Editor::start(&[]).quit(), 1);
}
