//! `plangate init --hook`.

use rstest::{Context, rstest};
use serde_json::Value;

use crate::shell::{assert_transcript, sh};

#[rstest]
#[case("claude", ".claude/settings.json", "/hooks/PreToolUse/0/hooks/0/command")]
#[case("codex", ".codex/hooks.json", "/hooks/PostToolUse/0/hooks/0/command")]
#[case("gemini-cli", ".gemini/settings.json", "/hooks/BeforeTool/0/hooks/0/command")]
#[case("copilot", ".github/hooks/plangate.json", "/hooks/preToolUse/0/bash")]
#[case("cursor", ".cursor/hooks.json", "/hooks/postToolUse/0/command")]
fn the_hook_is_added_once(#[case] agent: &str, #[case] file: &str, #[case] pointer: &str) {
    let init = format!("plangate init --hook {agent}");
    let (output, status) = sh(&format!(
        "{init} > log; cp {file} first; {init} | grep -q already && cmp first {file} && cat {file}"
    ));
    let settings: Value = serde_json::from_str(&output).unwrap();
    let command = settings.pointer(pointer).and_then(Value::as_str).unwrap();
    assert_eq!((status, sh(&format!("echo '{{}}' | {command}"))), (0, (String::new(), 0)));
}

#[test]
fn all_else_in_the_settings_stays() {
    let old = "\u{feff}{\r\n\t// Mine.\r\n\t\"z\": 1.50,\r\n\t\"hooks\": {\"PreToolUse\": [{\"matcher\": \"Bash\"}]},\r\n\t\"a\": \"\\u00e9\"\r\n}\r\n";
    let script = format!(
        "mkdir -p .claude node_modules/plangate; printf %s '{old}' > .claude/settings.json; plangate init --hook claude > log; cat .claude/*"
    );
    let (new, _) = sh(&script);
    let mut rest = new.chars();
    assert!(old.chars().all(|kept| rest.any(|c| c == kept)), "{new}");
    assert!(
        new.matches("npx --no plangate hook").count() == 2 && !new.replace("\r\n", "").contains('\n'),
        "{new}"
    );
}

#[rstest]
#[case::cut_off("{\"a\": ")]
#[case::a_list("[]")]
#[case::hooks_in_a_list("{\"hooks\": []}")]
#[case::an_event_in_an_object("{\"hooks\": {\"PostToolUse\": {}}}")]
#[case::a_key_twice("{\"hooks\": {}, \"hooks\": {}}")]
fn settings_that_cannot_be_extended_are_left(#[context] case: Context, #[case] old: &str) {
    let script = format!(
        "mkdir .claude; printf %s '{old}' | tee old > .claude/settings.json\n\
         plangate init --hook claude; status=$?; cmp old .claude/* && exit $status"
    );
    assert_transcript(&case, &script, sh(&script), 2);
}

#[rstest]
#[case(r#"\"$DIR/bin/plangate\" hook"#, 1)]
#[case("npx plangate@1 --color never hook", 1)]
#[case("plangate check . && other hook", 2)]
fn a_hook_that_is_started_in_another_way_is_known(#[case] command: &str, #[case] entries: usize) {
    let old = format!(r#"{{"hooks": {{"preToolUse": [{{"command": "{command}"}}]}}}}"#);
    let (new, _) = sh(&format!(
        "mkdir .cursor; printf %s '{old}' > .cursor/hooks.json; plangate init --hook cursor > log; cat .cursor/*"
    ));
    assert_eq!(
        serde_json::from_str::<Value>(&new).unwrap()["hooks"]["preToolUse"].as_array().unwrap().len(),
        entries
    );
}
