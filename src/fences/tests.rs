//! The engine alone, on a toy format: each `@ LANGUAGE` line is followed by one block.

use rstest::rstest;

use super::grammar::{BlockRole, FoundHeading, Grammar, Move, Prose, Rank, Slot};
use super::reading::{Ending, Input};
use super::search::best_reading;
use super::witness::Witness;
use super::wrapper::whole_wrapper;
use crate::language::Language;
use crate::source::{Line, Source};

struct Toy<'a>(&'a Source<'a>);

impl Grammar for Toy<'_> {
    /// The language of the block that must come next.
    type State = Option<Language>;
    type Heading = Language;

    fn start(&self) -> Self::State {
        None
    }

    fn heading(&self, line: Line) -> Option<FoundHeading<Language>> {
        let heading = Language::of_tag(self.0.line(line).strip_prefix("@ ")?);
        Some(FoundHeading { heading, rank: Rank::Part, end: line + 1 })
    }

    fn after_heading(&self, due: Self::State, language: Language) -> Move<Self::State> {
        if due.is_none() { Move::Allowed(Some(language)) } else { Move::Misplaced(Some(language)) }
    }

    fn after_block(&self, due: Self::State) -> Option<(Slot, Self::State)> {
        due.map(|language| (Slot { language, role: BlockRole::Whole }, None))
    }

    fn after_text(&self, _: Self::State) -> Option<Self::State> {
        None
    }

    fn may_end(&self, due: Self::State) -> bool {
        due.is_none()
    }
}

/// The last line of each block, and how it ends. In `text`, `|` stands for a line break.
fn blocks<G: Grammar>(source: &Source, grammar: &G) -> Vec<(usize, Ending)> {
    let reading = best_reading(Input { source, lines: source.all(), is_whole: false }, grammar).unwrap();
    reading.stretches.iter().filter_map(|block| Some((block.lines.last().number(), block.ending?))).collect()
}

const LOST: Ending = Ending::MissingCloser { remains: None, is_fixable: true };

#[rstest]
#[case::the_worked_example("@ md|```|It prints:||```|ok|```||That is all.|```", &[(10, Ending::Proved(Witness::InnerBlocks))])]
#[case::its_look_alike("@ text|```|flask|```||Install it.||```|pip|```", &[(4, Ending::Valid), (10, Ending::Valid)])]
#[case::a_string("@ py|```|'''|```|'''|```", &[(6, Ending::Proved(Witness::InString))])]
#[case::a_string_that_stays_open("@ py|```|'''|```sh|x|```|```", &[(7, Ending::CutOff)])]
#[case::a_block_in_code("@ py|```|```sh|x|```|```", &[(6, Ending::Unproved { is_balanced: true })])]
#[case::an_underline("@ rst|~~~|Use|~~~~|it|~~~", &[(6, Ending::Proved(Witness::Underlines))])]
#[case::a_doubled_closer("@ rst|~~~~|Uses|~~~~|~~~~", &[(4, Ending::Valid), (5, Ending::ExtraFence)])]
#[case::a_lost_closer("@ py|```|x|@ sh|```sh|y|```", &[(3, LOST), (7, Ending::Valid)])]
#[case::and_a_fence_too_many("@ md|```|x|@ sh|```sh|y|```|```", &[(3, LOST), (7, Ending::Valid), (8, Ending::ExtraFence)])]
#[case::a_last_line_that_may_open("@ md|```|```sh|x|```|Run:|```", &[(7, Ending::MayBeCutOff)])]
#[case::a_closer_unlike_its_opener("@ md|```|```sh|x|```|````", &[(6, Ending::Unproved { is_balanced: true })])]
fn blocks_end_where_they_were_meant_to(#[case] text: &str, #[case] expected: &[(usize, Ending)]) {
    let text = text.replace('|', "\n");
    let source = Source::new(&text);
    assert_eq!(blocks(&source, &Toy(&source)), expected);
}

#[test]
fn among_prose_a_closer_that_may_open_a_block_has_two_readings() {
    let source = Source::new("```md\n```py\na\n```\nText\n```\nok\n```\nmore\n```\n");
    assert!(matches!(blocks(&source, &Prose)[0], (_, Ending::Ambiguous { .. })));
}

#[rstest]
#[case::a_gap_under_the_inner_block("\n", true)]
#[case::text_under_the_inner_block("", false)]
fn among_prose_a_sentence_is_in_doubt_only_above_a_likely_opener(#[case] gap: &str, #[case] is_proved: bool) {
    let text = format!("```md\n```py\na\n```\nSay:\n```\nThe tests have all passed.\n```\n{gap}more\n```\n");
    let ending = blocks(&Source::new(&text), &Prose)[0];
    assert_eq!(ending == (text.lines().count(), Ending::Proved(Witness::InnerBlocks)), is_proved);
}

#[rstest]
#[case("```md|a|```py|b|```|```", true)]
#[case("```|a||```|b|```|```", true)]
#[case("```|a|```|text|```|b|```", false)]
#[case("```md|a|```py|b|```", false)]
fn a_wrapper_is_not_a_first_block_and_a_last_one(#[case] text: &str, #[case] is_wrapped: bool) {
    assert_eq!(whole_wrapper(&Source::new(&text.replace('|', "\n"))).is_some(), is_wrapped);
}
