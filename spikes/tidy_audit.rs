//! Does tidy damage real files, as a second parser reads them?
//!
//! `cargo run --release --example tidy_audit -- FOLDER…` prints each changed line, then the counts.

use std::collections::BTreeSet;
use std::process::ExitCode;

use plangate::tidy::Fix::*;
use plangate::tidy::{Options, tidy};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use similar::{ChangeTag, TextDiff};

fn main() -> ExitCode {
    let walks = std::env::args_os()
        .skip(1)
        .flat_map(|folder| ignore::WalkBuilder::new(folder).standard_filters(false).build());
    let paths =
        walks.flatten().filter(|entry| entry.path().extension().is_some_and(|extension| extension == "md"));
    let texts: BTreeSet<String> =
        paths.filter_map(|entry| std::fs::read_to_string(entry.path()).ok()).collect();
    let [mut changed, mut errors, mut damaged, mut lossy, mut unsettled] = [0; 5];
    // A repaired fence is meant to change what Markdown takes for code, so the other fixes are checked after that.
    let only_fences = [
        DunderReferences,
        MetadataBlocks,
        WarningLines,
        NestedLists,
        NumberedListSpacing,
        InlineBackticks,
        BacktickSpaces,
    ]
    .into_iter()
    .fold(Options::default(), Options::disable);
    for text in &texts {
        let tidied = tidy(text, &Options::default());
        for change in TextDiff::from_lines(text, &tidied.text)
            .iter_all_changes()
            .filter(|change| change.tag() != ChangeTag::Equal)
        {
            println!("{}{}", change.tag(), change.value().trim_end().escape_debug());
        }
        changed += usize::from(tidied.text != *text);
        errors += usize::from(!tidied.diagnostics.is_empty());
        damaged += usize::from(protected(&tidy(text, &only_fences).text) != protected(&tidied.text));
        lossy += usize::from(words(text) != words(&tidied.text));
        unsettled += usize::from(tidy(&tidied.text, &Options::default()).text != tidied.text);
    }
    println!("{} distinct files: {changed} changed, {errors} with an error", texts.len());
    println!("protected block changed in {damaged}, word lost in {lossy}, second run differs in {unsettled}");
    ExitCode::from(u8::from(damaged + lossy + unsettled > 0))
}

/// The text of code, HTML, math and front matter, in `markdown` fences too.
fn protected(text: &str) -> Vec<String> {
    let (mut blocks, mut open) = (Vec::new(), None::<(bool, String)>);
    for event in Parser::new_ext(text, pulldown_cmark::Options::all()) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                open = Some((matches!(&*info, "markdown" | "md"), String::new()))
            }
            Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::MetadataBlock(_)) => {
                open = Some((false, String::new()))
            }
            Event::Text(part) | Event::Html(part) => {
                open.iter_mut().for_each(|(_, text)| text.push_str(&part))
            }
            Event::DisplayMath(math) => blocks.push(math.into_string()),
            Event::End(TagEnd::CodeBlock | TagEnd::HtmlBlock | TagEnd::MetadataBlock(_)) => match open.take()
            {
                Some((true, inner)) => blocks.extend(protected(&inner)),
                other => blocks.extend(other.map(|(_, text)| text)),
            },
            _ => {}
        }
    }
    blocks
}

/// Single characters are left out, as `a.` becomes `1.`.
fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1).collect()
}
