//! Supplies the schema's own names, such as FIND and REPLACE, for the messages of the checks.

use crate::markdown::fence::Fence;
use crate::markdown::line::{code_span, split_hashes};
use crate::plan::Wording;
use crate::schema::{ActionDef, Definitions, FieldDef, Half, Role};

impl Wording for Definitions {
    fn halves(&self, action: &str) -> [&str; 2] {
        named(self, action).map_or(["FIND", "REPLACE"], |def| Half::BOTH.map(|half| def.half_name(half)))
    }

    fn hunk(&self) -> &'static str {
        "pair"
    }

    fn overwrite_flag(&self, action: &str) -> Option<String> {
        flag(named(self, action)?, Role::Overwrite)
    }

    fn match_all_flag(&self, action: &str) -> Option<String> {
        flag(named(self, action)?, Role::MatchAll)
    }

    fn whole_words_flag(&self, action: &str) -> Option<String> {
        flag(named(self, action)?, Role::WholeWords)
    }

    fn starts_with_action(&self, text: &str) -> bool {
        let mut lines = text.lines();
        let name = lines
            .next()
            .filter(|line| line.starts_with('#'))
            .and_then(|line| code_span(split_hashes(line).1));
        let is_known =
            |name| self.action_names().any(|known| known == name) || self.has_label(|label| label == name);
        // In many languages, a line that starts with `#` is a comment. So a field or a fence must follow the heading.
        let is_content = |line: &str| self.is_field(line) || Fence::parse(line).is_some();
        name.is_some_and(is_known)
            && lines.take(3).map(str::trim_end).find(|line| !line.is_empty()).is_some_and(is_content)
    }
}

fn named<'a>(format: &'a Definitions, action: &str) -> Option<&'a ActionDef> {
    format.actions.iter().find(|def| def.name == action)
}

/// The line that sets the action's flag with this role.
fn flag(action: &ActionDef, role: Role) -> Option<String> {
    action.fields.iter().find(|field| field.role == Some(role)).map(FieldDef::example_line)
}
