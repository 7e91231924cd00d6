//! Tests that, for any schema, the parser and the fence search agree on whether a text has the structure of a plan.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::grammar::PlanGrammar;
use crate::fences::{Input, best_reading};
use crate::markdown::{self, Budget};
use crate::readers::action_plan::context::Context;
use crate::readers::action_plan::parser::parse;
use crate::schema::{Body, Half, Schema, SectionBody};
use crate::source::Source;

const BLOCK: &str = "```\n[+] x\n```\n";
const TEXT: &str = "Some prose.\n";

fn schema() -> impl Strategy<Value = Schema> {
    let sections = prop::collection::vec(any::<[bool; 2]>(), 0..3);
    let action = (select(&["none", "block", "blocks", "edits", "message"][..]), any::<bool>(), any::<bool>());
    (sections, any::<[bool; 2]>(), prop::collection::vec(action, 1..4)).prop_map(
        |(sections, [has_memos, has_message], actions)| {
            let mut text = String::new();
            for (nth, [required, allows_prose]) in sections.into_iter().enumerate() {
                let body = if has_memos && nth == 0 { "memos" } else { "text" };
                text += &format!("[[section]]\nname = 'Part{nth}'\nbody = '{body}'\nrequired = {required}\n");
                text += if allows_prose && body == "text" { "allow-prose = true\n" } else { "" };
            }
            text += "[[section]]\nname = 'Steps'\nbody = 'actions'\n";
            text += if has_message { "[[section]]\nname = 'Reply'\nbody = 'message'\n" } else { "" };
            for (nth, (body, is_optional, has_own_labels)) in actions.into_iter().enumerate() {
                text += &format!("[[action]]\nname = 'DO{nth}'\nbody = '{body}'\n");
                text += if is_optional { "body-optional-with = 'Description'\n" } else { "" };
                text +=
                    if has_own_labels && body == "edits" { "labels = ['REPLACE:', 'WITH:']\n" } else { "" };
            }
            Schema::from_toml(&text).unwrap()
        },
    )
}

/// The parts of a valid plan, and every part that the schema has.
fn parts(schema: &Schema, choices: &[Index]) -> (Vec<String>, Vec<String>) {
    let format = &schema.of_plans().definitions;
    let mut valid = Vec::new();
    let mut all = vec![BLOCK.to_owned(), TEXT.to_owned(), "### `OTHER`\n".to_owned()];
    for section in &format.sections {
        all.push(section.heading() + "\n");
        valid.extend((section.body != SectionBody::Message).then(|| section.heading() + "\n"));
        valid.extend(
            (!section.ends_plan()).then(|| if section.allow_prose { TEXT } else { BLOCK }.to_owned()),
        );
    }
    for action in choices.iter().map(|choice| choice.get(&format.actions)) {
        let [find, replace] = Half::BOTH.map(|half| action.label_heading(half) + "\n");
        let heading = action.heading() + "\n";
        all.extend([heading.clone() + "- Description: Do it.\n", heading.clone()]);
        all.extend([find.clone(), replace.clone()].into_iter().filter(|_| action.body == Body::Edits));
        valid.push(heading);
        let body = match action.body {
            Body::None => vec![],
            Body::Block => vec![BLOCK],
            Body::Blocks => vec![BLOCK, BLOCK],
            Body::Edits => vec![&find, BLOCK, &replace, BLOCK],
            Body::Message => vec![TEXT, BLOCK],
        };
        valid.extend(body.into_iter().map(str::to_owned));
    }
    (valid, all)
}

#[test]
fn the_parser_and_the_search_agree_on_any_schema() {
    let config =
        Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let actions = prop::collection::vec(any::<Index>(), 1..4);
    let changes = prop::collection::vec((any::<Index>(), 0..2_usize, any::<Option<Index>>()), 0..3);
    let verdicts = std::cell::RefCell::new([0; 2]);
    let result = TestRunner::new(config).run(&(schema(), actions, changes), |(schema, actions, changes)| {
        let (mut plan, all) = parts(&schema, &actions);
        for (at, removed, added) in changes {
            let at = at.index(plan.len() + 1);
            plan.splice(at..plan.len().min(at + removed), added.map(|added| added.get(&all).clone()));
        }
        // Only the parser checks prose under the title. The search ignores it, because it is the same in every reading.
        prop_assume!(plan.first().is_none_or(|first| first != TEXT));
        let text = format!("# Title\n\n{}", plan.join("\n"));
        let source = &Source::new(&text);
        let cx = Context { source, format: schema.of_plans() };
        let parsed = parse(cx, &markdown::outline(source, &Budget::default()).unwrap());
        // Only the parser checks an action under the message. The search treats that action as message text.
        prop_assume!(!text.split_once("## Reply").is_some_and(|(_, message)| message.contains("### `")));
        let reading =
            best_reading(Input { source, lines: source.all(), is_whole: true }, &PlanGrammar(cx)).unwrap();
        let is_valid = parsed.findings.errors() == 0;
        prop_assert_eq!(is_valid, !reading.has_faults && reading.faults().next().is_none(), "{}", text);
        verdicts.borrow_mut()[usize::from(is_valid)] += 1;
        Ok(())
    });
    result.unwrap();
    assert!(verdicts.borrow().iter().all(|&count| count > 500), "both verdicts must be common: {verdicts:?}");
}
