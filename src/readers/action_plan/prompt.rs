//! Format instructions for a system prompt, generated from the schema.

use std::fmt::Write;

use crate::config::Policy;
use crate::markdown::fence::enclose;
use crate::plan::Effect;
use crate::readers::{END_MARKER, policy_rules};
use crate::schema::{ActionDef, Body, Definitions, FieldDef, Half, SectionBody, SectionDef};
use crate::source::text::list;

const RULES: &str = "\
## Rules

- Write only the plan: no greeting, no closing remark, no `---` and no prose between its parts.
- Do not wrap the plan in a code fence.
- Start every heading, field and fence at the left margin. Close every block.
- A block's fence must be longer than every fence inside it: if its text has a line of three backticks, open and close the block with four.
- Write each block in full. Never stand in for text with a comment such as \"rest unchanged\".
- A field is one list item: `- **Key:** value`. Put nothing after a path, a number or a bool.
- Paths are relative to the project root, and never contain `..`.
";

pub(in crate::readers) fn prompt(format: &Definitions, policies: &[Policy]) -> String {
    let mut format = format.clone();
    format
        .actions
        .retain(|action| !policies.iter().any(|policy| action.names().any(|name| policy.denies(name))));
    let format = &format;
    let mut out = "# Plan format\n\nReply with one Markdown plan. A program reads it, and rejects anything out of place.\n\n\
                   ## Structure\n\nIn this order:\n\n- `# Title`\n".to_owned();
    if !format.metadata.is_empty() {
        out += "- A list of metadata:\n";
        format.metadata.iter().for_each(|field| out += &format!("  {}", field_line(field)));
    }
    format.sections.iter().for_each(|section| out += &section_line(section));
    out += "\n## Actions\n\nAn action is a level-3 heading with only its name in backticks, then its fields, then its body.\n";
    for action in &format.actions {
        let _ = write!(
            out,
            "\n{}\n\n{}\n\n",
            action.heading(),
            format!("{} {}", action.description, body_text(action)).trim()
        );
        action.fields.iter().for_each(|field| out += &field_line(field));
    }
    let (mut rules, mut example) = (RULES.to_owned() + &more_rules(format, policies), example(format));
    if let Some(field) = format.metadata.iter().find(|field| field.required && field.sample().is_none()) {
        let _ =
            writeln!(rules, "- The example has no real value for {}: write {}.", field.name, field.form());
    }
    let _ = writeln!(
        rules,
        "- End the plan with a blank line and then the line `{END_MARKER}`. Write nothing after it."
    );
    let _ = writeln!(example, "\n{END_MARKER}");
    format!("{out}\n{rules}\n## Example\n\n{}", enclose("markdown", &example))
}

/// The rules that depend on the format's effects and on the policy.
fn more_rules(format: &Definitions, policies: &[Policy]) -> String {
    let matching = format.actions.iter().find(|action| action.effect == Some(Effect::Edit)).map(|edit| {
        format!(
            "Copy each {} from the file exactly, with its indentation and without line numbers. It is sought \
             after the plan's earlier changes, and may be part of a line. Add lines around it until it matches in one place.",
            edit.half_name(Half::Find)
        )
    });
    matching
        .into_iter()
        .chain(policies.iter().flat_map(policy_rules::all))
        .map(|rule| format!("- {rule}\n"))
        .collect()
}

fn section_line(section: &SectionDef) -> String {
    let heading = section.heading();
    let optional = if section.required { "" } else { "Optionally " };
    let line = match section.body {
        SectionBody::Text => format!("{optional}`{heading}`, then one fenced block of text."),
        SectionBody::Memos => {
            format!("{optional}`{heading}`, then one fenced block of `[+] text` and `[-] text` lines.")
        }
        SectionBody::Actions => format!("`{heading}`, then one or more actions."),
        SectionBody::Message => {
            format!("Or, in place of the actions, `{heading}`, then free Markdown. Never both.")
        }
    };
    format!("- {}\n", format!("{line} {}", section.description).trim_end())
}

fn field_line(field: &FieldDef) -> String {
    let need = match (field.required, field.recommended) {
        (true, _) => "required",
        (false, true) => "recommended",
        (false, false) => "optional",
    };
    format!("- {} ({need}): {}\n", field.name, field.form())
}

fn body_text(action: &ActionDef) -> String {
    let body = match action.body {
        Body::None => return "It has no body.".to_owned(),
        Body::Block => "one fenced block".to_owned(),
        Body::Blocks => "one or more fenced blocks".to_owned(),
        Body::Edits => {
            let halves = Half::BOTH
                .map(|half| format!("the line `` {} `` with a fenced block", action.label_heading(half)));
            format!("one or more pairs: {}", list(halves, "and then"))
        }
        Body::Message => {
            "a message in Markdown, after a blank line, with no heading above level 4".to_owned()
        }
    };
    let unless = action
        .body_optional_with
        .map(|field| format!(", optional if there is a {}", action.fields[field].name));
    format!("Its body is {body}{}.", unless.unwrap_or_default())
}

/// A valid plan with one action for each kind of body and effect.
fn example(format: &Definitions) -> String {
    let mut out =
        format!("# What the plan does\n{}", sample_fields(&format.metadata, true).unwrap_or_default());
    for section in format.sections.iter().filter(|section| section.required || section.ends_plan()) {
        out += &match section.body {
            SectionBody::Text => format!("\n{}\n{}", section.heading(), enclose("text", "A few sentences.")),
            SectionBody::Memos => format!("\n{}\n{}", section.heading(), enclose("text", "[+] A fact.")),
            SectionBody::Actions => format!("\n{}\n", section.heading()),
            SectionBody::Message => continue,
        };
    }
    let mut shown = Vec::new();
    for action in &format.actions {
        let kind = (action.body, action.effect.filter(|_| action.body == Body::Block));
        let Some(fields) = sample_fields(&action.fields, false).filter(|_| !shown.contains(&kind)) else {
            continue;
        };
        shown.push(kind);
        let half = |half, text| format!("{}\n{}", action.label_heading(half), enclose("text", text));
        let body = match kind {
            (Body::None, _) => String::new(),
            (_, Some(Effect::Create)) => enclose("markdown", "Build it with:\n```sh\nmake\n```"),
            (_, Some(Effect::Run)) => enclose("sh", "make test"),
            (Body::Block | Body::Blocks, _) => enclose("text", "The text."),
            (Body::Edits, _) => {
                format!("\n{}{}", half(Half::Find, "Build it with:"), half(Half::Replace, "Compile it with:"))
            }
            (Body::Message, _) => "\nThe message.\n".to_owned(),
        };
        let _ = write!(out, "\n{}\n{fields}{body}", action.heading());
    }
    out
}

/// Sample lines for the required and recommended fields. `None` if a required field has no valid sample.
///
/// With `at_least_one`, the first field is also included, and a required field with no sample gets a placeholder.
fn sample_fields(fields: &[FieldDef], at_least_one: bool) -> Option<String> {
    let wanted = fields
        .iter()
        .enumerate()
        .filter(|&(at, field)| field.required || field.recommended || (at_least_one && at == 0));
    let line = |(_, field): (_, &FieldDef)| match field.sample() {
        Some(value) => Some(field.written(value) + "\n"),
        None if !field.required => Some(String::new()),
        None if at_least_one => Some(field.written(&format!("({})", field.form())) + "\n"),
        None => None,
    };
    wanted.map(line).collect()
}
