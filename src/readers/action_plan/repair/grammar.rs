//! Implements the fence engine's `Grammar` for action plans, using the format's table of transitions.

use crate::fences::{BlockRole, FoundHeading, Grammar, Move, Rank, Slot};
use crate::language::Language;
use crate::markdown::fence::Fence;
use crate::markdown::line::{split_key, strip_bullet};
use crate::paths::Usage;
use crate::readers::action_plan::context::Context;
use crate::readers::action_plan::path;
use crate::schema::{
    ActionDef, Body, Half, Heading, Location, SectionBody, Stage, State, Target, Token, Transition,
    Transitions, find_field,
};
use crate::source::Line;
use crate::source::text::indent;

/// A line of this length or more that has no `#` is prose, so it is not tested as a heading.
const MAX_PLAIN_HEADING: usize = 40;

pub(super) struct PlanGrammar<'a>(pub(super) Context<'a>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct PlanState {
    state: State,
    /// The language of the open action's blocks.
    language: Language,
}

/// A heading, with the facts from the lines directly under it. Those lines mean the same in every reading.
#[derive(Debug, Clone, Copy)]
pub(super) struct PlanHeading<'a> {
    heading: Heading<'a>,
    /// The language of the action's blocks, according to its fields.
    language: Language,
    /// The token that the lines under the heading give: a field that makes the body optional, or a section's indented
    /// block.
    then: Option<Token>,
}

impl<'a> Grammar for PlanGrammar<'a> {
    type State = PlanState;
    type Heading = PlanHeading<'a>;

    fn start(&self) -> PlanState {
        PlanState { state: Transitions::START, language: Language::Unknown }
    }

    fn heading(&self, line: Line) -> Option<FoundHeading<PlanHeading<'a>>> {
        let text = self.0.source.line(line);
        let first = text.trim_start_matches(' ').bytes().next()?;
        let is_short_and_marked =
            text.len() < MAX_PLAIN_HEADING && (first.is_ascii_uppercase() || b"*_`".contains(&first));
        if first != b'#' && !is_short_and_marked {
            return None;
        }
        let heading = self.0.heading(line)?;
        let rank = match heading.target {
            _ if !heading.is_certain && heading.level <= 1 => return None,
            _ if !heading.is_certain => Rank::Doubtful,
            Target::Section(_) => Rank::Section,
            _ => Rank::Part,
        };
        let mut heading = PlanHeading { heading, language: Language::Unknown, then: None };
        let end = match heading.heading.target {
            Target::Action(action) => {
                self.read_fields(&self.0.definitions().actions[action], line + 1, &mut heading)
            }
            Target::Section(_) => self.read_indented_block(line + 1, &mut heading),
            Target::UnknownAction | Target::Label => line + 1,
        };
        Some(FoundHeading { heading, rank, end })
    }

    fn introduces_parts(&self, found: PlanHeading) -> bool {
        found.heading.target == Target::Section(self.0.transitions().actions_section())
    }

    fn after_heading(&self, from: PlanState, found: PlanHeading) -> Move<PlanState> {
        let (table, token) = (self.0.transitions(), self.0.format.token(from.state, &found.heading));
        let language = if matches!(token, Token::Action(_)) { found.language } else { from.language };
        let enter =
            |state| PlanState { state: found.then.map_or(state, |then| table.after(state, then)), language };
        let is_in_section =
            matches!(table.position(from.state), Location::InSection(_) | Location::InProse(_));
        match (token, table.step(from.state, token)) {
            // A message may contain headings, but a section's prose may not.
            (Token::Text, _) if is_in_section => Move::Misplaced(from),
            (Token::Text, Transition::Allowed(_)) => Move::Text,
            (_, Transition::Allowed(next)) => Move::Allowed(enter(next)),
            (_, Transition::Recovered(next)) => Move::Misplaced(enter(next)),
            (_, Transition::Stray) => Move::Misplaced(from),
        }
    }

    fn after_block(&self, from: PlanState) -> Option<(Slot, PlanState)> {
        let table = self.0.transitions();
        let Transition::Allowed(state) = table.step(from.state, Token::Block) else { return None };
        let (language, role) = match table.position(from.state) {
            Location::InSection(section)
                if self.0.definitions().sections[section].body == SectionBody::Text =>
            {
                (Language::Markdown, BlockRole::Whole)
            }
            _ if table.step(from.state, Token::Text) != Transition::Stray => {
                (Language::Unknown, BlockRole::Example)
            }
            Location::Action(_, Stage::Label(Half::Find)) => (from.language, BlockRole::Old),
            Location::Action(_, Stage::Label(Half::Replace)) => (from.language, BlockRole::New),
            _ => (from.language, BlockRole::Whole),
        };
        Some((Slot { language, role }, PlanState { state, ..from }))
    }

    fn after_text(&self, from: PlanState) -> Option<PlanState> {
        match self.0.transitions().step(from.state, Token::Text) {
            Transition::Allowed(state) => Some(PlanState { state, ..from }),
            // Text at the start is the title and the metadata, which are the same in every reading.
            _ => (from.state == Transitions::START).then_some(from),
        }
    }

    fn may_end(&self, from: PlanState) -> bool {
        self.0.transitions().may_end(from.state)
    }
}

impl PlanGrammar<'_> {
    /// Reads the list of fields from `first` on, and returns the line after it.
    fn read_fields(&self, def: &ActionDef, first: Line, found: &mut PlanHeading) -> Line {
        let (source, mut end, mut target) = (self.0.source, first, None);
        for line in source.non_blank(first.up_to(source.all().end)) {
            let text = source.line(line);
            let entry = strip_bullet(text).and_then(split_key);
            let field = entry.and_then(|(key, value)| Some((find_field(&def.fields, key)?, value)));
            let continues_field = end > first && indent(text) > 0 && !text.trim_start().starts_with('#');
            let is_field = field.is_some() || (entry.is_some() && def.body != Body::Message);
            if !(is_field || continues_field) || Fence::parse_nested(text).is_some() {
                break;
            }
            if let Some((field, value)) = field {
                target = target.or_else(|| {
                    path::read(value, Usage::Read, false).ok().filter(|_| def.target == Some(field))
                });
                found.then =
                    found.then.or((def.body_optional_with == Some(field)).then_some(Token::BodyOptional));
            }
            end = line + 1;
        }
        found.language = def.language(target.as_deref());
        end
    }

    /// Reads the indented code from `first` on, if there is any, and returns the line after it.
    fn read_indented_block(&self, first: Line, found: &mut PlanHeading) -> Line {
        let source = self.0.source;
        let is_code =
            |&line: &Line| source.line(line).starts_with("    ") || source.line(line).starts_with('\t');
        let last = source.non_blank(first.up_to(source.all().end)).take_while(is_code).last();
        found.then = last.map(|_| Token::Block);
        last.map_or(first, |last| last + 1)
    }
}
