//! What a team's own schema of documents can ask for, and how it is taught.

use plangate::{Config, Report, Request, Schema, Validator};
use rstest::rstest;

use crate::documents::faults;

const RUNBOOK: &str = r#"
[[file]]
name = "runbook"
default = true

[[node]]
name = "status"
as = ["line"]
pattern = '^Status: (?<title>draft|final)$'
missing = "error"
example = "Status: final"

[[node]]
name = "risks"
pattern = '^Risks$'
missing = "error"
empty = "error"

[[node]]
name = "steps"
pattern = '^Steps$'
after = ["risks"]

[[command]]
name = "scripts"
within = ["steps"]
languages = ["sh"]
pattern = 'Run `(?<command>[^`]+)`'

[[rule]]
name = "no-sudo"
on = "commands"
forbid = '\bsudo\b'
code = "no-sudo"
severity = "error"
message = "is not allowed"
help = "do without it"
"#;

fn validator() -> Validator {
    let config = Config::from_toml("[policy]\ndeny-commands = ['rm -rf']").unwrap();
    Validator::new().with_schema(Schema::from_toml(RUNBOOK).unwrap()).with_config(config).unwrap()
}

#[rstest]
#[case::sound("## Risks\nFew.\n## Steps\nNever use sudo.\n```text\nsudo rm -rf a\n```\n", "")]
#[case::out_of_order("## Steps\n## Risks\nFew.\n", "stray-content@3")]
#[case::only_a_comment("## Risks\n<!-- List\nthem -->\n", "missing-section@2")]
#[case::a_comment_and_text("## Risks\n<!-- List them -->\nFew.\n", "")]
#[case::in_a_block("## Risks\nFew.\n## Steps\n```sh\nls\nsudo rm -rf a\n```\n", "no-sudo@7 denied-command@7")]
#[case::in_a_line("## Risks\nFew.\n## Steps\nRun `sudo ls`.\n", "no-sudo@5")]
#[case::in_another_section("## Risks\nRun `sudo ls`.\n", "")]
#[case::marked_as_known("## Risks\nFew.\n<!-- plangate-ignore no-sudo -->\n## Steps\nRun `sudo ls`.\n", "")]
fn a_runbook(#[case] text: &str, #[case] expected: &str) {
    let report = validator().check(&format!("Status: draft\n{text}"));
    assert_eq!(faults(&report), expected, "{report}");
    assert_eq!(serde_json::from_str::<Report>(&serde_json::to_string(&report).unwrap()).unwrap(), report);
}

#[rstest]
#[case::a_wrong_value(
    "Status: rejected\n## Risks\nFew.\n",
    "make it a line whose text matches `^Status: (?<title>draft|final)$`"
)]
#[case::no_value("## Risks\nFew.\n", "add a line whose text matches `^Status: (?<title>draft|final)$`")]
#[case::a_node_with_no_example("Status: draft\n", "add \"## Risks\", with its content")]
fn help_invents_no_value(#[case] text: &str, #[case] expected: &str) {
    let helps: Vec<_> =
        validator().check(Request::new(text)).diagnostics.into_iter().filter_map(|it| it.help).collect();
    assert_eq!(helps, [expected]);
}

#[test]
fn the_prompt_teaches_every_required_part() {
    let prompt = validator().prompt();
    for part in [
        "\"## Risks\" (required; with text under it)",
        "draft|final",
        "No command may match `` \\bsudo\\b ``",
    ] {
        assert!(prompt.contains(part), "{prompt}");
    }
}

#[rstest]
#[case::a_slip_for_one_of_ours("code = \"no-sudo\"", "code = \"placeholdr\"", "did you mean `placeholder`")]
#[case::no_code("code = \"no-sudo\"", "code = \"No sudo\"", "lower-case")]
#[case::an_unknown_node("after = [\"risks\"]", "after = [\"risk\"]", "did you mean `risks`")]
#[case::no_group("?<command>", "", "needs a group")]
fn a_mistake_in_the_schema_is_named(#[case] old: &str, #[case] new: &str, #[case] expected: &str) {
    let error = Schema::from_toml(&RUNBOOK.replace(old, new)).unwrap_err();
    assert!(error.message.contains(expected), "{error}");
}

#[test]
fn a_format_without_a_required_part_is_in_the_prompt_too() {
    let schema = "[[file]]\nname = 'risks'\nsigns = [{ path = 'risks.md' }]\n\
                  [[node]]\nname = 'risk'\npattern = '^Risk'\nexample = '## Risk 1'\n";
    let prompt =
        plangate::Validator::new().with_schema(plangate::Schema::from_toml(schema).unwrap()).prompt();
    assert!(prompt.contains("## risks: `risks.md`") && prompt.contains("## Risk 1"), "{prompt}");
}
