//! The terms of a format, which the checks use in their messages.

use crate::diagnostic::Rule;

/// Lets a message use a format's own terms, and suggest only what the format supports. Each `action` parameter is the
/// name of a step.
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

    /// The format's own help for a rule. It replaces a default help that suggests something that the format does not
    /// support.
    fn help(&self, _rule: Rule) -> Option<&'static str> {
        None
    }

    /// Whether line numbers mean anything to the model. They do not in tool calls, where the text is inside JSON
    /// strings.
    fn has_line_numbers(&self) -> bool {
        true
    }

    /// Whether `text` starts with an action of the format.
    fn starts_with_action(&self, _text: &str) -> bool {
        false
    }
}
