//! Instructions for writing a format's documents, generated from its schema.

use std::fmt::Write;

use crate::diagnostic::{Level, Rule};
use crate::markdown::fence::enclose;
use crate::schema::documents::{DocumentFormat, FileKind, Name, NodeDef, Part, Pattern, TextRule};
use crate::source::text::list;

/// A longer regular expression is left out of the prompt, because a model learns less from it than from the rule's
/// help.
const MAX_PATTERN: usize = 50;

const RULES: &str = "\
## Rules

- Prose may appear anywhere. Write each of the lines above exactly as shown, and start headings at the left margin.
- Close every code block. A block's fence must be longer than every fence inside it: if its text has a line of three backticks, open and close the block with four.
- To show such a line only as an example, put it in a code block. Do not comment it out.
- Define each id once, and refer only to ids that exist. Leave no template text.
";

pub(crate) fn render(format: &DocumentFormat) -> String {
    let mut out = format!("# Document format\n\nA program checks these documents. {}", format.description);
    out = format!("{}\n\n", out.trim_end());
    let has_required_part = |kind: &FileKind| {
        !kind.history
            && format
                .keys
                .nodes
                .iter()
                .any(|it| it.missing != Level::Off && it.within.is_empty() && kind.is_in(&it.files))
    };
    let is_in_prompt =
        |kind: &&FileKind| kind.default || !kind.description.is_empty() || has_required_part(kind);
    let has_main_kind = format.keys.files.iter().any(|kind| is_in_prompt(&kind));
    for kind in format.keys.files.iter().filter(|kind| is_in_prompt(kind) || !has_main_kind) {
        out += &file(format, kind);
    }
    out + RULES
}

fn file(format: &DocumentFormat, kind: &FileKind) -> String {
    let path =
        kind.signs.iter().find_map(|sign| sign.path.as_ref()).map(|path| format!(": `{}`", path.as_str()));
    let mut out = format!("## {}{}\n\n{}\n\n", kind.name, path.unwrap_or_default(), kind.description);
    out.truncate(out.trim_end().len() + "\n\n".len());
    let nodes = format.keys.nodes.iter().filter(|node| kind.is_in(&node.files));
    for node in nodes.filter(|node| node.example.is_some() || node.missing != Level::Off) {
        let _ = writeln!(out, "- {}", describe_node(format, node));
    }
    let is_in_prompt = |rule: &&TextRule| {
        kind.is_in(&rule.files) && rule.severity != Level::Off && rule.code() != Rule::Placeholder
    };
    for rule in format.keys.rules.iter().filter(is_in_prompt) {
        let within =
            Some(list(&rule.within, "or")).filter(|it| !it.is_empty()).map(|it| format!("In each {it}: "));
        let (must, pattern) =
            rule.require.as_ref().map_or(("No", rule.forbid.as_ref()), |it| ("Some", Some(it)));
        let part = match rule.on {
            Part::Text => "line",
            Part::Headings => "heading",
            Part::Commands => "command",
        };
        if let Some(pattern) =
            pattern.map(Pattern::as_str).filter(|it| it.len() <= MAX_PATTERN && *it != r"\S")
        {
            let verb = if rule.require.is_some() { "must" } else { "may" };
            let _ =
                writeln!(out, "- {}{must} {part} {verb} match `` {pattern} ``.", within.unwrap_or_default());
        } else if rule.require.is_some() {
            let _ = writeln!(out, "- {}{}.", within.unwrap_or_default(), rule.help);
        }
    }
    let example =
        kind.example.as_ref().map(|example| format!("\n{}", enclose("markdown", example.trim_end())));
    format!("{}\n{}\n", out.trim_end(), example.unwrap_or_default())
}

/// Describes how to write a node, and everything that the format requires of it.
fn describe_node(format: &DocumentFormat, node: &NodeDef) -> String {
    let forms = |names: &[Name]| {
        let nodes = format.keys.nodes.iter().filter(|other| other.is_among(names));
        let (mut shown, others): (Vec<_>, Vec<_>) = nodes.partition(|it| it.example.is_some());
        shown.extend(others.first().filter(|_| shown.is_empty()));
        list(shown.iter().map(|it| it.form()), "or")
    };
    let is_needed = node.missing != Level::Off;
    let notes = [
        (node.missing == Level::Error).then(|| "required".to_owned()),
        (node.missing == Level::Warning).then(|| "recommended".to_owned()),
        node.min.filter(|&min| is_needed && min > 1).map(|min| format!("at least {min}")),
        (is_needed && !node.within.is_empty()).then(|| format!("under {}", forms(&node.within))),
        (!node.after.is_empty()).then(|| format!("after {}", forms(&node.after))),
        (node.empty != Level::Off).then(|| "with text under it".to_owned()),
        (is_needed && node.has_choices()).then(|| node.in_words()),
    ];
    let notes = notes.into_iter().flatten().collect::<Vec<_>>().join("; ");
    let form = node
        .example
        .as_ref()
        .map_or_else(|| node.form(), |example| format!("`` {example} ``{}", node.place()));
    if notes.is_empty() { form } else { format!("{form} ({notes})") }
}
