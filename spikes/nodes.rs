//! Which top-level nodes does Markdown see in a document?
//!
//! `cargo run --example nodes -- docs/examples/misnested.md`

use std::error::Error;

use comrak::{Arena, Options, parse_document};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: nodes FILE")?;
    let text = std::fs::read_to_string(path)?;
    // The options that the plan parser uses, on the whole text, to compare with what plangate reports.
    let mut options = Options::default();
    options.parse.leave_link_reference_definitions = true;
    options.parse.ignore_setext = true;
    let plain = text.replace("\r\n", "\n");
    let lines: Vec<&str> = plain.split(['\n', '\r']).collect();
    for (index, node) in parse_document(&Arena::new(), &text, &options).children().enumerate() {
        let data = node.data();
        let (first, last) = (data.sourcepos.start.line, data.sourcepos.end.line);
        let head: String = lines.get(first - 1).unwrap_or(&"").chars().take(60).collect();
        println!("[{index:03}] lines {first:>4}-{last:<4} {:<16} {head:?}", data.value.xml_node_name());
    }
    Ok(())
}
