//! The format `tool-calls`: the shapes of a call, its exact strings, and whose fault an error is.

use plangate::{Config, MemoryWorkspace, Report, Request, Schema, ToolCalls, Validator};
use rstest::rstest;
use serde_json::{Value, json};

use crate::chat::format;
use crate::errors;
use crate::patches::result;
use crate::scratch::Scratch;

fn files() -> MemoryWorkspace {
    MemoryWorkspace::from_iter([("a", "one\ntwo 10\none\n"), ("open", "x"), ("crlf", "x\r\ny\r\n")])
}

fn call(name: &str, input: Value) -> Value {
    json!({"type": "tool_use", "id": "t1", "name": name, "input": input})
}

fn edit(path: &str, old: &str, new: &str) -> Value {
    call("Edit", json!({"file_path": path, "old_string": old, "new_string": new}))
}

fn insert(path: &str, line: i32, text: &str) -> Value {
    call(
        "str_replace_editor",
        json!({"command": "insert", "path": path, "insert_line": line, "insert_text": text}),
    )
}

fn check(text: &str) -> Report {
    format("tool-calls").check_in(text, &files())
}

const PATCH: &str = "*** Begin Patch\n*** Add File: n\n+x\n*** End Patch";
const ARGUMENTS: &str = r#"{"file_path": "n", "content": "x\n"}"#;

#[rstest]
#[case::one_call(call("Write", json!({"file_path": "n", "content": "x\n"})))]
#[case::beside_text(json!([{"type": "thinking", "thinking": PATCH}, {"type": "text", "text": "Here."}, edit("n", "", "x\n")]))]
#[case::chat_completions(json!([{"id": "c", "type": "function", "function": {"name": "write_file", "arguments": ARGUMENTS}}]))]
#[case::responses(json!([{"type": "reasoning"}, {"type": "function_call", "call_id": "c", "name": "Write", "arguments": ARGUMENTS}]))]
#[case::gemini(json!([{"text": "Here."}, {"functionCall": {"name": "write_file", "args": {"file_path": "n", "content": "x\n"}}}]))]
#[case::the_text_editor(call("str_replace_based_edit_tool", json!({"command": "create", "path": "n", "file_text": "x\n", "old_str": null})))]
#[case::a_command(call("apply_patch", json!({"command": ["apply_patch", PATCH]})))]
#[case::a_custom_tool(json!({"type": "custom_tool_call", "name": "apply_patch", "input": PATCH}))]
#[case::a_patch_as_an_argument(json!({"name": "apply_patch", "arguments": json!({"input": PATCH}).to_string()}))]
#[case::the_built_in_patch_tool(json!({"type": "apply_patch_call", "operation": {"type": "create_file", "path": "n", "diff": "+x\n"}}))]
fn a_call_is_read(#[case] calls: Value) {
    for text in [calls.to_string(), format!("\u{feff}{calls:#}\n").replace('\n', "\r\n")] {
        assert_eq!(result("tool-calls", Request::new(&text), &files()).as_deref(), Ok("n:x\n"));
    }
}

#[rstest]
#[case::no_break_is_added(call("Write", json!({"file_path": "n", "content": "x"})), "n:x")]
#[case::a_break_is_removed(edit("a", "10\n", "10, "), "a:one\ntwo 10, one\n")]
#[case::a_break_is_kept(edit("a", "two 10", ""), "a:one\n\none\n")]
#[case::a_break_is_added(edit("open", "x", "x\n"), "open:x\n")]
#[case::part_of_a_word_that_stays(edit("a", "two 1", "2\n1"), "a:one\n2\n10\none\n")]
#[case::the_files_endings(edit("crlf", "x\ny", "x\nz\ny"), "crlf:x\r\nz\r\ny\r\n")]
#[case::its_own_endings(edit("crlf", "x\r\ny\r\n", "x\ny\n"), "crlf:x\ny\n")]
#[case::a_lone_return(edit("open", "x", "x\ry"), "open:x\ry")]
#[case::all(call("replace", json!({"file_path": "a", "old_string": "one", "new_string": "1", "allow_multiple": true, "instruction": "Shorten."})), "a:1\ntwo 10\n1\n")]
#[case::in_order(call("MultiEdit", json!({"file_path": "a", "edits": [{"old_string": "two", "new_string": "one"}, {"old_string": "one", "new_string": "1", "replace_all": true}]})), "a:1\n1 10\n1\n")]
#[case::no_new_text(call("str_replace", json!({"path": "a", "old_str": " 10"})), "a:one\ntwo\none\n")]
#[case::at_the_start(insert("crlf", 0, "w\n"), "crlf:w\r\nx\r\ny\r\n")]
#[case::at_the_end(insert("open", 1, "y\n"), "open:x\ny\n")]
#[case::at_the_end_with_no_break(insert("crlf", 2, "z"), "crlf:x\r\ny\r\nz")]
#[case::the_same_line_twice(json!([insert("open", 0, "w\n"), insert("open", 2, "w\n")]), "open:w\nx\nw\n")]
fn strings_are_exact(#[case] calls: Value, #[case] expected: &str) {
    let calls = ToolCalls::new(&calls).unwrap();
    assert_eq!(result("tool-calls", Request::from(&calls), &files()).as_deref(), Ok(expected));
}

#[rstest]
#[case::two_places(edit("a", "one", "1"), "find-ambiguous", "replace_all")]
#[case::a_miss(call("str_replace", json!({"path": "a", "old_str": "six", "new_str": ""})), "find-not-found", "old_str: six")]
#[case::a_longer_number(edit("a", "two 1", "two 2"), "partial-match", "\"10\"")]
#[case::an_elision(
    edit("a", "two 10\n", "x\n// ... existing code ...\n"),
    "elided-content",
    "new_string: // ..."
)]
#[case::create_on_a_file(call("create", json!({"path": "a", "file_text": ""})), "file-exists", "edit it")]
#[case::past_the_end(insert("a", 4, "x\n"), "find-not-found", "3 lines")]
#[case::half_a_line(insert("a", 1, "x"), "invalid-value", "line break")]
#[case::a_negative_line(insert("a", -1, "x\n"), "invalid-value", "insert_line")]
#[case::an_unknown_tool(call("rewrite", json!({"file": "a"})), "unknown-action", "\"rewrite\"")]
#[case::an_unknown_command(call("str_replace_editor", json!({"command": "undo_edit", "path": "a"})), "unknown-action", "undo_edit")]
#[case::an_unknown_argument(call("Write", json!({"file_path": "a", "content": "x", "append": true})), "unknown-field", "append")]
#[case::no_content(call("Write", json!({"file_path": "a"})), "missing-field", "\"file_path\":\"a\"")]
#[case::content_as_an_object(call("Write", json!({"file_path": "n", "content": {}})), "invalid-value", "not a string")]
#[case::a_nul(call("Write", json!({"file_path": "n", "content": "\0"})), "invalid-value", "NUL")]
#[case::a_key_twice(json!({"name": "Write", "arguments": ARGUMENTS.replace('}', ", \"content\": \"\"}")}), "malformed-change", "twice")]
#[case::half_a_character(json!({"name": "Write", "arguments": ARGUMENTS.replace('x', "\\ud83d")}), "invalid-value", "surrogate")]
#[case::arguments_cut_off(json!({"name": "Write", "arguments": ARGUMENTS[..30]}), "cut-off", "arguments")]
#[case::unfinished(json!({"type": "function_call", "status": "incomplete", "name": "Write", "arguments": ARGUMENTS}), "cut-off", "incomplete")]
#[case::no_call(json!(7), "malformed-change", "the call: 7")]
#[case::no_patch(call("apply_patch", json!({"input": "Hello"})), "malformed-change", "no patch")]
#[case::a_faulty_patch(call("apply_patch", json!(PATCH.replace("+x", "x"))), "malformed-change", "\"x\"")]
#[case::a_patch_in_text(json!({"type": "text", "text": PATCH}), "wrong-format", "apply-patch")]
#[case::a_secret(call("view", json!({"path": ".env"})), "file-not-found", "secret-file")]
#[case::outside(edit("/etc/hosts", "a", "b"), "unsafe-path", "/etc/hosts")]
fn a_fault_names_its_call(#[case] faulty: Value, #[case] code: &str, #[case] says: &str) {
    let text = json!([edit("open", "x", "é"), faulty]).to_string();
    let report = check(&text);
    let (feedback, first) = (report.feedback(), &report.diagnostics[0]);
    assert!(
        errors(&report)[0] == code && feedback.contains(says) && feedback.contains(" in call 2"),
        "{feedback}"
    );
    assert!(report.diagnostics.iter().all(|found| found.call.as_ref().unwrap().index == 1));
    assert!(faulty.to_string().contains(&text[first.span.start.offset..first.span.end.offset]));
    assert_eq!(first.span.start.column, text[..first.span.start.offset].chars().count() + 1);
}

#[rstest]
#[case::cut_off(r#"[{"name": "Write", "input": {"file_path": "n", "content": "one "#, &["cut-off"])]
#[case::text_after_it("[{}] Done.", &["malformed-change"])]
#[case::in_a_fence("```json\n[{\"name\": \"view\", \"input\": {}}]\n```\n", &["malformed-change"])]
#[case::a_diff("--- a/a\n+++ b/a\n", &["wrong-format"])]
#[case::as_code("Edit(file_path=\"a\")", &["malformed-change"])]
#[case::a_placeholder("{name} is filled in later.", &[])]
#[case::no_call("[]", &[])]
#[case::prose("[This page](a.md) says why not.", &[])]
fn other_text_is_prose_or_an_error(#[case] text: &str, #[case] codes: &[&str]) {
    assert_eq!(errors(&check(text)), codes);
}

#[test]
fn whole_json_needs_no_stop_reason_and_a_policy_knows_its_actions() {
    let (scratch, calls) = (Scratch::new(&[]), edit("n", "", "x").to_string());
    let config = Config::from_toml("[policy]\ndeny-actions = [\"CREATE\"]\nprotect = [\"*.lock\"]").unwrap();
    let strict =
        Validator::new().with_schema(Schema::named("tool-calls").unwrap()).with_config(config).unwrap();
    assert_eq!(errors(&strict.check(&calls)), ["denied-action"]);
    let tools: Value = serde_json::from_str(&strict.prompt()).unwrap();
    assert!(tools[1]["description"].as_str().unwrap().contains("*.lock"));
    assert_eq!(tools[1]["input_schema"]["required"], json!(["file_path", "old_string", "new_string"]));
    format("tool-calls").apply(&calls, &scratch.workspace).unwrap();
    assert_eq!(scratch.text("n"), "x");
}

#[rstest]
#[case("", false)]
#[case("I have dropped main, which nothing calls.", true)]
fn only_the_models_own_words_explain_a_lost_definition(#[case] text: &str, #[case] is_valid: bool) {
    let files =
        MemoryWorkspace::from_iter([("main/a.py", "def keep():\n    return 1\n\ndef main():\n    go()\n")]);
    let write = call("Write", json!({"file_path": "main/a.py", "content": "def keep():\n    return 1\n"}));
    let calls = json!([{"type": "text", "text": text}, write]).to_string();
    assert_eq!(format("tool-calls").check_in(&calls, &files).valid, is_valid);
}
