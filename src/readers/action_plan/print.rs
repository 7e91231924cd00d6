//! Writes a plan in its format, with fences that nest.

use crate::markdown::fence::enclose;
use crate::markdown::line::{code_span, to_code_span};
use crate::plan::{Action, Block, Map, Memo, MemoOp, Plan, Value};
use crate::schema::{Definitions, FieldType, Half, SectionBody};

/// The caller must parse the text again to know whether it means the same as `plan`.
pub(in crate::readers) fn print(plan: &Plan, format: &Definitions) -> String {
    let mut out = format!("# {}\n", plan.title);
    out.extend(plan.metadata.iter().map(|(key, value)| format!("- **{key}:** {}\n", text(value))));
    for section in &format.sections {
        let key = &*section.key;
        let body = match section.body {
            SectionBody::Text if key == "rationale" => {
                plan.rationale.as_ref().map(|text| fenced("text", text))
            }
            SectionBody::Text => plan.sections.get(key).map(|text| fenced("text", text)),
            SectionBody::Memos => {
                (section.required || !plan.memos.is_empty()).then(|| fenced("text", &memos(plan)))
            }
            SectionBody::Actions => (!plan.actions.is_empty())
                .then(|| plan.actions.iter().map(|one| action(one, format)).collect()),
            SectionBody::Message => plan.message.as_ref().map(|message| format!("\n{message}\n")),
        };
        out.extend(body.map(|body| format!("\n{}\n{body}", section.heading())));
    }
    out
}

fn memos(plan: &Plan) -> String {
    let line = |memo: &Memo| {
        let comment = memo.comment.as_ref().map(|comment| format!(" # {comment}")).unwrap_or_default();
        format!("[{}] {}{comment}\n", if memo.op == MemoOp::Add { '+' } else { '-' }, memo.text)
    };
    plan.memos.iter().map(line).collect()
}

fn action(action: &Action, format: &Definitions) -> String {
    let def = format.actions.iter().find(|def| def.name == action.kind);
    let mut out = format!("\n### `{}`\n", action.kind);
    for (key, value) in action.fields.iter() {
        let field = def.and_then(|def| def.fields.iter().find(|field| &*field.key == key));
        let is_path = field.is_some_and(|field| matches!(field.kind, FieldType::Path | FieldType::Resource));
        let value = match value {
            Value::Text(path) if is_path => format!(" {}", to_code_span(path)),
            Value::Text(value) => format!(" {}", text(value)),
            Value::Bool(value) => format!(" {value}"),
            Value::Integer(value) => format!(" {value}"),
            Value::List(paths) => paths.iter().map(|path| format!("\n  - {}", to_code_span(path))).collect(),
            Value::Map(map) => entries(map),
        };
        out += &format!("- **{}:**{value}\n", field.map_or(key, |field| &field.name));
    }
    out.extend(action.blocks.iter().map(block));
    for (half, part) in
        action.edits.iter().flat_map(|edit| Half::BOTH.into_iter().zip([&edit.find, &edit.replace]))
    {
        out += &format!("\n{}\n{}", def.map(|def| def.label_heading(half)).unwrap_or_default(), block(part));
    }
    out.extend(action.message.iter().map(|message| format!("\n{message}\n")));
    out
}

fn entries(map: &Map<String>) -> String {
    let entry = |(key, value): (&str, &String)| {
        let quote = if value.contains('"') { '\'' } else { '"' };
        format!("\n  - {key}: {quote}{value}{quote}")
    };
    map.iter().map(entry).collect()
}

fn block(block: &Block) -> String {
    fenced(block.language.as_deref().unwrap_or_default(), &block.text)
}

fn fenced(language: &str, text: &str) -> String {
    match text.strip_suffix('\n').unwrap_or(text) {
        _ if text.is_empty() => format!("```{language}\n```\n"),
        lines => enclose(language, lines),
    }
}

/// The parser strips the backticks from a value that is one code span, so such a value is wrapped in a second span.
fn text(value: &str) -> String {
    if code_span(value).is_some() { to_code_span(value) } else { value.replace('\n', "\n  ") }
}
