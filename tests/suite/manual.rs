//! The manual's commands and settings, taken from its pages and run.

use std::fs;
use std::path::Path;

use plangate::{Config, Schema};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::shell::sh;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// What a reader would put in the place of each word in capitals.
const PLACEHOLDERS: [(&str, &str); 8] = [
    ("AGENT", "claude"),
    ("COMMAND", "check"),
    ("CODE", "cut-off"),
    ("NAME", "kiro"),
    ("PATH…", "plan.md"),
    ("PATH", "plan.md"),
    ("FILE", "docs/examples/shop/.kiro/specs/gift-cards/tasks.md"),
    ("WORD", "stop"),
];

/// Each block's language and text. A code span has no language.
fn code() -> Vec<(Option<String>, String)> {
    let folders = ["docs", "docs/guides", "docs/reference", "docs/reference/formats"]
        .map(|folder| fs::read_dir(Path::new(ROOT).join(folder)).unwrap());
    let pages = folders
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .chain([Path::new(ROOT).join("README.md")]);
    let (mut found, mut open) = (Vec::new(), None);
    for page in
        pages.filter(|page| page.extension().is_some_and(|it| it == "md") && !page.ends_with("rules.md"))
    {
        for event in Parser::new(&fs::read_to_string(page).unwrap()) {
            match event {
                Event::Code(span) => found.push((None, span.to_string())),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    open = Some((Some(language.to_string()), String::new()))
                }
                Event::Text(part) => open.iter_mut().for_each(|(_, text)| text.push_str(&part)),
                Event::End(TagEnd::CodeBlock) => found.extend(open.take()),
                _ => {}
            }
        }
    }
    found
}

fn blocks(language: &str) -> impl Iterator<Item = String> {
    code().into_iter().filter(move |(found, _)| found.as_deref() == Some(language)).map(|(_, text)| text)
}

/// Runs `script` in a repository with the examples, and the file that the example plan edits.
fn in_a_project(script: &str) -> (String, i32) {
    sh(&format!(
        "mkdir -p project/docs project/plans project/src; cd project; git init -q; cp -R '{ROOT}/docs/examples' docs
         cp ../good.md plan.md; cp plan.md plans; echo 'name = \"world\"' > src/main.py; exec < plan.md
         {script}"
    ))
}

#[test]
fn every_shell_block_runs() {
    // These need cargo itself: one is this test, and the other has its own in spikes/replan.rs.
    let needs_cargo =
        |line: &&str| line.starts_with("cargo test ") || line.starts_with("cargo run -q --example replan ");
    let mut ran = 0;
    for block in blocks("sh") {
        let lines: Vec<_> = block.lines().filter(|line| !needs_cargo(line)).collect();
        let script = lines.join("\n").replace("cargo run -q --", "plangate").replace("npx ", "");
        // Without the mis-nested examples, a check of the whole project passes too.
        let (output, status) = in_a_project(&format!("rm docs/examples/misnested*; set -e\n{script}"));
        assert_eq!(status, 0, "{script}\n{output}");
        ran += lines.len();
    }
    assert!(ran > 10, "only {ran} lines were found");
}

#[test]
fn every_command_in_the_text_runs() {
    let spans = code().into_iter().filter(|(language, _)| language.is_none()).map(|(_, span)| span);
    let sessions =
        blocks("text").filter_map(|block| Some(block.lines().next()?.strip_prefix("$ ")?.to_owned()));
    // Two words only name a command.
    let commands: Vec<_> = spans
        .chain(sessions)
        .filter(|span| span.starts_with("plangate ") && span.split(' ').count() > 2)
        .collect();
    assert!(commands.len() > 10, "{commands:?}");
    for command in commands {
        let filled = PLACEHOLDERS.iter().fold(command, |command, (word, value)| command.replace(word, value));
        let (output, status) = in_a_project(&filled);
        assert!(status < 2 && !output.is_empty(), "{filled}: {status}\n{output}");
    }
}

#[test]
fn every_toml_block_is_read() {
    let whole = include_str!("../../docs/examples/decisions.toml");
    let is_excerpt =
        |block: &str| block.lines().all(|line| whole.contains(line.split(" #").next().unwrap().trim()));
    let blocks: Vec<_> = blocks("toml").filter(|block| !block.starts_with("# ~/.config/helix")).collect();
    assert!(blocks.len() > 3);
    for block in blocks {
        assert!(
            Config::from_toml(&block).is_ok() || Schema::from_toml(&block).is_ok() || is_excerpt(&block),
            "{block}"
        );
    }
}
