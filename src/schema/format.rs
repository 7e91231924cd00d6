//! A format ready for use: what its schema declares, and the table compiled from that.

use super::definition::Definitions;
use super::file::{Body, SectionBody};
use super::heading::{Heading, Target};
use super::transitions::{Location, State, Token, Transitions};

#[derive(Debug)]
pub(crate) struct PlanFormat {
    /// The text of the schema file. Two formats are equal if their texts are equal.
    pub(super) text: String,
    pub(crate) name: String,
    pub(super) description: String,
    pub(crate) definitions: Definitions,
    pub(crate) transitions: Transitions,
}

impl PlanFormat {
    pub(super) fn new(about: [&str; 3], definitions: Definitions) -> Self {
        let [text, name, description] = about.map(str::to_owned);
        Self { text, name, description, transitions: Transitions::compile(&definitions), definitions }
    }

    /// The token for a heading in `state`. Inside a message, most headings are only text.
    pub(crate) fn token(&self, state: State, heading: &Heading) -> Token {
        let position = self.transitions.position(state);
        let action = match position {
            Location::Action(action, _) => Some(&self.definitions.actions[action]),
            _ => None,
        };
        match (heading.target, position) {
            (Target::Section(section), Location::ClosingMessage)
                if heading.is_exact && self.definitions.sections[section].body == SectionBody::Actions =>
            {
                Token::Section(section)
            }
            (_, Location::ClosingMessage) => Token::Text,
            _ if action.is_some_and(|action| action.body == Body::Message) && !heading.ends_message() => {
                Token::Text
            }
            (Target::Section(section), _) => Token::Section(section),
            (Target::Action(action), _) => Token::Action(action),
            (Target::UnknownAction, _) => Token::UnknownAction,
            (Target::Label, _) => {
                let half = action
                    .filter(|action| action.body == Body::Edits)
                    .and_then(|action| heading.half(action));
                half.map_or(Token::Text, Token::Label)
            }
        }
    }
}
