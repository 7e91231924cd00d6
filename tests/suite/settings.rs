//! Users' own schemas and configuration.

use plangate::{Config, MemoryWorkspace, Safety, Schema, Validator};
use rstest::rstest;
use serde_json::json;

use crate::{assert_paths, errors, invariants, plan};

const EXTENDED: &str = include_str!("../../docs/examples/extended.toml");
const RUNBOOK: &str = include_str!("../../docs/examples/runbook.toml");
const STEPS: &str = include_str!("../../docs/examples/runbook.md");

fn validator(schema: &str) -> Validator {
    Validator::new().with_schema(Schema::from_toml(schema).unwrap())
}

#[rstest]
fn the_prompts_example_is_valid(#[values("extends = 'builtin'", EXTENDED, RUNBOOK)] schema: &str) {
    let validator = validator(schema);
    let report = validator.check(&invariants::prompt_example(&validator.prompt()));
    assert!(report.diagnostics.is_empty(), "{report}");
    invariants::schema(schema);
}

#[test]
fn a_foreign_format_is_parsed_repaired_and_played() {
    let runbook = validator(RUNBOOK);
    let expected = json!({"rationale": null, "sections.impact": "One checkout in ten times out.\n", "actions.1.fields.host": "web-1"});
    assert_paths(&runbook.parse(STEPS).unwrap(), &expected);
    assert_eq!(runbook.fix(&STEPS.replace("#### `AFTER:`", "#### After"), Safety::Safe).text, STEPS);

    let nested = STEPS.replace("size = 40\n", "size = 40\n```sh\nx\n```\n");
    assert_eq!(errors(&runbook.check(&nested)), ["misnested-fence"]);
    assert!(!runbook.fix(&nested, Safety::Unsafe).report.valid, "a configuration has no blocks");
    assert!(runbook.fix(&nested.replace("pool.conf", "pool.md"), Safety::Safe).report.valid);

    let preview =
        runbook.preview(STEPS, &MemoryWorkspace::from_iter([("etc/pool.conf", "size = 10\n")])).unwrap();
    assert_eq!(preview.changes[0].after.as_deref(), Some(&b"size = 40\n"[..]));
    assert_eq!(preview.commands[0].to_string(), "$ systemctl reload shop\n  host: \"web-1\"");
    assert_eq!(
        errors(&runbook.check(&STEPS.replace("high", "dire").replace("web-1", "Web 1"))),
        ["invalid-value"; 2]
    );
    assert!(!runbook.prompt().contains("CREATE"));
}

#[rstest]
#[case("extends = 'builtin'\n[[action]]\nname = 'A'\nfeilds = []", 4, "did you mean `fields`?")]
#[case("extends = 'builtin'\n[[action]]\nname = 'A'\nbody = 'blok'", 4, "did you mean `block`?")]
#[case("extends = 'builtin'\n[[action]]\nname = 'A'\neffect = 'delete'", 3, "needs a required field")]
#[case("extends = 'builtin'\n[[action]]\nname = 'prompt'", 3, "is taken")]
#[case("extends = 'builtin'\nmetadata = [{ name = 'A', pattern = 'a)(b' }]", 2, "regular expression")]
#[case("extends = 'builtin'\nmetadata = [{ name = 'Severity**' }]", 2, "start or end with `*`")]
#[case("[[action]]\nname = 'A'", 1, "no heading for its actions")]
#[case("novelty = 1\nversion = 2", 2, "format version 2")]
fn a_wrong_schema(#[case] text: &str, #[case] line: usize, #[case] says: &str) {
    let error = Schema::from_toml(text).unwrap_err();
    assert!(error.line == line && error.message.contains(says), "{error}");
}

#[rstest]
#[case("[policy]\nprotec = []", 2, "did you mean `protect`?")]
#[case("[rules]\nno-op-edits = 'off'", 2, "did you mean `no-op-edit`?")]
#[case("[rules]\nunclosed-fence = 'warning'", 2, "cannot be lowered")]
#[case("[policy]\n\ndeny-actions = ['EXECUT']", 3, "did you mean `EXECUTE`?")]
#[case("include = ['a[']", 1, "glob")]
fn a_wrong_configuration(#[case] text: &str, #[case] line: usize, #[case] says: &str) {
    let error = Config::from_toml(text).and_then(|config| Validator::new().with_config(config)).unwrap_err();
    assert!(error.line == line && error.message.contains(says), "{error}");
}

#[rstest]
#[case("[rules]\nmissing-recommended-field = 'error'", &["missing-recommended-field"])]
#[case("[policy]\nprotect = ['.github/**']", &["protected-path"])]
#[case("[policy]\nprotect = ['*.yml']", &["protected-path"])]
#[case("[policy]\nprotect = ['.github/']", &["protected-path"])]
#[case("[policy]\nprotect = ['/ci.yml', 'src']", &[])]
#[case("[policy]\ndeny-actions = ['PROMPT']", &["denied-action"])]
#[case("[policy]\nmax-actions = 1\n[rules]\ntoo-many-actions = 'off'", &[])]
fn configuration_sets_the_verdict(#[case] config: &str, #[case] codes: &[&str]) {
    let validator = Validator::new().with_config(Config::from_toml(config).unwrap()).unwrap();
    let text = plan("### `CREATE`\n- File Path: .GitHub/ci.yml\n```\n```\n### `CHAT_WITH_USER`\nHi\n");
    assert_eq!(errors(&validator.check(&text)), codes);
}

#[test]
fn a_prompt_says_that_its_example_lacks_a_value() {
    let schema =
        "extends = 'builtin'\nmetadata = [{ name = 'Ticket', required = true, pattern = 'T-[0-9]+' }]";
    assert!(
        Validator::new()
            .with_schema(Schema::from_toml(schema).unwrap())
            .prompt()
            .contains("no real value for Ticket")
    );
}
