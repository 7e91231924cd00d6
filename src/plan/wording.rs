//! The words of a format, with which the checks write their messages.

use crate::diagnostic::Rule;

/// Lets a message use a format's own words, and suggest only what the format can say. `action` is a step's name.
pub(crate) trait Wording {
    /// The names of a hunk's old and new text, such as `FIND` and `REPLACE`.
    fn halves(&self, action: &str) -> [&str; 2];

    /// The name of one hunk, such as `pair`.
    fn hunk(&self) -> &'static str;

    /// What to add to the action so that it overwrites a file, if the format has a way.
    fn overwrite_flag(&self, _action: &str) -> Option<String> {
        None
    }

    /// What to add to the action so that it replaces every match, if the format has a way.
    fn match_all_flag(&self, _action: &str) -> Option<String> {
        None
    }

    /// What to add to the action so that it matches only whole words, if the format has a way.
    fn whole_words_flag(&self, _action: &str) -> Option<String> {
        None
    }

    /// The format's own help for a rule, where the usual help suggests something that the format lacks.
    fn help(&self, _rule: Rule) -> Option<&'static str> {
        None
    }

    /// Whether the model can tell the lines of its answer by their numbers. The strings of a tool call have none.
    fn has_line_numbers(&self) -> bool {
        true
    }

    /// Whether `text` starts with an action of the format.
    fn starts_with_action(&self, _text: &str) -> bool {
        false
    }
}
