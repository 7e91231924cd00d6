//! Instructions for writing a format's documents, generated from its schema.

use std::fmt::Write;

use crate::markdown::fence::enclose;
use crate::schema::documents::{DocumentFormat, FileKind, Level};

const RULES: &str = "\
## Rules

- Prose may stand anywhere. Write each of the lines above exactly as shown, and start headings at the left margin.
- Close every code block. A block's fence must be longer than every fence inside it: if its text has a line of three backticks, open and close the block with four.
- To show such a line without meaning it, put it in a code block. Do not comment it out.
- Give each id once, and refer only to ids that exist. Leave no template text.
";

pub(crate) fn render(format: &DocumentFormat) -> String {
    let mut out = format!("# Document format\n\n{} A program checks them.\n\n", format.description);
    for kind in format.keys.files.iter().filter(|kind| kind.default || !kind.description.is_empty()) {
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
    for (node, example) in nodes.filter_map(|node| Some((node, node.example.as_ref()?))) {
        let need = match node.missing {
            Level::Error => " (required)",
            Level::Warning => " (recommended)",
            Level::Off => "",
        };
        let _ = writeln!(out, "- `` {example} ``{need}");
    }
    let example =
        kind.example.as_ref().map(|example| format!("\n{}", enclose("markdown", example.trim_end())));
    format!("{}\n{}\n", out.trim_end(), example.unwrap_or_default())
}
