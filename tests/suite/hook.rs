//! `plangate hook`, with the events of each agent.

use std::io::Write;
use std::process::{Command, Stdio};

use rstest::{Context, rstest};
use serde_json::{Value, json};

use crate::scratch::Scratch;
use crate::shell::assert_output;

const CODE: &str = "function pay() {\n  check();\n  charge();\n  send();\n}\n";
const ELIDED: &str = "function pay() {\n  log();\n  // ... existing code ...\n}\n";
const BROKEN: &str = "function pay() {\n  if (due) {\n  check();\n  charge();\n  send();\n}\n";
const TASKS: &str = ".kiro/specs/gifts/tasks.md";
const REQUIREMENTS: &str = ".kiro/specs/gifts/requirements.md";

fn project() -> Scratch {
    let steps: String = (0..40).map(|step| format!("step {step}\n")).collect();
    let scratch =
        Scratch::new(&[("a.js", CODE), ("steps.txt", &steps), ("src/b.js", CODE), (".git/HEAD", "")]);
    scratch.write(
        REQUIREMENTS,
        "# Requirements\n\n### Requirement 1\n\n1. WHEN a buyer pays THEN the shop SHALL send a card\n",
    );
    scratch.write(
        TASKS,
        "# Tasks\n\n- [x] 1. Send it\n  - _Requirements: 1.1_\n- [x] 2. Wrap it\n  - _Requirements: 2.2_\n",
    );
    scratch.write("plangate.toml", "[policy]\nprotect = [\"*.lock\"]\n");
    scratch
}

/// The hook's standard output and standard error. Its status must be 0.
fn run(scratch: &Scratch, args: &[&str], event: &str) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plangate"));
    command.arg("hook").args(args).current_dir(&scratch.root).env_remove("CLAUDE_PROJECT_DIR");
    let mut hook =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _ = hook
        .stdin
        .take()
        .unwrap()
        .write_all(event.replace("{root}", scratch.root.to_str().unwrap()).as_bytes());
    let output = hook.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// The reply, or null if the hook is silent.
fn reply(scratch: &Scratch, event: &Value) -> Value {
    let (out, err) = run(scratch, &[], &event.to_string());
    assert_eq!(err, "");
    if out.is_empty() { Value::Null } else { serde_json::from_str(&out).unwrap() }
}

fn claude(event: &str, tool: &str, input: Value) -> Value {
    json!({"cwd": "{root}", "hook_event_name": event, "tool_name": tool, "tool_input": input})
}

fn with(mut event: Value, key: &str, value: Value) -> Value {
    event[key] = value;
    event
}

fn write(path: &str, text: &str) -> Value {
    claude("PreToolUse", "Write", json!({"file_path": path, "content": text}))
}

fn edit(event: &str, path: &str, old: &str, new: &str) -> Value {
    claude(event, "Edit", json!({"file_path": path, "old_string": old, "new_string": new}))
}

fn codex(event: &str, files: &str) -> Value {
    let input = json!({"command": format!("*** Begin Patch\n{files}*** End Patch\n")});
    with(claude(event, "apply_patch", input), "turn_id", json!("1"))
}

/// The event with which an agent is about to write a whole file.
fn write_in(agent: &str, path: &str, text: &str) -> Value {
    let added: String = text.lines().map(|line| format!("+{line}\n")).collect();
    match agent {
        "claude" => write(&format!("{{root}}/{path}"), text),
        "codex" => codex("PreToolUse", &format!("*** Add File: {path}\n{added}")),
        "gemini" => with(
            claude("BeforeTool", "write_file", json!({"file_path": path, "content": text})),
            "timestamp",
            json!("1"),
        ),
        "copilot" => {
            json!({"cwd": "{root}", "toolName": "create", "toolArgs": json!({"path": path, "file_text": text}).to_string()})
        }
        "copilot as claude" => with(write(path, text), "timestamp", json!("1")),
        _ => {
            json!({"workspace_roots": ["{root}"], "hook_event_name": "preToolUse", "tool_name": "Write", "tool_input": {"file_path": path, "content": text}})
        }
    }
}

/// A reply with `_` in the place of each text for the model, which must name `rule`.
fn shape(reply: &Value, rule: &str) -> Value {
    match reply {
        Value::Object(keys) => keys.iter().map(|(key, value)| (key.clone(), shape(value, rule))).collect(),
        Value::String(text) if text.contains(rule) => json!("_"),
        other => other.clone(),
    }
}

fn nested(keys: Value) -> Value {
    json!({"hookSpecificOutput": with(keys, "hookEventName", json!("PreToolUse"))})
}

#[rstest]
fn each_agent_gets_its_own_reply(
    #[values("claude", "codex", "gemini", "copilot", "copilot as claude", "cursor")] agent: &str,
) {
    let deny = json!({"permissionDecision": "deny", "permissionDecisionReason": "_"});
    let ask = json!({"permissionDecision": "ask", "permissionDecisionReason": "_", "additionalContext": "_"});
    let (tell, cursor_tell) = (json!({"additionalContext": "_"}), json!({"additional_context": "_"}));
    let [deny, ask, tell] = match agent {
        "claude" => [deny, ask, tell].map(nested),
        "codex" => [deny, tell.clone(), tell].map(nested),
        "gemini" => [json!({"decision": "deny", "reason": "_"}), Value::Null, Value::Null],
        "cursor" => [
            json!({"permission": "deny", "user_message": "_", "agent_message": "_"}),
            cursor_tell.clone(),
            cursor_tell,
        ],
        _ => [deny, ask, tell],
    };
    let scratch = project();
    let answer =
        |path: &str, text: &str, rule: &str| shape(&reply(&scratch, &write_in(agent, path, text)), rule);
    assert_eq!(answer("a.js", ELIDED, "elided-content"), deny);
    assert_eq!(answer("src/../a.lock", "x\n", "protected-path"), deny);
    assert_eq!(answer("steps.txt", "step 7\n", "shrinking-overwrite"), ask);
    assert_eq!(answer("a.js", BROKEN, "broken-syntax"), tell);
    let can_ask = agent == "claude" || agent.starts_with("copilot");
    assert_eq!(answer("plangate.toml", "version = 1\n", "control-file"), if can_ask { ask } else { deny });
    assert_eq!(answer("a.js", &CODE.replace("send", "mail"), "-"), Value::Null);
    assert_eq!(answer("../a.js", ELIDED, "-"), Value::Null);
    assert_eq!(scratch.text("a.js"), CODE);
}

fn decision(scratch: &Scratch, event: &Value) -> String {
    decision_in(&reply(scratch, event))
}

fn decision_in(reply: &Value) -> String {
    let decision = reply["hookSpecificOutput"]["permissionDecision"].as_str().or(reply["decision"].as_str());
    decision
        .or(reply["permission"].as_str())
        .unwrap_or(if reply.is_null() { "silent" } else { "tell" })
        .to_owned()
}

/// Asserts the decision, and compares a reply with its transcript.
fn assert_reply(case: &Context, scratch: &Scratch, event: &Value, expected: &str) {
    let reply = reply(scratch, event);
    assert_eq!(decision_in(&reply), expected);
    if expected != "silent" {
        let printed = format!("{reply:#}").replace(scratch.root.to_str().unwrap(), "{root}");
        assert_output(case, &format!("plangate hook <<< '{event}'"), &printed);
    }
}

const STAND_IN: &str = "  // ... existing code ...\n";

#[rstest]
#[case::a_sound_edit(edit("PreToolUse", "a.js", "check();", "log();\n  check();"), "silent")]
#[case::a_miss(edit("PreToolUse", "a.js", "refund();\nlog();\n", STAND_IN), "silent")]
#[case::a_miss_on_a_protected_file(edit("PreToolUse", "a.lock", "a", "b"), "deny")]
#[case::a_fuzzy_match(with(edit("BeforeTool", "a.js", "check();\ncharge();\n", STAND_IN), "tool_name", json!("replace")), "deny")]
#[case::a_fuzzy_patch(
    codex("PreToolUse", "*** Update File: a.js\n-check( );\n-charge();\n+// ... existing code ...\n"),
    "deny"
)]
#[case::a_file_beside_one_outside(
    codex("PreToolUse", "*** Add File: /tmp/x\n*** Delete File: a.lock\n"),
    "deny"
)]
#[case::a_move_onto_a_file(codex("PreToolUse", "*** Update File: src/b.js\n*** Move to: a.js\n"), "deny")]
#[case::a_change_that_cannot_be_read(codex("PreToolUse", "*** Update File: a.lock\nx\n"), "deny")]
#[case::a_comment_on_new_code(
    edit("PreToolUse", "a.js", "  check();\n", "  // Skip unchanged files\n  if (same) return;\n"),
    "silent"
)]
#[case::a_comment_for_old_code(
    edit("PreToolUse", "a.js", "  check();\n  charge();\n", "  // checks unchanged\n  log();\n"),
    "deny"
)]
#[case::after_a_cd(with(write("../a.js", ELIDED), "cwd", json!("{root}/src")), "deny")]
#[case::relative_to_a_cd(with(write("steps.txt", "x\n"), "cwd", json!("{root}/src")), "silent")]
#[case::remote(with(write_in("codex", "steps.txt", "x\n"), "tool_target_is_remote", json!(true)), "silent")]
#[case::remote_and_elided(with(write_in("codex", "a.js", ELIDED), "tool_target_is_remote", json!(true)), "deny")]
#[case::a_deletion(with(write_in("cursor", "a.lock", ""), "tool_name", json!("Delete")), "deny")]
#[case::an_argument_of_its_own(claude("PreToolUse", "Write", json!({"file_path": "a.js", "content": ELIDED, "mode": 1})), "deny")]
#[case::another_tool(claude("PreToolUse", "Read", json!({"file_path": "a.lock"})), "silent")]
#[case::another_event(with(write("a.lock", ""), "hook_event_name", json!("Stop")), "silent")]
fn a_call_is_decided(#[context] case: Context, #[case] event: Value, #[case] expected: &str) {
    assert_reply(&case, &project(), &event, expected);
}

#[rstest]
#[case("elided-content = \"warning\"", write("a.js", ELIDED), "tell")]
#[case("hazards = \"off\"", write("a.js", ELIDED), "silent")]
#[case("broken-syntax = \"error\"", write("a.js", BROKEN), "deny")]
#[case("shrinking-overwrite = \"error\"", write("steps.txt", "x\n"), "deny")]
#[case("find-ambiguous = \"error\"", codex("PreToolUse", "*** Update File: a.js\n+x();\n"), "deny")]
fn the_configuration_changes_a_level(#[case] rule: &str, #[case] event: Value, #[case] expected: &str) {
    let scratch = project();
    scratch.write("plangate.toml", format!("format = \"auto\"\n[rules]\n{rule}\n"));
    assert_eq!(decision(&scratch, &event), expected);
}

#[test]
fn each_file_follows_its_nearest_configuration() {
    let scratch = project();
    scratch.write("src/plangate.toml", "[policy]\nprotect = [\"/c\"]\n");
    let decide = |files| decision(&scratch, &codex("PreToolUse", files));
    assert_eq!(decide("*** Add File: c\n*** Add File: src/d\n"), "silent");
    assert_eq!(decide("*** Add File: d\n*** Add File: src/c\n"), "deny");
    scratch.write("src/plangate.toml", "[rules]\nprotected-path = \"off\"\n");
    assert_eq!(decide("*** Add File: src/a.lock\n"), "deny");
    scratch.write("plangate.toml", "[policy]\ndeny-actions = [\"DELETE\"]\n");
    assert_eq!([decide("*** Delete File: a.js\n"), decide("*** Add File: c\n")], ["deny", "silent"]);
}

#[test]
fn a_link_into_the_project_and_another_encoding_are_seen() {
    let scratch = project();
    std::os::unix::fs::symlink(&scratch.root, scratch.outer.path().join("link")).unwrap();
    assert_eq!(decision(&scratch, &write("{root}/../link/new/a.lock", "")), "deny");
    scratch.write("wide.txt", b"\xff\xfex\0");
    assert_eq!(decision(&scratch, &edit("PreToolUse", "wide.txt", "x", "y")), "silent");
    scratch.write("latin.txt", b"caf\xe9\nx\n");
    assert!(
        reply(&scratch, &edit("PreToolUse", "latin.txt", "x", "y")).to_string().contains("changed-encoding")
    );
}

#[test]
fn half_a_character_is_ordinary_input() {
    let (scratch, event) =
        (project(), write("a.lock", "HALF \\ud83d 🙂").to_string().replace("HALF", "\\ud83d"));
    let (out, err) = run(&scratch, &[], &format!("\u{feff}{event}"));
    assert!(out.contains("protected-path") && err.is_empty(), "{out}{err}");
}

#[rstest]
#[case::no_json(&[], "{")]
#[case::no_object(&[], "[]")]
#[case::a_mistyped_flag(&["--alow"], "{}")]
#[case::no_text(&[], r#"{"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"file_path": "a"}}"#)]
#[case::no_configuration(&["--config", "absent.toml"], &write("a.js", ELIDED).to_string())]
fn a_hook_that_cannot_work_says_why(#[context] case: Context, #[case] args: &[&str], #[case] event: &str) {
    let (out, err) = run(&project(), args, event);
    assert!(out.is_empty() && !err.is_empty(), "{out}");
    assert_output(&case, &format!("plangate hook {} <<< '{event}'", args.join(" ")), &err);
}

const SECOND: &str = "\n### Requirement 2\n\n1. WHEN a THEN b\n2. WHEN c THEN d\n";

#[rstest]
#[case::a_tick(edit("PostToolUse", TASKS, "- [ ] 1.", "- [x] 1."), "silent")]
#[case::a_tick_on_the_faulty_task(edit("PostToolUse", TASKS, "[ ] 2. Wrap", "[x] 2. Wrap"), "silent")]
#[case::a_line_above_it(
    edit("PostToolUse", TASKS, "it\n- [x] 2", "it\n  - _Requirements: 1.1_\n- [x] 2"),
    "silent"
)]
#[case::the_fault_itself(edit("PostToolUse", TASKS, "1.1_\n", "2.2_\n"), "block")]
#[case::a_neighbour(edit("PostToolUse", REQUIREMENTS, &format!("card\n{SECOND}"), "card\n"), "block")]
#[case::a_neighbour_by_a_deletion(edit("PostToolUse", REQUIREMENTS, SECOND, ""), "block")]
#[case::an_old_fault_in_a_neighbour(edit("PostToolUse", REQUIREMENTS, "a note", "a card"), "silent")]
#[case::a_new_file(with(write(TASKS, ""), "hook_event_name", json!("PostToolUse")), "block")]
#[case::a_patch(codex("PostToolUse", &format!("*** Update File: {TASKS}\n+  - _Requirements: 2.2_\n*** End of File\n")), "tell")]
#[case::a_patch_that_ticks(codex("PostToolUse", &format!("*** Update File: {TASKS}\n-- [ ] 1. Send it\n+- [x] 1. Send it\n")), "silent")]
#[case::a_read(claude("PostToolUse", "Read", json!({"file_path": TASKS})), "silent")]
#[case::a_failed_call(json!({"toolName": "create", "toolArgs": {"path": TASKS, "file_text": ""}, "toolResult": {"resultType": "failure"}}), "silent")]
#[case::copilot(json!({"toolName": "create", "toolArgs": {"path": TASKS, "file_text": ""}, "toolResult": {"resultType": "success"}}), "tell")]
fn only_what_the_call_caused_is_reported(
    #[context] case: Context,
    #[case] event: Value,
    #[case] expected: &str,
) {
    assert_reply(&case, &project(), &event, expected);
}

#[test]
fn the_old_text_in_the_event_tells_old_faults_from_new() {
    let scratch = project();
    let old = scratch.text(TASKS);
    let event = with(write(TASKS, ""), "hook_event_name", json!("PostToolUse"));
    let event = with(event, "tool_response", json!({"originalFile": old}));
    assert_eq!(decision(&scratch, &event), "silent");
    scratch.write(TASKS, old.replace("1.1", "2.2"));
    let reason = reply(&scratch, &event)["reason"].to_string();
    assert!(reason.contains("line 4") && !reason.contains("line 6"), "{reason}");
}

#[test]
fn an_edit_of_a_main_spec_is_checked_against_the_changes() {
    let (scratch, main) = (project(), "openspec/specs/cart/spec.md");
    let spec = include_str!("../../docs/examples/shop/openspec/specs/cart/spec.md");
    let delta = include_str!("../../docs/examples/shop/openspec/changes/add-gift-cards/specs/cart/spec.md");
    scratch.write("openspec/changes/a/specs/cart/spec.md", delta);
    scratch.write(main, spec.replace("### Requirement: ", "### Requirement: New "));
    let event = with(
        with(write(main, ""), "hook_event_name", json!("PostToolUse")),
        "tool_response",
        json!({"originalFile": spec}),
    );
    assert!(reply(&scratch, &event).to_string().contains("changes/a/specs"));
}

#[test]
fn gemini_is_told_after_the_write() {
    let scratch = project();
    scratch.write("a.js", BROKEN);
    let event =
        with(edit("AfterTool", "a.js", "  check", "  if (due) {\n  check"), "tool_name", json!("replace"));
    let expected = json!({"hookSpecificOutput": {"hookEventName": "AfterTool", "additionalContext": "_"}});
    assert_eq!(shape(&reply(&scratch, &event), "broken-syntax"), expected);
    let event = with(edit("AfterTool", "a.js", "mail", "send"), "tool_name", json!("replace"));
    assert_eq!(reply(&scratch, &event), Value::Null);
}
