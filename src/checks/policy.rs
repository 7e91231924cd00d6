//! Checks a plan against a project's policy.

use std::path::Path;

use super::context::Context;
use super::touch::{Access, Touch};
use crate::config::Policy;
use crate::diagnostic::{Findings, Rule};
use crate::plan::{Script, Step};
use crate::source::count_breaks;
use crate::source::text::{list, quote};

/// Reports step `number` of `total` if it is the first step beyond a policy's `max_actions`.
pub(super) fn check_length(
    policies: &[Policy],
    cx: Context,
    step: &Step,
    [number, total]: [usize; 2],
    findings: &mut Findings,
) {
    if policies.iter().any(|policy| policy.max_actions == Some(number - 1)) {
        let message = format!("the plan has {total} actions, and the policy allows {}", number - 1);
        let fault = cx.fault(Rule::TooManyActions, step.place.lines.start, message);
        findings.push(fault.help("leave this action and those after it for a later plan"));
    }
}

/// Checks the kind of an action, and its commands.
pub(super) fn check_step(policy: &Policy, cx: Context, step: &Step, findings: &mut Findings) {
    let mut report = |rule, line, message: String, help: &str| {
        findings.push(cx.fault(rule, line, message).help(help));
    };
    if let Some(name) = step.names().find(|name| policy.denies(name)) {
        let message = format!("the policy denies {name}");
        report(Rule::DeniedAction, step.place.lines.start, message, "reach the goal without this action");
    }
    for &Script { text: script, first_line, .. } in step.scripts() {
        let line_at = |offset| first_line + count_breaks(&script[..offset]);
        for (offset, message) in denied_commands(policy, script) {
            report(Rule::DeniedCommand, line_at(offset), message, "reach the goal without this command");
        }
        if let Some(command) = policy.first_unlisted(script) {
            let allowed = list(policy.allowed_commands.iter().flatten().map(|it| quote(it.as_str())), "or");
            let help = match allowed.is_empty() {
                true => "reach the goal without a command".to_owned(),
                false => format!("use only commands that start with a match of {allowed}"),
            };
            let message = format!("the policy does not allow the command {}", quote(command.text));
            report(Rule::DeniedCommand, line_at(command.start), message, &help);
        }
    }
}

/// Where `script` first matches each denied pattern, with a message that says so.
pub(crate) fn denied_commands(policy: &Policy, script: &str) -> impl Iterator<Item = (usize, String)> {
    policy.denied_commands.iter().filter_map(move |pattern| {
        let found = pattern.find(script)?;
        let message =
            format!("{} matches the denied pattern {}", quote(found.as_str()), quote(pattern.as_str()));
        Some((found.start(), message))
    })
}

/// Reports the first path of an action that may not be written, and the first that may not be read.
pub(super) fn check_paths(
    policy: &Policy,
    cx: Context,
    touches: &[Touch],
    root: Option<&Path>,
    findings: &mut Findings,
) {
    let mut report = |rule, (touch, pattern): (&Touch, &str), problem: &str, help: &str| {
        let message = format!("{} {problem} by the policy's pattern {}", quote(&touch.path), quote(pattern));
        findings.push(cx.fault(rule, touch.line, message).about(&touch.path).help(help));
    };
    let mut written = touches.iter().filter(|touch| touch.access != Access::Read);
    if let Some(found) = written.find_map(|touch| Some((touch, policy.protects(&touch.path, root)?))) {
        report(Rule::ProtectedPath, found, "is protected", "leave this file as it is");
    }
    let mut revealed = touches.iter().filter(|touch| match &touch.access {
        Access::Read => true,
        Access::MoveTo(to) => policy.denies_read(to, root).is_none(),
        Access::Write => false,
    });
    if let Some(found) = revealed.find_map(|touch| Some((touch, policy.denies_read(&touch.path, root)?))) {
        report(
            Rule::DeniedRead,
            found,
            "is blocked from being read",
            "continue without this file, or ask the user about it",
        );
    }
}
