//! The commands in a document, and the format's rules on them.

use super::state::Machine;
use crate::schema::documents::Part;
use crate::source::text::quote;
use crate::source::{Line, Lines};

/// To place a fault costs a look at its whole line.
const MAX_IN_A_LINE: usize = 32;

impl<'a> Machine<'a> {
    /// Takes the commands in a line of prose.
    pub(super) fn read_commands(&mut self, line: Line) {
        let defs = self.commands.iter().filter(|def| self.is_within(&def.within));
        let groups = defs.flat_map(|def| &def.pattern).flat_map(|it| it.all_captures(self.source.line(line)));
        let found: Vec<_> = groups.filter_map(|groups| groups.name("command")).take(MAX_IN_A_LINE).collect();
        for command in found {
            self.out.commands.push((line, command.as_str()));
            self.check_command(line, command.as_str());
        }
    }

    /// Takes the lines inside a block, if its language is one of commands.
    pub(super) fn read_script(&mut self, language: Option<&str>, lines: Lines) {
        let defs = self.commands.iter().filter(|def| self.is_within(&def.within));
        let language = language.unwrap_or_default();
        if defs.flat_map(|def| &def.languages).any(|known| known.eq_ignore_ascii_case(language)) {
            self.out.commands.push((lines.start, self.source.lines(lines)));
            let texts = lines.iter().map(|line| (line, self.source.line(line).trim_start()));
            texts
                .filter(|(_, text)| !text.starts_with('#'))
                .for_each(|(line, text)| self.check_command(line, text));
        }
    }

    fn check_command(&mut self, line: Line, command: &'a str) {
        for at in 0..self.rules.len() {
            let rule = self.rules[at];
            if rule.on == Part::Commands && self.is_within(&rule.within) && !self.is_exempt(rule) {
                rule.forbidden_in(command, |_| true)
                    .inspect(|found| self.break_rule(rule, line, &quote(found)));
            }
        }
    }
}
