//! The npm package's types, from the same declarations as the JSON. `UPDATE_DOCS=1 cargo test` rewrites them.

use schemars::generate::SchemaSettings;
use serde_json::Value;

use crate::generated_docs::assert_current;

#[test]
fn the_typescript_types_are_current() {
    let mut generator = SchemaSettings::draft07().for_serialize().into_generator();
    generator.subschema_for::<crate::report::Printed>();
    generator.subschema_for::<crate::Event>();
    generator.subschema_for::<crate::CommandRun>();
    generator.subschema_for::<crate::FileRead>();
    generator.subschema_for::<crate::Status>();
    generator.subschema_for::<crate::ChangeKind>();
    generator.subschema_for::<crate::Undone>();
    generator.subschema_for::<crate::lesson::Lesson>();
    let mut out = "// Generated from the Rust types by `UPDATE_DOCS=1 cargo test`.\n".to_owned();
    for (name, schema) in generator.definitions() {
        let name = if name == "Printed" { "Report" } else { name };
        out += &format!("\n{}export type {name} = {};\n", comment(schema, ""), typescript(schema));
    }
    assert_current("../src/node/plangate/reports.ts", &out.replace("  ast_diff:", "  astDiff:"));
}

fn comment(schema: &Value, indent: &str) -> String {
    let text = schema["description"].as_str().and_then(|text| text.split("\n\n").next());
    text.map(|text| format!("{indent}/** {} */\n", text.replace('\n', " "))).unwrap_or_default()
}

fn typescript(schema: &Value) -> String {
    let union = |parts: Vec<String>| parts.join(" | ");
    if let Some(reference) = schema["$ref"].as_str() {
        return reference.rsplit('/').next().unwrap().to_owned();
    } else if let Some(parts) = ["oneOf", "anyOf", "allOf"].iter().find_map(|key| schema[key].as_array()) {
        return union(parts.iter().map(typescript).collect());
    } else if let Some(values) = schema["enum"].as_array() {
        return union(values.iter().map(Value::to_string).collect());
    } else if let Some(value) = schema.get("const") {
        return value.to_string();
    }
    let of_type = |name: &Value| match (name.as_str().unwrap(), schema["properties"].as_object()) {
        ("integer", _) => "number".to_owned(),
        ("array", _) => format!("Array<{}>", typescript(&schema["items"])),
        ("object", Some(keys)) => {
            let line = |(key, value): (&String, &Value)| {
                let is_required = schema["required"]
                    .as_array()
                    .is_none_or(|required| required.contains(&key.as_str().into()));
                format!(
                    "{}  {key}{}: {};\n",
                    comment(value, "  "),
                    if is_required { "" } else { "?" },
                    typescript(value)
                )
            };
            format!("{{\n{}}}", keys.iter().map(line).collect::<String>())
        }
        ("object", None) => format!("Record<string, {}>", typescript(&schema["additionalProperties"])),
        (other, _) => other.to_owned(),
    };
    union(
        schema["type"]
            .as_array()
            .map_or_else(|| vec![of_type(&schema["type"])], |names| names.iter().map(of_type).collect()),
    )
}
