//! The manual's commands and settings, taken from its pages and run.

use plangate::{Config, Schema};
use pulldown_cmark::{Event, Tag};
use rstest::rstest;

use crate::pages::{self, Page, ROOT};
use crate::shell::sh;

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

/// The pages whose commands each stand alone. Those of the tutorial and the guides build on each other.
fn standalone_pages() -> impl Iterator<Item = Page> {
    let is_tested_elsewhere = |page: &Page| {
        let names = ["tutorial.md", "rules.md", "cli.md", "CHANGELOG.md"];
        names.iter().any(|name| page.path.ends_with(name)) || page.path.parent().unwrap().ends_with("guides")
    };
    pages::all().into_iter().filter(move |page| !is_tested_elsewhere(page))
}

fn blocks(pages: impl IntoIterator<Item = Page>, language: &str) -> Vec<String> {
    let all = pages.into_iter().flat_map(|page| page.blocks());
    all.filter(|block| block.language == language).map(|block| block.text).collect()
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
    for block in blocks(standalone_pages().chain([Page::open("tests/released/programs.md")]), "sh") {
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
    let mut spans = Vec::new();
    for page in standalone_pages() {
        spans.extend(
            page.events()
                .filter_map(|it| if let Event::Code(span) = it { Some(span.to_string()) } else { None }),
        );
    }
    // Two words only name a command.
    let commands: Vec<_> = spans
        .into_iter()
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
fn every_session_shows_the_real_output() {
    let blocks = blocks(standalone_pages(), "text");
    let sessions: Vec<_> = blocks.iter().filter_map(|it| it.strip_prefix("$ ")?.split_once('\n')).collect();
    assert!(!sessions.is_empty());
    for (command, shown) in sessions {
        assert_eq!(in_a_project(command).0, shown);
    }
}

#[test]
fn every_toml_block_is_read() {
    let whole = include_str!("../../docs/examples/decisions.toml");
    let is_excerpt =
        |block: &str| block.lines().all(|line| whole.contains(line.split(" #").next().unwrap().trim()));
    let mut blocks = blocks(pages::all(), "toml");
    blocks.retain(|block| !block.starts_with("# ~/.config/helix"));
    assert!(blocks.len() > 3);
    for block in blocks {
        assert!(
            Config::from_toml(&block).is_ok() || Schema::from_toml(&block).is_ok() || is_excerpt(&block),
            "{block}"
        );
    }
}

#[test]
fn every_json_and_yaml_block_parses() {
    let [json, yaml] = ["json", "yaml"].map(|language| blocks(pages::all(), language));
    assert!(json.len() > 2 && yaml.len() > 2);
    for block in json {
        assert!(serde_json::from_str::<serde_json::Value>(&block).is_ok(), "{block}");
    }
    for block in yaml {
        assert!(saphyr_parser::Parser::new_from_str(&block).all(|event| event.is_ok()), "{block}");
    }
}

/// The `sh` blocks are run in one shell, in order. What a block prints must stand in a `text` block directly after it.
#[rstest]
fn a_walk_through_works_when_pasted(
    #[values(
        "tutorial",
        "guides/agent-loop",
        "guides/coding-agents",
        "guides/gate-a-repository",
        "guides/add-a-format"
    )]
    name: &str,
) {
    const SEPARATOR: &str = "=== next block ===";
    let page = Page::open(format!("docs/{name}.md"));
    let blocks = page.blocks();
    let steps = || blocks.iter().enumerate().filter(|(_, block)| block.language == "sh");
    let script: String = steps().map(|(_, block)| format!("{}echo '{SEPARATOR}'\n", block.text)).collect();
    let (printed, _) = sh(&script);
    let outputs: Vec<_> = printed.split_terminator(&format!("{SEPARATOR}\n")).collect();
    assert_eq!(outputs.len(), steps().count(), "{printed}");

    let mut expected = page.text.clone();
    for ((at, _), output) in steps().zip(outputs).collect::<Vec<_>>().into_iter().rev() {
        match blocks.get(at + 1).filter(|next| next.language == "text") {
            Some(shown) => expected.replace_range(shown.bytes.clone(), &fenced(output)),
            None => assert_eq!(output, "", "the page does not show this output"),
        }
    }
    page.assert_current(&expected);
}

fn fenced(output: &str) -> String {
    let fence = if output.lines().any(|line| line.trim_start().starts_with("```")) { "````" } else { "```" };
    format!("{fence}text\n{}\n{fence}", output.trim_end())
}

#[test]
fn the_page_of_options_is_current() {
    let help = |command: &str| sh(&format!("plangate {command} --help")).0;
    let overview = help("");
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = listed.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    let sections: String = commands.map(|name| format!("\n## {name}\n\n{}\n", fenced(&help(name)))).collect();
    let head = "# Every command and option\n\nThis page is generated from `--help`. [Commands](commands.md) explains how the commands behave.";
    Page::open("docs/reference/cli.md")
        .assert_current(&format!("{head}\n\n{}\n{sections}", fenced(&overview)));
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages::all() {
        for event in page.events() {
            let Event::Start(Tag::Link { dest_url: link, .. }) = event else { continue };
            let (path, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if path.is_empty() { page.path.clone() } else { page.path.with_file_name(path) };
            let has_anchor =
                || anchor.is_empty() || Page::open(&target).anchors().iter().any(|it| it == anchor);
            if !(link.starts_with("https://") || (target.exists() && has_anchor())) {
                broken.push(format!("{}: {link}", page.path.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
