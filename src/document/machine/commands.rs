//! Collects the commands in a document, and checks them against the format's rules.

use super::state::Machine;
use crate::schema::documents::Part;
use crate::source::text::quote;
use crate::source::{Line, Lines};

/// The commands in one line are limited, because computing a fault's span scans the whole line.
const MAX_IN_A_LINE: usize = 32;

impl<'a> Machine<'a> {
    /// Collects the commands in a line of prose.
    pub(super) fn read_commands(&mut self, line: Line) {
        let defs = self.commands.iter().filter(|def| self.is_within(&def.within));
        let groups = defs.flat_map(|def| &def.pattern).flat_map(|it| it.all_captures(self.source.line(line)));
        let found: Vec<_> = groups.filter_map(|groups| groups.name("command")).take(MAX_IN_A_LINE).collect();
        for command in found {
            self.out.commands.push((line, command.as_str()));
            self.check_command(line, command.as_str());
        }
    }

    /// Collects the lines inside a block as a script, if the format lists the block's language as one for commands.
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
                let Some(found) = rule.forbidden_in(command, |_| true) else { continue };
                self.report_rule_violation(rule, line, &quote(found));
            }
        }
    }
}
