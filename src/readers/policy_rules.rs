//! Describes a policy as rules for a prompt.

use crate::config::{Patterns, Policy};
use crate::markdown::line::to_code_span;
use crate::source::text::{escape, list};

pub(super) fn all(policy: &Policy) -> Vec<String> {
    let mut rules = Vec::from_iter(
        never_rule("write or delete", &policy.protected)
            .into_iter()
            .chain(never_rule("read", &policy.unreadable)),
    );
    let any_of = |patterns: &[regex::Regex]| list(patterns.iter().map(|regex| code(regex.as_str())), "or");
    if !policy.denied_commands.is_empty() {
        rules.push(format!("No command may match {}.", any_of(&policy.denied_commands)));
    }
    match policy.allowed_commands.as_deref() {
        None => {}
        Some([]) => rules.push("Run no command.".to_owned()),
        Some(allowed) => rules.push(format!("Every command must start with a match of {}.", any_of(allowed))),
    }
    rules.extend(policy.max_actions.map(|limit| format!("Use at most {limit} actions.")));
    rules
}

/// A rule such as "Never read X, except for Y", where `verbs` is "read". `None` if the patterns cover no path.
pub(super) fn never_rule(verbs: &str, patterns: &Patterns) -> Option<String> {
    let covered = list(patterns.written().filter(|it| !it.starts_with('!')).map(code), "or");
    let excepted = list(patterns.written().filter_map(|it| it.strip_prefix('!')).map(code), "and");
    match (covered.is_empty(), excepted.is_empty()) {
        (true, _) => None,
        (false, true) => Some(format!("Never {verbs} {covered}.")),
        (false, false) => Some(format!("Never {verbs} {covered}, except for {excepted}.")),
    }
}

fn code(pattern: &str) -> String {
    to_code_span(&escape(pattern))
}
