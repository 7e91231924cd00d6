//! The pages of the manual that are generated from the code.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::Value;

use crate::diagnostic::Setting;
use crate::report::manual;
use crate::{Config, Map, MemoryWorkspace, Request, Rule, Schema, Validator, tidy};

impl<V: JsonSchema> JsonSchema for Map<V> {
    fn schema_name() -> Cow<'static, str> {
        format!("Map_of_{}", V::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> schemars::Schema {
        BTreeMap::<String, V>::json_schema(generator)
    }
}

pub(crate) fn assert_current(page: &str, expected: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(page);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, expected).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == expected,
        "docs/{page} is stale; run UPDATE_DOCS=1 cargo test"
    );
}

#[test]
fn the_rules_page_is_current() {
    let row =
        |rule: &Rule| format!("| [`{rule}`](#{rule}) | {} | {} |\n", rule.severity(), rule.info().summary);
    let rows: String = Rule::ALL.iter().map(row).collect();
    let sections: String = Rule::ALL.iter().map(|&rule| format!("\n{}", manual::explain(rule))).collect();
    let head = "# Rules\n\nThis page is generated from the rule table. `plangate explain CODE` prints one entry.\n\
                An example that starts with an action follows a sound header.\n\n| Code | Severity | When |\n| --- | --- | --- |\n";
    assert_current("reference/rules.md", &format!("{head}{rows}{sections}"));
}

#[test]
fn the_json_schemas_are_current() {
    fn render<T: JsonSchema>(settings: SchemaSettings) -> String {
        format!("{:#}\n", settings.into_generator().into_root_schema_for::<T>().as_value())
    }
    let (output, input) = (|| SchemaSettings::draft07().for_serialize(), SchemaSettings::draft07);
    #[cfg(feature = "cli")]
    assert_current("schemas/report.json", &render::<crate::report::Printed>(output()));
    #[cfg(feature = "cli")]
    assert_current("schemas/apply.json", &render::<crate::cli::changes::AppliedJson>(output()));
    #[cfg(feature = "cli")]
    assert_current("schemas/preview.json", &render::<crate::cli::changes::PreviewJson>(output()));
    #[cfg(feature = "cli")]
    assert_current("schemas/check.json", &render::<crate::cli::publish::Files>(output()));
    assert_current("schemas/config.json", &render::<crate::config::file::ConfigFile>(input()));
    assert_current("schemas/schema.json", &render::<crate::schema::file::SchemaFile>(input()));
}

#[test]
fn the_page_of_document_keys_is_current() {
    let schema =
        SchemaSettings::draft07().into_generator().into_root_schema_for::<crate::schema::file::SchemaFile>();
    let (schema, one_line) =
        (schema.as_value(), |text: &Value| text.as_str().unwrap_or_default().replace('\n', " "));
    let mut page = String::from(
        "# The keys of a document schema\n\nThis page is generated from the code. [Your own document format](document-schemas.md) has examples.\n\n\
         Required keys are in bold. In every table, `name` identifies the table, `files` limits the table to those kinds of file, and\n\
         `severity` is `error`, `warning` or `off`.\n",
    );
    for table in
        ["file", "node", "near", "reference", "rule", "command", "status", "parallel", "waves", "created"]
    {
        let reference = schema["properties"][table]["items"]["$ref"].as_str().unwrap();
        let definition = schema.pointer(&reference[1..]).unwrap();
        page += &format!(
            "\n## `[[{table}]]`\n\n{}\n\n| Key | Meaning |\n| --- | --- |\n",
            one_line(&definition["description"])
        );
        for (key, about) in definition["properties"].as_object().unwrap() {
            let is_required =
                definition["required"].as_array().is_some_and(|keys| keys.contains(&key.as_str().into()));
            let (bold, meaning) = (if is_required { "**" } else { "" }, one_line(&about["description"]));
            page += &format!("| {bold}`{key}`{bold} | {} |\n", meaning.replace('|', "\\|"));
        }
    }
    assert_current("reference/document-keys.md", &page);
}

#[test]
fn each_bad_example_breaks_its_rule_and_each_good_one_none() {
    const HEADER: &str =
        "# T\n- Status: a\n- Plan Type: b\n- Agent: c\n## Rationale\n```\n```\n## Action Plan\n";
    for &rule in Rule::ALL.iter().filter(|rule| rule.info().setting != Setting::Described) {
        let faults_of = |example: &str| {
            let plan = format!("{HEADER}{example}");
            match rule.info().setting {
                Setting::Tidy => tidy::tidy(example, &tidy::Options::default()).diagnostics,
                Setting::Plan => crate::check(example).diagnostics,
                Setting::Answer(format) => {
                    Validator::new().with_schema(Schema::named(format).unwrap()).check(example).diagnostics
                }
                Setting::RequiredEnd => Validator::new().require_end().check(&plan).diagnostics,
                Setting::Workspace => {
                    Validator::new()
                        .check_in(&plan, &MemoryWorkspace::from_iter([("a.txt", "x\ny\nx\n")]))
                        .diagnostics
                }
                Setting::File(text) => {
                    Validator::new()
                        .check_in(&plan, &MemoryWorkspace::from_iter([("a.py", text)]))
                        .diagnostics
                }
                Setting::Document(format, path) => {
                    let (validator, workspace) = (
                        Validator::new().with_schema(Schema::named(format).unwrap()),
                        MemoryWorkspace::default(),
                    );
                    validator.check(Request::new(example).path(path).workspace(&workspace)).diagnostics
                }
                Setting::Policy(line) => {
                    let config = Config::from_toml(&format!("[policy]\n{line}")).unwrap();
                    Validator::new().with_config(config).unwrap().check(&plan).diagnostics
                }
                _ => crate::check(&plan).diagnostics,
            }
        };
        assert!(faults_of(rule.info().bad).iter().any(|found| found.code == rule), "{rule}: bad");
        assert!(
            faults_of(rule.info().good)
                .iter()
                .all(|found| found.code != rule && !found.is_error() && !found.code.is_hazard()),
            "{rule}: good"
        );
    }
}

#[test]
fn the_readme_shows_the_real_answer() {
    let answer = include_str!("../../docs/examples/cart/lazy.md");
    assert!(include_str!("../../README.md").contains(answer));
}
